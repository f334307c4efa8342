/* Turns the paths that a model remembers into experience, a little at a time. */
#pragma once
#include "core/forecast/experience.h"
G_BEGIN_DECLS

typedef struct _ActRehearsal ActRehearsal;

/* Begins to take analogues from @paths (#ActPath) in place of those that @experience had, and to
 * train its gate on predicting each path from the others. The work is bounded.
 *
 * Returns: (transfer full): a rehearsal, which must not outlive @experience */
ActRehearsal *act_rehearsal_new (ActExperience *experience, GPtrArray *paths);
void act_rehearsal_free (ActRehearsal *self);

/* Goes on for as long as studying @effort lessons would take. Returns: whether there is more to do
 */
gboolean act_rehearsal_continue (ActRehearsal *self, float effort);

G_END_DECLS
