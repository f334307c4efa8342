/* Connections to NATS, and the JetStream stream behind a topic, for the sink and the source.
 *
 * Call libnats only from threads that have called act_broker_block_sigpipe(). */
#pragma once
#include "core/outbox/broker.h"
#include <nats/nats.h>
G_BEGIN_DECLS

G_DEFINE_AUTOPTR_CLEANUP_FUNC (natsOptions, natsOptions_Destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (natsMsg, natsMsg_Destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (natsSubscription, natsSubscription_Destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (jsCtx, jsCtx_Destroy)

extern const ActProtocol act_nats_protocol;

/* Blocks for seconds, or for as long as a name lookup does. The connection does not mend itself,
 * which would reorder messages: once it fails, destroy it and make another.
 *
 * Returns: (transfer full) (nullable): %NULL with an error in %ACT_BROKER_ERROR */
natsConnection *act_nats_connect (const ActBroker *broker, GError **error);

/* Sets @error for the call on this thread that has just returned @status, unless that is %NATS_OK.
 * @connection may be %NULL. Returns: whether it was */
gboolean act_nats_check (const ActBroker *broker, natsConnection *connection, natsStatus status,
                         GError **error);

/* For a stream that has to be made. */
typedef struct {
  guint replicas; /* 0: three in a cluster, and otherwise one */
  double max_age; /* seconds; 0: for ever */
} ActNatsStream;

#define ACT_NATS_MAX_AGE (7 * 24 * 3600)

/* Finds the stream that holds @subject, which may have wildcards. If there is none and @wanted is
 * not %NULL, makes one for all that is under the subject's first token. No stream is ever changed.
 *
 * Returns: (transfer full) (nullable): its name, or %NULL with an error in %ACT_BROKER_ERROR */
char *act_nats_find_stream (const ActBroker *broker, natsConnection *connection,
                            const char *subject, const ActNatsStream *wanted, GError **error);

G_END_DECLS
