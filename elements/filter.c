#include "elements/filter.h"

G_DEFINE_ABSTRACT_TYPE (GstActFilter, gst_act_filter, GST_ACT_TYPE_ELEMENT)

gboolean
gst_act_filter_suits_model (GstActFilter *filter, ActModel *model, GError **error)
{
  GstActElement *self = &filter->parent_instance;
  ActSpace *learned = act_model_get_space (model);
  GST_OBJECT_LOCK (self);
  gboolean suits = !learned || !self->space || act_space_accepts (learned, self->space, error);
  GST_OBJECT_UNLOCK (self);
  return suits;
}

/* Only the streaming thread writes it, so that thread reads it without the lock. */
static void
note_space (GstActElement *self, ActSpace *space)
{
  if (self->space == space)
    return;
  GST_OBJECT_LOCK (self);
  g_clear_pointer (&self->space, act_space_unref);
  self->space = act_space_ref (space);
  GST_OBJECT_UNLOCK (self);
}

/* Processes @frame, which it may replace by a copy, and sends its events on. */
static gboolean
process (GstActElement *self, ActFrame **frame, gboolean whole)
{
  g_autoptr (GError) error = NULL;
  *frame = act_frame_make_writable (*frame);

  note_space (self, (*frame)->space);
  act_replay_mark (&self->replay, *frame, whole);
  gst_act_element_enter (self);
  gboolean done = GST_ACT_FILTER_GET_CLASS (self)->process (GST_ACT_FILTER (self), *frame, &error);
  gst_act_element_leave (self);
  if (done)
    gst_act_push_events (self->srcpad, *frame);
  else
    gst_act_element_fail (self, error);
  return done;
}

static GstFlowReturn
chain (GstActElement *self, GstBuffer *buffer)
{
  buffer = gst_buffer_make_writable (buffer);
  GstActMeta *meta = gst_act_element_get_new_meta (self, buffer);
  if (meta)
    process (self, &meta->frame, TRUE);
  if (!self->failed)
    return gst_pad_push (self->srcpad, buffer);
  gst_buffer_unref (buffer);
  return GST_FLOW_EOS;
}

static void
finish (GstActElement *self)
{
  GstActFilterClass *klass = GST_ACT_FILTER_GET_CLASS (self);
  g_autoptr (GError) error = NULL;

  gst_act_element_enter (self);
  gboolean done = !klass->finish || klass->finish (GST_ACT_FILTER (self), &error);
  gst_act_element_leave (self);
  if (!done)
    gst_act_element_fail (self, error);
}

static gboolean
is_another_stream (GstActElement *self, GstEvent *start)
{
  g_autofree char *current = gst_pad_get_stream_id (self->sinkpad);
  const char *next;
  gst_event_parse_stream_start (start, &next);
  return g_strcmp0 (current, next) != 0;
}

/* A new segment of a recording is a seek, with or without a flush. */
static void
follow_seeks (GstActElement *self, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START && is_another_stream (self, event))
    act_replay_clear (&self->replay);
  else if (GST_EVENT_TYPE (event) == GST_EVENT_SEGMENT && self->replay.playing
           && gst_act_element_can_seek (self, GST_FORMAT_TIME))
    act_replay_seek (&self->replay);
}

static gboolean
sink_event (GstActElement *self, GstEvent *event)
{
  follow_seeks (self, event);
  if (GST_EVENT_TYPE (event) == GST_EVENT_EOS && !self->failed)
    finish (self);
  ActFrame *carried = gst_act_event_get_frame (event);
  if (!carried)
    return gst_pad_event_default (self->sinkpad, GST_OBJECT (self), event);

  /* Letting go of the event first spares a copy of the frame. */
  g_autoptr (ActFrame) frame = act_frame_ref (carried);
  gst_event_unref (event);
  return !self->failed && process (self, &frame, FALSE);
}

static void
gst_act_filter_class_init (GstActFilterClass *klass)
{
  klass->parent_class.chain = chain;
  klass->parent_class.sink_event = sink_event;
  gst_act_add_pad_template (klass, "sink", GST_ACT_CARRIER_CAPS);
  gst_act_add_pad_template (klass, "src", GST_ACT_CARRIER_CAPS);
}

static void
gst_act_filter_init (GstActFilter *self)
{
  GstActElement *element = &self->parent_instance;
  GST_PAD_SET_PROXY_CAPS (element->sinkpad);
  GST_PAD_SET_PROXY_CAPS (element->srcpad);
  GST_PAD_SET_PROXY_ALLOCATION (element->sinkpad);
}
