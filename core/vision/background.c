#include "core/vision/background.h"
#include "core/forecast/lanes.h"
#include "core/vision/lighting.h"

/* A cell has changed beyond so many deviations. That lets through one cell of noise in a few
 * thousand, which the vote of its neighbours removes. */
#define DEVIATIONS 3.5F
#define VOTES 4

/* The least deviation believed, in levels of luma: compression errs by this much round whatever
 * moves, however still the rest is. */
#define LEAST_NOISE 3.0F

/* Seconds over which a cell's mean and variance are learned. */
#define MEMORY 5.0F

/* A shadow leaves at least this share of the light. */
#define DARKEST_SHADOW 0.45F

/* An outline is a ghost's if it is this much stronger in the background. */
#define GHOST_CONTRAST 1.5F

/* A shadow is judged by at least this many cells. */
#define LEAST_SHADOW 8

#define WHITE 255.0F

struct _ActBackground {
  ActGrid *grid;
  gsize n;
  float *mean, *variance;
  guint8 *votes, *columns;
  ActLighting lighting;
  float frames; /* learned from */
};

ActBackground *
act_background_new (ActGrid *grid)
{
  ActBackground *self = g_new0 (ActBackground, 1);

  self->grid = grid;
  self->n = (gsize) grid->width * grid->height;
  self->mean = g_memdup2 (grid->luma, self->n * sizeof (float));
  self->variance = g_new0 (float, self->n);
  self->votes = g_new0 (guint8, self->n);
  self->columns = g_new0 (guint8, grid->width + 2);
  self->frames = 1;
  return self;
}

void
act_background_free (ActBackground *self)
{
  g_free (self->mean);
  g_free (self->variance);
  g_free (self->votes);
  g_free (self->columns);
  g_free (self);
}

static float
least_variance (const ActBackground *self)
{
  return self->lighting.noise * self->lighting.noise + LEAST_NOISE * LEAST_NOISE;
}

static ACT_VECTORISED void
compare (ActBackground *self)
{
  const float *restrict luma = self->grid->luma, *restrict variance = self->variance;
  float *restrict mean = self->mean;
  guint8 *restrict votes = self->votes;
  float gain = self->lighting.gain, offset = self->lighting.offset, least = least_variance (self);

  for (gsize i = 0, n = self->n; i < n; i++) {
    float expected = mean[i] = gain * mean[i] + offset;
    float change = luma[i] - MIN (expected, WHITE);
    int changed = change * change > DEVIATIONS * DEVIATIONS * MAX (variance[i], least);
    int solid = changed & ((change > 0) | (luma[i] < DARKEST_SHADOW * expected));
    votes[i] = changed * ACT_CELL_CHANGED + solid * ACT_CELL_SOLID;
  }
}

/* A majority filter over 3 x 3 cells. Both kinds of vote are counted at once, each in its half of a
 * byte. */
static ACT_VECTORISED void
vote (ActBackground *self, gsize y)
{
  gsize width = self->grid->width;
  const guint8 *restrict row = self->votes + y * width;
  const guint8 *restrict above = y > 0 ? row - width : row;
  const guint8 *restrict below = y + 1 < (gsize) self->grid->height ? row + width : row;
  guint8 *restrict columns = self->columns, *restrict mask = self->grid->mask + y * width;

  for (gsize x = 0; x < width; x++)
    columns[x + 1] = above[x] + row[x] + below[x];
  columns[0] = columns[1];
  columns[width + 1] = columns[width];
  for (gsize x = 0; x < width; x++) {
    guint8 sum = columns[x] + columns[x + 1] + columns[x + 2];
    guint8 needed = row[x] ? VOTES : VOTES + 1;
    mask[x] = (sum % ACT_CELL_SOLID >= needed ? ACT_CELL_CHANGED : 0)
              | (sum / ACT_CELL_SOLID >= needed ? ACT_CELL_SOLID : 0);
  }
}

void
act_background_subtract (ActBackground *self)
{
  self->lighting = act_lighting_estimate (self->grid->luma, self->mean, self->n);
  compare (self);
  for (int y = 0; y < self->grid->height; y++)
    vote (self, y);
}

/* A change counts for no more than the threshold, so what passes leaves little trace, while a cell
 * that keeps flickering raises its own threshold. */
