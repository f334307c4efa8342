/* The process is white-noise acceleration of density q (Bar-Shalom's continuous model):
 *
 *   F = [1 dt; 0 1],  Q = q [dt^3/3 dt^2/2; dt^2/2 dt]
 *
 * The measurement noise comes from jitter.c. q follows the gradient of the likelihood, roughly: it
 * rises while innovations keep one sign or are too large, and falls while they alternate. */
#include "core/track/filter.h"
#include <math.h>

/* The scene's estimates remember this many states, each limited to this many times the mean. */
#define SCENE_MEMORY 2048
#define SCENE_LIMIT 16

/* How many of a track's own samples the scene's noise is worth. */
#define PRIOR_WORTH 6

/* The first velocity is this much vaguer than the scene's, in variance, so as to bias no track. */
#define VAGUENESS 4

/* Noise as a share of the stride: the guess until there are four samples, and the least that is
 * believed, which keeps covariances positive on noise-free input. */
#define GUESSED_NOISE 0.1
#define LEAST_NOISE 1e-3
#define STRIDE_MEMORY 16

/* Until something has moved there is no scale at all. The noise is then negligible in any unit,
 * and the covariance is the identity. */
#define UNSCALED_NOISE 1e-9

/* The step of q along its gradient, and the bounds on one step's factor. */
#define ADAPTATION 0.1
#define FASTEST_FALL 0.7
#define FASTEST_RISE 2.0

/* Bounds on q dt^3 over the noise. Below the first the filter would average over more than about
 * 30 samples and be late for every turn; above the second it follows the observations anyway. */
#define LEAST_AGILITY 1e-5
#define MOST_AGILITY 1e12

static double
given_variance (const ActObservation *observation, guint axis)
{
  return observation->filtered || observation->cov[axis][axis] > 0
             ? observation->cov[axis][axis]
             : observation->deviation[axis] * observation->deviation[axis];
}

/* Fills @r with the variance of @observation on each axis. Returns: their mean */
static double
choose_noise (ActFilter *self, const ActObservation *observation, double r[ACT_MAX_AXES])
{
  double least =
      MAX (LEAST_NOISE * LEAST_NOISE * self->stride.mean, UNSCALED_NOISE * UNSCALED_NOISE);
  double estimate = self->jitter.variance.count > 0
                        ? self->jitter.variance.mean
                        : GUESSED_NOISE * GUESSED_NOISE * self->stride.mean;
  double sum = 0;

  for (guint a = 0; a < self->axes; a++) {
    double given = given_variance (observation, a);
    sum += r[a] = given > 0 ? MAX (given, UNSCALED_NOISE * UNSCALED_NOISE) : MAX (estimate, least);
  }
  sum /= self->axes;
  self->noise = sqrt (sum);
  return sum;
}

static void
take_velocity (ActFilter *self, const ActObservation *observation)
{
  if (observation->has_velocity || observation->filtered)
    memcpy (self->velocity, observation->velocity, self->axes * sizeof (double));
}

void
act_filter_start (ActFilter *self, const ActFilterPrior *prior, guint axes, const ActSample *sample,
                  const ActObservation *observation)
{
  double r[ACT_MAX_AXES];

  *self = (ActFilter){ .axes = axes, .t = sample->t, .agility = prior->agility.mean };
  self->jitter.variance = act_average_from (&prior->noise, PRIOR_WORTH);
  self->stride = act_average_from (&prior->stride, 1);
  memcpy (self->position, sample->position, sizeof self->position);
  act_jitter_add (&self->jitter, sample, axes);
  choose_noise (self, observation, r);
  take_velocity (self, observation);
  for (guint a = 0; a < axes; a++)
    self->cov[a] =
        self->agility > 0
            ? (ActAxisCovariance){ r[a], 0, VAGUENESS * prior->speed.mean }
            : (ActAxisCovariance){ given_variance (observation, a) > 0 ? r[a] : 1, 0, 1 };
}

static inline ActAxisCovariance
predict_covariance (ActAxisCovariance p, double q, double dt)
{
  return (ActAxisCovariance){
    p.pp + dt * (2 * p.pv + dt * (p.vv + q * dt * (1.0 / 3))),
    p.pv + dt * (p.vv + q * dt / 2),
    p.vv + q * dt,
  };
}

/* One Kalman step on one axis. Returns: the slope of the likelihood in log q */
static inline double
step_axis (ActFilter *self, guint a, double observed, double r, double dt)
{
  ActAxisCovariance p = predict_covariance (self->cov[a], self->agility, dt);
  double precision = 1 / (p.pp + r), gain = p.pp * precision;
  double innovation = observed - self->position[a] - dt * self->velocity[a];

  self->position[a] = observed - r * precision * innovation;
  self->velocity[a] += p.pv * precision * innovation;
  /* Written as a sum of positive terms, so that rounding cannot make it indefinite. */
  double slant = p.pv / p.pp;
  double unexplained = MAX (p.vv - slant * p.pv, self->agility * dt / 4);
  self->cov[a] =
      (ActAxisCovariance){ gain * r, slant * gain * r, unexplained + slant * slant * gain * r };

  double z = innovation * sqrt (precision);
  double slope = z * self->lag[a] + gain * gain * (z * z - 1);
  self->lag[a] = (1 - gain) * self->lag[a] + (1 - gain) * z;
  return slope;
}

