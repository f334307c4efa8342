#include "core/io/event-types.h"
#include "core/io/writer.h"
#include "tests/reasoners/rows.h"
#include <math.h>

static gboolean
collect (const GString *text, const char *json, guint n_events, gpointer all)
{
  g_string_append (all, text->str);
  return TRUE;
}

/* Writes the @n @frames, of which the last is whole, and releases them. */
static const char *
write_frames (ActWriterSettings settings, ActFrame **frames, guint n)
{
  GString *all = g_string_new (NULL);
  settings.time_unit = 0.001;
  settings.types = settings.types ? settings.types : ACT_EVENTS_DEFAULT & ~ACT_EVENT_TICK;
  ActWriter *writer = act_writer_new (&settings, collect, all, NULL);
  for (guint i = 0; i < n; i++) {
    g_assert_true (act_writer_take (writer, frames[i], i == n - 1, settings.types, NULL));
    act_frame_unref (frames[i]);
  }
  act_writer_drain (writer);
  act_writer_free (writer);
  g_test_queue_free (all->str);
  return g_string_free (all, FALSE);
}

static ActFrame *
new_frame (gint64 milliseconds)
{
  g_autoptr (ActSpace) space = act_space_new (&(ActSpace){ .axes = 2 });
  return act_frame_new (space, 0, 1700000000 * ACT_SECOND + milliseconds * (ACT_SECOND / 1000));
}

static ActTrack *
new_track (const char *source, const char *id)
{
  ActTrack *track = act_track_new (g_str_hash (id), 0, source, id);
  g_test_queue_destroy ((GDestroyNotify) act_track_unref, track);
  return track;
}

/* An activity that is known 40 ms late, and then the values of that instant. */
static const char *
write_story (ActWriterSettings settings, const char *id, const char *activity, const char *name)
{
  ActFrame *frames[] = { new_frame (0), new_frame (1040), new_frame (1040) };
  ActTrack *track = new_track (NULL, id), *other = new_track ("gate", "8");
  ActEvent *start = act_frame_insert_event (frames[1], -1, ACT_EVENT_ACTIVITY_START,
                                            frames[0]->time + ACT_SECOND, track, NULL);
  start->activity.id = 3;
  start->activity.name = activity;
  act_frame_add_certainty (frames[2], &(ActCertainty){ name, { track }, .p = 0.84 });
  act_frame_add_certainty (frames[2], &(ActCertainty){ "near", { track, other }, .p = NAN });
  return write_frames (settings, frames, G_N_ELEMENTS (frames));
}

static void
check_story (ActFormat format, const char *plain, const char *awkward)
{
  ActWriterSettings settings = { format };
  g_assert_cmpstr (write_story (settings, "7", "climb", "high"), ==, plain);
  g_assert_cmpstr (write_story (settings, "a\"|'\n\\", "Left turn", "tick"), ==, awkward);
}

static void
test_prolog (void)
{
  check_story (ACT_FORMAT_PROLOG,
               "happensAt(start(climb,\"7\"),1000).\n"
               "happensAt(certainty(high,\"7\",840),1040).\n"
               "happensAt(unknown(near,\"7\",\"gate:8\"),1040).\n",
               "happensAt(start(\"Left turn\",\"a\\\"|'\\n\\\\\"),1000).\n"
               "happensAt(certainty(tick,\"a\\\"|'\\n\\\\\",840),1040).\n"
               "happensAt(unknown(near,\"a\\\"|'\\n\\\\\",\"gate:8\"),1040).\n");
}

#define ESCAPED "a%22%7C%27%0A%5C"

static void
test_problog (void)
{
  check_story (ACT_FORMAT_PROBLOG,
               "happensAt(start(climb,o7),1000).\n"
               "0.84::holdsAt(high(o7)=true,1040).\n"
               "happensAt(unknown(near,o7,'ogate:8'),1040).\n",
               "happensAt(start('Left turn','o" ESCAPED "'),1000).\n"
               "0.84::holdsAt(c_tick('o" ESCAPED "')=true,1040).\n"
               "happensAt(unknown(near,'o" ESCAPED "','ogate:8'),1040).\n");
}

static void
test_monpoly (void)
{
  check_story (ACT_FORMAT_MONPOLY,
               "@1040 act_start(\"7\",\"climb\",1000) high(\"7\",0.84) "
               "pair_unknown(\"7\",\"gate:8\",\"near\");\n",
               "@1040 act_start(\"" ESCAPED "\",\"Left turn\",1000) c_tick(\"" ESCAPED "\",0.84) "
               "pair_unknown(\"" ESCAPED "\",\"gate:8\",\"near\");\n");
}

static void
test_rtec (void)
{
  check_story (ACT_FORMAT_RTEC,
               "act_start|1040|1000|o7|climb\nhigh|1040|1040|o7|0.84\n"
               "pair_unknown|1040|1040|o7|ogate:8|near\n",
               "act_start|1040|1000|o" ESCAPED "|Left%20turn\nc_tick|1040|1040|o" ESCAPED "|0.84\n"
               "pair_unknown|1040|1040|o" ESCAPED "|ogate:8|near\n");
}

static void
test_signature (void)
{
  char *path = (char *) act_test_path ("events.sig");
  write_story ((ActWriterSettings){ ACT_FORMAT_MONPOLY, .signature = path }, "7", NULL, "high");
  const char *signature = act_test_read (path);
  act_assert_contains (signature, "\nact_start(string,string,int)\n");
  act_assert_contains (signature, "\npair_unknown(string,string,string)\n");
  act_assert_contains (signature, "\nhigh(string,float)\nnear(string,string,float)\n");
}

