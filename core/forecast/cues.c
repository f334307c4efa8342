#include "core/forecast/cues.h"

/* The first terms are the differences between the velocities of successive memories, but
 * for the longest. */
enum {
  TERM_TREND = ACT_MEMORIES - 2,
  TERM_VELOCITY,
  TERM_ANALOGUES,
  TERM_RESCALED,
  TERM_CLOSEST,
  TERM_DISSENT,
  TERM_OWN_POSITION,
  TERM_OWN_LATEST,
  TERM_OWN_DRIFT,
  TERM_MODEL,
};

G_STATIC_ASSERT (TERM_MODEL == ACT_TERMS - 1);

/* The features are the terms along the heading, the terms across it, then these. */
#define RATIOS 12
enum {
  FEATURE_RATIOS = 2 * ACT_TERMS,
  FEATURE_TRUST = FEATURE_RATIOS + RATIOS,
  FEATURE_MODEL,
  FEATURE_COSINE,
  FEATURE_SINE,
};

G_STATIC_ASSERT (FEATURE_SINE == ACT_FEATURES - 1);

/* The trend, the velocity, and the model's departure from the prior, are scaled by these to be
 * about as long as the other terms. */
#define TREND_SHARE 0.3F
#define VELOCITY_SHARE 0.15F
#define MODEL_SHARE 0.5F

/* In units of the frame. */
#define LONGEST_HINT 2

/* Experts that agree may still be wrong by this share of the scene's usual distance. */
#define SCENE_DOUBT 0.01F

/* Ratios are told apart between this and its inverse. */
#define RATIO_RANGE 64

typedef float Terms[ACT_MAX_AXES][ACT_TERMS];

static void
set_term (Terms terms, guint term, float k, ActVector vector)
{
  for (guint a = 0; a < ACT_MAX_AXES; a++)
    terms[a][term] = k * vector.of[a];
}

static void
add_memories (Terms terms, const ActMotion *motion)
{
  for (guint a = 0; a < ACT_MAX_AXES; a++)
    for (guint m = 0; m < TERM_TREND; m++)
      terms[a][m] = motion->velocity[a][m + 1] - motion->velocity[a][m];
}

/* Every term fades with the trust, so that far from anything known, an object at constant velocity
 * has no terms and is predicted to keep it.
 *
 * Returns: the prior, which is the object's own velocity changed as the analogues' changed */
static ActVector
add_analogues (Terms terms, const ActConsensus *c, ActVector velocity)
{
  ActVector guess = act_vector_add (c->outcome, 1, c->offsets[ACT_TRAIT_LATEST]);
  ActVector change = act_vector_add (guess, -1, velocity);

  set_term (terms, TERM_TREND, TREND_SHARE * c->trust, c->trend);
  set_term (terms, TERM_VELOCITY, VELOCITY_SHARE * c->trust, velocity);
  set_term (terms, TERM_ANALOGUES, c->trust, change);
  set_term (terms, TERM_RESCALED, c->trust, act_vector_add (c->rescaled, -1, guess));
  set_term (terms, TERM_CLOSEST, c->trust, c->closest);
  set_term (terms, TERM_DISSENT, c->trust * c->dissenters, c->dissent);
  set_term (terms, TERM_OWN_POSITION, c->trust / 2, c->offsets[ACT_TRAIT_POSITION]);
  set_term (terms, TERM_OWN_LATEST, c->trust / 2, c->offsets[ACT_TRAIT_LATEST]);
  set_term (terms, TERM_OWN_DRIFT, c->trust / 2, c->offsets[ACT_TRAIT_DRIFT]);
  return act_vector_add (velocity, c->trust, change);
}

/* Rehearsal has no hints, so one must not alter the frame. It is shortened to fit instead. */
static void
add_hint (Terms terms, const ActHint *hint, ActVector prior, float unit)
{
  ActVector departure = act_vector_add (hint->displacement, -1, prior);
  float fit = 1 / (1 + act_vector_length (departure) / (LONGEST_HINT * unit));

  set_term (terms, TERM_MODEL, hint->p * MODEL_SHARE * fit, departure);
}

