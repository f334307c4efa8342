/* A tree of bounding boxes, split at the median of the longer side, is searched against itself.
 * It needs no cell size, so boxes of any mixture of sizes will do. */
#include "core/logic/neighbours.h"

/* The items from `first` up to but without `end`. */
typedef struct {
  guint first, end;
} Branch;

typedef struct {
  ActNeighbour *items;
  ActEnvelope *boxes; /* of each branch of several items, at the index where it is split */
  ActMeetFunc meet;
  gpointer context;
} Tree;

static guint
middle_of (Branch branch)
{
  return (branch.first + branch.end) / 2;
}

static double
key (const ActNeighbour *item, gboolean upright)
{
  const ActEnvelope *bounds = &item->bounds;

  return upright ? bounds->low.y + bounds->high.y : bounds->low.x + bounds->high.x;
}

/* Hoare's selection: puts the lesser half of @branch before its middle. */
static void
split (ActNeighbour *items, Branch branch, gboolean upright)
{
  int middle = (int) middle_of (branch), low = (int) branch.first, high = (int) branch.end - 1;

  while (low < high) {
    double pivot = key (&items[middle], upright);
    int i = low, j = high;
    while (i <= j) {
      while (key (&items[i], upright) < pivot)
        i++;
      while (key (&items[j], upright) > pivot)
        j--;
      if (i <= j) {
        ActNeighbour swapped = items[i];
        items[i++] = items[j];
        items[j--] = swapped;
      }
    }
    low = j < middle ? i : low;
    high = i > middle ? j : high;
  }
}

static const ActEnvelope *
box_of (const Tree *tree, Branch branch)
{
  return branch.end - branch.first > 1 ? &tree->boxes[middle_of (branch)]
                                       : &tree->items[branch.first].bounds;
}

static void
search_between (const Tree *tree, Branch a, Branch b)
{
  const ActEnvelope *p = box_of (tree, a), *q = box_of (tree, b);

  if (p->low.x > q->high.x || q->low.x > p->high.x || p->low.y > q->high.y || q->low.y > p->high.y)
    return;
  if (a.end - a.first < b.end - b.first) {
    search_between (tree, b, a);
  } else if (a.end - a.first == 1) {
    tree->meet (tree->items[a.first].data, tree->items[b.first].data, tree->context);
  } else {
    search_between (tree, (Branch){ a.first, middle_of (a) }, b);
    search_between (tree, (Branch){ middle_of (a), a.end }, b);
  }
}

/* Builds @branch, and then searches it. */
static void
search_within (const Tree *tree, Branch branch)
{
  Branch left = { branch.first, middle_of (branch) }, right = { left.end, branch.end };

  if (branch.end - branch.first < 2)
    return;
  ActEnvelope box = tree->items[branch.first].bounds;
  for (guint i = branch.first + 1; i < branch.end; i++)
    box = act_envelope_join (box, tree->items[i].bounds);
  tree->boxes[left.end] = box;
  split (tree->items, branch, box.high.y - box.low.y > box.high.x - box.low.x);
  search_within (tree, left);
  search_within (tree, right);
  search_between (tree, left, right);
}

void
act_neighbours_meet (ActNeighbour *items, guint n, ActMeetFunc meet, gpointer context)
{
  g_autofree ActEnvelope *boxes = g_new (ActEnvelope, n);

  search_within (&(Tree){ items, boxes, meet, context }, (Branch){ 0, n });
}
