/* Makes one track of each object: joins tracks that broke or that several cameras see, and undoes
 * exchanges of ids. Tracks that need none of that pass unchanged, but for their numbers. */
#pragma once
#include "core/track/frame.h"
G_BEGIN_DECLS

typedef struct _ActRepairer ActRepairer;

/* @max_gap: the most seconds for which an object may be unseen, or 0 to follow the data */
ActRepairer *act_repairer_new (double max_gap);
void act_repairer_free (ActRepairer *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActRepairer, act_repairer_free)

/* Replaces the states and events of the writable @frame. Fails if its space cannot be converted to
 * that of the first. */
gboolean act_repairer_process (ActRepairer *self, ActFrame *frame, GError **error);

/* Returns: (transfer full) (nullable): a frame that ends the tracks still waiting to be continued
 */
ActFrame *act_repairer_finish (ActRepairer *self);

typedef struct {
  guint64 fragments; /* tracks that came in */
  guint64 tracks;    /* that went out */
  guint64 joined, merged, swapped;
  guint64 parted; /* joins and merges that proved wrong, and were undone */
  guint64 open;
} ActRepairerStats;

ActRepairerStats act_repairer_get_stats (const ActRepairer *self);

G_END_DECLS
