/* A prediction's mixture in plain double arithmetic, as a user would read it. */
#pragma once
#include "core/math/random.h"
#include "core/track/conclusions.h"

/* The Cholesky factor of a mode's covariance, which must be symmetric and positive definite. */
static inline void
factor_mode (const ActMode *mode, guint axes, double root[ACT_MAX_AXES][ACT_MAX_AXES])
{
  for (guint i = 0; i < axes; i++)
    for (guint j = 0; j <= i; j++) {
      double rest = mode->cov[i][j];

      g_assert_true (isfinite (rest) && rest == mode->cov[j][i]);
      for (guint k = 0; k < j; k++)
        rest -= root[i][k] * root[j][k];
      g_assert_true (i != j || rest > 0);
      root[i][j] = i == j ? sqrt (rest) : rest / root[j][j];
    }
}

static inline double
density_at (const ActPrediction *prediction, guint axes, const double *point)
{
  double sum = 0;

  for (const ActMode *mode = prediction->modes; mode < prediction->modes + prediction->n_modes;
       mode++) {
    double root[ACT_MAX_AXES][ACT_MAX_AXES], z[ACT_MAX_AXES], density = mode->p;

    factor_mode (mode, axes, root);
    for (guint i = 0; i < axes; i++) {
      z[i] = point[i] - mode->mean[i];
      for (guint j = 0; j < i; j++)
        z[i] -= root[i][j] * z[j];
      z[i] /= root[i][i];
      density *= exp (-z[i] * z[i] / 2) / (root[i][i] * sqrt (2 * G_PI));
    }
    sum += density;
  }
  return sum;
}

static inline void
draw_from (const ActPrediction *prediction, guint axes, GRand *random, double *point)
{
  const ActMode *mode = prediction->modes, *last = mode + prediction->n_modes - 1;
  double pick = g_rand_double (random), root[ACT_MAX_AXES][ACT_MAX_AXES], z[ACT_MAX_AXES];

  while (mode < last && pick >= mode->p)
    pick -= mode++->p;
  factor_mode (mode, axes, root);
  for (guint i = 0; i < axes; i++) {
    z[i] = act_random_normal (random);
    point[i] = mode->mean[i];
    for (guint j = 0; j <= i; j++)
      point[i] += root[i][j] * z[j];
  }
}
