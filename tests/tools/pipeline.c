#include "tests/support/spawn.h"

#define run(status, ...)                                                                           \
  act_test_spawn (status, g_test_get_filename (G_TEST_DIST, "pipelines", "run", NULL),             \
                  (const char *[]){ "--out", act_test_path ("my runs"), __VA_ARGS__, NULL })

static const char *
read_result (const char *name)
{
  g_autofree char *path = g_strconcat ("my runs/", name, NULL);
  return act_test_read (act_test_path (path));
}

static void
assert_ends_with_picture (ActTestOutput output, const char *name)
{
  const char *picture = act_test_path (name);
  g_autofree char *ending = g_strconcat (name, "\n", NULL);

  g_assert_true (g_str_has_suffix (output.out, ending));
  g_assert_true (g_str_has_prefix (act_test_read (picture), "\x89PNG"));
}

static void
test_the_default_is_a_simulated_junction (void)
{
  ActTestOutput output = run (0, NULL);

  g_assert_true (
      g_regex_match_simple ("Learned \\d\\d activities, \\d\\d routes", output.out, 0, 0));
  assert_ends_with_picture (output, "my runs/junction-1/activities.png");
  g_assert_cmpuint (strlen (read_result ("junction-1/events.jsonl")), <, 2000000);
  g_assert_cmpuint (act_test_events (read_result ("junction-1/latest.jsonl"), NULL)->len, ==, 1000);
  act_assert_contains (read_result ("junction-1/counts.csv"), "unassigned");
}

static void
test_a_rerun_starts_afresh_and_overwrites_nothing (void)
{
  const char *file = act_test_write_fork ("a \"b\"!.csv");
  const char *model = act_test_path ("my runs/a--b---1/a--b--.actmodel");

  run (0, file);
  g_assert_true (g_file_set_contents (model, "precious", -1, NULL));
  ActTestOutput again = run (0, file, "source=north gate", "--flip-y");

  act_assert_contains (again.out, "from 40 tracks");
  act_assert_contains (again.out, "Made 1640 predictions, and found 0 of 40 tracks abnormal");
  act_assert_contains (read_result ("a--b---2/events.jsonl"), "north gate");
  assert_ends_with_picture (again, "my runs/a--b---2/activities.png");
  g_assert_cmpstr (act_test_read (model), ==, "precious");
}

static void
test_settings_reach_their_elements (void)
{
  const char *rows = act_test_write ("day.csv", "Picture (no.),car,x,y\n0,7,0,0\n50,7,1,0\n");

  act_test_spawn (0, "/bin/gzip", (const char *[]){ rows, NULL });
  run (0, act_test_path ("day.csv.gz"), "fps=25", "columns=frame=Picture (no.),id=car",
       "interval=7", "--all-events");
  act_assert_contains (read_result ("day-1/events.jsonl"), "\"prediction\",\"t\":2,\"id\":\"7\"");
  act_assert_contains (read_result ("day-1/counts.csv"), "0:00:00,0:00:07,");
}

static void
test_mistakes_are_explained (void)
{
  const char *bad = act_test_write ("bad.csv", "t,id,x,y\n0,1,0,0\n1,1,east,0\n");

  act_assert_contains (run (1, bad).err, "line 3");
  act_assert_contains (run (1, act_test_path ("absent.csv")).err, "absent.csv is not a file");
  act_assert_contains (run (2, bad, bad).err, "give one file");
  act_assert_contains (run (2, "--fast").err, "no option --fast");
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  act_test_use_this_build ();
  g_test_add_func ("/pipeline/junction", test_the_default_is_a_simulated_junction);
  g_test_add_func ("/pipeline/rerun", test_a_rerun_starts_afresh_and_overwrites_nothing);
  g_test_add_func ("/pipeline/settings", test_settings_reach_their_elements);
  g_test_add_func ("/pipeline/mistakes", test_mistakes_are_explained);
  return g_test_run ();
}
