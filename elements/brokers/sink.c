#include "elements/brokers/sink.h"
#include "core/base/error.h"
#include "elements/element.h"
#include <string.h>

#define DEFAULT_QUEUE_SIZE (32 << 20)
#define DEFAULT_TIMEOUT 60
#define MAX_TIMEOUT 1e8

/* A buffer goes into the queue in slices, so that a large one cannot burst it. */
#define SLICE (16 << 10)

/* How soon a stream that waits for the broker notices a pause or a flush. */
#define GLANCE (20 * G_TIME_SPAN_MILLISECOND)

/* At its end, a live stream waits this long for a broker that takes nothing. */
#define LINGER (2 * G_TIME_SPAN_SECOND)

/* Stopping waits this long for the queue, and as long again for the courier to leave. */
#define PARTING (G_TIME_SPAN_SECOND / 2)

#define BETWEEN_LOSS_WARNINGS (10 * G_TIME_SPAN_SECOND)

G_DEFINE_ABSTRACT_TYPE (GstActBrokerSink, gst_act_broker_sink, GST_TYPE_BASE_SINK)

#define PARENT_CLASS GST_BASE_SINK_CLASS (gst_act_broker_sink_parent_class)

/* Called under the object lock. */
static gboolean
open_outbox (GstActBrokerSink *self, GError **error)
{
  GstActBrokerSinkClass *klass = (GstActBrokerSinkClass *) G_OBJECT_GET_CLASS (self);
  const char *topic = self->topic ? self->topic : klass->usual_topic;
  g_autoptr (ActBroker) broker = act_broker_new (&self->access.given, klass->protocol, error);
  if (!broker || !act_topic_check ("topic", topic, TRUE, &klass->syntax, error)
      || (self->status_topic
          && !act_topic_check ("status-topic", self->status_topic, FALSE, &klass->syntax, error)))
    return FALSE;

  ActLink *link = klass->create_link (self);
  link->broker = g_steal_pointer (&broker);
  link->topic = g_strdup (topic);
  link->status_topic = g_strdup (self->status_topic);
  self->needs_json = strchr (topic, '{') && !g_str_equal (topic, klass->usual_topic);
  self->limit = self->queue_size;
  g_clear_pointer (&self->outbox, act_outbox_unref);
  self->outbox = act_outbox_new (self->limit);
  act_courier_start (self->outbox, link);
  return TRUE;
}

static gboolean
start (GstActBrokerSink *self)
{
  g_autoptr (GError) error = NULL;
  self->kind = ACT_TEXT_JSON;
  self->live = self->knows_live = self->failed = FALSE;
  self->warned_troubles = self->warned_lost = self->warned_at = 0;
  GST_OBJECT_LOCK (self);
  gboolean opened = open_outbox (self, &error);
  GST_OBJECT_UNLOCK (self);
  if (!opened)
    gst_act_post (self, GST_MESSAGE_ERROR, error);
  return opened;
}

static GError *
describe_loss (const ActOutboxStats *stats)
{
  return g_error_new (GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_WRITE,
                      "messages were lost, %" G_GUINT64_FORMAT " in all: %s", stats->lost,
                      stats->why_lost);
}

/* Warns of new trouble, and of loss at intervals or when it is the @last chance. */
static void
warn (GstActBrokerSink *self, const ActOutboxStats *stats, gboolean last)
{
  if (stats->troubles != self->warned_troubles) {
    g_autoptr (GError) trouble = act_outbox_get_trouble (self->outbox);
    self->warned_troubles = stats->troubles;
    g_prefix_error (&trouble, "messages are queued, and will be tried again: ");
    if (trouble)
      gst_act_post_broker (self, GST_MESSAGE_WARNING, trouble);
  }
  if (stats->lost == self->warned_lost
      || (!last && self->warned_at > 0
          && g_get_monotonic_time () - self->warned_at < BETWEEN_LOSS_WARNINGS))
    return;
  g_autoptr (GError) loss = describe_loss (stats);
  self->warned_lost = stats->lost;
  self->warned_at = g_get_monotonic_time ();
  gst_act_post_broker (self, GST_MESSAGE_WARNING, loss);
}

