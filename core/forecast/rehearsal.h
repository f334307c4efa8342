/* Turns the paths that a model remembers into experience, before the first live prediction. */
#pragma once
#include "core/forecast/experience.h"
G_BEGIN_DECLS

/* Takes analogues from @paths (#ActPath) in place of those that @experience had, and trains its
 * gate on predicting each path from the others. The work is bounded. */
void act_rehearse (ActExperience *experience, const GPtrArray *paths);

G_END_DECLS
