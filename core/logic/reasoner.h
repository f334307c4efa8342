/* Applies a set of constraints and rules to a stream of frames. */
#pragma once
#include "core/logic/instance.h"
G_BEGIN_DECLS

typedef struct _ActReasoner ActReasoner;

/* Takes @rules. If @for_unseen, there are certainties for the objects that a frame has not seen. */
ActReasoner *act_reasoner_new (ActRules *rules, gboolean for_unseen);
void act_reasoner_free (ActReasoner *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActReasoner, act_reasoner_free)

/* Takes @rules, which replace the present ones at the next frame. Fails, changing nothing, if they
 * do not fit the stream. */
gboolean act_reasoner_replace (ActReasoner *self, ActRules *rules, GError **error);

/* Adds certainties and verdicts to the writable @frame. One that has events and no states is taken
 * to have been split from the frame that follows. Fails if the rules do not fit the stream. */
gboolean act_reasoner_process (ActReasoner *self, ActFrame *frame, GError **error);

/* Makes the next frame begin by forgetting every track. */
void act_reasoner_flush (ActReasoner *self);

/* Ends the stream.
 *
 * Returns: (transfer full) (nullable): a frame for the last verdicts, unless there never was one */
ActFrame *act_reasoner_finish (ActReasoner *self);

/* Returns: (transfer full) (nullable): the oldest warning that has not been taken */
char *act_reasoner_pop_warning (ActReasoner *self);

ActReasonerStats act_reasoner_get_stats (const ActReasoner *self);

G_END_DECLS