static void
close_outbox (GstActBrokerSink *self)
{
  if (act_outbox_get_stats (self->outbox).waited < LINGER)
    act_outbox_wait (self->outbox, 0, PARTING);
  act_outbox_close (self->outbox, PARTING);
  g_free (act_cutter_finish (&self->cutter));
  ActOutboxStats stats = act_outbox_get_stats (self->outbox);
  if (!self->failed)
    warn (self, &stats, TRUE);
}

/* On GST_FLOW_ERROR the source would bury the cause under an "internal data stream error". */
static GstFlowReturn
fail (GstActBrokerSink *self, const GError *error)
{
  self->failed = TRUE;
  gst_act_post_broker (self, GST_MESSAGE_ERROR, error);
  return GST_FLOW_EOS;
}

/* Returns: (nullable): why the stream cannot go on */
static GError *
find_failure (GstActBrokerSink *self, const ActOutboxStats *stats)
{
  if (self->needs_json && self->kind != ACT_TEXT_JSON)
    return g_error_new (ACT_ERROR, ACT_ERROR_SETTING,
                        "{type} and {source} in topic need actenc format=jsonl");
  if (self->live)
    return NULL;
  if (stats->lost > 0)
    return describe_loss (stats);
  GST_OBJECT_LOCK (self);
  double timeout = self->timeout;
  GST_OBJECT_UNLOCK (self);
  gboolean overdue = timeout > 0 && stats->waited > timeout * G_TIME_SPAN_SECOND;
  if (!overdue && (stats->troubles == 0 || stats->sent > 0))
    return NULL;

  g_autoptr (GError) trouble = act_outbox_get_trouble (self->outbox);
  if (trouble && trouble->code != ACT_BROKER_ERROR_ABSENT)
    return g_steal_pointer (&trouble);
  if (!overdue)
    return NULL;
  return g_error_new (ACT_BROKER_ERROR, ACT_BROKER_ERROR_ABSENT,
                      "gave up at the timeout, with %" G_GUINT64_FORMAT " messages queued: %s",
                      stats->queued, trouble ? trouble->message : "the broker does not answer");
}

/* Errors are posted from here, which is reached only while playing: gst-launch 1.22 hangs on one
 * that comes earlier. */
static GstFlowReturn
look_at_outbox (GstActBrokerSink *self)
{
  if (self->failed)
    return GST_FLOW_EOS;
  ActOutboxStats stats = act_outbox_get_stats (self->outbox);
  g_autoptr (GError) failure = find_failure (self, &stats);
  if (failure)
    return fail (self, failure);
  warn (self, &stats, FALSE);
  return GST_FLOW_OK;
}

static void
ask_if_live (GstActBrokerSink *self)
{
  if (self->knows_live)
    return;
  GST_OBJECT_LOCK (self);
  gboolean forced = self->force_live;
  GST_OBJECT_UNLOCK (self);
  self->live = forced || gst_act_pad_is_live (self->parent.sinkpad);
  self->knows_live = TRUE;
}

/* Waits until the queue holds no more than @bytes. A live stream waits only at its end. */
static GstFlowReturn
wait_for_broker (GstActBrokerSink *self, gsize bytes)
{
  GstFlowReturn flow = GST_FLOW_OK;
  while (flow == GST_FLOW_OK && !act_outbox_wait (self->outbox, bytes, GLANCE)) {
    self->knows_live = self->live; /* upstream may not have been able to say before */
    ask_if_live (self);
    if (self->live && (bytes > 0 || act_outbox_get_stats (self->outbox).waited > LINGER))
      break;
    flow = g_atomic_int_get (&self->unlocked) ? gst_base_sink_wait_preroll (&self->parent)
                                              : look_at_outbox (self);
  }
  return flow;
}

