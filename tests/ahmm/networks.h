/* Networks with random parameters, and tracks drawn from them. */
#pragma once
#include "core/learners/ahmm/inference.h"

/* Each lower behaviour has a share @density of the callers and states, and at least one of each.
 * The states' means lie in a cube with sides of @size, and their deviations are near 1. */
ActDbn *network_new_random (const ActDbnShape *shape, double density, double size, GRand *random);

/* Returns: (transfer full): @n points near states, which follow one another in rising order */
ActPoint *network_draw_points (const ActDbn *dbn, guint n, GRand *random);
