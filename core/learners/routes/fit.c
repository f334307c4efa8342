#include "core/learners/routes/fit.h"
#include "core/base/vectorised.h"
#include <math.h>

/* Before its own tracks say otherwise, a corridor deviates by this share of its extent, or by the
 * scene's usual lane if that is less. The guess counts as so many tracks, and is so many times
 * wider for where they start and end. */
#define PRIOR_WIDTH 0.025
#define PRIOR_TRACKS 2.0
#define PRIOR_ENDS 4.0
#define MIN_WIDTH 0.001

/* Tracks go the same way if they keep within this share of the extent, beyond the spread already
 * seen. In a scene of narrow lanes it is so many of their deviations, down to a least share. */
#define SAME_WAY 0.1
#define SAME_WAY_LANES 30.0
#define MIN_SAME_WAY 0.04

/* People mill about where they set out and arrive, so the margin is wider at these end points. */
#define END_POINTS 8
#define END_LENIENCE 1.5

/* Their ends agree within this share of the extent, beyond the spread seen, up to a greatest. */
#define SAME_END 0.12
#define MAX_SAME_END 0.2

/* A detour leaves the line more steeply than changing lane does (this is the sine), and by several
 * times what the track otherwise keeps from it. */
#define DETOUR_SLOPE 0.7
#define DETOUR_RATIO 10.0

/* A track covers at least this share of its own length along a line that it follows. */
#define MIN_PROGRESS 0.6

/* Offsets along a whole track are so correlated that they count as this many, each a Student's t
 * with these degrees of freedom. Every few points suffice to measure them, and the ends are
 * among those. */
#define INDEPENDENT_OFFSETS 4.0
#define FREEDOM 5U
#define STRIDE 7
#define N_OFFSETS ((double) ACT_SHAPE_LAST / STRIDE + 1)

/* The odds that an end of a track is not its route's. They fall as a power of what is missing, in
 * units of this share of the track's extent: steeply, yet alike for all routes far longer. */
#define CUT_ODDS 0.05
#define CUT_SCALE 0.5
#define CUT_POWER 6.0

/* Those odds are the tail, so the usual scatter of an end is nearly Gaussian. */
#define END_FREEDOM 15U

/* Multiples of the margin for going the same way, and of the corridor's deviations and reach. */
static const struct {
  double margin, deviations, reach;
  gboolean may_be_short;
} TOLERANCES[] = {
  [ACT_FIT_WHOLE] = { 1, 2.5, 1, FALSE },
  [ACT_FIT_PART] = { 0.4, 2.5, 1, TRUE },
  [ACT_FIT_NEIGHBOUR] = { 1, 4, 1, FALSE },
  [ACT_FIT_LOOSE] = { 1, 2, 1.6, TRUE },
};

typedef struct {
  const ActCorridor *corridor;
  const ActShape *shape;
  ActFit fit;
  guint axes;
  double reach, limit; /* how far its start may be from the line, and any point from its side */
  double margin, prior, lane, rival;
  ActFoot feet[ACT_SHAPE_POINTS];
} Trial;

static double
prior_width (const ActCorridor *self, const ActScale *scale)
{
  double extent = self->line.extent;

  return scale->lane > 0 ? CLAMP (scale->lane, MIN_WIDTH * extent, PRIOR_WIDTH * extent)
                         : PRIOR_WIDTH * extent;
}

static double
shrink (const ActCorridor *self, double variance, double prior)
{
  return (self->n * variance + PRIOR_TRACKS * prior * prior) / (self->n - 1 + PRIOR_TRACKS);
}

double
act_corridor_expected_width (const ActCorridor *self, const ActScale *scale)
{
  return sqrt (shrink (self, self->width * self->width, prior_width (self, scale)));
}

/* Interpolates the features from @first, one for each mark, at @at steps along the line. */
static double
feature_at (const ActFeatures *features, guint first, double at)
{
  double place = CLAMP (at / ACT_MARK_SPACING, 0, ACT_MARKS - 1);
  guint m = MIN ((guint) place, ACT_MARKS - 2);
  const double *pair = &features->of[first + m];

  return pair[0] + (place - m) * (pair[1] - pair[0]);
}

