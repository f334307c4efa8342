#include "core/forecast/forecaster.h"
#include "core/forecast/hedge.h"
#include "core/forecast/rehearsal.h"

/* Room for a horizon of checks, the margin on their spacing, and a track's first step. */
#define RING (ACT_CHECKS + 2)

/* At most this many tracks are learned from at once, which bounds the memory that a crowd takes. */
#define MAX_RINGS 1024

/* Each outcome pays for studying this many lessons at first. That halves after HALVING outcomes and
 * goes on falling, to a floor that keeps up with a changing scene. */
#define FIRST_STUDY 16
#define LAST_STUDY 0.25F
#define HALVING 800

/* The stretch moves by at most this share at the first outcome, and by this share in the end. */
#define FIRST_STRETCH_RATE 0.2F
#define LAST_STRETCH_RATE 0.02F
#define LEAST_STRETCH 0.5F
#define MOST_STRETCH 16

/* An outcome is not interpolated across a hole: a step that is both this many horizons long, and
 * this many times the step before. */
#define HOLE_HORIZONS 0.5
#define HOLE_STEPS 3

/* A prediction that awaits its outcome. */
typedef struct {
  ActWalk walk;
  ActOwnFrame frame;
  ActCues cues;
  ActMixture mixture; /* as the gate gave it */
} Wager;

struct _ActWatch {
  ActForecaster *forecaster;
  gboolean begun;
  ActWalk walk;
  ActAdvice advice;
  Wager *ring; /* oldest first from `first`; %NULL if this track is not learned from */
  guint first, n_open;
};

struct _ActForecaster {
  ActExperience experience;
  ActHedge hedges[2]; /* for strange moments and for familiar ones */
  float stretch;      /* on all deviations, to hold the coverage */
  guint64 outcomes, random;
  guint rings;
};

ActForecaster *
act_forecaster_new (guint axes, double horizon)
{
  ActForecaster *self = g_new0 (ActForecaster, 1);

  act_experience_init (&self->experience, axes, horizon);
  self->stretch = 1;
  return self;
}

void
act_forecaster_free (ActForecaster *self)
{
  act_experience_clear (&self->experience);
  g_free (self);
}

void
act_forecaster_rehearse (ActForecaster *self, const GPtrArray *paths)
{
  act_rehearse (&self->experience, paths);
}

ActWatch *
act_forecaster_watch (ActForecaster *self)
{
  ActWatch *watch = g_new0 (ActWatch, 1);

  watch->forecaster = self;
  if (self->rings < MAX_RINGS) {
    watch->ring = g_new (Wager, RING);
    self->rings++;
  }
  return watch;
}

void
act_watch_free (ActWatch *self)
{
  self->forecaster->rings -= self->ring != NULL;
  g_free (self->ring);
  g_free (self);
}

/* Robbins-Monro on the share of misses. Many predictions are open at once, so each is judged by the
 * present stretch: judging it by its own would oscillate. */
static void
calibrate (ActForecaster *self, ActMixture *mixture, ActVector outcome)
{
  float rate =
      MAX (FIRST_STRETCH_RATE / sqrtf (1 + (float) self->outcomes / 25), LAST_STRETCH_RATE);
  /* The test is random, so it is repeated in proportion to how much hangs on it. */
  guint tests = (guint) (rate / LAST_STRETCH_RATE), misses = 0;

  act_mixture_stretch (mixture, self->stretch);
  for (guint i = 0; i < tests; i++)
    misses += act_mixture_misses (mixture, outcome, &self->random);
  self->stretch *= 1 + rate * ((float) misses / (float) tests - ACT_MISS_RATE);
  self->stretch = CLAMP (self->stretch, LEAST_STRETCH, MOST_STRETCH);
}

