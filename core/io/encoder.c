#include "core/io/encoder.h"
#include "core/io/gaussian-writer.h"
#include "core/model/ids.h"
#include "core/model/model.h"
#include <math.h>
#include <string.h>

#define MICROSECOND_DECIMALS 6
#define NANOSECONDS_PER_MICROSECOND 1000
#define ODDS_DECIMALS 4
#define VALUE_DECIMALS 3
#define FLOAT_DIGITS 7
#define RANKING_DIGITS 9 /* tell any two floats apart */

static const char *const END_REASONS[] = { [ACT_END_LOST] = "lost",
                                           [ACT_END_JUMP] = "jump",
                                           [ACT_END_INTERRUPTED] = "interrupted",
                                           [ACT_END_OF_STREAM] = "end-of-stream",
                                           [ACT_END_STOPPED] = "stopped" };
static const char *const REASONS[] = { [ACT_REASON_OFF_PATH] = "off-path",
                                       [ACT_REASON_WRONG_WAY] = "wrong-way",
                                       [ACT_REASON_SPEED] = "speed",
                                       [ACT_REASON_STOP] = "stop",
                                       [ACT_REASON_RARE_TRANSITION] = "rare-transition" };
static const char *const CHANGES[] = {
  [ACT_CHANGE_CREATED] = "created",     [ACT_CHANGE_UPDATED] = "updated",
  [ACT_CHANGE_SPLIT] = "split",         [ACT_CHANGE_MERGED] = "merged",
  [ACT_CHANGE_FORGOTTEN] = "forgotten", [ACT_CHANGE_SWAPPED] = "swapped"
};
static const char *const PARTS[] = {
  [ACT_PART_ACTIVITY] = "activity", [ACT_PART_ROUTE] = "route", [ACT_PART_ZONE] = "zone"
};
static const char *const SOURCE_CHANGES[] = { [ACT_SOURCE_LOST] = "lost",
                                              [ACT_SOURCE_RESTORED] = "restored",
                                              [ACT_SOURCE_CLOCK_RESET] = "clock-reset",
                                              [ACT_SOURCE_MOVED] = "moved" };

typedef struct {
  ActJsonWriter json;
  const ActFrame *frame;
  const ActEncoding *how;
  guint n_events;
  char *utc; /* the text of `utc_time`, which most events of a frame share */
  gint64 utc_time;
} Encoder;

gint64
act_to_microseconds (gint64 time)
{
  gint64 shifted = time + NANOSECONDS_PER_MICROSECOND / 2;
  return shifted / NANOSECONDS_PER_MICROSECOND - (shifted % NANOSECONDS_PER_MICROSECOND < 0);
}

static void
put_time (ActJsonWriter *json, const char *key, gint64 time)
{
  act_json_put_decimal (json, key, act_to_microseconds (time), MICROSECOND_DECIMALS);
}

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
put_local (ActJsonWriter *json, gint64 utc, gint32 offset)
{
  g_autoptr (GTimeZone) zone = g_time_zone_new_offset (offset);
  g_autoptr (GDateTime) date = g_date_time_new_from_unix_utc (utc / ACT_SECOND);
  g_autoptr (GDateTime) local = g_date_time_to_timezone (date, zone);
  g_autofree char *text = g_date_time_format (local, "%FT%T%:z");
  act_json_put_string (json, "local", text);
}

static void
put_ids (ActJsonWriter *json, const char *key, const GArray *ids)
{
  act_json_begin_array (json, key, ACT_JSON_INLINE);
  for (guint i = 0; ids && i < ids->len; i++)
    act_put_id (json, NULL, g_array_index (ids, guint, i));
  act_json_end_array (json);
}

static void
put_odds (ActJsonWriter *json, const char *key, double p)
{
  act_json_put_fixed (json, key, p, ODDS_DECIMALS);
}

