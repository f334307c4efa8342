/* Leaves split as they fill. Once the tree has all its leaves, one is given up for each split, so
 * no moment pays for more than a little rebuilding. */
#include "core/forecast/tree.h"

#define MAX_NODES (2 * ACT_MAX_MOMENTS / LEAF_SIZE - 1)

/* The first cuts are chosen from very few tracks. So a young tree is built afresh whenever it has
 * grown by this factor, up to a size that takes a fraction of a millisecond. */
#define REGROWTH 4
#define MOST_REPLANTED 4096

static Node
new_leaf (const ActArchive *self)
{
  gsize bytes = sizeof (Leaf) + sizeof (float[ACT_N_TRAITS][LEAF_SIZE]) * self->axes;

  return (Node){ .leaf = g_aligned_alloc0 (1, bytes, ACT_CACHE_LINE) };
}

static void
fell (ActArchive *self)
{
  for (guint i = 0; i < self->n_nodes; i++)
    g_aligned_free (self->nodes[i].leaf);
}

void
act_archive_empty (ActArchive *self)
{
  fell (self);
  self->nodes[0] = new_leaf (self);
  self->n_nodes = 1;
  self->size = self->planted = 0;
}

ActArchive *
act_archive_new (guint axes)
{
  ActArchive *self = g_new0 (ActArchive, 1);

  self->axes = axes;
  self->nodes = g_new (Node, MAX_NODES);
  for (guint c = 0; c < ACT_TRAIT_OUTCOME * axes; c++)
    self->weights[c] = trait_weights[c / axes];
  act_archive_empty (self);
  return self;
}

void
act_archive_free (ActArchive *self)
{
  fell (self);
  g_free (self->nodes);
  g_free (self);
}

guint
act_archive_get_size (const ActArchive *self)
{
  return self->size;
}

static void
get_row (const ActArchive *self, const Leaf *leaf, guint i, Row *row)
{
  row->source = leaf->sources[i];
  for (guint c = 0; c < ACT_N_TRAITS * self->axes; c++)
    row->columns[c] = leaf->columns[c][i];
}

/* In a full leaf, @row takes the place of another. */
static void
put_row (ActArchive *self, Node *node, const Row *row)
{
  gboolean full = node->n == LEAF_SIZE;
  guint i = full ? act_draw_below (&self->random, LEAF_SIZE) : node->n++;

  self->size += !full;
  node->leaf->sources[i] = row->source;
  for (guint c = 0; c < ACT_N_TRAITS * self->axes; c++)
    node->leaf->columns[c][i] = row->columns[c];
}

/* Returns: the leaf under @node where @row belongs, having added the way down to @depth */
static Node *
find_leaf (const ActArchive *self, Node *node, const Row *row, guint *depth)
{
  for (; !node->leaf; ++*depth)
    node = &self->nodes[child_for (node, row)];
  return node;
}

/* Puts every @stride th moment of the leaf @old under @node, and frees it. */
static void
pour (ActArchive *self, Node old, guint stride, Node *node)
{
  guint depth = 0;
  Row row;

  self->size -= old.n;
  for (guint i = 0; i < old.n; i += stride) {
    get_row (self, old.leaf, i, &row);
    put_row (self, find_leaf (self, node, &row, &depth), &row);
  }
  g_aligned_free (old.leaf);
}

/* Cuts the column that varies most at its mean. Returns: whether any varies */
ACT_FUSED static gboolean
choose_cut (const ActArchive *self, Node *node)
{
  static const float ones[LEAF_SIZE] = { [0 ... LEAF_SIZE - 1] = 1 };
  float widest = 0, gaps[LEAF_SIZE];

  for (guint c = 0; c < ACT_TRAIT_OUTCOME * self->axes; c++) {
    const float *column = node->leaf->columns[c];

    for (guint i = 0; i < LEAF_SIZE; i++)
      gaps[i] = column[i] - column[0];
    float sum = act_lanes_dot (gaps, ones, LEAF_SIZE);
    float width = (act_lanes_dot (gaps, gaps, LEAF_SIZE) - sum * sum / LEAF_SIZE) * self->weights[c]
                  * self->weights[c];
    if (width > widest) {
      widest = width;
      node->column = (guint8) c;
      node->cut = column[0] + sum / LEAF_SIZE;
    }
  }
  return widest > 0;
}

/* Gives up a leaf at random, but not @spared or its sibling. Its own sibling takes the parent's
 * place, and half of its moments.
 *
 * Returns: the first of the two nodes that this frees */
static guint
prune (ActArchive *self, const Node *spared)
{
  for (;;) {
    guint pick = act_draw_below (&self->random, 2 * MAX_NODES), side = pick % 2;
    Node *parent = &self->nodes[pick / 2], *children = &self->nodes[parent->below];
    Node lost = children[side];

    if (parent->leaf || !lost.leaf || children == spared || children + 1 == spared)
      continue;
    *parent = children[!side];
    pour (self, lost, 2, parent);
    return (guint) (children - self->nodes);
  }
}

static void
split (ActArchive *self, Node *node)
{
  guint below = self->n_nodes < MAX_NODES ? (self->n_nodes += 2) - 2 : prune (self, node);
  Node old = *node;

  self->nodes[below] = new_leaf (self);
  self->nodes[below + 1] = new_leaf (self);
  node->leaf = NULL;
  node->below = (guint16) below;
  pour (self, old, 1, node);
}

static void
insert (ActArchive *self, const Row *row)
{
  guint depth = 0;
  Node *node = find_leaf (self, self->nodes, row, &depth);

  if (node->n == LEAF_SIZE && depth < MAX_DEPTH && choose_cut (self, node))
    split (self, node);
  put_row (self, find_leaf (self, node, row, &depth), row);
}

/* Taking the moments in random order balances the tree. */
static void
replant (ActArchive *self)
{
  g_autofree Row *rows = g_new (Row, self->size);
  guint n = 0;

  for (const Node *node = self->nodes; node < self->nodes + self->n_nodes; node++)
    for (guint i = 0; node->leaf && i < node->n; i++)
      get_row (self, node->leaf, i, &rows[n++]);
  act_archive_empty (self);
  for (self->planted = n; n > 0; n--) {
    Row *row = &rows[act_draw_below (&self->random, n)];

    insert (self, row);
    *row = rows[n - 1];
  }
}

void
act_archive_add (ActArchive *self, const ActMoment *moment)
{
  Row row;

  if (self->size == REGROWTH * MAX (self->planted, LEAF_SIZE) && self->size <= MOST_REPLANTED)
    replant (self);
  row_from_moment (&row, moment, self->axes);
  insert (self, &row);
}
