/* Real recordings run to the end with no setting. */
#include "tests/support/support.h"

static void
test_runs_to_the_end (gconstpointer name)
{
  const char *path = act_test_shared (name);
  if (!path)
    return;
  ActTestRun *run =
      act_test_run ("filesrc location=%s ! actparse name=parse ! actlearn name=learn ! actclassify "
                    "! actpredict name=predict ! actenc types=track-end" ACT_TEST_OUT,
                    path);
  guint64 given =
      act_test_stat (run, "parse", "lines") - 1 - act_test_stat (run, "parse", "repeated");
  guint64 rows = given - act_test_stat (run, "parse", "wild");
  /* A row that is in doubt when it comes gets no state, even if it proves sound. */
  g_assert_cmpuint (act_test_stat (run, "predict", "predictions"), <=, rows);
  g_assert_cmpuint (act_test_stat (run, "predict", "predictions"), >=, given - given / 2000);
  g_assert_cmpuint (act_test_stat (run, "learn", "activities"), >, 0);

  GPtrArray *ends = act_test_events (run->text->str, NULL);
  guint64 states = 0;
  for (guint i = 0; i < ends->len; i++)
    states += json_object_get_int_member (ends->pdata[i], "states");
  g_assert_cmpuint (states, ==, rows);
}

int
main (int argc, char **argv)
{
  static const char *const NAMES[] = { "cross",         "casia", "edinburgh",
                                       "grand-central", "drone", "ships-virginia" };
  act_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (NAMES); i++) {
    g_autofree char *path = g_strconcat ("/recordings/", NAMES[i], NULL);
    g_test_add_data_func (path, NAMES[i], test_runs_to_the_end);
  }
  return g_test_run ();
}