static ACT_VECTORISED void
blend (ActBackground *self, float rate)
{
  const float *restrict luma = self->grid->luma;
  const guint8 *restrict mask = self->grid->mask;
  float *restrict mean = self->mean, *restrict variance = self->variance;
  float least = least_variance (self);

  for (gsize i = 0, n = self->n; i < n; i++) {
    float weight = mask[i] & ACT_CELL_CLAIMED ? 0 : rate, change = luma[i] - mean[i];
    float limit = DEVIATIONS * DEVIATIONS * MAX (variance[i], least);
    /* Without the 1, a perfectly still cell would decay into subnormal numbers, which are slow. */
    variance[i] += weight * (MIN (change * change + 1, limit) - variance[i]);
    mean[i] += weight * change;
  }
}

void
act_background_learn (ActBackground *self, float dt)
{
  self->frames++;
  blend (self, MAX (-expm1f (-dt / MEMORY), 0));
}

#define FOR_CELLS(cells, x, y)                                                                     \
  for (int y = (cells).y0; (y) < (cells).y1; (y)++)                                                \
    for (int x = (cells).x0; (x) < (cells).x1; (x)++)

void
act_background_absorb (ActBackground *self, ActBox box)
{
  ActGrid *grid = self->grid;
  ActCells cells = act_grid_get_cells (grid, box, 1);

  FOR_CELLS (cells, x, y)
  {
    int i = y * grid->width + x;
    if (!(grid->mask[i] & ACT_CELL_CLAIMED)) {
      self->mean[i] = grid->luma[i];
      grid->mask[i] = 0;
    }
  }
}

/* The cells of @box that have neighbours on all sides. */
static ActCells
inner_cells (const ActGrid *grid, ActBox box)
{
  ActBox inner = act_box_between (1, 1, (float) grid->width - 1, (float) grid->height - 1);
  return act_grid_get_cells (grid, act_box_intersect (box, inner), 0);
}

gboolean
act_background_is_ghost (const ActBackground *self, ActBox box)
{
  const ActGrid *grid = self->grid;
  const int steps[] = { -1, 1, -grid->width, grid->width };
  ActCells cells = inner_cells (grid, box);
  float now = 0, before = 0;

  FOR_CELLS (cells, x, y)
  {
    int i = y * grid->width + x;
    for (guint k = 0; grid->mask[i] && k < G_N_ELEMENTS (steps); k++)
      if (!grid->mask[i + steps[k]]) {
        now += fabsf (grid->luma[i - steps[k]] - grid->luma[i + steps[k]]);
        before += fabsf (self->mean[i - steps[k]] - self->mean[i + steps[k]]);
      }
  }
  return before > GHOST_CONTRAST * now;
}

static gboolean
is_within (ActCells cells, int x, int y)
{
  return x >= cells.x0 && x < cells.x1 && y >= cells.y0 && y < cells.y1;
}

/* A shadow dims the ground's texture but keeps it, where an object hides it and shows its own. So
 * with r the ratio of luma to background, a shadow's gradient is r times the background's. That
 * must explain the gradient better than flatness does. */
static gboolean
keeps_texture (const ActBackground *self, ActCells cells, ActCells core)
{
  const ActGrid *grid = self->grid;
  const float *luma = grid->luma, *mean = self->mean;
  float as_shadow = 0, as_flat = 0;
  int count = 0;

  FOR_CELLS (cells, x, y)
  {
    int i = y * grid->width + x, w = grid->width;
    const guint8 *m = grid->mask + i;
    if (is_within (core, x, y) || !(m[0] & m[-1] & m[1] & m[-w] & m[w]))
      continue;
    float gradient = luma[i + 1] - luma[i];
    float rest = gradient - luma[i] / MAX (mean[i], 1) * (mean[i + 1] - mean[i]);
    as_shadow += MIN (rest * rest, least_variance (self));
    as_flat += MIN (gradient * gradient, least_variance (self));
    count++;
  }
  return count >= LEAST_SHADOW && as_shadow < 0.9F * as_flat;
}

gboolean
act_background_drop_shadow (ActBackground *self, ActBox box, ActBox core)
{
  ActGrid *grid = self->grid;
  ActCells all = act_grid_get_cells (grid, box, 0), kept = act_grid_get_cells (grid, core, 0);

  if (!keeps_texture (self, inner_cells (grid, box), kept))
    return FALSE;
  FOR_CELLS (all, x, y)
  if (!is_within (kept, x, y) && grid->mask[y * grid->width + x] == ACT_CELL_CHANGED)
    grid->mask[y * grid->width + x] = 0;
  return TRUE;
}