static ActOwnFrame
frame_for (const ActExperts *experts, const Terms terms, ActVector prior)
{
  const ActMotion *motion = experts->motion;
  ActVector velocity = act_motion_velocity (motion, ACT_MEMORY_RECENT);
  /* The prior gives a heading to an object that has yet to move. */
  ActVector heading = act_vector_add (velocity, 0.1F, prior);
  float level = sqrtf (heading.of[0] * heading.of[0] + heading.of[1] * heading.of[1]);
  /* Before its first step, an object may be going at any usual speed. */
  float doubt = experts->usual * (motion->time[0] > 0 ? SCENE_DOUBT : 1);
  float sum = doubt * doubt;

  for (guint a = 0; a < ACT_MAX_AXES; a++)
    sum += act_lanes_dot (terms[a], terms[a], ACT_TERMS);
  float unit = MIN (sqrtf (sum) / 2, ACT_MOST_LENGTH * 1000);
  if (level < ACT_LEAST_LENGTH)
    return (ActOwnFrame){ 1, 0, unit };
  return (ActOwnFrame){ heading.of[0] / level, heading.of[1] / level, unit };
}

static void
turn_terms (ActCues *self, const ActOwnFrame *frame, const Terms terms)
{
  float c = frame->cosine / frame->unit, s = frame->sine / frame->unit, up = 1 / frame->unit;

  ACT_FOR_LANES (t, ACT_TERMS) {
    self->terms[0][t] = c * terms[0][t] + s * terms[1][t];
    self->terms[1][t] = c * terms[1][t] - s * terms[0][t];
    self->terms[2][t] = up * terms[2][t];
  }
}

static void
describe (ActCues *self, const ActOwnFrame *frame, const ActExperts *experts)
{
  const ActConsensus *c = experts->consensus;
  const ActMotion *m = experts->motion;
  float *features = self->features, per_unit = 1 / frame->unit;
  /* Each is scaled so that its usual value is near 1. */
  const float ratios[RATIOS] = {
    self->stakes * 4,
    m->time[0] * 8,
    m->time[ACT_MEMORY_WHOLE],
    act_motion_rate (m, m->length, ACT_MEMORY_SHORT) * per_unit,
    act_motion_rate (m, m->length, ACT_MEMORY_LONG) * per_unit,
    act_motion_rate (m, m->length, ACT_MEMORY_WHOLE) * per_unit,
    act_motion_rate (m, m->jitter, ACT_MEMORY_RECENT) * per_unit,
    act_motion_rate (m, m->jitter, ACT_MEMORY_LONG) * per_unit,
    c->nearest * per_unit,
    c->distance * per_unit,
    c->spread * per_unit,
    c->dissenters * 4,
  };

  for (guint a = 0; a < 2; a++)
    ACT_FOR_LANES (t, ACT_TERMS)
      features[a * ACT_TERMS + t] = 1.5F * self->terms[a][t] / (1 + fabsf (self->terms[a][t]));
  ACT_FOR_LANES (i, RATIOS)
    features[FEATURE_RATIOS + i] =
        0.4F * act_rough_log2 (MIN (ratios[i] + 1.0F / RATIO_RANGE, RATIO_RANGE));
  features[FEATURE_TRUST] = c->trust;
  features[FEATURE_MODEL] = experts->hint.p;
  features[FEATURE_COSINE] = frame->cosine / 2;
  features[FEATURE_SINE] = frame->sine / 2;
}

ACT_FUSED void
act_cues_gather (ActCues *self, ActOwnFrame *frame, const ActExperts *experts)
{
  const ActConsensus *c = experts->consensus;
  const ActHint *hint = &experts->hint;
  ActVector velocity = act_motion_velocity (experts->motion, ACT_MEMORY_LATEST);
  Terms terms = { 0 };

  add_memories (terms, experts->motion);
  ActVector prior = add_analogues (terms, c, velocity);
  *frame = frame_for (experts, terms, prior);
  add_hint (terms, hint, prior, frame->unit);
  self->trend = act_vector_scale (c->trust, c->trend);
  self->familiar = c->trust > 0.5F;
  self->stakes = frame->unit / experts->usual;
  turn_terms (self, frame, terms);
  self->pivots[ACT_PIVOT_PRIOR] = act_own_frame_enter (frame, prior);
  self->pivots[ACT_PIVOT_DISSENT] = act_own_frame_enter (
      frame, c->trust > 0 ? act_vector_add (c->rescaled, 1, c->dissent) : velocity);
  self->pivots[ACT_PIVOT_MODEL] =
      act_own_frame_enter (frame, hint->p > 0 ? hint->displacement : velocity);
  describe (self, frame, experts);
}

void
act_cues_mirror (ActCues *self)
{
  for (guint t = 0; t < ACT_TERMS; t++) {
    self->terms[1][t] *= -1;
    self->features[ACT_TERMS + t] *= -1;
  }
  for (guint i = 0; i < ACT_N_PIVOTS; i++)
    self->pivots[i].of[1] *= -1;
  self->features[FEATURE_SINE] *= -1;
}
