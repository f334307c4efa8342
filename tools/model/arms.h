/* Zones as a traffic engineer speaks of them: by the arm of a junction, and by where that lies. */
#pragma once
#include "tools/model/command.h"

/* @word is an id or a name; or else a point, or a side such as "north", for the zone nearest that.
 *
 * Returns: (transfer full) (nullable) (element-type guint): the ids of the zones */
GArray *read_zones (const Request *request, char *word, GError **error);

/* Returns: (nullable): the exit beside an entry, or the entry beside an exit. A one-way arm has
 * none. */
const ActMapZone *find_partner (const ActMap *map, const ActMapZone *zone);
