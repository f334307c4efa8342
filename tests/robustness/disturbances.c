/* Every element survives what an application may do to a pipeline, from any thread and at any
 * moment. These tests are run under the thread sanitizer too. */
#include "tests/robustness/rig.h"
#include <gst/base/gstbasesrc.h>

#define ROUNDS 8
#define WATCHDOG (300 * G_TIME_SPAN_SECOND)

/* An endless source waits this long at each buffer, or it would take a whole core. */
#define BREATH_US 100

/* The length of an undisturbed run, in buffers from the source. */
#define RUN_BUFFERS 100
#define LIVE_RUN_BUFFERS 5

typedef struct {
  const Rig *rig;
  ActTestRun *run;
  GstElement *source, *it;
  GRand *random;
  gint64 deadline;
  gint buffers, meddling; /* atomic; the buffers are those that "it" has dealt with */
} Trial;

typedef void (*Disturbance) (Trial *self);

static GstPadProbeReturn
breathe (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  g_usleep (BREATH_US);
  return GST_PAD_PROBE_OK;
}

/* An element with nothing to say sends gaps. */
static GstPadProbeReturn
count_buffer (GstPad *pad, GstPadProbeInfo *info, gpointer buffers)
{
  if (GST_IS_BUFFER (info->data) || GST_EVENT_TYPE (info->data) == GST_EVENT_GAP)
    g_atomic_int_inc ((gint *) buffers);
  return GST_PAD_PROBE_OK;
}

static void
set_state (Trial *self, GstState state)
{
  g_assert_cmpint (gst_element_set_state (self->run->pipeline, state), !=,
                   GST_STATE_CHANGE_FAILURE);
}

/* Returns: whether the stream ends within a moment, which must not be with an error */
static gboolean
has_ended (Trial *self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      GST_ELEMENT_BUS (self->run->pipeline), GST_MSECOND, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);

  if (message && GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    gst_message_parse_error (message, &error, NULL);
  g_assert_no_error (error);
  g_assert_cmpint (g_get_monotonic_time (), <, self->deadline);
  return message != NULL;
}

static gboolean
is_file (GstElement *source)
{
  return g_object_class_find_property (G_OBJECT_GET_CLASS (source), "location") != NULL;
}

/* An event that does not flush would wait for ever behind a sink that is not yet playing. */
static gboolean
is_playing (Trial *self)
{
  GstState state;
  return gst_element_get_state (self->run->pipeline, &state, NULL, 0) == GST_STATE_CHANGE_SUCCESS
         && state == GST_STATE_PLAYING;
}

/* Plays until a few more buffers have passed. A file that runs out is played again. */
static void
await_flow (Trial *self)
{
  int goal = g_atomic_int_get (&self->buffers)
             + g_rand_int_range (self->random, 2, self->rig->live ? 3 : 16);

  while (g_atomic_int_get (&self->buffers) < goal || !is_playing (self)) {
    set_state (self, GST_STATE_PLAYING);
    if (has_ended (self)) {
      g_assert_true (is_file (self->source));
      set_state (self, GST_STATE_NULL);
    }
  }
}

/* Returns: all that comes out of a short run of @run from its start */
static GString *
play_briefly (const Rig *rig, ActTestRun *run)
{
  GstElement *source = rig_source (rig, run);

  if (!is_file (source))
    g_object_set (source, "num-buffers", rig->live ? LIVE_RUN_BUFFERS : RUN_BUFFERS, NULL);
  g_string_truncate (run->text, 0);
  return act_test_succeeded (act_test_play (run))->text;
}

static void
assert_as_new (const Rig *rig, ActTestRun *run)
{
  const GString *text = play_briefly (rig, run);

  g_assert_true (text->len > 0 || !rig->after);
  g_assert_true (rig->live || g_string_equal (text, play_briefly (rig, rig_prepare (rig, FALSE))));
}