double
act_corridor_deviation_at (const ActCorridor *self, double at)
{
  return sqrt (feature_at (&self->variance, ACT_FEATURE_LEFT, at)
               + feature_at (&self->variance, ACT_FEATURE_UP, at));
}

/* How much shorter than usual the shape is at the @end given as a feature. */
static double
shortfall (const Trial *self, guint end)
{
  double steps =
      end == ACT_FEATURE_START ? self->feet[0].at : ACT_SHAPE_LAST - self->feet[ACT_SHAPE_LAST].at;

  return steps * self->corridor->line.step - self->corridor->mean.of[end];
}

static gboolean
ends_agree (const Trial *self)
{
  double extent = self->corridor->line.extent;

  for (guint end = ACT_FEATURE_START; end <= ACT_FEATURE_END; end++) {
    double usual = SAME_END * extent + 2 * sqrt (self->corridor->variance.of[end]);
    double allowed = MIN (usual, MAX_SAME_END * extent);
    double missing = shortfall (self, end);
    if (missing < -allowed || (missing > allowed && !TOLERANCES[self->fit].may_be_short))
      return FALSE;
  }
  return TRUE;
}

static gboolean
makes_progress (const Trial *self)
{
  double covered = (self->feet[ACT_SHAPE_LAST].at - self->feet[0].at) * self->corridor->line.step;

  return covered >= MIN_PROGRESS * ACT_SHAPE_LAST * self->shape->step;
}

/* Whether most of the shape is nearer to the line than @distance. */
static gboolean
keeps_within (const Trial *self, double distance)
{
  guint near = 0;

  for (guint i = 0; i < ACT_SHAPE_POINTS; i++)
    near += self->feet[i].distance < distance;
  return near > ACT_SHAPE_POINTS / 3;
}

/* On average, as a track may stray for a while and still be on its route. */
static gboolean
stays_near (const Trial *self)
{
  double excess = 0;

  for (guint i = 0; i < ACT_SHAPE_POINTS; i += STRIDE) {
    const ActFoot *foot = &self->feet[i];
    double deviation = MAX (act_corridor_deviation_at (self->corridor, foot->at), self->lane);
    excess += foot->distance - TOLERANCES[self->fit].deviations * deviation;
  }
  return excess < N_OFFSETS * self->margin;
}

static gboolean
stays_close (const Trial *self)
{
  double step = MAX (self->shape->step, self->corridor->line.step), detour = 0;

  for (guint i = 0; i < ACT_SHAPE_POINTS; i++) {
    const ActFoot *foot = &self->feet[i], *before = &self->feet[i - (i > 0)];
    double spread =
        TOLERANCES[self->fit].deviations * act_corridor_deviation_at (self->corridor, foot->at);
    gboolean is_end = i < END_POINTS || i > ACT_SHAPE_LAST - END_POINTS;
    if (foot->distance > self->margin * (is_end ? END_LENIENCE : 1) + spread)
      return FALSE;
    if (fabs (foot->distance - before->distance) > DETOUR_SLOPE * self->shape->step)
      detour = MAX (detour, MAX (foot->distance, before->distance) - spread);
  }
  return detour < MAX (step, DETOUR_RATIO * self->lane)
         || !keeps_within (self, detour / DETOUR_RATIO);
}

/* Of Student's t, times @extent so that it has no unit. */
static double
density (double offset, double variance, guint freedom, double extent)
{
  double tail = 1 + offset * offset / (freedom * variance), power = 2 * G_PI * variance;

  for (guint i = 0; i <= freedom; i++)
    power *= tail;
  return extent / sqrt (power);
}

