/* A search of an archive scans a few leaves, best bin first, and each vector lane keeps the nearest
 * moment that passed through it. */
#include "core/forecast/tree.h"

/* A search ends when it has seen this many moments, or this many leaves. */
#define CANDIDATES 150
#define MAX_SCANNED 8

G_STATIC_ASSERT (MAX_SCANNED *MAX (LEAF_SIZE, MAX_DEPTH) <= ACT_RANKED_ITEMS);

typedef struct {
  const ActArchive *archive;
  Row row;
  /* The branches not taken, each with an estimate of the least squared distance into it. */
  guint n_branches;
  guint branches[MAX_SCANNED * MAX_DEPTH];
  float bounds[MAX_SCANNED * MAX_DEPTH];
  guint n_leaves;
  const Leaf *leaves[MAX_SCANNED];
  ActRank
      nearest[ACT_ANALOGUES]; /* in each lane; the item is its leaf times LEAF_SIZE plus its row */
} Search;

/* Returns: the leaf on the row's side of the branch @index, whose bound is @bound */
static const Node *
descend (Search *self, guint index, float bound)
{
  const Node *nodes = self->archive->nodes, *node = nodes + index;
  guint n = self->n_branches;

  for (; !node->leaf; n++) {
    float gap = self->row.columns[node->column] - node->cut;
    guint child = child_for (node, &self->row);

    gap *= self->archive->weights[node->column];
    self->branches[n] = 2 * node->below + 1 - child;
    self->bounds[n] = bound + gap * gap;
    node = nodes + child;
  }
  self->n_branches = n;
  return node;
}

static const Node *
next_leaf (Search *self)
{
  ActRank least = G_MAXINT32;

  for (guint i = 0; i < self->n_branches; i++)
    least = MIN (least, act_rank (self->bounds[i], i));

  guint best = act_rank_get_item (least), index = self->branches[best];
  float bound = self->bounds[best];

  self->n_branches--;
  self->branches[best] = self->branches[self->n_branches];
  self->bounds[best] = self->bounds[self->n_branches];
  return descend (self, index, bound);
}

/* Lets each lane take a nearer moment from the leaf @node.
 *
 * Returns: how many of its moments are eligible */
static inline guint
scan (Search *self, const Node *node, guint axes)
{
  const Leaf *leaf = node->leaf;
  guint32 source = self->row.source;
  guint first = self->n_leaves * LEAF_SIZE, n = node->n, candidates = n;

  self->leaves[self->n_leaves++] = leaf;
  for (guint i = 0; i < n && source != 0; i++)
    candidates -= leaf->sources[i] == source;
  for (guint start = 0; start < n; start += ACT_ANALOGUES) {
    const float *block = leaf->columns[0] + start;
    float barred[ACT_ANALOGUES];

    ACT_FOR_LANES (i, ACT_ANALOGUES)
      barred[i] = start + i < n ? 0 : INFINITY;
    if (candidates < n)
      ACT_FOR_LANES (i, ACT_ANALOGUES)
        barred[i] += (leaf->sources + start)[i] == source ? INFINITY : 0;
    ACT_FOR_LANES (i, ACT_ANALOGUES) {
      float square = barred[i];

      ACT_UNROLLED (t, ACT_TRAIT_OUTCOME) {
        float sum = 0;

        ACT_UNROLLED (a, axes) {
          float gap = (block + (t * axes + a) * LEAF_SIZE)[i] - self->row.columns[t * axes + a];
          sum += gap * gap;
        }
        square += trait_weights[t] * trait_weights[t] * sum;
      }
      self->nearest[i] = MIN (self->nearest[i], act_rank (square, first + start + i));
    }
    for (guint c = ACT_TRAIT_OUTCOME * axes; c < ACT_N_TRAITS * axes; c++)
      __builtin_prefetch (&leaf->columns[c][start]);
  }
  return candidates;
}

static inline void
fetch (const Search *self, guint axes, ActAnalogues *found)
{
  ACT_FOR_LANES (i, ACT_ANALOGUES) {
    guint item = act_rank_get_item (self->nearest[i]);
    const float *row = self->leaves[item / LEAF_SIZE]->columns[0] + item % LEAF_SIZE;

    ACT_UNROLLED (t, ACT_N_TRAITS)
      ACT_UNROLLED (a, axes)
        found->traits[t][a][i] = row[(t * axes + a) * LEAF_SIZE];
  }
  ACT_FOR_LANES (i, ACT_ANALOGUES)
    found->squares[i] = act_rank_get_value (self->nearest[i]);
}

static inline void
search_in (const ActArchive *self, const ActMoment *moment, guint axes, ActAnalogues *found)
{
  Search search; /* too large to zero */

  search.archive = self;
  search.n_branches = search.n_leaves = 0;
  row_from_moment (&search.row, moment, axes);
  for (guint i = 0; i < ACT_ANALOGUES; i++)
    search.nearest[i] = act_rank (INFINITY, 0);

  guint candidates = scan (&search, descend (&search, 0, 0), axes);
  while (candidates < CANDIDATES && search.n_leaves < MAX_SCANNED && search.n_branches > 0)
    candidates += scan (&search, next_leaf (&search), axes);
  found->any = candidates > 0;
  found->axes = axes;
  fetch (&search, axes, found);
}

ACT_FUSED void
act_archive_search (const ActArchive *self, const ActMoment *moment, ActAnalogues *found)
{
  if (self->axes == 2)
    search_in (self, moment, 2, found);
  else
    search_in (self, moment, ACT_MAX_AXES, found);
}
