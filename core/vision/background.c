#include "core/vision/background.h"
#include "core/base/vectorised.h"
#include "core/vision/lighting.h"
#include <math.h>

/* A cell has changed beyond so many deviations. That lets through one cell of noise in a few
 * thousand, which the vote of its neighbours removes. */
#define DEVIATIONS 3.5F
#define VOTES 4

/* The least deviation believed, in levels of luma: compression errs by this much round whatever
 * moves, however still the rest is. */
#define LEAST_NOISE 3.0F

/* Seconds over which a cell's mean and variance are learned. */
#define MEMORY 5.0F
#define FASTEST_RATE 0.1F /* a frame, however few there are */

#define WHITE 255.0F

struct _ActBackground {
  ActGrid *grid;
  gsize n;
  float *variance;
  guint8 *votes, *columns;
};

ActBackground *
act_background_new (ActGrid *grid)
{
  ActBackground *self = g_new0 (ActBackground, 1);

  self->grid = grid;
  self->n = (gsize) grid->width * grid->height;
  memcpy (grid->ground, grid->luma, self->n * sizeof (float));
  self->variance = g_new0 (float, self->n);
  self->votes = g_new0 (guint8, self->n);
  self->columns = g_new0 (guint8, grid->width + 2);
  return self;
}

void
act_background_free (ActBackground *self)
{
  g_free (self->variance);
  g_free (self->votes);
  g_free (self->columns);
  g_free (self);
}

static ACT_VECTORISED void
compare (ActBackground *self, float gain, float offset)
{
  const float *restrict luma = self->grid->luma, *restrict variance = self->variance;
  float *restrict mean = self->grid->ground;
  guint8 *restrict votes = self->votes;
  float least = self->grid->noise;

  for (gsize i = 0, n = self->n; i < n; i++) {
    float expected = mean[i] = gain * mean[i] + offset;
    float change = luma[i] - MIN (expected, WHITE);
    votes[i] = change * change > DEVIATIONS * DEVIATIONS * MAX (variance[i], least);
  }
}

/* A majority filter over 3 x 3 cells. */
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
    mask[x] = sum >= needed ? ACT_CELL_CHANGED : 0;
  }
}

void
act_background_subtract (ActBackground *self)
{
  ActLighting lighting = act_lighting_estimate (self->grid->luma, self->grid->ground, self->n);

  self->grid->noise = lighting.noise * lighting.noise + LEAST_NOISE * LEAST_NOISE;
  compare (self, lighting.gain, lighting.offset);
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
  float *restrict mean = self->grid->ground, *restrict variance = self->variance;
  float least = self->grid->noise;

  for (gsize i = 0, n = self->n; i < n; i++) {
    float weight = mask[i] & ACT_CELL_CLAIMED ? 0 : rate, change = luma[i] - mean[i];
    float limit = DEVIATIONS * sqrtf (MAX (variance[i], least));
    change = CLAMP (change, -limit, limit);
    /* Without the 1, a perfectly still cell would decay into subnormal numbers, which are slow. */
    variance[i] += weight * (change * change + 1 - variance[i]);
    mean[i] += weight * change;
  }
}

void
act_background_learn (ActBackground *self, float dt)
{
  blend (self, MIN (dt / MEMORY, FASTEST_RATE));
}

void
act_background_absorb (ActBackground *self, ActBox box)
{
  ActGrid *grid = self->grid;
  ActCells cells = act_grid_get_cells (grid, box, 1);

  ACT_FOR_CELLS (grid, cells, i)
    if (!(grid->mask[i] & ACT_CELL_CLAIMED)) {
      grid->ground[i] = grid->luma[i];
      grid->mask[i] = 0;
    }
}
