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
  ACT_CELL_SOLID = 1 << 4,   /* it has changed in a way that no shadow could explain */
} ActCell;

/* Arrays of width x height cells, by rows. */
typedef struct {
  int width, height;
  float *luma;
  guint8 *mask;
} ActGrid;

/* The cells from x0, y0 up to but not including x1, y1. */
typedef struct {
  int x0, y0, x1, y1;
} ActCells;

/* Returns: the cells of @self that @box touches once it is widened by @margin all round */
ActCells act_grid_get_cells (const ActGrid *self, ActBox box, float margin);

/* Sets each cell's luma to the mean of its pixels. @image may be of any size. */
void act_grid_sample (ActGrid *self, const ActImage *image);

G_END_DECLS
