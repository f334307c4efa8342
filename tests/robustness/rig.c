#include "tests/robustness/rig.h"
#include "tests/brokers/server.h"

#define TRACK_ROWS 40
#define ROWS_APART 4 /* from one track's start to the next */

#define SHAPE "capsfilter name=shape caps=video/x-raw,format=I420,width=160,height=120"
#define PICTURES "videotestsrc name=source pattern=ball ! " SHAPE
#define VIDEO PICTURES " ! acttrack cell=4"
#define STATES "actsimsrc name=source scene=uav-grid num-tracks=-1"
#define ROWS "filesrc name=source blocksize=256 location=@ROWS@"
#define LINES STATES " ! actenc types=state"
#define MODEL " ! actlearn ! actclassify ! actpredict"
#define EVENTS "actenc types=state+track-start+track-end+recognition+prediction+model+count+alert"

#define POINTS "points=\"0,0=0,12;160,0=16,12;160,120=16,0;0,120=0,0\""
#define CONSTRAINTS "constraints=\"east = P(vx > 0)\""
#define RULES "rules=\"alert east = eventually[0,1s] P(vx > 0)\""

static const Rig rigs[] = {
  { "actsimsrc", NULL, "scene=uav-grid num-tracks=-1", EVENTS },
  { "actsimsrc/live", NULL, "num-tracks=-1 is-live=true", EVENTS, .live = TRUE },
  { "actcamerasrc", NULL, "uri=testbin://video", "identity", .live = TRUE },
  { "actparse/file", ROWS, "malformed=skip", EVENTS },
  { "actparse/live", LINES, "force-live=true", EVENTS, .live = TRUE },
  { "acttrack", PICTURES, "source=yard cell=4", EVENTS },
  { "actproject", VIDEO, POINTS, EVENTS },
  { "actmux/states", STATES, "", EVENTS },
  { "actmux/video", VIDEO, "", EVENTS },
  { "actrepair/states", STATES, "", EVENTS },
  { "actrepair/video", VIDEO, "", EVENTS },
  { "actlearn/states", STATES, "", "actclassify ! " EVENTS },
  { "actlearn/ahmm", STATES, "method=ahmm", "actclassify ! " EVENTS },
  { "actlearn/video", VIDEO, "", "actclassify ! " EVENTS },
  { "actclassify/states", STATES " ! actlearn", "lag=2 " CONSTRAINTS, EVENTS },
  { "actclassify/video", VIDEO " ! actlearn", "lag=0.2 " CONSTRAINTS, EVENTS },
  { "actpredict/states", STATES " ! actlearn", CONSTRAINTS, EVENTS },
  { "actpredict/video", VIDEO " ! actlearn", CONSTRAINTS, EVENTS },
  { "actreason/states", STATES, RULES, EVENTS },
  { "actreason/video", VIDEO, RULES, EVENTS },
  { "actcount/states", STATES " ! actlearn ! actclassify", "", EVENTS },
  { "actcount/csv", STATES " ! actlearn", "interval=10", "identity" },
  { "actcount/video", VIDEO " ! actlearn ! actclassify", "", EVENTS },
  { "actoverlay/canvas", STATES MODEL, "speed=25", SHAPE },
  { "actoverlay/video", VIDEO MODEL, "", "identity" },
  { "actenc/states", STATES MODEL, "", "identity" },
  { "actenc/snapshots", VIDEO MODEL, "period=0.1 policy=changes format=prolog", "identity" },
  { "actmqttsink/connected", LINES, "uri=@MQTT@ status-topic=status" },
  { "actmqttsink/waiting", LINES, "uri=@ABSENT-MQTT@ force-live=true", .live = TRUE },
  { "actnatssrc", NULL, "uri=@NATS@ topic=activity.>", "actparse ! actlearn ! " EVENTS,
    .live = TRUE,
    .feeder =
        "actsimsrc is-live=true num-tracks=-1 ! actenc types=state ! actnatssink uri=@NATS@" },
  { "actnatssink/connected", LINES, "uri=@NATS@" },
  { "actnatssink/waiting", LINES, "uri=@ABSENT-NATS@ force-live=true", .live = TRUE },
};

static const char *
element_of (const Rig *self)
{
  g_autofree char *name = g_strndup (self->name, strcspn (self->name, "/"));
  return g_intern_string (name);
}

typedef struct {
  const Rig *rig;
  GTestDataFunc test;
} Case;

