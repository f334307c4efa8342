#include "core/learners/gp/strand.h"
#include "core/math/statistics.h"
#include <string.h>

/* Stations across a path's extent: enough to follow a turn at a junction. */
#define STATIONS_ACROSS 40

/* A member is left out where it strays this many deviations from the others. */
#define OUTLIER_DEVIATIONS 3.5

/* The most passes over the members, and the share of its variance that one must leave to earn
 * another. */
#define MAX_PASSES 5
#define STEEPLY 0.6

/* More than this share of the members reach each end of a line. */
#define END_SHARE 0.2

/* Stations. */
#define MARGIN 4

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
  guint n =
      (guint) MIN (ceil (act_distance (from.position, to.position) / longest), ACT_MAX_STATIONS);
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

static double
slowness (const Stride *stride)
{
  return (stride[0].t - stride[-1].t) / act_distance (stride[0].position, stride[-1].position);
}

/* Time beyond a crawl, by the path's own usual speed, was spent standing. */
static void
find_standing (Stride *strides, guint n)
{
  double some[9];
  for (guint i = 0; i < G_N_ELEMENTS (some); i++)
    some[i] = slowness (&strides[1 + (2 * i + 1) * (n - 1) / (2 * G_N_ELEMENTS (some))]);
  double crawl = ACT_STANDING_RATIO * act_median (some, G_N_ELEMENTS (some));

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
    if (act_squared_distance (last.position, path->samples[i].position) >= shortest * shortest) {
      last = stride_at (path, i);
      add_strides (strides, last, 1.5 * spacing);
    }
  }
  if (strides->len < 2)
    return FALSE;

  /* The last stride stretches to the very end. */
  Stride *final = &g_array_index (strides, Stride, strides->len - 1),
         end = stride_at (path, path->n - 1);
  if (act_squared_distance (final[-1].position, end.position)
      > act_squared_distance (final[-1].position, final->position))
    *final = end;
  find_standing ((Stride *) strides->data, strides->len);
  return TRUE;
}

/* Puts @station of @line a margin beyond @end, straight on from @inner. */
static void
extend (ActLine *line, guint station, guint end, guint inner)
{
  const double *from = act_line_row (line, end) + ACT_POSITION;
  double outwards[ACT_MAX_AXES];
  act_direction (act_line_row (line, inner) + ACT_POSITION, from, outwards);
  for (guint k = 0; k < ACT_MAX_AXES; k++)
    act_line_row (line, station)[ACT_POSITION + k] = from[k] + MARGIN * line->spacing * outwards[k];
}

/* The first line: the guide itself, with a margin for members that go further. */
static ActLine *
trace (const ActPath *guide, double usual_spacing, const ActDimensions *dimensions, GArray *strides)
{
  /* A short way gets finer stations, but not so fine that its every wobble is an activity. */
  double extent = act_path_extent (guide);
  double spacing = MAX (MAX (extent / STATIONS_ACROSS, 0.7 * usual_spacing), 2 * guide->noise);
  if (!(extent > 2 * spacing) || !pace (guide, spacing, strides))
    return NULL;

  g_autoptr (ActLine) points = act_line_new (strides->len + 2, dimensions, spacing);
  for (guint i = 0; i < strides->len; i++)
    memcpy (act_line_row (points, i + 1) + ACT_POSITION,
            g_array_index (strides, Stride, i).position, sizeof (double[ACT_MAX_AXES]));
  extend (points, 0, 1, MIN (strides->len, 4));
  extend (points, points->n - 1, points->n - 2, points->n - 1 - MIN (strides->len, 4));

  return act_line_resample (points, points->rows, points->n, spacing);
}

/* Where on @line a path begins, which may be part of the way along. A closed line passes the same
 * place twice, so there must be room for the rest of the path. */
