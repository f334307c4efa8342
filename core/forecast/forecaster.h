/* Predicts positions at one horizon, and learns from how its predictions turn out. */
#pragma once
#include "core/model/model.h"
G_BEGIN_DECLS

typedef struct _ActForecaster ActForecaster;

/* What a forecaster knows of one open track. It must not outlive the forecaster. */
typedef struct _ActLookout ActLookout;

ActForecaster *act_forecaster_new (guint axes, double horizon);
void act_forecaster_free (ActForecaster *self);

/* Begins to learn from @paths (#ActPath), as act_rehearsal_new() describes. */
void act_forecaster_rehearse (ActForecaster *self, GPtrArray *paths);

/* Gets on with rehearsal and training, for as long as studying @effort lessons takes at most. */
void act_forecaster_study (ActForecaster *self, float effort);

/* Returns: how many predictions have been checked against what happened */
guint64 act_forecaster_get_outcomes (const ActForecaster *self);

/* Returns: (transfer full): a lookout on a track that has yet to be observed */
ActLookout *act_forecaster_lookout (ActForecaster *self);
void act_lookout_free (ActLookout *self);

/* Starts to bring @self into the cache. */
void act_lookout_prefetch (const ActLookout *self);

/**
 * act_lookout_predict:
 * @state: the track's next
 * @model: (nullable): the model by which @recognition was made
 *
 * Fills in the horizon, position and modes of @prediction.
 */
void act_lookout_predict (ActLookout *self, const ActState *state, ActModel *model,
                          const ActRecognition *recognition, ActPrediction *prediction);

G_END_DECLS
