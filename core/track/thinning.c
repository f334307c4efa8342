/* Douglas-Peucker by the synchronised Euclidean distance (from a sample to where the chord is at
 * the same time), worst stretch first. */
#include "core/track/thinning.h"
#include <math.h>

/* In deviations of the noise: the most that jitter moves a sample from between its neighbours, and
 * the most that it leaves a calmed sample from a chord. */
#define JITTER 3.0
#define TOLERANCE 2.5

/* Detail below this share of the extent does not matter, even where there is no noise. */
#define FINEST_DETAIL 5e-4

/* Straight stretches across the whole extent may use one in this many of the samples. */
#define STRAIGHT_SHARE 4

typedef struct {
  guint first, split, last;
  double error; /* squared */
} Stretch;

typedef struct {
  const ActSample *samples;
  double tolerance, longest; /* squared */
  Stretch *heap;             /* those worth splitting, the worst at the top */
  guint n;
} Thinning;

/* Averages each sample with its neighbours, but moves it no further than noise could have, so that
 * corners stay. Choosing by the raw samples would keep exactly the noisiest ones. */
static ActSample *
calm (const ActPath *path)
{
  ActSample *calmed = g_memdup2 (path->samples, path->n * sizeof *calmed);
  double limit = JITTER * path->noise;

  for (guint i = 1; i + 1 < path->n; i++) {
    const ActSample *sample = &path->samples[i];
    double between[ACT_MAX_AXES];
    act_sample_interpolate (sample - 1, sample + 1, sample->t, between);
    double distance = act_distance (between, sample->position);
    double pull = 2.0 / 3 * (distance > limit ? limit / distance : 1);
    for (guint a = 0; a < ACT_MAX_AXES; a++)
      calmed[i].position[a] += pull * (between[a] - sample->position[a]);
  }
  return calmed;
}

static void
push (Thinning *self, Stretch stretch)
{
  guint i = self->n++;

  for (; i > 0 && self->heap[(i - 1) / 2].error < stretch.error; i = (i - 1) / 2)
    self->heap[i] = self->heap[(i - 1) / 2];
  self->heap[i] = stretch;
}

static Stretch
pop (Thinning *self)
{
  Stretch top = self->heap[0], moved = self->heap[--self->n];
  guint i = 0;

  for (guint child = 1; child < self->n; i = child, child = 2 * i + 1) {
    child += child + 1 < self->n && self->heap[child + 1].error > self->heap[child].error;
    if (self->heap[child].error <= moved.error)
      break;
    self->heap[i] = self->heap[child];
  }
  self->heap[i] = moved;
  return top;
}

static void
consider (Thinning *self, guint first, guint last)
{
  if (last - first < 2)
    return;

  const ActSample *a = &self->samples[first], *b = &self->samples[last];
  Stretch stretch = { first, first + 1, last, 0 };
  double velocity[ACT_MAX_AXES], chord[ACT_MAX_AXES];

  for (guint k = 0; k < ACT_MAX_AXES; k++)
    velocity[k] = (b->position[k] - a->position[k]) / (b->t - a->t);
  for (guint i = first + 1; i < last; i++) {
    for (guint k = 0; k < ACT_MAX_AXES; k++)
      chord[k] = a->position[k] + velocity[k] * (self->samples[i].t - a->t);
    double error = act_squared_distance (chord, self->samples[i].position);
    /* Rounding must not choose among equals, or the choice would depend on the units. */
    if (error > stretch.error * (1 + 1e-6)) {
      stretch.error = error;
      stretch.split = i;
    }
  }

  if (stretch.error > self->tolerance)
    push (self, stretch);
  else if (act_squared_distance (a->position, b->position) > self->longest)
    push (self, (Stretch){ first, (first + last) / 2, last,
                           self->tolerance * (last - first) / (last - first + 1) });
}

ActPath *
act_path_thin (const ActPath *self, guint max_samples, double *loss)
{
  g_autofree ActSample *calmed = calm (self);
  g_autofree Stretch *heap = g_new (Stretch, self->n);
  g_autofree guint *kept = g_new0 (guint, self->n);
  double extent = act_path_extent (self);
  double tolerance = MAX (TOLERANCE * self->noise, FINEST_DETAIL * extent);
  double longest = MAX (STRAIGHT_SHARE * extent / max_samples, 2 * JITTER * self->noise);
  Thinning thinning = { calmed, tolerance * tolerance, longest * longest, heap };

  kept[0] = kept[self->n - 1] = TRUE;
  consider (&thinning, 0, self->n - 1);
  for (guint count = 2; count < max_samples && thinning.n > 0; count++) {
    Stretch worst = pop (&thinning);
    kept[worst.split] = TRUE;
    consider (&thinning, worst.first, worst.split);
    consider (&thinning, worst.split, worst.last);
  }
  if (loss)
    *loss = thinning.n > 0 && heap[0].error > thinning.tolerance ? sqrt (heap[0].error) : 0;

  /* The flags become the indices, in place. */
  guint n = 0;
  for (guint i = 0; i < self->n; i++)
    if (kept[i])
      kept[n++] = i;
  return act_path_select (self, kept, n);
}
