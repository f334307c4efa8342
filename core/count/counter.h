/* Counts tracks by bin of time, movement and class. docs/counting.md describes the rules. */
#pragma once
#include "core/track/frame.h"
G_BEGIN_DECLS

typedef struct _ActCounter ActCounter;

typedef struct {
  guint64 counted;                /* tracks that have been given a row */
  guint64 unassigned, stationary; /* of those */
  guint64 open, held;             /* tracks yet to end, and ended ones yet to be given a row */
  guint64 bins, incomplete;       /* written, and how many of them were partial */
} ActCounterStats;

/* Returns: (transfer full) (nullable): a counter with bins of @interval seconds on the clock of
 * @timezone */
ActCounter *act_counter_new (double interval, const char *timezone, GError **error);
void act_counter_free (ActCounter *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActCounter, act_counter_free)

typedef enum {
  ACT_TAKE_LIVE = 1 << 0, /* bins are ready when they close, and do not wait for the final model */
  ACT_TAKE_SILENT = 1 << 1, /* the frame only passes the time for a source that says nothing */
} ActTakeFlags;

/* Notes the time, model and events of @frame. Fails if it has no model. */
gboolean act_counter_take (ActCounter *self, const ActFrame *frame, ActTakeFlags flags,
                           GError **error);

/* Ends the stream, which makes every bin ready. */
void act_counter_finish (ActCounter *self);

/* Call it until there are no more, after each of the two above.
 *
 * Returns: (transfer full) (nullable): a frame with the count events of one bin */
ActFrame *act_counter_pop (ActCounter *self);

ActCounterStats act_counter_get_stats (const ActCounter *self);

G_END_DECLS
