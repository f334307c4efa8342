#include "core/io/snapshots.h"
#include "core/base/compare.h"
#include "core/track/coast.h"
#include <math.h>
#include <string.h>

/* The latest of one track. */
typedef struct {
  ActState state; /* without its history */
  gint64 seen;
  gboolean ending;
  ActRecognition *recognition;
  guint n_horizons;
  ActPrediction *predictions;
  ActFrame *judged; /* holds only its certainties, and their time */
} Object;

struct _ActSnapshots {
  gint64 period, hold;
  gint64 next;      /* the time of the next snapshot */
  ActFrame *latest; /* an empty frame like the last, with its time and number of horizons */
  gboolean recognised;
  GTree *objects; /* ActTrack to Object, oldest first */
  GTree *pairs;   /* the latest ActCertainty of each pair that the last snapshot did not call 0 */
};

static int
compare_tracks (gconstpointer a, gconstpointer b, gpointer unused)
{
  guint64 first = ((const ActTrack *) a)->number, second = ((const ActTrack *) b)->number;
  return ACT_COMPARE (first, second);
}

static int
compare_pairs (gconstpointer a, gconstpointer b, gpointer unused)
{
  const ActCertainty *first = a, *second = b;
  for (guint i = 0; i < 2; i++) {
    int order = compare_tracks (first->tracks[i], second->tracks[i], NULL);
    if (order != 0)
      return order;
  }
  return strcmp (first->name, second->name);
}

static void
pair_free (gpointer data)
{
  ActCertainty *self = data;
  act_track_unref (self->tracks[0]);
  act_track_unref (self->tracks[1]);
  g_free (self);
}

static GTree *
new_pairs (void)
{
  return g_tree_new_full (compare_pairs, NULL, pair_free, NULL);
}

static void
object_free (gpointer data)
{
  Object *self = data;
  act_track_unref (self->state.track);
  g_free (self->recognition);
  g_free (self->predictions);
  g_clear_pointer (&self->judged, act_frame_unref);
  g_free (self);
}

ActSnapshots *
act_snapshots_new (gint64 period, gint64 hold)
{
  ActSnapshots *self = g_new (ActSnapshots, 1);
  *self = (ActSnapshots){ period, hold,
                          .objects = g_tree_new_full (compare_tracks, NULL, NULL, object_free),
                          .pairs = new_pairs () };
  return self;
}

void
act_snapshots_free (ActSnapshots *self)
{
  g_clear_pointer (&self->latest, act_frame_unref);
  g_tree_unref (self->objects);
  g_tree_unref (self->pairs);
  g_free (self);
}

static gint64
first_multiple_from (gint64 time, gint64 period)
{
  return (time / period + (time % period > 0)) * period;
}

/* Returns: (nullable): the object whose track ends with event @index of @frame */
static Object *
find_ending (ActSnapshots *self, const ActFrame *frame, guint index)
{
  const ActEvent *event = &g_array_index (frame->events, ActEvent, index);
  return event->type == ACT_EVENT_TRACK_END ? g_tree_lookup (self->objects, event->track) : NULL;
}

void
act_snapshots_expect (ActSnapshots *self, const ActFrame *frame)
{
  if (!self->latest || frame->time < self->latest->time) {
    g_tree_remove_all (self->objects);
    self->next = first_multiple_from (frame->time, self->period);
  }
  gint64 surplus = (frame->time - self->next) / self->period - ACT_MAX_GAP_PERIODS;
  self->next += MAX (surplus, 0) * self->period;

  for (guint i = 0; frame->events && i < frame->events->len; i++) {
    Object *object = find_ending (self, frame, i);
    if (object)
      object->ending = TRUE;
  }
}

static void
take_state (ActSnapshots *self, const ActFrame *frame, guint index)
{
  Object *object = g_new (Object, 1);
  *object = (Object){ frame->states[index], frame->time };
  object->state.history = (ActHistory){ 0 };
  if (frame->recognitions)
    object->recognition = g_memdup2 (&frame->recognitions[index], sizeof (ActRecognition));
  if (frame->predictions) {
    object->n_horizons = frame->n_horizons;
    object->predictions = g_memdup2 (&frame->predictions[(gsize) index * frame->n_horizons],
                                     frame->n_horizons * sizeof (ActPrediction));
  }
  g_tree_replace (self->objects, act_track_ref (object->state.track), object);
}

static void
take_certainty (ActSnapshots *self, const ActFrame *frame, const ActCertainty *certainty)
{
  Object *object = g_tree_lookup (self->objects, certainty->tracks[0]);
  if (!object)
    return;
  ActCertainty *pair = certainty->tracks[1] ? g_tree_lookup (self->pairs, certainty) : NULL;
  if (pair)
    pair->p = certainty->p;
  if (object->judged && object->judged->time != frame->time)
    g_clear_pointer (&object->judged, act_frame_unref);
  if (!object->judged)
    object->judged = act_frame_new (frame->space, frame->number, frame->time);
  act_frame_add_certainty (object->judged, certainty);
}

