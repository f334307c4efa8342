/* A constant-velocity Kalman filter that finds its own noise levels, in any units. */
#pragma once
#include "core/track/jitter.h"
#include "core/track/observation.h"
#include "core/track/state.h"
G_BEGIN_DECLS

/* What the tracks of a scene have been like, which is where a new one starts. Start it zeroed. */
typedef struct {
  ActAverage noise;   /* variance of an observation */
  ActAverage agility; /* as in #ActFilter */
  ActAverage speed;   /* mean square on each axis */
  ActAverage stride;  /* as in #ActFilter */
} ActFilterPrior;

/* Covariance of position and velocity on one axis. The axes are independent. */
typedef struct {
  double pp, pv, vv;
} ActAxisCovariance;

typedef struct {
  guint axes;
  double t;
  double position[ACT_MAX_AXES], velocity[ACT_MAX_AXES];
  ActAxisCovariance cov[ACT_MAX_AXES];
  double noise;             /* deviation of an observation, as given or estimated; positive */
  double agility;           /* spectral density of the acceleration; 0 until anything has moved */
  double lag[ACT_MAX_AXES]; /* recent innovations, smoothed, in deviations */
  ActAverage stride;        /* squared distance between observations */
  ActJitter jitter;
} ActFilter;

void act_filter_start (ActFilter *self, const ActFilterPrior *prior, guint axes,
                       const ActSample *sample, const ActObservation *observation);

/* Takes @observation, made at @sample, which is later than the last. It also teaches @prior. */
void act_filter_update (ActFilter *self, ActFilterPrior *prior, const ActSample *sample,
                        const ActObservation *observation);

/* Returns: the squared distance of @sample from where it was expected */
static inline double
act_filter_miss (const ActFilter *self, const ActSample *sample)
{
  double dt = sample->t - self->t, expected[ACT_MAX_AXES];

  for (guint a = 0; a < ACT_MAX_AXES; a++)
    expected[a] = self->position[a] + dt * self->velocity[a];
  return act_squared_distance (expected, sample->position);
}

/* Sets the Gaussian and the noise of @state, just after @observation. */
void act_filter_describe (const ActFilter *self, const ActObservation *observation,
                          ActState *state);

G_END_DECLS
