#include "tests/swapping/rig.h"

void
rig_init (int *argc, char ***argv)
{
  g_autofree char *folder = g_strdup_printf ("%s/tests/swapping", g_getenv ("G_TEST_BUILDDIR"));
  g_setenv ("ACT_LEARNER_PATH", folder, TRUE);
  act_test_init (argc, argv);
}

const char *
rig_traffic (guint n_tracks, gboolean named)
{
  static const struct {
    const char *name;
    int x, y, dx, dy;
  } ways[] = { { "east", 0, 0, 10, 0 },
               { "north", 500, 100, 0, 10 },
               { "west", 400, 600, -10, 0 } };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) rows = g_string_new ("t,id,x,y,route\n");
  for (guint t = 0; t < 2 * n_tracks + RIG_TRACK_STATES; t++)
    for (guint id = t < RIG_TRACK_STATES ? 0 : (t - RIG_TRACK_STATES) / 2 + 1;
         id < n_tracks && 2 * id <= t; id++) {
      int step = (int) (t - 2 * id), w = (int) id % 3, lane = (int) (id * 7 % 5);
      int x = ways[w].x + step * ways[w].dx + lane + g_rand_int_range (random, 0, 2);
      int y = ways[w].y + step * ways[w].dy + lane + g_rand_int_range (random, 0, 2);
      g_string_append_printf (rows, "%u,%u,%d,%d,%s\n", t, id, x, y,
                              named && id < n_tracks / 2 ? ways[w].name : "");
    }
  char *line = g_strdup_printf ("filesrc location=%s ! actparse name=source",
                                act_test_write ("traffic.csv", rows->str));
  g_test_queue_free (line);
  return line;
}

typedef struct {
  ActTestRun *run;
  guint countdown;
  RigAction action;
  gpointer data;
} Cue;

static GstPadProbeReturn
count_down (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Cue *cue = data;
  if (cue->countdown-- > 0)
    return GST_PAD_PROBE_OK;
  g_autoptr (GstElement) it = gst_bin_get_by_name (GST_BIN (cue->run->pipeline), "it");
  cue->action (it, cue->data);
  return GST_PAD_PROBE_REMOVE;
}

void
rig_act_at (ActTestRun *run, GstPad *pad, guint at, RigAction action, gpointer data)
{
  Cue cue = { run, at, action, data };
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, count_down, g_memdup2 (&cue, sizeof cue),
                     g_free);
}

static void
set_property (GstElement *it, gpointer data)
{
  const char **setting = data;
  g_object_set (it, setting[0], setting[1], NULL);
}

void
rig_set_at (ActTestRun *run, guint at, const char *property, const char *value)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (act_test_element (run, "source"), "src");
  gpointer setting = g_memdup2 ((const char *[]){ property, value }, sizeof (char *[2]));
  g_test_queue_free (setting);
  rig_act_at (run, pad, at, set_property, setting);
}

ActLearner *
rig_learner (ActTestRun *run)
{
  g_autoptr (GstElement) it = gst_bin_get_by_name (GST_BIN (run->pipeline), "it");
  ActLearner *learner;
  g_object_get (it, "learner", &learner, NULL);
  return learner;
}

GPtrArray *
rig_swaps (const char *text, const char *of)
{
  GPtrArray *events = act_test_events (text, "model");
  for (guint i = events->len; i-- > 0;)
    if (!g_str_equal (json_object_get_string_member (events->pdata[i], "change"), "swapped")
        || !g_str_equal (json_object_get_string_member (events->pdata[i], "of"), of))
      g_ptr_array_remove_index (events, i);
  return events;
}

typedef struct {
  guint starts, ends, recognitions;
  int activities, alarms; /* open */
} Tally;

/* Parsing every line as JSON would take most of the time of a sanitized run. */
static void
count_line (const char *line, Tally *tallies, guint n_tracks)
{
  const char *id = strstr (line, "\"id\":\"");
  if (!id)
    return;
  guint64 index = g_ascii_strtoull (id + strlen ("\"id\":\""), NULL, 10);
  g_assert_cmpuint (index, <, n_tracks);
  Tally *tally = &tallies[index];
  g_assert_cmpuint (tally->ends, ==, 0);
  tally->starts += !!strstr (line, "\"track-start\"");
  tally->ends += !!strstr (line, "\"track-end\"");
  tally->recognitions += !!strstr (line, "\"recognition\"");
  tally->activities += !!strstr (line, "\"activity-start\"") - !!strstr (line, "\"activity-end\"");
  tally->alarms += !!strstr (line, "\"abnormal-start\"") - !!strstr (line, "\"abnormal-end\"");
  g_assert_true (tally->activities == 0 || tally->activities == 1);
  g_assert_true (tally->alarms == 0 || tally->alarms == 1);
}

void
rig_assert_whole (const char *text, guint n_tracks)
{
  g_autofree Tally *tallies = g_new0 (Tally, n_tracks);
  g_autofree char *lines = g_strdup (text);
  char *rest = NULL;
  for (char *line = strtok_r (lines, "\n", &rest); line; line = strtok_r (NULL, "\n", &rest))
    count_line (line, tallies, n_tracks);

  const Tally whole = { 1, 1, RIG_TRACK_STATES };
  for (guint i = 0; i < n_tracks; i++)
    g_assert_cmpmem (&tallies[i], sizeof whole, &whole, sizeof whole);
}
