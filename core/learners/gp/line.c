#include "core/learners/gp/line.h"
#include <string.h>

/* The largest size of any number in a table; its square is still finite. */
#define MAX_VALUE 1e100

static ActLine *
allocate (guint n, guint n_quantities, double spacing)
{
  guint n_columns = act_quantity (n_quantities).column;
  ActLine *self = g_atomic_rc_box_alloc0 (sizeof *self + (gsize) n * n_columns * sizeof (double));
  *self = (ActLine){ n, n_quantities, n_columns, spacing };
  return self;
}

ActLine *
act_line_new (guint n, const ActDimensions *dimensions, double spacing)
{
  return allocate (n, ACT_QUANTITY_FIELDS + dimensions->n_fields, spacing);
}

ActLine *
act_line_ref (ActLine *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
act_line_unref (ActLine *self)
{
  g_atomic_rc_box_release (self);
}

ActLine *
act_line_slice (const ActLine *self, guint first, guint n)
{
  ActLine *slice = allocate (n, self->n_quantities, self->spacing);
  memcpy (slice->rows, act_line_row (self, first), (gsize) n * self->n_columns * sizeof (double));
  return slice;
}

/* Whether @segment runs within about 60 degrees of @heading. */
static gboolean
runs_along (const ActLine *self, guint segment, const double *heading)
{
  const double *from = act_line_row (self, segment) + ACT_POSITION;
  double along[ACT_MAX_AXES];
  act_subtract (from + self->n_columns, from, along);
  return act_dot (along, heading) > self->spacing / 2;
}

ActProjection
act_line_follow (const ActLine *self, const double *position, const double *heading, double guess)
{
  const guint longest_bend = 12; /* stations */
  ActProjection near = act_line_project (self, position, guess);
  guint first = act_line_segment (self, near.at);
  for (guint i = first; i < MIN (first + longest_bend, self->n - 1); i++) {
    if (!runs_along (self, i, heading))
      continue;
    ActProjection ahead = i == first ? near : act_line_project (self, position, i + 1);
    return ahead.distance2 < 4 * near.distance2 ? ahead : near;
  }
  return near;
}

double
act_line_expected_variance (const ActLine *self, const double *row, guint quantity)
{
  /* Deviations. A lane is about a fiftieth as wide as a way through a scene is long; heading is in
   * radians; speeds and fields are relative. */
  static const struct {
    double prior, least;
  } deviations[] = { { 0.8, 0.08 }, { 0.25, 0.06 }, { 0.3, 0.04 }, { 0.1, 0.01 } };

  ActQuantity where = act_quantity (quantity);
  double unit = quantity == ACT_QUANTITY_POSITION ? self->spacing
                : quantity >= ACT_QUANTITY_FIELDS ? fabs (row[where.column]) + 1e-6
                                                  : 1;
  double prior = unit * deviations[MIN (quantity, ACT_QUANTITY_FIELDS)].prior;
  double least = unit * deviations[MIN (quantity, ACT_QUANTITY_FIELDS)].least;

  /* The prior is a rough guess, so it counts for less the more tracks there are. */
  double count = MAX (row[ACT_COUNT], 1), prior_count = 4 / (count + 1);
  double variance = (count * row[where.column + where.size] + prior_count * prior * prior)
                    / (count - 1 + prior_count);
  return MAX (variance, least * least);
}

void
act_line_expect (ActLine *self)
{
  for (guint i = 0; i < self->n; i++) {
    double *row = act_line_row (self, i);
    for (guint q = 0; q < self->n_quantities; q++)
      row[act_quantity (q).column + act_quantity (q).size] =
          act_line_expected_variance (self, row, q);
  }
}

void
act_line_finish (ActLine *self, const ActDimensions *dimensions)
{
  double clock = 0, waited = 0;
  for (guint i = 0; i < self->n; i++) {
    double *row = act_line_row (self, i);

    /* A speed is log-normal, so the mean of its inverse is exp(variance / 2 - mean). */
    if (i > 0) {
      const double *before = row - self->n_columns;
      clock +=
          act_distance (before + ACT_POSITION, row + ACT_POSITION)
          * exp (MIN (row[ACT_SPEED_VARIANCE], 1) / 2 - (before[ACT_SPEED] + row[ACT_SPEED]) / 2);
      waited += before[ACT_DWELL];
    }
    row[ACT_CLOCK] = clock;
    row[ACT_WAITED] = waited;

    double volume = dimensions->speed ? row[ACT_SPEED_VARIANCE] : 1;
    for (guint k = 1; k < dimensions->axes && dimensions->heading; k++)
      volume *= row[ACT_HEADING_VARIANCE];
    row[ACT_LOG_PEAK] = -log (volume) / 2;
    row[ACT_LOG_WIDTH] = log (row[ACT_POSITION_VARIANCE]) / 2;
  }
}

void
act_line_combine (ActLine *self, guint station, const double *row, guint axes)
{
  double *into = act_line_row (self, station), forwards[ACT_MAX_AXES];
  act_line_tangent (self, station, forwards);

  into[ACT_WEIGHT] += row[ACT_WEIGHT];
  into[ACT_COUNT] += row[ACT_COUNT];
  double share = into[ACT_WEIGHT] > 0 ? row[ACT_WEIGHT] / into[ACT_WEIGHT] : 0;
  act_blend (into + ACT_STOPS, row + ACT_STOPS, share, 2, into + ACT_STOPS);

  for (guint q = 0; q < self->n_quantities; q++) {
    ActQuantity where = act_quantity (q);
    double *mean = into + where.column, gap[ACT_MAX_AXES] = { 0 };
    for (guint k = 0; k < where.size; k++)
      gap[k] = row[where.column + k] - mean[k];
    double along = q == ACT_QUANTITY_POSITION ? act_dot (gap, forwards) : 0;
    for (guint k = 0; k < where.size; k++) {
      gap[k] -= along * forwards[k];
      mean[k] += share * gap[k];
    }
    double between = act_dot (gap, gap) / (where.size > 1 ? axes - 1 : 1);
    mean[where.size] +=
        share * (row[where.column + where.size] - mean[where.size] + (1 - share) * between);
  }
}

ActLine *
act_line_resample (const ActLine *like, const double *rows, guint n_rows, double spacing)
{
  guint width = like->n_columns;
  g_autofree double *along = g_new0 (double, n_rows);
  for (gsize i = 1; i < n_rows; i++) {
    const double *position = rows + i * width + ACT_POSITION;
    along[i] = along[i - 1] + act_distance (position - width, position);
  }

  double length = along[n_rows - 1];
  guint n = (guint) CLAMP (round (length / spacing) + 1, 2, ACT_MAX_STATIONS);
  ActLine *self = allocate (n, like->n_quantities, length > 0 ? length / (n - 1) : spacing);
  for (gsize station = 0, i = 0; station < n; station++) {
    double wanted = length * (double) station / (n - 1);
    while (i + 2 < n_rows && along[i + 1] < wanted)
      i++;
    double gap = along[i + 1] - along[i];
    act_blend (rows + i * width, rows + (i + 1) * width,
               gap > 0 ? MIN ((wanted - along[i]) / gap, 1) : 0, width,
               act_line_row (self, station));
  }
  return self;
}

/* @value to the decimal place of the third digit of @scale. */
static double
round_like (double value, double scale)
{
  int place = scale > 0 ? (int) floor (log10 (scale)) - 2 : 0;
  double unit = pow (10, abs (CLAMP (place, -100, 100)));
  return (place < 0 ? round (value * unit) / unit : round (value / unit) * unit) + 0.0;
}

void
act_line_round (ActLine *self)
{
  for (guint i = 0; i < self->n; i++) {
    double *row = act_line_row (self, i);
    for (guint c = ACT_WEIGHT; c < self->n_columns; c++) {
      gboolean position = c >= ACT_POSITION && c < ACT_POSITION_VARIANCE;
      gboolean motion = (c >= ACT_HEADING && c < ACT_HEADING_VARIANCE) || c == ACT_SPEED;
      gboolean field = c >= ACT_FIELDS;
      if (!field && row[c] != 0)
        row[c] = round_like (row[c], position ? self->spacing : motion ? 0.1 : row[c]);
    }
  }
}

void
act_line_write (const ActLine *self, ActJsonWriter *json, const char *key)
{
  guint width = self->n_columns - ACT_WEIGHT;
  act_json_begin_object (json, key, ACT_JSON_INLINE);
  act_json_put_integer (json, "stations", self->n);
  act_json_put_number (json, "spacing", self->spacing);
  act_json_begin_array (json, "rows", ACT_JSON_INLINE);
  for (guint i = 0; i < self->n * width; i++)
    act_json_put_number (json, NULL, act_line_row (self, i / width)[ACT_WEIGHT + i % width]);
  act_json_end_array (json);
  act_json_end_object (json);
}

static gboolean
is_sound (const ActLine *self, const double *row)
{
  for (guint q = 0; q < self->n_quantities; q++)
    if (row[act_quantity (q).column + act_quantity (q).size] < 0)
      return FALSE;
  return row[ACT_WEIGHT] >= 0 && row[ACT_COUNT] >= 0 && row[ACT_STOPS] >= 0 && row[ACT_STOPS] <= 1
         && row[ACT_DWELL] >= 0 && fabs (row[ACT_SPEED]) < log (MAX_VALUE);
}

ActLine *
act_line_load (ActJsonReader *json, JsonObject *object, const ActDimensions *dimensions)
{
  guint n = act_json_get_integer (json, object, "stations", 2, ACT_MAX_STATIONS);
  double spacing = act_json_get_number (json, object, "spacing", 1 / MAX_VALUE, MAX_VALUE);
  g_autoptr (ActLine) self = act_line_new (n, dimensions, spacing);

  gsize width = self->n_columns - ACT_WEIGHT;
  g_autofree double *values = g_new0 (double, n *width);
  act_json_get_numbers (json, object, "rows", -MAX_VALUE, MAX_VALUE, values, n * width);
  for (guint i = 0; i < n; i++) {
    memcpy (act_line_row (self, i) + ACT_WEIGHT, values + i * width, width * sizeof *values);
    act_json_require (json, is_sound (self, act_line_row (self, i)), "a station is out of range");
  }
  return json->error ? NULL : g_steal_pointer (&self);
}
