/* A k-d tree whose leaves split as they fill. A search scans a few leaves, best bin first, and
 * each vector lane keeps the nearest moment that passed through it. */
#include "core/forecast/archive.h"

#define CACHE_LINE 64
#define LEAF_SIZE 32
#define MAX_LEAVES (ACT_MAX_MOMENTS / LEAF_SIZE)
#define MAX_COLUMNS (ACT_N_TRAITS * ACT_MAX_AXES)

/* A leaf this deep no longer splits, which bounds a descent whatever order moments come in. */
#define MAX_DEPTH 40

/* A search ends when it has seen this many moments, or this many leaves. */
#define CANDIDATES 112
#define MAX_SCANNED 16

/* The tree is built afresh whenever it has grown by this factor. */
#define REGROWTH 4

/* How much a difference in each trait counts. The three velocities together count about as much as
 * the position, and the origin only settles ties. */
static const float trait_weights[ACT_N_TRAITS] = { 1, 0.5F, 0.5F, 0.4F, 0.05F, 0 };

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
  GArray *nodes;
  guint size;
  guint planted; /* the size when the tree was last built afresh */
  guint64 random;
};

#define NODE(self, index) (&g_array_index ((self)->nodes, Node, index))

static gsize
leaf_bytes (const ActArchive *self)
{
  return sizeof (Leaf) + sizeof (float[ACT_N_TRAITS][LEAF_SIZE]) * self->axes;
}

static void
add_leaf (ActArchive *self)
{
  Node node = { .leaf = g_malloc0 (leaf_bytes (self)) };

  g_array_append_val (self->nodes, node);
}

static void
clear_node (gpointer node)
{
  g_free (((Node *) node)->leaf);
}

static void
plant (ActArchive *self)
{
  self->nodes = g_array_new (FALSE, FALSE, sizeof (Node));
  g_array_set_clear_func (self->nodes, clear_node);
  self->size = self->planted = 0;
  add_leaf (self);
}

ActArchive *
act_archive_new (guint axes)
{
  ActArchive *self = g_new0 (ActArchive, 1);

  self->axes = axes;
  for (guint c = 0; c < ACT_N_TRAITS * axes; c++)
    self->weights[c] = trait_weights[c / axes];
  plant (self);
  return self;
}

void
act_archive_free (ActArchive *self)
{
  g_array_unref (self->nodes);
  g_free (self);
}

void
act_archive_empty (ActArchive *self)
{
  g_array_unref (self->nodes);
  plant (self);
}

guint
act_archive_get_size (const ActArchive *self)
{
  return self->size;
}

/* A moment, laid out as a leaf's row. */
typedef struct {
  guint32 source;
  float columns[MAX_COLUMNS];
} Row;

static Row
row_of_moment (const ActArchive *self, const ActMoment *moment)
{
  Row row = { .source = moment->source };

  for (guint t = 0; t < ACT_N_TRAITS; t++)
    for (guint a = 0; a < self->axes; a++)
      row.columns[t * self->axes + a] = moment->traits[t].of[a];
  return row;
}

