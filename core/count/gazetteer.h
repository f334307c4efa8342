/* The zones that a model has and has had. A model merges and forgets zones while counts are held
 * under their ids, and the final model of a day may not know a gate that was open at dawn. */
#pragma once
#include "core/model/map.h"
G_BEGIN_DECLS

/* How near a zone's centre a position is to be in it, as the learners have it. */
#define ACT_ZONE_RADII 2.0

typedef struct _ActGazetteer ActGazetteer;

ActGazetteer *act_gazetteer_new (void);
void act_gazetteer_free (ActGazetteer *self);

/* Makes the zones of @map the present ones. */
void act_gazetteer_update (ActGazetteer *self, const ActMap *map);

/* Keeps the zone @id, whatever becomes of it, as something has been counted under it. */
void act_gazetteer_keep (ActGazetteer *self, guint id);

/* Returns: the id of a well-used zone at @position that the model has given up, or %ACT_NO_ID */
guint act_gazetteer_find_former (const ActGazetteer *self, const double *position,
                                 gboolean is_exit);

/* Returns: (transfer none) (nullable): the zone @id, or the one that has taken its place */
const ActMapZone *act_gazetteer_resolve (const ActGazetteer *self, guint id);

G_END_DECLS
