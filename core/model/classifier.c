#include "core/model/classifier.h"
#include "core/base/error.h"
#include "core/model/kinship.h"
#include "core/model/lag.h"
#include "core/model/record.h"

/* An activity starts when it is this likely, and ends when it is this unlikely or another starts.
 * The gap between the two keeps events from flickering. */
#define START_ODDS 0.7
#define END_ODDS 0.1

/* What is kept of one open track. */
typedef struct {
  guint64 number;
  ActModel *model;
  ActFollower *follower;
  ActLag *lag; /* %NULL unless recognitions lag */
  GArray *chain;
  ActOdds current;   /* the activity under way by the follower's model, or no id */
  guint laps;        /* how often `current` has led back to its own start */
  ActEvent declared; /* `activity` is what events have said is under way */
  guint declared_laps;
  double score, peak; /* of abnormality: now, and the highest under this model */
  ActReason reason;
  gboolean alarmed, armed, abnormal;
  guint last_piece; /* its number of samples, until the shorter history of the next one is seen */
} Subject;

struct _ActClassifier {
  GHashTable *subjects; /* by track number */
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
  ActModel *model;
  const ActAlarm *alarm;
  gboolean lagging;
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
subject_free (gpointer data)
{
  Subject *subject = data;
  g_clear_object (&subject->model);
  g_free (subject->follower);
  g_clear_pointer (&subject->lag, act_lag_free);
  g_array_unref (subject->chain);
  g_free (subject);
}

ActClassifier *
act_classifier_new (void)
{
  ActClassifier *self = g_new0 (ActClassifier, 1);
  self->subjects = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, subject_free);
  return self;
}

void
act_classifier_free (ActClassifier *self)
{
  g_hash_table_unref (self->subjects);
  g_clear_object (&self->model);
  g_free (self);
}

ActClassifierStats
act_classifier_get_stats (const ActClassifier *self)
{
  return self->stats;
}

/* Following */

static void
follow_activity (Subject *subject, const ActRecognition *recognition)
{
  const ActRanking *activities = &recognition->activities;
  ActOdds now = { .id = subject->current.id, .value = subject->current.value };
  for (guint i = 0; i < activities->n; i++)
    if (activities->items[i].id == now.id)
      now = activities->items[i];
  if (activities->n > 0 && activities->items[0].p >= START_ODDS && recognition->transition < 0.5)
    now = activities->items[0];
  else if (now.p < END_ODDS)
    now.id = ACT_NO_ID;

  gboolean resumed = act_record_last (subject->chain, 0) == now.id;
  gboolean lapped = resumed && subject->current.value - now.value > 0.5;
  if (now.id != ACT_NO_ID && (!resumed || lapped))
    act_record_extend (subject->chain, act_model_get_map (subject->model), now.id);
  subject->laps += lapped;
  subject->current = now;
}

static void
follow (Subject *subject, const Pass *pass, const ActSighting *sighting,
        ActRecognition *recognition)
{
  ActSurprise surprise;
  act_model_observe (pass->model, subject->follower, sighting, recognition, &surprise);
  follow_activity (subject, recognition);
  subject->score = act_alarm_score (pass->alarm, &surprise, &subject->reason);
  subject->peak = MAX (subject->peak, subject->score);
}

/* Starts again on the model of @pass, with all of @history but its last @skip samples. */
static void
replay (Subject *subject, const Pass *pass, const ActHistory *history, const char *class_name,
        guint skip)
{
  g_set_object (&subject->model, pass->model);
  g_free (subject->follower);
  subject->follower = act_model_follow (pass->model);
  g_array_set_size (subject->chain, 0);
  subject->current = (ActOdds){ 0 };
  subject->peak = 0;

  g_autoptr (ActPath) past =
      history->n > skip ? act_history_to_path (history, pass->frame->space) : NULL;
  if (past) {
    past->n -= skip;
    past->class_name = class_name;
  }
  for (guint i = 0; past && i < past->n; i++) {
    ActSighting sighting = act_sighting_of_path (past, i);
    ActRecognition recognition;
    follow (subject, pass, &sighting, &recognition);
  }
  if (pass->lagging && !subject->lag)
    subject->lag = act_lag_new ();
  if (subject->lag)
    act_lag_restart (subject->lag, pass->model, past);
  subject->laps = subject->declared_laps;
}

