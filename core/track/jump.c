/* Real tracks glitch by tens of deviations, so a miss alone proves nothing. A track jumps if
 *
 * - it lands where it could not have got to, and a good part of a whole track's length away; or
 * - it leaps further aside than its speed could take it, and goes on the opposite way at about the
 *   same speed. */
#include "core/track/jump.h"
#include "core/track/history.h"
#include <math.h>

#define SCENE_MEMORY 2048
#define BEYOND_VARIANCE (ACT_BEYOND_NOISE * ACT_BEYOND_NOISE)

/* A right-angled turn at once, at top speed, misses by sqrt 2 times the distance covered. */
#define MANOEUVRE 1.5

/* Late time stamps and sudden starts can make one step this many times too long. */
#define LURCH 8

/* Observations that it takes to show how something moves. */
#define SETTLED 4

/* A top speed is the estimate less this many deviations, or noise would set the record. */
#define SURELY 1.0

/* The share of a track's reach that is far. */
#define FAR 0.25

/* A reversal leaves the velocity within this share of its opposite. */
#define REVERSAL 0.4

void
act_jump_watch_start (ActJumpWatch *self, const ActFilter *filter)
{
  *self = (ActJumpWatch){ .states = 1 };
  memcpy (self->start, filter->position, sizeof self->start);
}

static gboolean
is_out_of_reach (const ActJumpWatch *self, const ActJumpPrior *prior, const ActFilter *filter,
                 double miss, double deviation, double dt, double step)
{
  double reach = sqrt (MAX (self->reach, prior->reach.mean));
  double speed = sqrt (MAX (self->top_speed, prior->top_speed.mean));

  /* Until something has really moved, nothing is known about how things move. */
  if (FAR * reach <= ACT_BEYOND_NOISE * filter->noise || reach < SETTLED * speed * step)
    return FALSE;
  return miss > FAR * reach
         && miss > hypot (speed * MAX (MANOEUVRE * dt, LURCH * step), ACT_BEYOND_NOISE * deviation);
}

/* Judges an open leap as soon as the way back would stand out from the noise. */
static gboolean
has_reversed (ActJumpWatch *self, const ActSample *sample)
{
  double dt = sample->t - self->leap.landing.t, back[ACT_MAX_AXES];
  double covered = sqrt (act_squared_length (self->leap.velocity)) * dt;

  if (self->states < self->leap.states + SETTLED
      || REVERSAL * covered < ACT_BEYOND_NOISE * self->leap.noise)
    return FALSE;
  self->leap.open = FALSE;
  for (guint a = 0; a < ACT_MAX_AXES; a++)
    back[a] = self->leap.landing.position[a] - dt * self->leap.velocity[a];
  return sqrt (act_squared_distance (back, sample->position)) < REVERSAL * covered;
}

/* The squared distance of @sample from the line along which @filter is moving. */
static double
measure_aside (const ActFilter *filter, const ActSample *sample)
{
  double along = 0;

  for (guint a = 0; a < ACT_MAX_AXES; a++)
    along += (sample->position[a] - filter->position[a]) * filter->velocity[a];
  return act_squared_distance (sample->position, filter->position)
         - along * along / act_squared_length (filter->velocity);
}

/* Only a track well under way can be said to reverse at full speed. */
static void
open_leap (ActJumpWatch *self, const ActFilter *filter, const ActSample *sample, double variance)
{
  double speed = act_squared_length (filter->velocity);
  double dt = sample->t - filter->t;

  if (self->leap.open || speed < self->top_speed / 4 || speed < BEYOND_VARIANCE * filter->cov[0].vv
      || measure_aside (filter, sample) < BEYOND_VARIANCE * variance + dt * dt * speed)
    return;
  self->leap.open = TRUE;
  self->leap.states = self->states;
  self->leap.landing = *sample;
  self->leap.noise = filter->noise;
  memcpy (self->leap.velocity, filter->velocity, sizeof self->leap.velocity);
}

gboolean
act_jump_watch_check (ActJumpWatch *self, const ActJumpPrior *prior, const ActFilter *filter,
                      const ActSample *sample, double step, double *since)
{
  double variance, miss = act_filter_miss (filter, sample, &variance);

  *since = self->leap.landing.t;
  if (self->leap.open && has_reversed (self, sample))
    return TRUE;
  if (self->states <= SETTLED || miss <= BEYOND_VARIANCE * variance)
    return FALSE;
  open_leap (self, filter, sample, variance);
  *since = sample->t;
  return is_out_of_reach (self, prior, filter, sqrt (miss), sqrt (variance), sample->t - filter->t,
                          step);
}

void
act_jump_watch_update (ActJumpWatch *self, ActJumpPrior *prior, const ActFilter *filter)
{
  double speed = act_squared_length (filter->velocity);

  self->states++;
  self->reach = MAX (self->reach, act_squared_distance (self->start, filter->position));
  if (speed > self->top_speed) {
    speed = MAX (sqrt (speed) - SURELY * sqrt (filter->cov[0].vv), 0);
    self->top_speed = MAX (self->top_speed, speed * speed);
  }
  act_average_add (&prior->reach, self->reach, SCENE_MEMORY);
  act_average_add (&prior->top_speed, self->top_speed, SCENE_MEMORY);
}
