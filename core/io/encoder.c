#include "core/io/encoder.h"
#include "core/io/description.h"
#include <math.h>
#include <string.h>

typedef struct {
  ActJsonWriter json;
  const ActFrame *frame;
  const ActEncoding *how;
  guint n_events;
  char *utc; /* the text of `utc_time`, which most events of a frame share */
  gint64 utc_time;
} Encoder;

static void
put_utc (Encoder *self, gint64 time)
{
  if (!self->utc || self->utc_time != time) {
    g_autoptr (GDateTime) epoch = g_date_time_new_from_unix_utc (0);
    g_autoptr (GDateTime) date = g_date_time_add (epoch, act_to_microseconds (time));
    g_free (self->utc);
    self->utc = g_date_time_format_iso8601 (date);
    self->utc_time = time;
  }
  act_json_put_string (&self->json, "utc", self->utc);
}

static void
begin_event (Encoder *self, ActEventType type, gint64 time, const ActTrack *track,
             const char *class_name)
{
  ActJsonWriter *json = &self->json;
  act_json_begin_object (json, NULL, ACT_JSON_INLINE);
  act_json_put_string (json, "type", act_event_type_get_name (type));
  act_put_time (json, "t", time);
  if (self->frame->utc)
    put_utc (self, time + self->frame->utc_offset);
  gint64 available = self->frame->time + self->how->delay;
  if (available > time)
    act_put_time (json, "available", available);
  if (!track)
    return;
  act_json_put_string (json, "id", track->id);
  act_json_put_integer (json, "track", (gint64) track->number);
  if (track->source)
    act_json_put_string (json, "source", track->source);
  if (class_name)
    act_json_put_string (json, "class", class_name);
}

static void
end_event (Encoder *self)
{
  act_json_end_object (&self->json);
  g_string_append_c (self->json.text, '\n');
  self->n_events++;
}

static void
encode_event (Encoder *self, const ActEvent *event)
{
  begin_event (self, event->type, event->time, event->track, event->class_name);
  act_describe_event (&self->json, self->frame, event);
  end_event (self);
}

static void
encode_certainty (Encoder *self, const ActCertainty *certainty)
{
  begin_event (self, ACT_EVENT_CONSTRAINT, self->frame->time, certainty->tracks[0],
               certainty->class_name);
  act_describe_certainty (&self->json, certainty);
  end_event (self);
}

static void
encode_state (Encoder *self, const ActState *state)
{
  begin_event (self, ACT_EVENT_STATE, self->frame->time, state->track, state->class_name);
  if (self->how->snapshot)
    act_put_time (&self->json, "observed",
                  state->track->start + llrint (state->observed.t * ACT_SECOND));
  act_describe_state (&self->json, self->frame->space, state);
  end_event (self);
}

static void
encode_recognition (Encoder *self, const ActState *state, const ActRecognition *recognition)
{
  begin_event (self, ACT_EVENT_RECOGNITION, self->frame->time, state->track, state->class_name);
  act_describe_recognition (&self->json, recognition);
  end_event (self);
}

static void
encode_prediction (Encoder *self, const ActState *state, const ActPrediction *prediction)
{
  begin_event (self, ACT_EVENT_PREDICTION, self->frame->time, state->track, state->class_name);
  act_describe_prediction (&self->json, self->frame->space, prediction);
  end_event (self);
}

static gboolean
is_wanted (const Encoder *self, ActEventType type, const ActTrack *track, gconstpointer value)
{
  return self->how->types & type
         && (!self->how->changes || act_changes_note (self->how->changes, type, track, value));
}

static void
encode_object (Encoder *self, guint index)
{
  const ActFrame *frame = self->frame;
  const ActState *state = &frame->states[index];
  if (is_wanted (self, ACT_EVENT_STATE, state->track, state))
    encode_state (self, state);
  if (frame->recognitions && !frame->lagging
      && is_wanted (self, ACT_EVENT_RECOGNITION, state->track, &frame->recognitions[index]))
    encode_recognition (self, state, &frame->recognitions[index]);
  for (guint i = 0; frame->predictions && i < frame->n_horizons; i++) {
    const ActPrediction *prediction = &frame->predictions[index * frame->n_horizons + i];
    if (prediction->n_modes > 0 && is_wanted (self, ACT_EVENT_PREDICTION, state->track, prediction))
      encode_prediction (self, state, prediction);
  }
}

guint
act_encode (const ActFrame *frame, const ActEncoding *how, GString *text)
{
  Encoder self = { .json = { .text = text }, .frame = frame, .how = how };
  for (guint i = 0; frame->events && i < frame->events->len; i++) {
    const ActEvent *event = &g_array_index (frame->events, ActEvent, i);
    if (is_wanted (&self, event->type & ~ACT_EVENT_PIECE, event->track, event->recognition))
      encode_event (&self, event);
  }
  for (guint i = 0; i < frame->n_states; i++)
    encode_object (&self, i);
  for (guint i = 0; frame->certainties && i < frame->certainties->len; i++) {
    const ActCertainty *certainty = &g_array_index (frame->certainties, ActCertainty, i);
    if (is_wanted (&self, ACT_EVENT_CONSTRAINT, certainty->tracks[0], certainty))
      encode_certainty (&self, certainty);
  }
  if (how->types & ACT_EVENT_TICK && (how->snapshot || (how->tick && self.n_events == 0))) {
    begin_event (&self, ACT_EVENT_TICK, frame->time, NULL, NULL);
    end_event (&self);
  }
  g_free (self.utc);
  return self.n_events;
}

char *
act_encoded_event_get_type (const char *line)
{
  const char *type = line + strlen ("{\"type\":\"");
  return g_strndup (type, strcspn (type, "\""));
}