static void
settle (ActForecaster *self, Wager *wager, const double *position)
{
  ActExperience *experience = &self->experience;
  ActVector moved = act_vector_between (wager->walk.last.position, position);
  ActVector outcome = act_own_frame_enter (&wager->frame, moved);

  wager->walk.moment.traits[ACT_TRAIT_OUTCOME] = moved;
  act_archive_add (act_experience_archive_for (experience, &wager->walk), &wager->walk.moment);
  act_hedge_learn (&self->hedges[wager->cues.familiar], &wager->walk.motion,
                   act_own_frame_leave (&wager->frame, wager->mixture.best), moved);
  calibrate (self, &wager->mixture, outcome);
  act_gate_note (experience->gate, &wager->cues, outcome);
  act_gate_study (experience->gate,
                  MAX (FIRST_STUDY / (1 + (float) self->outcomes / HALVING), LAST_STUDY));
  self->outcomes++;
}

/* Settles the wagers whose time comes between the last observation and the later @sample. */
static void
settle_due (ActWatch *self, const ActSample *sample)
{
  const ActSample *last = &self->walk.last;
  double horizon = self->forecaster->experience.horizon;
  gboolean hole =
      sample->t - last->t > horizon * MAX (HOLE_HORIZONS, HOLE_STEPS * self->walk.motion.time[0]);

  for (; self->n_open > 0; self->n_open--, self->first = (self->first + 1) % RING) {
    Wager *wager = &self->ring[self->first];
    double position[ACT_MAX_AXES];

    if (sample->t - wager->walk.last.t < horizon * (1 - ACT_TIME_SLACK))
      return;
    if (hole)
      continue;
    act_sample_interpolate (last, sample, wager->walk.last.t + horizon, position);
    settle (self->forecaster, wager, position);
  }
}

/* Returns: whether @state is a moment to be learned from */
static gboolean
follow (ActWatch *self, const ActState *state)
{
  ActExperience *experience = &self->forecaster->experience;

  if (!self->begun) {
    act_experience_begin (experience, &self->walk, &state->observed, state->velocity);
    self->begun = TRUE;
    return TRUE;
  }
  if (state->observed.t <= self->walk.last.t)
    return FALSE;
  settle_due (self, &state->observed);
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

/* The archive and the model are the costly experts and change their minds slowly, so they are asked
 * only at the moments that are learned from. */
static void
take_advice (ActWatch *self, const ActState *state, ActModel *model,
             const ActRecognition *recognition)
{
  const ActExperience *experience = &self->forecaster->experience;
  ActAdvice *advice = &self->advice;

  act_archive_search (act_experience_archive_for (experience, &self->walk), &self->walk.moment,
                      &advice->analogues);
  advice->hint = ask_model (model, recognition, state->observed.position, experience->horizon);
  advice->uncertainty = uncertainty (state, experience->horizon);
}

/* Corrects the gate's @mixture by how its predictions have turned out. */
static void
correct (const ActWatch *self, const ActCues *cues, const ActOwnFrame *frame, ActMixture *mixture)
{
  const ActHedge *hedge = &self->forecaster->hedges[cues->familiar];
  ActVector guess = act_own_frame_leave (frame, mixture->best);

  mixture->best = act_own_frame_enter (frame, act_hedge_blend (hedge, &self->walk.motion, guess));
  act_mixture_stretch (mixture, self->forecaster->stretch);
}

void
act_watch_predict (ActWatch *self, const ActState *state, ActModel *model,
                   const ActRecognition *recognition, ActPrediction *prediction)
{
  const ActExperience *experience = &self->forecaster->experience;
  gboolean checked = follow (self, state);
  ActOwnFrame frame;
  ActMixture mixture;
  ActCues cues;

  if (checked)
    take_advice (self, state, model, recognition);
  act_experience_consult (experience, &self->walk, &self->advice, &cues, &frame);
  act_gate_predict (experience->gate, &cues, &mixture);
  if (checked && self->ring && self->n_open < RING)
    self->ring[(self->first + self->n_open++) % RING] = (Wager){ self->walk, frame, cues, mixture };

  correct (self, &cues, &frame, &mixture);
  /* However steady the observations, the future is known no better than the present. */
  act_mixture_blur (&mixture, &frame, state);
  act_mixture_export (&mixture, &frame, state->observed.position, prediction);
  prediction->horizon = experience->horizon;
}

guint64
act_forecaster_get_outcomes (const ActForecaster *self)
{
  return self->outcomes;
}
