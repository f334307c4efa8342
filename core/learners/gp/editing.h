/* What edits do to the graph. It is woven afresh at each revision, so they act on what it is woven
 * from. */
#pragma once
#include "core/learners/gp/graph.h"
G_BEGIN_DECLS

/* Returns: (transfer full) (element-type guint): the keys of the groups of @grouping that are, or
 * pass along, the @n @ids of @graph */
GArray *act_graph_find_groups (const ActGraph *graph, const ActGrouping *grouping, ActPart part,
                               const guint *ids, guint n, const ActDimensions *dimensions);

/* A bond is a stretch of road that is to be one activity, however many lanes it has.
 *
 * Returns: (transfer full) (nullable): the bond over the @n activities @ids, where they run side by
 * side */
ActLine *act_bond_new (const ActGraph *graph, const guint *ids, guint n,
                       const ActDimensions *dimensions, GError **error);

/* Gives all @ways the same moments wherever they are in one of the @bonds: those of all together.
 *
 * Returns: (transfer full) (nullable): their own lines, for act_bonds_release() after weaving */
GPtrArray *act_bonds_apply (const GPtrArray *bonds, GArray *ways, const ActDimensions *dimensions);
void act_bonds_release (GPtrArray *own, GArray *ways);

/* The member `bonds` of the model file. */
void act_bonds_write (const GPtrArray *bonds, ActJsonWriter *json);
void act_bonds_read (GPtrArray *bonds, ActJsonReader *json, JsonObject *object,
                     const ActDimensions *dimensions);

G_END_DECLS
