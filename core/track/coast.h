/* Carries a Gaussian over position and velocity forward, with nothing observed. */
#pragma once
#include "core/track/space.h"
G_BEGIN_DECLS

/* The Kalman prediction over @dt seconds, in place: cov = F cov F' + Q, with F = [I, dt I; 0, I]
 * and Q that of a white acceleration. Its density is read from @cov, as it is
 * var (v)^2 / (2 cov (x, v)) in a settled filter. */
static inline void
act_coast (double *position, const double *velocity, double cov[2 * ACT_MAX_AXES][2 * ACT_MAX_AXES],
           double dt)
{
  for (guint x = 0, v = ACT_MAX_AXES; x < ACT_MAX_AXES && dt > 0; x++, v++) {
    double q = cov[x][v] > 0 ? cov[v][v] * cov[v][v] / (2 * cov[x][v]) : 0;
    position[x] += dt * velocity[x];
    for (guint i = 0; i < 2 * ACT_MAX_AXES; i++)
      cov[x][i] += dt * cov[v][i];
    for (guint i = 0; i < 2 * ACT_MAX_AXES; i++)
      cov[i][x] += dt * cov[i][v];
    cov[x][x] += q * dt * dt * dt / 3;
    cov[v][x] = cov[x][v] += q * dt * dt / 2;
    cov[v][v] += q * dt;
  }
}

G_END_DECLS
