#include "elements/element.h"
#include "core/base/error.h"

#define NO_NUMBER G_MAXUINT64

static GstElementClass *parent_class;

#define GET_CLASS(self) ((GstActElementClass *) G_OBJECT_GET_CLASS (self))

void
gst_act_add_pad_template (gpointer klass, const char *name, const char *caps)
{
  g_autoptr (GstCaps) parsed = gst_caps_from_string (caps);
  GstPadDirection direction = g_str_equal (name, "src") ? GST_PAD_SRC : GST_PAD_SINK;
  gst_element_class_add_pad_template (
      klass, gst_pad_template_new (name, direction, GST_PAD_ALWAYS, parsed));
}

void
gst_act_element_enter (GstActElement *self)
{
  if (!GET_CLASS (self)->locks_itself)
    GST_OBJECT_LOCK (self);
}

void
gst_act_element_leave (GstActElement *self)
{
  if (!GET_CLASS (self)->locks_itself)
    GST_OBJECT_UNLOCK (self);
}

void
gst_act_post (gpointer element, GstMessageType type, const GError *error)
{
  GQuark domain = GST_RESOURCE_ERROR;
  int code = GST_RESOURCE_ERROR_FAILED;
  if (g_error_matches (error, ACT_ERROR, ACT_ERROR_SETTING)) {
    code = GST_RESOURCE_ERROR_SETTINGS;
  } else if (g_error_matches (error, ACT_ERROR, ACT_ERROR_MODEL)) {
    code = GST_RESOURCE_ERROR_READ;
  } else if (error->domain == ACT_ERROR) {
    domain = GST_STREAM_ERROR;
    code = error->code == ACT_ERROR_INPUT ? GST_STREAM_ERROR_DECODE : GST_STREAM_ERROR_FORMAT;
  }
  g_autoptr (GError) posted = g_error_new_literal (domain, code, error->message);
  GstObject *source = GST_OBJECT (element);
  gst_element_post_message (element, type == GST_MESSAGE_ERROR
                                         ? gst_message_new_error (source, posted, NULL)
                                         : gst_message_new_warning (source, posted, NULL));
}

/* An error makes the application stop, so what queues still hold must go through first. The gap
 * lets the sinks preroll: gst-launch 1.22 hangs on an error that comes before it is listening. */
static void
settle_downstream (GstActElement *self)
{
  g_autoptr (GstQuery) drain = gst_query_new_drain ();
  gst_pad_push_event (self->srcpad, gst_event_new_gap (0, GST_CLOCK_TIME_NONE));
  gst_pad_peer_query (self->srcpad, drain);
}

/* On GST_FLOW_ERROR the source would bury the cause under an "internal data stream error". */
GstFlowReturn
gst_act_element_fail (GstActElement *self, const GError *error)
{
  self->failed = TRUE;
  settle_downstream (self);
  gst_act_post (self, GST_MESSAGE_ERROR, error);
  return GST_FLOW_EOS;
}

/* Bytes straight from a file have no caps, so linking cannot refuse them. */
static void
require_caps (GstActElement *self)
{
  if (gst_pad_has_current_caps (self->sinkpad))
    return;
  g_autoptr (GError) error = g_error_new (
      ACT_ERROR, ACT_ERROR_INPUT, "the input is not states; put actparse before this element");
  gst_act_element_fail (self, error);
}

GstActMeta *
gst_act_element_get_new_meta (GstActElement *self, GstBuffer *buffer)
{
  GstActMeta *meta = gst_act_meta_get (buffer);
  if (!meta)
    require_caps (self);
  if (!meta || meta->frame->number == self->last_number)
    return NULL;
  self->last_number = meta->frame->number;
  return meta;
}

static gboolean
peer_says_live (GstPad *sinkpad, gpointer unused)
{
  gboolean live = FALSE;
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  if (gst_pad_peer_query (sinkpad, query))
    gst_query_parse_latency (query, &live, NULL, NULL);
  return live;
}

/* clocksync and `identity sync=true` call a file live, though it can wait and must give the same
 * results at any speed. So the claim is followed to the element that first makes it. */
