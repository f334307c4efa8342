#include "core/learners/gp/strand.h"
#include <stdlib.h>
#include <string.h>

/* Stations across a path's extent: enough to follow a turn at a junction. */
#define STATIONS_ACROSS 40

/* A member is left out where it strays this many deviations from the others. */
#define OUTLIER_DEVIATIONS 3.5

/* A point of a path from which the jitter has been taken. */
typedef struct {
  double at;       /* along the strand */
  double t, stood; /* seconds since the path began, in all and standing */
  double position[ACT_MAX_AXES];
  const float *fields;
} Stride;

static void
add_strides (GArray *strides, Stride to, double longest)
{
  Stride from = g_array_index (strides, Stride, strides->len - 1), between = to;
  guint n = (guint) MIN (ceil (sqrt (act_distance2 (from.position, to.position)) / longest),
                         ACT_MAX_STATIONS);
  for (guint i = 1; i <= n; i++) {
    between.t = from.t + (to.t - from.t) * i / n;
    act_blend (from.position, to.position, (double) i / n, ACT_MAX_AXES, between.position);
    g_array_append_val (strides, between);
  }
}

static Stride
stride_at (const ActPath *path, guint i)
{
  Stride stride = { .t = path->samples[i].t };
  stride.fields = path->n_fields ? path->fields + (gsize) i * path->n_fields : NULL;
  memcpy (stride.position, path->samples[i].position, sizeof stride.position);
  return stride;
}

