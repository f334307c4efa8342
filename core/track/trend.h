/* Steady motion, fitted to a few samples by least squares. */
#pragma once
#include "core/track/path.h"
G_BEGIN_DECLS

typedef struct {
  ActSample centre; /* the mean of the samples */
  double velocity[ACT_MAX_AXES];
  guint n;
  double spread;   /* sum of the squared times from the centre; 0 for one sample */
  double residual; /* sum of the squared distances from the line */
} ActTrend;

/* @n is at least 1. One sample gives no velocity. */
ActTrend act_trend_fit (const ActSample *samples, guint n);

static inline void
act_trend_position_at (const ActTrend *self, double t, double position[ACT_MAX_AXES])
{
  for (guint a = 0; a < ACT_MAX_AXES; a++)
    position[a] = self->centre.position[a] + (t - self->centre.t) * self->velocity[a];
}

/* The variance of a sample about the line, on each axis of a plane. */
static inline double
act_trend_scatter (const ActTrend *self)
{
  return self->n > 2 ? self->residual / (2 * (self->n - 2)) : 0;
}

G_END_DECLS
