/* A mixture density network whose outputs are corrections to a prior. The best guess has outputs of
 * its own, trained on distance, so it tends to the geometric median and not to the mean. */
#include "core/forecast/gate.h"
#include "core/forecast/perceptron.h"

/* The mixture before anything is learned, in the frame's unit. */
static const float prior_odds[ACT_LANES] = { 0.5F, 0.2F, 0.12F, 0.15F, 0.03F };
static const float prior_widths[ACT_LANES] = { 0.5F, 2.5F, 1, 1, 0.5F, 1, 1, 1 };

/* How far an output of 1 moves each mode. Staying put stays put. */
static const float mobility[ACT_LANES] = { 0.25F, 1.25F, 0.5F, 0.5F, 0 };

/* Odds and widths stay within e to this power of the prior's. Widths are not trained below e to the
 * minus NARROWEST, where objects that stand exactly still would take them without end. */
#define LOG_RANGE 6
#define NARROWEST 4

/* An outcome pulls a mode no harder than if it were this many deviations away. */
#define OUTLYING 4

/* The weight of distance against log density, and the distance in units at which it is rounded. */
#define DISTANCE_WEIGHT 16
#define ROUNDING 0.02F

/* Few lessons are soon learned by heart, so weight decay is that of a fixed prior: it falls as one
 * over their number. */
#define LEAST_DECAY 0.1F
#define PRIOR_STRENGTH 1400
#define PRIOR_LESSONS 200

/* A handful of lessons can say how wide to be, but would throw the best guess about. Its gains are
 * phased in over this many. */
#define CONFIDENT 200

/* The perceptron's outputs. Pairs are along the heading and across it. Rows of modes are read a
 * whole register at a time, so `gains` comes last. */
typedef struct {
  float odds[ACT_MODES];                 /* logarithms */
  float widths[ACT_MAX_AXES][ACT_MODES]; /* logarithms */
  float shifts[2][ACT_MODES];
  float spare[2]; /* up to a whole register */
  float gains[2][ACT_TERMS];
} Outputs;

G_STATIC_ASSERT (sizeof (Outputs) == sizeof (float[ACT_PERCEPTRON_OUTPUTS]));
G_STATIC_ASSERT (ACT_FEATURES == ACT_PERCEPTRON_INPUTS);

typedef struct {
  ActCues cues;
  ActVector outcome;
  guint axes;
} Lesson;

struct _ActGate {
  guint axes;
  ActPerceptron *perceptron;
  Lesson *lessons;
  guint64 noted;
  float credit; /* lessons still to be studied */
  guint64 random;
};

ActGate *
act_gate_new (guint axes)
{
  ActGate *self = g_new0 (ActGate, 1);

  self->axes = axes;
  self->perceptron = act_perceptron_new ();
  self->lessons = g_new (Lesson, ACT_MAX_LESSONS);
  return self;
}

void
act_gate_free (ActGate *self)
{
  act_perceptron_free (self->perceptron);
  g_free (self->lessons);
  g_free (self);
}

/* Fills a register with @priors times e to the @logarithms. */
static void
scale_priors (const float *priors, const float *logarithms, float *restrict scaled)
{
  *(ActLanes *) scaled = *(const ActLanes *) logarithms;
  ACT_FOR_LANES (k, ACT_LANES)
    scaled[k] = CLAMP (scaled[k], -LOG_RANGE, LOG_RANGE);
  ACT_FOR_LANES (k, ACT_LANES)
    scaled[k] = priors[k] * act_rough_exp (scaled[k]);
}

static void
decode (const ActCues *cues, const Outputs *out, guint axes, ActMixture *mixture)
{
  float sum = 0;

  mixture->axes = axes;
  for (guint a = 0; a < ACT_MAX_AXES; a++) {
    float best = cues->pivots[ACT_PIVOT_PRIOR].of[a]
                 + act_lanes_dot (out->gains[MIN (a, 1)], cues->terms[a], ACT_TERMS);
    ActLanes means = { best, best, cues->pivots[ACT_PIVOT_DISSENT].of[a],
                       cues->pivots[ACT_PIVOT_MODEL].of[a] };

    if (a < 2)
      means += *(const ActLanes *) mobility * *(const ActLanes *) out->shifts[a];
    mixture->best.of[a] = best;
    *(ActLanes *) mixture->means[a] = means;
    scale_priors (prior_widths, out->widths[a], mixture->deviations[a]);
  }
  scale_priors (prior_odds, out->odds, mixture->p);
  for (guint k = 0; k < ACT_MODES; k++)
    sum += mixture->p[k];
  *(ActLanes *) mixture->p /= sum;
}

