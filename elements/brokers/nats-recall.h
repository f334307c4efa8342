/* Finds out which messages a stream has stored. A server tells a retry by its id only for a while,
 * two minutes by default, and an outage may be longer. */
#pragma once
#include "elements/brokers/nats.h"
G_BEGIN_DECLS

#define ACT_NATS_ID_HEADER "Nats-Msg-Id"

typedef struct _ActNatsRecall ActNatsRecall;

/* Returns: (transfer full) (nullable): %NULL if @stream may not be looked into */
ActNatsRecall *act_nats_recall_new (natsConnection *connection, const char *stream);
void act_nats_recall_free (ActNatsRecall *self);

/* The sequence number of the stream's last message when @self was made. */
guint64 act_nats_recall_get_sequence (const ActNatsRecall *self);

/* A point before some messages were first published. */
typedef struct {
  guint64 sequence; /* of the stream */
  gint64 time;      /* monotonic */
} ActNatsMark;

/* Returns: %TRUE if the server may have forgotten @id, which was published under @subject after
 * @mark, and it is in the stream */
gboolean act_nats_recall_finds (ActNatsRecall *self, ActNatsMark mark, const char *subject,
                                const char *id);

G_END_DECLS
