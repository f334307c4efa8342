/* acttrack behind other people's detectors, trackers and clocks. */
#include "tests/vision/film.h"
#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#define TRACK "acttrack name=track source=gate"
#define EVENTS " ! actenc types=state+track-end+source" ACT_TEST_OUT

/* Cars pass one after the other, each for this many frames. The first frames are empty. */
#define PASSAGE 50
#define EMPTY 5

typedef struct {
  guint cars;
  gboolean ids, analytics;
  const char *clock; /* of reference timestamps, which begin at frame 20; or %NULL */
  guint64 epoch;     /* seconds on it at frame 0 */
  guint reset_at;    /* the frame at which time and ids start again, or 0 */
} Road;

static void
add_car (GstBuffer *buffer, const Road *road, ActBox box, int id)
{
#ifdef HAVE_ANALYTICS
  GstAnalyticsODMtd object;
  if (road->analytics) {
    gst_analytics_relation_meta_add_od_mtd (
        gst_buffer_add_analytics_relation_meta (buffer), g_quark_from_string ("car"),
        (int) box.left, (int) box.top, (int) box.width, (int) box.height, 1, &object);
    return;
  }
#endif
  film_add_region (buffer, box, road->ids ? id : 0);
}

static GstBuffer *
make_road (guint number, gpointer data)
{
  const Road *road = data;
  if (number == road->cars * PASSAGE)
    return NULL;

  GstBuffer *buffer = film_blank (640, 360);
  number -= road->reset_at && number >= road->reset_at ? road->reset_at : 0;
  GST_BUFFER_PTS (buffer) = number * GST_SECOND / FILM_FPS;
  guint car = number / PASSAGE, step = number % PASSAGE;
  if (step >= EMPTY)
    add_car (buffer, road, (ActBox){ 10 * (float) step, (float) (100 + car * 3 % 7), 80, 40 },
             7 + (int) car);
  if (road->clock && number >= 20) {
    g_autoptr (GstCaps) clock = gst_caps_from_string (road->clock);
    gst_buffer_add_reference_timestamp_meta (
        buffer, clock, road->epoch * GST_SECOND + GST_BUFFER_PTS (buffer), GST_CLOCK_TIME_NONE);
  }
  return buffer;
}

static const char *
get_text (GPtrArray *events, guint index, const char *name)
{
  g_assert_cmpuint (index, <, events->len);
  return json_object_get_string_member_with_default (events->pdata[index], name, "none");
}

static void
assert_two_cars (const char *head, Road road, const char *input, const char *first_id)
{
  ActTestRun *run = film_play (act_test_prepare (FILM "%s" EVENTS, head), make_road, &road);
  GPtrArray *states = act_test_events (run->text->str, "state");
  g_autoptr (GstStructure) stats = NULL;
  guint unconfirmed = g_str_equal (input, "boxes");

  g_object_get (act_test_element (run, "track"), "stats", &stats, NULL);
  g_assert_cmpstr (gst_structure_get_string (stats, "input"), ==, input);
  g_assert_cmpuint (act_test_events (run->text->str, "track-end")->len, ==, 2);
  g_assert_cmpuint (states->len / 2, ==, PASSAGE - EMPTY - unconfirmed);
  g_assert_cmpstr (get_text (states, 0, "id"), ==, first_id);
  g_assert_cmpstr (get_text (states, 0, "class"), ==, "car");
  g_assert_cmpstr (get_text (states, 0, "source"), ==, "gate");
  g_assert_cmpfloat (film_get_number (states, 0, "position", 0), ==, 90 + 10 * unconfirmed);
  g_assert_cmpfloat (film_get_number (states, 0, "position", 1), ==, 140);
}

static void
test_regions (void)
{
  assert_two_cars (TRACK, (Road){ 2, .ids = TRUE }, "tracks", "7");
  assert_two_cars (TRACK, (Road){ 2 }, "boxes", "1");
  assert_two_cars (TRACK " input=boxes", (Road){ 2, .ids = TRUE }, "boxes", "1");
}

static GstPadProbeReturn
note_label (GstPad *pad, GstPadProbeInfo *info, gpointer labels)
{
  GstBuffer *buffer = GST_PAD_PROBE_INFO_BUFFER (info);
  GstVideoRegionOfInterestMeta *region =
      (gpointer) gst_buffer_get_meta (buffer, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE);
  const GstStructure *activity =
      region ? gst_video_region_of_interest_meta_get_param (region, "activity") : NULL;

  if (activity)
    g_string_assign (labels, gst_structure_get_string (activity, "label"));
#ifdef HAVE_ANALYTICS
  GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta (buffer);
  GstAnalyticsClsMtd class;
  if (meta
      && gst_analytics_relation_meta_get_direct_related (meta, 0, GST_ANALYTICS_REL_TYPE_RELATE_TO,
                                                         gst_analytics_cls_mtd_get_mtd_type (),
                                                         NULL, &class))
    g_string_assign (labels, g_quark_to_string (gst_analytics_cls_mtd_get_quark (&class, 0)));
#endif
  return GST_PAD_PROBE_OK;
}

