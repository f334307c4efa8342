#include "core/learners/routes/lanes.h"
#include "core/learners/routes/valley.h"
#include "core/math/linear.h"
#include <math.h>

/* The depth of valley, in standard errors, that parts two lanes and that keeps them apart. */
#define DEPTH_TO_PART 3.6
#define DEPTH_TO_KEEP 2.2

/* Lanes lie so many of their deviations apart at a few marks, one of them an end. Tracks that share
 * both ends must be far apart there, which changing lane early or late never makes them. */
#define APART 2.0
#define FAR_APART 6.0
#define MIN_MARKS 3

/* Differences below this share of the extent are lost in the rounding of marks. */
#define FINEST 0.002

/* Ends that differ only along the way must differ by this share of the extent. */
#define OTHER_END 0.06

/* A cut confirms the lanes given if it leaves this share of each where it was. */
#define AGREEMENT 0.7

/* In deviations within a side. */
static double
separation (const ActLanes *self, const ActHalves *halves, guint feature)
{
  double finest = FINEST * self->extent;

  return fabs (halves->between.of[feature]) / sqrt (halves->variance.of[feature] + finest * finest);
}

static gboolean
are_distinct (const ActLanes *self, const gboolean *sides, double apart)
{
  ActHalves halves = act_cloud_halve (&self->cloud, sides);
  guint far = 0, marks = 0;
  gboolean at_end = FALSE;

  for (guint f = ACT_FEATURE_START; f <= ACT_FEATURE_END; f++)
    if (separation (self, &halves, f) > 2 * FAR_APART
        && fabs (halves.between.of[f]) > OTHER_END * self->extent)
      return TRUE;
  for (guint f = ACT_FEATURE_LEFT; f < self->cloud.width; f++) {
    guint mark = (f - ACT_FEATURE_LEFT) % ACT_MARKS;
    double gap = separation (self, &halves, f);
    at_end |= (mark == 0 || mark == ACT_MARKS - 1) && gap > apart;
    marks += gap > apart;
    far += gap > FAR_APART;
  }
  return (at_end && marks >= MIN_MARKS) || far >= MIN_MARKS;
}

/* Cuts at the deepest valley along @direction, between the means of @given if there are any. */
static double
cut (const ActLanes *self, const double *direction, const double *weights, const ActHalves *given,
     gboolean *sides)
{
  const ActCloud *cloud = &self->cloud;
  g_autofree double *values = g_new (double, cloud->n);
  double first = given ? act_inner (cloud->width, given->mean[0].of, direction) : -INFINITY;
  double second = given ? act_inner (cloud->width, given->mean[1].of, direction) : INFINITY;
  double resolution = FINEST * self->extent * sqrt (act_inner (cloud->width, direction, direction));

  for (guint i = 0; i < cloud->n; i++)
    values[i] = act_inner (cloud->width, cloud->features[i].of, direction);
  ActValley valley = act_valley_find (&(ActValleySearch){
      cloud->n, values, weights, resolution, MIN (first, second), MAX (first, second) });
  for (guint i = 0; i < cloud->n; i++)
    sides[i] = (values[i] > valley.at) == (second > first);
  return valley.depth;
}

static gboolean
agrees (const ActLanes *self, const ActHalves *given, const gboolean *sides)
{
  guint kept[2] = { 0 };

  for (guint i = 0; i < self->cloud.n; i++)
    kept[sides[i]] += sides[i] == self->sides[i];
  return kept[0] >= AGREEMENT * given->n[0] && kept[1] >= AGREEMENT * given->n[1];
}

/* Adopts the best cut that is deeper than @depth. Returns: whether there was one */
static gboolean
cut_best (ActLanes *self, const ActHalves *given, double depth)
{
  gsize size = self->cloud.n * sizeof *self->sides;
  g_autofree gboolean *sides = g_malloc (size);
  g_autofree gboolean *best = g_memdup2 (self->sides, size);
  g_autofree double *weights = g_new (double, self->cloud.n);
  ActFeatures directions[ACT_MAX_DIRECTIONS + 1];
  guint n = act_cloud_directions (&self->cloud, directions, weights);
  double deepest = depth;

  if (given)
    directions[n++] = given->between;
  for (guint d = 0; d < n; d++) {
    double found = cut (self, directions[d].of, weights, given, sides);
    if (found > deepest + 1e-6 && (!given || agrees (self, given, sides))
        && are_distinct (self, sides, given ? APART / 2 : APART)) {
      deepest = found;
      memcpy (best, sides, size);
    }
  }
  memcpy (self->sides, best, size);
  return deepest > depth;
}

gboolean
act_lanes_find (ActLanes *self)
{
  return cut_best (self, NULL, DEPTH_TO_PART);
}

gboolean
act_lanes_confirm (ActLanes *self)
{
  ActHalves given = act_cloud_halve (&self->cloud, self->sides);

  return cut_best (self, &given, DEPTH_TO_KEEP);
}
