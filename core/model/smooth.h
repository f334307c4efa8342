/* One smooth path along a chain of activities: Tiger's thesis, sections 3.1 and 3.3. */
#pragma once
#include "core/model/map.h"
G_BEGIN_DECLS

/**
 * act_map_smooth_chain:
 * @indices: @n activities of @map, in the order of travel
 *
 * Joins the activities' lines, whose ends may lie a little apart, along or across the path. Near
 * each join the line follows the fusion of a Gaussian process from either side; elsewhere it is the
 * activity's own. Time runs on from zero. Where lines overlap the stretch is travelled once, and
 * keeps the dwell of both.
 *
 * Returns: (transfer full) (element-type ActMapPoint): two or more points, or none if @n is 0
 */
GArray *act_map_smooth_chain (const ActMap *map, const guint *indices, guint n);

G_END_DECLS
