#include "tests/support/spawn.h"
#include <sys/wait.h>

ActTestOutput
act_test_spawn (int status, const char *program, const char *const *arguments)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_strv_builder_add (builder, program);
  g_strv_builder_addv (builder, (const char **) arguments);
  g_auto (GStrv) argv = g_strv_builder_end (builder);
  g_autoptr (GError) error = NULL;
  char *out = NULL, *err = NULL;
  int result = 0;

  g_spawn_sync (NULL, argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &out, &err, &result, &error);
  g_assert_no_error (error);
  g_test_queue_free (out);
  g_test_queue_free (err);
  if (!WIFEXITED (result) || WEXITSTATUS (result) != status)
    g_error ("%s gave the wait status %d, not exit %d: %s", program, result, status, err);
  return (ActTestOutput){ out, err };
}

ActTestOutput
act_test_shell (int status, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *command = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_autofree char *line = g_strconcat ("cd \"$G_TEST_SRCDIR\" && ", command, NULL);
  return act_test_spawn (status, "/bin/sh", (const char *[]){ "-c", line, NULL });
}

gboolean
act_test_finds (const char *command)
{
  gboolean found = *act_test_shell (0, "if (%s) >/dev/null; then echo found; fi", command).out != 0;
  if (!found)
    g_test_skip_printf ("needs: %s", command);
  return found;
}

void
act_test_script (const char *script)
{
  g_autofree char *whole = g_strconcat (
      "cd \"$0\"; export PKG_CONFIG_PATH=\"$G_TEST_BUILDDIR/meson-uninstalled\"\n", script, NULL);
  act_test_spawn (0, "/bin/sh", (const char *[]){ "-ec", whole, act_test_path (""), NULL });
}

void
act_test_use_this_build (void)
{
#ifdef __SANITIZE_ADDRESS__
  /* gst-launch-1.0 is not sanitized, and can only load the plugin if the runtime comes first. The
   * shell and its tools then have it too, and they leak. */
  g_setenv ("LD_PRELOAD", ASAN_RUNTIME, TRUE);
  g_setenv ("ASAN_OPTIONS", "detect_leaks=0", TRUE);
#endif
  g_setenv ("ACT_PREBUILT", g_test_get_dir (G_TEST_BUILT), TRUE);
}
