#include "elements/embed/scene.h"
#include "core/base/error.h"
#include "core/model/learner.h"
#include "core/track/tracker.h"
#include "elements/embed/private.h"
#include "elements/meta.h"
#include <math.h>
#include <string.h>

/* About 145 years, as in a track file. */
#define MAX_SECONDS (0x1p62 / ACT_SECOND)

struct _GstActScene {
  GObject parent;
  GstElement *pipeline;
  GstPad *pad; /* ours, which feeds the first element */
  ActTracker *tracker;
  guint axes;
  gint64 start; /* the data time at which PTS is zero */
  GstClockTime pts;

  GMutex lock; /* for the members below, which any streaming thread may set */
  GCond changed;
  GError *failure;
  gboolean over;
};

G_DEFINE_FINAL_TYPE (GstActScene, gst_act_scene, G_TYPE_OBJECT)

static guint event_signal;

/* Nobody reads the bus, so nothing may stay on it. */
static GstBusSyncReply
take_message (GstBus *bus, GstMessage *message, gpointer data)
{
  GstActScene *self = data;
  g_mutex_lock (&self->lock);
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR && !self->failure)
    gst_message_parse_error (message, &self->failure, NULL);
  self->over |= self->failure || GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS;
  g_cond_signal (&self->changed);
  g_mutex_unlock (&self->lock);

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_WARNING) {
    g_autoptr (GError) warning = NULL;
    gst_message_parse_warning (message, &warning, NULL);
    g_message ("%s: %s", GST_MESSAGE_SRC_NAME (message), warning->message);
  }
  gst_message_unref (message);
  return GST_BUS_DROP;
}

static gboolean
refuse (GError **error, const char *reason)
{
  g_set_error_literal (error, ACT_ERROR, ACT_ERROR_INPUT, reason);
  return FALSE;
}

static gboolean
check_failure (GstActScene *self, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  if (self->failure)
    g_propagate_error (error, g_error_copy (self->failure));
  return !self->failure;
}

/* Returns: (transfer full) (nullable): an element made by the factory @name */
static GstElement *
find_element (GstActScene *self, const char *name)
{
  g_autoptr (GstIterator) found =
      gst_bin_iterate_all_by_element_factory_name (GST_BIN (self->pipeline), name);
  g_auto (GValue) item = G_VALUE_INIT;
  return gst_iterator_next (found, &item) == GST_ITERATOR_OK ? g_value_dup_object (&item) : NULL;
}

static void
forward_event (GstActScene *self, const char *type, const char *json)
{
  g_signal_emit (self, event_signal, 0, type, json);
}

static void
listen_to (const GValue *item, gpointer self)
{
  g_signal_connect_swapped (g_value_get_object (item), "event", G_CALLBACK (forward_event), self);
}

static gboolean
build (GstActScene *self, const char *description, GError **error)
{
  GstElement *bin = gst_parse_bin_from_description_full (description, TRUE, NULL,
                                                         GST_PARSE_FLAG_FATAL_ERRORS, error);
  if (!bin)
    return FALSE;
  gst_bin_add (GST_BIN (self->pipeline), bin);
  if (bin->numsrcpads > 0) {
    GstElement *sink = gst_element_factory_make_full ("fakesink", "async", FALSE, NULL);
    gst_bin_add (GST_BIN (self->pipeline), sink);
    gst_element_link (bin, sink);
  }
  g_autoptr (GstIterator) encoders =
      gst_bin_iterate_all_by_element_factory_name (GST_BIN (bin), "actenc");
  gst_iterator_foreach (encoders, listen_to, self);

  g_autoptr (GstPad) first = gst_element_get_static_pad (bin, "sink");
  g_autoptr (GstCaps) caps = gst_caps_new_empty_simple (GST_ACT_STATES_CAPS);
  if (!first || !gst_pad_query_accept_caps (first, caps))
    return refuse (error, "the first element must take states, as actlearn and actreason do");
  return gst_pad_link (self->pad, first) == GST_PAD_LINK_OK;
}

static gboolean
play (GstActScene *self, GError **error)
{
  g_autoptr (GstCaps) caps = gst_caps_new_empty_simple (GST_ACT_STATES_CAPS);
  GstSegment segment;
  gst_segment_init (&segment, GST_FORMAT_TIME);
  if (gst_element_set_state (self->pipeline, GST_STATE_PLAYING) == GST_STATE_CHANGE_FAILURE)
    return check_failure (self, error) && refuse (error, "the pipeline does not start");
  gst_pad_set_active (self->pad, TRUE);
  gst_pad_push_event (self->pad, gst_event_new_stream_start ("scene"));
  gst_pad_push_event (self->pad, gst_event_new_caps (caps));
  gst_pad_push_event (self->pad, gst_event_new_segment (&segment));
  return check_failure (self, error);
}

GstActScene *
gst_act_scene_new (const char *description, guint axes, GError **error)
{
  if (axes < 2 || axes > ACT_MAX_AXES) {
    refuse (error, "a scene has 2 or 3 axes");
    return NULL;
  }
  if (!gst_init_check (NULL, NULL, error))
    return NULL;

  g_autoptr (GstActScene) self = g_object_new (GST_ACT_TYPE_SCENE, NULL);
  g_autoptr (ActSpace) space = act_space_new (&(ActSpace){ .axes = axes });
  self->axes = axes;
  self->tracker = act_tracker_new (space, FALSE, 0);
  self->pad = gst_object_ref_sink (gst_pad_new ("src", GST_PAD_SRC));
  self->pipeline = gst_object_ref_sink (gst_pipeline_new (NULL));
  gst_bus_set_sync_handler (GST_ELEMENT_BUS (self->pipeline), take_message, self, NULL);
  return build (self, description, error) && play (self, error) ? g_steal_pointer (&self) : NULL;
}

