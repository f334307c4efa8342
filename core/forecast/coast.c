#include "core/forecast/coast.h"

G_STATIC_ASSERT (ACT_MEMORIES == ACT_LANES);

/* The two longest memories change too slowly to matter, so the trends take their lanes. */
#define FIRST_TREND (ACT_LANES - 2)
static const ActLanes is_trend = { 0, 0, 0, 0, 0, 0, 1, 1 };

/* Consultations that the fit looks back over. */
#define MEMORY 4000

/* Fading sums stop near this, short of the denormal numbers that processors are slow at. */
#define RESIDUE 1e-12F

/* The weight of the prior that nothing changes, in consultations. */
#define RIDGE 1

/* In units of the frame: a miss beyond this, as at a fork, weighs no more than one of this size,
 * and likewise a change beyond that, as after a wild fix. */
#define USUAL_MISS 0.5F
#define WILD_CHANGE 10

ACT_FUSED void
act_bearing_take (ActBearing *self, const ActOwnFrame *frame, const ActMotion *motion,
                  ActVector guess, ActVector trend)
{
  self->frame = *frame;
  self->guess = guess;
  for (guint a = 0; a < ACT_MAX_AXES; a++) {
    ActLanes marks = *(const ActLanes *) motion->velocity[a];

    marks[FIRST_TREND] = trend.of[a];
    marks[FIRST_TREND + 1] = guess.of[a] - motion->velocity[a][ACT_MEMORY_SHORT];
    *(ActLanes *) self->marks[a] = marks;
  }
}

/* Fills in what may have changed the displacement, a lane each, in the bearing's frame. */
static inline void
compare (const ActBearing *self, const ActMotion *motion, float elapsed,
         ActLanes changes[ACT_MAX_AXES])
{
  float c = self->frame.cosine, s = self->frame.sine, per_unit = 1 / self->frame.unit;
  ActLanes scene[ACT_MAX_AXES];

  for (guint a = 0; a < ACT_MAX_AXES; a++) {
    ActLanes marks = *(const ActLanes *) self->marks[a];
    ActLanes since = *(const ActLanes *) motion->velocity[a] - marks;

    scene[a] = per_unit * ((1 - is_trend) * since + is_trend * elapsed * marks);
  }
  changes[0] = c * scene[0] + s * scene[1];
  changes[1] = c * scene[1] - s * scene[0];
  changes[2] = scene[2];
}

static inline ActVector
apply (const ActCoast *self, const ActLanes changes[ACT_MAX_AXES])
{
  ActVector shift;

  for (guint a = 0; a < ACT_MAX_AXES; a++)
    shift.of[a] =
        act_lanes_dot (self->coefficients[MIN (a, 1)], (const float *) &changes[a], ACT_LANES);
  return shift;
}

ACT_FUSED ActVector
act_coast_foresee (const ActCoast *self, const ActBearing *bearing, const ActMotion *motion,
                   float elapsed)
{
  ActLanes changes[ACT_MAX_AXES];

  compare (bearing, motion, elapsed, changes);
  return apply (self, changes);
}

/* One step of Gauss-Seidel, on the coefficient whose turn it is. */
static inline void
relax (ActCoast *self, guint axis)
{
  guint k = self->turn % ACT_LANES;
  const float *row = self->products[axis][k];
  float *coefficients = self->coefficients[axis];

  coefficients[k] += (self->targets[axis][k] - act_lanes_dot (row, coefficients, ACT_LANES)
                      - RIDGE * coefficients[k])
                     / (row[k] + RIDGE);
}

ACT_FUSED void
act_coast_learn (ActCoast *self, const ActBearing *bearing, const ActMotion *motion, float elapsed,
                 ActVector guess)
{
  ActVector shift =
      act_own_frame_enter (&bearing->frame, act_vector_add (guess, -1, bearing->guess));
  ActLanes changes[ACT_MAX_AXES];

  compare (bearing, motion, elapsed, changes);
  ActVector miss = act_vector_add (shift, -1, apply (self, changes));
  float size = act_lanes_dot ((const float *) changes, (const float *) changes, 2 * ACT_LANES);
  float doubt =
      USUAL_MISS * USUAL_MISS + act_vector_dot (miss, miss) + size / (WILD_CHANGE * WILD_CHANGE);
  float kept = 1 - 1.0F / MEMORY;

  if (!isfinite (doubt))
    return;
  for (guint a = 0; a < 2; a++) {
    ActLanes weighed = changes[a] / doubt;
    ActLanes *targets = (ActLanes *) self->targets[a], *rows = (ActLanes *) self->products[a];

    relax (self, a);
    *targets = kept * *targets + RESIDUE + shift.of[a] * weighed;
    for (guint i = 0; i < ACT_LANES; i++)
      rows[i] = kept * rows[i] + RESIDUE + changes[a][i] * weighed;
  }
  self->turn++;
}
