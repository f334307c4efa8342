/* The inside of an archive: a k-d tree whose leaves hold moments by columns. */
#pragma once
#include "core/forecast/archive.h"

#define LEAF_SIZE 64
#define MAX_COLUMNS (ACT_N_TRAITS * ACT_MAX_AXES)

/* A leaf this deep no longer splits, which bounds a descent whatever order moments come in. */
#define MAX_DEPTH 40

/* How much a difference in each trait counts. The three velocities together count about as much as
 * the position, and the origin only settles ties. */
static const float trait_weights[ACT_TRAIT_OUTCOME] = { 1, 0.5F, 0.5F, 0.4F, 0.05F };

/* A column holds one axis of one trait. */
typedef struct {
  guint32 sources[LEAF_SIZE];
  float columns[][LEAF_SIZE];
} Leaf;

typedef struct {
  Leaf *leaf; /* %NULL in a branch */
  float cut;
  guint16 below; /* the child under the cut; the other one follows it */
  guint8 column;
  guint8 n;
} Node;

struct _ActArchive {
  guint axes;
  float weights[MAX_COLUMNS];
  Node *nodes; /* the root first */
  guint n_nodes, size;
  guint planted; /* the size when the tree was last built afresh */
  guint64 random;
};

/* A moment, laid out as a leaf's row. */
typedef struct {
  guint32 source;
  float columns[MAX_COLUMNS];
} Row;

static inline void
row_from_moment (Row *row, const ActMoment *moment, guint axes)
{
  row->source = moment->source;
  for (guint t = 0; t < ACT_N_TRAITS; t++)
    for (guint a = 0; a < axes; a++)
      row->columns[t * axes + a] = moment->traits[t].of[a];
}

static inline guint
child_for (const Node *branch, const Row *row)
{
  return branch->below + (row->columns[branch->column] > branch->cut);
}
