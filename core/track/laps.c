/* Most states cost one distance. Only a new waypoint is compared with earlier ones, and only once
 * the path is so much longer than its chord that it could hold a loop. */
#include "core/track/laps.h"
#include "core/track/history.h"
#include <math.h>

/* The shortest loop, in waypoints, which are at least beyond the noise from each other and this
 * share of the scene's reach. */
#define SHORTEST_LOOP 16
#define LEAST_SPACING (1.0 / 16)

/* On a long piece waypoints lie further apart, and this many must do for a loop. */
#define COARSEST_LOOP 6

/* The path follows itself while it is within this share of the piece's extent. */
#define CLOSE 0.1

/* Cosines of the largest difference in heading: to begin following, which a crossing must not do,
 * and to go on, which must survive a corner. */
#define PARALLEL 0.9
#define SAME_WAY 0.5

/* It must follow for this share of the loop, or of the extent if that is less. */
#define OVERLAP_OF_LOOP 0.1
#define OVERLAP_OF_EXTENT 0.3

/* The overlap may begin this share of a loop after the path passed the anchor. */
#define LATE 0.25

/* The chord of two steps over their length is 0.87 on a hexagon, and 0.64 on a random walk. */
#define SMOOTH 0.8

static ActSample
locate (const ActFilter *filter)
{
  return (ActSample){ filter->t,
                      { filter->position[0], filter->position[1], filter->position[2] } };
}

void
act_laps_start (ActLaps *self, const ActFilter *filter)
{
  self->n = 1;
  self->spacing = 0;
  self->lapping = FALSE;
  self->overlap.open = FALSE;
  self->waypoints[0] = (ActWaypoint){ locate (filter), 0 };
}

static double
distance (const ActWaypoint *a, const ActWaypoint *b)
{
  return act_distance (a->at.position, b->at.position);
}

/* (b - a) . (d - c) */
static double
dot_of_steps (const ActSample *a, const ActSample *b, const ActSample *c, const ActSample *d)
{
  double sum = 0;

  for (guint k = 0; k < ACT_MAX_AXES; k++)
    sum += (b->position[k] - a->position[k]) * (d->position[k] - c->position[k]);
  return sum;
}

/* Returns: the squared distance from @point to the step from @a to @b
 * @t: (out): when the step is nearest */
static double
approach (const ActSample *a, const ActSample *b, const ActSample *point, double *t)
{
  double squared = dot_of_steps (a, b, a, b), along = dot_of_steps (a, b, a, point);
  double share = squared > 0 ? CLAMP (along / squared, 0, 1) : 0;

  *t = a->t + share * (b->t - a->t);
  return dot_of_steps (a, point, a, point) - share * (2 * along - share * squared);
}

/* How far the piece reaches from its newest waypoint. */
static double
measure_extent (const ActLaps *self)
{
  const double *newest = self->waypoints[self->n - 1].at.position;
  double extent = 0;

  for (guint i = 0; i < self->n; i++)
    extent = MAX (extent, act_squared_distance (self->waypoints[i].at.position, newest));
  return sqrt (extent);
}

/* Returns: (nullable): the start of the earliest step that the newest one follows */
static const ActWaypoint *
find_followed (const ActLaps *self, double tolerance, double shortest)
{
  const ActWaypoint *now = &self->waypoints[self->n - 1], *before = now - 1;
  double least = (self->overlap.open ? SAME_WAY : PARALLEL) * distance (before, now), t;

  for (const ActWaypoint *w = self->waypoints; w < before && now->length - w[1].length >= shortest;
       w++)
    if (approach (&w->at, &w[1].at, &now->at, &t) < tolerance * tolerance
        && dot_of_steps (&w->at, &w[1].at, &before->at, &now->at) > least * distance (w, w + 1))
      return w;
  return NULL;
}

static double
measure_loop (const ActLaps *self)
{
  return self->overlap.from - self->overlap.anchor.length;
}

