#include "core/model/classifier.h"
#include "core/base/error.h"
#include "core/model/escort.h"
#include "core/model/kinship.h"
#include "core/model/knock.h"
#include "core/model/record.h"
#include "core/model/standing.h"
#include "core/track/sources.h"

/* How often a track that has raised an alarm is looked at again for signs of a knock. */
#define LATE_HEARINGS 12

/* One open track, and what has been said of it. */
typedef struct {
  guint64 number;
  ActEscort escort;
  ActEvent declared; /* `activity` is what events have said is under way */
  guint declared_laps;
  gboolean alarmed, abnormal;
  gboolean deferred;     /* an alarm is due, and waits to be heard */
  guint hearings, pause; /* how often it has been heard, and the states until the next time */
} Case;

struct _ActClassifier {
  GHashTable *cases;  /* by track number */
  GHashTable *knocks; /* ActKnock, by source */
  ActStands stands;
  ActSources sources;
  ActClassifierStats stats;
  ActModel *model; /* the latest, with the rate that `threshold` holds it to */
  double rate, threshold;
  gboolean given; /* it came from the settings, and not from a learner that tells of its changes */
};

/* What one call works with. */
typedef struct {
  ActClassifier *self;
  const ActClassifierSettings *settings;
  ActFrame *frame;
  ActBench bench;
} Pass;

/* Where the events about one observation or ending go. */
typedef struct {
  ActFrame *frame;
  int index; /* -1 for last */
  gint64 time;
  ActTrack *track;
  const char *class_name;
} Outlet;

static void
case_free (gpointer data)
{
  act_escort_clear (&((Case *) data)->escort);
  g_free (data);
}

ActClassifier *
act_classifier_new (void)
{
  ActClassifier *self = g_new0 (ActClassifier, 1);
  self->cases = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, case_free);
  self->knocks = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) act_knock_free);
  return self;
}

void
act_classifier_free (ActClassifier *self)
{
  g_hash_table_unref (self->cases);
  g_hash_table_unref (self->knocks);
  g_clear_object (&self->model);
  g_free (self);
}

ActClassifierStats
act_classifier_get_stats (const ActClassifier *self)
{
  return self->stats;
}

static Case *
find_case (ActClassifier *self, const ActTrack *track)
{
  Case *open = g_hash_table_lookup (self->cases, &track->number);
  if (!open) {
    open = g_new0 (Case, 1);
    open->number = track->number;
    act_escort_init (&open->escort);
    g_hash_table_insert (self->cases, &open->number, open);
  }
  return open;
}

static ActEvent *
emit (Outlet *outlet, ActEventType type)
{
  int index = outlet->index < 0 ? -1 : outlet->index++;
  return act_frame_insert_event (outlet->frame, index, type, outlet->time, outlet->track,
                                 outlet->class_name);
}

/* Activities */

static void
emit_activity (const Case *open, Outlet *outlet, ActEventType type)
{
  ActEvent *event = emit (outlet, type);
  event->activity = open->declared.activity;
  event->chain = g_array_copy (open->escort.chain);
}

static void
declare_activity (Case *open, Outlet *outlet)
{
  const ActEscort *escort = &open->escort;
  if (escort->current.id == open->declared.activity.id && escort->laps == open->declared_laps)
    return;
  if (open->declared.activity.id != ACT_NO_ID)
    emit_activity (open, outlet, ACT_EVENT_ACTIVITY_END);

  open->declared.activity.id = escort->current.id;
  open->declared_laps = escort->laps;
  const ActMap *map = act_model_get_map (escort->model);
  int index = act_map_find_activity (map, escort->current.id);
  if (index < 0)
    return;
  open->declared.activity.name = map->activities[index].name;
  open->declared.activity.p = escort->current.p;
  open->declared.activity.previous = act_record_previous (escort->chain, map);
  emit_activity (open, outlet, ACT_EVENT_ACTIVITY_START);
}

/* Alarms */

static ActKnockFinding
declare_knock (Outlet *outlet, ActKnockFinding finding)
{
  if (finding == ACT_KNOCK_FOUND) {
    Outlet scene = { outlet->frame, outlet->index, outlet->time };
    ActEvent *event = emit (&scene, ACT_EVENT_SOURCE);
    event->source.name = outlet->track->source;
    event->source.change = ACT_SOURCE_MOVED;
    outlet->index = scene.index;
  }
  return finding;
}

