/* Observes the trips of some traffic, with noise, and hands them to a tracker. */
#include "core/sim/simulator.h"
#include "core/math/random.h"
#include "core/sim/traffic.h"
#include "core/track/tracker.h"

/* Steps that the stream runs on after the last trip, so that it ends as lost and not cut short. */
#define LINGER 8

/* Rounding in a trip's times must not decide whether it is in view at a tick. */
#define NEARLY 1e-6

typedef struct {
  ActPath *path;
  gint64 due; /* the tick of its next observation */
  char id[24];
} Trip;

struct _ActSimulator {
  ActTraffic *traffic;
  ActTracker *tracker;
  GRand *planning, *observing; /* apart, so that no trip depends on how many follow it */
  gboolean labelled;
  guint64 begun, num_tracks;
  GArray *trips; /* Trip, oldest first */
  gint64 now;    /* in ticks */
  gint64 quiet;  /* ticks since the last trip of all ended */
};

static void
trip_clear (gpointer data)
{
  act_path_unref (((Trip *) data)->path);
}

ActSimulator *
act_simulator_new (const ActSimulatorSettings *settings, GError **error)
{
  ActTraffic *traffic = settings->model
                            ? act_traffic_new_for_model (settings->model, error)
                            : act_traffic_new_for_scene (settings->scene, settings->size, error);
  if (!traffic)
    return NULL;

  ActSimulator *self = g_new0 (ActSimulator, 1);
  self->traffic = traffic;
  self->tracker = act_tracker_new (traffic->space, FALSE, 0);
  self->planning = g_rand_new_with_seed (settings->seed);
  self->observing = g_rand_new_with_seed (g_rand_int (self->planning));
  self->labelled = settings->labelled;
  self->num_tracks = settings->num_tracks ? settings->num_tracks : traffic->num_tracks;
  self->trips = g_array_new (FALSE, FALSE, sizeof (Trip));
  g_array_set_clear_func (self->trips, trip_clear);
  return self;
}

void
act_simulator_free (ActSimulator *self)
{
  g_array_unref (self->trips);
  g_rand_free (self->planning);
  g_rand_free (self->observing);
  act_tracker_free (self->tracker);
  act_space_unref (self->traffic->space);
  self->traffic->free (self->traffic);
  g_free (self);
}

static void
begin_trip (ActSimulator *self)
{
  Trip trip = { self->traffic->next (self->traffic, self->planning) };

  trip.due = (gint64) ceil (trip.path->samples[0].t / self->traffic->tick - NEARLY);
  g_snprintf (trip.id, sizeof trip.id, "%" G_GUINT64_FORMAT, ++self->begun);
  g_array_append_val (self->trips, trip);
}

/* Data time stops at its end, after 292 years. */
static gint64
data_time (const ActSimulator *self)
{
  double tick = ceil (self->traffic->tick * ACT_SECOND - 0.5);
  gint64 time;

  if (tick >= (double) G_MAXINT64
      || __builtin_mul_overflow (self->now, (gint64) MAX (tick, 1), &time))
    return G_MAXINT64;
  return time;
}

static void
observe (ActSimulator *self, Trip *trip, gint64 time)
{
  const ActTraffic *traffic = self->traffic;
  int slack = (int) traffic->slack;
  ActObservation observation = {
    .time = time,
    .id = trip->id,
    .class_name = trip->path->class_name,
    .route = self->labelled ? trip->path->route : NULL,
  };

  act_path_position_at (trip->path, (double) self->now * traffic->tick, observation.position);
  for (guint a = 0; a < traffic->space->axes; a++)
    observation.position[a] += traffic->noise * act_random_normal (self->observing);
  for (guint f = 0; f < traffic->space->n_fields; f++)
    observation.fields[f] = NAN;
  /* It is refused only past the tracker's limits, and then goes unobserved. */
  act_tracker_observe (self->tracker, &observation, NULL);
  trip->due = self->now + traffic->every;
  trip->due += slack ? g_rand_int_range (self->observing, -slack, slack + 1) : 0;
}

static void
run_tick (ActSimulator *self)
{
  double now = (double) self->now, tick = self->traffic->tick;
  gint64 time = data_time (self);

  while (self->begun < self->num_tracks && self->traffic->clock <= now * tick)
    begin_trip (self);
  for (guint i = 0; i < self->trips->len; i++) {
    Trip *trip = &g_array_index (self->trips, Trip, i);
    if (trip->due > self->now)
      continue;
    observe (self, trip, time);
    if ((double) trip->due > trip->path->samples[trip->path->n - 1].t / tick + NEARLY)
      g_array_remove_index (self->trips, i--);
  }
  act_tracker_advance (self->tracker, time);
  self->now++;
  self->quiet += self->begun == self->num_tracks && self->trips->len == 0;
}

ActFrame *
act_simulator_next (ActSimulator *self)
{
  if (self->quiet <= (gint64) LINGER * self->traffic->every && data_time (self) < G_MAXINT64)
    run_tick (self);
  else
    act_tracker_finish (self->tracker, ACT_END_OF_STREAM);
  return act_tracker_pop (self->tracker);
}
