/* The figures that every listing of a map gives. */
#pragma once
#include "core/model/map.h"
G_BEGIN_DECLS

typedef struct {
  double width;            /* the mean deviation across a line */
  double moving, standing; /* seconds, for the mean track */
} ActLineDigest;

ActLineDigest act_digest_line (const ActMapLine *line);

/* A map has an entry for each lane of a route that was merged, or named by the input.
 *
 * Returns: (transfer full) (element-type ActMapRoute): one for each id, by rising id: the busiest
 * lane, with the traffic of all */
GArray *act_digest_routes (const ActMap *map);

/* The traffic of all routes between two zones that have one name, or none. */
typedef struct {
  const ActMapZone *entry, *exit; /* or %NULL */
  const char *name;
  guint64 count;
  double share; /* of the evidence of all routes */
} ActTurn;

/* Returns: (transfer full) (element-type ActTurn): by entry, then exit */
GArray *act_digest_turns (const ActMap *map);

G_END_DECLS
