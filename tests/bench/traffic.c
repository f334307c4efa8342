#include "tests/bench/traffic.h"
#include "core/math/random.h"
#include "tests/bench/measure.h"
#include <stdio.h>

/* Objects come into view over this many frames, so that they do not all leave together. */
#define ARRIVALS 100

/* A wanderer keeps to a square of this side. Its heading drifts by this many radians a step. */
#define SIDE 400.0
#define STEP 4.0
#define SWERVE 0.12
#define NOISE 0.2
#define STRAY_STEPS 100

typedef struct {
  double x, y;
} Point;

/* A place in view, and the object that has it. */
typedef struct {
  guint64 id;
  guint64 left;   /* observations to come */
  GArray *points; /* of a track from the scene; %NULL for a wanderer */
  Point here;
  double heading;
} Place;

struct _Traffic {
  TrafficSettings settings;
  ActSimulator *simulator;
  GHashTable *open; /* the points so far, by ActTrack */
  GQueue ended;
  GRand *random;
  guint64 frames, ids;
  Place places[];
};

Traffic *
traffic_new (const TrafficSettings *settings)
{
  Traffic *self = g_malloc0 (sizeof (Traffic) + settings->at_once * sizeof (Place));

  self->settings = *settings;
  self->simulator = open_scene (settings->scene, settings->size, G_MAXUINT64);
  self->open = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  self->random = g_rand_new_with_seed (1);
  return self;
}

void
traffic_free (Traffic *self)
{
  for (guint i = 0; i < self->settings.at_once; i++)
    g_clear_pointer (&self->places[i].points, g_array_unref);
  g_queue_clear_full (&self->ended, (GDestroyNotify) g_array_unref);
  g_hash_table_unref (self->open);
  act_simulator_free (self->simulator);
  g_rand_free (self->random);
  g_free (self);
}

static void
simulate_frame (Traffic *self)
{
  g_autoptr (ActFrame) frame = act_simulator_next (self->simulator);

  for (guint i = 0; frame->events && i < frame->events->len; i++) {
    const ActEvent *event = &g_array_index (frame->events, ActEvent, i);
    gpointer points;

    if (event->type == ACT_EVENT_TRACK_START)
      g_hash_table_insert (self->open, event->track, g_array_new (FALSE, FALSE, sizeof (Point)));
    if (event->type == ACT_EVENT_TRACK_END
        && g_hash_table_steal_extended (self->open, event->track, NULL, &points))
      g_queue_push_tail (&self->ended, points);
  }
  for (const ActState *state = frame->states; state < frame->states + frame->n_states; state++)
    g_array_append_vals (g_hash_table_lookup (self->open, state->track), state->observed.position,
                         1);
}

static void
begin_track (Traffic *self, Place *place)
{
  gboolean endless = self->settings.endless && place == self->places;

  g_clear_pointer (&place->points, g_array_unref);
  place->id = self->ids++;
  if (endless || g_rand_double (self->random) < self->settings.strays) {
    place->left = endless ? G_MAXUINT64 : STRAY_STEPS;
    place->here.x = SIDE * g_rand_double (self->random);
    place->here.y = SIDE * g_rand_double (self->random);
    place->heading = 2 * G_PI * g_rand_double (self->random);
    return;
  }
  while (g_queue_is_empty (&self->ended))
    simulate_frame (self);
  place->points = g_queue_pop_head (&self->ended);
  place->left = place->points->len;
}

/* Outside the square, it turns until it heads back. */
static Point
wander (Place *place, GRand *random)
{
  double x = place->here.x - SIDE / 2, y = place->here.y - SIDE / 2;
  gboolean leaving = fmax (fabs (x), fabs (y)) > SIDE / 2
                     && x * cos (place->heading) + y * sin (place->heading) > -SIDE / 4;

  place->heading += SWERVE * (leaving ? 2 : act_random_normal (random));
  place->here.x += STEP * cos (place->heading);
  place->here.y += STEP * sin (place->heading);
  double noise = NOISE * act_random_normal (random);
  return (Point){ place->here.x + noise, place->here.y + NOISE * act_random_normal (random) };
}

guint
traffic_next (Traffic *self, GString *text)
{
  guint64 arrived = 1 + self->frames * self->settings.at_once / ARRIVALS;
  guint n = (guint) MIN (arrived, self->settings.at_once);
  double t = (double) self->frames++ * self->settings.tick;

  for (Place *place = self->places; place < self->places + n; place++) {
    char row[128];

    if (place->left == 0)
      begin_track (self, place);
    Point point = place->points
                      ? g_array_index (place->points, Point, place->points->len - place->left)
                      : wander (place, self->random);
    place->left--;
    g_string_append_len (text, row,
                         g_snprintf (row, sizeof row, "%.2f,%" G_GUINT64_FORMAT ",%.3f,%.3f\n", t,
                                     place->id, point.x, point.y));
  }
  return n;
}

guint
traffic_write (const TrafficSettings *settings, guint states, const char *path)
{
  g_autoptr (Traffic) self = traffic_new (settings);
  g_autoptr (GString) text = g_string_new (TRAFFIC_HEADER);
  FILE *file = fopen (path, "w");
  guint written = 0;

  g_assert_nonnull (file);
  for (; written < states; g_string_truncate (text, 0)) {
    written += traffic_next (self, text);
    fputs (text->str, file);
  }
  g_assert_cmpint (fclose (file), ==, 0);
  return written;
}
