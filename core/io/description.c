#include "core/io/description.h"
#include "core/io/gaussian-writer.h"
#include "core/model/ids.h"
#include "core/model/model.h"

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

gint64
act_to_microseconds (gint64 time)
{
  gint64 shifted = time + NANOSECONDS_PER_MICROSECOND / 2;
  return shifted / NANOSECONDS_PER_MICROSECOND - (shifted % NANOSECONDS_PER_MICROSECOND < 0);
}

void
act_put_time (ActJsonWriter *json, const char *key, gint64 time)
{
  act_json_put_decimal (json, key, act_to_microseconds (time), MICROSECOND_DECIMALS);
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
put_zone_name (ActJsonWriter *json, const ActFrame *frame, const char *key, guint id)
{
  const ActMap *map = frame->model ? act_model_get_map (ACT_MODEL (frame->model)) : NULL;
  for (guint i = 0; map && i < map->n_zones; i++)
    if (map->zones[i].id == id && map->zones[i].name)
      act_json_put_string (json, key, map->zones[i].name);
}

static void
describe_track_end (ActJsonWriter *json, const ActFrame *frame, const ActEvent *event)
{
  act_json_put_integer (json, "states", (gint64) event->end.states);
  act_json_put_string (json, "reason", END_REASONS[event->end.reason]);
  if (!event->end.classified)
    return;
  put_ids (json, "chain", event->chain);
  act_put_id (json, "route", event->end.journey.route);
  act_json_put_string (json, "name", event->end.journey.name);
  act_put_id (json, "entry", event->end.journey.entry);
  put_zone_name (json, frame, "entry_name", event->end.journey.entry);
  act_put_id (json, "exit", event->end.journey.exit);
  put_zone_name (json, frame, "exit_name", event->end.journey.exit);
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

void
act_describe_recognition (ActJsonWriter *json, const ActRecognition *recognition)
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
describe_count (ActJsonWriter *json, const ActFrame *frame, const ActEvent *event)
{
  const ActCount *count = event->count;
  act_put_time (json, "from", event->time);
  act_put_time (json, "to", count->to);
  if (frame->utc)
    put_local (json, event->time + frame->utc_offset, count->offsets[0]);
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

void
act_describe_event (ActJsonWriter *json, const ActFrame *frame, const ActEvent *event)
{
  if (event->type & (ACT_EVENT_ACTIVITY_START | ACT_EVENT_ACTIVITY_END))
    describe_activity (json, event);
  else if (event->type & (ACT_EVENT_ABNORMAL_START | ACT_EVENT_ABNORMAL_END))
    describe_abnormal (json, event);
  else if (event->type == ACT_EVENT_TRACK_END)
    describe_track_end (json, frame, event);
  else if (event->type == ACT_EVENT_MODEL)
    describe_change (json, event);
  else if (event->type == ACT_EVENT_RECOGNITION)
    act_describe_recognition (json, event->recognition);
  else if (event->type & (ACT_EVENT_ALERT | ACT_EVENT_VIOLATION))
    describe_verdict (json, event);
  else if (event->type == ACT_EVENT_SOURCE)
    describe_source (json, event);
  else if (event->type == ACT_EVENT_COUNT)
    describe_count (json, frame, event);
  else if (event->type == ACT_EVENT_REPAIR)
    describe_repair (json, event);
}

void
act_describe_certainty (ActJsonWriter *json, const ActCertainty *certainty)
{
  put_statement (json, certainty->name, certainty->tracks[1]);
  put_odds (json, "p", certainty->p);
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

void
act_describe_state (ActJsonWriter *json, const ActSpace *space, const ActState *state)
{
  guint axes = space->axes;
  ActCov cov = { .n = 2 * axes };
  for (guint i = 0; i < cov.n; i++) {
    for (guint j = 0; j < cov.n; j++)
      cov.of[i][j] = state->cov[act_cov_index (axes, i)][act_cov_index (axes, j)];
  }

  act_put_position (json, "position", space, state->position, &cov);
  act_put_velocity (json, "velocity", state->velocity, &cov);
  act_put_cov (json, "cov", &cov);
  if (state->box[2] > 0)
    put_box (json, state->box);
  if (space->n_fields > 0)
    put_fields (json, space, state->fields);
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

void
act_describe_prediction (ActJsonWriter *json, const ActSpace *space,
                         const ActPrediction *prediction)
{
  ActCov cov;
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
}
