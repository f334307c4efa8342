/* Runs of changed cells are joined to those they touch in the row above, by union-find. */
#include "core/vision/blobs.h"
#include <string.h>

typedef struct {
  int x0, x1;
  guint parent; /* an earlier run of the same blob, or itself */
  ActBlob blob; /* of all its runs, if it is its own parent */
} Run;

void
act_blob_join (ActBlob *self, const ActBlob *other)
{
  self->box = act_box_unite (self->box, other->box);
  self->area += other->area;
}

static guint
find_root (Run *runs, guint i)
{
  while (runs[i].parent != i)
    i = runs[i].parent = runs[runs[i].parent].parent;
  return i;
}

static void
unite (Run *runs, guint a, guint b)
{
  a = find_root (runs, a);
  b = find_root (runs, b);
  if (a == b)
    return;
  runs[MAX (a, b)].parent = MIN (a, b);
  act_blob_join (&runs[MIN (a, b)].blob, &runs[MAX (a, b)].blob);
}

/* Most of a mask is empty, and is crossed a word at a time. */
static int
skip_empty (const guint8 *row, int x, int width)
{
  static const guint8 empty[8];

  while (x + (int) sizeof empty <= width && memcmp (row + x, empty, sizeof empty) == 0)
    x += sizeof empty;
  while (x < width && !row[x])
    x++;
  return x;
}

/* The runs from @above on are those of the row before. */
static void
add_row (GArray *runs, guint above, const ActGrid *grid, int y)
{
  const guint8 *row = grid->mask + (gsize) y * grid->width;
  guint end = runs->len;

  for (int x = 0; (x = skip_empty (row, x, grid->width)) < grid->width;) {
    int x0 = x;
    while (x < grid->width && row[x])
      x++;
    Run run = { x0, x, runs->len, { { (float) x0, (float) y, (float) (x - x0), 1 }, x - x0 } };
    g_array_append_val (runs, run);

    Run *all = &g_array_index (runs, Run, 0);
    while (above < end && all[above].x1 < run.x0)
      above++;
    for (guint i = above; i < end && all[i].x0 <= run.x1; i++)
      unite (all, i, run.parent);
  }
}

GArray *
act_blobs_find (const ActGrid *grid, int least_area)
{
  g_autoptr (GArray) runs = g_array_new (FALSE, FALSE, sizeof (Run));
  GArray *blobs = g_array_new (FALSE, FALSE, sizeof (ActBlob));
  guint above = 0;

  for (int y = 0; y < grid->height; y++) {
    guint begin = runs->len;
    add_row (runs, above, grid, y);
    above = begin;
  }
  for (guint i = 0; i < runs->len; i++) {
    const Run *run = &g_array_index (runs, Run, i);
    if (run->parent == i && run->blob.area >= least_area)
      g_array_append_val (blobs, run->blob);
  }
  return blobs;
}
