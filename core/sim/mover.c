#include "core/sim/mover.h"
#include <math.h>

/* Straight pieces in the curve of one corner. */
#define CURVE_PIECES 12

/* Seconds by which a driver trails the movements of the leader (Newell's car-following model). */
#define REACTION 1.0

#define MAX_KNOTS (ACT_MAX_CORNERS * (CURVE_PIECES + 1))

/* The itinerary as a polyline. The `t` of a knot is its distance along the road. */
typedef struct {
  guint n;
  ActSample knots[MAX_KNOTS];
  double limits[MAX_KNOTS];
  double corners[ACT_MAX_CORNERS]; /* the distance to the middle of each */
} Road;

typedef struct {
  const ActItinerary *itinerary;
  const ActDriver *driver;
  const ActProgress *leader;
  Road road;
  double tick;
  gint64 now;
  double distance, speed;
  guint knot, corner; /* the first of each that is still ahead */
  double stood;       /* seconds at that corner */
} Drive;

ActCorner *
act_itinerary_add (ActItinerary *self, double x, double y, double rounding)
{
  g_assert (self->n < ACT_MAX_CORNERS);
  self->corners[self->n] = (ActCorner){ .position = { x, y }, .rounding = rounding };
  return &self->corners[self->n++];
}

static void
add_knot (Road *road, const double position[ACT_MAX_AXES], double limit)
{
  ActSample *knot = &road->knots[road->n];

  memcpy (knot->position, position, sizeof knot->position);
  knot->t = road->n ? knot[-1].t + act_distance (knot[-1].position, position) : 0;
  road->limits[road->n++] = limit;
}

/* Fills @towards with the unit vector from @corner to @other. Returns: how far apart they are */
static double
look_towards (const ActCorner *corner, const ActCorner *other, double towards[ACT_MAX_AXES])
{
  double length = act_distance (corner->position, other->position);

  for (guint a = 0; a < ACT_MAX_AXES; a++)
    towards[a] = (other->position[a] - corner->position[a]) / length;
  return length;
}

/* A quadratic Bezier curve, driven as a circle of radius cut / tan (turn / 2) would be.
 *
 * Returns: the distance to its middle */
static double
add_curve (Road *road, const ActCorner *corner, double limit, double acceleration)
{
  double back[ACT_MAX_AXES], on[ACT_MAX_AXES], position[ACT_MAX_AXES];
  double room =
      fmin (look_towards (corner, corner - 1, back), look_towards (corner, corner + 1, on));
  double cut = MIN (corner->rounding, room / 2);
  double straightness = act_squared_distance (back, on) / 4; /* cos^2 (turn / 2) */
  double radius = cut * sqrt (straightness / MAX (1 - straightness, DBL_EPSILON));

  for (guint i = 0; i <= CURVE_PIECES; i++) {
    double u = (double) i / CURVE_PIECES;
    for (guint a = 0; a < ACT_MAX_AXES; a++)
      position[a] = corner->position[a] + cut * ((1 - u) * (1 - u) * back[a] + u * u * on[a]);
    add_knot (road, position, fmin (limit, sqrt (acceleration * MAX (radius, cut / 4))));
  }
  return road->knots[road->n - 1 - CURVE_PIECES / 2].t;
}

/* The fastest from which it can slow to @speed within @distance. */
static double
braking_speed (const ActDriver *driver, double speed, double distance)
{
  return sqrt (speed * speed + 2 * driver->acceleration * MAX (distance, 0));
}