static gboolean
push_frames (GstActScene *self, GError **error)
{
  GstFlowReturn flow = GST_FLOW_OK;
  for (ActFrame *frame; (frame = act_tracker_pop (self->tracker));) {
    if (!GST_CLOCK_TIME_IS_VALID (self->pts))
      self->start = frame->time;
    GstBuffer *buffer = gst_buffer_new ();
    GST_BUFFER_PTS (buffer) = self->pts = frame->time - self->start;
    gst_act_push_events (self->pad, frame);
    gst_act_meta_add (buffer, frame);
    flow = gst_pad_push (self->pad, buffer);
  }
  return check_failure (self, error)
         && (flow == GST_FLOW_OK || refuse (error, "the pipeline takes no more data"));
}

static gboolean
read_time (GstActScene *self, double seconds, gint64 *time, GError **error)
{
  if (!self->tracker)
    return refuse (error, "the scene is finished");
  if (!(fabs (seconds) < MAX_SECONDS))
    return refuse (error, "a time is in seconds, up to 145 years either side of zero");
  /* A double holds seconds since 1970 to the microsecond, and no better. */
  *time = llrint (seconds * G_USEC_PER_SEC) * (gint64) GST_USECOND;
  return TRUE;
}

gboolean
gst_act_scene_observe (GstActScene *self, double time, const char *id, const char *class_name,
                       const double *position, guint n_position, const double *cov, guint n_cov,
                       GError **error)
{
  g_return_val_if_fail (GST_ACT_IS_SCENE (self) && id, FALSE);
  ActObservation observation = { .id = id, .class_name = g_intern_string (class_name) };
  if (!read_time (self, time, &observation.time, error))
    return FALSE;
  if (n_position != self->axes)
    return refuse (error, "a position has a number for each axis of the scene");
  if (n_cov != 0 && n_cov != self->axes * self->axes)
    return refuse (error, "a covariance has a row and a column for each axis of the scene");

  memcpy (observation.position, position, n_position * sizeof *position);
  for (guint i = 0; i < n_cov; i++)
    observation.cov[i / self->axes][i % self->axes] = cov[i];
  return act_tracker_observe (self->tracker, &observation, error) && push_frames (self, error);
}

gboolean
gst_act_scene_advance (GstActScene *self, double time, GError **error)
{
  g_return_val_if_fail (GST_ACT_IS_SCENE (self), FALSE);
  gint64 until = 0;
  if (!read_time (self, time, &until, error))
    return FALSE;
  act_tracker_advance (self->tracker, until);
  return push_frames (self, error);
}

gboolean
gst_act_scene_finish (GstActScene *self, GError **error)
{
  g_return_val_if_fail (GST_ACT_IS_SCENE (self), FALSE);
  if (!self->tracker)
    return check_failure (self, error);
  act_tracker_finish (self->tracker, ACT_END_OF_STREAM);
  gboolean pushed = push_frames (self, error);
  g_clear_pointer (&self->tracker, act_tracker_free);
  if (!pushed)
    return FALSE;

  gst_pad_push_event (self->pad, gst_event_new_eos ());
  g_mutex_lock (&self->lock);
  while (!self->over)
    g_cond_wait (&self->changed, &self->lock);
  g_mutex_unlock (&self->lock);
  return check_failure (self, error);
}

GstActModel *
gst_act_scene_get_model (GstActScene *self)
{
  g_return_val_if_fail (GST_ACT_IS_SCENE (self), NULL);
  g_autoptr (GstElement) element = find_element (self, "actlearn");
  g_autoptr (ActLearner) learner = NULL;
  if (element)
    g_object_get (element, "learner", &learner, NULL);
  return learner ? gst_act_model_wrap (act_learner_get_model (learner)) : NULL;
}

GstPipeline *
gst_act_scene_get_pipeline (GstActScene *self)
{
  g_return_val_if_fail (GST_ACT_IS_SCENE (self), NULL);
  return GST_PIPELINE (self->pipeline);
}

/* Streaming threads stop here, while they may still emit our signal. */
static void
dispose (GObject *object)
{
  GstActScene *self = GST_ACT_SCENE (object);
  if (self->pipeline) {
    gst_element_set_state (self->pipeline, GST_STATE_NULL);
    gst_bus_set_sync_handler (GST_ELEMENT_BUS (self->pipeline), NULL, NULL, NULL);
  }
  gst_clear_object (&self->pad);
  gst_clear_object (&self->pipeline);
  G_OBJECT_CLASS (gst_act_scene_parent_class)->dispose (object);
}

static void
finalize (GObject *object)
{
  GstActScene *self = GST_ACT_SCENE (object);
  g_clear_pointer (&self->tracker, act_tracker_free);
  g_clear_error (&self->failure);
  g_cond_clear (&self->changed);
  g_mutex_clear (&self->lock);
  G_OBJECT_CLASS (gst_act_scene_parent_class)->finalize (object);
}

static void
gst_act_scene_class_init (GstActSceneClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = dispose;
  G_OBJECT_CLASS (klass)->finalize = finalize;

  /**
   * GstActScene::event:
   * @self: the scene
   * @type: the event's type
   * @json: the event, as one JSON object
   *
   * Emitted for each event that an actenc in the pipeline writes. A handler may ask for the model,
   * but must not feed the scene.
   */
  event_signal = g_signal_new ("event", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRING);
}

static void
gst_act_scene_init (GstActScene *self)
{
  self->pts = GST_CLOCK_TIME_NONE;
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
}
