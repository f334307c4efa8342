#include "core/vision/image.h"
#include "core/base/vectorised.h"
#include <math.h>

/* So many rows of bytes can be summed in 16 bits. */
#define MAX_ROWS 256

ActCells
act_grid_get_cells (const ActGrid *self, ActBox box, float margin)
{
  float width = (float) self->width, height = (float) self->height;
  return (ActCells){
    (int) CLAMP (box.left - margin, 0, width),
    (int) CLAMP (box.top - margin, 0, height),
    (int) ceilf (CLAMP (act_box_right (box) + margin, 0, width)),
    (int) ceilf (CLAMP (act_box_bottom (box) + margin, 0, height)),
  };
}

/* Bytes are summed down the rows whatever they mean, which vectorises for every format. */
static void
sum_rows (const guint8 *restrict row, gssize stride, int rows, gsize bytes, guint16 *restrict sums)
{
  for (gsize i = 0; i < bytes; i++)
    sums[i] = row[i];
  for (int y = 1; y < rows; y++)
    for (gsize i = 0; i < bytes; i++)
      sums[i] += row[y * stride + i];
}

static inline void
sum_evenly (const guint16 *restrict sums, gsize factor, float scale, gsize n, float *restrict luma)
{
  for (gsize x = 0; x < n; x++) {
    int sum = 0;
    for (gsize i = 0; i < factor; i++)
      sum += sums[x * factor + i];
    luma[x] = scale * (float) sum;
  }
}

static void
sum_columns (const ActImage *image, const guint16 *sums, const int *edges, int rows, int n,
             float *luma)
{
  const guint16 *a = sums + image->offsets[0], *b = sums + image->offsets[1],
                *c = sums + image->offsets[2];
  gssize step = image->pixel_stride;

  /* The usual cases get loops of a fixed length. */
  if (step == 1 && image->width == 2 * n) {
    sum_evenly (sums, 2, 1.0F / (float) (2 * rows), n, luma);
  } else if (step == 1 && image->width == 4 * n) {
    sum_evenly (sums, 4, 1.0F / (float) (4 * rows), n, luma);
  } else {
    for (int x = 0; x < n; x++) {
      int columns = MAX (edges[x + 1] - edges[x], 1);
      gint64 sum = 0;
      for (gssize i = edges[x] * step; i < (edges[x] + columns) * step; i += step)
        sum += a[i] + 2 * b[i] + c[i];
      luma[x] = (float) sum / (float) (4 * rows * columns);
    }
  }
}

static ACT_VECTORISED void
sample_row (ActGrid *self, const ActImage *image, int y, const int *edges, guint16 *sums)
{
  gint64 top = (gint64) y * image->height / self->height;
  gint64 bottom = (gint64) (y + 1) * image->height / self->height;
  int rows = (int) CLAMP (bottom - top, 1, MAX_ROWS);

  sum_rows (image->data + top * image->stride, image->stride, rows,
            (gsize) image->width * image->pixel_stride, sums);
  sum_columns (image, sums, edges, rows, self->width, self->luma + (gsize) y * self->width);
}

void
act_grid_sample (ActGrid *self, const ActImage *image)
{
  g_autofree guint16 *sums = g_new0 (guint16, (gsize) image->width * image->pixel_stride);
  g_autofree int *edges = g_new0 (int, self->width + 1);

  for (int x = 0; x <= self->width; x++)
    edges[x] = (int) ((gint64) x * image->width / self->width);
  for (int y = 0; y < self->height; y++)
    sample_row (self, image, y, edges, sums);
}
