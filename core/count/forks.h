/* A track that ends before a fork, or starts after a merge, may have taken any of several routes.
 * Giving each to the likeliest would swell the busiest movement, so they are shared out. */
#pragma once
#include "core/model/map.h"
#include "core/track/event.h"
#include "core/track/path.h"
G_BEGIN_DECLS

/**
 * act_forks_share_out:
 * @likeliest: the journey of @path by the model that has @map
 * @owed: for each route, the tracks that it was due less those that it got; start it zeroed
 *
 * Returns: the journey to count
 */
ActJourney act_forks_share_out (const ActMap *map, const ActPath *path, ActJourney likeliest,
                                double *owed);

G_END_DECLS
