/* Lines are cut into short boxes. Each box is hashed into the cells that it touches, on a grid
 * whose cells are just larger than it, so a harbour and an ocean can share one index. */
#include "core/learners/gp/index.h"
#include "core/base/vectorised.h"

#define BOX_SEGMENTS 6
#define REACH 4 /* deviations */
#define FIRST_BOXES 4
#define MAX_GUESSES (3 * ACT_MAX_HITS)

/* A rectangle on the ground, turned along the chord of its stretch of line. */
typedef struct {
  double centre[2];
  float along[2]; /* a unit vector */
  float half_length, half_width;
  float least_agreement; /* the cosine between chord and heading below which they are opposed */
  float middle;          /* station */
  float stations;        /* to a unit of length along the chord */
  guint line;
} Box;

typedef struct {
  guint64 hash;
  guint n; /* 0 for a free place in the table */
  Box *boxes;
} Cell;

struct _ActIndex {
  GPtrArray *lines;
  GArray *scales;      /* double: cells to a unit of length, for each grid in use */
  guint n_cells, room; /* the latter a power of two, and at least twice the former */
  Cell *cells;
};

ActIndex *
act_index_new (void)
{
  ActIndex *self = g_new0 (ActIndex, 1);
  self->lines = g_ptr_array_new_with_free_func ((GDestroyNotify) act_line_unref);
  self->scales = g_array_new (FALSE, FALSE, sizeof (double));
  self->room = 256;
  self->cells = g_new0 (Cell, self->room);
  return self;
}

