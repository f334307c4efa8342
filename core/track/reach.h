/* How far and how fast tracks go, which is the measure of what is far or sudden in any unit. */
#pragma once
#include "core/track/filter.h"
#include "core/track/history.h"
G_BEGIN_DECLS

/* Until a track has this many observations, wild fixes may still be found among them. */
#define ACT_YOUTH 8

/* Means of the members of #ActReach over a scene. Start it zeroed. */
typedef struct {
  ActAverage furthest, fastest;
} ActReachPrior;

typedef struct {
  double furthest, fastest; /* squared; `fastest` is 0 until the track has really moved */
  double last_speed;        /* squared; a record takes two stretches, so that no glitch sets one */
  double start[ACT_MAX_AXES];
  ActSample mark; /* where the stretch began over which speed is being measured */
  guint64 steps, marked;
} ActReach;

static inline void
act_reach_start (ActReach *self, const ActSample *sample)
{
  *self = (ActReach){ .last_speed = G_MAXDOUBLE, .mark = *sample };
  memcpy (self->start, sample->position, sizeof self->start);
}

/* Whether the track has gone further than jitter of deviation @noise can drift. */
static inline gboolean
act_reach_is_real (const ActReach *self, double noise)
{
  const double drift = 7 * ACT_BEYOND_NOISE * noise;

  return self->fastest > 0 && self->furthest > drift * drift;
}

/* Notes where @filter is after taking @sample. */
static inline void
act_reach_update (ActReach *self, ActReachPrior *prior, const ActFilter *filter,
                  const ActSample *sample)
{
  /* Over a shorter stretch, noise or one late time stamp would set the record. */
  const double least_length = 4 * ACT_BEYOND_NOISE * filter->noise;
  const guint least_steps = 3, scene_memory = 2048;
  double stretch = act_squared_distance (self->mark.position, sample->position);

  self->furthest = MAX (self->furthest, act_squared_distance (self->start, filter->position));
  if (++self->steps >= self->marked + least_steps && stretch > least_length * least_length) {
    double dt = sample->t - self->mark.t, speed = stretch / (dt * dt);
    self->fastest = MAX (self->fastest, MIN (speed, self->last_speed));
    self->last_speed = speed;
    self->mark = *sample;
    self->marked = self->steps;
  }
  act_average_add (&prior->furthest, self->furthest, scene_memory);
  if (self->fastest > 0 && self->steps >= ACT_YOUTH)
    act_average_add (&prior->fastest, self->fastest, scene_memory);
}

G_END_DECLS
