/* actnatssrc: the messages of a subject in a NATS JetStream stream, as lines, from where the
 * learners after it left off. docs/fleets.md describes it.
 *
 *   gst-launch-1.0 -q actnatssrc uri=nats://localhost topic='activity.north.*' ! actparse \
 *     ! actlearn model=north.actmodel ! fakesink */
#include "core/base/error.h"
#include "elements/brokers/access.h"
#include "elements/brokers/nats.h"
#include "elements/element.h"
#include "elements/elements.h"
#include "elements/fleet/feed.h"
#include "elements/fleet/position.h"
#include <gst/base/gstpushsrc.h>

/* Paced: only the lines tell the time. A gap between them may be an outage, and is no silence. */
#define CAPS "application/x-ndjson, paced=(boolean)true"

typedef struct {
  GstPushSrc parent;
  GstActAccess access;
  char *topic;
  gboolean history, follow;
  ActFeed *feed;      /* kept after stop, for its stats; replaced under the object lock */
  const char *source; /* of the positions; the stream's own */
} GstActNatsSrc;

typedef GstPushSrcClass GstActNatsSrcClass;

G_DEFINE_FINAL_TYPE (GstActNatsSrc, gst_act_nats_src, GST_TYPE_PUSH_SRC)

/* A sink's pattern would be taken as it stands, and wait for ever for its first message. */
static gboolean
check_topic (const char *topic, GError **error)
{
  if (topic
      && g_regex_match_simple ("^([^.\\s*>{]+\\.|\\*\\.)*([^.\\s*>{]+|[*>])\\z", topic, G_REGEX_RAW,
                               0))
    return TRUE;
  g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
               "set topic to the subject of one camera, such as activity.north.*");
  return FALSE;
}

static gboolean
start (GstBaseSrc *base)
{
  GstActNatsSrc *self = (GstActNatsSrc *) base;
  g_autoptr (GError) error = NULL;
  GST_OBJECT_LOCK (self);
  g_clear_pointer (&self->feed, act_feed_free);
  g_autoptr (ActBroker) broker = act_broker_new (&self->access.given, &act_nats_protocol, &error);
  if (broker && check_topic (self->topic, &error))
    self->feed = act_feed_new (g_steal_pointer (&broker), self->topic, self->follow);
  GST_OBJECT_UNLOCK (self);
  if (error)
    gst_act_post_broker (self, GST_MESSAGE_ERROR, error);
  return !error;
}

static gboolean
stop (GstBaseSrc *base)
{
  act_feed_close (((GstActNatsSrc *) base)->feed);
  return TRUE;
}

static gboolean
interrupt (GstBaseSrc *base, gboolean interrupted)
{
  GstActNatsSrc *self = (GstActNatsSrc *) base;
  GST_OBJECT_LOCK (self);
  if (self->feed)
    act_feed_interrupt (self->feed, interrupted);
  GST_OBJECT_UNLOCK (self);
  return TRUE;
}

static gboolean
unlock (GstBaseSrc *base)
{
  return interrupt (base, TRUE);
}

static gboolean
unlock_stop (GstBaseSrc *base)
{
  return interrupt (base, FALSE);
}

static void
resume (GstActNatsSrc *self, const ActNews *news)
{
  GST_OBJECT_LOCK (self);
  guint64 fresh = self->history ? 0 : news->to + 1;
  GST_OBJECT_UNLOCK (self);
  self->source = news->source;
  act_feed_seek (self->feed,
                 gst_act_resume_query_ask (GST_BASE_SRC_PAD (self), news->source, fresh));
}

static GstBuffer *
wrap_lines (const ActNews *news)
{
  gsize length = news->lines->len;
  GstBuffer *buffer = gst_buffer_new_wrapped (g_string_free (news->lines, FALSE), length);
  GST_BUFFER_OFFSET (buffer) = news->from;
  GST_BUFFER_OFFSET_END (buffer) = news->to;
  return buffer;
}