static GstFlowReturn
render (GstBaseSink *sink, GstBuffer *buffer)
{
  GstActBrokerSink *self = (GstActBrokerSink *) sink;
  GstMapInfo map;
  if (!gst_buffer_map (buffer, &map, GST_MAP_READ))
    return GST_FLOW_ERROR;
  ask_if_live (self);
  GstFlowReturn flow = look_at_outbox (self);
  for (gsize at = 0; flow == GST_FLOW_OK && at < map.size; at += SLICE) {
    ActMessage *lines = act_cutter_cut (&self->cutter, self->kind, (const char *) map.data + at,
                                        MIN (SLICE, map.size - at));
    act_outbox_put (self->outbox, lines, self->kind, self->live);
    if (!self->live)
      flow = wait_for_broker (self, self->limit);
  }
  gst_buffer_unmap (buffer, &map);
  return flow;
}

static GstFlowReturn
finish (GstActBrokerSink *self)
{
  act_outbox_put (self->outbox, act_cutter_finish (&self->cutter), self->kind, self->live);
  GstFlowReturn flow = wait_for_broker (self, 0);
  if (flow != GST_FLOW_OK || (flow = look_at_outbox (self)) != GST_FLOW_OK)
    return flow;

  /* Few applications read the bus after the end of the stream. */
  ActOutboxStats stats = act_outbox_get_stats (self->outbox);
  warn (self, &stats, TRUE);
  if (stats.queued > 0)
    GST_ELEMENT_WARNING (
        self, RESOURCE, WRITE,
        ("the stream has ended with %" G_GUINT64_FORMAT " messages unsent", stats.queued), (NULL));
  return GST_FLOW_OK;
}

static GstFlowReturn
wait_event (GstBaseSink *sink, GstEvent *event)
{
  GstActBrokerSink *self = (GstActBrokerSink *) sink;
  GstFlowReturn flow = PARENT_CLASS->wait_event (sink, event);
  if (flow != GST_FLOW_OK)
    return flow;
  ask_if_live (self);
  flow = look_at_outbox (self);
  return flow == GST_FLOW_OK && GST_EVENT_TYPE (event) == GST_EVENT_EOS ? finish (self) : flow;
}

/* A flush leaves the queue alone: its lines have been rendered. */
static gboolean
sink_event (GstBaseSink *sink, GstEvent *event)
{
  GstActBrokerSink *self = (GstActBrokerSink *) sink;
  if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP)
    g_free (act_cutter_finish (&self->cutter));
  else if (GST_EVENT_TYPE (event) == GST_EVENT_SEGMENT)
    self->knows_live = FALSE;
  return PARENT_CLASS->event (sink, event);
}

static gboolean
set_caps (GstBaseSink *sink, GstCaps *caps)
{
  GstActBrokerSink *self = (GstActBrokerSink *) sink;
  const GstStructure *format = gst_caps_get_structure (caps, 0);
  self->kind = gst_structure_has_name (format, "text/csv")     ? ACT_TEXT_CSV
               : gst_structure_has_name (format, "text/plain") ? ACT_TEXT_PLAIN
                                                               : ACT_TEXT_JSON;
  return TRUE;
}

static gboolean
unlock (GstBaseSink *sink)
{
  g_atomic_int_set (&((GstActBrokerSink *) sink)->unlocked, TRUE);
  return TRUE;
}

static gboolean
unlock_stop (GstBaseSink *sink)
{
  g_atomic_int_set (&((GstActBrokerSink *) sink)->unlocked, FALSE);
  return TRUE;
}

/* The base class would start and stop at NULL, where the bus no longer takes a last warning. */
static GstStateChangeReturn
change_state (GstElement *element, GstStateChange transition)
{
  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED && !start ((GstActBrokerSink *) element))
    return GST_STATE_CHANGE_FAILURE;
  GstStateChangeReturn result =
      GST_ELEMENT_CLASS (PARENT_CLASS)->change_state (element, transition);
  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY
      || (transition == GST_STATE_CHANGE_READY_TO_PAUSED && result == GST_STATE_CHANGE_FAILURE))
    close_outbox ((GstActBrokerSink *) element);
  return result;
}

