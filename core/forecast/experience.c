#include "core/forecast/experience.h"

/* Observations that the usual distance is a mean of. */
#define USUAL_MEMORY 30000

/* No observation counts as more than this many times the usual distance. */
#define WILDEST 30

/* Analogues are half believed when they are this share of the object's own travel away, plus this
 * share of the scene's, which lets objects that stand have analogues too. */
#define OWN_REACH 0.5F
#define SCENE_REACH 0.2F

/* A velocity that comes with a first observation counts as a step of this many horizons. */
#define GIVEN_STEP 0.01F

/* Steps are held between this many horizons and its inverse. */
#define LONGEST_STEP 1e9

void
act_experience_init (ActExperience *self, guint axes, double horizon)
{
  *self = (ActExperience){ axes, horizon, act_archive_new (axes), act_archive_new (axes),
                           act_gate_new (axes) };
}

void
act_experience_clear (ActExperience *self)
{
  g_clear_pointer (&self->starts, act_archive_free);
  g_clear_pointer (&self->archive, act_archive_free);
  g_clear_pointer (&self->gate, act_gate_free);
}

static void
arrive (const ActExperience *self, ActProgress *walk, const ActSample *sample)
{
  ActVector *traits = walk->moment.traits;

  walk->last = *sample;
  traits[ACT_TRAIT_POSITION] = act_vector_between (self->datum, sample->position);
  traits[ACT_TRAIT_LATEST] = act_motion_velocity (&walk->motion, ACT_MEMORY_LATEST);
  traits[ACT_TRAIT_RECENT] = act_motion_velocity (&walk->motion, ACT_MEMORY_RECENT);
  traits[ACT_TRAIT_DRIFT] = act_motion_velocity (&walk->motion, ACT_MEMORY_DRIFT);
}

void
act_experience_begin (ActExperience *self, ActProgress *walk, const ActSample *sample,
                      const double *velocity)
{
  static const double rest[ACT_MAX_AXES];
  ActVector step =
      act_vector_scale (GIVEN_STEP * (float) self->horizon, act_vector_between (rest, velocity));

  if (!self->has_datum)
    memcpy (self->datum, sample->position, sizeof self->datum);
  self->has_datum = TRUE;
  *walk = (ActProgress){ .checked = sample->t };
  if (act_vector_length (step) > 0)
    act_motion_add (&walk->motion, GIVEN_STEP, step);
  arrive (self, walk, sample);
  walk->moment.traits[ACT_TRAIT_ORIGIN] = walk->moment.traits[ACT_TRAIT_POSITION];
}

gboolean
act_experience_step (ActExperience *self, ActProgress *walk, const ActSample *sample)
{
  ActMotion *motion = &walk->motion;
  gboolean first = motion->time[0] == 0;
  double dt = (sample->t - walk->last.t) / self->horizon;

  act_motion_add (motion, (float) CLAMP (dt, 1 / LONGEST_STEP, LONGEST_STEP),
                  act_vector_between (walk->last.position, sample->position));
  arrive (self, walk, sample);
  act_average_add_limited (&self->usual,
                           act_motion_rate (motion, motion->length, ACT_MEMORY_RECENT),
                           USUAL_MEMORY, WILDEST);
  /* The margin keeps rounding from deciding it when a whole number of steps makes the interval. */
  if (!first && (sample->t - walk->checked) * ACT_CHECKS < 0.99 * self->horizon)
    return FALSE;
  walk->checked = sample->t;
  return TRUE;
}

void
act_experience_consult (const ActExperience *self, const ActProgress *walk, const ActAdvice *advice,
                        ActCues *cues, ActOwnFrame *frame)
{
  double known = self->usual.mean > 0 ? self->usual.mean : advice->uncertainty;
  float usual = (float) CLAMP (known, 1000 * ACT_LEAST_LENGTH, ACT_MOST_LENGTH);
  float travel = act_motion_rate (&walk->motion, walk->motion.length, ACT_MEMORY_LONG);
  ActAnalogues analogues;
  ActConsensus consensus;

  analogues.any = FALSE;
  if (!advice->blind)
    act_archive_search (act_experience_archive_for (self, walk), &walk->moment, &analogues);
  act_consensus_find (&consensus, &analogues, &walk->moment,
                      OWN_REACH * travel + SCENE_REACH * usual);
  act_cues_gather (cues, frame, &(ActExperts){ &walk->motion, &consensus, advice->hint, usual });
}