/* The stream must go on after each of the disturbances, and then end when it is told to. */
static ActTestRun *
endure (const Rig *rig, Disturbance disturb)
{
  ActTestRun *run = rig_prepare (rig, FALSE);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  Trial self = { rig,
                 run,
                 rig_source (rig, run),
                 act_test_element (run, "it"),
                 random,
                 g_get_monotonic_time () + WATCHDOG };
  g_autoptr (GstPad) pad = gst_element_get_static_pad (self.it, rig->after ? "src" : "sink");
  gulong probe = gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM, count_buffer,
                                    &self.buffers, NULL);

  gst_pad_add_probe (GST_BASE_SRC_PAD (self.source), GST_PAD_PROBE_TYPE_BUFFER, breathe, NULL,
                     NULL);

  /* Even a bin of GStreamer's own elements sticks now and then if a preroll completes during
   * another change of state, so no change waits for one. */
  g_object_set (act_test_element (run, rig->after ? "out" : "it"), "async", FALSE, NULL);
  await_flow (&self);
  for (guint i = 0; i < (rig->live ? ROUNDS / 4 : ROUNDS); i++) {
    disturb (&self);
    await_flow (&self);
  }
  gst_element_send_event (run->pipeline, gst_event_new_eos ());
  while (!has_ended (&self))
    set_state (&self, GST_STATE_PLAYING);
  set_state (&self, GST_STATE_NULL);
  gst_pad_remove_probe (pad, probe);
  return run;
}

static void
flush (Trial *self)
{
  gst_element_send_event (self->source, gst_event_new_flush_start ());
  gst_element_send_event (self->source, gst_event_new_flush_stop (g_rand_boolean (self->random)));
}

static void
test_flushes (gconstpointer rig)
{
  assert_as_new (rig, endure (rig, flush));
}

/* An element may refuse. */
static void
seek (Trial *self)
{
  gboolean flushing = g_rand_int_range (self->random, 0, 3) > 0;

  if (flushing && g_rand_boolean (self->random))
    set_state (self, GST_STATE_PAUSED);
  gst_element_seek_simple (self->run->pipeline, GST_FORMAT_TIME, flushing ? GST_SEEK_FLAG_FLUSH : 0,
                           g_rand_int_range (self->random, 0, 4) * GST_SECOND);
}

static void
test_seeks (gconstpointer rig)
{
  assert_as_new (rig, endure (rig, seek));
}

static GstState
any_state (GRand *random)
{
  return g_rand_int_range (random, GST_STATE_NULL, GST_STATE_PLAYING + 1);
}

/* No change is waited for. */
static void
change_states (Trial *self)
{
  for (int n = g_rand_int_range (self->random, 1, 6); n > 0; n--) {
    set_state (self, any_state (self->random));
    g_usleep (g_rand_int_range (self->random, 0, 10 * BREATH_US));
  }
}

static void
test_state_changes (gconstpointer rig)
{
  assert_as_new (rig, endure (rig, change_states));
}

static gboolean
has_caps (GstElement *filter, const GstCaps *wanted)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (filter, "sink");
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  return gst_caps_is_subset (caps, wanted);
}

static void
renegotiate (Trial *self)
{
  static const char *const formats[] = { "I420", "GRAY8", "BGRx", "NV12" };
  g_autoptr (GstElement) shape = gst_bin_get_by_name (GST_BIN (self->run->pipeline), "shape");
  g_autoptr (GstCaps) caps = gst_caps_new_simple (
      "video/x-raw", "format", G_TYPE_STRING, formats[g_rand_int (self->random) % 4], "width",
      G_TYPE_INT, g_rand_int_range (self->random, 1, 200), "height", G_TYPE_INT,
      g_rand_int_range (self->random, 1, 200), "framerate", GST_TYPE_FRACTION,
      g_rand_int_range (self->random, 5, 60), 1, NULL);

  gst_element_send_event (self->run->pipeline, gst_event_new_reconfigure ());
  if (!shape)
    return;
  gst_util_set_object_arg (G_OBJECT (shape), "caps-change-mode", "delayed");
  g_object_set (shape, "caps", caps, NULL);
  while (!has_caps (shape, caps))
    await_flow (self);
}

