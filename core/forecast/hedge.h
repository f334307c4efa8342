/* Falls back towards constant velocity for as long as that would have done better.
 *
 * The gate is judged by the lessons that it trains on, and a scene can change under it. The hedge
 * is judged only by predictions made beforehand. */
#pragma once
#include "core/forecast/motion.h"
G_BEGIN_DECLS

/* Zeroed, it leaves guesses as they are. */
typedef struct {
  float errors[ACT_MEMORIES]; /* fading sums, for constant velocity over each memory */
  guint leader;               /* the short memory with the least */
  float share;                /* of the leader in the blend, from 0 to 1 */
  float squares;              /* fading sum of the squared gradient of the share */
} ActHedge;

/* Returns: the displacement to predict, given the gate's @guess */
ActVector act_hedge_blend (const ActHedge *self, const ActMotion *motion, ActVector guess);

/* Learns that @motion and @guess were followed by @outcome. */
void act_hedge_learn (ActHedge *self, const ActMotion *motion, ActVector guess, ActVector outcome);

G_END_DECLS
