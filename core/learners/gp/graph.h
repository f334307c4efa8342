/* The State Space Graph and the Activity Transition Graph (thesis, section 5.1), with the ways
 * that they were woven from. */
#pragma once
#include "core/learners/gp/activity.h"
#include "core/learners/gp/cut.h"
G_BEGIN_DECLS

typedef struct {
  guint id;
  const char *name; /* interned, or %NULL */
  double evidence;
  ActActivity *activity;
} ActNode;

/* Reference-counted, and immutable once shared. */
typedef struct {
  guint stock;         /* shared with the graphs that it succeeds, and with no other in memory */
  guint last_id;       /* the highest ever given to an activity */
  GArray *nodes;       /* ActNode, by rising id */
  GArray *transitions; /* ActMapTransition, by `from` and then `to` */
  GArray *ways;        /* ActWay, routes first */
} ActGraph;

/* Returns: (transfer full): a graph with nothing in it */
ActGraph *act_graph_new (void);
ActGraph *act_graph_ref (ActGraph *self);
void act_graph_unref (ActGraph *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActGraph, act_graph_unref)

/* Returns: the index of the activity @id, or -1 */
int act_graph_find (const ActGraph *self, guint id);

/* The order of `transitions`. */
int act_graph_compare_transitions (const void *a, const void *b);

/**
 * act_graph_succeed:
 * @ways: given their chains, and kept
 * @events: gets the changes from @earlier
 *
 * Returns: (transfer full): the graph of @cutting. Activities that carry on from @earlier keep
 * their ids, and their processes too unless they have moved.
 */
ActGraph *act_graph_succeed (const ActGraph *earlier, GArray *ways, const ActCutting *cutting,
                             const ActDimensions *dimensions, GArray *events);

void act_graph_write (const ActGraph *self, ActJsonWriter *json);

/* Returns: (transfer full) (nullable): the graph, or %NULL if @json failed */
ActGraph *act_graph_read (ActJsonReader *json, JsonObject *object, const ActDimensions *dimensions);

G_END_DECLS
