/* A scan over windows of a histogram. The square root of a Poisson count has variance 1/4, so two
 * windows with densities p and v and widths P and V differ by
 *
 *   z = 2 (sqrt p - sqrt v) / sqrt (1/P + 1/V)
 *
 * standard errors. */
#include "core/learners/gp/routes/valley.h"
#include <math.h>

#define BINS 64
#define N_WIDTHS 8

static const guint WIDTHS[N_WIDTHS] = { 4, 6, 8, 11, 16, 23, 32, 45 };

typedef struct {
  double root[N_WIDTHS][BINS + 1];  /* of the density in the window that starts at a bin */
  double left[N_WIDTHS][BINS + 1];  /* the highest before a bin */
  double right[N_WIDTHS][BINS + 1]; /* the highest from a bin on */
} Windows;

static void
fill_windows (Windows *self, const guint below[BINS + 1])
{
  for (guint w = 0; w < N_WIDTHS; w++) {
    guint width = WIDTHS[w];
    double peak[BINS + 1];
    for (guint b = 0; b + width <= BINS; b++) {
      double count = below[b + width] - below[b];
      self->root[w][b] = sqrt (count / width);
      /* The outermost value only marks where the histogram ends, so it is no evidence. */
      peak[b] = sqrt (MAX (count - 1, 0) / width);
      self->left[w][b + width] = MAX (self->left[w][b + width - 1], peak[b]);
    }
    for (guint b = BINS - width + 1; b-- > 0;)
      self->right[w][b] = MAX (self->right[w][b + 1], peak[b]);
  }
}

/* Of the window of the width numbered @v that starts at @bin. */
static double
depth_at (const Windows *self, guint v, guint bin, const double precision[N_WIDTHS])
{
  double floor = self->root[v][bin], left = 0, right = 0;

  for (guint w = 0; w < N_WIDTHS; w++) {
    left = MAX (left, (self->left[w][bin] - floor) * precision[w]);
    right = MAX (right, (self->right[w][bin + WIDTHS[v]] - floor) * precision[w]);
  }
  return MIN (left, right);
}

static ActValley
scan (const Windows *windows, double low, double bin_width, double from, double to)
{
  ActValley best = { 0 };

  for (guint v = 0; v < N_WIDTHS; v++) {
    double precision[N_WIDTHS];
    for (guint w = 0; w < N_WIDTHS; w++)
      precision[w] = 2 / sqrt (1.0 / WIDTHS[w] + 1.0 / WIDTHS[v]);
    for (guint b = WIDTHS[0]; b + WIDTHS[v] + WIDTHS[0] <= BINS; b++) {
      double at = low + (b + WIDTHS[v] / 2.0) * bin_width;
      double depth = at > from && at < to ? depth_at (windows, v, b, precision) : 0;
      if (depth > best.depth)
        best = (ActValley){ at, depth };
    }
  }
  return best;
}

ActValley
act_valley_find (const double *values, guint n, double from, double to)
{
  double low = INFINITY, high = -INFINITY;
  guint below[BINS + 1] = { 0 };
  Windows windows = { 0 };

  for (guint i = 0; i < n; i++) {
    low = MIN (low, values[i]);
    high = MAX (high, values[i]);
  }
  double bin_width = (high - low) / BINS;
  if (!isnormal (bin_width))
    return (ActValley){ 0 };

  for (guint i = 0; i < n; i++)
    below[1 + (guint) fmin ((values[i] - low) / bin_width, BINS - 1)]++;
  for (guint b = 0; b < BINS; b++)
    below[b + 1] += below[b];
  fill_windows (&windows, below);
  return scan (&windows, low, bin_width, from, to);
}
