#include "core/learners/gp/activity.h"
#include "core/learners/gp/weave.h"
#include "core/math/sgpus.h"

/* Support points are this many stations or widths apart, whichever is more. */
#define SUPPORT_GAP 2

/* An activity is fitted again when a mean has moved by this many deviations, or a variance by this
 * factor. */
#define MOVED_DEVIATIONS 0.3
#define MOVED_FACTOR 1.4

static guint
count_supports (const ActLine *line)
{
  double n = 1;
  for (guint i = 0; i < line->n; i++)
    n +=
        MIN (line->spacing / sqrt (act_line_row (line, i)[ACT_POSITION_VARIANCE]), 1) / SUPPORT_GAP;
  return (guint) CLAMP (n, ACT_SGPUS_MIN_POINTS, ACT_SGPUS_MAX_POINTS);
}

static ActGp *
fit_quantity (const ActLine *line, guint n, ActQuantity quantity)
{
  double means[ACT_SGPUS_MAX_POINTS * ACT_MAX_AXES], variances[2 * ACT_SGPUS_MAX_POINTS - 1];
  for (gsize i = 0; i < 2 * n - 1; i++) {
    double at = act_line_end (line) * (double) i / (2 * n - 2);
    act_line_read (line, at, quantity.column + quantity.size, 1, &variances[i]);
    if (i % 2 == 0)
      act_line_read (line, at, quantity.column, quantity.size, &means[i / 2 * quantity.size]);
  }
  return act_sgpus_fit (&(ActSgpusTarget){ n, quantity.size, means, variances }, NULL);
}

/* Replaces @quantity in @table with the posterior of @process. Where the process cannot follow a
 * sharp corner, what it misses by widens it. */
static void
compile_quantity (ActLine *table, ActQuantity quantity, const ActGp *process)
{
  double progress[ACT_MAX_STATIONS], means[ACT_MAX_STATIONS * ACT_MAX_AXES];
  double variances[ACT_MAX_STATIONS];
  for (guint i = 0; i < table->n; i++)
    progress[i] = i / act_line_end (table);
  act_gp_predict (process, table->n, progress, means, variances);

  for (guint i = 0; i < table->n; i++) {
    double *mean = act_line_row (table, i) + quantity.column, missed = 0;
    for (guint k = 0; k < quantity.size; k++) {
      double fitted = means[i * quantity.size + k];
      missed += (fitted - mean[k]) * (fitted - mean[k]);
      mean[k] = fitted;
    }
    mean[quantity.size] = MAX (variances[i], mean[quantity.size] / 4) + missed;
  }
}

ActActivity *
act_activity_new (ActLine *measured, const ActDimensions *dimensions)
{
  ActActivity *self = g_atomic_rc_box_new0 (ActActivity);
  self->measured = act_line_ref (measured);
  self->table = act_line_slice (measured, 0, measured->n);
  act_line_expect (self->table);
  guint n_supports = count_supports (self->table);

  /* A quantity that cannot be fitted keeps its measured moments. */
  for (guint q = 0; q < measured->n_quantities; q++) {
    g_autoptr (ActGp) process = fit_quantity (self->table, n_supports, act_quantity (q));
    if (process)
      compile_quantity (self->table, act_quantity (q), process);
    if (q == ACT_QUANTITY_POSITION)
      self->forward = g_steal_pointer (&process);
  }
  act_line_finish (self->table, dimensions);
  return self;
}

ActActivity *
act_activity_ref (ActActivity *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
activity_clear (gpointer data)
{
  ActActivity *self = data;
  act_line_unref (self->measured);
  act_line_unref (self->table);
  g_clear_pointer (&self->forward, act_gp_free);
}

void
act_activity_unref (ActActivity *self)
{
  g_atomic_rc_box_release_full (self, activity_clear);
}

gboolean
act_activity_still_fits (const ActActivity *self, const ActLine *measured)
{
  const ActLine *old = self->measured;
  double stretch = act_line_end (old) / act_line_end (measured), stops = 0, dwell = 0,
         old_dwell = 0;
  for (guint q = 0; q < old->n_quantities; q++) {
    double moved = 0, widened = 0;
    for (guint i = 0; i < measured->n; i++) {
      const double *row = act_line_row (measured, i);
      double was[ACT_MAX_COLUMNS] = { 0 };
      ActProjection place = act_line_project (old, row + ACT_POSITION, i * stretch);
      if (fabs (place.at - i * stretch) > 1)
        return FALSE;

      act_line_read (old, place.at, 0, old->n_columns, was);
      double variance = act_line_expected_variance (old, was, q);
      moved += act_line_gap2 (row, was, q, place) / variance / measured->n;
      widened +=
          fabs (log (act_line_expected_variance (measured, row, q) / variance)) / measured->n;
      stops += (row[ACT_STOPS] - was[ACT_STOPS]) / old->n_quantities;
      dwell += row[ACT_DWELL];
      old_dwell += was[ACT_DWELL];
    }
    if (moved > MOVED_DEVIATIONS * MOVED_DEVIATIONS || widened > log (MOVED_FACTOR))
      return FALSE;
  }
  double slack = 0.1 * act_line_row (self->table, old->n - 1)[ACT_CLOCK] * old->n_quantities;
  return fabs (stops) < 0.1 && fabs (dwell - old_dwell) < 0.2 * old_dwell + slack;
}

/* The forward process with its input and output changed round, at its support points. */
static ActGp *
invert (const ActGp *forward, double length)
{
  const ActGpData *data = act_gp_get_data (forward);
  double positions[ACT_SGPUS_MAX_POINTS * ACT_MAX_AXES], noise[ACT_SGPUS_MAX_POINTS];
  act_gp_predict (forward, data->n, data->inputs, positions, NULL);
  for (guint i = 0; i < data->n; i++)
    noise[i] = 1e-3;

  double reach = 2 * length / (data->n - 1);
  ActKernel kernel = { ACT_KERNEL_ISOTROPIC, ACT_MAX_AXES, 1, &reach };
  return act_gp_new (&(ActGpData){ kernel, data->n, 1, positions, data->inputs, noise }, NULL);
}

void
act_activity_locate (const ActActivity *self, const ActLine *other, ActProjection *places)
{
  double end = act_line_end (self->table);
  g_autoptr (ActGp) inverse =
      self->forward ? invert (self->forward, end * self->table->spacing) : NULL;
  for (guint i = 0; i < other->n; i++) {
    const double *position = act_line_row (other, i) + ACT_POSITION;
    double progress = 0.5;
    if (inverse)
      act_gp_predict (inverse, 1, position, &progress, NULL);
    places[i] = act_line_project (self->table, position, progress * end);
  }
}

static double
explained_share (const ActActivity *self, const ActActivity *by, const ActDimensions *dimensions)
{
  const ActLine *line = self->measured;
  ActProjection places[ACT_MAX_STATIONS];
  act_activity_locate (by, line, places);

  double sum = 0;
  for (guint i = 0; i < line->n; i++)
    if (places[i].at > -0.5 && places[i].at < by->table->n - 0.5)
      sum += exp (
          -act_weave_difference (line, act_line_row (line, i), by->measured, places[i], dimensions)
          / 2);
  return sum / line->n;
}

double
act_activity_similarity (const ActActivity *a, const ActActivity *b,
                         const ActDimensions *dimensions)
{
  return (explained_share (a, b, dimensions) + explained_share (b, a, dimensions)) / 2;
}
