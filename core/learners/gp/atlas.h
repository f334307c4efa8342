/* A graph laid out for quick use: its map, and its activities and routes as indexed tables. */
#pragma once
#include "core/learners/gp/graph.h"
G_BEGIN_DECLS

/* What following a track needs to know of a line, besides its table. */
typedef struct {
  const ActLine *table;
  guint key; /* of its activity or group, by which later graphs know it */
  double evidence;
  const char *class_name; /* %NULL if it takes any */
  guint n_next;
  const ActMapTransition *next; /* to other lanes of the same network */
} ActLane;

/* Lines that a track may follow. */
typedef struct {
  ActIndex *index;
  GArray *lanes;      /* ActLane, in the order of the index; those of one key are neighbours */
  GHashTable *firsts; /* for each key, one more than the index of its first lane */
} ActNetwork;

typedef struct {
  ActGraph *graph;
  ActDimensions dimensions;
  ActMap map;
  ActNetwork activities; /* in the order of the graph's nodes */
  ActNetwork routes;     /* in the order of its first ways */
  double *routed;        /* for each activity, the share of its evidence that routes gave */
  double spacing;        /* of the stations that most tracks pass */
  GHashTable *classes;   /* for each class, a pointer to its share of the routes' evidence */
  GPtrArray *storage;    /* of the map */
} ActAtlas;

void act_atlas_init (ActAtlas *self, ActGraph *graph, const ActGrouping *grouping,
                     const ActDimensions *dimensions, guint64 tracks);
void act_atlas_clear (ActAtlas *self);

static inline const ActLane *
act_network_lane (const ActNetwork *self, guint index)
{
  return &g_array_index (self->lanes, ActLane, index);
}

/* Returns: the index of the lane of @key for @class_name, or failing that another of @key, or -1 */
int act_network_find (const ActNetwork *self, guint key, const char *class_name);

/* Returns: how many tracks of @class_name the route at @lane should have had, if it has had none
 * to speak of; or else 0 */
double act_atlas_count_missing (const ActAtlas *self, guint lane, const char *class_name);

G_END_DECLS
