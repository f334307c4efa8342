/* A way through the scene: those tracks of one group that are of one kind. Routes are told apart by
 * shape alone, but a bus and a bicycle on the same route differ in speed, stops and odds. */
#pragma once
#include "core/learners/gp/line.h"
#include "core/learners/routes/sketch.h"
G_BEGIN_DECLS

/* A stray is woven, and what it makes is kept, only with this share of the usual evidence. */
#define ACT_STRAY_SHARE 0.05

typedef struct {
  guint key;              /* of its group */
  guint64 count;          /* the group's, when the line was measured */
  ActJourney journey;     /* a stray has no route */
  const char *class_name; /* interned; %NULL if unknown or mixed */
  double share;           /* of the group */
  double evidence;
  ActLine *line;  /* as measured; a stray's is dropped once it is woven */
  gboolean loops; /* it ends by starting again */
  GArray *chain;  /* guint: indices of activities; empty if the graph has gaps along it */
} ActWay;

/* Whether @self has earned its place in the graph, however rare it is. */
static inline gboolean
act_way_recurs (const ActWay *self)
{
  return self->journey.route != ACT_NO_ID && self->count > 1;
}

/* Returns: (transfer full) (element-type ActWay): an array that clears its ways */
GArray *act_ways_new (void);

/**
 * act_ways_from_groups:
 * @earlier: (element-type ActWay): the last result, whose lines are kept where a group has changed
 *   little
 *
 * Returns: (transfer full) (element-type ActWay): the ways, with no chains. Main routes come first,
 * then minor ones, then strays, and each by age: an order that changes little as they are learned.
 */
GArray *act_ways_from_groups (const ActGrouping *grouping, const GArray *earlier,
                              const ActDimensions *dimensions);

G_END_DECLS
