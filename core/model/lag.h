/* Holds one track's observations back, so that each is recognised in the light of later ones. */
#pragma once
#include "core/model/model.h"
G_BEGIN_DECLS

/* The most observations that wait; past it, the oldest is released early. */
#define ACT_MAX_LAG 1024

typedef struct _ActLag ActLag;

ActLag *act_lag_new (void);
void act_lag_free (ActLag *self);

/* Starts again on @model, from the samples of @past that came before those now waiting. */
void act_lag_restart (ActLag *self, ActModel *model, const ActPath *past);

/* Adds @state, and what was said of it at the time. */
void act_lag_push (ActLag *self, const ActState *state, gint64 time,
                   const ActRecognition *filtered);

/* Releases the oldest observation if it has waited @seconds, or at once if those are 0.
 *
 * Returns: whether @time and @smoothed were set */
gboolean act_lag_pop (ActLag *self, double seconds, gint64 *time, ActRecognition *smoothed);

G_END_DECLS
