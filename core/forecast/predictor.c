#include "core/forecast/predictor.h"
#include "core/base/error.h"
#include "core/forecast/forecaster.h"
#include "core/model/classifier.h"

/* The lessons that one frame may study, which take under a millisecond, and how many of them each
 * of its objects displaces. Any crowd may study one for each object, to keep up with its outcomes.
 */
#define FRAME_EFFORT 3000
#define OBJECT_EFFORT 10

/* In a crowd, what is kept of each track has left the cache by its next turn. It is fetched for
 * this many at once, so that the waits overlap. */
#define GROUP 16

struct _ActPredictor {
  guint n_horizons;
  double horizons[ACT_MAX_HORIZONS];
  ActForecaster *forecasters[ACT_MAX_HORIZONS];
  GHashTable *subjects; /* by track number: a lookout for each horizon, then %NULL */
  ActSpace *space;      /* that the forecasters work in */
  ActModel *model;      /* the latest seen */
  guint64 tracks;       /* how many have been seen in this space */
  ActClassifier *classifier;
  ActPredictorStats stats; /* without the outcomes of the present forecasters */
};

static void
subject_free (gpointer data)
{
  for (ActLookout **lookout = data; *lookout; lookout++)
    act_lookout_free (*lookout);
  g_free (data);
}

static gboolean
parse_horizons (ActPredictor *self, const char *horizons, GError **error)
{
  g_auto (GStrv) words = g_strsplit (horizons ? horizons : "", ",", -1);
  guint n = g_strv_length (words);

  if (n < 1 || n > ACT_MAX_HORIZONS) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING, "horizons: give from 1 to %d, not %u",
                 ACT_MAX_HORIZONS, n);
    return FALSE;
  }
  for (guint h = 0; h < n; h++) {
    char *end;

    self->horizons[h] = g_ascii_strtod (g_strstrip (words[h]), &end);
    if (*end || !(self->horizons[h] >= ACT_MIN_HORIZON && self->horizons[h] <= ACT_MAX_HORIZON)) {
      g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                   "horizons: \"%s\" is not a number of seconds from %g to %g", words[h],
                   ACT_MIN_HORIZON, ACT_MAX_HORIZON);
      return FALSE;
    }
  }
  self->n_horizons = n;
  return TRUE;
}

ActPredictor *
act_predictor_new (const char *horizons, GError **error)
{
  g_autoptr (ActPredictor) self = g_new0 (ActPredictor, 1);

  self->subjects = g_hash_table_new_full (NULL, NULL, NULL, subject_free);
  self->classifier = act_classifier_new ();
  return parse_horizons (self, horizons, error) ? g_steal_pointer (&self) : NULL;
}

static void
forget_scene (ActPredictor *self)
{
  g_hash_table_remove_all (self->subjects);
  for (guint h = 0; h < self->n_horizons; h++)
    g_clear_pointer (&self->forecasters[h], act_forecaster_free);
  g_clear_pointer (&self->space, act_space_unref);
  g_clear_object (&self->model);
  self->tracks = 0;
}

void
act_predictor_free (ActPredictor *self)
{
  forget_scene (self);
  g_hash_table_unref (self->subjects);
  act_classifier_free (self->classifier);
  g_free (self);
}

ActPredictorStats
act_predictor_get_stats (const ActPredictor *self)
{
  ActPredictorStats stats = self->stats;

  for (guint h = 0; h < self->n_horizons && self->space; h++)
    stats.outcomes += act_forecaster_get_outcomes (self->forecasters[h]);
  return stats;
}

static void
enter_space (ActPredictor *self, ActSpace *space)
{
  self->stats = act_predictor_get_stats (self);
  forget_scene (self);
  self->space = act_space_ref (space);
  for (guint h = 0; h < self->n_horizons; h++)
    self->forecasters[h] = act_forecaster_new (space->axes, self->horizons[h]);
}

/* Whether all that @model has learned since the last one came from this stream, which the
 * forecasters have learned from too. Snapshots of one learner share their paths. */
static gboolean
grew_up_here (const ActPredictor *self, ActModel *model)
{
  if (!self->model)
    return FALSE;
  GPtrArray *old = act_model_get_paths (self->model), *now = act_model_get_paths (model);

  for (guint i = 0; i < now->len; i++)
    if (g_ptr_array_find (old, now->pdata[i], NULL))
      return TRUE;
  return old->len == 0 && act_model_get_map (model)->tracks <= self->tracks;
}

