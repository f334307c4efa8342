/* The observation model: each state emits a mixture of Gaussians. Lengths are in strides. */
#pragma once
#include "core/math/linear.h"
#include "core/track/space.h"
G_BEGIN_DECLS

/* Every state also emits a faint, even background of this density, about what its Gaussians have at
 * four or five deviations. So no track is impossible, and an outlier moves no Gaussian. */
#define ACT_BACKGROUND 1e-5

typedef double ActPoint[ACT_MAX_AXES];

/* Weighted sums over points. Start it zeroed. */
typedef union {
  struct {
    double weight;
    ActPoint sum, squares[ACT_MAX_AXES];
  };
  double all[1 + ACT_MAX_AXES + ACT_MAX_AXES * ACT_MAX_AXES];
} ActScatter;

static inline void
act_scatter_merge (ActScatter *restrict self, const ActScatter *other, double factor)
{
  act_add_scaled (G_N_ELEMENTS (self->all), factor, other->all, self->all);
}

void act_scatter_add (ActScatter *self, const ActPoint point, double weight);
void act_scatter_mean (const ActScatter *self, ActPoint mean);

/* The variance along the unit vector @direction, and its mean over the other @axes - 1. */
double act_scatter_along (const ActScatter *self, const ActPoint direction);
double act_scatter_across (const ActScatter *self, const ActPoint direction, guint axes);

typedef struct {
  ActPoint mean;
  ActPoint whitener[ACT_MAX_AXES]; /* lower triangular W, by rows, where W'W = cov^-1 */
  double least;                    /* variance that it keeps in every direction */
} ActComponent;

/* The likeliest Gaussian for @scatter among those with the variance `least` or more. */
void act_component_fit (ActComponent *self, const ActScatter *scatter, guint axes);

/* The density at the mean. */
double act_component_peak (const ActComponent *self, guint axes);

/* The squared Mahalanobis distance of @point. */
static inline double
act_component_distance (const ActComponent *self, const ActPoint point)
{
  const ActPoint *w = self->whitener;
  double x = point[0] - self->mean[0], y = point[1] - self->mean[1], z = point[2] - self->mean[2];
  ActPoint white = { w[0][0] * x, w[1][0] * x + w[1][1] * y,
                     w[2][0] * x + w[2][1] * y + w[2][2] * z };
  return act_squared_length (white);
}

G_END_DECLS
