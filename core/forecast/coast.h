/* Carries a prediction on from one consultation of the experts to the next.
 *
 * The change in the predicted displacement is taken to be linear in how the object's velocities
 * have changed since, and in the time. Each consultation shows what that change should have been,
 * so the coefficients are fitted as it goes. */
#pragma once
#include "core/forecast/cues.h"
G_BEGIN_DECLS

/* What a consultation leaves behind. */
typedef struct {
  ActOwnFrame frame;
  ActVector guess; /* the displacement that was predicted */
  /* The velocity over each short memory, then two guesses at how the displacement will change. */
  float marks[ACT_MAX_AXES][ACT_LANES];
} ActBearing;

/* @trend is how much the analogues' velocity changed in the horizon. */
void act_bearing_take (ActBearing *self, const ActOwnFrame *frame, const ActMotion *motion,
                       ActVector guess, ActVector trend);

/* A least-squares fit along the heading, and one across it. Zeroed, it foresees no change. */
typedef struct {
  float coefficients[2][ACT_LANES];
  float products[2][ACT_LANES][ACT_LANES], targets[2][ACT_LANES]; /* fading normal equations */
  guint turn;
} ActCoast;

/* Returns: how the displacement has changed, in the frame of @bearing, for an object that has
 * @motion when @elapsed horizons have passed */
ActVector act_coast_foresee (const ActCoast *self, const ActBearing *bearing,
                             const ActMotion *motion, float elapsed);

/* Learns that a consultation then gave the displacement @guess. */
void act_coast_learn (ActCoast *self, const ActBearing *bearing, const ActMotion *motion,
                      float elapsed, ActVector guess);

G_END_DECLS
