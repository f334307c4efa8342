#include "core/ground/merger.h"
#include "core/track/tracker.h"
#include "elements/meta.h"
#include "tests/count/rig.h"

#define STEP (ACT_SECOND / RATE)

/* A live camera for each arm, on a simulated clock. Each follows the vehicles that enter there. */
typedef struct {
  const GArray *traffic;
  int stall_from, stall_to; /* seconds in which the west's sends nothing */
  int silent_from;          /* the second from which frames are marked as gaps, or 0 */
  ActMerger *merger;
  ActInlet *inlets[ARMS];
  ActTracker *trackers[ARMS];
} Site;

static void
film (Site *site, int arm, int step)
{
  gint64 time = step * STEP;
  for (guint i = 0; i < site->traffic->len; i++) {
    const Vehicle *vehicle = &g_array_index (site->traffic, Vehicle, i);
    char id[16];
    ActObservation seen = { .time = time, .id = id };
    g_snprintf (id, sizeof id, "%u", i);
    if (vehicle->from == arm && vehicle_locate (vehicle, step, seen.position))
      g_assert_true (act_tracker_observe (site->trackers[arm], &seen, NULL));
  }
  act_tracker_advance (site->trackers[arm], time);
  for (ActFrame *frame; (frame = act_tracker_pop (site->trackers[arm])); act_frame_unref (frame))
    g_assert_true (act_merger_push (site->merger, site->inlets[arm], frame, TRUE, time, NULL));
}

static void
feed (Site *site, int seconds, GstElement *source)
{
  GstFlowReturn flow;
  for (int step = 0; step < seconds * RATE; step++) {
    for (int arm = 0; arm < ARMS; arm++)
      if (arm != WEST || step < site->stall_from * RATE || step >= site->stall_to * RATE)
        film (site, arm, step);
    for (ActFrame *frame; (frame = act_merger_pop (site->merger, step * STEP, NULL));) {
      g_autoptr (GstBuffer) buffer = gst_buffer_new ();
      if (site->silent_from && step >= site->silent_from * RATE)
        GST_BUFFER_FLAG_SET (buffer, GST_BUFFER_FLAG_GAP);
      gst_act_meta_add (buffer, frame);
      g_signal_emit_by_name (source, "push-buffer", buffer, &flow);
    }
  }
  g_signal_emit_by_name (source, "end-of-stream", &flow);
}

/* Returns: the text of bins of a minute, after the elements of @ending */
static const char *
watch (Site site, int seconds, const char *ending)
{
  static const char *const NAMES[ARMS] = { "south", "east", "north", "west" };
  g_autoptr (ActSpace) space = act_space_new (&(ActSpace){ .axes = 2 });
  ActMergerSettings settings = { ACT_SECOND };
  ActTestRun *run =
      act_test_prepare ("appsrc name=in is-live=true format=time caps=" GST_ACT_STATES_CAPS
                        " ! actclassify model=%s ! actcount interval=60 %s" ACT_TEST_OUT,
                        train (), ending);

  site.merger = act_merger_new (&settings);
  for (int arm = 0; arm < ARMS; arm++) {
    site.inlets[arm] = act_merger_add (site.merger, NAMES[arm], STEP);
    site.trackers[arm] = act_tracker_new (space, FALSE, 2);
  }
  feed (&site, seconds, act_test_element (run, "in"));
  act_merger_free (site.merger);
  for (int arm = 0; arm < ARMS; arm++)
    act_tracker_free (site.trackers[arm]);
  return act_test_succeeded (act_test_play (run))->text->str;
}

/* Returns: when the bin that begins at @from was written */
static double
find_available (const char *text, double from)
{
  GPtrArray *counts = act_test_events (text, "count");
  for (guint i = 0; i < counts->len; i++)
    if (json_object_get_double_member (counts->pdata[i], "from") == from)
      return json_object_get_double_member (counts->pdata[i], "available");
  g_assert_not_reached ();
}

static void
test_a_bin_comes_out_when_its_tracks_have_ended (void)
{
  GArray *traffic = traffic_flow (traffic_new (), 0, 40, 5);
  traffic_add (traffic, (Vehicle){ 110, SOUTH, NORTH, 30, "car" });
  const char *text = watch ((Site){ traffic }, 300, "! actenc types=count");

  g_assert_cmpfloat (find_available (text, 0), ==, 60);
  g_assert_cmpfloat_with_epsilon (find_available (text, 60), 110 + 30 + CROSSING + 2, 1);
  g_assert_cmpfloat (find_available (text, 120), ==, 180);
}

static void
test_a_bin_does_not_wait_for_ever (void)
{
  GArray *traffic = traffic_new ();
  traffic_add (traffic, (Vehicle){ 10, SOUTH, NORTH, 800, "car" });
  GPtrArray *table = table_parse (watch ((Site){ traffic }, 900, ""));

  g_assert_cmpuint (table_sum (table, MOVEMENT, "unassigned"), ==, 1);
  g_assert_cmpuint (table_sum (table, 0, NULL), ==, 1);
  g_assert_cmpfloat_with_epsilon (
      find_available (watch ((Site){ traffic }, 900, "! actenc types=count"), 0), 660, 1);
}

static void
test_an_empty_scene_is_zero (void)
{
  GPtrArray *table = table_parse (watch ((Site){ traffic_new () }, 180, ""));
  g_assert_cmpstr (table_describe_bins (table), ==, "0:00:00 0\n0:01:00 0\n0:02:00 0\n");
  g_assert_cmpuint (table->len, ==, 3 * (12 + 1));
}

static void
test_a_stalled_camera_s_bins_are_incomplete (void)
{
  Site site = { traffic_flow (traffic_new (), 0, 280, 5), 90, 150 };
  g_assert_cmpstr (table_describe_bins (table_parse (watch (site, 300, ""))), ==,
                   "0:00:00 12\n0:01:00 10 lost\n0:02:00 11 lost\n0:03:00 12\n0:04:00 8\n");
}

/* As actparse passes the time when its rows stop coming. */
static void
test_a_silent_source_is_not_zero_for_long (void)
{
  Site site = { traffic_flow (traffic_new (), 0, 40, 5), .silent_from = 70 };
  act_assert_contains (table_describe_bins (table_parse (watch (site, 480, ""))),
                       "0:05:00 0\n0:06:00 0 gap\n0:07:00 0 gap\n");
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/live/prompt", test_a_bin_comes_out_when_its_tracks_have_ended);
  g_test_add_func ("/live/patience", test_a_bin_does_not_wait_for_ever);
  g_test_add_func ("/live/empty", test_an_empty_scene_is_zero);
  g_test_add_func ("/live/stall", test_a_stalled_camera_s_bins_are_incomplete);
  g_test_add_func ("/live/silence", test_a_silent_source_is_not_zero_for_long);
  return g_test_run ();
}
