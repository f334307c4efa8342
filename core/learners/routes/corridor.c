#include "core/learners/routes/corridor.h"
#include "core/math/linear.h"
#include <math.h>

/* Members averaged into the line. The mean of the marks corrects what so few leave. */
#define LINE_MEMBERS 6

/* Steps of the line within which to look for an end mark, and for one between the ends. */
#define END_SEARCH 16
#define MARK_SEARCH 3

/* The share of its extent that no corridor exceeds on either side. */
#define MAX_REACH 0.3

/* A full covariance takes this many traces, and this share of the squared width on its diagonal.
 * The density is Student's t, and says nothing beyond this mean square of deviations. */
#define MIN_FOR_COVARIANCE 24
#define RIDGE 0.1
#define OUTLIER 5.0
#define FREEDOM 20.0

/* The member nearest to the mean of all marks. */
static guint
find_typical (const ActTrace *traces, guint n, const ActScale *scale)
{
  double marks[ACT_MARKS][ACT_MAX_AXES], mean[ACT_MARKS][ACT_MAX_AXES] = { 0 }, least = INFINITY;
  guint typical = 0;

  for (guint i = 0; i < n; i++) {
    act_trace_get_marks (&traces[i], scale, marks);
    for (guint m = 0; m < ACT_MARKS; m++)
      for (guint a = 0; a < ACT_MAX_AXES; a++)
        mean[m][a] += (marks[m][a] - mean[m][a]) / (i + 1);
  }
  for (guint i = 0; i < n; i++) {
    if (!traces[i].path)
      continue;
    double sum = 0;
    act_trace_get_marks (&traces[i], scale, marks);
    for (guint m = 0; m < ACT_MARKS; m++)
      sum += act_squared_distance (marks[m], mean[m]);
    /* Two traces are equally near their mean; rounding must not choose. */
    if (sum < least * (1 - 1e-6) || !traces[typical].path) {
      least = sum;
      typical = i;
    }
  }
  return typical;
}

/* Averages members across the typical one. Averaging by arc length would round the corners. */
static void
draw_line (ActCorridor *self, const ActTrace *traces)
{
  const ActShape *typical = traces[self->typical].shape;
  double points[ACT_SHAPE_POINTS][ACT_MAX_AXES];
  guint count = 1;

  memcpy (points, typical->points, sizeof points);
  for (guint i = self->n; i-- > 0 && count < LINE_MEMBERS;) {
    const ActShape *shape = traces[i].shape;
    ActFoot feet[ACT_SHAPE_POINTS];
    if (!shape || shape == typical)
      continue;
    double start = act_shape_project (shape, typical->points[0], 0, END_SEARCH).at;
    if (!act_shape_follow (shape, typical, start, MAX_REACH * typical->extent, 1, feet))
      continue;
    count++;
    for (guint k = 0; k < ACT_SHAPE_POINTS; k++) {
      double foot[ACT_MAX_AXES];
      act_shape_position (shape, feet[k].at, foot);
      for (guint a = 0; a < ACT_MAX_AXES; a++)
        points[k][a] += (foot[a] - points[k][a]) / count;
    }
  }
  act_shape_from_points (&self->line, points, ACT_SHAPE_POINTS);
}

ActFeatures
act_corridor_describe (const ActCorridor *self, const ActTrace *trace, const ActScale *scale)
{
  const ActShape *line = &self->line;
  double marks[ACT_MARKS][ACT_MAX_AXES];
  ActFoot feet[ACT_MARKS], *last = &feet[ACT_MARKS - 1];
  ActFeatures features;

  act_trace_get_marks (trace, scale, marks);
  feet[0] = act_shape_project (line, marks[0], 0, END_SEARCH);
  *last =
      act_shape_project (line, marks[ACT_MARKS - 1], ACT_SHAPE_LAST - END_SEARCH, ACT_SHAPE_LAST);
  for (guint m = 1; m + 1 < ACT_MARKS; m++) {
    double at = feet[0].at + (last->at - feet[0].at) * m / (ACT_MARKS - 1);
    feet[m] = act_shape_project (line, marks[m], at - MARK_SEARCH, at + MARK_SEARCH);
  }
  features.of[ACT_FEATURE_START] = feet[0].at * line->step;
  features.of[ACT_FEATURE_END] = (ACT_SHAPE_LAST - last->at) * line->step;
  for (guint m = 0; m < ACT_MARKS; m++) {
    features.of[ACT_FEATURE_LEFT + m] = feet[m].offset[0];
    features.of[ACT_FEATURE_UP + m] = feet[m].offset[1];
  }
  return features;
}