static int
compare_doubles (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static double
slowness (const Stride *stride)
{
  return (stride[0].t - stride[-1].t)
         / sqrt (act_distance2 (stride[0].position, stride[-1].position));
}

/* Time beyond a crawl, by the path's own usual speed, was spent standing. */
static void
find_standing (Stride *strides, guint n)
{
  double some[9];
  for (guint i = 0; i < G_N_ELEMENTS (some); i++)
    some[i] = slowness (&strides[1 + (2 * i + 1) * (n - 1) / (2 * G_N_ELEMENTS (some))]);
  qsort (some, G_N_ELEMENTS (some), sizeof *some, compare_doubles);
  double crawl = ACT_STANDING_RATIO * some[G_N_ELEMENTS (some) / 2];

  for (guint i = 1; i < n; i++) {
    double seconds = strides[i].t - strides[i - 1].t, slow = slowness (&strides[i]);
    strides[i].stood = strides[i - 1].stood + (slow > crawl ? seconds * (1 - crawl / slow) : 0);
  }
}

/* Sets @strides to points of @path about @spacing apart. Returns whether it moved at all. */
static gboolean
pace (const ActPath *path, double spacing, GArray *strides)
{
  double shortest = MAX (spacing / 2, ACT_MOVE_NOISES * path->noise);
  Stride last = stride_at (path, 0);
  g_array_set_size (strides, 0);
  g_array_append_val (strides, last);
  for (guint i = 1; i < path->n; i++) {
    if (act_distance2 (last.position, path->samples[i].position) >= shortest * shortest) {
      last = stride_at (path, i);
      add_strides (strides, last, 1.5 * spacing);
    }
  }
  if (strides->len > 1)
    find_standing ((Stride *) strides->data, strides->len);
  return strides->len > 1;
}

/* The first line: the guide itself. */
static ActLine *
trace (const ActPath *guide, const ActDimensions *dimensions, GArray *strides)
{
  double spacing = MAX (act_path_extent (guide) / STATIONS_ACROSS, 2 * guide->noise);
  if (!(spacing > 0) || !pace (guide, spacing, strides))
    return NULL;

  g_autoptr (ActLine) points = act_line_new (strides->len, dimensions, spacing);
  for (guint i = 0; i < strides->len; i++)
    memcpy (act_line_row (points, i) + ACT_POSITION, g_array_index (strides, Stride, i).position,
            sizeof (double[ACT_MAX_AXES]));
  return act_line_resample (points, points->rows, points->n, spacing);
}

/* Where on @line a path begins, which may be part of the way along. A closed line passes the same
 * place twice, so there must be room for the rest of the path. */
static double
find_start (const ActLine *line, const Stride *strides, guint n)
{
  guint ahead = MIN (n - 1, 4), best = 0;
  double gap = sqrt (act_distance2 (strides[0].position, strides[ahead].position)) / line->spacing;
  double least = INFINITY;
  for (guint i = 0; i < line->n; i++) {
    double cost =
        act_distance2 (strides[0].position, act_line_row (line, i) + ACT_POSITION)
        + act_distance2 (strides[ahead].position, act_line_nearest (line, i + gap) + ACT_POSITION)
        + line->spacing * line->spacing * i / 4;
    if (cost < least) {
      least = cost;
      best = i;
    }
  }
  return best;
}

/* Places each stride along @line, never backwards. */
static void
align (const ActLine *line, Stride *strides, guint n)
{
  strides[0].at = act_line_project (line, strides[0].position, find_start (line, strides, n)).at;
  for (guint i = 1; i < n; i++) {
    double before = strides[i - 1].at;
    double at = act_line_project (line, strides[i].position, before + 1).at;
    strides[i].at = MAX (at, before);
  }
}

/* The path where it passes @at, held at its ends. @cursor only moves forwards. */
static Stride
passing (const Stride *strides, guint n, double at, guint *cursor)
{
  while (*cursor + 2 < n && strides[*cursor + 1].at < at)
    ++*cursor;
  const Stride *from = &strides[*cursor], *to = from + 1;
  double share = to->at > from->at ? CLAMP ((at - from->at) / (to->at - from->at), 0, 1) : 0;
  Stride stride = { .at = at, .fields = to->fields };
  stride.t = from->t + share * (to->t - from->t);
  stride.stood = from->stood + share * (to->stood - from->stood);
  act_blend (from->position, to->position, share, ACT_MAX_AXES, stride.position);
  return stride;
}

/* A row for one track at a station, from where it passed half a station before and after. */
static gboolean
describe (const Stride *before, const Stride *here, const Stride *after,
          const ActDimensions *dimensions, double *row)
{
  double length = act_direction (before->position, after->position, row + ACT_HEADING);
  double stood = after->stood - before->stood, moving = after->t - before->t - stood;
  if (!(length > 0 && moving > 0))
    return FALSE;

  memcpy (row + ACT_POSITION, here->position, sizeof here->position);
  row[ACT_SPEED] = log (length / moving);
  row[ACT_DWELL] = stood;
  row[ACT_STOPS] = stood > moving;
  for (guint f = 0; f < dimensions->n_fields; f++)
    if (isfinite (here->fields[dimensions->fields[f]]))
      row[ACT_FIELDS + 2 * f] = here->fields[dimensions->fields[f]];
  return TRUE;
}

/* Combines one member into @line, at every station of @guide that it passes. */
static void
add_member (ActLine *line, const ActLine *guide, GArray *paced, double weight,
            const ActDimensions *dimensions)
{
  Stride *strides = (Stride *) paced->data;
  guint n = paced->len, cursor = 0;
  align (guide, strides, n);

  double row[ACT_MAX_COLUMNS] = { [ACT_WEIGHT] = weight, [ACT_COUNT] = 1 };
  double first = MAX (ceil (strides[0].at - 0.25), 0);
  double last = MIN (floor (strides[n - 1].at + 0.25), act_line_end (guide));
  Stride after = passing (strides, n, first - 0.5, &cursor);
  for (guint i = (guint) MIN (first, guide->n); i <= last; i++) {
    Stride before = after, here = passing (strides, n, i, &cursor);
    after = passing (strides, n, i + 0.5, &cursor);

    const double *usual = act_line_row (guide, i);
    gboolean strays =
        usual[ACT_COUNT] > 0
        && act_distance2 (here.position, usual + ACT_POSITION)
               > OUTLIER_DEVIATIONS * OUTLIER_DEVIATIONS * (dimensions->axes - 1)
                     * act_line_expected_variance (guide, usual, ACT_QUANTITY_POSITION);
    if (!strays && describe (&before, &here, &after, dimensions, row))
      act_line_combine (line, i, row, dimensions->axes);
  }
}

/* Leaves out stations that no member passed, and evens the spacing again. */
static ActLine *
tidy (ActLine *line)
{
  guint n = 0;
  for (guint i = 0; i < line->n; i++)
    if (act_line_row (line, i)[ACT_COUNT] > 0)
      memmove (act_line_row (line, n++), act_line_row (line, i), line->n_columns * sizeof (double));
  return n > 1 ? act_line_resample (line, line->rows, n, line->spacing) : NULL;
}

static ActLine *
average (const ActLine *guide, const ActMember *members, guint n, const ActDimensions *dimensions,
         GArray *strides)
{
  g_autoptr (ActLine) line = act_line_new (guide->n, dimensions, guide->spacing);
  for (guint i = 0; i < line->n; i++)
    memcpy (act_line_row (line, i) + ACT_POSITION, act_line_row (guide, i) + ACT_POSITION,
            sizeof (double[ACT_MAX_AXES]));

  double total = 0;
  for (guint m = 0; m < n; m++)
    total += members[m].weight;
  for (guint m = 0; m < n; m++)
    if (pace (members[m].path, guide->spacing, strides))
      add_member (line, guide, strides, members[m].weight / total, dimensions);
  return tidy (line);
}

/* A variance from a few dozen tracks is rough, so each station borrows from its neighbours. */
static void
smooth_variances (ActLine *line)
{
  for (guint q = 0; q < line->n_quantities; q++) {
    guint column = act_quantity (q).column + act_quantity (q).size;
    double before = act_line_row (line, 0)[column];
    for (guint i = 0; i < line->n; i++) {
      double here = act_line_row (line, i)[column];
      act_line_row (line, i)[column] = (before + here + act_line_nearest (line, i + 1)[column]) / 3;
      before = here;
    }
  }
}

ActLine *
act_strand_measure (const ActPath *guide, const ActMember *members, guint n,
                    const ActDimensions *dimensions)
{
  g_autoptr (GArray) strides = g_array_sized_new (FALSE, FALSE, sizeof (Stride), 128);
  ActLine *line = trace (guide, dimensions, strides);

  /* The second pass aligns on the mean of the first, which is smoother than any one track. */
  for (guint pass = 0; line && pass < MIN (n, 2); pass++) {
    g_autoptr (ActLine) rough = line;
    line = average (rough, members, n, dimensions, strides);
  }
  if (line)
    smooth_variances (line);
  return line;
}