static void
test_exclusive_odds_never_pass_one (void)
{
  ActFrame *frame = new_frame (0);
  ActEvent *event = act_frame_insert_event (frame, -1, ACT_EVENT_RECOGNITION, frame->time,
                                            new_track (NULL, "7"), NULL);
  event->recognition = g_new0 (ActRecognition, 1);
  event->recognition->activities =
      (ActRanking){ 3, { { 4, 2 / 3.0F }, { 5, 1 / 6.0F }, { 6, 1 / 6.0F } } };
  g_assert_cmpstr (write_frames ((ActWriterSettings){ ACT_FORMAT_PROBLOG }, &frame, 1), ==,
                   "0.6667::holdsAt(activity(o7)=4,0); 0.1667::holdsAt(activity(o7)=5,0); "
                   "0.1666::holdsAt(activity(o7)=6,0).\n");
}

static void
test_time_never_falls (void)
{
  ActFrame *frames[] = { new_frame (5000), new_frame (7000), new_frame (0), new_frame (500) };
  for (guint i = 0; i < G_N_ELEMENTS (frames); i++)
    act_frame_insert_event (frames[i], -1, ACT_EVENT_SOURCE, frames[i]->time, NULL, NULL)
        ->source.change = ACT_SOURCE_CLOCK_RESET;
  g_assert_cmpstr (write_frames ((ActWriterSettings){ ACT_FORMAT_RTEC }, frames, 4), ==,
                   "source|0|0|unknown|clock_reset\nsource|2000|2000|unknown|clock_reset\n"
                   "source|2001|2001|unknown|clock_reset\nsource|2501|2501|unknown|clock_reset\n");
}

static void
test_csv_keeps_text (void)
{
  g_assert_cmpstr (encode_rows ("t,id,x,y,class\n-1,=1+1,0,0,@a\n-1,\"a,\"\"b\",0,0,-c\n"
                                "-1,\"x;=2\",0,0,+d\n",
                                "", "format=csv types=track-start"),
                   ==,
                   "type,t,utc,available,id,track,source,class\n"
                   "track-start,-1,,,'=1+1,1,,'@a\n"
                   "track-start,-1,,,\"a,\"\"b\",2,,'-c\n"
                   "track-start,-1,,,\"x;=2\",3,,'+d\n");
}

static void
test_csv_states_are_read_back (void)
{
  const char *rows = "t,id,x,y,z,load\n0,a,0,0,5,1.5\n1,a,-2,1,6,\n2,a,-4,2.5,7,3\n";
  const char *table = encode_rows (rows, "", "format=csv types=state");
  g_assert_cmpstr (encode_rows (table, "fields=load", "format=csv types=state"), ==, table);
  act_assert_contains (table, ",cov_5_5,load\n");
}

/* Whatever JSON has of an event, its table has a column for. */
static void
test_csv_has_every_member (void)
{
  const char *types[] = { "track-end", "recognition", "activity-start", "model", "constraint" };
  const char *line = "actsimsrc scene=t-crossing num-tracks=6 ! actlearn ! actclassify "
                     "constraints=\"east = P(x > 0)\" ! actenc";
  for (guint i = 0; i < G_N_ELEMENTS (types); i++) {
    GPtrArray *events = act_test_events (
        act_test_run ("%s types=%s" ACT_TEST_OUT, line, types[i])->text->str, NULL);
    g_auto (GStrv) rows = g_strsplit (
        act_test_run ("%s types=%s format=csv" ACT_TEST_OUT, line, types[i])->text->str, "\n", -1);
    g_auto (GStrv) header = g_strsplit (rows[0], ",", -1);
    g_assert_cmpuint (g_strv_length (rows), ==, events->len + 2);
    g_autoptr (GList) members = json_object_get_members (events->pdata[events->len - 1]);
    for (GList *member = members; member; member = member->next)
      g_assert_true (g_strv_contains ((const char **) header, member->data));
  }
}

static void
test_bad_settings (void)
{
  const char *cases[][2] = { { "format=csv", "one type of event" },
                             { "signature=a.sig", "only format=monpoly" },
                             { "period=1e-9", "at least a microsecond" } };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    const char *error = act_test_try ("actsimsrc ! actenc %s ! fakesink", cases[i][0])->error;
    act_assert_contains (error, cases[i][1]);
  }
  g_assert_nonnull (act_test_try ("actsimsrc ! actenc format=monpoly signature=%s ! fakesink",
                                  act_test_path ("no/folder"))
                        ->error);
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/formats/prolog", test_prolog);
  g_test_add_func ("/formats/problog", test_problog);
  g_test_add_func ("/formats/monpoly", test_monpoly);
  g_test_add_func ("/formats/rtec", test_rtec);
  g_test_add_func ("/formats/signature", test_signature);
  g_test_add_func ("/formats/exclusive-odds-never-pass-one", test_exclusive_odds_never_pass_one);
  g_test_add_func ("/formats/time-never-falls", test_time_never_falls);
  g_test_add_func ("/formats/csv-keeps-text", test_csv_keeps_text);
  g_test_add_func ("/formats/csv-states-are-read-back", test_csv_states_are_read_back);
  g_test_add_func ("/formats/csv-has-every-member", test_csv_has_every_member);
  g_test_add_func ("/formats/bad-settings", test_bad_settings);
  return g_test_run ();
}