static Row
get_row (const ActArchive *self, const Leaf *leaf, guint i)
{
  Row row = { .source = leaf->sources[i] };

  for (guint c = 0; c < ACT_N_TRAITS * self->axes; c++)
    row.columns[c] = leaf->columns[c][i];
  return row;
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

static guint
child_for (const Node *branch, const Row *row)
{
  return branch->below + (row->columns[branch->column] > branch->cut);
}

/* Cuts the column that varies most at its mean. Returns: whether any varies */
static gboolean
choose_cut (const ActArchive *self, Node *node)
{
  float widest = 0;

  for (guint c = 0; c < ACT_TRAIT_OUTCOME * self->axes; c++) {
    const float *column = node->leaf->columns[c];
    float sum = 0, squares = 0;

    for (guint i = 0; i < LEAF_SIZE; i++) {
      sum += column[i] - column[0];
      squares += (column[i] - column[0]) * (column[i] - column[0]);
    }
    float width = (squares - sum * sum / LEAF_SIZE) * self->weights[c] * self->weights[c];
    if (width > widest) {
      widest = width;
      node->column = (guint8) c;
      node->cut = column[0] + sum / LEAF_SIZE;
    }
  }
  return widest > 0;
}

static void
split (ActArchive *self, guint index)
{
  g_autofree Leaf *leaf = g_steal_pointer (&NODE (self, index)->leaf);

  NODE (self, index)->below = (guint16) self->nodes->len;
  add_leaf (self);
  add_leaf (self);
  self->size -= LEAF_SIZE;
  for (guint i = 0; i < LEAF_SIZE; i++) {
    Row row = get_row (self, leaf, i);
    put_row (self, NODE (self, child_for (NODE (self, index), &row)), &row);
  }
}

static gboolean
is_full (const ActArchive *self)
{
  return self->nodes->len >= 2 * MAX_LEAVES - 1;
}

ACT_VECTORISED static void
insert (ActArchive *self, const Row *row)
{
  guint index = 0, depth = 0;

  for (; !NODE (self, index)->leaf; depth++)
    index = child_for (NODE (self, index), row);
  if (NODE (self, index)->n == LEAF_SIZE && depth < MAX_DEPTH && !is_full (self)
      && choose_cut (self, NODE (self, index))) {
    split (self, index);
    index = child_for (NODE (self, index), row);
  }
  put_row (self, NODE (self, index), row);
}

/* Builds the tree afresh from at most @keep of its moments. Taking them in random order balances
 * it, and spreads the moments of one track over the lanes. */
static void
replant (ActArchive *self, guint keep)
{
  g_autoptr (GArray) old = self->nodes;
  g_autofree guint *slots = g_new (guint, self->size);
  guint n = 0;

  for (guint index = 0; index < old->len; index++) {
    const Node *node = &g_array_index (old, Node, index);
    for (guint i = 0; node->leaf && i < node->n; i++)
      slots[n++] = index * LEAF_SIZE + i;
  }
  plant (self);
  for (; n > 0 && self->size < keep; n--) {
    guint *slot = &slots[act_draw_below (&self->random, n)];
    Row row = get_row (self, g_array_index (old, Node, *slot / LEAF_SIZE).leaf, *slot % LEAF_SIZE);

    insert (self, &row);
    *slot = slots[n - 1];
  }
  self->planted = self->size;
}

void
act_archive_add (ActArchive *self, const ActMoment *moment)
{
  Row row = row_of_moment (self, moment);

  if (is_full (self))
    replant (self, self->size / 2);
  else if (self->size >= REGROWTH * MAX (self->planted, LEAF_SIZE))
    replant (self, self->size);
  insert (self, &row);
}

typedef struct {
  const ActArchive *archive;
  Row row;
  /* The branches not taken, each with an estimate of the least squared distance into it. */
  guint n_branches;
  guint branches[MAX_DEPTH * MAX_SCANNED];
  float bounds[MAX_DEPTH * MAX_SCANNED];
  guint n_leaves;
  const Node *leaves[MAX_SCANNED];
  /* Each lane's nearest so far: its squared distance, and its leaf times LEAF_SIZE plus its row. */
  float nearest[ACT_ANALOGUES];
  guint slots[ACT_ANALOGUES];
} Search;

/* Returns: the leaf on the row's side of the branch @index, whose bound is @bound */
static const Node *
descend (Search *self, guint index, float bound)
{
  const Node *nodes = NODE (self->archive, 0), *node = nodes + index;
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
  guint best = 0;
  float bound = self->bounds[0];

  for (guint i = 1; i < self->n_branches; i++) {
    best = self->bounds[i] < bound ? i : best;
    bound = MIN (self->bounds[i], bound);
  }
  guint index = self->branches[best];

  self->n_branches--;
  self->branches[best] = self->branches[self->n_branches];
  self->bounds[best] = self->bounds[self->n_branches];
  return descend (self, index, bound);
}

/* Lines up leaves that hold @wanted moments between them. A search mostly waits for memory, so they
 * are all asked for before any is scanned. */
static void
line_up (Search *self, guint wanted)
{
  for (guint n = 0; n < wanted && self->n_leaves < MAX_SCANNED && self->n_branches > 0;) {
    const Node *node = next_leaf (self);

    for (gsize byte = 0; byte < leaf_bytes (self->archive); byte += CACHE_LINE)
      __builtin_prefetch ((const char *) node->leaf + byte);
    self->leaves[self->n_leaves++] = node;
    n += node->n;
  }
}

/* Lets each lane take a nearer moment from the leaf lined up at @index.
 *
 * Returns: how many of its moments are eligible */
static guint
scan (Search *self, guint index)
{
  const Node *node = self->leaves[index];
  const Leaf *leaf = node->leaf;
  float squares[LEAF_SIZE];
  guint32 source = self->row.source;
  guint candidates = 0;

  for (int i = 0; i < LEAF_SIZE; i++) {
    gboolean eligible = (i < node->n) & ((leaf->sources[i] != source) | (source == 0));

    squares[i] = eligible ? 0 : INFINITY;
    candidates += eligible;
  }
  for (guint c = 0; c < ACT_TRAIT_OUTCOME * self->archive->axes; c++)
    for (guint i = 0; i < LEAF_SIZE; i++) {
      float gap = (leaf->columns[c][i] - self->row.columns[c]) * self->archive->weights[c];
      squares[i] += gap * gap;
    }
  for (gsize start = 0; start < LEAF_SIZE; start += ACT_ANALOGUES)
    ACT_FOR_LANES (i, ACT_ANALOGUES) {
      guint nearer = -(guint) (squares[start + i] < self->nearest[i]);
      guint slot = index * LEAF_SIZE + (guint) start + i;

      self->slots[i] = (self->slots[i] & ~nearer) | (slot & nearer);
      self->nearest[i] = MIN (squares[start + i], self->nearest[i]);
    }
  return candidates;
}

static void
fetch (const Search *self, ActAnalogues *found)
{
  gsize axes = self->archive->axes;

  for (guint i = 0; i < ACT_ANALOGUES; i++) {
    const Leaf *leaf = self->leaves[self->slots[i] / LEAF_SIZE]->leaf;
    guint row = self->slots[i] % LEAF_SIZE;

    found->vacancies[i] = self->nearest[i] < INFINITY ? 0 : INFINITY;
    for (gsize t = 0; t < ACT_N_TRAITS; t++)
      for (gsize a = 0; a < ACT_MAX_AXES; a++)
        found->traits[t][a][i] = a < 2 || a < axes ? leaf->columns[t * axes + a][row] : 0;
  }
}

ACT_VECTORISED void
act_archive_search (const ActArchive *self, const ActMoment *moment, ActAnalogues *found)
{
  Search search; /* too large to zero */
  guint candidates = 0, scanned = 0;

  search.archive = self;
  search.row = row_of_moment (self, moment);
  search.n_branches = 0;
  search.n_leaves = 1;
  search.leaves[0] = descend (&search, 0, 0);
  for (guint i = 0; i < ACT_ANALOGUES; i++) {
    search.nearest[i] = INFINITY;
    search.slots[i] = 0;
  }
  line_up (&search, CANDIDATES - search.leaves[0]->n);
  while (scanned < search.n_leaves) {
    candidates += scan (&search, scanned++);
    if (scanned == search.n_leaves && candidates < CANDIDATES)
      line_up (&search, CANDIDATES - candidates);
  }
  found->any = candidates > 0;
  fetch (&search, found);
}

ACT_VECTORISED void
act_analogues_measure (const ActAnalogues *self, const ActMoment *moment,
                       float squares[ACT_ANALOGUES])
{
  for (guint i = 0; i < ACT_ANALOGUES; i += ACT_LANES) {
    ActLanes sum = *(const ActLanes *) &self->vacancies[i];

    for (guint t = 0; t < ACT_TRAIT_OUTCOME; t++)
      for (guint a = 0; a < ACT_MAX_AXES; a++) {
        ActLanes gap = (*(const ActLanes *) &self->traits[t][a][i] - moment->traits[t].of[a])
                       * trait_weights[t];
        sum += gap * gap;
      }
    *(ActLanes *) &squares[i] = sum;
  }
}
