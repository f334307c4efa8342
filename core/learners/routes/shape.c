#include "core/learners/routes/shape.h"
#include "core/base/vectorised.h"
#include "core/track/vector.h"

/* Wandering is a stretch at an end, within this share of the extent, that is longer than turning
 * a corner there would make it, and in which the object turns by more than this cosine. */
#define WANDER_RADIUS 0.3
#define REVERSAL (-0.3)

#define WANDER_RATIO 1.6

/* The bounds of a stride, as shares of the extent. */
#define MIN_STRIDE (1.0 / 128)
#define MAX_STRIDE (1.0 / 16)

/* Segments searched on either side of where the next point is expected. */
#define SLACK 2

/* Nearer by this factor is not so by rounding, which must not choose between equals. */
#define CLEARLY (1 - 1e-6)

typedef double Point[ACT_MAX_AXES];

/* Keeps a position only once it is a @stride from the last, so that standing adds no length. */
static guint
take_strides (const ActPath *path, double stride, Point *points)
{
  guint n = 1;

  memcpy (points[0], path->samples[0].position, sizeof (Point));
  for (guint i = 1; i < path->n; i++)
    if (i + 1 == path->n
        || act_squared_distance (points[n - 1], path->samples[i].position) > stride * stride)
      memcpy (points[n++], path->samples[i].position, sizeof (Point));
  return n;
}

/* Whether the way through @point turns back on itself, by the law of cosines. */
static gboolean
doubles_back (Point *point)
{
  double a = act_distance (point[-1], *point), b = act_distance (*point, point[1]);

  return act_squared_distance (point[-1], point[1]) < a * a + b * b + 2 * a * b * REVERSAL;
}

/* Returns: how many of the @n points from @end in @direction are spent wandering */
static guint
count_wandering (Point *end, int direction, guint n, double radius)
{
  double length = 0;
  guint wandering = 0;
  gboolean has_reversed = FALSE;
  Point *point = end;

  for (guint i = 1; i + 1 < n; i++) {
    point += direction;
    length += act_distance (point[0], point[-direction]);
    double away = act_distance (*point, *end);
    if (away > radius)
      break;
    if (has_reversed && length > WANDER_RATIO * away)
      wandering = i - 1;
    has_reversed |= doubles_back (point);
  }
  return wandering;
}

void
act_shape_from_path (ActShape *self, const ActPath *path)
{
  g_autofree Point *points = g_new (Point, path->n);
  double extent = act_path_extent (path);
  double stride = CLAMP (ACT_JITTER * path->noise, MIN_STRIDE * extent, MAX_STRIDE * extent);
  guint n = take_strides (path, stride, points);
  guint first = count_wandering (points, 1, n, WANDER_RADIUS * extent);
  guint last = n - 1 - count_wandering (points + n - 1, -1, n - first, WANDER_RADIUS * extent);

  memmove (points[first], points[0], sizeof (Point));
  memmove (points[last], points[n - 1], sizeof (Point));
  act_shape_from_points (self, points + first, last - first + 1);
}

static void
measure_box (ActShape *self)
{
  for (guint a = 0; a < ACT_MAX_AXES; a++) {
    double low = self->points[0][a], high = low;
    for (guint i = 1; i < ACT_SHAPE_POINTS; i++) {
      low = MIN (low, self->points[i][a]);
      high = MAX (high, self->points[i][a]);
    }
    self->low[a] = low;
    self->high[a] = high;
  }
  self->extent = act_distance (self->low, self->high);
}

