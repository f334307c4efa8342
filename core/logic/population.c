#include "core/logic/population.h"
#include "core/forecast/predictor.h"
#include <math.h>

/* The source of one outlook's predictions. */
typedef struct {
  double horizon;
  ActPredictor *own; /* %NULL for as long as the frames bring them */
} Seer;

static void
seer_clear (gpointer data)
{
  g_clear_pointer (&((Seer *) data)->own, act_predictor_free);
}

static GArray *
seers_new (void)
{
  GArray *seers = g_array_new (FALSE, FALSE, sizeof (Seer));

  g_array_set_clear_func (seers, seer_clear);
  return seers;
}

ActPopulation *
act_population_new (void)
{
  ActPopulation *self = g_new0 (ActPopulation, 1);

  self->by_number =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, (GDestroyNotify) act_subject_free);
  self->predictors = seers_new ();
  return self;
}

void
act_population_free (ActPopulation *self)
{
  g_hash_table_unref (self->by_number);
  g_array_unref (self->predictors);
  g_clear_pointer (&self->classifier, act_classifier_free);
  g_clear_object (&self->model);
  g_free (self);
}

static gboolean
needs_model (const ActRules *rules)
{
  for (guint i = 0; i < rules->claims->len; i++) {
    const ActClaim *claim = rules->claims->pdata[i];
    if (claim->used && claim->about >= ACT_ABOUT_ACTIVITY)
      return TRUE;
  }
  return FALSE;
}

static gboolean
needs_prediction (const ActRules *rules, guint outlook)
{
  gboolean needed = FALSE;

  for (guint i = 0; i < rules->claims->len; i++) {
    const ActClaim *claim = rules->claims->pdata[i];
    needed |= claim->used && claim->about < ACT_ABOUT_ACTIVITY && claim->outlook == outlook;
    for (guint s = 0; s < claim->n_summands; s++)
      needed |= claim->used && claim->summands[s].outlook == outlook;
  }
  return needed;
}

void
act_population_prepare (ActPopulation *self, const ActRules *rules)
{
  g_autoptr (GArray) old = self->predictors;

  self->predictors = seers_new ();
  for (guint outlook = 1; outlook < rules->n_outlooks; outlook++) {
    Seer seer = { needs_prediction (rules, outlook) ? rules->horizons[outlook] : 0 };
    for (guint i = 0; i < old->len; i++)
      if (g_array_index (old, Seer, i).horizon == seer.horizon)
        seer.own = g_steal_pointer (&g_array_index (old, Seer, i).own);
    g_array_append_val (self->predictors, seer);
  }
  for (const GList *link = self->subjects.head; link; link = link->next)
    g_clear_pointer (&((ActSubject *) link->data)->predictions, g_free);
  if (!needs_model (rules))
    g_clear_pointer (&self->classifier, act_classifier_free);
  else if (!self->classifier)
    self->classifier = act_classifier_new ();
  g_clear_object (&self->model);
}

ActSubject *
act_population_find (const ActPopulation *self, const ActTrack *track)
{
  return g_hash_table_lookup (self->by_number, &track->number);
}

void
act_population_remove (ActPopulation *self, ActSubject *subject)
{
  g_queue_unlink (&self->subjects, &subject->link);
  g_hash_table_remove (self->by_number, &subject->track->number);
}

static void
observe (ActPopulation *self, const ActState *state, gint64 time)
{
  ActSubject *subject = act_population_find (self, state->track);

  if (!subject) {
    subject = act_subject_new (state->track, time);
    g_hash_table_insert (self->by_number, &subject->track->number, subject);
    g_queue_push_tail_link (&self->subjects, &subject->link);
  }
  act_subject_observe (subject, state, time);
}

