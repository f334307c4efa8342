#include "core/learners/routes/directions.h"
#include "core/math/linear.h"
#include <math.h>

/* Fisher's discriminant is fitted with this share of the mean variance added to each feature's,
 * and to no fewer traces than this, or it would find a gap in noise. */
#define RIDGE 0.3
#define MIN_TO_SHARPEN 80
#define SHARPENINGS 4

#define POWER_ITERATIONS 8

typedef struct {
  guint width;
  ActFeatures mean;
  ActFeatures scatter[ACT_N_FEATURES];
} Moments;

/* Welford's running moments. */
ActHalves
act_cloud_halve (const ActCloud *self, const gboolean *sides)
{
  ActHalves halves = { 0 };

  for (guint i = 0; i < self->n; i++) {
    ActFeatures *mean = &halves.mean[sides[i]];
    double share = 1 / ++halves.n[sides[i]], weight = (1 - share) / self->n;
    for (guint f = 0; f < self->width; f++) {
      double step = self->features[i].of[f] - mean->of[f];
      mean->of[f] += share * step;
      halves.variance.of[f] += weight * step * step;
    }
  }
  halves.between = halves.mean[1];
  act_add_scaled (self->width, -1, halves.mean[0].of, halves.between.of);
  return halves;
}

static ActFeatures
centred (const Moments *moments, ActFeatures features)
{
  act_add_scaled (moments->width, -1, moments->mean.of, features.of);
  return features;
}

static void
measure_moments (const ActCloud *self, Moments *moments)
{
  for (guint i = 0; i < self->n; i++)
    act_add_scaled (self->width, 1.0 / self->n, self->features[i].of, moments->mean.of);
  for (guint i = 0; i < self->n; i++) {
    ActFeatures step = centred (moments, self->features[i]);
    for (guint f = 0; f < self->width; f++)
      act_add_scaled (self->width, step.of[f], step.of, moments->scatter[f].of);
  }
}

/* The first principal component of the features from @first on, by power iteration. */
static ActFeatures
principal (const Moments *moments, guint first)
{
  ActFeatures direction = { 0 };
  guint widest = first, width = moments->width;

  for (guint f = first; f < width; f++)
    widest = moments->scatter[f].of[f] > moments->scatter[widest].of[widest] ? f : widest;
  direction.of[widest] = 1;
  for (guint i = 0; i < POWER_ITERATIONS; i++) {
    ActFeatures next = { 0 };
    for (guint f = first; f < width; f++)
      next.of[f] = act_inner (width, moments->scatter[f].of, direction.of)
                   / (moments->scatter[widest].of[widest] + G_MINDOUBLE);
    double length = sqrt (act_inner (width, next.of, next.of)) + G_MINDOUBLE;
    for (guint f = first; f < width; f++)
      direction.of[f] = next.of[f] / length;
  }
  return direction;
}

static gboolean
factor_with_ridge (const Moments *moments, double *factor)
{
  guint width = moments->width;
  double ridge = 0;

  for (guint f = 0; f < width; f++)
    ridge += RIDGE * moments->scatter[f].of[f] / width;
  for (guint f = 0; f < width; f++)
    for (guint g = 0; g < width; g++)
      factor[f * width + g] = moments->scatter[f].of[g] + (f == g ? ridge : 0);
  return act_cholesky_factor (width, factor);
}

/* Turns @direction towards two modes: halves the cloud along it, takes Fisher's discriminant
 * between the halves, and repeats. */
static ActFeatures
sharpen (const ActCloud *self, const Moments *moments, ActFeatures direction)
{
  g_autofree gboolean *sides = g_new (gboolean, self->n);
  double factor[ACT_N_FEATURES * ACT_N_FEATURES];
  double middle = act_inner (self->width, moments->mean.of, direction.of);

  if (!factor_with_ridge (moments, factor))
    return direction;
  for (guint round = 0; round < SHARPENINGS; round++) {
    for (guint i = 0; i < self->n; i++)
      sides[i] = act_inner (self->width, self->features[i].of, direction.of) > middle;
    ActHalves halves = act_cloud_halve (self, sides);
    direction = halves.between;
    act_cholesky_solve (self->width, factor, 1, direction.of);
    middle = (act_inner (self->width, halves.mean[0].of, direction.of)
              + act_inner (self->width, halves.mean[1].of, direction.of))
             / 2;
  }
  return direction;
}

/* A Gaussian of what is left of each trace's offsets once those along @across are taken out. */
static void
weigh (const ActCloud *self, const Moments *moments, const ActFeatures *across, double *weights)
{
  for (guint i = 0; i < self->n; i++) {
    ActFeatures rest = centred (moments, self->features[i]);
    const double *offsets = rest.of + ACT_FEATURE_LEFT;
    act_add_scaled (self->width, -act_inner (self->width, rest.of, across->of), across->of,
                    rest.of);
    weights[i] = act_inner (self->width - ACT_FEATURE_LEFT, offsets, offsets);
  }
  /* The mean is taken again without the outliers that swell it. */
  double mean = act_sum (self->n, weights) / self->n, capped = G_MINDOUBLE;
  for (guint i = 0; i < self->n; i++)
    capped += MIN (weights[i], 2 * mean) / self->n;
  for (guint i = 0; i < self->n; i++)
    weights[i] = exp (-weights[i] / capped);
}

guint
act_cloud_directions (const ActCloud *self, ActFeatures *directions, double *weights)
{
  Moments moments = { self->width };
  guint n = 0;

  measure_moments (self, &moments);
  directions[n++] = principal (&moments, ACT_FEATURE_LEFT);
  directions[n++] = principal (&moments, ACT_FEATURE_START);
  directions[n++] = (ActFeatures){ .of[ACT_FEATURE_LEFT] = 1 };
  directions[n++] = (ActFeatures){ .of[ACT_FEATURE_LEFT + ACT_MARKS - 1] = 1 };
  if (self->n >= MIN_TO_SHARPEN)
    directions[n++] = sharpen (self, &moments, directions[0]);
  if (self->width > ACT_FEATURE_UP)
    directions[n++] = principal (&moments, ACT_FEATURE_UP);
  weigh (self, &moments, &directions[0], weights);
  return n;
}
