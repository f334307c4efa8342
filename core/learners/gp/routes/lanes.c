#include "core/learners/gp/routes/lanes.h"
#include "core/learners/gp/routes/valley.h"
#include <math.h>

/* The depth of valley, in standard errors, that parts two lanes and that keeps them apart. */
#define DEPTH_TO_PART 3.0
#define DEPTH_TO_KEEP 1.7

/* Lanes lie so many of their deviations apart at an end. Tracks that share both ends are one route
 * unless they are far apart at several marks, which changing lane early or late never makes them.
 */
#define APART 2.0
#define FAR_APART 6.0
#define FAR_MARKS 3

/* Deviations are taken to be at least this share of the extent, which is finer than marks are. */
#define FINEST 0.002

/* Ends that differ only along the way must differ by this share of the extent. */
#define OTHER_END 0.06

/* A cut confirms the lanes given if it leaves this share of each where it was. */
#define AGREEMENT 0.7

#define POWER_ITERATIONS 8
#define MAX_DIRECTIONS 6

typedef struct {
  double n[2];
  ActFeatures mean[2], variance; /* within a side */
} Halves;

static guint
count_features (const ActLanes *self)
{
  return ACT_FEATURE_LEFT + (self->axes - 1) * ACT_MARKS;
}

static double
project (const ActLanes *self, const ActFeatures *features, const ActFeatures *direction)
{
  double sum = 0;

  for (guint f = 0; f < count_features (self); f++)
    sum += features->of[f] * direction->of[f];
  return sum;
}

static Halves
measure_halves (const ActLanes *self, const gboolean *sides)
{
  Halves halves = { 0 };

  for (guint i = 0; i < self->n; i++) {
    ActFeatures *mean = &halves.mean[sides[i]];
    double share = 1 / ++halves.n[sides[i]];
    for (guint f = 0; f < count_features (self); f++) {
      double step = self->features[i].of[f] - mean->of[f];
      mean->of[f] += share * step;
      halves.variance.of[f] += (1 - share) * step * step / self->n;
    }
  }
  return halves;
}

/* In deviations within a side. */
static double
separation (const ActLanes *self, const Halves *halves, guint feature)
{
  double finest = FINEST * self->extent;

  return fabs (halves->mean[1].of[feature] - halves->mean[0].of[feature])
         / sqrt (halves->variance.of[feature] + finest * finest);
}

static gboolean
are_distinct (const ActLanes *self, const Halves *halves, double apart)
{
  guint far = 0;

  for (guint f = ACT_FEATURE_START; f <= ACT_FEATURE_END; f++)
    if (separation (self, halves, f) > 2 * FAR_APART
        && fabs (halves->mean[1].of[f] - halves->mean[0].of[f]) > OTHER_END * self->extent)
      return TRUE;
  for (guint f = ACT_FEATURE_LEFT; f < count_features (self); f++) {
    guint mark = (f - ACT_FEATURE_LEFT) % ACT_MARKS;
    if ((mark == 0 || mark == ACT_MARKS - 1) && separation (self, halves, f) > apart)
      return TRUE;
    far += separation (self, halves, f) > FAR_APART;
  }
  return far >= FAR_MARKS;
}

/* The first principal component of the features from @first on, by power iteration. */
static ActFeatures
principal_direction (const ActLanes *self, const ActFeatures *covariance, guint first)
{
  ActFeatures direction = { 0 };
  guint widest = first;

  for (guint f = first; f < count_features (self); f++)
    widest = covariance[f].of[f] > covariance[widest].of[widest] ? f : widest;
  direction.of[widest] = 1;
  for (guint i = 0; i < POWER_ITERATIONS; i++) {
    ActFeatures before = direction;
    for (guint f = first; f < count_features (self); f++)
      direction.of[f] =
          project (self, &covariance[f], &before) / (covariance[widest].of[widest] + G_MINDOUBLE);
  }
  return direction;
}