void
act_shape_from_points (ActShape *self, const Point *points, guint n)
{
  g_autofree double *arc = g_new0 (double, n);

  for (guint i = 1; i < n; i++)
    arc[i] = arc[i - 1] + act_distance (points[i - 1], points[i]);
  self->step = arc[n - 1] / ACT_SHAPE_LAST;
  for (guint k = 0, i = 0; k < ACT_SHAPE_POINTS; k++) {
    while (i + 2 < n && arc[i + 1] < k * self->step)
      i++;
    guint next = MIN (i + 1, n - 1);
    double share = arc[next] > arc[i] ? (k * self->step - arc[i]) / (arc[next] - arc[i]) : 0;
    for (guint a = 0; a < ACT_MAX_AXES; a++)
      self->points[k][a] = points[i][a] + share * (points[next][a] - points[i][a]);
  }
  measure_box (self);
}

/* The segment that holds @at, or the nearest. */
static guint
segment_at (double at)
{
  return at > 0 ? (guint) MIN (at, ACT_SHAPE_LAST - 1) : 0;
}

void
act_shape_position (const ActShape *self, double at, Point position)
{
  guint i = segment_at (at);

  for (guint a = 0; a < ACT_MAX_AXES; a++)
    position[a] = self->points[i][a] + (at - i) * (self->points[i + 1][a] - self->points[i][a]);
}

/* Resolves @rest, which leads from a segment along @way, into left and up. */
static void
resolve (const Point way, const Point rest, double offset[2])
{
  double level = way[0] * way[0] + way[1] * way[1];

  if (level <= way[2] * way[2]) {
    /* A steep climb has no left of its own. */
    offset[0] = rest[0];
    offset[1] = rest[1];
    return;
  }
  offset[0] = (way[0] * rest[1] - way[1] * rest[0]) / sqrt (level);
  offset[1] = rest[2];
}

/* The segments are equally long, so the nearest is the one from the nearest point to the nearer of
 * that point's neighbours. */
static guint
find_segment (const ActShape *self, const Point point, guint first, guint last)
{
  double squares[ACT_SHAPE_POINTS], least = INFINITY;
  guint nearest = first;

  for (guint i = first; i <= last + 1; i++) {
    squares[i] = act_squared_distance (self->points[i], point);
    nearest = squares[i] < least * CLEARLY ? i : nearest;
    least = MIN (least, squares[i]);
  }
  if (nearest == first || nearest > last)
    return MIN (nearest, last);
  return nearest - !(squares[nearest + 1] < squares[nearest - 1] * CLEARLY);
}

ActFoot
act_shape_project (const ActShape *self, const Point point, double from, double to)
{
  guint i = find_segment (self, point, segment_at (from), segment_at (MAX (from, to)));
  Point way, rest;

  act_subtract (self->points[i + 1], self->points[i], way);
  act_subtract (point, self->points[i], rest);
  double share = act_dot (way, rest) / (act_dot (way, way) + G_MINDOUBLE);
  share = i > 0 ? MAX (share, 0) : share;
  share = i + 1 < ACT_SHAPE_LAST ? MIN (share, 1) : share;
  for (guint k = 0; k < ACT_MAX_AXES; k++)
    rest[k] -= share * way[k];

  ActFoot foot = { i + share, sqrt (act_dot (rest, rest)) };
  resolve (way, rest, foot.offset);
  return foot;
}

ACT_VECTORISED gboolean
act_shape_follow (const ActShape *self, const ActShape *other, double at, double limit,
                  guint stride, ActFoot feet[ACT_SHAPE_POINTS])
{
  double advance = stride * other->step / self->step,
         slack = SLACK + (stride - 1) * advance / stride / 2;

  for (guint i = 0; i < ACT_SHAPE_POINTS; i += stride) {
    feet[i] = act_shape_project (self, other->points[i], at - 0.5, at + advance + slack);
    if (!(feet[i].distance <= limit))
      return FALSE;
    at = MAX (at, feet[i].at);
  }
  return TRUE;
}

gboolean
act_shape_surrounds (const ActShape *self, const ActShape *other, double margin)
{
  for (guint a = 0; a < ACT_MAX_AXES; a++)
    if (other->low[a] < self->low[a] - margin || other->high[a] > self->high[a] + margin)
      return FALSE;
  return TRUE;
}
