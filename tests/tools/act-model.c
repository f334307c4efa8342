#include "core/model/learner.h"
#include "tests/support/spawn.h"

/* A learned fork, with the ids of its three activities. */
typedef struct {
  const char *tracks, *model;
  char stem[12], ahead[12], turn[12];
} Fork;

static Fork
learn_fork (void)
{
  Fork fork = { act_test_write_fork ("fork.csv"), act_test_path ("fork.actmodel") };
  act_test_run ("filesrc location=%s ! actparse ! actlearn model=%s ! fakesink", fork.tracks,
                fork.model);
  g_autoptr (ActModel) model = act_model_load (fork.model, NULL);
  const ActMap *map = act_model_get_map (model);

  g_assert_cmpuint (map->n_activities, ==, 3);
  for (guint i = 0; i < map->n_activities; i++) {
    const ActMapLine *line = &map->activities[i].line;
    const double *end = line->points[line->n - 1].position;
    char *branch = end[1] > 400 ? fork.turn : fork.stem;
    g_snprintf (end[0] > 900 ? fork.ahead : branch, sizeof fork.stem, "%u", map->activities[i].id);
  }
  return fork;
}

/* Asserts that line @index of a table of chains has about the odds @p, and ends as @format. */
static void G_GNUC_PRINTF (4, 5)
    assert_chain (ActTestOutput output, guint index, double p, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *chain = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_auto (GStrv) lines = g_strsplit (output.out, "\n", -1);

  g_assert_cmpuint (index, <, g_strv_length (lines));
  g_assert_cmpfloat_with_epsilon (g_ascii_strtod (lines[index], NULL), p, 0.03);
  g_assert_cmpstr (g_strrstr (lines[index], "  ") + 2, ==, chain);
}

static void
test_show (void)
{
  Fork fork = learn_fork ();
  const char *summary = act_model (0, "show", "--summary", fork.model).out;
  const char *all = act_model (0, "show", fork.model).out;
  g_autofree char *odds = g_strdup_printf ("%s (7", fork.ahead);
  g_autofree char *route = g_strdup_printf ("%s > %s\n", fork.stem, fork.turn);

  act_assert_contains (summary, "3 activities, 2 routes, 1 entry and 2 exits from 40 tracks\n");
  g_assert_null (strstr (summary, "Activities"));
  g_assert_true (g_str_has_prefix (all, summary));
  act_assert_contains (strstr (all, "Branch odds"), odds);
  act_assert_contains (strstr (all, "Routes"), route);
  act_assert_contains (strstr (all, "Zones"), "exit");
}

static void
test_chains (void)
{
  Fork fork = learn_fork ();
  ActTestOutput likely = act_model (0, "chains", fork.model, fork.stem);

  assert_chain (likely, 1, 0.75, "%s > %s > end", fork.stem, fork.ahead);
  assert_chain (likely, 2, 0.25, "%s > %s > end", fork.stem, fork.turn);
  assert_chain (act_model (0, "chains", fork.model, fork.stem, "--distance", "10", "--disjoint"), 2,
                0.25, "%s > %s", fork.stem, fork.turn);
  assert_chain (act_model (0, "chains", fork.model, fork.stem, "--next", "1", "--least"), 1, 0.25,
                "%s > %s", fork.stem, fork.turn);
  assert_chain (act_model (0, "chains", fork.model, fork.turn, "--previous", "2"), 1, 1,
                "start > %s > %s", fork.stem, fork.turn);
}

static void
test_path (void)
{
  Fork fork = learn_fork ();
  assert_chain (act_model (0, "path", fork.model, fork.stem, fork.turn), 1, 0.25, "%s > %s",
                fork.stem, fork.turn);
  act_assert_contains (act_model (1, "path", fork.model, fork.turn, fork.stem).err, "no path");

  const char *csv = act_model (0, "path", fork.model, fork.stem, fork.turn, "--smooth").out;
  g_auto (GStrv) lines = g_strsplit (csv, "\n", -1);
  g_auto (GStrv) last = g_strsplit (lines[g_strv_length (lines) - 2], ",", -1);
  g_assert_cmpstr (lines[0], ==, "t,x,y,width,dwell,stops");
  g_assert_cmpfloat_with_epsilon (g_ascii_strtod (last[0], NULL), 40, 2);
  g_assert_cmpfloat_with_epsilon (g_ascii_strtod (last[1], NULL), 500, 25);
  g_assert_cmpfloat_with_epsilon (g_ascii_strtod (last[2], NULL), 500, 25);
}