static ActKnockFinding
judge_knock (const Pass *pass, const ActState *state, ActReason reason, Outlet *outlet)
{
  ActKnock *knock = g_hash_table_lookup (pass->self->knocks, state->track->source);
  if (!knock && (knock = act_knock_new (pass->bench.model)))
    g_hash_table_insert (pass->self->knocks, (gpointer) state->track->source, knock);
  return knock ? declare_knock (outlet, act_knock_judge (knock, pass->frame, state, reason))
               : ACT_KNOCK_NONE;
}

static ActKnockFinding
note_ending (const Pass *pass, const ActPath *path, Outlet *outlet)
{
  ActKnock *knock = g_hash_table_lookup (pass->self->knocks, outlet->track->source);
  if (!knock)
    return ACT_KNOCK_NONE;
  ActKnockFinding finding = act_knock_add (knock, outlet->track, outlet->time, path);
  if (act_knock_is_over (knock))
    g_hash_table_remove (pass->self->knocks, outlet->track->source);
  return declare_knock (outlet, finding);
}

/* Whether @state may be of something that has had its alarm for standing, under another id. */
static gboolean
still_stands (const Pass *pass, const ActState *state)
{
  g_autoptr (ActPath) path = act_history_to_path (&state->history, pass->frame->space);
  return act_stands_add (&pass->self->stands, path);
}

/* The longer a track has been in question, the less often it is looked at. */
static gboolean
is_heard_now (Case *open)
{
  if (open->pause > 0) {
    open->pause--;
    return FALSE;
  }
  open->pause = open->hearings++;
  return TRUE;
}

static void
set_alarmed (Case *open, Outlet *outlet, gboolean alarmed)
{
  open->alarmed = alarmed;
  emit (outlet, alarmed ? ACT_EVENT_ABNORMAL_START : ACT_EVENT_ABNORMAL_END)->abnormal =
      open->declared.abnormal;
}

static void
raise_alarm (Case *open, const Pass *pass, Outlet *outlet)
{
  open->escort.armed = open->deferred = FALSE;
  open->hearings = open->pause = 0;
  open->abnormal = TRUE;
  pass->self->stats.alarms++;
  set_alarmed (open, outlet, TRUE);
}

/* An alarm that is due may be explained away, or be deferred until that can be told. */
static void
hear_alarm (Case *open, const Pass *pass, const ActState *state, Outlet *outlet)
{
  ActKnockFinding finding = judge_knock (pass, state, open->declared.abnormal.reason, outlet);
  open->deferred = finding == ACT_KNOCK_UNSURE;
  if (finding == ACT_KNOCK_NONE && !still_stands (pass, state))
    raise_alarm (open, pass, outlet);
}

/* One alarm for a track, or for each piece of one that goes on. It ends when the score has fallen
 * well below the threshold. */
static void
declare_alarm (Case *open, const Pass *pass, const ActState *state, Outlet *outlet,
               float abnormality)
{
  const ActEscort *escort = &open->escort;
  gboolean due = escort->armed && escort->score > pass->bench.threshold;
  if (open->alarmed) {
    /* It is too late for this track, but its next steps may show a knock. */
    if (open->hearings < LATE_HEARINGS && is_heard_now (open))
      judge_knock (pass, state, escort->reason, outlet);
    open->declared.abnormal.abnormality = MAX (open->declared.abnormal.abnormality, abnormality);
    if (escort->score < pass->bench.threshold / 2)
      set_alarmed (open, outlet, FALSE);
  } else if (due || open->deferred) {
    if (due) {
      open->declared.abnormal.abnormality = abnormality;
      open->declared.abnormal.reason = escort->reason;
    }
    if (is_heard_now (open))
      hear_alarm (open, pass, state, outlet);
  }
}

/* States and endings */

static void
keep_top (ActRecognition *recognition, guint k)
{
  recognition->activities.n = MIN (recognition->activities.n, k);
  recognition->routes.n = MIN (recognition->routes.n, k);
}

/* Emits the recognitions that have waited @seconds. */
static void
release (ActLag *lag, const Pass *pass, Outlet *outlet, double seconds)
{
  ActRecognition smoothed;
  for (gint64 time; lag && act_lag_pop (lag, seconds, &time, &smoothed);) {
    keep_top (&smoothed, pass->settings->top_k);
    ActEvent *event = emit (outlet, ACT_EVENT_RECOGNITION);
    event->time = time;
    event->recognition = g_memdup2 (&smoothed, sizeof smoothed);
  }
}

