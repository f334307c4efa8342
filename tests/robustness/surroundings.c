/* Results depend neither on the locale nor, beyond rounding, on the build of OpenBLAS. Programs are
 * run as a user would, since both are chosen as a process starts. */
#include "core/math/linear.h"
#include "tests/robustness/rig.h"
#include "tests/support/spawn.h"
#include <math.h>

/* Events print four or more digits, and the last may differ. */
#define ROUNDING 2e-3

#define N_THREADS 4
#define N_FACTORS 20000
#define ORDER 48 /* large enough for OpenBLAS to use its buffers */

/* Returns: the folder @name, in which the script @job has run with the @variables */
static const char *
run_job (const char *job, const char *name, const char *variables)
{
  const char *folder = act_test_path (name);

  act_test_shell (
      0, "mkdir '%s' && env -C '%s' %s PATH=\"$G_TEST_BUILDDIR/tools:$PATH\" \"$PWD/%s\" '%s'",
      folder, folder, variables, job, rig_write_rows (60, 0.1));
  return folder;
}

/* German writes 1,5, and in Turkish the lower case of I is not i. */
static void
test_locale (gconstpointer name)
{
  const char *job = "tests/robustness/everything", *locales = act_test_path ("locales");
  g_autofree char *variables =
      g_strdup_printf ("LOCPATH='%s' LC_ALL=%s.UTF-8", locales, (const char *) name);

  if (!act_test_finds ("ls /usr/share/i18n/locales/de_DE"))
    return;
  act_test_shell (0, "mkdir '%s' && localedef -i %s -f UTF-8 '%s/%s.UTF-8'", locales,
                  (const char *) name, locales, (const char *) name);
  g_assert_cmpstr (act_test_shell (0, "%s locale decimal_point", variables).out, ==, ",\n");
  act_test_shell (0, "diff -rq '%s' '%s' >&2", run_job (job, "plain", "LC_ALL=C.UTF-8"),
                  run_job (job, "local", variables));
}

/* The texts must be the same, but for the last digits of their numbers. */
static void
assert_same_but_for_rounding (const char *a, const char *b)
{
  while (*a || *b) {
    char *a_end, *b_end;
    if (!g_ascii_isdigit (a[*a == '-'])) {
      g_assert_cmpuint ((guchar) *a++, ==, (guchar) *b++);
      continue;
    }
    double x = g_ascii_strtod (a, &a_end), y = g_ascii_strtod (b, &b_end);
    g_assert_cmpfloat_with_epsilon (x, y, ROUNDING * MAX (fabs (x), 1));
    a = a_end;
    b = b_end;
  }
}

/* Returns: the events of @n learners that run at once in one process, which must all agree */
static const char *
learn_at_once (guint n, const char *variables)
{
  g_autoptr (GString) line = g_string_new (NULL);

  for (guint i = 0; i < n; i++)
    g_string_append_printf (line,
                            " actsimsrc scene=t-crossing num-tracks=60 ! actlearn ! actclassify "
                            "! actpredict ! actenc ! filesink location=%u.jsonl",
                            i);
  act_test_shell (0,
                  "cd '%s' && %s gst-launch-1.0 -q %s && diff -q --from-file=0.jsonl *.jsonl >&2",
                  act_test_path (""), variables, line->str);
  return act_test_read (act_test_path ("0.jsonl"));
}

static void
test_openblas_settings (gconstpointer variables)
{
  const char *usual = learn_at_once (1, "");
  assert_same_but_for_rounding (learn_at_once (1, variables), usual);
}

/* Its calls share their buffers. tests/run unpacks it, so that the machine keeps its own.
 *
 * Returns: (transfer full) (nullable): the folder of the library, or %NULL for a skipped test */
static char *
find_serial_openblas (void)
{
  const char *find = "find \"$G_TEST_BUILDDIR/libopenblas0-serial\" -name openblas-serial | grep .";
  return act_test_finds (find) ? g_strchomp (g_strdup (act_test_shell (0, "%s", find).out)) : NULL;
}

static void
test_serial_openblas (void)
{
  g_autofree char *folder = find_serial_openblas ();
  if (!folder)
    return;
  g_autofree char *variables = g_strdup_printf ("LD_LIBRARY_PATH='%s'", folder);
  const char *usual = learn_at_once (1, "");

  act_assert_contains (
      act_test_shell (0, "%s ldd \"$G_TEST_BUILDDIR/core/libactivity.so\"", variables).out,
      "openblas-serial/libopenblas");
  assert_same_but_for_rounding (learn_at_once (N_THREADS, variables), usual);
}

/* The matrix min (i, j) + 1 has a factor of all ones. Each thread has its own multiple of it. */
static gpointer
factor_again_and_again (gpointer data)
{
  double root = GPOINTER_TO_UINT (data), a[ORDER][ORDER];

  for (guint round = 0; round < N_FACTORS; round++) {
    for (guint i = 0; i < ORDER; i++)
      for (guint j = 0; j < ORDER; j++)
        a[i][j] = root * root * (MIN (i, j) + 1);
    g_assert_true (act_cholesky_factor (ORDER, *a));
    g_assert_cmpfloat_with_epsilon (a[ORDER - 1][ORDER - 1], root, 1e-9);
  }
  return NULL;
}

/* Learners spend too little of their time in it to be sure of meeting there. */
static void
test_serial_openblas_is_shared_safely (void)
{
  g_autofree char *folder = find_serial_openblas ();
  GThread *threads[N_THREADS];

  if (g_test_subprocess ()) {
    for (guint i = 0; i < N_THREADS; i++)
      threads[i] = g_thread_new (NULL, factor_again_and_again, GUINT_TO_POINTER (i + 1));
    for (guint i = 0; i < N_THREADS; i++)
      g_thread_join (threads[i]);
  } else if (folder) {
    g_setenv ("LD_LIBRARY_PATH", folder, TRUE);
    g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
    g_unsetenv ("LD_LIBRARY_PATH");
    g_test_trap_assert_passed ();
  }
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  act_test_use_this_build ();
  g_test_add_data_func ("/locale/german", "de_DE", test_locale);
  g_test_add_data_func ("/locale/turkish", "tr_TR", test_locale);
  g_test_add_data_func ("/openblas/threads", "OPENBLAS_NUM_THREADS=2", test_openblas_settings);
  g_test_add_data_func ("/openblas/plain-kernels", "OPENBLAS_CORETYPE=Prescott",
                        test_openblas_settings);
  g_test_add_func ("/openblas/serial", test_serial_openblas);
  g_test_add_func ("/openblas/serial-is-shared-safely", test_serial_openblas_is_shared_safely);
  return g_test_run ();
}