/* Each piece of an endless track is followed afresh, as it was when the alarm was calibrated. */
static void
begin_piece (Subject *subject, const Pass *pass, const ActState *state)
{
  g_autoptr (ActPath) past = act_history_to_path (&state->history, pass->frame->space);
  past->class_name = state->class_name;
  g_free (subject->follower);
  subject->follower = act_model_follow_path (pass->model, past, past->n - 1);
  subject->last_piece = 0;
}

static Subject *
find_subject (ActClassifier *self, const ActTrack *track)
{
  Subject *subject = g_hash_table_lookup (self->subjects, &track->number);
  if (!subject) {
    subject = g_new (Subject, 1);
    *subject = (Subject){ .number = track->number,
                          .chain = g_array_new (FALSE, FALSE, sizeof (guint)),
                          .armed = TRUE };
    g_hash_table_insert (self->subjects, &subject->number, subject);
  }
  return subject;
}

/* Events */

static ActEvent *
emit (Outlet *outlet, ActEventType type)
{
  int index = outlet->index < 0 ? -1 : outlet->index++;
  return act_frame_insert_event (outlet->frame, index, type, outlet->time, outlet->track,
                                 outlet->class_name);
}

static void
emit_activity (const Subject *subject, Outlet *outlet, ActEventType type)
{
  ActEvent *event = emit (outlet, type);
  event->activity = subject->declared.activity;
  event->chain = g_array_copy (subject->chain);
}

static void
declare_activity (Subject *subject, Outlet *outlet)
{
  if (subject->current.id == subject->declared.activity.id
      && subject->laps == subject->declared_laps)
    return;
  if (subject->declared.activity.id != ACT_NO_ID)
    emit_activity (subject, outlet, ACT_EVENT_ACTIVITY_END);

  subject->declared.activity.id = subject->current.id;
  subject->declared_laps = subject->laps;
  const ActMap *map = act_model_get_map (subject->model);
  int index = act_map_find_activity (map, subject->current.id);
  if (index < 0)
    return;
  subject->declared.activity.name = map->activities[index].name;
  subject->declared.activity.p = subject->current.p;
  subject->declared.activity.previous = act_record_previous (subject->chain, map);
  emit_activity (subject, outlet, ACT_EVENT_ACTIVITY_START);
}

static void
set_alarmed (Subject *subject, Outlet *outlet, gboolean alarmed)
{
  subject->alarmed = alarmed;
  emit (outlet, alarmed ? ACT_EVENT_ABNORMAL_START : ACT_EVENT_ABNORMAL_END)->abnormal =
      subject->declared.abnormal;
}

/* One alarm for a track, or for each piece of one that goes on. It ends when the score has fallen
 * well below the threshold. */
static void
declare_alarm (Subject *subject, const Pass *pass, Outlet *outlet, float abnormality)
{
  double threshold = pass->self->threshold;
  if (subject->alarmed) {
    subject->declared.abnormal.abnormality =
        MAX (subject->declared.abnormal.abnormality, abnormality);
    if (subject->score < threshold / 2)
      set_alarmed (subject, outlet, FALSE);
  } else if (subject->armed && subject->score > threshold) {
    subject->declared.abnormal.abnormality = abnormality;
    subject->declared.abnormal.reason = subject->reason;
    subject->armed = FALSE;
    subject->abnormal = TRUE;
    pass->self->stats.alarms++;
    set_alarmed (subject, outlet, TRUE);
  }
}

static void
keep_top (ActRecognition *recognition, guint k)
{
  recognition->activities.n = MIN (recognition->activities.n, k);
  recognition->routes.n = MIN (recognition->routes.n, k);
}

/* Emits the recognitions that have waited @seconds. */
static void
release (Subject *subject, const Pass *pass, Outlet *outlet, double seconds)
{
  ActRecognition smoothed;
  for (gint64 time; subject->lag && act_lag_pop (subject->lag, seconds, &time, &smoothed);) {
    keep_top (&smoothed, pass->settings->top_k);
    ActEvent *event = emit (outlet, ACT_EVENT_RECOGNITION);
    event->time = time;
    event->recognition = g_memdup2 (&smoothed, sizeof smoothed);
  }
}

