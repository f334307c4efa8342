/* Lines are cut into short boxes. Each box is hashed into the cells that it touches, on a grid
 * whose cells are just larger than it, so a harbour and an ocean can share one index. */
#include "core/learners/gp/index.h"

#define BOX_SEGMENTS 6
#define REACH 4 /* deviations */

typedef struct {
  double low[2], high[2];
  guint line;
  guint middle; /* station */
} Box;

typedef struct {
  guint64 cell;
  guint next; /* entry in the same bucket, counted from 1 */
  Box box;
} Entry;

struct _ActIndex {
  GPtrArray *lines;
  GArray *entries;
  GArray *scales;  /* double: cells to a unit of length, for each grid in use */
  guint n_buckets; /* a power of two */
  guint *buckets;
};

ActIndex *
act_index_new (void)
{
  ActIndex *self = g_new0 (ActIndex, 1);
  self->lines = g_ptr_array_new_with_free_func ((GDestroyNotify) act_line_unref);
  self->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  self->scales = g_array_new (FALSE, FALSE, sizeof (double));
  return self;
}

void
act_index_free (ActIndex *self)
{
  g_ptr_array_unref (self->lines);
  g_array_unref (self->entries);
  g_array_unref (self->scales);
  g_free (self->buckets);
  g_free (self);
}

guint
act_index_get_size (const ActIndex *self)
{
  return self->lines->len;
}

ActLine *
act_index_get_line (const ActIndex *self, guint number)
{
  return self->lines->pdata[number];
}

static gint64
cell_number (double coordinate, double scale)
{
  double cells = coordinate * scale;
  return fabs (cells) < 1e18 ? (gint64) cells - (cells < 0) : 0;
}

static guint64
hash_cell (guint grid, gint64 x, gint64 y)
{
  return (((guint64) x * 0x9e3779b97f4a7c15U + (guint64) y) * 0xbf58476d1ce4e5b9U + grid)
         * 0x94d049bb133111ebU;
}

static guint *
bucket_of (const ActIndex *self, guint64 cell)
{
  return &self->buckets[(cell >> 32) & (self->n_buckets - 1)];
}

static void
add_entry (ActIndex *self, guint64 cell, const Box *box)
{
  Entry entry = { .cell = cell, .box = *box };
  g_array_append_val (self->entries, entry);

  guint first_unlinked = self->entries->len - 1;
  if (self->entries->len > self->n_buckets) {
    self->n_buckets = MAX (4 * self->n_buckets, 256);
    g_free (self->buckets);
    self->buckets = g_new0 (guint, self->n_buckets);
    first_unlinked = 0;
  }
  for (guint i = first_unlinked; i < self->entries->len; i++) {
    Entry *linked = &g_array_index (self->entries, Entry, i);
    linked->next = *bucket_of (self, linked->cell);
    *bucket_of (self, linked->cell) = i + 1;
  }
}

static guint
find_grid (ActIndex *self, double scale)
{
  for (guint grid = 0; grid < self->scales->len; grid++)
    if (g_array_index (self->scales, double, grid) == scale)
      return grid;
  g_array_append_val (self->scales, scale);
  return self->scales->len - 1;
}

static void
add_box (ActIndex *self, const Box *box)
{
  int exponent;
  frexp (MAX (box->high[0] - box->low[0], box->high[1] - box->low[1]), &exponent);
  double scale = ldexp (1, 1 - exponent);
  guint grid = find_grid (self, scale);

  /* A box is under two cells across, so it touches three at most. */
  gint64 left = cell_number (box->low[0], scale), bottom = cell_number (box->low[1], scale);
  for (gint64 x = left; x <= MIN (cell_number (box->high[0], scale), left + 2); x++)
    for (gint64 y = bottom; y <= MIN (cell_number (box->high[1], scale), bottom + 2); y++)
      add_entry (self, hash_cell (grid, x, y), box);
}

guint
act_index_add (ActIndex *self, ActLine *line)
{
  for (guint first = 0; first + 1 < line->n; first += BOX_SEGMENTS) {
    guint last = MIN (first + BOX_SEGMENTS, line->n - 1);
    Box box = {
      { INFINITY, INFINITY }, { -INFINITY, -INFINITY }, self->lines->len, (first + last) / 2
    };
    for (guint i = first; i <= last; i++) {
      const double *row = act_line_row (line, i);
      double reach = REACH * sqrt (row[ACT_POSITION_VARIANCE]) + 2 * line->spacing;
      for (guint k = 0; k < 2; k++) {
        box.low[k] = MIN (box.low[k], row[ACT_POSITION + k] - reach);
        box.high[k] = MAX (box.high[k], row[ACT_POSITION + k] + reach);
      }
    }
    add_box (self, &box);
  }
  g_ptr_array_add (self->lines, act_line_ref (line));
  return self->lines->len - 1;
}

static gboolean
box_holds (const Box *box, const double *position)
{
  return (position[0] >= box->low[0]) & (position[0] <= box->high[0]) & (position[1] >= box->low[1])
         & (position[1] <= box->high[1]);
}

/* Neighbouring boxes of a line lead to the same passage. */
static gboolean
is_known (const ActHit *hits, guint n, guint line, double at, double tolerance)
{
  while (n-- > 0)
    if (hits[n].line == line && fabs (hits[n].projection.at - at) < tolerance)
      return TRUE;
  return FALSE;
}

guint
act_index_find (const ActIndex *self, const double *position, ActHit hits[ACT_MAX_HITS])
{
  guint n = 0;
  for (guint grid = 0; grid < self->scales->len; grid++) {
    double scale = g_array_index (self->scales, double, grid);
    guint64 cell =
        hash_cell (grid, cell_number (position[0], scale), cell_number (position[1], scale));
    for (guint next = *bucket_of (self, cell); next && n < ACT_MAX_HITS;) {
      const Entry *entry = &g_array_index (self->entries, Entry, next - 1);
      const Box *box = &entry->box;
      next = entry->next;
      if (entry->cell != cell || !box_holds (box, position)
          || is_known (hits, n, box->line, box->middle, BOX_SEGMENTS / 2.0))
        continue;

      ActProjection found = act_line_project (self->lines->pdata[box->line], position, box->middle);
      if (!is_known (hits, n, box->line, found.at, 1))
        hits[n++] = (ActHit){ box->line, found };
    }
  }
  return n;
}
