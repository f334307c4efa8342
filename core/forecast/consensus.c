#include "core/forecast/consensus.h"
#include <float.h>

#define N ACT_ANALOGUES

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

/* Weights are left as they come, so that nothing waits for their sum. */
typedef struct {
  float of[N];
  float scale; /* one over their sum */
} Weights;

static inline void
total (Weights *weights)
{
  static const float ones[N] = { [0 ... N - 1] = 1 };

  weights->scale = 1 / (act_lanes_dot (weights->of, ones, N) + FLT_MIN);
}

static inline float
average (const float *values, const Weights *weights)
{
  return act_lanes_dot (values, weights->of, N) * weights->scale;
}

static inline ActVector
mean_of (const Cloud cloud, guint axes, const Weights *weights)
{
  return (ActVector){ { average (cloud[0], weights), average (cloud[1], weights),
                        axes > 2 ? average (cloud[2], weights) : 0 } };
}

static inline void
measure_from (const Cloud cloud, guint axes, ActVector centre, float *restrict distances)
{
  ACT_FOR_LANES (i, N) {
    float x = cloud[0][i] - centre.of[0], y = cloud[1][i] - centre.of[1];
    float z = axes > 2 ? cloud[2][i] - centre.of[2] : 0;

    distances[i] = sqrtf (x * x + y * y + z * z) + ACT_LEAST_LENGTH;
  }
}

/* Weighs by a Cauchy kernel whose width follows the nearest analogue's squared distance @least, so
 * that it adapts to how densely that part of the scene is known. */
static inline void
weigh (ActConsensus *self, const float *squares, float least, Weights *restrict broad,
       Weights *restrict sharp)
{
  float distances[N];

  ACT_FOR_LANES (i, N) {
    float kernel = least / (squares[i] + KERNEL_WIDTH * least);
    float share = least / (squares[i] + SHARP_WIDTH * least);

    broad->of[i] = kernel * kernel;
    sharp->of[i] = share * share * share;
    distances[i] = MIN (sqrtf (squares[i]), ACT_MOST_LENGTH);
  }
  total (broad);
  total (sharp);
  self->distance = average (distances, broad);
}

/* Finds weights @robust under which the mean of @outcomes is near their geometric median: one step
 * of Weiszfeld's iteration. */
static inline void
weigh_for_median (const Cloud outcomes, guint axes, const Weights *broad, Weights *restrict robust)
{
  float misses[N];

  measure_from (outcomes, axes, mean_of (outcomes, axes, broad), misses);
  float softening = SOFTENING * average (misses, broad);
  ACT_FOR_LANES (i, N)
    robust->of[i] = broad->of[i] / (misses[i] + softening);
  total (robust);
}

/* The dissenters are those nearer to the strongest objector than to the median. */
static inline void
find_dissent (ActConsensus *self, const Cloud outcomes, guint axes, const Weights *broad)
{
  float misses[N], distances[N];
  ActRank strongest = 0;
  Weights shares;

  measure_from (outcomes, axes, self->rescaled, misses);
  self->spread = average (misses, broad);
  ACT_FOR_LANES (i, N)
    strongest = MAX (strongest, act_rank (broad->of[i] * misses[i] * misses[i], i));

  guint leader = act_rank_get_item (strongest);
  ActVector objection = { { outcomes[0][leader], outcomes[1][leader],
                            axes > 2 ? outcomes[2][leader] : 0 } };
  measure_from (outcomes, axes, objection, distances);
  ACT_FOR_LANES (i, N)
    shares.of[i] = distances[i] <= misses[i] ? broad->of[i] : 0;
  total (&shares);
  self->dissenters = broad->scale / shares.scale;
  self->dissent = act_vector_add (mean_of (outcomes, axes, &shares), -1, self->rescaled);
}

/* Each analogue's outcome, had it been going at the speed of @moment. The ratio of speeds is
 * damped, as one that barely moved says nothing about pace. */
static inline void
rescale (const ActMoment *moment, const ActAnalogues *analogues, guint axes, Cloud scaled)
{
  const ActVector rest = { 0 };
  float speed = act_vector_length (moment->traits[ACT_TRAIT_RECENT]), speeds[N], lengths[N];

  measure_from (analogues->traits[ACT_TRAIT_RECENT], axes, rest, speeds);
  measure_from (analogues->traits[ACT_TRAIT_OUTCOME], axes, rest, lengths);
  ACT_FOR_LANES (i, N) {
    float ratio = (speed + DAMPING * lengths[i]) / (speeds[i] + DAMPING * lengths[i]);
    ACT_UNROLLED (a, axes)
      scaled[a][i] = ratio * analogues->traits[ACT_TRAIT_OUTCOME][a][i];
  }
}

static inline void
summarise (ActConsensus *self, const ActMoment *moment, const ActAnalogues *analogues, guint axes,
           float least)
{
  static const ActTrait compared[] = { ACT_TRAIT_POSITION, ACT_TRAIT_LATEST, ACT_TRAIT_DRIFT };
  Weights broad, sharp, robust;
  Cloud scaled;

  weigh (self, analogues->squares, least, &broad, &sharp);
  rescale (moment, analogues, axes, scaled);
  weigh_for_median (scaled, axes, &broad, &robust);
  self->rescaled = mean_of (scaled, axes, &robust);
  find_dissent (self, scaled, axes, &broad);
  self->closest = act_vector_add (mean_of (scaled, axes, &sharp), -1, self->rescaled);
  self->outcome = mean_of (analogues->traits[ACT_TRAIT_OUTCOME], axes, &robust);
  self->trend = mean_of (analogues->traits[ACT_TRAIT_TREND], axes, &robust);
  ACT_UNROLLED (i, G_N_ELEMENTS (compared)) {
    ActTrait t = compared[i];

    self->offsets[t] =
        act_vector_add (moment->traits[t], -1, mean_of (analogues->traits[t], axes, &robust));
  }
}

ACT_FUSED void
act_consensus_find (ActConsensus *self, const ActAnalogues *analogues, const ActMoment *moment,
                    float reach)
{
  float least = analogues->any ? act_lanes_least (analogues->squares, N) : INFINITY;

  least += ACT_LEAST_LENGTH * ACT_LEAST_LENGTH;
  float nearest = sqrtf (least), ratio2 = (nearest / reach) * (nearest / reach);
  if (nearest >= BEYOND_BELIEF * reach) {
    *self = (ActConsensus){ 0 };
    return;
  }
  self->nearest = nearest;
  self->trust = 1 / (1 + ratio2 * ratio2);
  if (analogues->axes == 2)
    summarise (self, moment, analogues, 2, least);
  else
    summarise (self, moment, analogues, ACT_MAX_AXES, least);
}
