/* The part of a monitor that waits: it decides earlier positions as later ones arrive. */
#pragma once
#include "core/logic/monitor.h"
G_BEGIN_DECLS

typedef struct _ActProgression ActProgression;

/* Times count from @origin, which is added again for the @listener. */
ActProgression *act_progression_new (const ActFormula *formula, ActListener listener,
                                     gint64 origin);
void act_progression_free (ActProgression *self);

/* Adds a position. @values has an #ActTruth for each node that does not look ahead. */
void act_progression_step (ActProgression *self, gint64 now, const guint8 *values);

void act_progression_finish (ActProgression *self);

G_END_DECLS
