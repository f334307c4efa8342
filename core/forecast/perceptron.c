/* Training is RMSProp with decoupled weight decay, and Polyak averaging. */
#include "core/forecast/perceptron.h"

#define INPUTS ACT_PERCEPTRON_INPUTS
#define HIDDEN 32
#define OUTPUTS ACT_PERCEPTRON_OUTPUTS
#define BATCH ACT_PERCEPTRON_BATCH

/* Where each part of the weights starts. A layer has a row for each input, then one of biases. */
enum {
  HIDDEN_WEIGHTS = 0,
  HIDDEN_BIASES = HIDDEN_WEIGHTS + INPUTS * HIDDEN,
  OUTPUT_WEIGHTS = HIDDEN_BIASES + HIDDEN,
  OUTPUT_BIASES = OUTPUT_WEIGHTS + HIDDEN * OUTPUTS,
  WEIGHTS = OUTPUT_BIASES + OUTPUTS,
};

/* The step falls as the inverse root of time, to a floor that lets it follow a changing scene. */
#define FIRST_RATE 0.004F
#define LAST_RATE 0.001F
#define SETTLING_STEPS 2000

/* The output biases say what holds throughout the scene. Every example bears on them, so they may
 * move faster and need little restraint. */
#define BIAS_HASTE 3
#define BIAS_DECAY 0.1F

/* Steps that the mean square of the gradient, and the average of the weights, look back over. */
#define SQUARES_MEMORY 100
#define AVERAGES_MEMORY 200

/* Gradients whose square is below this are too faint to be normalised. */
#define FAINT 0.01F

/* Decaying weights stop here, short of the denormal numbers that processors are slow at. */
#define RESIDUE 1e-12F

struct _ActPerceptron {
  float weights[WEIGHTS];
  float averages[WEIGHTS];
  float squares[WEIGHTS];
  float steps;
};

ActPerceptron *
act_perceptron_new (void)
{
  ActPerceptron *self = g_aligned_alloc0 (1, sizeof (ActPerceptron), ACT_CACHE_LINE);
  guint64 random = 1;

  /* A variance of 1 / INPUTS keeps the hidden layer on the scale of the inputs. */
  for (guint i = HIDDEN_WEIGHTS; i < HIDDEN_BIASES; i++)
    self->weights[i] = self->averages[i] = act_draw_signed (&random) * sqrtf (3.0F / INPUTS);
  return self;
}

void
act_perceptron_free (ActPerceptron *self)
{
  g_aligned_free (self);
}

/* y = start + x' W, where W is @n_in x @n_out by rows. Narrow rows are taken two at a time, so that
 * there are as many sums under way. */
static inline void
multiply (const float *x, const float *w, gsize n_in, gsize n_out, const float *start,
          float *restrict y)
{
  gsize rows = OUTPUTS / n_out, turns = n_in / rows;
  float sums[OUTPUTS] = { 0 };

  ACT_FOR_LANES (i, turns)
    ACT_UNROLLED (r, rows)
      for (gsize j = 0; j < n_out; j++)
        sums[r * n_out + j] += x[i * rows + r] * w[(i * rows + r) * n_out + j];
  for (gsize j = 0; j < n_out; j++)
    y[j] = start[j] + sums[j] + (rows > 1 ? sums[n_out + j] : 0);
}

static inline void
forward (const float *weights, const float *inputs, float *hidden, float *outputs)
{
  multiply (inputs, weights + HIDDEN_WEIGHTS, INPUTS, HIDDEN, weights + HIDDEN_BIASES, hidden);
  for (guint j = 0; j < HIDDEN; j++)
    hidden[j] = MAX (hidden[j], 0);
  multiply (hidden, weights + OUTPUT_WEIGHTS, HIDDEN, OUTPUTS, weights + OUTPUT_BIASES, outputs);
}

ACT_FUSED void
act_perceptron_run (const ActPerceptron *self, const float *inputs, float *outputs)
{
  float hidden[HIDDEN];

  forward (self->averages, inputs, hidden, outputs);
}

/* The gradient of a layer's weights and biases: the sum over the batch of (inputs, 1)' slopes. */
static inline void
layer_gradient (const float *const *inputs, gsize n_in, const float *slopes, gsize n_out,
                float *gradient)
{
  static const float zeros[MAX (HIDDEN, OUTPUTS)];
  float columns[MAX (INPUTS, HIDDEN) + 1][BATCH];

  for (guint b = 0; b < BATCH; b++) {
    for (gsize i = 0; i < n_in; i++)
      columns[i][b] = inputs[b][i];
    columns[n_in][b] = 1;
  }
  for (gsize i = 0; i <= n_in; i++)
    multiply (columns[i], slopes, BATCH, n_out, zeros, gradient + i * n_out);
}

static inline void
descend (ActPerceptron *self, const float *gradient, guint from, guint to, float rate, float decay)
{
  float squared = 1 / MIN (self->steps, SQUARES_MEMORY);
  float averaged = 1 / MIN (1 + self->steps / 4, AVERAGES_MEMORY);
  float kept = 1 - rate * decay;

  for (gsize i = from; i < to; i++) {
    self->squares[i] += squared * (gradient[i] * gradient[i] + FAINT - self->squares[i]);
    self->weights[i] =
        kept * self->weights[i] + RESIDUE - rate * gradient[i] / sqrtf (self->squares[i]);
    self->averages[i] += averaged * (self->weights[i] - self->averages[i]);
  }
}

ACT_FUSED void
act_perceptron_train (ActPerceptron *self, const gconstpointer examples[BATCH], ActLossFunc loss,
                      float decay)
{
  float hidden[BATCH][HIDDEN], hidden_slopes[BATCH][HIDDEN], slopes[BATCH][OUTPUTS];
  float outputs[OUTPUTS], gradient[WEIGHTS];
  const float *inputs[BATCH], *hiddens[BATCH];

  for (guint b = 0; b < BATCH; b++) {
    inputs[b] = examples[b];
    hiddens[b] = hidden[b];
    forward (self->weights, inputs[b], hidden[b], outputs);
    loss (examples[b], outputs, slopes[b]);
    for (gsize j = 0; j < HIDDEN; j++)
      hidden_slopes[b][j] =
          act_lanes_dot (self->weights + OUTPUT_WEIGHTS + j * OUTPUTS, slopes[b], OUTPUTS);
    for (gsize j = 0; j < HIDDEN; j++)
      hidden_slopes[b][j] = hidden[b][j] > 0 ? hidden_slopes[b][j] : 0;
  }
  layer_gradient (inputs, INPUTS, (const float *) hidden_slopes, HIDDEN, gradient + HIDDEN_WEIGHTS);
  layer_gradient (hiddens, HIDDEN, (const float *) slopes, OUTPUTS, gradient + OUTPUT_WEIGHTS);

  self->steps++;
  float rate = MAX (FIRST_RATE / sqrtf (1 + self->steps / SETTLING_STEPS), LAST_RATE);
  descend (self, gradient, 0, OUTPUT_BIASES, rate, decay);
  descend (self, gradient, OUTPUT_BIASES, WEIGHTS, rate * BIAS_HASTE, decay * BIAS_DECAY);
}