ACT_FUSED void
act_gate_predict (const ActGate *self, const ActCues *cues, ActMixture *mixture)
{
  Outputs out;

  act_perceptron_run (self->perceptron, cues->features, (float *) &out);
  float confidence = MIN ((float) self->noted / CONFIDENT, 1);
  for (guint a = 0; a < 2; a++)
    for (guint t = 0; t < ACT_TERMS; t++)
      out.gains[a][t] *= confidence * confidence;
  decode (cues, &out, self->axes, mixture);
  act_mixture_refine (mixture);
}

/* The gradient of the distance from the best guess to the outcome. Weighing by the stakes would be
 * true to the scene's units; their root keeps a few large misses from drowning the rest. */
static void
distance_slopes (const Lesson *lesson, const ActMixture *mixture, Outputs *restrict slopes)
{
  const ActCues *cues = &lesson->cues;
  ActVector miss = act_vector_add (mixture->best, -1, lesson->outcome);
  float weight = DISTANCE_WEIGHT * sqrtf (MIN (cues->stakes, 1));
  ActVector way = act_vector_scale (weight / (act_vector_length (miss) + ROUNDING), miss);

  ACT_FOR_LANES (t, ACT_TERMS) {
    slopes->gains[0][t] = way.of[0] * cues->terms[0][t];
    slopes->gains[1][t] = way.of[1] * cues->terms[1][t] + way.of[2] * cues->terms[2][t];
  }
}

/* The gradient of the negative log density. That of a mean is taken in its own deviations, so that
 * narrow modes are not thrown about. */
static void
density_slopes (const Lesson *lesson, const ActMixture *mixture, const Outputs *out,
                Outputs *restrict slopes)
{
  float shares[ACT_LANES], z[ACT_LANES];

  act_mixture_explain (mixture, lesson->outcome, shares);
  for (guint k = 0; k < ACT_MODES; k++)
    slopes->odds[k] = mixture->p[k] - shares[k];
  for (guint a = 0; a < lesson->axes; a++) {
    ACT_FOR_LANES (k, ACT_LANES) {
      z[k] = (lesson->outcome.of[a] - mixture->means[a][k]) / mixture->deviations[a][k];
      z[k] = CLAMP (z[k], -OUTLYING, OUTLYING);
    }
    for (guint k = 0; k < ACT_MODES; k++)
      slopes->widths[a][k] = shares[k] * ((float) (out->widths[a][k] > -NARROWEST) - z[k] * z[k]);
    for (guint k = 0; k < ACT_MODE_STAY && a < 2; k++)
      slopes->shifts[a][k] = -shares[k] * z[k];
  }
}

ACT_FUSED static void
loss (gconstpointer example, const float *outputs, float *slopes)
{
  const Lesson *lesson = example;
  ActMixture mixture;

  *(Outputs *) slopes = (Outputs){ 0 };
  decode (&lesson->cues, (const Outputs *) outputs, lesson->axes, &mixture);
  distance_slopes (lesson, &mixture, (Outputs *) slopes);
  density_slopes (lesson, &mixture, (const Outputs *) outputs, (Outputs *) slopes);
}

void
act_gate_note (ActGate *self, const ActCues *cues, ActVector outcome, float study)
{
  self->lessons[self->noted++ % ACT_MAX_LESSONS] = (Lesson){ *cues, outcome, self->axes };
  self->credit += study;
}

/* A quarter of each batch is mirrored: left and right are presumed alike until shown otherwise. */
static void
study_batch (ActGate *self)
{
  gconstpointer batch[ACT_PERCEPTRON_BATCH];
  Lesson mirrored[ACT_PERCEPTRON_BATCH / 4];
  guint n = (guint) MIN (self->noted, ACT_MAX_LESSONS);

  for (guint b = 0; b < ACT_PERCEPTRON_BATCH; b++) {
    batch[b] = &self->lessons[act_draw_below (&self->random, n)];
    act_prefetch (batch[b], sizeof (Lesson));
  }
  for (guint b = 0; b < G_N_ELEMENTS (mirrored); b++) {
    mirrored[b] = *(const Lesson *) batch[b];
    act_cues_mirror (&mirrored[b].cues);
    mirrored[b].outcome.of[1] *= -1;
    batch[b] = &mirrored[b];
  }
  act_perceptron_train (self->perceptron, batch, loss,
                        LEAST_DECAY + PRIOR_STRENGTH / ((float) n + PRIOR_LESSONS));
}

void
act_gate_study (ActGate *self, float most)
{
  for (guint n = (guint) MIN (self->credit, most) / ACT_PERCEPTRON_BATCH; n > 0; n--) {
    study_batch (self);
    self->credit -= ACT_PERCEPTRON_BATCH;
  }
}
