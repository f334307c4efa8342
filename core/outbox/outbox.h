/* The bounded queue between a stream, which puts lines in, and the courier, which takes them to a
 * broker on another thread. It keeps the account of what was sent and lost. */
#pragma once
#include "core/outbox/cutter.h"
G_BEGIN_DECLS

typedef struct _ActOutbox ActOutbox;

/* Each line that was put in is in one of `queued`, `sent` and `lost`. */
typedef struct {
  guint64 queued, sent, lost;
  guint64 bytes; /* that the queue holds, with its bookkeeping */
  guint64 connections;
  gboolean connected;
  gint64 waited;  /* microseconds for which lines have been queued and none acknowledged */
  guint troubles; /* goes up with each trouble that is news */
  const char *why_lost;
} ActOutboxStats;

/* @limit is in bytes. */
ActOutbox *act_outbox_new (gsize limit);
ActOutbox *act_outbox_ref (ActOutbox *self);
void act_outbox_unref (ActOutbox *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActOutbox, act_outbox_unref)

ActOutboxStats act_outbox_get_stats (ActOutbox *self);

/* Returns: (transfer full) (nullable): what keeps lines from being sent at present */
GError *act_outbox_get_trouble (ActOutbox *self);

/* For the stream. */

/* Takes the list of @lines, and never waits. Past the limit, it drops the oldest if it @may_drop;
 * otherwise the caller should wait before it puts in more. */
void act_outbox_put (ActOutbox *self, ActMessage *lines, ActTextKind kind, gboolean may_drop);

/* Waits at most @timeout microseconds. Returns: whether the queue holds no more than @bytes */
gboolean act_outbox_wait (ActOutbox *self, gsize bytes, gint64 timeout);

/* Counts what is queued as lost, and tells the courier to go. Waits for it to leave, or to be idle
 * for @timeout microseconds. */
void act_outbox_close (ActOutbox *self, gint64 timeout);

/* For the courier. */

/* Says that the calling thread is the courier. */
void act_outbox_arrive (ActOutbox *self);

/* Fills the empty @batch with numbered messages, after waiting at most @timeout microseconds for
 * some. They count as queued until they are settled. Returns: the kind of their text */
ActTextKind act_outbox_take (ActOutbox *self, GPtrArray *batch, gint64 timeout);

/* Accounts for the messages of @batch that were sent or rejected, and frees and removes them. */
void act_outbox_settle (ActOutbox *self, GPtrArray *batch);

/* Notes that the broker has acknowledged something. */
void act_outbox_note_progress (ActOutbox *self);

/* Notes a new connection, or the end of one or of an attempt, with the @trouble that ended it. */
void act_outbox_set_connected (ActOutbox *self, gboolean connected, const GError *trouble);

/* Sleeps at most @timeout microseconds. Returns: whether the outbox is still open */
gboolean act_outbox_rest (ActOutbox *self, gint64 timeout);

/* Says that the courier has gone, and drops its reference. */
void act_outbox_leave (ActOutbox *self);

G_END_DECLS