static void
classify_state (const Pass *pass, const ActState *state, ActRecognition *recognition)
{
  Case *open = find_case (pass->self, state->track);
  ActEscort *escort = &open->escort;
  act_escort_observe (escort, &pass->bench, state, recognition);
  keep_top (recognition, pass->settings->top_k);
  pass->self->stats.states++;
  pass->self->stats.unknown += recognition->unknown > 0.5;

  if (pass->settings->silent)
    return;
  Outlet outlet = { pass->frame, -1, pass->frame->time, state->track, state->class_name };
  if (pass->bench.lagging)
    act_lag_push (escort->lag, state, pass->frame->time, recognition);
  release (escort->lag, pass, &outlet, pass->settings->lag);
  if (!pass->bench.lagging)
    g_clear_pointer (&escort->lag, act_lag_free);
  declare_activity (open, &outlet);
  declare_alarm (open, pass, state, &outlet, recognition->abnormality);
}

/* Completes the track-end at @index, and closes what is open ahead of it.
 *
 * Returns: the new index of the track-end */
static int
conclude (const Pass *pass, Case *open, int index)
{
  ActEscort *escort = &open->escort;
  ActEvent *event = &g_array_index (pass->frame->events, ActEvent, index);
  act_escort_conclude (escort, &pass->bench, event);

  g_autoptr (ActPath) path = act_event_to_path (event, pass->frame->space);
  g_clear_pointer (&event->chain, g_array_unref);
  event->chain = g_array_copy (escort->chain);
  event->end.classified = TRUE;
  event->end.journey = act_model_conclude (pass->bench.model, path);
  event->end.abnormality = MAX ((float) act_alarm_abnormality (pass->bench.alarm, escort->peak),
                                open->declared.abnormal.abnormality);
  event->end.warming_up = pass->bench.alarm->warming_up;

  Outlet outlet = { pass->frame, index, event->time, event->track, event->class_name };
  release (escort->lag, pass, &outlet, 0);
  escort->current.id = ACT_NO_ID;
  declare_activity (open, &outlet);
  if (note_ending (pass, path, &outlet) == ACT_KNOCK_NONE && open->deferred)
    raise_alarm (open, pass, &outlet);
  if (open->alarmed)
    set_alarmed (open, &outlet, FALSE);
  g_array_index (pass->frame->events, ActEvent, outlet.index).end.abnormal = open->abnormal;
  return outlet.index;
}

static void
handle_endings (const Pass *pass)
{
  GArray *events = pass->frame->events;
  for (int i = 0; i < (int) events->len; i++) {
    const ActEvent *event = &g_array_index (events, ActEvent, i);
    if (event->type == ACT_EVENT_PIECE) {
      ActEscort *escort = &find_case (pass->self, event->track)->escort;
      escort->armed = TRUE;
      escort->last_piece = event->history.n;
    } else if (event->type == ACT_EVENT_TRACK_END) {
      Case *open = find_case (pass->self, event->track);
      if (!pass->settings->silent)
        i = conclude (pass, open, i);
      g_hash_table_remove (pass->self->cases, &open->number);
    }
  }
}

/* Takes up @model, and says so in @frame unless a learner has. */
static void
adopt (ActClassifier *self, const ActClassifierSettings *settings, ActModel *model, ActFrame *frame)
{
  if (self->model && self->model != model && (settings->model || self->given)) {
    g_hash_table_remove_all (self->knocks);
    if (!settings->silent)
      act_kinship_announce (self->model, model, frame);
  }
  self->given = settings->model != NULL;
  if (g_set_object (&self->model, model) || self->rate != settings->false_alarm_rate) {
    self->rate = settings->false_alarm_rate;
    self->threshold = act_alarm_threshold (act_model_get_alarm (model), self->rate);
    self->stats.warming_up = act_model_get_alarm (model)->warming_up;
  }
}

gboolean
act_classifier_process (ActClassifier *self, const ActClassifierSettings *settings, ActFrame *frame,
                        GError **error)
{
  ActModel *model = settings->model ? settings->model : ACT_MODEL (frame->model);
  if (!model) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                 "there is no model: set model=FILE, or put actlearn upstream");
    return FALSE;
  }
  ActSpace *space = act_model_get_space (model);
  if ((settings->model && !act_sources_check (&self->sources, frame, error))
      || (space && !act_frame_convert (frame, space, error)))
    return FALSE;
  g_set_object (&frame->model, G_OBJECT (model));
  adopt (self, settings, model, frame);

  Pass pass = { self,
                settings,
                frame,
                { model, act_model_get_alarm (model), frame->space, self->threshold,
                  settings->lag > 0 && !settings->silent } };
  frame->lagging |= pass.bench.lagging;
  if (frame->events)
    handle_endings (&pass);
  if (!frame->recognitions)
    frame->recognitions = g_new (ActRecognition, frame->n_states);
  for (guint i = 0; i < frame->n_states; i++)
    classify_state (&pass, &frame->states[i], &frame->recognitions[i]);
  return TRUE;
}
