#include "core/forecast/consensus.h"
#include <float.h>

#define N ACT_ANALOGUES

/* Weiszfeld's iteration is near enough to the geometric median after this many steps. */
#define MEDIAN_STEPS 2

/* At this many times the reach, trust is down to about 1%. */
#define BEYOND_BELIEF 3

/* The squared widths of the two kernels, over the squared distance to the nearest analogue. The
 * broad one averages noise away, and the sharp one follows a near twin. */
#define KERNEL_WIDTH 16
#define SHARP_WIDTH 0.5F

/* Speeds are compared after adding this multiple of the analogue's displacement to each. */
#define DAMPING 1.5F

/* The share of the spread that is added to each distance, lest one outcome take all the weight. */
#define SOFTENING 0.2F

typedef float Cloud[ACT_MAX_AXES][N];

static void
normalise (float *weights)
{
  static const float ones[N] = { [0 ... N - 1] = 1 };
  float factor = 1 / (act_lanes_dot (weights, ones, N) + FLT_MIN);

  ACT_FOR_LANES (i, N)
    weights[i] *= factor;
}

static ActVector
mean_of (const Cloud cloud, const float *weights)
{
  return (ActVector){ { act_lanes_dot (cloud[0], weights, N), act_lanes_dot (cloud[1], weights, N),
                        act_lanes_dot (cloud[2], weights, N) } };
}

static void
measure_from (const Cloud cloud, ActVector centre, float *restrict distances)
{
  ACT_FOR_LANES (i, N) {
    float x = cloud[0][i] - centre.of[0], y = cloud[1][i] - centre.of[1],
          z = cloud[2][i] - centre.of[2];
    distances[i] = sqrtf (x * x + y * y + z * z) + ACT_LEAST_LENGTH;
  }
}

/* Weighs by a Cauchy kernel whose width follows the nearest analogue's distance, so that it adapts
 * to how densely that part of the scene is known. */
static void
weigh (ActConsensus *self, const ActMoment *moment, const ActAnalogues *analogues,
       float *restrict weights, float *restrict sharp)
{
  float squares[N], distances[N];

  act_analogues_measure (analogues, moment, squares);
  float least = act_lanes_least (squares, N) + ACT_LEAST_LENGTH * ACT_LEAST_LENGTH;
  ACT_FOR_LANES (i, N) {
    float kernel = least / (squares[i] + KERNEL_WIDTH * least);
    float share = least / (squares[i] + SHARP_WIDTH * least);

    weights[i] = kernel * kernel;
    sharp[i] = share * share * share;
    distances[i] = MIN (sqrtf (squares[i]), ACT_MOST_LENGTH);
  }
  normalise (weights);
  normalise (sharp);
  self->nearest = sqrtf (least);
  self->distance = act_lanes_dot (distances, weights, N);
}

/* Finds the weights @robust under which the mean of @outcomes is their geometric median, and the
 * distance of each outcome from that. */
static void
find_median (ActConsensus *self, const Cloud outcomes, const float *weights, float *restrict robust,
             float *restrict misses)
{
  measure_from (outcomes, mean_of (outcomes, weights), misses);
  for (guint step = 0; step < MEDIAN_STEPS; step++) {
    float softening = SOFTENING * act_lanes_dot (misses, weights, N);

    ACT_FOR_LANES (i, N)
      robust[i] = weights[i] / (misses[i] + softening);
    normalise (robust);
    measure_from (outcomes, mean_of (outcomes, robust), misses);
  }
  self->spread = act_lanes_dot (misses, weights, N);
}

/* The dissenters are those nearer to the strongest objector than to the median. */
static void
find_dissent (ActConsensus *self, const Cloud outcomes, const float *weights, const float *misses)
{
  float shares[N], distances[N], strongest = 0;
  guint leader = 0;

  for (guint i = 0; i < N; i++) {
    float objection = weights[i] * misses[i] * misses[i];
    leader = objection > strongest ? i : leader;
    strongest = MAX (objection, strongest);
  }
  measure_from (outcomes,
                (ActVector){ { outcomes[0][leader], outcomes[1][leader], outcomes[2][leader] } },
                distances);
  ACT_FOR_LANES (i, N)
    shares[i] = distances[i] <= misses[i] ? 1 : 0;
  self->dissenters = act_lanes_dot (shares, weights, N);
  ACT_FOR_LANES (i, N)
    shares[i] *= weights[i];
  normalise (shares);
  self->dissent = act_vector_add (mean_of (outcomes, shares), -1, self->rescaled);
}

/* Each analogue's outcome, had it been going at the speed of @moment. The ratio of speeds is
 * damped, as one that barely moved says nothing about pace. */
static void
rescale (const ActMoment *moment, const ActAnalogues *analogues, Cloud scaled)
{
  const ActVector rest = { 0 };
  float speed = act_vector_length (moment->traits[ACT_TRAIT_RECENT]), speeds[N], lengths[N];

  measure_from (analogues->traits[ACT_TRAIT_RECENT], rest, speeds);
  measure_from (analogues->traits[ACT_TRAIT_OUTCOME], rest, lengths);
  ACT_FOR_LANES (i, N) {
    float ratio = (speed + DAMPING * lengths[i]) / (speeds[i] + DAMPING * lengths[i]);
    for (guint a = 0; a < ACT_MAX_AXES; a++)
      scaled[a][i] = ratio * analogues->traits[ACT_TRAIT_OUTCOME][a][i];
  }
}

static void
summarise (ActConsensus *self, const ActMoment *moment, const ActAnalogues *analogues,
           const float *weights, const float *sharp)
{
  float robust[N], misses[N];
  Cloud scaled;

  rescale (moment, analogues, scaled);
  find_median (self, scaled, weights, robust, misses);
  self->rescaled = mean_of (scaled, robust);
  self->outcome = mean_of (analogues->traits[ACT_TRAIT_OUTCOME], robust);
  for (guint t = 0; t < ACT_TRAIT_OUTCOME; t++)
    self->offsets[t] =
        act_vector_add (moment->traits[t], -1, mean_of (analogues->traits[t], robust));
  find_dissent (self, scaled, weights, misses);
  self->closest = act_vector_add (mean_of (scaled, sharp), -1, self->rescaled);
}

ACT_VECTORISED void
act_consensus_find (ActConsensus *self, const ActAnalogues *analogues, const ActMoment *moment,
                    float reach)
{
  float weights[N], sharp[N];

  if (analogues->any)
    weigh (self, moment, analogues, weights, sharp);
  if (!analogues->any || self->nearest >= BEYOND_BELIEF * reach) {
    *self = (ActConsensus){ 0 };
    return;
  }
  float ratio2 = (self->nearest / reach) * (self->nearest / reach);
  self->trust = 1 / (1 + ratio2 * ratio2);
  summarise (self, moment, analogues, weights, sharp);
}
