#include "core/ground/merger.h"
#include "core/track/tracker.h"
#include "elements/meta.h"
#include "tests/video/rig.h"

#define JOIN "actmux name=m ! actenc types=state+track-start+track-end+source" ACT_TEST_OUT
#define INPUT(pad) " filesrc location=%s ! actparse ! m." pad

#define CAMERAS 4
#define STEP (ACT_SECOND / 10)
#define LATENCY (ACT_SECOND / 2)

static void
test_files_are_joined_in_time_order (void)
{
  ActTestRun *run =
      act_test_run (JOIN INPUT ("sink_a") INPUT ("sink_b"),
                    act_test_write ("a.csv", "t,id,x,y\n11,1,0,0\n12,1,1,0\n14,1,3,0\n"),
                    act_test_write ("b.csv", "t,id,x,y\n10,1,0,9\n12,1,2,9\n13,1,3,9\n"));
  GPtrArray *states = act_test_events (run->text->str, "state");
  g_autoptr (GString) order = g_string_new (NULL);

  for (guint i = 0; i < states->len; i++)
    g_string_append_printf (order, "%s%g ",
                            json_object_get_string_member (states->pdata[i], "source"),
                            json_object_get_double_member (states->pdata[i], "t"));
  g_assert_cmpstr (order->str, ==, "b10 a11 a12 b12 b13 a14 ");
  g_assert_cmpuint (count_whole_tracks (run->text->str), ==, 2);
}

static void
test_scenes_share_a_model_repeatably (void)
{
  const char *line = "actmux name=m ! actlearn name=l ! actenc types=track-start+track-end+model"
                     " ! fakesink name=out actsimsrc scene=t-crossing num-tracks=30 ! m."
                     " actsimsrc scene=t-crossing num-tracks=20 seed=2 ! queue ! m.";
  ActTestRun *run = act_test_run ("%s", line);

  g_assert_cmpuint (count_whole_tracks (run->text->str), ==, 50);
  g_assert_cmpuint (act_test_stat (run, "l", "learned"), ==, 50);
  g_assert_cmpuint (act_test_stat (run, "m", "late"), ==, 0);
  g_assert_cmpstr (act_test_run ("%s", line)->text->str, ==, run->text->str);
}

static void
test_origins_are_converted (void)
{
  ActTestRun *run = act_test_run (JOIN INPUT ("sink_a") INPUT ("sink_b"),
                                  act_test_write ("a.csv", "t,id,lat,lon\n0,1,60,15\n"),
                                  act_test_write ("b.csv", "t,id,lat,lon\n1,1,60.01,15\n"));
  JsonObject *second = act_test_events (run->text->str, "state")->pdata[1];

  g_assert_cmpfloat_with_epsilon (act_test_number_at (second, "position", 1), 1112, 1);
  g_assert_cmpfloat_with_epsilon (json_object_get_double_member (second, "lat"), 60.01, 1e-6);
}

static void
test_what_cannot_be_joined_is_refused (void)
{
  const char *plain = act_test_write ("plain.csv", "t,id,x,y\n0,1,0,0\n");
  const char *degrees = act_test_write ("degrees.csv", "t,id,lat,lon\n0,1,60,15\n");
  const char *dated = act_test_write ("dated.csv", "t,id,x,y\n2024-01-01T00:00:00Z,1,0,0\n");

  act_assert_contains (act_test_try (JOIN INPUT ("") INPUT (""), plain, degrees)->error,
                       "give them all latitude");
  act_assert_contains (act_test_try (JOIN INPUT ("") INPUT (""), plain, dated)->error,
                       "same kind of time");
  act_assert_contains (act_test_try (JOIN " videotestsrc num-buffers=3 ! acttrack ! m."
                                          " videotestsrc num-buffers=3 ! acttrack ! m.")
                           ->error,
                       "put actproject after each");
}