static void
test_renegotiation (gconstpointer rig)
{
  endure (rig, renegotiate);
}

/* Sets it to what it is, which frees a string. A switch that may change is thrown and put back. */
static void
touch_property (GObject *object, GParamSpec *spec)
{
  g_auto (GValue) value = G_VALUE_INIT;

  g_value_init (&value, spec->value_type);
  if (spec->flags & G_PARAM_READABLE)
    g_object_get_property (object, spec->name, &value);
  if (G_VALUE_HOLDS_BOOLEAN (&value) && spec->flags & GST_PARAM_MUTABLE_PLAYING)
    g_object_set (object, spec->name, !g_value_get_boolean (&value), NULL);
  if (spec->flags & G_PARAM_WRITABLE)
    g_object_set_property (object, spec->name, &value);
}

static gpointer
meddle (gpointer data)
{
  Trial *self = data;
  guint n;
  g_autofree GParamSpec **specs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (self->it), &n);

  for (guint i = 0; g_atomic_int_get (&self->meddling); i++, g_usleep (BREATH_US))
    if (act_test_is_ours (specs[i % n]))
      touch_property (G_OBJECT (self->it), specs[i % n]);
  return NULL;
}

static void
set_properties (Trial *self)
{
  g_atomic_int_set (&self->meddling, TRUE);
  GThread *meddler = g_thread_new ("meddler", meddle, self);

  await_flow (self);
  change_states (self);
  await_flow (self);
  g_atomic_int_set (&self->meddling, FALSE);
  g_thread_join (meddler);
}

static void
test_properties (gconstpointer rig)
{
  endure (rig, set_properties);
}

static void
test_tee (gconstpointer rig)
{
  assert_as_new (rig, rig_prepare (rig, TRUE));
}

static gboolean
poke_pad (GstElement *element, GstPad *pad, gpointer unused)
{
  g_autoptr (GstQuery) latency = gst_query_new_latency ();
  g_autoptr (GstCaps) caps = gst_pad_query_caps (pad, NULL);

  gst_pad_query (pad, latency);
  gst_pad_query_duration (pad, GST_FORMAT_TIME, NULL);
  gst_pad_query_position (pad, GST_FORMAT_TIME, NULL);
  if (GST_PAD_IS_SINK (pad)) {
    gst_pad_send_event (pad, gst_event_new_flush_start ());
    gst_pad_send_event (pad, gst_event_new_flush_stop (TRUE));
  }
  return TRUE;
}

/* Taken out of its pipeline, it is flushed and queried in every state. It may refuse to start. */
static void
test_alone (gconstpointer rig)
{
  ActTestRun *run = rig_prepare (rig, FALSE);
  GstElement *it = act_test_element (run, "it");
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  gst_bin_remove (GST_BIN (run->pipeline), it);
  for (guint i = 0; i < 4 * ROUNDS; i++) {
    gst_element_set_state (it, any_state (random));
    gst_element_foreach_pad (it, poke_pad, NULL);
  }
  gst_element_set_state (it, GST_STATE_NULL);
}

static void
test_has_a_rig (gconstpointer element)
{
  g_assert_true (rig_exists (element));
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  act_test_add_for_elements ("/has-a-rig", test_has_a_rig);
  rig_add_tests ("/flushes", test_flushes);
  rig_add_tests ("/seeks", test_seeks);
  rig_add_tests ("/state-changes", test_state_changes);
  rig_add_tests ("/renegotiation", test_renegotiation);
  rig_add_tests ("/properties", test_properties);
  rig_add_tests ("/tee", test_tee);
  rig_add_tests ("/alone", test_alone);
  return g_test_run ();
}
