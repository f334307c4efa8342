/* It pulls batches, so a slow reader's backlog stays on the server. The library's own fetch would
 * hold a live message back until its batch was full, and wants each one acknowledged. */
#include "elements/fleet/consumer.h"

#define BATCH_MESSAGES 2048
#define BATCH_BYTES (4 << 20)

/* The server ends a pull that it cannot fill after this long, which shows that it is still there.
 * It is taken for gone after twice as long. */
#define PULL_TIME (3 * G_TIME_SPAN_SECOND)

/* The server forgets a consumer that has not pulled for this long. */
#define IDLE_TIME (15 * G_TIME_SPAN_SECOND)

#define WAIT_MILLISECONDS 100
#define NANOSECONDS(span) ((span) *1000)

G_DEFINE_AUTOPTR_CLEANUP_FUNC (jsStreamInfo, jsStreamInfo_Destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (jsConsumerInfo, jsConsumerInfo_Destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (jsMsgMetaData, jsMsgMetaData_Destroy)

struct _ActConsumer {
  const ActBroker *broker;
  const char *subject;
  natsConnection *connection;
  jsCtx *jetstream;
  char *stream;

  natsInbox *inbox;
  natsSubscription *deliveries;
  char *pull_subject;
  guint awaited; /* messages of the current pull */
  guint silence; /* waits in a row that brought nothing */
  guint64 delivered, backlog;
};

static gboolean
check (ActConsumer *self, natsStatus status, GError **error)
{
  return act_nats_check (self->broker, self->connection, status, error);
}

static gboolean
lose (ActConsumer *self, const char *why, GError **error)
{
  return act_broker_fail (self->broker, ACT_BROKER_ERROR_ABSENT, why, error);
}

static gboolean
describe_stream (ActConsumer *self, ActStreamInfo *stream, GError **error)
{
  g_autoptr (jsStreamInfo) info = NULL;
  if (!check (self, natsConnection_JetStream (&self->jetstream, self->connection, NULL), error)
      || !check (self, js_GetStreamInfo (&info, self->jetstream, self->stream, NULL, NULL), error))
    return FALSE;
  g_autofree char *name = g_strdup_printf ("%s in %s of %" G_GINT64_FORMAT, self->subject,
                                           self->stream, (gint64) info->Created);
  *stream = (ActStreamInfo){ g_intern_string (name), info->State.FirstSeq, info->State.LastSeq };
  return TRUE;
}

ActConsumer *
act_consumer_open (const ActBroker *broker, const char *subject, ActStreamInfo *stream,
                   GError **error)
{
  g_autoptr (ActConsumer) self = g_new (ActConsumer, 1);
  *self = (ActConsumer){ broker, subject, act_nats_connect (broker, error) };
  if (self->connection)
    self->stream = act_nats_find_stream (broker, self->connection, subject, NULL, error);
  return self->stream && describe_stream (self, stream, error) ? g_steal_pointer (&self) : NULL;
}

void
act_consumer_free (ActConsumer *self)
{
  g_clear_pointer (&self->deliveries, natsSubscription_Destroy);
  g_clear_pointer (&self->inbox, natsInbox_Destroy);
  g_clear_pointer (&self->jetstream, jsCtx_Destroy);
  g_clear_pointer (&self->connection, natsConnection_Destroy);
  g_free (self->stream);
  g_free (self->pull_subject);
  g_free (self);
}

static jsConsumerInfo *
add_consumer (ActConsumer *self, guint64 from, GError **error)
{
  jsConsumerConfig config;
  jsConsumerConfig_Init (&config);
  config.FilterSubject = self->subject;
  config.DeliverPolicy = js_DeliverByStartSequence;
  config.OptStartSeq = from;
  config.AckPolicy = js_AckNone;
  config.InactiveThreshold = NANOSECONDS (IDLE_TIME);
  config.Replicas = 1;
  config.MemoryStorage = true;

  jsConsumerInfo *info = NULL;
  jsErrCode code = 0;
  natsStatus status = js_AddConsumer (&info, self->jetstream, self->stream, &config, NULL, &code);
  if (code == JSConsumerFilterNotSubsetErr || code == JSConsumerWQRequiresExplicitAckErr)
    act_broker_fail (self->broker, ACT_BROKER_ERROR_REFUSED,
                     "the topic must lie within one stream, which is not a work queue", error);
  else
    check (self, status, error);
  return info;
}

gboolean
act_consumer_start (ActConsumer *self, guint64 from, GError **error)
{
  g_autoptr (jsConsumerInfo) info = add_consumer (self, from, error);
  if (!info || !check (self, natsInbox_Create (&self->inbox), error))
    return FALSE;
  self->pull_subject =
      g_strconcat ("$JS.API.CONSUMER.MSG.NEXT.", self->stream, ".", info->Name, NULL);
  self->backlog = info->NumPending;
  return check (self,
                natsConnection_SubscribeSync (&self->deliveries, self->connection, self->inbox),
                error)
         && check (self, natsSubscription_SetPendingLimits (self->deliveries, -1, -1), error);
}

static gboolean
pull (ActConsumer *self, GError **error)
{
  gint64 bytes = BATCH_BYTES + natsConnection_GetMaxPayload (self->connection);
  g_autofree char *request = g_strdup_printf ("{\"batch\":%d,\"max_bytes\":%" G_GINT64_FORMAT
                                              ",\"expires\":%" G_GINT64_FORMAT "}",
                                              BATCH_MESSAGES, bytes, NANOSECONDS (PULL_TIME));
  self->awaited = BATCH_MESSAGES;
  return check (self,
                natsConnection_PublishRequestString (self->connection, self->pull_subject,
                                                     self->inbox, request),
                error);
}

/* A pull that has run out of time or of bytes is just over. */
static void
take_status (ActConsumer *self, natsMsg *message, GError **error)
{
  const char *code = "", *description = "the server has stopped delivering";
  natsMsgHeader_Get (message, "Status", &code);
  natsMsgHeader_Get (message, "Description", &description);
  if (g_str_equal (code, "408") || strstr (description, "MaxBytes"))
    self->awaited = 0;
  else
    lose (self, description, error);
}

static gboolean
take_message (ActConsumer *self, natsMsg *message, guint64 *sequence, GError **error)
{
  g_autoptr (jsMsgMetaData) meta = NULL;
  if (!check (self, natsMsg_GetMetaData (&meta, message), error))
    return FALSE;
  if (meta->Sequence.Consumer != ++self->delivered)
    return lose (self, "a message went astray, and will be asked for again", error);
  self->awaited--;
  self->backlog = meta->NumPending;
  *sequence = meta->Sequence.Stream;
  return TRUE;
}

natsMsg *
act_consumer_next (ActConsumer *self, guint64 *sequence, GError **error)
{
  if (self->awaited == 0 && !pull (self, error))
    return NULL;
  g_autoptr (natsMsg) message = NULL;
  natsStatus status = natsSubscription_NextMsg (&message, self->deliveries, WAIT_MILLISECONDS);
  self->silence = status == NATS_TIMEOUT ? self->silence + 1 : 0;
  if (status == NATS_TIMEOUT
      && self->silence * G_TIME_SPAN_MILLISECOND * WAIT_MILLISECONDS < 2 * PULL_TIME)
    return NULL;
  if (!check (self, status, error))
    return NULL;
  if (natsMsg_GetReply (message))
    return take_message (self, message, sequence, error) ? g_steal_pointer (&message) : NULL;
  take_status (self, message, error);
  return NULL;
}

gboolean
act_consumer_is_ready (const ActConsumer *self)
{
  int messages = 0;
  natsSubscription_GetPending (self->deliveries, &messages, NULL);
  return messages > 0;
}

guint64
act_consumer_get_backlog (const ActConsumer *self)
{
  return self->backlog;
}
