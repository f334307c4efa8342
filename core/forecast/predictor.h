/* Predicts where each object will be, and which activity and exit it is heading for. */
#pragma once
#include "core/track/frame.h"
G_BEGIN_DECLS

#define ACT_MAX_HORIZONS 16

/* In seconds. */
#define ACT_MIN_HORIZON 1e-6
#define ACT_MAX_HORIZON 1e9

typedef struct _ActPredictor ActPredictor;

typedef struct {
  guint64 predictions;
  guint64 outcomes; /* predictions that have been checked against what happened */
} ActPredictorStats;

/* Returns: (transfer full) (nullable): a predictor for @horizons, which is seconds separated by
 * commas; or %NULL if they are malformed */
ActPredictor *act_predictor_new (const char *horizons, GError **error);
void act_predictor_free (ActPredictor *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActPredictor, act_predictor_free)

/* Adds predictions to the writable @frame. It uses the frame's model if there is one, and
 * recognises the states itself if nothing upstream has. */
void act_predictor_process (ActPredictor *self, ActFrame *frame);

ActPredictorStats act_predictor_get_stats (const ActPredictor *self);

G_END_DECLS
