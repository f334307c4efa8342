#include "tests/routes/traffic.h"
#include "core/math/random.h"

#define SPREAD 0.3
#define NOISE 0.1
#define SAMPLE_SPACING 2.0
#define CHANGE_SHARE 0.15

const Way east = { 2, { { 0, 0 }, { 100, 0 } } };
const Way west = { 2, { { 100, 0 }, { 0, 0 } } };
const Way left = { 3, { { 0, 0 }, { 50, 0 }, { 50, 50 } } };
const Way right = { 3, { { 0, 0 }, { 50, 0 }, { 50, -50 } } };

Traffic *
traffic_new (guint32 seed)
{
  Traffic *self = g_new (Traffic, 1);

  *self = (Traffic){ g_rand_new_with_seed (seed), 1,           0,
                     act_sketch_new (),           { 2048, 0 }, act_events_new () };
  return self;
}

void
traffic_free (Traffic *self)
{
  g_rand_free (self->random);
  act_sketch_free (self->sketch);
  g_array_unref (self->events);
  g_clear_pointer (&self->view, act_grouping_unref);
  g_free (self);
}

/* Finds the point @distance along. Returns: the length of @way */
static double
walk (const Way *way, double distance, double point[2])
{
  double length = 0;

  for (guint i = 1; i < way->n; i++) {
    const double *a = way->corners[i - 1], *b = way->corners[i];
    double leg = hypot (b[0] - a[0], b[1] - a[1]);
    for (guint k = 0; k < 2 && distance >= length; k++)
      point[k] = a[k] + (b[k] - a[k]) * (distance - length) / leg;
    length += leg;
  }
  return length;
}

ActPath *
traffic_path (Traffic *self, Trip trip)
{
  double point[2] = { 0 }, offset[2], length = walk (trip.way, 0, point);
  double seen = 1 - trip.late - trip.early;
  guint moves = (guint) ceil (seen * length / SAMPLE_SPACING);
  ActPath *path = act_path_new (moves + 1 + trip.wait, 2, 0);

  for (guint k = 0; k < 2; k++)
    offset[k] = SPREAD * act_random_normal (self->random);
  for (guint i = 0; i < path->n; i++) {
    guint moved = i <= moves / 2 ? i : MAX (i, moves / 2 + trip.wait) - trip.wait;
    double share = trip.late + seen * moved / MAX (moves, 1);
    walk (trip.way, share * length, point);
    point[1] += trip.north + trip.change * CLAMP ((share - trip.change_at) / CHANGE_SHARE, 0, 1);
    path->samples[i].t = 0.2 * i;
    for (guint k = 0; k < 2; k++)
      path->samples[i].position[k] =
          self->origin
          + self->unit * (point[k] + offset[k] + NOISE * act_random_normal (self->random));
  }
  path->noise = NOISE * self->unit;
  path->period = 0.2;
  path->route = g_intern_string (trip.name);
  path->class_name = g_intern_string (trip.class_name);
  path->cut_start = path->cut_end = trip.is_cut;
  return path;
}

void
traffic_add (Traffic *self, const ActPath *path)
{
  gboolean is_urgent = act_sketch_add (self->sketch, path, &self->limits);

  if (++self->tracks < 100 || self->tracks % 30 == 0 || is_urgent)
    act_sketch_regroup (self->sketch, &self->limits, self->events);
}

void
traffic_send (Traffic *self, Trip trip, guint times)
{
  for (guint i = 0; i < times; i++) {
    g_autoptr (ActPath) path = traffic_path (self, trip);
    traffic_add (self, path);
  }
}

void
traffic_send_strays (Traffic *self, guint times)
{
  for (guint i = 0; i < times; i++) {
    Way way = { 4 };
    for (guint c = 0; c < way.n; c++)
      for (guint k = 0; k < 2; k++)
        way.corners[c][k] = g_rand_double_range (self->random, -100, 100);
    traffic_send (self, (Trip){ &way }, 1);
  }
}

const ActGrouping *
traffic_view (Traffic *self)
{
  act_sketch_regroup (self->sketch, &self->limits, self->events);
  g_clear_pointer (&self->view, act_grouping_unref);
  return self->view = act_sketch_view (self->sketch);
}

ActJourney
traffic_match (Traffic *self, Trip trip)
{
  g_autoptr (ActPath) path = traffic_path (self, trip);

  return act_grouping_match (traffic_view (self), path);
}

guint
traffic_count_routes (Traffic *self)
{
  const ActGrouping *view = traffic_view (self);
  g_autoptr (GHashTable) ids = g_hash_table_new (g_int_hash, g_int_equal);

  for (guint g = 0; g < view->n_groups; g++)
    if (view->groups[g].route != ACT_NO_ID)
      g_hash_table_add (ids, (gpointer) &view->groups[g].route);
  return g_hash_table_size (ids);
}

guint
traffic_count_events (const Traffic *self, ActPart of, ActChange change)
{
  guint count = 0;

  for (guint i = 0; i < self->events->len; i++) {
    const ActEvent *event = &g_array_index (self->events, ActEvent, i);
    count += event->model.of == of && event->model.change == change;
  }
  return count;
}

char *
traffic_write (const Traffic *self)
{
  ActJsonWriter json = { g_string_new (NULL) };

  act_sketch_write (self->sketch, &json, NULL);
  return g_string_free (json.text, FALSE);
}