static void
meet_model (ActPredictor *self, ActModel *model)
{
  GPtrArray *paths = act_model_get_paths (model);

  if (paths->len > 0 && !grew_up_here (self, model))
    for (guint h = 0; h < self->n_horizons; h++)
      act_forecaster_rehearse (self->forecasters[h], paths);
  g_set_object (&self->model, model);
}

/* Returns: (transfer none) (nullable): the frame's model, if its states are now recognised by it */
static ActModel *
recognise (ActPredictor *self, ActFrame *frame)
{
  static const ActClassifierSettings settings = { .top_k = ACT_MAX_RANKED, .silent = TRUE };

  if (!frame->model)
    return NULL;
  if (!frame->recognitions && !act_classifier_process (self->classifier, &settings, frame, NULL))
    return NULL;
  return ACT_MODEL (frame->model);
}

static void
forget_ended (ActPredictor *self, const GArray *events)
{
  for (guint i = 0; i < events->len; i++) {
    const ActEvent *event = &g_array_index (events, ActEvent, i);

    if (event->type == ACT_EVENT_TRACK_END)
      g_hash_table_remove (self->subjects, GSIZE_TO_POINTER (event->track->number));
  }
}

static ActLookout **
find_subject (ActPredictor *self, const ActTrack *track)
{
  ActLookout **subject = g_hash_table_lookup (self->subjects, GSIZE_TO_POINTER (track->number));

  if (subject)
    return subject;
  subject = g_new0 (ActLookout *, self->n_horizons + 1);
  for (guint h = 0; h < self->n_horizons; h++)
    subject[h] = act_forecaster_lookout (self->forecasters[h]);
  g_hash_table_insert (self->subjects, GSIZE_TO_POINTER (track->number), subject);
  self->tracks++;
  return subject;
}

static void
predict_state (ActPredictor *self, ActModel *model, ActFrame *frame, guint index,
               ActLookout **subject)
{
  const ActState *state = &frame->states[index];
  const ActRecognition *recognition = model ? &frame->recognitions[index] : NULL;
  ActPrediction *predictions = &frame->predictions[(gsize) index * self->n_horizons];

  predictions->next.n = predictions->exits.n = 0;
  if (model)
    act_model_look_ahead (model, recognition, &predictions->next, &predictions->exits);
  for (guint h = 0; h < self->n_horizons; h++) {
    act_lookout_predict (subject[h], state, model, recognition, &predictions[h]);
    if (h > 0) {
      predictions[h].next = predictions->next;
      predictions[h].exits = predictions->exits;
    }
  }
  self->stats.predictions += self->n_horizons;
}

static void
predict_group (ActPredictor *self, ActModel *model, ActFrame *frame, guint first, guint n)
{
  ActLookout **subjects[GROUP];

  for (guint i = 0; i < n; i++)
    subjects[i] = find_subject (self, frame->states[first + i].track);
  for (guint i = 0; i < n; i++)
    act_lookout_prefetch (subjects[i][0]);
  for (guint i = 0; i < n; i++)
    predict_state (self, model, frame, first + i, subjects[i]);
}

void
act_predictor_process (ActPredictor *self, ActFrame *frame)
{
  ActModel *model = recognise (self, frame);
  float n = (float) frame->n_states;
  float effort = MAX ((FRAME_EFFORT - OBJECT_EFFORT * n) / (float) self->n_horizons, n);

  if (frame->events)
    forget_ended (self, frame->events);
  if (frame->n_states == 0)
    return;
  if (frame->space != self->space && !(self->space && act_space_equal (self->space, frame->space)))
    enter_space (self, frame->space);
  if (model && model != self->model)
    meet_model (self, model);
  for (guint h = 0; h < self->n_horizons; h++)
    act_forecaster_study (self->forecasters[h], effort);

  g_free (frame->predictions);
  frame->n_horizons = self->n_horizons;
  frame->predictions = g_new (ActPrediction, (gsize) frame->n_states * self->n_horizons);
  for (guint first = 0; first < frame->n_states; first += GROUP)
    predict_group (self, model, frame, first, MIN (frame->n_states - first, GROUP));
}
