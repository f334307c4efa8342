/* A perceptron with one hidden layer of rectifiers, trained on-line. Untrained, it answers zero. */
#pragma once
#include "core/forecast/lanes.h"
G_BEGIN_DECLS

#define ACT_PERCEPTRON_INPUTS 48
#define ACT_PERCEPTRON_OUTPUTS 64
#define ACT_PERCEPTRON_BATCH 16

typedef struct _ActPerceptron ActPerceptron;

ActPerceptron *act_perceptron_new (void);
void act_perceptron_free (ActPerceptron *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActPerceptron, act_perceptron_free)

/* Answers with a running average of the weights, which is steadier than the latest. */
void act_perceptron_run (const ActPerceptron *self, const float *inputs, float *outputs);

/* Fills @slopes with the gradient of the loss of @example at @outputs. */
typedef void (*ActLossFunc) (gconstpointer example, const float *outputs, float *slopes);

/**
 * act_perceptron_train:
 * @examples: each begins with its inputs
 * @decay: how hard the weights are pulled towards zero
 *
 * Takes one step downhill.
 */
void act_perceptron_train (ActPerceptron *self, const gconstpointer examples[ACT_PERCEPTRON_BATCH],
                           ActLossFunc loss, float decay);

G_END_DECLS
