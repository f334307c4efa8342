/* A predicted displacement: Gaussians aligned with the object's own frame, and a best guess. */
#pragma once
#include "core/forecast/cues.h"
#include "core/track/conclusions.h"
#include "core/track/state.h"
G_BEGIN_DECLS

enum {
  ACT_MODE_CORE,
  ACT_MODE_TAIL,
  ACT_MODE_DISSENT,
  ACT_MODE_MODEL,
  ACT_MODE_STAY,
  ACT_MODES,
};

/* Each mode has a lane. The spare lanes have no probability, and positive deviations. */
typedef struct {
  guint axes;
  ActVector best;
  float p[ACT_LANES];
  float means[ACT_MAX_AXES][ACT_LANES];
  float deviations[ACT_MAX_AXES][ACT_LANES];
} ActMixture;

/* Multiplies the deviations by @factor. */
void act_mixture_stretch (ActMixture *self, float factor);

/* Moves `best` towards the point of least expected distance under the mixture. */
void act_mixture_refine (ActMixture *self);

/* Fills @shares with the probability that each mode gave rise to @point.
 *
 * Returns: the density there, times (2 pi)^(axes / 2) */
float act_mixture_explain (const ActMixture *self, ActVector point, float shares[ACT_LANES]);

/* The chance that act_mixture_misses() holds for a point drawn from the mixture itself. */
#define ACT_MISS_RATE 0.1F

/* A randomised test of whether @point lies outside the 90% region of highest density. */
gboolean act_mixture_misses (const ActMixture *self, ActVector point, guint64 *random);

/* Fills in the position and modes of @prediction for @state, most likely first. All but the mode of
 * staying put are moved by @shift, and none is left narrower than the state's own position. */
void act_mixture_export (const ActMixture *self, const ActOwnFrame *frame, ActVector shift,
                         const ActState *state, ActPrediction *prediction);

G_END_DECLS
