#include "core/forecast/forecaster.h"
#include "core/forecast/coast.h"
#include "core/forecast/rehearsal.h"
#include "core/forecast/wagers.h"

struct _ActForecaster {
  ActExperience experience;
  ActReckoning reckoning;
  ActRehearsal *rehearsal; /* while one is under way */
  ActCoast coasts[2];      /* for strange moments and for familiar ones */
};

struct _ActLookout {
  ActForecaster *forecaster;
  gboolean begun;
  ActProgress walk;
  ActWagers wagers;
  /* What the last consultation gave. */
  gboolean moved, familiar; /* whether the object had a velocity, and analogues to believe */
  ActBearing bearing;
  ActMixture mixture;
};

ActForecaster *
act_forecaster_new (guint axes, double horizon)
{
  ActForecaster *self = g_new0 (ActForecaster, 1);

  act_experience_init (&self->experience, axes, horizon);
  act_reckoning_init (&self->reckoning, &self->experience);
  return self;
}

void
act_forecaster_free (ActForecaster *self)
{
  g_clear_pointer (&self->rehearsal, act_rehearsal_free);
  act_experience_clear (&self->experience);
  g_free (self);
}

void
act_forecaster_rehearse (ActForecaster *self, GPtrArray *paths)
{
  g_clear_pointer (&self->rehearsal, act_rehearsal_free);
  self->rehearsal = act_rehearsal_new (&self->experience, paths);
}

void
act_forecaster_study (ActForecaster *self, float effort)
{
  if (!self->rehearsal)
    act_gate_study (self->experience.gate, effort);
  else if (!act_rehearsal_continue (self->rehearsal, effort))
    g_clear_pointer (&self->rehearsal, act_rehearsal_free);
}

guint64
act_forecaster_get_outcomes (const ActForecaster *self)
{
  return self->reckoning.outcomes;
}

ActLookout *
act_forecaster_lookout (ActForecaster *self)
{
  ActLookout *lookout = g_new0 (ActLookout, 1);

  lookout->forecaster = self;
  act_wagers_init (&lookout->wagers, &self->reckoning);
  return lookout;
}

void
act_lookout_free (ActLookout *self)
{
  act_wagers_clear (&self->wagers);
  g_free (self);
}

void
act_lookout_prefetch (const ActLookout *self)
{
  act_prefetch (self, sizeof *self);
  act_wagers_prefetch (&self->wagers);
}

/* Returns: whether the experts are to be consulted on @state */
static gboolean
follow (ActLookout *self, const ActState *state)
{
  ActExperience *experience = &self->forecaster->experience;

  if (!self->begun) {
    act_experience_begin (experience, &self->walk, &state->observed, state->velocity);
    self->begun = TRUE;
    return TRUE;
  }
  if (state->observed.t <= self->walk.last.t)
    return FALSE;
  act_wagers_settle (&self->wagers, &self->walk, &state->observed);
  return act_experience_step (experience, &self->walk, &state->observed);
}

static ActHint
ask_model (ActModel *model, const ActRecognition *recognition, const double *position,
           double horizon)
{
  ActGuess guesses[ACT_MAX_GUESSES];

  if (!model || !act_model_foresee (model, recognition, position, horizon, guesses))
    return (ActHint){ 0 };
  return (ActHint){ (float) guesses[0].p, act_vector_between (position, guesses[0].position) };
}

/* How far the filter thinks that the object may go in @horizon. */
static double
uncertainty (const ActState *state, double horizon)
{
  return sqrt (state->cov[0][0] + horizon * horizon * state->cov[ACT_MAX_AXES][ACT_MAX_AXES]);
}

/* Asks the experts and the gate, and corrects what they say by how it has turned out before.
 * @coasted is whether observations have passed without a consultation. */
static void
consult (ActLookout *self, const ActAdvice *advice, float elapsed, gboolean coasted)
{
  ActForecaster *forecaster = self->forecaster;
  ActMixture *mixture = &self->mixture;
  ActOwnFrame frame;
  ActCues cues;

  act_experience_consult (&forecaster->experience, &self->walk, advice, &cues, &frame);
  act_gate_predict (forecaster->experience.gate, &cues, mixture);
  act_wagers_place (&self->wagers, &self->walk, &frame, &cues, mixture);

  ActVector guess = act_own_frame_leave (&frame, mixture->best);
  if (coasted && self->moved)
    act_coast_learn (&forecaster->coasts[self->familiar], &self->bearing, &self->walk.motion,
                     elapsed, guess);
  act_bearing_take (&self->bearing, &frame, &self->walk.motion, guess, cues.trend);
  self->moved = self->walk.motion.time[0] > 0;
  self->familiar = cues.familiar;
  act_reckoning_correct (&forecaster->reckoning, &self->walk.motion, &frame, cues.familiar,
                         mixture);
}

void
act_lookout_predict (ActLookout *self, const ActState *state, ActModel *model,
                     const ActRecognition *recognition, ActPrediction *prediction)
{
  const double *position = state->observed.position;
  double horizon = self->forecaster->experience.horizon;
  float elapsed = (float) MIN ((state->observed.t - self->walk.checked) / horizon, 1);
  gboolean coasted = self->walk.last.t > self->walk.checked;
  ActVector shift = { 0 };

  if (follow (self, state))
    consult (self,
             &(ActAdvice){ ask_model (model, recognition, position, horizon),
                           uncertainty (state, horizon) },
             elapsed, coasted);
  else if (self->moved)
    shift = act_coast_foresee (&self->forecaster->coasts[self->familiar], &self->bearing,
                               &self->walk.motion, elapsed);
  act_mixture_export (&self->mixture, &self->bearing.frame, shift, state, prediction);
  prediction->horizon = horizon;
}