void
act_index_free (ActIndex *self)
{
  for (guint i = 0; i < self->room; i++)
    g_free (self->cells[i].boxes);
  g_ptr_array_unref (self->lines);
  g_array_unref (self->scales);
  g_free (self->cells);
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

/* Returns: the cell of @hash, or the free place for it */
static Cell *
find_cell (const ActIndex *self, guint64 hash)
{
  for (guint64 i = hash >> 32;; i++) {
    Cell *cell = &self->cells[i & (self->room - 1)];
    if (cell->hash == hash || cell->n == 0)
      return cell;
  }
}

static void
make_room (ActIndex *self)
{
  g_autofree Cell *cells = self->cells;
  guint n = self->room;
  self->room *= 4;
  self->cells = g_new0 (Cell, self->room);
  for (guint i = 0; i < n; i++)
    if (cells[i].n > 0)
      *find_cell (self, cells[i].hash) = cells[i];
}

/* A cell's room for boxes doubles whenever it is full. */
static void
add_entry (ActIndex *self, guint64 hash, const Box *box)
{
  if (2 * self->n_cells >= self->room)
    make_room (self);
  Cell *cell = find_cell (self, hash);
  self->n_cells += cell->n == 0;
  cell->hash = hash;
  if (cell->n == 0 || (cell->n >= FIRST_BOXES && (cell->n & (cell->n - 1)) == 0))
    cell->boxes = g_renew (Box, cell->boxes, MAX (2 * cell->n, FIRST_BOXES));
  cell->boxes[cell->n++] = *box;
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
  double half[2];
  for (guint k = 0; k < 2; k++)
    half[k] = box->half_length * fabsf (box->along[k]) + box->half_width * fabsf (box->along[!k]);
  int exponent;
  frexp (MAX (half[0], half[1]), &exponent);
  double scale = ldexp (1, -exponent);
  guint grid = find_grid (self, scale);

  /* A box is under two cells across, so it touches three at most. */
  gint64 first[2], last[2];
  for (guint k = 0; k < 2; k++) {
    first[k] = cell_number (box->centre[k] - half[k], scale);
    last[k] = MIN (cell_number (box->centre[k] + half[k], scale), first[k] + 2);
  }
  for (gint64 x = first[0]; x <= last[0]; x++)
    for (gint64 y = first[1]; y <= last[1]; y++)
      add_entry (self, hash_cell (grid, x, y), box);
}

/* How far @position is from the centre of @box, along it and across it. */
static void
measure_from (const Box *box, const double *position, double *along, double *across)
{
  double x = position[0] - box->centre[0], y = position[1] - box->centre[1];
  *along = x * box->along[0] + y * box->along[1];
  *across = fabs (y * box->along[0] - x * box->along[1]);
}

static Box
enclose (const ActLine *line, guint first, guint last)
{
  const double *from = act_line_row (line, first) + ACT_POSITION,
               *to = act_line_row (line, last) + ACT_POSITION;
  double x = to[0] - from[0], y = to[1] - from[1], chord = sqrt (x * x + y * y);
  Box box = { { from[0] + x / 2, from[1] + y / 2 },
              { chord > 0 ? (float) (x / chord) : 1, chord > 0 ? (float) (y / chord) : 0 },
              .middle = (float) (first + last) / 2,
              .stations = (float) (1 / line->spacing) };

  /* A bend turns away from its chord, and the outside of it is nearest to the ends. */
  double straightness = chord / ((last - first) * line->spacing);
  double bend = sqrt (MAX (6 * (1 - straightness), 0));
  box.least_agreement = (float) (-bend - 0.01);
  for (guint i = first; i <= last; i++) {
    const double *row = act_line_row (line, i);
    double reach = REACH * sqrt (row[ACT_POSITION_VARIANCE]) + 2 * line->spacing, along, across;
    double overhang =
        i == 0 || i == line->n - 1 ? reach : line->spacing + reach * MIN (bend + 0.2, 1);
    measure_from (&box, row + ACT_POSITION, &along, &across);
    box.half_length = MAX (box.half_length, (float) (fabs (along) + overhang));
    box.half_width = MAX (box.half_width, (float) (across + reach));
  }
  return box;
}

guint
act_index_add (ActIndex *self, ActLine *line)
{
  for (guint first = 0; first + 1 < line->n; first += BOX_SEGMENTS) {
    Box box = enclose (line, first, MIN (first + BOX_SEGMENTS, line->n - 1));
    box.line = self->lines->len;
    add_box (self, &box);
  }
  g_ptr_array_add (self->lines, act_line_ref (line));
  return self->lines->len - 1;
}

/* Sets @along to how far @position is past the middle of @box. */
static gboolean
box_takes (const Box *box, const double *position, const double *heading, double *along)
{
  double across;
  measure_from (box, position, along, &across);
  return (fabs (*along) <= box->half_length) & (across <= box->half_width)
         & (heading[0] * box->along[0] + heading[1] * box->along[1] >= box->least_agreement);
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

/* Lists the boxes of @cell that take @position, each with a guess at the place on its line.
 * Returns: the new length @n of the list */
static guint
sift (const Cell *cell, const double *position, const double *heading, ActHit *guesses, guint n)
{
  for (guint i = 0; i < cell->n && n < MAX_GUESSES; i++) {
    const Box *box = &cell->boxes[i];
    double along;
    gboolean takes = box_takes (box, position, heading, &along);
    guesses[n].line = box->line;
    guesses[n].projection.at =
        box->middle + CLAMP (along * box->stations, -BOX_SEGMENTS, BOX_SEGMENTS);
    n += takes ? 1 : 0;
  }
  return n;
}

ACT_VECTORISED guint
act_index_find (const ActIndex *self, const double *position, const double *heading,
                ActHit hits[ACT_MAX_HITS])
{
  ActHit guesses[MAX_GUESSES];
  guint n_guesses = 0, n = 0;
  for (guint grid = 0; grid < self->scales->len; grid++) {
    double scale = g_array_index (self->scales, double, grid);
    guint64 hash =
        hash_cell (grid, cell_number (position[0], scale), cell_number (position[1], scale));
    n_guesses = sift (find_cell (self, hash), position, heading, guesses, n_guesses);
  }

  guint64 seen = 0; /* a bit for each line that has a hit, shared by every 64th */
  for (guint g = 0; g < n_guesses && n < ACT_MAX_HITS; g++) {
    const ActHit *guess = &guesses[g];
    guint64 bit = G_GUINT64_CONSTANT (1) << guess->line % 64;
    guint rivals = seen & bit ? n : 0;
    if (is_known (hits, rivals, guess->line, guess->projection.at, BOX_SEGMENTS / 2.0))
      continue;
    ActProjection found =
        act_line_project (self->lines->pdata[guess->line], position, guess->projection.at);
    if (!is_known (hits, rivals, guess->line, found.at, 1))
      hits[n++] = (ActHit){ guess->line, found };
    seen |= bit;
  }
  return n;
}
