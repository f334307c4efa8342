/* actnatssink: each line as a message in a NATS JetStream stream, stored once.
 *
 *   gst-launch-1.0 -q actsimsrc ! actenc types=state ! actnatssink uri=nats://localhost */
#include "elements/brokers/nats-recall.h"
#include "elements/brokers/sink.h"
#include "elements/element.h"
#include "elements/elements.h"
#include <json-glib/json-glib.h>
#include <string.h>

#define MAX_REPLICAS 5
#define MAX_AGE 1e9 /* in nanoseconds it fits 64 bits */
#define HEARTBEAT (5 * G_TIME_SPAN_SECOND)

#define MAX_DIGITS 20
#define SEQUENCE "\"seq\":"

typedef struct {
  GstActBrokerSink parent;
  ActNatsStream stream;
} GstActNatsSink;

typedef GstActBrokerSinkClass GstActNatsSinkClass;

G_DEFINE_FINAL_TYPE (GstActNatsSink, gst_act_nats_sink, GST_ACT_TYPE_BROKER_SINK)

/* JetStream's acknowledgements are replies. Reading them from a subscription of our own, rather
 * than through js_PublishAsync(), keeps them on the courier's thread. */
typedef struct {
  ActLink parent;
  ActNatsStream wanted;
  char *run; /* random: the start of each message's id */

  guint64 sequence; /* the highest of the stream that is known */
  ActNatsMark mark; /* before all messages that are in doubt */

  natsConnection *connection;
  ActNatsRecall *recall; /* or %NULL */
  natsInbox *inbox;
  natsSubscription *answers;
  GError *no_stream; /* why none was found: the likely cause if messages go unanswered */
} Link;

/* Returns: a subject that matches every topic of @pattern */
static char *
get_filter (const char *pattern)
{
  g_auto (GStrv) tokens = g_strsplit (pattern, ".", -1);
  for (char **token = tokens; *token; token++)
    if (strchr (*token, '{'))
      g_stpcpy (*token, "*");
  return g_strjoinv (".", tokens);
}

static gboolean
check (Link *self, natsStatus status, GError **error)
{
  return act_nats_check (self->parent.broker, self->connection, status, error);
}

/* An account may be allowed to publish but not to look streams up, so that failure is only kept. */
static gboolean
find_stream (Link *self, GError **error)
{
  g_autofree char *filter = get_filter (self->parent.topic);
  g_autofree char *stream = act_nats_find_stream (self->parent.broker, self->connection, filter,
                                                  &self->wanted, &self->no_stream);
  if (g_error_matches (self->no_stream, ACT_BROKER_ERROR, ACT_BROKER_ERROR_UNFIT)) {
    g_propagate_error (error, g_steal_pointer (&self->no_stream));
    return FALSE;
  }
  self->recall = stream ? act_nats_recall_new (self->connection, stream) : NULL;
  self->sequence = self->recall ? act_nats_recall_get_sequence (self->recall) : 0;
  return TRUE;
}

static gboolean
connect_link (ActLink *link, GError **error)
{
  Link *self = (Link *) link;
  self->connection = act_nats_connect (link->broker, error);
  if (!self->connection || !find_stream (self, error)
      || !check (self, natsInbox_Create (&self->inbox), error))
    return FALSE;
  g_autofree char *replies = g_strconcat (self->inbox, ".*", NULL);
  return check (self, natsConnection_SubscribeSync (&self->answers, self->connection, replies),
                error)
         && check (self, natsSubscription_SetPendingLimits (self->answers, -1, -1), error);
}

static gboolean
is_stored (Link *self, const ActMessage *message, const char *topic, const char *id)
{
  if (message->fate == ACT_FATE_IN_DOUBT)
    return self->recall && act_nats_recall_finds (self->recall, self->mark, topic, id);
  if (g_hash_table_size (self->parent.awaited) == 0)
    self->mark = (ActNatsMark){ self->sequence, g_get_monotonic_time () };
  return FALSE;
}

static natsStatus
publish_to_stream (Link *self, ActMessage *message, const char *topic)
{
  char id[ACT_LINK_NAME_LENGTH + 1 + MAX_DIGITS + 1], reply[128];
  g_snprintf (id, sizeof id, "%s.%" G_GUINT64_FORMAT, self->run, message->number);
  if (is_stored (self, message, topic, id)) {
    message->fate = ACT_FATE_SENT;
    return NATS_OK;
  }
  g_stpcpy (g_stpcpy (reply, self->inbox), id + ACT_LINK_NAME_LENGTH);
  g_autoptr (natsMsg) sent = NULL;
  natsStatus status = natsMsg_Create (&sent, topic, reply, message->text, (int) message->length);
  if (status == NATS_OK)
    status = natsMsgHeader_Set (sent, ACT_NATS_ID_HEADER, id);
  if (status == NATS_OK)
    status = natsConnection_PublishMsg (self->connection, sent);
  if (status == NATS_OK)
    act_link_await (&self->parent, message->number, message);
  return status;
}

static gboolean
publish (ActLink *link, ActMessage *message, const char *topic, GError **error)
{
  Link *self = (Link *) link;
  natsStatus status = message->kind == ACT_MESSAGE_STATUS
                          ? natsConnection_PublishString (self->connection, topic, message->text)
                          : publish_to_stream (self, message, topic);
  if (status != NATS_MAX_PAYLOAD)
    return check (self, status, error);
  message->fate = ACT_FATE_REJECTED;
  return TRUE;
}

