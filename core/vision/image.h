/* Somebody else's pixels, and the coarser grid of luma on which motion is found. */
#pragma once
#include "core/track/box.h"
G_BEGIN_DECLS

/* A borrowed plane of 8-bit samples. Luma is (first + 2 second + third) / 4 of the three bytes at
 * `offsets` in each pixel: red, green and blue, or the same byte thrice. */
typedef struct {
  const guint8 *data;
  int width, height;
  int stride, pixel_stride; /* in bytes */
  int offsets[3];
} ActImage;

/* What a cell's byte in a mask may hold. */
typedef enum {
  ACT_CELL_CHANGED = 1 << 0, /* it differs from the background */
  ACT_CELL_CLAIMED = 1 << 1, /* an object has been found there */
} ActCellFlags;

/* Arrays of width x height cells, by rows. */
typedef struct {
  int width, height;
  float *luma;
  guint8 *mask;
  float *ground; /* the luma of the background */
  float noise;   /* the least variance of luma about it */
} ActGrid;

/* The cells from x0, y0 up to but not including x1, y1. */
typedef struct {
  int x0, y0, x1, y1;
} ActCells;

/* Runs the index @i over the @cells of @grid. */
#define ACT_FOR_CELLS(grid, cells, i)                                                              \
  for (int row_ = (cells).y0 * (grid)->width; row_ < (cells).y1 * (grid)->width;                   \
       row_ += (grid)->width)                                                                      \
    for (int (i) = row_ + (cells).x0; (i) < row_ + (cells).x1; (i)++)

/* Returns: the cells of @self that @box touches once it is widened by @margin all round */
ActCells act_grid_get_cells (const ActGrid *self, ActBox box, float margin);

static inline gboolean
act_grid_is_at_border (const ActGrid *self, ActBox box)
{
  return box.left < 1 || box.top < 1 || act_box_right (box) > (float) self->width - 1
         || act_box_bottom (box) > (float) self->height - 1;
}

/* Sets each cell's luma to the mean of its pixels. @image may be of any size. */
void act_grid_sample (ActGrid *self, const ActImage *image);

G_END_DECLS