static GstFlowReturn
create (GstPushSrc *base, GstBuffer **buffer)
{
  GstActNatsSrc *self = (GstActNatsSrc *) base;
  for (;;) {
    ActNews news = act_feed_pop (self->feed);
    g_autoptr (GError) error = news.error;
    if (error)
      gst_act_post_broker (
          self, news.kind == ACT_NEWS_END ? GST_MESSAGE_ERROR : GST_MESSAGE_WARNING, error);
    switch (news.kind) {
    case ACT_NEWS_SOURCE:
      resume (self, &news);
      break;
    case ACT_NEWS_WARNING:
      break;
    case ACT_NEWS_LINES:
      *buffer = wrap_lines (&news);
      return GST_FLOW_OK;
    case ACT_NEWS_END:
      return GST_FLOW_EOS;
    case ACT_NEWS_NONE:
      return GST_FLOW_FLUSHING;
    }
  }
}

/* Only now has the base class sent the segment. */
static GstPadProbeReturn
send_position_ahead (GstPad *pad, GstPadProbeInfo *info, gpointer element)
{
  GstActNatsSrc *self = element;
  gst_pad_push_event (pad, gst_act_position_event_new (self->source, GST_BUFFER_OFFSET (info->data),
                                                       GST_BUFFER_OFFSET_END (info->data)));
  return GST_PAD_PROBE_OK;
}

static void
fill_stats (GstElement *element, GstStructure *out)
{
  ActFeed *feed = ((GstActNatsSrc *) element)->feed;
  ActFeedStats stats = feed ? act_feed_get_stats (feed) : (ActFeedStats){ 0 };
  gst_act_set_counts (out, "messages", stats.messages, "backlog", stats.backlog, "position",
                      stats.position, "outages", stats.outages, NULL);
  gst_structure_set (out, "connected", G_TYPE_BOOLEAN, stats.connected, NULL);
}

static void
finalize (GObject *object)
{
  GstActNatsSrc *self = (GstActNatsSrc *) object;
  g_clear_pointer (&self->feed, act_feed_free);
  gst_act_access_clear (&self->access);
  gst_act_clear_bound (object);
  G_OBJECT_CLASS (gst_act_nats_src_parent_class)->finalize (object);
}

static void
bind_properties (GstActNatsSrcClass *klass)
{
  gst_act_bind_access (klass, offsetof (GstActNatsSrc, access));
  gst_act_bind (
      klass, offsetof (GstActNatsSrc, topic),
      g_param_spec_string (
          "topic", "Topic",
          "The subject of one camera, where * stands for any one token and > for the rest", NULL,
          GST_ACT_AT_START));
  gst_act_bind (
      klass, offsetof (GstActNatsSrc, history),
      g_param_spec_boolean ("history", "History",
                            "Begin with the oldest message that is kept, and not with the next "
                            "new one, unless a model says where it left off",
                            TRUE, GST_ACT_AT_START));
  gst_act_bind (
      klass, offsetof (GstActNatsSrc, follow),
      g_param_spec_boolean ("follow", "Follow",
                            "Wait for new messages, instead of ending with the last one there",
                            TRUE, GST_ACT_AT_START));
  gst_act_bind_stats (klass, fill_stats,
                      "Counts of the messages read and still to read and of outages, the last "
                      "sequence number, and whether the broker is connected");
}

static void
gst_act_nats_src_class_init (GstActNatsSrcClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  klass->parent_class.start = start;
  klass->parent_class.stop = stop;
  klass->parent_class.unlock = unlock;
  klass->parent_class.unlock_stop = unlock_stop;
  klass->create = create;
  bind_properties (klass);
  gst_act_add_pad_template (klass, "src", CAPS);
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "NATS JetStream source", "Source/Network",
      "Reads lines from a NATS JetStream stream, from where a model left off", GST_ACT_AUTHOR);
}

static void
gst_act_nats_src_init (GstActNatsSrc *self)
{
  gst_base_src_set_live (GST_BASE_SRC (self), TRUE);
  gst_base_src_set_format (GST_BASE_SRC (self), GST_FORMAT_TIME);
  gst_pad_add_probe (GST_BASE_SRC_PAD (self), GST_PAD_PROBE_TYPE_BUFFER, send_position_ahead, self,
                     NULL);
}