static void
test_a_live_input_that_never_speaks_is_lost (void)
{
  ActTestRun *run = act_test_prepare (
      "actmux name=m latency=100000000 timeout=1 ! actenc types=source" ACT_TEST_OUT
      " num-buffers=1 appsrc is-live=true format=time caps=" GST_ACT_STATES_CAPS " ! m.sink_mute"
      " actsimsrc is-live=true ! m.sink_busy");
  g_autoptr (GstClock) clock = gst_system_clock_obtain ();

  /* This widens the moment in which it has a clock but no base time. */
  gst_element_set_clock (act_test_element (run, "m"), clock);
  act_test_succeeded (act_test_play (run));
  g_assert_cmpuint (count_events (run->text->str, "source", "source", "mute"), ==, 1);
  g_assert_cmpuint (act_test_stat (run, "m", "frames"), >, 1);
}

static void
test_a_parser_s_empty_frames_restore_nothing (void)
{
  static const char ROWS[] = "t,id,x,y\n0,1,0,0\n0.1,1,1,0\n0.2,1,2,0\n";
  ActTestRun *run = act_test_prepare (
      "actmux name=m latency=100000000 timeout=0.5 ! actenc types=source" ACT_TEST_OUT
      " appsrc name=in is-live=true ! actparse timeout=0.1 ! identity eos-after=8 ! m.sink_quiet");
  g_autoptr (GstBuffer) rows = gst_buffer_new_memdup (ROWS, strlen (ROWS));
  GstFlowReturn flow;

  gst_element_set_state (run->pipeline, GST_STATE_PLAYING);
  g_signal_emit_by_name (act_test_element (run, "in"), "push-buffer", rows, &flow);
  act_test_succeeded (act_test_play (run));
  g_assert_cmpuint (count_events (run->text->str, "source", "change", "lost"), ==, 1);
  g_assert_cmpuint (count_events (run->text->str, "source", "change", "restored"), ==, 0);
}

/* Live cameras on a simulated clock, each with one object that is always in view. */
typedef struct {
  ActMergerSettings settings;
  ActMerger *merger;
  ActInlet *inlets[CAMERAS];
  ActTracker *trackers[CAMERAS];
} Site;

/* Sets the @time by the clock of @camera at @now. Returns: whether it sends a frame then */
typedef gboolean (*Fault) (guint camera, gint64 now, gint64 *time);

static void
film (Site *site, guint camera, gint64 time, gint64 now)
{
  ActObservation seen = { .id = "1", .position = { (double) now / ACT_SECOND, camera } };

  g_assert_true (act_tracker_step (site->trackers[camera], time, &seen, 1, NULL));
  for (ActFrame *frame; (frame = act_tracker_pop (site->trackers[camera])); act_frame_unref (frame))
    g_assert_true (act_merger_push (site->merger, site->inlets[camera], frame, TRUE, now, NULL));
}

/* Runs for two minutes. Returns: the events of all that came out, with those of a rule */
static const char *
simulate (Fault fault, ActMergerStats *stats)
{
  static const char *const names[CAMERAS] = { "a", "b", "c", "d" };
  g_autoptr (ActSpace) space = act_space_new (&(ActSpace){ .axes = 2 });
  Site site = { { LATENCY } };
  ActTestRun *run = act_test_prepare ("appsrc name=in format=time caps=" GST_ACT_STATES_CAPS
                                      " ! actreason rules=\"alert far = P(y > 2.5) >= 0.9 for 1s\""
                                      " ! actenc types=state+track-end+source+alert" ACT_TEST_OUT);
  GstFlowReturn flow;
  gint64 last = 0;

  site.merger = act_merger_new (&site.settings);
  for (guint c = 0; c < CAMERAS; c++) {
    site.inlets[c] = act_merger_add (site.merger, names[c], STEP);
    site.trackers[c] = act_tracker_new (space, FALSE, 0);
  }
  for (gint64 now = STEP; now <= 120 * ACT_SECOND; now += STEP) {
    for (guint c = 0; c < CAMERAS; c++) {
      gint64 time = now;
      if (fault (c, now, &time))
        film (&site, c, time, now);
    }
    for (ActFrame *frame; (frame = act_merger_pop (site.merger, now, NULL));) {
      g_autoptr (GstBuffer) buffer = gst_buffer_new ();
      g_assert_cmpint (frame->time, >=, last);
      last = frame->time;
      gst_act_meta_add (buffer, frame);
      g_signal_emit_by_name (act_test_element (run, "in"), "push-buffer", buffer, &flow);
    }
    g_assert_cmpint (now - last, <=, LATENCY);
  }
  *stats = act_merger_get_stats (site.merger);
  act_merger_free (site.merger);
  for (guint c = 0; c < CAMERAS; c++)
    act_tracker_free (site.trackers[c]);
  g_signal_emit_by_name (act_test_element (run, "in"), "end-of-stream", &flow);
  return act_test_succeeded (act_test_play (run))->text->str;
}