/* Asking for a server skips the test if there is none. */
static void
run_case (gconstpointer data)
{
  const Case *self = data;

  if ((!strstr (self->rig->settings, "MQTT@") || act_test_server_new (ACT_TEST_MQTT, ""))
      && (!strstr (self->rig->settings, "NATS@") || act_test_server_new (ACT_TEST_NATS, "")))
    self->test (self->rig);
}

/* A build may leave out the elements for brokers. */
void
rig_add_tests (const char *path, GTestDataFunc test)
{
  for (const Rig *rig = rigs; rig < rigs + G_N_ELEMENTS (rigs); rig++) {
    g_autoptr (GstElementFactory) factory = gst_element_factory_find (element_of (rig));
    g_autofree char *full = g_strconcat (path, "/", rig->name, NULL);
    if (factory)
      g_test_add_data_func_full (full, g_memdup2 (&(Case){ rig, test }, sizeof (Case)), run_case,
                                 g_free);
  }
}

gboolean
rig_exists (const char *element)
{
  for (const Rig *rig = rigs; rig < rigs + G_N_ELEMENTS (rigs); rig++)
    if (g_str_equal (element_of (rig), element))
      return TRUE;
  return FALSE;
}

/* What follows the source, with @suffix on each name. */
static void
append_branch (GString *line, const Rig *self, const char *suffix)
{
  g_autoptr (GString) branch = g_string_new (NULL);
  g_autofree char *named = g_strconcat (" name=", suffix, NULL);

  if (self->before)
    g_string_printf (branch, " ! %s name=it %s", element_of (self), self->settings);
  if (self->after)
    g_string_append_printf (branch, " ! %s" ACT_TEST_OUT, self->after);
  g_string_replace (branch, " name=", named, 0);
  g_string_append (line, branch->str);
}

/* Puts the address of a server of the test's own in the place of @mark. */
static void
serve (GString *line, const char *mark, ActTestBroker broker, gboolean running)
{
  if (!strstr (line->str, mark))
    return;
  ActTestServer *server = act_test_server_new (broker, "");
  if (running)
    act_test_server_start (server);
  g_string_replace (line, mark, server->uri, 0);
}

ActTestRun *
rig_prepare (const Rig *self, gboolean forked)
{
  g_autoptr (GString) line = g_string_new (self->before);

  if (!self->before)
    g_string_printf (line, "%s name=it %s", element_of (self), self->settings);
  if (forked) {
    g_string_append (line, " ! tee name=fork ! queue");
    append_branch (line, self, "twin-");
    g_string_append (line, " fork. ! queue");
  }
  append_branch (line, self, "");
  g_string_append_printf (line, "\n%s", self->feeder ? self->feeder : "");
  if (strstr (line->str, "@ROWS@"))
    g_string_replace (line, "@ROWS@", rig_write_rows (60, 0.1), 0);
  serve (line, "@MQTT@", ACT_TEST_MQTT, TRUE);
  serve (line, "@NATS@", ACT_TEST_NATS, TRUE);
  serve (line, "@ABSENT-MQTT@", ACT_TEST_MQTT, FALSE);
  serve (line, "@ABSENT-NATS@", ACT_TEST_NATS, FALSE);

  g_auto (GStrv) lines = g_strsplit (line->str, "\n", 2);
  if (self->feeder)
    gst_element_set_state (act_test_prepare ("%s", lines[1])->pipeline, GST_STATE_PLAYING);
  return act_test_prepare ("%s", lines[0]);
}

GstElement *
rig_source (const Rig *self, ActTestRun *run)
{
  return act_test_element (run, self->before ? "source" : "it");
}

const char *
rig_write_rows (guint n_tracks, double step)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) rows = g_string_new ("TIME,ID,X,Y,LABEL\n");

  for (guint row = 0; row < n_tracks * ROWS_APART + TRACK_ROWS; row++)
    for (guint id = 0; id < n_tracks && id * ROWS_APART <= row; id++) {
      double along = row - id * ROWS_APART, turned = id % 3 ? MAX (along - TRACK_ROWS / 2.0, 0) : 0;
      double x = along - turned + g_rand_double (random) / 10;
      double y = (id % 3 == 1 ? turned : -turned) + (id % 7 + g_rand_double (random)) / 10;
      if (along < TRACK_ROWS)
        g_string_append_printf (rows, "%.4f,%u,%.3f,%.3f,%s\n", row * step, id, x, y,
                                id % 5 ? "TAXI" : "minibus");
    }
  return act_test_write ("rows.csv", rows->str);
}
