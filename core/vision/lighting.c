/* Tukey's resistant line: the change in luma against the background's, through the medians of the
 * darker and the brighter half. */
#include "core/vision/lighting.h"
#include <math.h>

#define SAMPLES 1024

/* Where the halves differ by less than about this luma, the line is drawn to that of a pure gain.
 */
#define LEAST_CONTRAST 16.0F

/* A normal deviation over the median absolute one. */
#define DEVIATIONS_PER_MAD 1.4826F

/* Hoare's selection, with the branch taken out of the partition. It reorders @values. */
static float
median (float *values, int n)
{
  int low = 0, high = n;

  while (high - low > 1) {
    float pivot = values[(low + high) / 2];
    int below = low, equal = 0;
    for (int i = low; i < high; i++) {
      float value = values[i];
      values[i] = values[below];
      values[below] = value;
      below += value < pivot;
      equal += value == pivot;
    }
    if (n / 2 >= below && n / 2 < below + equal)
      return pivot;
    if (n / 2 < below) {
      high = below;
      continue;
    }
    /* The pivot's copies are dropped from the upper part, as if they had been moved before it. */
    low = high;
    for (int i = high; i-- > below;)
      if (values[i] != pivot)
        values[--low] = values[i];
  }
  return values[low];
}

typedef struct {
  float level, change;
} Point;

/* Returns: the middle of the @n samples whose level is on the @side of @split, which is 1 or -1 */
static Point
summarise (const Point *samples, int n, float split, float side)
{
  float levels[SAMPLES] = { 0 }, changes[SAMPLES] = { 0 };
  int count = 0;

  for (int i = 0; i < n; i++) {
    levels[count] = samples[i].level;
    changes[count] = samples[i].change;
    count += side * (samples[i].level - split) >= 0;
  }
  return (Point){ median (levels, count), median (changes, count) };
}

ActLighting
act_lighting_estimate (const float *luma, const float *background, gsize n)
{
  Point samples[SAMPLES];
  float values[SAMPLES];

  /* Steps of the golden ratio spread over any shape of grid. */
  for (guint32 i = 0; i < SAMPLES; i++) {
    gsize cell = (guint64) (i * 2654435769U) * n >> 32;
    samples[i] = (Point){ background[cell], luma[cell] - background[cell] };
    values[i] = background[cell];
  }
  float split = median (values, SAMPLES);
  Point dark = summarise (samples, SAMPLES, split, -1),
        bright = summarise (samples, SAMPLES, split, 1);
  Point middle = { (dark.level + bright.level) / 2, (dark.change + bright.change) / 2 };
  float span = bright.level - dark.level, prior = LEAST_CONTRAST * LEAST_CONTRAST;
  float slope = (span * (bright.change - dark.change)
                 + prior * middle.change / MAX (middle.level, LEAST_CONTRAST))
                / (span * span + prior);
  float offset = middle.change - slope * middle.level;

  for (int i = 0; i < SAMPLES; i++)
    values[i] = fabsf (samples[i].change - slope * samples[i].level - offset);
  return (ActLighting){ 1 + slope, offset, DEVIATIONS_PER_MAD * median (values, SAMPLES) };
}
