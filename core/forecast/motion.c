#include "core/forecast/motion.h"

/* Time constants in horizons, in a geometric series between its two limits. */
static const float spans[ACT_MEMORIES] = { 0, 0.04F, 0.1F, 0.25F, 0.6F, 1.5F, 4, 1e9F };

ACT_FUSED void
act_motion_add (ActMotion *self, float dt, ActVector step)
{
  float miss =
      act_vector_length (act_vector_add (step, -dt, act_motion_velocity (self, ACT_MEMORY_SHORT)));
  float length = act_vector_length (step);

  if (self->time[0] == 0)
    miss = 0;
  ACT_FOR_LANES (m, ACT_MEMORIES) {
    float kept = spans[m] / (spans[m] + dt);

    self->time[m] = kept * self->time[m] + dt;
    float per_time = 1 / self->time[m];
    self->length[m] = kept * self->length[m] + length;
    self->jitter[m] = kept * self->jitter[m] + miss;
    for (guint a = 0; a < ACT_MAX_AXES; a++) {
      self->way[a][m] = kept * self->way[a][m] + step.of[a];
      self->velocity[a][m] = self->way[a][m] * per_time;
    }
  }
}
