#include "core/vision/look.h"
#include <math.h>

/* Luma that differs by this much is not alike at all. */
#define UNLIKE 50.0F

/* The log-likelihood of a fit, as the sum of its shares with these weights. */
#define VISIBLE_WORTH 10.0F
#define HIDDEN_WORTH 10.0F
#define ALIKE_WORTH 15.0F

/* The search covers this many deviations, in so many steps each way, and then halves the step. */
#define REACH 2.5F
#define STEPS 2
#define HALVINGS 3

/* Points at least this often on the object are its silhouette. */
#define LEAST_COVER 0.3F

/* Fills @cells with where @n points fall along a side, or with -1 off the grid. */
static void
place (float start, float length, int n, int limit, int *cells)
{
  for (int i = 0; i < n; i++) {
    float at = start + length * ((float) i + 0.5F) / (float) n;
    cells[i] = at >= 0 && at < (float) limit ? (int) at : -1;
  }
}

typedef struct {
  int x[ACT_LOOK_COLUMNS], y[ACT_LOOK_ROWS];
} Lattice;

static Lattice
lay_out (const ActGrid *grid, ActBox box)
{
  Lattice lattice;
  place (box.left, box.width, ACT_LOOK_COLUMNS, grid->width, lattice.x);
  place (box.top, box.height, ACT_LOOK_ROWS, grid->height, lattice.y);
  return lattice;
}

#define FOR_POINTS(lattice, row, column)                                                           \
  for (int (row) = 0; (row) < ACT_LOOK_ROWS; (row)++)                                              \
    for (int (column) = 0; (column) < ACT_LOOK_COLUMNS; (column)++)                                \
      if (((lattice).y[row] | (lattice).x[column]) >= 0)

void
act_look_learn (ActLook *self, const ActGrid *grid, ActBox box, float rate)
{
  Lattice at = lay_out (grid, box);

  FOR_POINTS (at, r, c) {
    int i = at.y[r] * grid->width + at.x[c];
    float weight = grid->mask[i] ? rate : 0;
    self->cover[r][c] += weight - rate * self->cover[r][c];
    if (weight > 0)
      self->luma[r][c] += weight / self->cover[r][c] * (grid->luma[i] - self->luma[r][c]);
  }
}

ActLookFit
act_look_fit (const ActLook *self, const ActGrid *grid, ActBox box)
{
  Lattice at = lay_out (grid, box);
  float total = 0, visible = 0, hidden = 0, alike = 0, unlike = 1 / UNLIKE;

  for (int r = 0; r < ACT_LOOK_ROWS; r++)
    for (int c = 0; c < ACT_LOOK_COLUMNS; c++)
      total += self->cover[r][c];
  FOR_POINTS (at, r, c) {
    int i = at.y[r] * grid->width + at.x[c];
    float cover = self->cover[r][c];
    if (grid->mask[i] & ACT_CELL_CLAIMED) {
      hidden += cover;
    } else if (grid->mask[i]) {
      float likeness = 1 - fabsf (grid->luma[i] - self->luma[r][c]) * unlike;
      visible += cover;
      alike += cover * MAX (likeness, 0);
    }
  }
  total = MAX (total, 1);
  return (ActLookFit){ box, visible / total, hidden / total, alike / total };
}

typedef struct {
  const ActLook *look;
  const ActGrid *grid;
  ActBox expected;
  float variance;
  ActLookFit best;
  float best_score;
} Search;

static void
try_around (Search *self, int steps, float step)
{
  ActBox middle = self->best.box;

  for (int j = -steps; j <= steps; j++)
    for (int i = -steps; i <= steps; i++) {
      ActBox box = { middle.left + (float) i * step, middle.top + (float) j * step, middle.width,
                     middle.height };
      ActLookFit fit = act_look_fit (self->look, self->grid, box);
      float x = box.left - self->expected.left, y = box.top - self->expected.top;
      float score = VISIBLE_WORTH * fit.visible + HIDDEN_WORTH * fit.hidden
                    + ALIKE_WORTH * fit.alike - (x * x + y * y) / (2 * self->variance);
      if (score > self->best_score) {
        self->best = fit;
        self->best_score = score;
      }
    }
}

ActLookFit
act_look_find (const ActLook *self, const ActGrid *grid, const ActBoxFilter *expected)
{
  ActBox box = act_box_filter_get_box (expected);
  Search search = { self, grid, box, act_box_filter_get_variance (expected), { box }, -INFINITY };
  float reach = MIN (REACH * sqrtf (search.variance), act_box_filter_get_size (expected));
  float step = reach / STEPS;

  try_around (&search, STEPS, step);
  for (int halvings = 0; halvings < HALVINGS && (step /= 2) >= 0.5F; halvings++)
    try_around (&search, 1, step);
  return search.best;
}

void
act_look_claim (const ActLook *self, ActGrid *grid, ActBox box)
{
  ActCells cells = act_grid_get_cells (grid, box, -0.5F);
  float across = ACT_LOOK_COLUMNS / box.width, down = ACT_LOOK_ROWS / box.height;

  for (int y = cells.y0; y < cells.y1; y++) {
    int row = (int) (((float) y + 0.5F - box.top) * down);
    const float *cover = self->cover[CLAMP (row, 0, ACT_LOOK_ROWS - 1)];
    guint8 *mask = grid->mask + (gsize) y * grid->width;
    for (int x = cells.x0; x < cells.x1; x++) {
      int column = (int) (((float) x + 0.5F - box.left) * across);
      if (mask[x] && cover[CLAMP (column, 0, ACT_LOOK_COLUMNS - 1)] >= LEAST_COVER)
        mask[x] |= ACT_CELL_CLAIMED;
    }
  }
}
