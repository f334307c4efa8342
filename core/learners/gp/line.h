/* A curve through state space as a table: the Gaussian of its tracks at evenly spaced stations.
 *
 * A place along a line, `at`, counts stations: from 0 to n - 1, and on past either end. */
#pragma once
#include "core/learners/gp/dimensions.h"
#include "core/track/vector.h"
G_BEGIN_DECLS

/* The columns of a station's row. A quantity is its mean, then one variance for all its axes. */
enum {
  ACT_CLOCK,     /* set by act_line_finish(): mean seconds of moving, from the first station */
  ACT_WAITED,    /* the same for standing */
  ACT_LOG_PEAK,  /* the same: log density, at the mean, of the chosen dimensions but position */
  ACT_LOG_WIDTH, /* the same: log of the deviation across the line */
  ACT_WEIGHT,    /* tracks, faded by age */
  ACT_COUNT,     /* tracks that the moments were measured on */
  ACT_STOPS,     /* the share of tracks that stand before the next station */
  ACT_DWELL,     /* mean seconds that a track stands there */
  ACT_POSITION,
  ACT_POSITION_VARIANCE = ACT_POSITION + ACT_MAX_AXES, /* on each axis across the line */
  ACT_HEADING,
  ACT_HEADING_VARIANCE = ACT_HEADING + ACT_MAX_AXES, /* likewise */
  ACT_SPEED,                                         /* the logarithm, standing left out */
  ACT_SPEED_VARIANCE,
  ACT_FIELDS, /* a mean and a variance for each chosen field */
  ACT_MAX_COLUMNS = ACT_FIELDS + 2 * ACT_MAX_FIELDS,
};

enum {
  ACT_QUANTITY_POSITION,
  ACT_QUANTITY_HEADING,
  ACT_QUANTITY_SPEED,
  ACT_QUANTITY_FIELDS
};

typedef struct {
  guint column, size; /* of the mean; the variance follows it */
} ActQuantity;

static inline ActQuantity
act_quantity (guint index)
{
  if (index < ACT_QUANTITY_SPEED)
    return (ActQuantity){ ACT_POSITION + index * (ACT_MAX_AXES + 1), ACT_MAX_AXES };
  return (ActQuantity){ ACT_SPEED + 2 * (index - ACT_QUANTITY_SPEED), 1 };
}

#define ACT_MAX_STATIONS 512

/* Reference-counted, and immutable once shared. */
typedef struct {
  guint n; /* 2 to %ACT_MAX_STATIONS */
  guint n_quantities, n_columns;
  double spacing;
  double rows[];
} ActLine;

ActLine *act_line_new (guint n, const ActDimensions *dimensions, double spacing);
ActLine *act_line_ref (ActLine *self);
void act_line_unref (ActLine *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActLine, act_line_unref)

/* Returns: (transfer full): a copy of @n stations, starting at @first */
ActLine *act_line_slice (const ActLine *self, guint first, guint n);

static inline double *
act_line_row (const ActLine *self, guint station)
{
  return (double *) self->rows + (gsize) station * self->n_columns;
}

static inline double
act_line_end (const ActLine *self)
{
  return self->n - 1;
}

/* The station before @at, short of the last. */
static inline guint
act_line_segment (const ActLine *self, double at)
{
  return at > 0 ? (guint) MIN (at, self->n - 2) : 0;
}

static inline const double *
act_line_nearest (const ActLine *self, double at)
{
  return act_line_row (self, at > 0 ? (guint) MIN (at + 0.5, self->n - 1) : 0);
}

/* The unit vector along the line at @station. */
static inline void
act_line_tangent (const ActLine *self, guint station, double *direction)
{
  act_direction (act_line_row (self, station - (station > 0)) + ACT_POSITION,
                 act_line_row (self, MIN (station + 1, self->n - 1)) + ACT_POSITION, direction);
}

/* Interpolates @n columns from @column on, which are held past either end. */
static inline void
act_line_read (const ActLine *self, double at, guint column, guint n, double *values)
{
  guint i = act_line_segment (self, at);
  const double *row = act_line_row (self, i) + column;
  act_blend (row, row + self->n_columns, CLAMP (at - i, 0, 1), n, values);
}

typedef struct {
  double at;
  double distance2; /* across the line, which is taken to run straight on past its ends */
} ActProjection;

/* The closest place to @position that can be reached downhill from @guess. */
static inline ActProjection
act_line_project (const ActLine *self, const double *position, double guess)
{
  guint i = act_line_segment (self, guess), last = self->n - 2;
  for (int heading = 0;; i += heading) {
    const double *from = act_line_row (self, i) + ACT_POSITION;
    double along[ACT_MAX_AXES], offset[ACT_MAX_AXES];
    act_subtract (from + self->n_columns, from, along);
    act_subtract (position, from, offset);
    double length2 = act_dot (along, along), reach = act_dot (offset, along);
    int wanted = reach > length2 && i < last ? 1 : reach < 0 && i > 0 ? -1 : 0;
    if (wanted != 0 && wanted != -heading) {
      heading = wanted;
      continue;
    }

    /* Being sent back the way it came means that it is outside a corner. */
    double share = wanted != 0 ? wanted > 0 : length2 > 0 ? reach / length2 : 0;
    double distance2 = act_dot (offset, offset) - share * (2 * reach - share * length2);
    return (ActProjection){ i + share, MAX (distance2, 0) };
  }
}

/* The same for an object going along @heading. One that cuts inside a hairpin bend is closest to
 * the leg that it has left, so the leg ahead is tried too. */
ActProjection act_line_follow (const ActLine *self, const double *position, const double *heading,
                               double guess);

/* The squared distance in @quantity between @row and the row @other, on which it has @place. */
static inline double
act_line_gap2 (const double *row, const double *other, guint quantity, ActProjection place)
{
  const double *x = row + act_quantity (quantity).column,
               *y = other + act_quantity (quantity).column;
  return quantity == ACT_QUANTITY_POSITION  ? place.distance2
         : quantity == ACT_QUANTITY_HEADING ? act_squared_distance (x, y)
                                            : (*x - *y) * (*x - *y);
}

/* The variance of a @quantity that tracks to come can be expected to have: the one measured, drawn
 * towards a prior while there are few tracks, and never finer than the table can resolve. */
double act_line_expected_variance (const ActLine *self, const double *row, guint quantity);

/* Replaces each measured variance with the expected one. */
void act_line_expect (ActLine *self);

/* Fills the columns that following a track needs. */
void act_line_finish (ActLine *self, const ActDimensions *dimensions);

/* Combines @row into @station, weighted by evidence (thesis, equations 3.8 and 3.9). Only its
 * offset across the line counts, so stations keep their spacing. */
void act_line_combine (ActLine *self, guint station, const double *row, guint axes);

/* Returns: (transfer full): one evenly spaced line through @n_rows @rows, laid out as @like */
ActLine *act_line_resample (const ActLine *like, const double *rows, guint n_rows, double spacing);

/* Rounds the measured columns to the digits that matter, so that they are written briefly. */
void act_line_round (ActLine *self);

void act_line_write (const ActLine *self, ActJsonWriter *json, const char *key);

/* Returns: (transfer full) (nullable): the line, or %NULL if @json failed */
ActLine *act_line_load (ActJsonReader *json, JsonObject *object, const ActDimensions *dimensions);

G_END_DECLS
