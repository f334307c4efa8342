/* How one object has been moving, remembered at several time scales in constant space.
 *
 * Time is counted in horizons, so a velocity is also the displacement that it predicts. */
#pragma once
#include "core/forecast/lanes.h"
G_BEGIN_DECLS

/* Memories, from the last step alone to the whole track. */
#define ACT_MEMORIES 8

/* Those that others ask for by name. */
enum {
  ACT_MEMORY_LATEST = 1,
  ACT_MEMORY_SHORT = 2,
  ACT_MEMORY_RECENT = 3,
  ACT_MEMORY_LONG = 5,
  ACT_MEMORY_DRIFT = 6,
  ACT_MEMORY_WHOLE = ACT_MEMORIES - 1,
};

/* Exponentially fading sums over the steps between observations. Zeroed, it has seen no step. */
typedef struct {
  float time[ACT_MEMORIES];
  float way[ACT_MAX_AXES][ACT_MEMORIES];
  float velocity[ACT_MAX_AXES][ACT_MEMORIES]; /* `way` over `time` */
  float length[ACT_MEMORIES];
  float jitter[ACT_MEMORIES]; /* of how far each step fell from the short memory's guess */
} ActMotion;

/* Adds a @step that took the positive time @dt. */
void act_motion_add (ActMotion *self, float dt, ActVector step);

/* One of the sums, per unit of time; zero before the first step. */
static inline float
act_motion_rate (const ActMotion *self, const float *sums, guint memory)
{
  return sums[memory] / MAX (self->time[memory], ACT_LEAST_LENGTH);
}

static inline ActVector
act_motion_velocity (const ActMotion *self, guint memory)
{
  return (ActVector){ { self->velocity[0][memory], self->velocity[1][memory],
                        self->velocity[2][memory] } };
}

G_END_DECLS