static void
classify_state (const Pass *pass, const ActState *state, ActRecognition *recognition)
{
  Subject *subject = find_subject (pass->self, state->track);
  if (subject->model != pass->model || (pass->lagging && !subject->lag))
    replay (subject, pass, &state->history, state->class_name, 1);

  if (state->history.n < subject->last_piece)
    begin_piece (subject, pass, state);

  ActSighting sighting = { &state->observed, state->fields, state->noise, state->class_name };
  follow (subject, pass, &sighting, recognition);
  recognition->abnormality = (float) act_alarm_abnormality (pass->alarm, subject->score);
  recognition->warming_up = pass->alarm->warming_up;
  keep_top (recognition, pass->settings->top_k);
  pass->self->stats.states++;
  pass->self->stats.unknown += recognition->unknown > 0.5;

  if (pass->settings->silent)
    return;
  Outlet outlet = { pass->frame, -1, pass->frame->time, state->track, state->class_name };
  if (pass->lagging)
    act_lag_push (subject->lag, state, pass->frame->time, recognition);
  release (subject, pass, &outlet, pass->settings->lag);
  if (!pass->lagging)
    g_clear_pointer (&subject->lag, act_lag_free);
  declare_activity (subject, &outlet);
  declare_alarm (subject, pass, &outlet, recognition->abnormality);
}

/* Completes the track-end at @index, and closes what is open ahead of it.
 *
 * Returns: the new index of the track-end */
static int
conclude (const Pass *pass, Subject *subject, int index)
{
  ActEvent *event = &g_array_index (pass->frame->events, ActEvent, index);
  if (subject->model != pass->model)
    replay (subject, pass, &event->history, event->class_name, 0);

  g_autoptr (ActPath) path = act_event_to_path (event, pass->frame->space);
  g_clear_pointer (&event->chain, g_array_unref);
  event->chain = g_array_copy (subject->chain);
  event->end.classified = TRUE;
  event->end.journey = act_model_conclude (pass->model, path);
  event->end.abnormality = MAX ((float) act_alarm_abnormality (pass->alarm, subject->peak),
                                subject->declared.abnormal.abnormality);
  event->end.abnormal = subject->abnormal;
  event->end.warming_up = pass->alarm->warming_up;

  Outlet outlet = { pass->frame, index, event->time, event->track, event->class_name };
  release (subject, pass, &outlet, 0);
  subject->current.id = ACT_NO_ID;
  declare_activity (subject, &outlet);
  if (subject->alarmed)
    set_alarmed (subject, &outlet, FALSE);
  return outlet.index;
}

static void
handle_endings (const Pass *pass)
{
  GArray *events = pass->frame->events;
  for (int i = 0; i < (int) events->len; i++) {
    const ActEvent *event = &g_array_index (events, ActEvent, i);
    if (event->type == ACT_EVENT_PIECE) {
      Subject *subject = find_subject (pass->self, event->track);
      subject->armed = TRUE;
      subject->last_piece = event->history.n;
    } else if (event->type == ACT_EVENT_TRACK_END) {
      Subject *subject = find_subject (pass->self, event->track);
      if (!pass->settings->silent)
        i = conclude (pass, subject, i);
      g_hash_table_remove (pass->self->subjects, &subject->number);
    }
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
  if (space && !act_frame_convert (frame, space, error))
    return FALSE;
  g_set_object (&frame->model, G_OBJECT (model));

  Pass pass = { self,
                settings,
                frame,
                model,
                act_model_get_alarm (model),
                settings->lag > 0 && !settings->silent };
  frame->lagging |= pass.lagging;
  if (self->model && self->model != model && (settings->model || self->given) && !settings->silent)
    act_kinship_announce (self->model, model, frame);
  self->given = settings->model != NULL;
  if (g_set_object (&self->model, model) || self->rate != settings->false_alarm_rate) {
    self->rate = settings->false_alarm_rate;
    self->threshold = act_alarm_threshold (pass.alarm, self->rate);
    self->stats.warming_up = pass.alarm->warming_up;
  }
  if (frame->events)
    handle_endings (&pass);
  if (!frame->recognitions)
    frame->recognitions = g_new (ActRecognition, frame->n_states);
  for (guint i = 0; i < frame->n_states; i++)
    classify_state (&pass, &frame->states[i], &frame->recognitions[i]);
  return TRUE;
}
