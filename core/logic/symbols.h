/* Claims about activities, routes, zones and abnormality. */
#pragma once
#include "core/logic/subject.h"
#include "core/model/map.h"
G_BEGIN_DECLS

/* Whether @map has what @claim names. Unless it is %NULL, @names gets those that it does have. */
gboolean act_symbol_is_known (const ActClaim *claim, const ActMap *map, GPtrArray *names);

/* Returns: the probability of @claim in @horizon seconds, negation aside; NaN if @map or @reading
 * is %NULL, or the claim is not `known` */
double act_symbol_certainty (const ActClaim *claim, const ActMap *map, const ActReading *reading,
                             double horizon);

G_END_DECLS