static gboolean
fail_to_store (Link *self, const char *why, GError **error)
{
  if (self->no_stream) {
    g_propagate_error (error, g_steal_pointer (&self->no_stream));
    return FALSE;
  }
  g_autofree char *detail = g_strconcat ("a message was not stored: ", why, NULL);
  return act_broker_fail (self->parent.broker, ACT_BROKER_ERROR_ABSENT, detail, error);
}

static gboolean
take_answer (Link *self, natsMsg *answer, GError **error)
{
  guint key = g_ascii_strtoull (strrchr (natsMsg_GetSubject (answer), '.') + 1, NULL, 10);
  const char *text = natsMsg_GetDataLength (answer) > 0 ? natsMsg_GetData (answer) : "";
  const char *stored_as = strstr (text, SEQUENCE);
  if (stored_as && !strstr (text, "\"error\":")) {
    guint64 sequence = g_ascii_strtoull (stored_as + strlen (SEQUENCE), NULL, 10);
    self->sequence = MAX (self->sequence, sequence);
    g_clear_error (&self->no_stream);
    act_link_answer (&self->parent, key, ACT_FATE_SENT);
    return TRUE;
  }
  g_autoptr (JsonNode) node = json_from_string (text, NULL);
  g_autoptr (JsonReader) reader = json_reader_new (node);
  if (!node || !json_reader_read_member (reader, "error"))
    return TRUE;
  json_reader_read_member (reader, "err_code");
  gint64 code = json_reader_get_int_value (reader);
  json_reader_end_member (reader);
  json_reader_read_member (reader, "description");
  const char *why = json_reader_get_string_value (reader);
  if (code == JSStreamMessageExceedsMaximumErr)
    act_link_answer (&self->parent, key, ACT_FATE_REJECTED);
  else if (why)
    return fail_to_store (self, why, error);
  return TRUE; /* what else replies is some subscriber, not the stream */
}

/* Whether the server has denied us something other than a look at its streams. */
static gboolean
is_forbidden (Link *self)
{
  const char *said;
  return natsConnection_GetLastError (self->connection, &said) == NATS_NOT_PERMITTED
         && !strstr (said, "$JS.API");
}

static gboolean
listen_link (ActLink *link, gint64 timeout, GError **error)
{
  Link *self = (Link *) link;
  if (timeout == 0)
    return check (
        self, natsConnection_IsClosed (self->connection) ? NATS_CONNECTION_CLOSED : NATS_OK, error);
  gint64 deadline = g_get_monotonic_time () + timeout;
  do {
    g_autoptr (natsMsg) answer = NULL;
    natsStatus status =
        natsSubscription_NextMsg (&answer, self->answers, timeout / G_TIME_SPAN_MILLISECOND);
    if (status == NATS_TIMEOUT)
      return check (self, is_forbidden (self) ? NATS_NOT_PERMITTED : NATS_OK, error);
    if (status == NATS_NO_RESPONDERS || (answer && natsMsg_IsNoResponders (answer)))
      return fail_to_store (self, "no stream answers for its topic", error);
    if (!check (self, status, error) || !take_answer (self, answer, error))
      return FALSE;
  } while (g_hash_table_size (link->awaited) > 0 && g_get_monotonic_time () < deadline);
  return TRUE;
}

static void
disconnect_link (ActLink *link, gboolean orderly)
{
  Link *self = (Link *) link;
  g_clear_pointer (&self->answers, natsSubscription_Destroy);
  g_clear_pointer (&self->recall, act_nats_recall_free);
  g_clear_pointer (&self->inbox, natsInbox_Destroy);
  g_clear_pointer (&self->connection, natsConnection_Destroy);
  g_clear_error (&self->no_stream);
}

static void
clear_link (ActLink *link)
{
  g_free (((Link *) link)->run);
}

static ActLink *
create_link (GstActBrokerSink *sink)
{
  static const ActLinkClass CLASS = { HEARTBEAT,   connect_link,    publish,
                                      listen_link, disconnect_link, clear_link };
  Link *self = g_new0 (Link, 1);
  self->parent.klass = &CLASS;
  self->wanted = ((GstActNatsSink *) sink)->stream;
  self->run = act_link_invent_name ();
  return &self->parent;
}

static void
gst_act_nats_sink_class_init (GstActNatsSinkClass *klass)
{
  klass->protocol = &act_nats_protocol;
  klass->syntax = (ActTopicSyntax){ '.', "*> " };
  klass->usual_topic = "activity.{source}.{type}";
  klass->create_link = create_link;
  gst_act_broker_sink_bind_topic (klass);
  gst_act_bind (klass, offsetof (GstActNatsSink, stream.replicas),
                g_param_spec_uint ("replicas", "Replicas",
                                   "Servers that keep a copy, if the stream has to be made (0: "
                                   "three in a cluster, and otherwise one)",
                                   0, MAX_REPLICAS, 0, GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActNatsSink, stream.max_age),
                g_param_spec_double ("max-age", "Maximum age",
                                     "Seconds for which messages are kept, if the stream has to be "
                                     "made (0: for ever)",
                                     0, MAX_AGE, ACT_NATS_MAX_AGE, GST_ACT_AT_START));
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "NATS JetStream sink", "Sink/Network",
      "Stores each line as a message in a NATS JetStream stream", GST_ACT_AUTHOR);
}

static void
gst_act_nats_sink_init (GstActNatsSink *self)
{
}
