/* Which activities, routes and zones of one model stand for which of another, whatever methods
 * made them. */
#pragma once
#include "core/model/model.h"
#include "core/track/frame.h"
G_BEGIN_DECLS

#define ACT_N_PARTS (ACT_PART_ZONE + 1)

typedef struct {
  guint id;
  const char *name; /* interned, or %NULL */
} ActLabel;

typedef struct {
  ActLabel old, heir;
} ActKin;

/* Returns: (transfer full) (element-type ActLabel): all of one @part of @map that have an id */
GArray *act_kinship_list (const ActMap *map, ActPart part);

/* Returns: (transfer full) (element-type ActKin): the pairs of which either model recognises the
 * other's member as its own, each once */
GArray *act_kinship_find (ActModel *old, ActModel *heir, ActPart part);

/* Puts `swapped` events first in the writable @frame: one for each id of @old, with the ids of
 * @heir that stand for it, and one for each part of @heir that has ids with no forebear. */
void act_kinship_announce (ActModel *old, ActModel *heir, ActFrame *frame);

G_END_DECLS