static void
fill_stats (GstElement *element, GstStructure *out)
{
  ActOutbox *outbox = ((GstActBrokerSink *) element)->outbox;
  ActOutboxStats stats = outbox ? act_outbox_get_stats (outbox) : (ActOutboxStats){ 0 };
  g_autoptr (GError) trouble = outbox ? act_outbox_get_trouble (outbox) : NULL;
  gst_act_set_counts (out, "sent", stats.sent, "lost", stats.lost, "queued", stats.queued,
                      "queued-bytes", stats.bytes, "connections", stats.connections, NULL);
  gst_structure_set (out, "connected", G_TYPE_BOOLEAN, stats.connected, NULL);
  if (trouble)
    gst_structure_set (out, "trouble", G_TYPE_STRING, trouble->message, NULL);
}

static void
finalize (GObject *object)
{
  GstActBrokerSink *self = (GstActBrokerSink *) object;
  g_clear_pointer (&self->outbox, act_outbox_unref);
  g_string_free (self->cutter.rest, TRUE);
  gst_act_access_clear (&self->access);
  gst_act_clear_bound (object);
  G_OBJECT_CLASS (PARENT_CLASS)->finalize (object);
}

void
gst_act_broker_sink_bind_topic (GstActBrokerSinkClass *klass)
{
  gst_act_bind (klass, offsetof (GstActBrokerSink, topic),
                g_param_spec_string ("topic", "Topic",
                                     "What to publish under; {type} and {source} are the event's",
                                     klass->usual_topic, GST_ACT_AT_START));
}

static void
bind_properties (GstActBrokerSinkClass *klass)
{
  gst_act_bind_access (klass, offsetof (GstActBrokerSink, access));
  gst_act_bind (klass, offsetof (GstActBrokerSink, status_topic),
                g_param_spec_string ("status-topic", "Status topic",
                                     "Where to publish whether this sink is online, and how many "
                                     "messages it has lost (default: nowhere)",
                                     NULL, GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActBrokerSink, queue_size),
                g_param_spec_uint ("queue-size", "Queue size",
                                   "Bytes to keep for the broker. Past it, a live stream drops its "
                                   "oldest messages and any other waits",
                                   SLICE, G_MAXUINT, DEFAULT_QUEUE_SIZE, GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActBrokerSink, timeout),
                g_param_spec_double ("timeout", "Timeout",
                                     "Seconds for which a stream that is not live waits for a "
                                     "broker that takes nothing, before it fails (0: for ever)",
                                     0, MAX_TIMEOUT, DEFAULT_TIMEOUT, GST_ACT_ANY_TIME));
  gst_act_bind (klass, offsetof (GstActBrokerSink, force_live),
                g_param_spec_boolean ("force-live", "Force live",
                                      "Treat the input as live though it does not say so", FALSE,
                                      GST_ACT_AT_START));
  gst_act_bind_stats (klass, fill_stats,
                      "Counts of messages sent, lost and queued, and the state of the connection");
}

static void
gst_act_broker_sink_class_init (GstActBrokerSinkClass *klass)
{
  GstBaseSinkClass *base = GST_BASE_SINK_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = finalize;
  GST_ELEMENT_CLASS (klass)->change_state = change_state;
  base->set_caps = set_caps;
  base->event = sink_event;
  base->render = render;
  base->wait_event = wait_event;
  base->unlock = unlock;
  base->unlock_stop = unlock_stop;
  bind_properties (klass);
  gst_act_add_pad_template (klass, "sink", "application/x-ndjson; text/csv; text/plain");
}

/* Lines go as they come, and a sink that has none must not hold up the pipeline's start. */
static void
gst_act_broker_sink_init (GstActBrokerSink *self)
{
  self->cutter.rest = g_string_new (NULL);
  gst_base_sink_set_sync (&self->parent, FALSE);
  gst_base_sink_set_async_enabled (&self->parent, FALSE);
  gst_base_sink_set_last_sample_enabled (&self->parent, FALSE);
}
