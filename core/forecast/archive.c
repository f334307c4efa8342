/* A k-d tree whose leaves split as they fill. A search scans a few leaves, best bin first, and
 * each vector lane keeps the nearest moment that passed through it. */
#include "core/forecast/archive.h"

#define LEAF_SIZE 32
#define MAX_LEAVES (ACT_MAX_MOMENTS / LEAF_SIZE)
#define MAX_COLUMNS (ACT_N_TRAITS * ACT_MAX_AXES)

/* A leaf this deep no longer splits, which bounds a descent whatever order moments come in. */
#define MAX_DEPTH 40

/* A search ends when it has seen this many moments, or this many leaves. */
#define CANDIDATES 160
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

static void
add_leaf (ActArchive *self)
{
  Node node = { .leaf = g_malloc0 (sizeof (Leaf)
                                   + sizeof (float[ACT_N_TRAITS][LEAF_SIZE]) * self->axes) };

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
  self->size = 0;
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

/* The branches not taken, each with a lower bound on the squared distance to anything in it. */
typedef struct {
  guint n;
  guint nodes[MAX_DEPTH * MAX_SCANNED];
  float bounds[MAX_DEPTH * MAX_SCANNED];
} Frontier;

/* Returns: the leaf on @row's side in the most promising branch of @frontier */
static const Node *
next_leaf (const ActArchive *self, const Row *row, Frontier *frontier)
{
  guint best = 0;
  float bound = frontier->bounds[0];

  for (guint i = 1; i < frontier->n; i++) {
    best = frontier->bounds[i] < bound ? i : best;
    bound = MIN (frontier->bounds[i], bound);
  }
  const Node *node = NODE (self, frontier->nodes[best]);
  guint n = frontier->n - 1;

  frontier->nodes[best] = frontier->nodes[n];
  frontier->bounds[best] = frontier->bounds[n];
  for (; !node->leaf; n++) {
    float gap = (row->columns[node->column] - node->cut) * self->weights[node->column];
    guint child = child_for (node, row);

    frontier->nodes[n] = 2 * node->below + 1 - child;
    frontier->bounds[n] = bound + gap * gap;
    node = NODE (self, child);
  }
  frontier->n = n;
  return node;
}

/* Lets each lane take a nearer moment from @node, noting it in @slots as @first plus its row.
 *
 * Returns: how many moments were from other sources */
static guint
scan (const ActArchive *self, const Node *node, const Row *row, guint first,
      float *restrict nearest, guint *restrict slots)
{
  const Leaf *leaf = node->leaf;
  float distance2[LEAF_SIZE];
  guint candidates = 0;

  for (int i = 0; i < LEAF_SIZE; i++) {
    gboolean eligible = (i < node->n) & (leaf->sources[i] != row->source);

    distance2[i] = eligible ? 0 : INFINITY;
    candidates += eligible;
  }
  for (guint c = 0; c < ACT_TRAIT_OUTCOME * self->axes; c++)
    for (guint i = 0; i < LEAF_SIZE; i++) {
      float gap = (leaf->columns[c][i] - row->columns[c]) * self->weights[c];
      distance2[i] += gap * gap;
    }
  for (gsize start = 0; start < LEAF_SIZE; start += ACT_ANALOGUES)
    ACT_FOR_LANES (i, ACT_ANALOGUES)
    {
      guint nearer = -(guint) (distance2[start + i] < nearest[i]);

      slots[i] = (slots[i] & ~nearer) | ((first + (guint) start + i) & nearer);
      nearest[i] = MIN (distance2[start + i], nearest[i]);
    }
  return candidates;
}

static void
fetch (const ActArchive *self, const Leaf *const *leaves, const guint *slots, ActAnalogues *found)
{
  for (guint a = 0; a < ACT_MAX_AXES; a++)
    for (guint i = 0; i < ACT_ANALOGUES; i++) {
      const Leaf *leaf = leaves[slots[i] / LEAF_SIZE];

      for (guint t = 0; t < ACT_N_TRAITS; t++)
        found->traits[t][a][i] =
            a < self->axes ? leaf->columns[t * self->axes + a][slots[i] % LEAF_SIZE] : 0;
    }
}

ACT_VECTORISED void
act_archive_search (const ActArchive *self, const ActMoment *moment, ActAnalogues *found)
{
  Row row = row_of_moment (self, moment);
  const Leaf *leaves[MAX_SCANNED];
  float nearest[ACT_ANALOGUES];
  guint slots[ACT_ANALOGUES] = { 0 }, candidates = 0, n = 0;
  Frontier frontier;

  frontier.n = 1;
  frontier.nodes[0] = 0;
  frontier.bounds[0] = 0;
  for (guint i = 0; i < ACT_ANALOGUES; i++)
    nearest[i] = INFINITY;
  do {
    const Node *node = next_leaf (self, &row, &frontier);

    leaves[n] = node->leaf;
    candidates += scan (self, node, &row, n * LEAF_SIZE, nearest, slots);
  } while (++n < MAX_SCANNED && candidates < CANDIDATES && frontier.n > 0);

  found->any = candidates > 0;
  for (guint i = 0; i < ACT_ANALOGUES; i++)
    found->vacancies[i] = nearest[i] < INFINITY ? 0 : INFINITY;
  fetch (self, leaves, slots, found);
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