/* The first movement in a scene gives it a scale. The velocity is all but unknown. */
static void
find_scale (ActFilter *self, const double r[ACT_MAX_AXES], double dt)
{
  self->agility = self->noise * self->noise / (dt * dt * dt);
  for (guint a = 0; a < self->axes; a++)
    self->cov[a] = (ActAxisCovariance){ r[a], 0, VAGUENESS * self->stride.mean / (dt * dt) };
}

static void
teach (const ActFilter *self, ActFilterPrior *prior, double noise)
{
  double speed = act_squared_length (self->velocity) / self->axes + self->cov[0].vv;

  if (self->jitter.variance.count > 0)
    act_average_add_limited (&prior->noise, noise, SCENE_MEMORY, SCENE_LIMIT);
  act_average_add_limited (&prior->agility, self->agility, SCENE_MEMORY, SCENE_LIMIT);
  act_average_add_limited (&prior->stride, self->stride.mean, SCENE_MEMORY, SCENE_LIMIT);
  act_average_add_limited (&prior->speed, speed, SCENE_MEMORY, SCENE_LIMIT);
}

void
act_filter_update (ActFilter *self, ActFilterPrior *prior, const ActSample *sample,
                   const ActObservation *observation)
{
  double dt = sample->t - self->t, r[ACT_MAX_AXES], slope = 0;
  double stride = act_squared_distance (sample->position, self->jitter.last[2].position);

  self->t = sample->t;
  if (stride > 0)
    act_average_add_limited (&self->stride, stride, STRIDE_MEMORY, SCENE_LIMIT);
  act_jitter_add (&self->jitter, sample, self->axes);
  double noise = choose_noise (self, observation, r);

  if (self->agility == 0 && stride > 0)
    find_scale (self, r, dt);
  if (self->agility > 0) {
    for (guint a = 0; a < self->axes; a++)
      slope += step_axis (self, a, sample->position[a], r[a], dt);
    double unit = noise / (dt * dt * dt);
    self->agility *= CLAMP (1 + ADAPTATION * slope, FASTEST_FALL, FASTEST_RISE);
    self->agility = CLAMP (self->agility, LEAST_AGILITY * unit, MOST_AGILITY * unit);
    teach (self, prior, noise);
  } else {
    for (guint a = 0; a < self->axes; a++)
      self->cov[a].pp = given_variance (observation, a) > 0 ? r[a] : 1;
  }
  take_velocity (self, observation);
}

/* The axes are filtered apart, and their errors then given the correlation rho of the measurement.
 * With L the Cholesky factor of an axis's covariance, the block between axes a and b is
 * rho La Lb', which keeps the whole positive. */
static void
correlate (const ActFilter *self, guint a, guint b, double rho, ActState *state)
{
  const ActAxisCovariance *p = &self->cov[a], *q = &self->cov[b];
  double scale = rho / sqrt (p->pp * q->pp);
  double rest =
      sqrt (MAX (p->pp * p->vv - p->pv * p->pv, 0) * MAX (q->pp * q->vv - q->pv * q->pv, 0));

  state->cov[a][b] = scale * p->pp * q->pp;
  state->cov[a][ACT_MAX_AXES + b] = state->cov[ACT_MAX_AXES + b][a] = scale * p->pp * q->pv;
  state->cov[ACT_MAX_AXES + a][ACT_MAX_AXES + b] = scale * (p->pv * q->pv + rest);
}

void
act_filter_describe (const ActFilter *self, const ActObservation *observation, ActState *state)
{
  state->noise = self->noise;
  memcpy (state->velocity, self->velocity, sizeof state->velocity);
  if (observation->filtered) {
    memcpy (state->position, state->observed.position, sizeof state->position);
    memcpy (state->cov, observation->cov, sizeof state->cov);
    return;
  }

  memcpy (state->position, self->position, sizeof state->position);
  memset (state->cov, 0, sizeof state->cov);
  for (guint a = 0; a < self->axes; a++) {
    guint v = ACT_MAX_AXES + a;
    state->cov[a][a] = self->cov[a].pp;
    state->cov[a][v] = state->cov[v][a] = self->cov[a].pv;
    state->cov[v][v] = self->cov[a].vv;
    for (guint b = 0; b < self->axes; b++)
      if (b != a && observation->cov[a][b] != 0)
        correlate (self, a, b,
                   observation->cov[a][b] / sqrt (observation->cov[a][a] * observation->cov[b][b]),
                   state);
  }
}
