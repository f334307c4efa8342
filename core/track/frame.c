#include "core/track/frame.h"

typedef struct {
  ActFrame frame;
  gint references;
} CountedFrame;

ActFrame *
act_frame_new (ActSpace *space, guint64 number, gint64 time)
{
  CountedFrame *self = g_new (CountedFrame, 1);

  *self = (CountedFrame){ { .number = number, .time = time, .space = act_space_ref (space) }, 1 };
  return &self->frame;
}

ActFrame *
act_frame_ref (ActFrame *self)
{
  g_atomic_int_inc (&((CountedFrame *) self)->references);
  return self;
}

static void
drop_conclusions (ActFrame *self)
{
  g_clear_pointer (&self->recognitions, g_free);
  g_clear_pointer (&self->predictions, g_free);
  self->n_horizons = 0;
}

void
act_frame_unref (ActFrame *self)
{
  if (!g_atomic_int_dec_and_test (&((CountedFrame *) self)->references))
    return;
  for (guint i = 0; i < self->n_states; i++) {
    g_clear_pointer (&self->states[i].track, act_track_unref);
    act_history_clear (&self->states[i].history);
  }
  g_free (self->states);
  drop_conclusions (self);
  g_clear_pointer (&self->events, g_array_unref);
  g_clear_pointer (&self->certainties, g_array_unref);
  g_clear_object (&self->model);
  act_space_unref (self->space);
  g_free (self);
}

/* A frame of the same instant, space and model, with nothing in it. */
ActFrame *
act_frame_new_like (const ActFrame *other)
{
  ActFrame *self = act_frame_new (other->space, other->number, other->time);

  self->utc = other->utc;
  self->utc_offset = other->utc_offset;
  g_set_object (&self->model, other->model);
  return self;
}

ActFrame *
act_frame_make_writable (ActFrame *self)
{
  if (g_atomic_int_get (&((CountedFrame *) self)->references) == 1)
    return self;

  ActFrame *copy = act_frame_new_like (self);
  gsize n = self->n_states;

  copy->events = self->events ? act_events_copy (self->events) : NULL;
  copy->n_states = self->n_states;
  copy->lagging = self->lagging;
  copy->n_horizons = self->n_horizons;
  copy->states = g_memdup2 (self->states, n * sizeof (ActState));
  copy->recognitions = g_memdup2 (self->recognitions, n * sizeof (ActRecognition));
  copy->predictions = g_memdup2 (self->predictions, n * self->n_horizons * sizeof (ActPrediction));
  for (guint i = 0; i < n; i++) {
    if (self->states[i].track)
      act_track_ref (self->states[i].track);
    copy->states[i].history = act_history_copy (&self->states[i].history);
  }
  for (guint i = 0; self->certainties && i < self->certainties->len; i++)
    act_frame_add_certainty (copy, &g_array_index (self->certainties, ActCertainty, i));
  act_frame_unref (self);
  return copy;
}

static void
certainty_clear (gpointer data)
{
  ActCertainty *certainty = data;
  g_clear_pointer (&certainty->tracks[0], act_track_unref);
  g_clear_pointer (&certainty->tracks[1], act_track_unref);
}

void
act_frame_add_certainty (ActFrame *self, const ActCertainty *certainty)
{
  if (!self->certainties) {
    self->certainties = g_array_new (FALSE, FALSE, sizeof (ActCertainty));
    g_array_set_clear_func (self->certainties, certainty_clear);
  }
  g_array_append_vals (self->certainties, certainty, 1);
  for (guint i = 0; i < 2 && certainty->tracks[i]; i++)
    act_track_ref (certainty->tracks[i]);
}

ActEvent *
act_frame_insert_event (ActFrame *self, int index, ActEventType type, gint64 time, ActTrack *track,
                        const char *class_name)
{
  ActEvent event = {
    .type = type,
    .time = time,
    .track = track ? act_track_ref (track) : NULL,
    .class_name = class_name,
  };

  if (!self->events)
    self->events = act_events_new ();
  guint at = index < 0 ? self->events->len : (guint) index;
  g_array_insert_val (self->events, at, event);
  return &g_array_index (self->events, ActEvent, at);
}

ActFrame *
act_frame_split_events (ActFrame *self)
{
  if (!self->events || self->events->len == 0)
    return NULL;

  ActFrame *events = act_frame_new_like (self);
  events->events = g_steal_pointer (&self->events);
  return events;
}

/* (x, y) = J (x, y), for the 2 x 2 matrix whose columns are @east and @north. */
static void
turn (const double east[2], const double north[2], double *x, double *y)
{
  double turned = east[0] * *x + north[0] * *y;

  *y = east[1] * *x + north[1] * *y;
  *x = turned;
}

/* North differs between origins, and scale between resolutions. With J the Jacobian of the
 * conversion, taken over one unit, velocity = J velocity and cov = diag (J, J) cov diag (J, J)'. */
static void
move_state (ActState *state, const ActSpace *to, const ActSpace *from)
{
  double east[ACT_MAX_AXES] = { state->position[0] + 1, state->position[1] };
  double north[ACT_MAX_AXES] = { state->position[0], state->position[1] + 1 };

  act_space_convert (to, from, state->observed.position);
  act_space_convert (to, from, state->position);
  act_space_convert (to, from, east);
  act_space_convert (to, from, north);
  for (guint a = 0; a < 2; a++) {
    east[a] -= state->position[a];
    north[a] -= state->position[a];
  }
  state->noise *= act_space_get_mean_stretch (to, from);
  for (guint i = 0; i < G_N_ELEMENTS (state->box); i++)
    state->box[i] *= (float) act_space_get_stretch (to, from, i % 2);
  turn (east, north, &state->velocity[0], &state->velocity[1]);
  for (guint block = 0; block <= ACT_MAX_AXES; block += ACT_MAX_AXES) {
    for (guint i = 0; i < 2 * ACT_MAX_AXES; i++)
      turn (east, north, &state->cov[block][i], &state->cov[block + 1][i]);
    for (guint i = 0; i < 2 * ACT_MAX_AXES; i++)
      turn (east, north, &state->cov[i][block], &state->cov[i][block + 1]);
  }
}

gboolean
act_frame_convert (ActFrame *self, ActSpace *space, GError **error)
{
  if (act_space_equal (self->space, space))
    return TRUE;
  if (!act_space_accepts (space, self->space, error))
    return FALSE;

  for (guint i = 0; i < self->n_states; i++) {
    ActState *state = &self->states[i];
    float fields[ACT_MAX_FIELDS];
    memcpy (fields, state->fields, sizeof fields);
    act_space_convert_fields (space, self->space, fields, state->fields);
    if (space->kind != ACT_SPACE_PLANE)
      move_state (state, space, self->space);
  }
  drop_conclusions (self);
  act_space_unref (self->space);
  self->space = act_space_ref (space);
  return TRUE;
}