static void
note_latest (ActSnapshots *self, const ActFrame *frame)
{
  g_autoptr (ActFrame) old = self->latest;
  if (old && !act_space_equal (old->space, frame->space))
    g_tree_remove_all (self->objects);
  const ActFrame *shape = frame->n_states > 0 || !old ? frame : old;
  self->latest = act_frame_new_like (frame);
  self->latest->n_horizons = shape->n_horizons;
  if (frame->n_states > 0)
    self->recognised = frame->recognitions && !frame->lagging;
}

void
act_snapshots_take (ActSnapshots *self, const ActFrame *frame)
{
  note_latest (self, frame);
  for (guint i = 0; frame->events && i < frame->events->len; i++) {
    const Object *object = find_ending (self, frame, i);
    if (object)
      g_tree_remove (self->objects, object->state.track);
  }
  for (guint i = 0; i < frame->n_states; i++)
    take_state (self, frame, i);
  for (guint i = 0; frame->certainties && i < frame->certainties->len; i++)
    take_certainty (self, frame, &g_array_index (frame->certainties, ActCertainty, i));
}

/* Keeps the horizon of a prediction that was made @dt seconds ago. */
static void
carry_prediction (ActPrediction *prediction, const ActState *state, double dt)
{
  for (guint a = 0; a < ACT_MAX_AXES; a++) {
    prediction->position[a] += dt * state->velocity[a];
    for (guint i = 0; i < prediction->n_modes; i++)
      prediction->modes[i].mean[a] += dt * state->velocity[a];
  }
}

static void
add_state (ActFrame *frame, const Object *object, gboolean fresh)
{
  static const ActRecognition UNKNOWN = { .unknown = NAN, .transition = NAN, .abnormality = NAN };
  guint index = frame->n_states++;
  double dt = (double) (frame->time - object->seen) / ACT_SECOND;
  ActState *state = &frame->states[index];
  *state = object->state;
  act_track_ref (state->track);
  act_coast (state->position, state->velocity, state->cov, dt);
  for (guint i = 0; !fresh && i < frame->space->n_fields; i++)
    state->fields[i] = NAN;
  state->box[2] *= (float) fresh;

  if (frame->recognitions)
    frame->recognitions[index] = fresh && object->recognition ? *object->recognition : UNKNOWN;
  for (guint i = 0; fresh && i < MIN (object->n_horizons, frame->n_horizons); i++) {
    ActPrediction *prediction = &frame->predictions[index * frame->n_horizons + i];
    *prediction = object->predictions[i];
    carry_prediction (prediction, state, dt);
  }
}

static gboolean
is_open (ActSnapshots *self, const ActTrack *track)
{
  return !track || g_tree_lookup (self->objects, track);
}

static void
keep_pair (ActSnapshots *self, const ActCertainty *certainty)
{
  ActCertainty *pair = g_memdup2 (certainty, sizeof *certainty);
  act_track_ref (pair->tracks[0]);
  act_track_ref (pair->tracks[1]);
  g_tree_replace (self->pairs, pair, pair);
}

/* Takes the pairs that it adds out of @absent. */
static void
add_certainties (ActSnapshots *self, ActFrame *frame, const ActFrame *judged, GTree *absent)
{
  for (guint i = 0; i < judged->certainties->len; i++) {
    const ActCertainty *latest = &g_array_index (judged->certainties, ActCertainty, i);
    ActCertainty certainty = *latest;
    if (!is_open (self, certainty.tracks[1]))
      continue;
    if (frame->time - judged->time >= self->hold)
      certainty.p = NAN;
    act_frame_add_certainty (frame, &certainty);
    if (certainty.tracks[1])
      g_tree_remove (absent, latest);
    if (certainty.tracks[1] && certainty.p != 0)
      keep_pair (self, latest);
  }
}

/* A pair that parts has one last 0, which a reader must get even if it fell between snapshots. */
static void
add_partings (ActSnapshots *self, ActFrame *frame, GTree *absent)
{
  for (GTreeNode *node = g_tree_node_first (absent); node; node = g_tree_node_next (node)) {
    const ActCertainty *pair = g_tree_node_value (node);
    if (pair->p == 0 && is_open (self, pair->tracks[0]) && is_open (self, pair->tracks[1]))
      act_frame_add_certainty (frame, pair);
  }
}

ActFrame *
act_snapshots_pop (ActSnapshots *self, gint64 until)
{
  if (!self->latest || self->next > until)
    return NULL;

  gsize n = g_tree_nnodes (self->objects);
  ActFrame *frame = act_frame_new_like (self->latest);
  frame->time = self->next;
  g_autoptr (GTree) absent = self->pairs;
  self->pairs = new_pairs ();
  self->next += self->period;
  frame->states = g_new (ActState, n);
  frame->recognitions = g_new (ActRecognition, self->recognised ? n : 0);
  frame->n_horizons = self->latest->n_horizons;
  frame->predictions = g_new0 (ActPrediction, n * frame->n_horizons);

  for (GTreeNode *node = g_tree_node_first (self->objects); node; node = g_tree_node_next (node)) {
    const Object *object = g_tree_node_value (node);
    gint64 age = frame->time - object->seen;
    if (object->ending && age / self->period > ACT_MAX_LOST_PERIODS)
      continue;
    add_state (frame, object, age < self->hold);
    if (object->judged)
      add_certainties (self, frame, object->judged, absent);
  }
  add_partings (self, frame, absent);
  return frame;
}