static double
find_start (const ActLine *line, const Stride *strides, guint n)
{
  guint ahead = MIN (n - 1, 4), best = 0;
  double gap = act_distance (strides[0].position, strides[ahead].position) / line->spacing;
  double least = INFINITY;
  for (guint i = 0; i < line->n; i++) {
    double cost = act_squared_distance (strides[0].position, act_line_row (line, i) + ACT_POSITION)
                  + act_squared_distance (strides[ahead].position,
                                          act_line_nearest (line, i + gap) + ACT_POSITION)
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
    double before = strides[i - 1].at, heading[ACT_MAX_AXES];
    act_direction (strides[i - 1].position, strides[i].position, heading);
    double at = act_line_follow (line, strides[i].position, heading, before + 1).at;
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

/* Whether the member that has @row at @station is going the same way as @guide, and not straying.
 */
static gboolean
belongs (const ActLine *guide, guint station, const double *row, guint axes)
{
  const double *usual = act_line_row (guide, station);
  double forwards[ACT_MAX_AXES], reach2 = pow (STATIONS_ACROSS / 5.0 * guide->spacing, 2);
  act_line_tangent (guide, station, forwards);
  if (usual[ACT_COUNT] > 0)
    reach2 = pow (OUTLIER_DEVIATIONS, 2) * (axes - 1)
             * act_line_expected_variance (guide, usual, ACT_QUANTITY_POSITION);
  return act_dot (forwards, row + ACT_HEADING) > 0
         && act_squared_distance (row + ACT_POSITION, usual + ACT_POSITION) < reach2;
}

/* One stop may be spread over neighbouring stations, each of which then has a share of it. */
static double
stood_around (const Stride *strides, guint n, double at)
{
  guint cursor = 0;
  double before = passing (strides, n, at - 2.5, &cursor).stood;
  return passing (strides, n, at + 2.5, &cursor).stood - before;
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

    if (!describe (&before, &here, &after, dimensions, row)
        || !belongs (guide, i, row, dimensions->axes))
      continue;
    if (row[ACT_STOPS] > 0)
      row[ACT_STOPS] = row[ACT_DWELL] / stood_around (strides, n, i);
    act_line_combine (line, i, row, dimensions->axes);
  }
}

static gboolean
is_within (const ActLine *line, guint station, double from, double to, double least)
{
  return station + 0.5 > from && station - 0.5 < to
         && act_line_row (line, station)[ACT_COUNT] > least;
}

/* Keeps the stations that members passed between @from and @to, which need not be whole stations,
 * and evens the spacing again. An end that few of the @n_members reach would be a stray's. */
static ActLine *
crop (ActLine *line, double from, double to, guint n_members)
{
  guint n = 0, first = 0, last = line->n - 1;
  while (first < last && !is_within (line, first, from, to, n_members * END_SHARE))
    first++;
  while (last > first && !is_within (line, last, from, to, n_members * END_SHARE))
    last--;
  for (guint i = first; i <= last; i++)
    if (is_within (line, i, from, to, 0))
      memmove (act_line_row (line, n++), act_line_row (line, i), line->n_columns * sizeof (double));
  if (n < 2)
    return NULL;

  double *start = act_line_row (line, 0), *end = act_line_row (line, n - 1);
  for (guint k = 0; k < ACT_MAX_AXES; k++) {
    start[ACT_POSITION + k] += MAX (from - first, -1) * line->spacing * start[ACT_HEADING + k];
    end[ACT_POSITION + k] += MIN (to - last, 1) * line->spacing * end[ACT_HEADING + k];
  }
  return act_line_resample (line, line->rows, n, line->spacing);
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
  g_autofree double *starts = g_new (double, n), *ends = g_new (double, n);
  guint moved = 0;
  for (guint m = 0; m < n; m++) {
    if (!pace (members[m].path, guide->spacing, strides))
      continue;
    add_member (line, guide, strides, members[m].weight / total, dimensions);
    starts[moved] = g_array_index (strides, Stride, 0).at;
    ends[moved++] = g_array_index (strides, Stride, strides->len - 1).at;
  }
  return moved > 0 ? crop (line, act_median (starts, moved), act_median (ends, moved), moved)
                   : NULL;
}

/* Averages @column over each station and its neighbours, but leaves the ends. */
static void
smooth_column (ActLine *line, guint column)
{
  double before = act_line_row (line, 0)[column];
  for (guint i = 1; i + 1 < line->n; i++) {
    double *here = act_line_row (line, i) + column, was = *here;
    *here = (before + was + here[line->n_columns]) / 3;
    before = was;
  }
}

/* A variance from a few dozen tracks is rough, and so is a mean that is wide for their number. */
static void
smooth (ActLine *line)
{
  double roughness = 0;
  for (guint i = 0; i < line->n; i++)
    roughness +=
        sqrt (act_line_row (line, i)[ACT_POSITION_VARIANCE] / act_line_row (line, i)[ACT_COUNT])
        / line->spacing / line->n;
  for (guint pass = 1; pass <= MIN (8 * roughness, 8); pass++)
    for (guint k = 0; k < ACT_MAX_AXES; k++)
      smooth_column (line, ACT_POSITION + k);
  for (guint q = 0; q < line->n_quantities; q++)
    smooth_column (line, act_quantity (q).column + act_quantity (q).size);
}

/* The median by tracks, so that neither fragments nor a wild fix sets it. */
double
act_strand_usual_spacing (const ActGrouping *grouping)
{
  double (*extents)[2] = g_malloc_n (grouping->n_groups + 1, sizeof *extents), half = 0, usual = 0;
  for (guint g = 0; g < grouping->n_groups; g++) {
    extents[g][0] = act_path_extent (grouping->groups[g].members[0].path);
    extents[g][1] = grouping->groups[g].weight;
    half += extents[g][1] / 2;
  }
  qsort (extents, grouping->n_groups, sizeof *extents, act_compare_doubles);
  for (guint g = 0; g < grouping->n_groups && half > 0; g++) {
    usual = extents[g][0];
    half -= extents[g][1];
  }
  g_free (extents);
  return usual / STATIONS_ACROSS;
}

static double
mean_variance (const ActLine *line)
{
  double sum = 0;
  for (guint i = 0; i < line->n; i++)
    sum += act_line_row (line, i)[ACT_POSITION_VARIANCE];
  return sum / line->n;
}

ActLine *
act_strand_measure (const ActPath *guide, const ActMember *members, guint n, double usual_spacing,
                    const ActDimensions *dimensions)
{
  g_autoptr (GArray) strides = g_array_sized_new (FALSE, FALSE, sizeof (Stride), 128);
  ActLine *line = trace (guide, usual_spacing, dimensions, strides);

  /* The second pass aligns on the mean of the first, which is smoother than any one track. Strays
   * hide one another in the width that they make, so passes go on while that falls steeply. */
  for (guint pass = 0; line && pass < MIN (n, MAX_PASSES); pass++) {
    g_autoptr (ActLine) rough = line;
    line = average (rough, members, n, dimensions, strides);
    if (line && pass > 0 && mean_variance (line) > STEEPLY * mean_variance (rough))
      break;
  }
  if (!line)
    return NULL;
  g_autoptr (ActLine) mean = line;
  smooth (mean);
  return act_line_resample (mean, mean->rows, mean->n, mean->spacing);
}
