#include "core/model/escort.h"
#include "core/model/record.h"

/* An activity starts when it is this likely, and ends when it is this unlikely or another starts.
 * The gap between the two keeps events from flickering. */
#define START_ODDS 0.7
#define END_ODDS 0.1

/* A track that an earlier model found this abnormal is ranked by the present one alone. */
#define NOTABLE 0.25

void
act_escort_init (ActEscort *self)
{
  *self = (ActEscort){ .chain = g_array_new (FALSE, FALSE, sizeof (guint)), .armed = TRUE };
}

void
act_escort_clear (ActEscort *self)
{
  g_clear_object (&self->model);
  g_free (self->follower);
  g_clear_pointer (&self->lag, act_lag_free);
  g_array_unref (self->chain);
}

static void
follow_activity (ActEscort *self, const ActRecognition *recognition)
{
  const ActRanking *activities = &recognition->activities;
  ActOdds now = { .id = self->current.id, .value = self->current.value };
  for (guint i = 0; i < activities->n; i++)
    if (activities->items[i].id == now.id)
      now = activities->items[i];
  if (activities->n > 0 && activities->items[0].p >= START_ODDS && recognition->transition < 0.5)
    now = activities->items[0];
  else if (now.p < END_ODDS)
    now.id = ACT_NO_ID;

  gboolean resumed = act_record_last (self->chain, 0) == now.id;
  gboolean lapped = resumed && self->current.value - now.value > 0.5;
  if (now.id != ACT_NO_ID && (!resumed || lapped))
    act_record_extend (self->chain, act_model_get_map (self->model), now.id);
  self->laps += lapped;
  self->current = now;
}

static void
follow (ActEscort *self, const ActBench *bench, const ActSighting *sighting,
        ActRecognition *recognition)
{
  ActSurprise surprise;
  act_model_observe (self->model, self->follower, sighting, recognition, &surprise);
  follow_activity (self, recognition);
  self->score = act_alarm_score (bench->alarm, &surprise, &self->reason);
  self->peak = MAX (self->peak, self->score);
  self->patchy |= recognition->unknown > 0.5;
}

/* Returns: (transfer full) (nullable): all of @history but its last @skip samples */
static ActPath *
recall (const ActBench *bench, const ActHistory *history, const char *class_name, guint skip)
{
  if (history->n <= skip)
    return NULL;
  ActPath *past = act_history_to_path (history, bench->space);
  past->n -= skip;
  past->class_name = class_name;
  return past;
}

/* Starts again on the model of @bench, with all of @history but its last @skip samples. */
static void
replay (ActEscort *self, const ActBench *bench, const ActHistory *history, const char *class_name,
        guint skip)
{
  g_set_object (&self->model, bench->model);
  g_free (self->follower);
  self->follower = act_model_follow (bench->model);
  g_array_set_size (self->chain, 0);
  self->current = (ActOdds){ 0 };
  self->peak = 0;
  self->carried = self->patchy = FALSE;
  self->last_piece = 0;

  guint laps = self->laps;
  g_autoptr (ActPath) past = recall (bench, history, class_name, skip);
  for (guint i = 0; past && i < past->n; i++) {
    ActSighting sighting = act_sighting_of_path (past, i);
    ActRecognition recognition;
    follow (self, bench, &sighting, &recognition);
  }
  self->laps = laps;

  if (bench->lagging && !self->lag)
    self->lag = act_lag_new ();
  if (self->lag)
    act_lag_restart (self->lag, bench->model, past);
}

/* Returns: whether the escort is now on the model of @bench */
static gboolean
carry_over (ActEscort *self, const ActBench *bench)
{
  if (self->model == bench->model)
    return self->lag || !bench->lagging;
  if (!self->model || self->lag || bench->lagging
      || !act_model_carry_over (bench->model, self->model, self->follower))
    return FALSE;

  g_set_object (&self->model, bench->model);
  self->carried = TRUE;
  for (guint i = 0; i < self->chain->len; i++)
    self->patchy |=
        act_map_find_activity (act_model_get_map (self->model), act_record_last (self->chain, i))
        < 0;
  return TRUE;
}

/* Each piece of an endless track is followed afresh, as it was when the alarm was calibrated. */
static void
begin_piece (ActEscort *self, const ActBench *bench, const ActState *state)
{
  g_autoptr (ActPath) past = recall (bench, &state->history, state->class_name, 0);
  g_free (self->follower);
  self->follower = act_model_follow_path (bench->model, past, past->n - 1);
  self->last_piece = 0;
}

void
act_escort_observe (ActEscort *self, const ActBench *bench, const ActState *state,
                    ActRecognition *recognition)
{
  if (!carry_over (self, bench))
    replay (self, bench, &state->history, state->class_name, 1);
  if (state->history.n < self->last_piece)
    begin_piece (self, bench, state);

  ActSighting sighting = { &state->observed, state->fields, state->noise, state->class_name };
  guint activity = self->current.id, laps = self->laps;
  follow (self, bench, &sighting, recognition);

  gboolean moves_on = self->current.id != activity || self->laps != laps;
  if (self->carried
      && ((self->patchy && moves_on) || (self->armed && self->score > bench->threshold))) {
    self->laps = laps;
    replay (self, bench, &state->history, state->class_name, 1);
    follow (self, bench, &sighting, recognition);
  }
  recognition->abnormality = (float) act_alarm_abnormality (bench->alarm, self->score);
  recognition->warming_up = bench->alarm->warming_up;
}

void
act_escort_conclude (ActEscort *self, const ActBench *bench, const ActEvent *ended)
{
  if (!carry_over (self, bench)
      || (self->carried
          && (self->patchy || act_alarm_abnormality (bench->alarm, self->peak) > NOTABLE)))
    replay (self, bench, &ended->history, ended->class_name, 0);
}
