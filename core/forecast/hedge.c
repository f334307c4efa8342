#include "core/forecast/hedge.h"

/* Outcomes that the sums look back over. */
#define MEMORY 2000

/* The share follows the gradient of the error by AdaGrad, and this is its first step. */
#define FIRST_STEP 0.12F

ActVector
act_hedge_blend (const ActHedge *self, const ActMotion *motion, ActVector guess)
{
  return act_vector_add (act_vector_scale (1 - self->share, guess), self->share,
                         act_motion_velocity (motion, self->leader));
}

static void
move_share (ActHedge *self, const ActMotion *motion, ActVector guess, ActVector outcome)
{
  ActVector miss = act_vector_add (act_hedge_blend (self, motion, guess), -1, outcome);
  ActVector way = act_vector_add (act_motion_velocity (motion, self->leader), -1, guess);
  float slope = act_vector_dot (miss, way) / (act_vector_length (miss) + ACT_LEAST_LENGTH);

  if (self->squares > 0)
    slope = CLAMP (slope, -sqrtf (self->squares), sqrtf (self->squares));
  self->squares += slope * slope - self->squares / MEMORY;
  self->share -= FIRST_STEP * slope / (sqrtf (self->squares) + ACT_LEAST_LENGTH);
  self->share = CLAMP (self->share, 0, 1);
}

ACT_FUSED void
act_hedge_learn (ActHedge *self, const ActMotion *motion, ActVector guess, ActVector outcome)
{
  move_share (self, motion, guess, outcome);
  ACT_FOR_LANES (m, ACT_MEMORIES) {
    ActVector miss = act_vector_add (act_motion_velocity (motion, m), -1, outcome);

    self->errors[m] += act_vector_length (miss) - self->errors[m] / MEMORY;
  }
  /* Memories longer than the horizon win on a straight, but are slow to see a turn. */
  for (guint m = 0; m < ACT_MEMORY_LONG; m++)
    if (self->errors[m] < self->errors[self->leader])
      self->leader = m;
}