static double
likelihood (const Trial *self)
{
  const ActCorridor *corridor = self->corridor;
  double extent = self->shape->extent, across = 1, ends = 1;
  guint freedom = MIN (corridor->n + 1, FREEDOM);

  for (guint i = 0; i < ACT_SHAPE_POINTS; i += STRIDE)
    for (guint a = 0; a + 1 < self->axes; a++) {
      const ActFoot *foot = &self->feet[i];
      guint first = ACT_FEATURE_LEFT + a * ACT_MARKS;
      double offset = foot->offset[a] - feature_at (&corridor->mean, first, foot->at);
      double variance = feature_at (&corridor->variance, first, foot->at);
      across *= density (offset, shrink (corridor, variance, self->prior), freedom, extent);
    }
  for (guint end = ACT_FEATURE_START; end <= ACT_FEATURE_END; end++) {
    double missing = shortfall (self, end);
    double variance = shrink (corridor, corridor->variance.of[end], PRIOR_ENDS * self->prior);
    double cut = CUT_ODDS * pow (1 + fabs (missing) / (CUT_SCALE * extent), -CUT_POWER);
    ends *= density (missing, variance, MIN (corridor->n + 1, END_FREEDOM), extent) + cut;
  }
  return log (across + G_MINDOUBLE) * INDEPENDENT_OFFSETS / N_OFFSETS + log (ends);
}

static gboolean
follows (Trial *self, double at, guint stride)
{
  return act_shape_follow (&self->corridor->line, self->shape, at, self->limit, stride, self->feet)
         && makes_progress (self);
}

/* A few points rule out most lines, at a fraction of the cost of following them all. */
static double
try_from (Trial *self, guint index)
{
  double at =
      act_shape_project (&self->corridor->line, self->shape->points[0], index - 1.0, index).at;
  gboolean loose = self->fit == ACT_FIT_LOOSE;

  if (!follows (self, at, STRIDE) || !(loose ? stays_near (self) : ends_agree (self)))
    return -INFINITY;
  double score = likelihood (self);
  return score > self->rival && (loose || (follows (self, at, 1) && stays_close (self)))
             ? score
             : -INFINITY;
}

/* Tries each place among the first @n where the line passes the start, as it may loop. */
ACT_VECTORISED static double
try_starts (Trial *self, guint n)
{
  double squares[ACT_SHAPE_POINTS + 2], best = -INFINITY;
  guint64 places = 0;

  squares[0] = squares[n + 1] = INFINITY;
  for (guint i = 0; i < n; i++)
    squares[i + 1] = act_squared_distance (self->corridor->line.points[i], self->shape->points[0]);
  for (guint64 i = 0; i < n; i++)
    places |= (guint64) ((squares[i + 1] < squares[i]) & (squares[i + 1] <= squares[i + 2])
                         & (squares[i + 1] < self->reach * self->reach))
              << i;
  for (; places; places &= places - 1)
    best = fmax (best, try_from (self, __builtin_ctzll (places)));
  return best;
}

static gboolean
is_near (const ActCorridor *self, const ActShape *shape, guint point)
{
  return act_squared_distance (self->line.points[point], shape->points[point])
         < self->reach * self->reach;
}

double
act_corridor_fit (const ActCorridor *self, const ActShape *shape, ActFit fit, const ActScale *scale,
                  double weight, double rival)
{
  gboolean whole = !TOLERANCES[fit].may_be_short;
  double extent = self->line.extent, reach = self->reach * TOLERANCES[fit].reach;

  if (whole && !(is_near (self, shape, 0) && is_near (self, shape, ACT_SHAPE_LAST)))
    return -INFINITY;
  if (!act_shape_surrounds (&self->line, shape, reach))
    return -INFINITY;

  double lanes = scale->lane > 0 ? SAME_WAY_LANES * scale->lane : INFINITY;
  Trial trial;
  trial.corridor = self;
  trial.shape = shape;
  trial.fit = fit;
  double odds = log (weight);
  trial.rival = rival - odds;
  trial.reach = reach;
  trial.axes = scale->axes;
  trial.lane = MAX (self->width, scale->lane);
  trial.margin = TOLERANCES[fit].margin * CLAMP (lanes, MIN_SAME_WAY * extent, SAME_WAY * extent);
  trial.limit =
      fit == ACT_FIT_LOOSE
          ? reach
          : MIN (reach, END_LENIENCE * trial.margin + TOLERANCES[fit].deviations * self->widest);
  trial.prior = prior_width (self, scale);
  return try_starts (&trial, whole ? ACT_SHAPE_POINTS / 4 : ACT_SHAPE_POINTS) + odds;
}
