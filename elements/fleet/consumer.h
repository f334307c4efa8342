/* One connection's reading of a subject from a JetStream stream, in order and without a gap. The
 * server keeps nothing for it that matters: after any failure, free it and open another.
 *
 * Errors are in %ACT_BROKER_ERROR. Its thread must have called act_broker_block_sigpipe(). */
#pragma once
#include "elements/brokers/nats.h"
G_BEGIN_DECLS

typedef struct _ActConsumer ActConsumer;

typedef struct {
  const char *name;    /* interned; a stream that is deleted and made again has another */
  guint64 first, last; /* the sequence numbers that it holds */
} ActStreamInfo;

/* Connects, and finds the stream. @broker and @subject must outlive the consumer. */
ActConsumer *act_consumer_open (const ActBroker *broker, const char *subject, ActStreamInfo *stream,
                                GError **error);
void act_consumer_free (ActConsumer *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActConsumer, act_consumer_free)

/* Starts to read at the sequence number @from. Call it once. */
gboolean act_consumer_start (ActConsumer *self, guint64 from, GError **error);

/* Waits for a tenth of a second at most.
 *
 * Returns: (transfer full) (nullable): the next message, or %NULL with or without an error */
natsMsg *act_consumer_next (ActConsumer *self, guint64 *sequence, GError **error);

/* Whether the next message has already arrived. */
gboolean act_consumer_is_ready (const ActConsumer *self);

/* Returns: how many messages the server had still to send, when it last said */
guint64 act_consumer_get_backlog (const ActConsumer *self);

G_END_DECLS