static void
lay_road (Road *road, const ActItinerary *itinerary, const ActDriver *driver)
{
  for (guint i = 0; i < itinerary->n; i++) {
    const ActCorner *corner = &itinerary->corners[i];
    double limit = corner->speed > 0 ? MIN (corner->speed, driver->speed) : driver->speed;
    if (corner->rounding > 0 && i > 0 && i + 1 < itinerary->n) {
      road->corners[i] = add_curve (road, corner, limit, driver->acceleration);
    } else {
      add_knot (road, corner->position, limit);
      road->corners[i] = road->knots[road->n - 1].t;
    }
  }
  for (guint i = road->n - 1; i-- > 0;)
    road->limits[i] =
        fmin (road->limits[i],
              braking_speed (driver, road->limits[i + 1], road->knots[i + 1].t - road->knots[i].t));
}

/* Returns: how far along it may be now, for its leader's sake */
static double
leader_bound (const Drive *self)
{
  const GArray *distances = self->leader->distances;
  gint64 index = self->now - (gint64) ceil (REACTION / self->tick) - self->leader->first;

  if (!distances || index >= distances->len)
    return INFINITY;

  double bound = (index < 0 ? 0 : g_array_index (distances, double, index)) - self->driver->room;
  return bound > self->road.corners[1] ? INFINITY : bound;
}

/* Whether it must not pass the next corner yet. One too close to stop runs the amber light. */
static gboolean
is_held (const Drive *self)
{
  const ActCorner *corner = &self->itinerary->corners[self->corner];
  double ahead = self->road.corners[self->corner] - self->distance;

  if (corner->signal.cycle == 0)
    return self->stood < corner->wait;
  return fmod ((double) self->now * self->tick + corner->signal.cycle - corner->signal.offset,
               corner->signal.cycle)
             > corner->signal.length
         && self->speed <= braking_speed (self->driver, 0, 2 * ahead)
                               + self->driver->acceleration * self->tick;
}

static void
step (Drive *self)
{
  const Road *road = &self->road;
  const ActDriver *driver = self->driver;
  double bound =
      fmin (leader_bound (self), is_held (self) ? road->corners[self->corner] : INFINITY);
  double speed = fmin (driver->speed, self->speed + driver->acceleration * self->tick);

  speed = fmin (speed, braking_speed (driver, road->limits[self->knot],
                                      road->knots[self->knot].t - self->distance));
  speed = fmin (speed, braking_speed (driver, 0, bound - self->distance));
  double reached = fmax (self->distance, fmin (self->distance + speed * self->tick, bound));

  self->speed = (reached - self->distance) / self->tick;
  self->distance = reached;
  self->now++;
  if (reached == road->corners[self->corner])
    self->stood += self->tick;
  while (self->knot + 1 < road->n && road->knots[self->knot].t < reached)
    self->knot++;
  for (; self->corner + 1 < self->itinerary->n && road->corners[self->corner] < reached;
       self->corner++)
    self->stood = 0;
}

static ActPath *
trace (Road *road, const ActProgress *progress, double tick)
{
  ActPath by_distance = { .n = road->n, .samples = road->knots };
  ActPath *path = act_path_new (progress->distances->len, ACT_MAX_AXES, 0);

  for (guint i = 0; i < path->n; i++) {
    path->samples[i].t = (double) (progress->first + i) * tick;
    act_path_position_at (&by_distance, g_array_index (progress->distances, double, i),
                          path->samples[i].position);
  }
  return path;
}

ActPath *
act_move (const ActItinerary *itinerary, const ActDriver *driver, double tick, gint64 earliest,
          ActProgress *progress)
{
  Drive drive = {
    itinerary, driver, progress, .tick = tick, .now = earliest, .knot = 1, .corner = 1
  };

  lay_road (&drive.road, itinerary, driver);
  while (leader_bound (&drive) <= 0)
    drive.now++;
  drive.speed = drive.road.limits[0];

  ActProgress own = { drive.now, g_array_new (FALSE, FALSE, sizeof (double)) };
  for (; drive.distance <= drive.road.corners[itinerary->n - 1]; step (&drive))
    g_array_append_val (own.distances, drive.distance);
  g_clear_pointer (&progress->distances, g_array_unref);
  *progress = own;
  return trace (&drive.road, progress, tick);
}
