/* A model as text for other programs. docs/act-model.md describes each format. */
#pragma once
#include "core/model/model.h"
G_BEGIN_DECLS

/* Each returns (transfer full) the whole text. */

/* Activities with their branch odds, routes, zones and counts. */
GString *act_export_json (ActModel *model);

/* Activities, routes and zones, as features of RFC 7946. */
GString *act_export_geojson (ActModel *model);

/* The transition graph, from entries to exits. */
GString *act_export_graphviz (ActModel *model);

G_END_DECLS
