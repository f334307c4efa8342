/* The third divided difference of four positions is zero under constant acceleration, at any
 * spacing in time, so what is left of it is noise. Its square is averaged with large values
 * clipped, which keeps corners out as long as they are fewer than about four samples in ten. */
#include "core/track/jitter.h"

#define MEMORY 64

/* Squares are clipped at this many times their mean. */
#define CLIP 2.0

/* Their first mean is clipped at this many times the least of them. */
#define FIRST_CLIP 16.0

/* E min (X, CLIP) for X = chi-squared (axes) / axes, by axes. */
static const double clipped_mean[ACT_MAX_AXES + 1] = { [2] = 0.8647, [3] = 0.9124 };

/* |sum c_i p_i|^2 / sum c_i^2, where c_i = 1 / prod_{j != i} (t_i - t_j), here multiplied through
 * by the product of all six intervals. */
static double
third_difference (const ActSample p[3], const ActSample *next)
{
  double a = p[1].t - p[0].t, b = p[2].t - p[1].t, c = next->t - p[2].t;
  double c0 = -b * c * (b + c), c1 = (a + b) * c * (a + b + c);
  double c2 = -a * (b + c) * (a + b + c), c3 = a * b * (a + b);
  double sum[ACT_MAX_AXES];

  for (guint k = 0; k < ACT_MAX_AXES; k++) {
    double origin = p[0].position[k];
    sum[k] = c1 * (p[1].position[k] - origin) + c2 * (p[2].position[k] - origin)
             + c3 * (next->position[k] - origin);
  }
  return act_squared_length (sum) / (c0 * c0 + c1 * c1 + c2 * c2 + c3 * c3);
}

static void
add_to (const ActJitter *self, ActAverage *variance, double square, double least, guint axes)
{
  /* When all recent squares are large it is the estimate that is wrong, and it may rise at once. */
  if (variance->count > 0)
    square = MIN (square, CLIP * MAX (variance->mean, least)) / clipped_mean[axes];
  act_average_add (variance, square, MEMORY);

  /* With no prior, nothing clipped the first square, which may be of a wild fix. */
  if (self->n + 1 == G_N_ELEMENTS (self->last) + ACT_JITTER_RECENT
      && variance->count <= ACT_JITTER_RECENT)
    variance->mean = MIN (variance->mean, FIRST_CLIP * least);
}

static void
add_square (ActJitter *self, double square, guint axes)
{
  double least = square;

  self->recent[self->n % ACT_JITTER_RECENT] = square;
  for (guint i = 0; i < ACT_JITTER_RECENT; i++)
    least = MIN (least, self->recent[i]);
  add_to (self, &self->variance, square, least, axes);
  add_to (self, &self->own, square, least, axes);
}

void
act_jitter_add (ActJitter *self, const ActSample *sample, guint axes)
{
  /* A position repeated exactly is rounded or held, and says nothing about the noise. */
  if (self->n > 0 && act_squared_distance (sample->position, self->last[2].position) == 0)
    return;
  if (self->n >= G_N_ELEMENTS (self->last))
    add_square (self, third_difference (self->last, sample) / axes, axes);
  self->last[0] = self->last[1];
  self->last[1] = self->last[2];
  self->last[2] = *sample;
  self->n++;
}