/* Whether the loop was travelled with a purpose. Jitter that drifts also comes back to itself. */
static gboolean
is_smooth (const ActLaps *self)
{
  const ActWaypoint *w = &self->waypoints[self->n - 1];
  double chords = 0, arcs = 0;

  for (; w >= self->waypoints + 2 && w[-1].length > self->overlap.anchor.length; w--) {
    chords += distance (w - 2, w);
    arcs += w->length - w[-2].length;
  }
  return chords > SMOOTH * arcs;
}

static gboolean
closes_loop (ActLaps *self, double spacing, double shortest)
{
  const ActWaypoint *first = self->waypoints, *now = first + self->n - 1;

  if (now->length - first->length - distance (first, now) < shortest)
    return self->overlap.open = FALSE;

  double extent = measure_extent (self);
  const ActWaypoint *followed = find_followed (self, MAX (CLOSE * extent, spacing / 2), shortest);
  if (followed && !self->overlap.open) {
    self->overlap.anchor = *followed;
    self->overlap.from = now->length;
  }
  self->overlap.open = followed != NULL;
  if (!followed)
    return FALSE;

  double needed = MIN (OVERLAP_OF_LOOP * measure_loop (self), OVERLAP_OF_EXTENT * extent);
  return now->length - self->overlap.from >= MAX (needed, 2 * spacing) && is_smooth (self);
}

/* When @history came closest to the anchor, since shortly before the overlap began. */
static double
find_return (const ActLaps *self, const ActHistory *history)
{
  const ActSample *samples = act_history_get_samples (history);
  const ActWaypoint *since = &self->waypoints[self->n - 1];
  double margin = LATE * measure_loop (self);
  double best = INFINITY, best_t = samples[history->n - 1].t, t;

  while (since > self->waypoints && since->length > self->overlap.from - margin)
    since--;
  for (guint i = history->n - 1; i > 0 && samples[i].t > since->at.t; i--) {
    double squared = approach (&samples[i - 1], &samples[i], &self->overlap.anchor.at, &t);
    if (squared < best) {
      best = squared;
      best_t = t;
    }
  }
  return best_t;
}

/* The next lap begins with the anchor itself, so that every lap is cut at the very same place. */
static void
begin_lap (ActLaps *self, double t)
{
  ActWaypoint anchor = self->overlap.anchor;
  guint first = self->n - 1;

  while (first > 1 && self->waypoints[first - 1].at.t > t
         && distance (&self->waypoints[first - 1], &anchor) > self->spacing / 2)
    first--;
  anchor.at.t = t;
  anchor.length = self->waypoints[first].length - distance (&anchor, &self->waypoints[first]);
  memmove (self->waypoints + 1, self->waypoints + first, (self->n - first) * sizeof anchor);
  self->waypoints[0] = anchor;
  self->n -= first - 1;
  self->spacing /= 2;
  self->lapping = TRUE;
  self->overlap.open = FALSE;
}

static void
halve (ActLaps *self)
{
  self->n /= 2;
  for (gsize i = 1; i < self->n; i++)
    self->waypoints[i] = self->waypoints[2 * i];
  self->spacing = (self->waypoints[self->n - 1].length - self->waypoints[0].length) / self->n;
}

gboolean
act_laps_add (ActLaps *self, const ActFilter *filter, const ActHistory *history, double reach,
              double *start)
{
  double least = MAX (ACT_BEYOND_NOISE * filter->noise, LEAST_SPACING * reach);
  double spacing = MAX (self->spacing, least);

  if (act_squared_distance (self->waypoints[self->n - 1].at.position, filter->position)
      < spacing * spacing)
    return FALSE;
  if (self->n == ACT_MAX_WAYPOINTS)
    halve (self);

  ActWaypoint *now = &self->waypoints[self->n++];
  now->at = locate (filter);
  now->length = now[-1].length + distance (now - 1, now);
  if (!closes_loop (self, spacing, MAX (SHORTEST_LOOP * least, COARSEST_LOOP * spacing)))
    return FALSE;
  /* Laps vary, and one that joins the last a little late must not move the place of cutting. */
  if (self->overlap.anchor.length - self->waypoints[0].length < LATE * measure_loop (self)
      && self->lapping)
    self->overlap.anchor = self->waypoints[0];
  *start = find_return (self, history);
  begin_lap (self, *start);
  return TRUE;
}