static void
test_similarity (void)
{
  Fork fork = learn_fork ();
  const char *same = act_model (0, "similarity", fork.model, fork.turn, fork.turn).out;
  const char *other = act_model (0, "similarity", fork.model, fork.turn, fork.ahead).out;

  g_assert_cmpfloat (g_ascii_strtod (same, NULL), >, 0.95);
  g_assert_cmpfloat (g_ascii_strtod (other, NULL), <, 0.2);
}

static void
test_each_plot_option_changes_the_picture (void)
{
  Fork fork = learn_fork ();
  const char *svg = act_test_path ("a picture.svg");
  const char *tracks =
      act_test_write ("other.csv", "t,id,x,y\n0,1,0,400\n1,1,90,400\n2,1,180,400\n");
  const char *const options[][2] = {
    { "--routes" }, { "--flip-y" }, { "--tracks", tracks }, { "--around", fork.turn }
  };

  act_model (0, "plot", fork.model, svg);
  const char *plain = act_test_read (svg);
  act_assert_contains (plain, "</svg>");
  for (guint i = 0; i < G_N_ELEMENTS (options); i++) {
    act_model (0, "plot", fork.model, svg, options[i][0], options[i][1]);
    g_assert_false (g_str_equal (act_test_read (svg), plain));
  }
}

static void
test_mistakes_are_explained (void)
{
  Fork fork = learn_fork ();
  const char *png = act_test_path ("out.png");
  const char *bad = act_test_write ("bad.csv", "t,id,x,y\n0,1,0,0\n1,1,east,0\n");
  const char *ships = act_test_write ("ships.csv", "t,id,lat,lon\n0,1,58,15\n");

  act_assert_contains (act_model (2, "shoe").err, "no command \"shoe\"");
  act_assert_contains (act_model (2, "path", fork.model, "1").err, "MODEL A B");
  act_assert_contains (act_model (2, "chains", fork.model, "1", "--top", "x").err, "--top");
  act_assert_contains (act_model (1, "show", act_test_path ("absent")).err, "absent");
  act_assert_contains (act_model (1, "show", fork.tracks).err, "fork.csv");
  act_assert_contains (act_model (1, "chains", fork.model, "999").err, "no activity \"999\"");
  act_assert_contains (act_model (1, "chains", fork.model, fork.stem, "--next=-1").err, "steps");
  act_assert_contains (act_model (1, "plot", fork.model, fork.model).err, ".png, .svg");
  act_assert_contains (act_model (1, "plot", fork.model, png, "--span", "5").err, "--around");
  act_assert_contains (act_model (1, "plot", fork.model, png, "--tracks", bad).err, "line 3");
  act_assert_contains (act_model (1, "plot", fork.model, png, "--tracks", ships).err, "ships.csv");
  g_assert_false (g_file_test (png, G_FILE_TEST_EXISTS));
}

static void
test_help_has_examples (void)
{
  act_assert_contains (act_model (0, "--help").out, "  act-model similarity ");
  act_assert_contains (act_model (0, "plot", "--help").out, "Examples:\n  act-model plot ");
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/act-model/show", test_show);
  g_test_add_func ("/act-model/chains", test_chains);
  g_test_add_func ("/act-model/path", test_path);
  g_test_add_func ("/act-model/similarity", test_similarity);
  g_test_add_func ("/act-model/plot", test_each_plot_option_changes_the_picture);
  g_test_add_func ("/act-model/mistakes", test_mistakes_are_explained);
  g_test_add_func ("/act-model/help", test_help_has_examples);
  return g_test_run ();
}