static gboolean
stall (guint camera, gint64 now, gint64 *time)
{
  return camera != 3 || now <= 30 * ACT_SECOND || now > 90 * ACT_SECOND;
}

static void
test_a_stalled_camera_stops_no_other (void)
{
  ActMergerStats stats;
  const char *text = simulate (stall, &stats);
  GPtrArray *sources = act_test_events (text, "source"), *alerts = act_test_events (text, "alert");

  g_assert_cmpuint (count_events (text, "state", "source", "a"), ==, 1200);
  g_assert_cmpuint (count_events (text, "state", "source", "d"), ==, 600);
  g_assert_cmpuint (sources->len, ==, 2);
  g_assert_cmpstr (json_object_get_string_member (sources->pdata[0], "change"), ==, "lost");
  g_assert_cmpstr (json_object_get_string_member (sources->pdata[1], "change"), ==, "restored");
  g_assert_cmpuint (count_events (text, "source", "source", "d"), ==, 2);
  g_assert_cmpuint (act_test_events (text, "track-end")->len, ==, 1);
  g_assert_cmpuint (count_events (text, "track-end", "reason", "interrupted"), ==, 1);
  g_assert_cmpuint (alerts->len, >=, 3);
  g_assert_false (json_object_get_boolean_member (alerts->pdata[1], "active"));
  g_assert_cmpfloat (json_object_get_double_member (alerts->pdata[1], "t"), <, 34);
  g_assert_cmpuint (stats.late, ==, 0);
}

/* One clock is ten seconds slow, and another returns to zero after a minute. */
static gboolean
drift (guint camera, gint64 now, gint64 *time)
{
  if (camera == 1)
    *time -= 10 * ACT_SECOND;
  if (camera == 2 && now > 60 * ACT_SECOND)
    *time -= 60 * ACT_SECOND;
  return camera != 1 || now > ACT_SECOND;
}

static void
test_wrong_clocks_are_aligned (void)
{
  ActMergerStats stats;
  const char *text = simulate (drift, &stats);

  g_assert_cmpuint (count_events (text, "source", "change", "clock-reset"), ==, 2);
  g_assert_cmpuint (count_events (text, "state", "source", "c"), >=, 1199);
  g_assert_cmpuint (count_events (text, "state", "source", "b") + stats.late, >=, 1189);
  g_assert_cmpuint (stats.late, <, 30);
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/mux/order", test_files_are_joined_in_time_order);
  g_test_add_func ("/mux/one-model", test_scenes_share_a_model_repeatably);
  g_test_add_func ("/mux/origins", test_origins_are_converted);
  g_test_add_func ("/mux/refusals", test_what_cannot_be_joined_is_refused);
  g_test_add_func ("/mux/mute", test_a_live_input_that_never_speaks_is_lost);
  g_test_add_func ("/mux/stall", test_a_stalled_camera_stops_no_other);
  g_test_add_func ("/mux/clocks", test_wrong_clocks_are_aligned);
  g_test_add_func ("/mux/empty-frames-restore-nothing",
                   test_a_parser_s_empty_frames_restore_nothing);
  return g_test_run ();
}