/* Welford's running moments. The covariance is left in `factor`. */
static void
measure_spread (ActCorridor *self, const ActTrace *traces, const ActScale *scale)
{
  guint n = self->n_features;

  for (guint i = 0; i < self->n; i++) {
    ActFeatures step = act_corridor_describe (self, &traces[i], scale);
    double share = 1.0 / (i + 1);
    act_add_scaled (n, -1, self->mean.of, step.of);
    act_add_scaled (n, share, step.of, self->mean.of);
    for (guint f = 0; f < n; f++)
      act_add_scaled (n, (1 - share) / self->n * step.of[f], step.of, self->factor + (gsize) f * n);
  }
  for (guint f = 0; f < n; f++)
    self->variance.of[f] = self->factor[f * n + f];
}

static gboolean
factor_covariance (ActCorridor *self)
{
  guint n = self->n_features;

  for (guint f = 0; f < n; f++)
    self->factor[f * n + f] += RIDGE * self->width * self->width;
  return act_cholesky_factor (n, self->factor);
}

double
act_corridor_density (const ActCorridor *self, const ActTrace *trace, const ActScale *scale)
{
  guint n = self->n_features;
  double log_root = 0;

  if (!self->is_factored)
    return NAN;

  ActFeatures white = act_corridor_describe (self, trace, scale);
  act_add_scaled (n, -1, self->mean.of, white.of);
  act_cholesky_whiten (n, self->factor, 1, white.of);
  for (guint f = 0; f < n; f++)
    log_root += log (self->factor[f * n + f] / scale->grid);

  double square = act_inner (n, white.of, white.of);
  return square < OUTLIER * n ? -log_root - (FREEDOM + n) / 2 * log1p (square / FREEDOM) : NAN;
}

/* The width is the median over the marks, as ends fan out. */
static void
measure_width (ActCorridor *self)
{
  const ActFeatures *variance = &self->variance;
  double sorted[ACT_MARKS];

  for (guint m = 0; m < ACT_MARKS; m++) {
    double across = variance->of[ACT_FEATURE_LEFT + m] + variance->of[ACT_FEATURE_UP + m];
    guint i = m;
    for (; i > 0 && sorted[i - 1] > across; i--)
      sorted[i] = sorted[i - 1];
    sorted[i] = across;
  }
  self->width = sqrt (sorted[ACT_MARKS / 2]);
  self->widest = sqrt (sorted[ACT_MARKS - 1]);
}

ActCorridor *
act_corridor_new (const ActTrace *traces, guint n, const ActScale *scale)
{
  gsize n_features = ACT_FEATURE_LEFT + (scale->axes - 1) * ACT_MARKS;
  ActCorridor *self =
      g_atomic_rc_box_alloc0 (sizeof *self + n_features * n_features * sizeof (double));

  self->n = n;
  self->n_features = n_features;
  self->typical = find_typical (traces, n, scale);
  draw_line (self, traces);
  measure_spread (self, traces, scale);
  measure_width (self);
  self->is_factored = n >= MIN_FOR_COVARIANCE && factor_covariance (self);
  self->reach = MAX_REACH * self->line.extent;
  return self;
}

ActCorridor *
act_corridor_ref (ActCorridor *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
act_corridor_unref (ActCorridor *self)
{
  g_atomic_rc_box_release (self);
}
