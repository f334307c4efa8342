#include "elements/brokers/nats-recall.h"

/* In milliseconds, for each message. */
#define READ_TIME 3000

/* Several batches' worth: what others have published under the same subject comes later. */
#define MAX_IDS 100000

struct _ActNatsRecall {
  jsCtx *jetstream;
  jsStreamInfo *stream;
  GHashTable *subjects, *ids; /* those that were read, and what they held */
};

ActNatsRecall *
act_nats_recall_new (natsConnection *connection, const char *stream)
{
  g_autoptr (jsCtx) jetstream = NULL;
  jsStreamInfo *info;
  if (natsConnection_JetStream (&jetstream, connection, NULL) != NATS_OK
      || js_GetStreamInfo (&info, jetstream, stream, NULL, NULL) != NATS_OK)
    return NULL;
  ActNatsRecall *self = g_new (ActNatsRecall, 1);
  *self = (ActNatsRecall){ g_steal_pointer (&jetstream), info,
                           g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                           g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };
  return self;
}

void
act_nats_recall_free (ActNatsRecall *self)
{
  g_hash_table_unref (self->subjects);
  g_hash_table_unref (self->ids);
  jsStreamInfo_Destroy (self->stream);
  jsCtx_Destroy (self->jetstream);
  g_free (self);
}

guint64
act_nats_recall_get_sequence (const ActNatsRecall *self)
{
  return self->stream->State.LastSeq;
}

static guint64
count_messages (natsSubscription *subscription)
{
  jsConsumerInfo *info;
  if (natsSubscription_GetConsumerInfo (&info, subscription, NULL, NULL) != NATS_OK)
    return 0;
  guint64 n = info->Delivered.Consumer + info->NumPending;
  jsConsumerInfo_Destroy (info);
  return n;
}

/* After any failure the ids stay unknown, and so their messages are sent again. */
static void
read_ids (ActNatsRecall *self, const char *subject, guint64 after)
{
  jsSubOptions options;
  jsSubOptions_Init (&options);
  options.Stream = self->stream->Config->Name;
  options.Ordered = true;
  options.Config.HeadersOnly = true;
  options.Config.DeliverPolicy = js_DeliverByStartSequence;
  options.Config.OptStartSeq = after + 1;
  g_autoptr (natsSubscription) subscription = NULL;
  if (js_SubscribeSync (&subscription, self->jetstream, subject, NULL, &options, NULL) != NATS_OK)
    return;
  for (guint64 n = count_messages (subscription); n > 0; n--) {
    g_autoptr (natsMsg) message = NULL;
    const char *id;
    if (g_hash_table_size (self->ids) == MAX_IDS
        || natsSubscription_NextMsg (&message, subscription, READ_TIME) != NATS_OK)
      return;
    if (natsMsgHeader_Get (message, ACT_NATS_ID_HEADER, &id) == NATS_OK)
      g_hash_table_add (self->ids, g_strdup (id));
  }
}

gboolean
act_nats_recall_finds (ActNatsRecall *self, ActNatsMark mark, const char *subject, const char *id)
{
  /* Half of the window is left for the retry to arrive in. */
  gint64 window = self->stream->Config->Duplicates / 1000;
  if (g_get_monotonic_time () - mark.time < window / 2)
    return FALSE;
  if (g_hash_table_add (self->subjects, g_strdup (subject)))
    read_ids (self, subject, mark.sequence);
  return g_hash_table_contains (self->ids, id);
}