static void
measure_covariance (const ActLanes *self, ActFeatures *covariance)
{
  ActFeatures mean = { 0 };
  guint width = count_features (self);

  for (guint i = 0; i < self->n; i++) {
    double share = 1.0 / (i + 1), step[ACT_N_FEATURES];
    for (guint f = 0; f < width; f++) {
      step[f] = self->features[i].of[f] - mean.of[f];
      mean.of[f] += share * step[f];
    }
    for (guint f = 0; f < width; f++)
      for (guint g = 0; g < width; g++)
        covariance[f].of[g] += (1 - share) * step[f] * step[g];
  }
}

/* Where lanes may show: in the widest variation with and without the ends, and across each end. */
static guint
list_directions (const ActLanes *self, ActFeatures *directions)
{
  ActFeatures covariance[ACT_N_FEATURES] = { 0 };

  measure_covariance (self, covariance);
  directions[0] = principal_direction (self, covariance, ACT_FEATURE_LEFT);
  directions[1] = principal_direction (self, covariance, ACT_FEATURE_START);
  directions[2].of[ACT_FEATURE_LEFT] = 1;
  directions[3].of[ACT_FEATURE_LEFT + ACT_MARKS - 1] = 1;
  if (self->axes < 3)
    return 4;
  directions[4] = principal_direction (self, covariance, ACT_FEATURE_UP);
  return 5;
}

/* Cuts at the deepest valley along @direction, between the means of @given if there are any. */
static double
cut (const ActLanes *self, const ActFeatures *direction, const Halves *given, gboolean *sides)
{
  g_autofree double *values = g_new (double, self->n);
  double first = given ? project (self, &given->mean[0], direction) : -INFINITY;
  double second = given ? project (self, &given->mean[1], direction) : INFINITY;

  for (guint i = 0; i < self->n; i++)
    values[i] = project (self, &self->features[i], direction);
  ActValley valley = act_valley_find (values, self->n, MIN (first, second), MAX (first, second));
  for (guint i = 0; i < self->n; i++)
    sides[i] = (values[i] > valley.at) == (second > first);
  return valley.depth;
}

static gboolean
agrees (const ActLanes *self, const Halves *given, const gboolean *sides)
{
  guint kept[2] = { 0 };

  for (guint i = 0; i < self->n; i++)
    kept[sides[i]] += sides[i] == self->sides[i];
  return kept[0] >= AGREEMENT * given->n[0] && kept[1] >= AGREEMENT * given->n[1];
}

/* Adopts the best cut that is deeper than @depth. Returns: whether there was one */
static gboolean
cut_best (ActLanes *self, const Halves *given, double depth)
{
  g_autofree gboolean *sides = g_new (gboolean, self->n);
  g_autofree gboolean *best = NULL;
  ActFeatures directions[MAX_DIRECTIONS] = { 0 };
  guint n = list_directions (self, directions);

  for (guint f = 0; given && f < count_features (self); f++)
    directions[n].of[f] = given->mean[1].of[f] - given->mean[0].of[f];
  for (guint d = 0; d < n + (given != NULL); d++) {
    double found = cut (self, &directions[d], given, sides);
    if (found <= depth || (given && !agrees (self, given, sides)))
      continue;
    Halves halves = measure_halves (self, sides);
    if (!are_distinct (self, &halves, given ? APART / 2 : APART))
      continue;
    depth = found;
    g_free (best);
    best = g_memdup2 (sides, self->n * sizeof *sides);
  }
  if (best)
    memcpy (self->sides, best, self->n * sizeof *best);
  return best != NULL;
}

gboolean
act_lanes_find (ActLanes *self)
{
  return cut_best (self, NULL, DEPTH_TO_PART);
}

gboolean
act_lanes_confirm (ActLanes *self)
{
  Halves given = measure_halves (self, self->sides);

  return cut_best (self, &given, DEPTH_TO_KEEP);
}