/* Each item has its id as @id_key, and its value as @value_key unless that is %NULL. */
static void
put_ranking (ActJsonWriter *json, const char *key, const ActRanking *ranking, const char *id_key,
             const char *value_key)
{
  act_json_begin_array (json, key, ACT_JSON_INLINE);
  for (guint i = 0; i < ranking->n; i++) {
    act_json_begin_object (json, NULL, ACT_JSON_INLINE);
    act_put_id (json, id_key, ranking->items[i].id);
    put_odds (json, "p", ranking->items[i].p);
    if (value_key)
      act_json_put_fixed (json, value_key, ranking->items[i].value, VALUE_DECIMALS);
    act_json_end_object (json);
  }
  act_json_end_array (json);
}

static void
put_abnormality (ActJsonWriter *json, float abnormality, gboolean warming_up)
{
  act_json_put_rounded (json, "abnormality", abnormality, RANKING_DIGITS);
  if (warming_up)
    act_json_put_boolean (json, "warming_up", TRUE);
}

static void
begin_event (Encoder *self, ActEventType type, gint64 time, const ActTrack *track,
             const char *class_name)
{
  ActJsonWriter *json = &self->json;
  act_json_begin_object (json, NULL, ACT_JSON_INLINE);
  act_json_put_string (json, "type", act_event_type_get_name (type));
  put_time (json, "t", time);
  if (self->frame->utc)
    put_utc (self, time + self->frame->utc_offset);
  gint64 available = self->frame->time + self->how->delay;
  if (available > time)
    put_time (json, "available", available);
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
describe_activity (ActJsonWriter *json, const ActEvent *event)
{
  act_put_id (json, "activity", event->activity.id);
  act_json_put_string (json, "name", event->activity.name);
  put_odds (json, "p", event->activity.p);
  put_ids (json, "chain", event->chain);
  put_ranking (json, "previous", &event->activity.previous, "activity", NULL);
}

static void
describe_abnormal (ActJsonWriter *json, const ActEvent *event)
{
  put_abnormality (json, event->abnormal.abnormality, FALSE);
  act_json_put_string (json, "reason", REASONS[event->abnormal.reason]);
}

static void
put_zone_name (Encoder *self, const char *key, guint id)
{
  const ActMap *map =
      self->frame->model ? act_model_get_map (ACT_MODEL (self->frame->model)) : NULL;
  for (guint i = 0; map && i < map->n_zones; i++)
    if (map->zones[i].id == id && map->zones[i].name)
      act_json_put_string (&self->json, key, map->zones[i].name);
}

static void
describe_track_end (Encoder *self, const ActEvent *event)
{
  ActJsonWriter *json = &self->json;
  act_json_put_integer (json, "states", (gint64) event->end.states);
  act_json_put_string (json, "reason", END_REASONS[event->end.reason]);
  if (!event->end.classified)
    return;
  put_ids (json, "chain", event->chain);
  act_put_id (json, "route", event->end.journey.route);
  act_json_put_string (json, "name", event->end.journey.name);
  act_put_id (json, "entry", event->end.journey.entry);
  put_zone_name (self, "entry_name", event->end.journey.entry);
  act_put_id (json, "exit", event->end.journey.exit);
  put_zone_name (self, "exit_name", event->end.journey.exit);
  act_json_put_boolean (json, "abnormal", event->end.abnormal);
  put_abnormality (json, event->end.abnormality, event->end.warming_up);
}

static void
describe_change (ActJsonWriter *json, const ActEvent *event)
{
  act_json_put_string (json, "change", CHANGES[event->model.change]);
  act_json_put_string (json, "of", PARTS[event->model.of]);
  put_ids (json, "old", event->model.old_ids);
  put_ids (json, "new", event->model.new_ids);
}

static void
describe_recognition (ActJsonWriter *json, const ActRecognition *recognition)
{
  put_ranking (json, "activities", &recognition->activities, "activity", "progress");
  put_ranking (json, "routes", &recognition->routes, "route", NULL);
  put_odds (json, "unknown", recognition->unknown);
  put_odds (json, "transition", recognition->transition);
  put_abnormality (json, recognition->abnormality, recognition->warming_up);
}

/* Names a constraint or rule, and the @other object if it is about a pair. */
static void
put_statement (ActJsonWriter *json, const char *name, const ActTrack *other)
{
  if (other) {
    act_json_put_string (json, "other", other->id);
    act_json_put_integer (json, "other_track", (gint64) other->number);
    if (other->source)
      act_json_put_string (json, "other_source", other->source);
  }
  act_json_put_string (json, "name", name);
}

static void
describe_verdict (ActJsonWriter *json, const ActEvent *event)
{
  put_statement (json, event->verdict.name, event->verdict.other);
  if (event->verdict.active == ACT_UNKNOWN) {
    act_json_put_string (json, "active", NULL);
    act_json_put_string (json, "verdict", "unknown");
  } else
    act_json_put_boolean (json, "active", event->verdict.active == ACT_TRUE);
  if (event->verdict.reason)
    act_json_put_string (json, "reason", event->verdict.reason);
}

static void
describe_source (ActJsonWriter *json, const ActEvent *event)
{
  if (event->source.name)
    act_json_put_string (json, "source", event->source.name);
  act_json_put_string (json, "change", SOURCE_CHANGES[event->source.change]);
}

static void
describe_repair (ActJsonWriter *json, const ActEvent *event)
{
  act_json_put_string (json, "other", event->verdict.other->id);
  if (event->verdict.other->source)
    act_json_put_string (json, "other_source", event->verdict.other->source);
  act_json_put_string (json, "change", event->verdict.reason);
}

static void
describe_count (Encoder *self, const ActEvent *event)
{
  ActJsonWriter *json = &self->json;
  const ActCount *count = event->count;
  put_time (json, "from", event->time);
  put_time (json, "to", count->to);
  if (self->frame->utc)
    put_local (json, event->time + self->frame->utc_offset, count->offsets[0]);
  act_put_id (json, "entry", count->entry);
  act_json_put_string (json, "entry_name", count->entry_name);
  act_put_id (json, "exit", count->exit);
  act_json_put_string (json, "exit_name", count->exit_name);
  act_json_put_string (json, "name", count->name);
  act_json_put_string (json, "class", event->class_name);
  act_json_put_integer (json, "count", (gint64) count->n);
  act_json_put_boolean (json, "complete", count->partial == ACT_PARTIAL_NONE);
  if (count->partial != ACT_PARTIAL_NONE)
    act_json_put_string (json, "reason", act_partial_get_name (count->partial));
}

static void
encode_event (Encoder *self, const ActEvent *event)
{
  begin_event (self, event->type, event->time, event->track, event->class_name);
  if (event->type & (ACT_EVENT_ACTIVITY_START | ACT_EVENT_ACTIVITY_END))
    describe_activity (&self->json, event);
  else if (event->type & (ACT_EVENT_ABNORMAL_START | ACT_EVENT_ABNORMAL_END))
    describe_abnormal (&self->json, event);
  else if (event->type == ACT_EVENT_TRACK_END)
    describe_track_end (self, event);
  else if (event->type == ACT_EVENT_MODEL)
    describe_change (&self->json, event);
  else if (event->type == ACT_EVENT_RECOGNITION)
    describe_recognition (&self->json, event->recognition);
  else if (event->type & (ACT_EVENT_ALERT | ACT_EVENT_VIOLATION))
    describe_verdict (&self->json, event);
  else if (event->type == ACT_EVENT_SOURCE)
    describe_source (&self->json, event);
  else if (event->type == ACT_EVENT_COUNT)
    describe_count (self, event);
  else if (event->type == ACT_EVENT_REPAIR)
    describe_repair (&self->json, event);
  end_event (self);
}

static void
encode_certainty (Encoder *self, const ActCertainty *certainty)
{
  begin_event (self, ACT_EVENT_CONSTRAINT, self->frame->time, certainty->tracks[0],
               certainty->class_name);
  put_statement (&self->json, certainty->name, certainty->tracks[1]);
  put_odds (&self->json, "p", certainty->p);
  end_event (self);
}

static void
put_box (ActJsonWriter *json, const float box[4])
{
  act_json_begin_array (json, "box", ACT_JSON_INLINE);
  for (guint i = 0; i < 4; i++)
    act_json_put_rounded (json, NULL, box[i], FLOAT_DIGITS);
  act_json_end_array (json);
}

static void
put_fields (ActJsonWriter *json, const ActSpace *space, const float *fields)
{
  act_json_begin_object (json, "fields", ACT_JSON_INLINE);
  for (guint i = 0; i < space->n_fields; i++) {
    act_json_put_key (json, space->fields[i]);
    act_json_put_rounded (json, NULL, fields[i], FLOAT_DIGITS);
  }
  act_json_end_object (json);
}

static void
encode_state (Encoder *self, const ActState *state)
{
  const ActSpace *space = self->frame->space;
  guint axes = space->axes;
  ActCov cov = { .n = 2 * axes };
  for (guint i = 0; i < cov.n; i++) {
    for (guint j = 0; j < cov.n; j++)
      cov.of[i][j] = state->cov[act_cov_index (axes, i)][act_cov_index (axes, j)];
  }

  begin_event (self, ACT_EVENT_STATE, self->frame->time, state->track, state->class_name);
  if (self->how->snapshot)
    put_time (&self->json, "observed",
              state->track->start + llrint (state->observed.t * ACT_SECOND));
  act_put_position (&self->json, "position", space, state->position, &cov);
  act_put_velocity (&self->json, "velocity", state->velocity, &cov);
  act_put_cov (&self->json, "cov", &cov);
  if (state->box[2] > 0)
    put_box (&self->json, state->box);
  if (space->n_fields > 0)
    put_fields (&self->json, space, state->fields);
  end_event (self);
}

static void
get_mode_cov (const ActMode *mode, guint axes, ActCov *cov)
{
  cov->n = axes;
  for (guint i = 0; i < axes; i++) {
    for (guint j = 0; j < axes; j++)
      cov->of[i][j] = mode->cov[i][j];
  }
}

static void
encode_prediction (Encoder *self, const ActState *state, const ActPrediction *prediction)
{
  ActJsonWriter *json = &self->json;
  const ActSpace *space = self->frame->space;
  ActCov cov;
  begin_event (self, ACT_EVENT_PREDICTION, self->frame->time, state->track, state->class_name);
  act_json_put_fixed (json, "horizon", prediction->horizon, MICROSECOND_DECIMALS);
  get_mode_cov (&prediction->modes[0], space->axes, &cov);
  act_put_position (json, "position", space, prediction->position, &cov);

  act_json_begin_array (json, "modes", ACT_JSON_INLINE);
  for (guint i = 0; i < prediction->n_modes; i++) {
    const ActMode *mode = &prediction->modes[i];
    get_mode_cov (mode, space->axes, &cov);
    act_json_begin_object (json, NULL, ACT_JSON_INLINE);
    put_odds (json, "p", mode->p);
    act_put_position (json, "mean", space, mode->mean, &cov);
    act_put_cov (json, "cov", &cov);
    act_json_end_object (json);
  }
  act_json_end_array (json);
  put_ranking (json, "next", &prediction->next, "activity", NULL);
  put_ranking (json, "exits", &prediction->exits, "exit", "eta");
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
      && is_wanted (self, ACT_EVENT_RECOGNITION, state->track, &frame->recognitions[index])) {
    begin_event (self, ACT_EVENT_RECOGNITION, frame->time, state->track, state->class_name);
    describe_recognition (&self->json, &frame->recognitions[index]);
    end_event (self);
  }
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