static void
read_states (ActPopulation *self, const ActFrame *frame)
{
  for (guint i = 0; i < frame->n_states; i++) {
    ActSubject *subject = act_population_find (self, frame->states[i].track);
    ActReading *reading = subject->reading ? subject->reading : g_new0 (ActReading, 1);

    subject->reading = reading;
    reading->recognition = frame->recognitions[i];
    reading->next.n = reading->exits.n = 0;
    act_model_look_ahead (self->model, &reading->recognition, &reading->next, &reading->exits);
  }
  for (guint i = 0; frame->events && i < frame->events->len; i++) {
    const ActEvent *event = &g_array_index (frame->events, ActEvent, i);
    ActSubject *subject = event->track ? act_population_find (self, event->track) : NULL;
    if (event->type == ACT_EVENT_ACTIVITY_START && subject && subject->reading)
      subject->reading->previous = event->activity.previous;
  }
}

/* Classifies afresh, so that no certainty depends on the `top-k` or `lag` of an element. */
static gboolean
recognise (ActPopulation *self, ActFrame *frame, GError **error)
{
  static const ActClassifierSettings settings = { .top_k = ACT_MAX_RANKED };
  ActModel *model = ACT_MODEL (frame->model);
  ActFrame draft = *frame;

  draft.recognitions = NULL;
  draft.events = frame->events ? act_events_copy (frame->events) : NULL;
  gboolean done = act_classifier_process (self->classifier, &settings, &draft, error);

  ActModel *learned = done && act_model_get_map (model)->n_activities > 0 ? model : NULL;
  g_set_object (&self->model, learned);
  if (self->model)
    read_states (self, &draft);
  g_free (draft.recognitions);
  g_clear_pointer (&draft.events, g_array_unref);
  return done;
}

/* Returns: whether @frame has predictions for @outlook, which the subjects then get */
static gboolean
take_predictions (ActPopulation *self, const ActFrame *frame, guint outlook)
{
  double horizon = g_array_index (self->predictors, Seer, outlook - 1).horizon;
  guint h = 0;

  while (h < frame->n_horizons && fabs (frame->predictions[h].horizon / horizon - 1) > FLT_EPSILON)
    h++;
  for (guint i = 0; i < frame->n_states && h < frame->n_horizons; i++) {
    ActSubject *subject = act_population_find (self, frame->states[i].track);
    if (!subject->predictions)
      subject->predictions = g_new (ActPrediction, self->predictors->len);
    subject->predictions[outlook - 1] = frame->predictions[(gsize) i * frame->n_horizons + h];
  }
  return h < frame->n_horizons;
}

static void
predict (ActPopulation *self, ActFrame *frame, guint outlook)
{
  Seer *seer = &g_array_index (self->predictors, Seer, outlook - 1);
  char horizon[G_ASCII_DTOSTR_BUF_SIZE];

  if (!seer->own
      && (seer->horizon == 0 || frame->n_states == 0 || take_predictions (self, frame, outlook)))
    return;
  if (!seer->own)
    seer->own = act_predictor_new (g_ascii_dtostr (horizon, sizeof horizon, seer->horizon), NULL);

  ActFrame kept = *frame;
  frame->predictions = NULL;
  frame->n_horizons = 0;
  act_predictor_process (seer->own, frame);
  take_predictions (self, frame, outlook);
  g_free (frame->predictions);
  frame->predictions = kept.predictions;
  frame->n_horizons = kept.n_horizons;
  if (!kept.recognitions)
    g_clear_pointer (&frame->recognitions, g_free);
}

gboolean
act_population_update (ActPopulation *self, ActFrame *frame, GError **error)
{
  ActSpace *space = frame->model ? act_model_get_space (ACT_MODEL (frame->model)) : NULL;
  gboolean uses_model = frame->model && (self->classifier || self->predictors->len > 0);

  if (uses_model && space && !act_frame_convert (frame, space, error))
    return FALSE;
  for (guint i = 0; i < frame->n_states; i++)
    observe (self, &frame->states[i], frame->time);
  for (guint outlook = 1; outlook <= self->predictors->len; outlook++)
    predict (self, frame, outlook);
  return !self->classifier || !frame->model || recognise (self, frame, error);
}