static gboolean
peer_is_live (GstPad *sinkpad, gpointer unused)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (sinkpad);
  if (!peer || !peer_says_live (sinkpad, NULL))
    return FALSE;
  if (gst_pad_forward (peer, peer_says_live, NULL))
    return gst_pad_forward (peer, peer_is_live, NULL);

  g_autoptr (GstElement) origin = gst_pad_get_parent_element (peer);
  return !origin || origin->numsinkpads == 0
         || !g_object_class_find_property (G_OBJECT_GET_CLASS (origin), "sync");
}

gboolean
gst_act_pad_is_live (GstPad *sinkpad)
{
  return peer_is_live (sinkpad, NULL);
}

gboolean
gst_act_element_is_live (GstActElement *self)
{
  return peer_is_live (self->sinkpad, NULL);
}

gboolean
gst_act_element_can_seek (GstActElement *self, GstFormat format)
{
  gboolean seekable = FALSE;
  g_autoptr (GstQuery) query = gst_query_new_seeking (format);
  if (gst_pad_peer_query (self->sinkpad, query))
    gst_query_parse_seeking (query, NULL, &seekable, NULL, NULL);
  return seekable;
}

void
gst_act_element_push_caps (GstActElement *self)
{
  g_autoptr (GstCaps) caps = gst_pad_get_pad_template_caps (self->srcpad);
  gst_pad_push_event (self->srcpad, gst_event_new_caps (caps));
}

static GstFlowReturn
chain (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  GstActElement *self = (GstActElement *) parent;
  if (G_LIKELY (!self->failed))
    return GET_CLASS (self)->chain (self, buffer);
  gst_buffer_unref (buffer);
  return GST_FLOW_EOS;
}

static gboolean
sink_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstActElement *self = (GstActElement *) parent;
  return GET_CLASS (self)->sink_event (self, event);
}

/* Runs start or stop, and posts its error. */
static gboolean
set_started (GstActElement *self, gboolean started)
{
  GstActElementClass *klass = GET_CLASS (self);
  gboolean (*step) (GstActElement *, GError **) = started ? klass->start : klass->stop;
  g_autoptr (GError) error = NULL;

  gst_act_element_enter (self);
  gboolean done = !step || step (self, &error);
  self->started = started && done;
  self->failed = FALSE;
  self->last_number = NO_NUMBER;
  act_replay_clear (&self->replay);
  gst_act_element_leave (self);
  if (!done)
    gst_act_post (self, GST_MESSAGE_ERROR, error);
  return done;
}

/* A failure to stop is only posted: gst-launch hangs if the state change fails too. */
static GstStateChangeReturn
change_state (GstElement *element, GstStateChange transition)
{
  GstActElement *self = (GstActElement *) element;
  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED && !set_started (self, TRUE))
    return GST_STATE_CHANGE_FAILURE;
  GstStateChangeReturn result = parent_class->change_state (element, transition);
  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY)
    set_started (self, FALSE);
  return result;
}

static void
finalize (GObject *object)
{
  gst_act_clear_bound (object);
  g_clear_pointer (&((GstActElement *) object)->space, act_space_unref);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
class_init (gpointer klass, gpointer data)
{
  parent_class = g_type_class_peek_parent (klass);
  G_OBJECT_CLASS (klass)->finalize = finalize;
  GST_ELEMENT_CLASS (klass)->change_state = change_state;
}

static GstPad *
add_pad (GstElement *element, GstElementClass *klass, const char *name)
{
  GstPad *pad = gst_pad_new_from_template (gst_element_class_get_pad_template (klass, name), name);
  gst_element_add_pad (element, pad);
  return pad;
}

static void
instance_init (GTypeInstance *instance, gpointer klass)
{
  GstActElement *self = (GstActElement *) instance;
  self->sinkpad = add_pad (&self->parent, klass, "sink");
  self->srcpad = add_pad (&self->parent, klass, "src");
  gst_pad_set_chain_function (self->sinkpad, chain);
  gst_pad_set_event_function (self->sinkpad, sink_event);
}

/* Registered by hand, as only then is instance_init() given the subclass and its pad templates. */
GType
gst_act_element_get_type (void)
{
  static gsize type;
  if (g_once_init_enter (&type))
    g_once_init_leave (&type, g_type_register_static_simple (GST_TYPE_ELEMENT, "GstActElement",
                                                             sizeof (GstActElementClass),
                                                             class_init, sizeof (GstActElement),
                                                             instance_init, G_TYPE_FLAG_ABSTRACT));
  return type;
}
