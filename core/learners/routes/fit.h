/* How well a shape fits a corridor. */
#pragma once
#include "core/learners/routes/corridor.h"
G_BEGIN_DECLS

typedef enum {
  ACT_FIT_WHOLE,     /* it goes the same way from end to end */
  ACT_FIT_PART,      /* it keeps closely to a stretch of it */
  ACT_FIT_NEIGHBOUR, /* it is the line of a corridor that could be the same route */
  ACT_FIT_LOOSE,     /* it could be a track of it, whole or not */
} ActFit;

/* Returns: the logarithm of @weight times the likelihood of @shape, by which corridors compare, or
 * minus infinity unless it fits as @fit says, and better than a @rival's */
double act_corridor_fit (const ActCorridor *self, const ActShape *shape, ActFit fit,
                         const ActScale *scale, double weight, double rival);

/* The deviation across it to be expected, however few traces it has. */
double act_corridor_expected_width (const ActCorridor *self, const ActScale *scale);

/* The deviation across it as measured @at steps along. */
double act_corridor_deviation_at (const ActCorridor *self, double at);

G_END_DECLS
