/* Everything that bears on one prediction, in a form that is the same in any scene and any units.
 */
#pragma once
#include "core/forecast/consensus.h"
#include "core/forecast/motion.h"
G_BEGIN_DECLS

/* An object's own frame. The first axis is its heading, the second is to its left and the third is
 * the scene's. The unit of length is how far the experts disagree. */
typedef struct {
  float cosine, sine;
  float unit;
} ActOwnFrame;

/* Returns: the scene's @vector as seen in the frame */
static inline ActVector
act_own_frame_enter (const ActOwnFrame *self, ActVector vector)
{
  float x = vector.of[0], y = vector.of[1], c = self->cosine, s = self->sine;

  return act_vector_scale (1 / self->unit,
                           (ActVector){ { c * x + s * y, c * y - s * x, vector.of[2] } });
}

static inline ActVector
act_own_frame_leave (const ActOwnFrame *self, ActVector vector)
{
  float x = vector.of[0], y = vector.of[1], c = self->cosine, s = self->sine;

  return act_vector_scale (self->unit,
                           (ActVector){ { c * x - s * y, c * y + s * x, vector.of[2] } });
}

/* The displacement that the model's activities foresee. Zeroed, it says nothing. */
typedef struct {
  float p;
  ActVector displacement;
} ActHint;

typedef struct {
  const ActMotion *motion;
  const ActConsensus *consensus;
  ActHint hint;
  float usual; /* the distance that objects in the scene usually cover in a horizon */
} ActExperts;

#define ACT_TERMS 16
#define ACT_FEATURES 48

/* Displacements that a mode may be centred on. */
typedef enum {
  ACT_PIVOT_PRIOR, /* the best guess before anything is learned */
  ACT_PIVOT_DISSENT,
  ACT_PIVOT_MODEL,
  ACT_N_PIVOTS,
} ActPivot;

/* Vectors are in the object's own frame. */
typedef struct {
  float features[ACT_FEATURES];         /* of the order of 1 */
  float terms[ACT_MAX_AXES][ACT_TERMS]; /* the best guess is the prior plus a blend of these */
  ActVector pivots[ACT_N_PIVOTS];
  ActVector trend;   /* the analogues', as far as they are believed; in the scene's frame */
  gboolean familiar; /* whether the analogues are more believed than not */
  float stakes;      /* the frame's unit over the usual distance */
} ActCues;

void act_cues_gather (ActCues *self, ActOwnFrame *frame, const ActExperts *experts);

/* Swaps left and right. */
void act_cues_mirror (ActCues *self);

G_END_DECLS
