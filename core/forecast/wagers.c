#include "core/forecast/wagers.h"

/* Room for a horizon of checks, the margin on their spacing, and a track's first step. */
#define RING (ACT_CHECKS + 2)

/* At most this many tracks are learned from at once, which bounds the memory that a crowd takes. */
#define MAX_RINGS 1024

/* Each outcome pays for studying this many lessons at first. That halves after HALVING outcomes and
 * goes on falling, to a floor that keeps up with a changing scene. */
#define FIRST_STUDY 16
#define LAST_STUDY 0.125F
#define HALVING 1200

/* Every outcome is an analogue. But only so many are reviewed, and become lessons, that each lesson
 * is studied at least this often. */
#define LEAST_STUDY 1.5F

/* The stretch moves by at most this share at the first outcome, and by this share in the end. */
#define FIRST_STRETCH_RATE 0.2F
#define LAST_STRETCH_RATE 0.02F
#define LEAST_STRETCH 0.5F
#define MOST_STRETCH 16

/* An outcome is not interpolated across a hole: a step that is both this many horizons long, and
 * this many times the step before. */
#define HOLE_HORIZONS 0.5
#define HOLE_STEPS 3

/* What was said of a moment, and on what grounds. */
typedef struct {
  ActMotion motion;
  ActOwnFrame frame;
  ActCues cues;
  ActMixture mixture;
} Review;

struct _ActWager {
  ActSample sample;
  ActMoment moment;
  ActArchive *archive;
  Review *review; /* or %NULL */
};

void
act_reckoning_init (ActReckoning *self, ActExperience *experience)
{
  *self = (ActReckoning){ experience, .stretch = 1 };
}

void
act_reckoning_correct (const ActReckoning *self, const ActMotion *motion, const ActOwnFrame *frame,
                       gboolean familiar, ActMixture *mixture)
{
  ActVector guess = act_own_frame_leave (frame, mixture->best);

  mixture->best =
      act_own_frame_enter (frame, act_hedge_blend (&self->hedges[familiar], motion, guess));
  act_mixture_stretch (mixture, self->stretch);
}

/* Returns: the lessons to study for each outcome */
static float
study_rate (const ActReckoning *self)
{
  return MAX (FIRST_STUDY / (1 + (float) self->outcomes / HALVING), LAST_STUDY);
}

/* Robbins-Monro on the share of misses. Many predictions are open at once, so each is judged by the
 * present stretch: judging it by its own would oscillate. */
static void
calibrate (ActReckoning *self, ActMixture *mixture, ActVector outcome)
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
learn_from (ActReckoning *self, Review *review, ActVector moved)
{
  ActVector outcome = act_own_frame_enter (&review->frame, moved);

  act_hedge_learn (&self->hedges[review->cues.familiar], &review->motion,
                   act_own_frame_leave (&review->frame, review->mixture.best), moved);
  calibrate (self, &review->mixture, outcome);
  act_gate_note (self->experience->gate, &review->cues, outcome,
                 MAX (study_rate (self), LEAST_STUDY));
}

void
act_wagers_init (ActWagers *self, ActReckoning *reckoning)
{
  *self = (ActWagers){ reckoning, reckoning->rings < MAX_RINGS ? g_new (ActWager, RING) : NULL };
  reckoning->rings += self->ring != NULL;
}

static void
drop_oldest (ActWagers *self)
{
  g_free (self->ring[self->first].review);
  self->first = (self->first + 1) % RING;
  self->n--;
}

void
act_wagers_clear (ActWagers *self)
{
  while (self->n > 0)
    drop_oldest (self);
  self->reckoning->rings -= self->ring != NULL;
  g_clear_pointer (&self->ring, g_free);
}

void
act_wagers_prefetch (const ActWagers *self)
{
  if (!self->ring)
    return;
  act_prefetch (&self->ring[self->first], sizeof (ActWager));
  act_prefetch (&self->ring[(self->first + self->n) % RING], sizeof (ActWager));
}

void
act_wagers_place (ActWagers *self, const ActProgress *walk, const ActOwnFrame *frame,
                  const ActCues *cues, const ActMixture *mixture)
{
  ActReckoning *reckoning = self->reckoning;

  if (!self->ring || self->n == RING)
    return;

  ActWager *wager = &self->ring[(self->first + self->n++) % RING];
  *wager = (ActWager){ walk->last, walk->moment,
                       act_experience_archive_for (reckoning->experience, walk) };
  if (fabsf (act_draw_signed (&reckoning->random)) * LEAST_STUDY > study_rate (reckoning))
    return;
  wager->review = g_new (Review, 1);
  *wager->review = (Review){ walk->motion, *frame, *cues, *mixture };
}

static void
settle (ActReckoning *self, ActWager *wager, const ActProgress *walk, const ActSample *sample)
{
  double position[ACT_MAX_AXES];

  act_sample_interpolate (&walk->last, sample, wager->sample.t + self->experience->horizon,
                          position);
  ActVector moved = act_vector_between (wager->sample.position, position);
  act_moment_conclude (&wager->moment, moved, walk->moment.traits[ACT_TRAIT_LATEST]);
  act_archive_add (wager->archive, &wager->moment);
  if (wager->review)
    learn_from (self, wager->review, moved);
  self->outcomes++;
}

void
act_wagers_settle (ActWagers *self, const ActProgress *walk, const ActSample *sample)
{
  double horizon = self->reckoning->experience->horizon;
  gboolean hole =
      sample->t - walk->last.t > horizon * MAX (HOLE_HORIZONS, HOLE_STEPS * walk->motion.time[0]);

  for (; self->n > 0; drop_oldest (self)) {
    ActWager *wager = &self->ring[self->first];

    if (sample->t - wager->sample.t < horizon * (1 - ACT_TIME_SLACK))
      return;
    if (!hole)
      settle (self->reckoning, wager, walk, sample);
  }
}
