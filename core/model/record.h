/* The record of the activities that one object has done: their ids, as guint, oldest first. */
#pragma once
#include "core/model/map.h"
G_BEGIN_DECLS

/* A track that never ends keeps this many of its latest. */
#define ACT_MAX_RECORD 256

/* Returns: the id that is @back before the last, or %ACT_NO_ID */
guint act_record_last (const GArray *record, guint back);

/* Appends @id, and mends the record where the graph shows it to be wrong: a branch that was taken
 * for its sibling is dropped, and a short activity that went unnoticed is put in. */
void act_record_extend (GArray *record, const ActMap *map, guint id);

/* What came before the last activity: the one recorded if it leads there, or else each that does,
 * by its odds. */
ActRanking act_record_previous (const GArray *record, const ActMap *map);

G_END_DECLS
