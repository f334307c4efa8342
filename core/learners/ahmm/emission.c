#include "core/learners/ahmm/emission.h"
#include <math.h>

void
act_scatter_add (ActScatter *self, const ActPoint point, double weight)
{
  self->weight += weight;
  act_add_scaled (ACT_MAX_AXES, weight, point, self->sum);
  for (guint i = 0; i < ACT_MAX_AXES; i++)
    act_add_scaled (ACT_MAX_AXES, weight * point[i], point, self->squares[i]);
}

void
act_scatter_mean (const ActScatter *self, ActPoint mean)
{
  for (guint i = 0; i < ACT_MAX_AXES; i++)
    mean[i] = self->sum[i] / self->weight;
}

static double
covariance (const ActScatter *self, guint i, guint j)
{
  return (self->squares[i][j] - self->sum[i] * self->sum[j] / self->weight) / self->weight;
}

double
act_scatter_along (const ActScatter *self, const ActPoint direction)
{
  double variance = 0;
  for (guint i = 0; i < ACT_MAX_AXES; i++)
    for (guint j = 0; j < ACT_MAX_AXES; j++)
      variance += direction[i] * covariance (self, i, j) * direction[j];
  return MAX (variance, 0);
}

double
act_scatter_across (const ActScatter *self, const ActPoint direction, guint axes)
{
  double variance = -act_scatter_along (self, direction);
  for (guint i = 0; i < axes; i++)
    variance += covariance (self, i, i);
  return MAX (variance, 0) / (axes - 1);
}

/* Raising the eigenvalues solves the constrained problem exactly, so EM still never loses. */
void
act_component_fit (ActComponent *self, const ActScatter *scatter, guint axes)
{
  double cov[ACT_MAX_AXES * ACT_MAX_AXES], inverse[ACT_MAX_AXES * ACT_MAX_AXES];
  for (guint i = 0; i < axes; i++)
    for (guint j = 0; j < axes; j++) {
      cov[j * axes + i] = covariance (scatter, i, j);
      inverse[j * axes + i] = i == j;
    }
  act_raise_eigenvalues (axes, cov, self->least);
  if (!act_cholesky_factor (axes, cov))
    return;

  act_cholesky_whiten (axes, cov, axes, inverse);
  act_scatter_mean (scatter, self->mean);
  for (guint i = 0; i < axes; i++)
    for (guint j = 0; j <= i; j++)
      self->whitener[i][j] = inverse[j * axes + i];
}

double
act_component_peak (const ActComponent *self, guint axes)
{
  double peak = 1;
  for (guint i = 0; i < axes; i++)
    peak *= fabs (self->whitener[i][i]) / sqrt (2 * G_PI);
  return peak;
}
