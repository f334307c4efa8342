/* Works out which activities of a new graph carry on from which of the graph before. */
#pragma once
#include "core/learners/gp/graph.h"
G_BEGIN_DECLS

/**
 * act_lineage_trace:
 * @lines: (element-type ActLine): the new activities
 * @nodes: (inout): one for each of @lines, with its evidence. Gets an id, any name that it
 *   inherits, and a reference to the activity whose id it keeps.
 * @last_id: (inout): the highest id in use
 * @events: gets what was created, updated, split, merged and forgotten
 */
void act_lineage_trace (const ActGraph *earlier, const GPtrArray *lines, ActNode *nodes,
                        guint *last_id, const ActDimensions *dimensions, GArray *events);

G_END_DECLS
