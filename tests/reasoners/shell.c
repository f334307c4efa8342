#include "tests/reasoners/shell.h"

Output
shell (int status, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *command = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_autofree char *line = g_strconcat ("cd \"$G_TEST_SRCDIR\" && ", command, NULL);
  return spawn (status, "/bin/sh", (const char *[]){ "-c", line, NULL });
}

gboolean
shell_finds (const char *command)
{
  gboolean found = *shell (0, "if (%s) >/dev/null; then echo found; fi", command).out != 0;
  if (!found)
    g_test_skip_printf ("needs: %s", command);
  return found;
}

const char *
encode_rows (const char *csv, const char *between, const char *settings)
{
  return act_test_run ("filesrc location=%s ! actparse %s ! actenc %s" ACT_TEST_OUT,
                       act_test_write ("rows.csv", csv), between, settings)
      ->text->str;
}