static void
assert_labelled (const char *head, Road road)
{
  ActTestRun *run = act_test_prepare (FILM "%s ! actlearn ! actclassify ! fakesink name=end", head);
  g_autoptr (GstPad) pad = gst_element_get_static_pad (act_test_element (run, "end"), "sink");
  g_autoptr (GString) label = g_string_new (NULL);

  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, note_label, label, NULL);
  film_play (run, make_road, &road);
  act_assert_contains (label->str, "activity ");
}

static void
test_activity_is_written_back (void)
{
  assert_labelled (TRACK, (Road){ 12 });
}

static void
test_behind_ioutracker (void)
{
#ifdef HAVE_ANALYTICS
  g_autoptr (GstElementFactory) factory = gst_element_factory_find ("ioutracker");

  assert_two_cars (TRACK, (Road){ 2, .analytics = TRUE }, "boxes", "1");
  if (factory) {
    assert_two_cars ("ioutracker ! " TRACK, (Road){ 2, .analytics = TRUE }, "tracks", "0");
    assert_labelled ("ioutracker ! " TRACK, (Road){ 12, .analytics = TRUE });
    return;
  }
#endif
  g_assert_null (g_getenv ("ACT_REQUIRE_IOUTRACKER"));
  g_test_skip ("ioutracker needs GStreamer 1.28");
}

static void
test_utc (void)
{
  static const Road roads[] = {
    { 1, TRUE, .clock = "timestamp/x-ntp,host=camera", .epoch = 1710496800 + 2208988800 },
    { 1, TRUE, .clock = "timestamp/x-unix", .epoch = 1710496800 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (roads); i++) {
    const char *text =
        film_play (act_test_prepare (FILM TRACK EVENTS), make_road, (gpointer) &roads[i])
            ->text->str;
    GPtrArray *states = act_test_events (text, "state"),
              *ends = act_test_events (text, "track-end");
    g_assert_cmpstr (get_text (states, 0, "utc"), ==, "none");
    g_assert_cmpstr (get_text (states, 30 - EMPTY, "utc"), ==, "2024-03-15T10:00:03Z");
    g_assert_cmpuint (ends->len, ==, 1);
    act_assert_contains (get_text (ends, 0, "utc"), "2024-03-15T10:00:04.9");
  }
}

static void
test_clock_reset (void)
{
  Road road = { 24, TRUE, .reset_at = 20 * PASSAGE + 25 };
  const char *text =
      film_play (act_test_prepare (FILM TRACK " ! actlearn ! actclassify ! actenc "
                                              "types=track-end+source+abnormal-start" ACT_TEST_OUT),
                 make_road, &road)
          ->text->str;
  GPtrArray *ends = act_test_events (text, "track-end"),
            *changes = act_test_events (text, "source");

  g_assert_cmpuint (changes->len, ==, 1);
  g_assert_cmpstr (get_text (changes, 0, "change"), ==, "clock-reset");
  g_assert_cmpstr (get_text (changes, 0, "source"), ==, "gate");
  g_assert_cmpstr (get_text (ends, 20, "reason"), ==, "interrupted");
  g_assert_cmpstr (get_text (ends, 21, "id"), ==, "7");
  g_assert_false (json_object_get_null_member (ends->pdata[21], "route"));
  g_assert_cmpuint (act_test_events (text, "abnormal-start")->len, ==, 0);
}

static void
test_input_must_be_video (void)
{
  const char *path = act_test_write ("clip.mp4", "not decoded");
  const char *error = act_test_try ("filesrc location=%s ! acttrack ! fakesink", path)->error;
  act_assert_contains (error, "put decodebin");
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/metas/regions", test_regions);
  g_test_add_func ("/metas/activity-is-written-back", test_activity_is_written_back);
  g_test_add_func ("/metas/behind-ioutracker", test_behind_ioutracker);
  g_test_add_func ("/metas/utc", test_utc);
  g_test_add_func ("/metas/clock-reset", test_clock_reset);
  g_test_add_func ("/metas/input-must-be-video", test_input_must_be_video);
  return g_test_run ();
}
