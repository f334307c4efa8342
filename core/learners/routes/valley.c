/* Tests on one histogram. Many values show a dip in their kernel density; a few can only show
 * an empty gap. */
#include "core/learners/routes/valley.h"
#include "core/math/linear.h"
#include <math.h>

#define BINS 96

/* The kernel's deviation as a share of the values', which suits two or three lanes. */
#define BANDWIDTH 0.22

/* A kernel half as wide finds more lanes, and more dips by chance: this much is taken off them. */
#define FINE_PENALTY 1.5

/* The same for a gap, which could have been anywhere. */
#define GAP_PENALTY 1.0

/* Standard errors by which the highest peak of a flat density may stand out, and the most that a
 * dip gains from one that stands out more. */
#define FLAT_PEAK 1.5
#define MAX_CREDIT 1.5

/* Cutting a flat density in two leaves this share of its variance within the halves. */
#define FLAT_SHARE 0.25

/* Fewer values than this are outliers, and no mode. */
#define MIN_SIDE 3

typedef struct {
  const ActValleySearch *search;
  double low, width;      /* of the bins */
  double mean, deviation; /* in bins */
  double count[BINS], sum[BINS], weight[BINS], square[BINS];
  ActValley best;
} Histogram;

static gboolean
fill (Histogram *self)
{
  const ActValleySearch *search = self->search;
  double low = INFINITY, high = -INFINITY, squares = 0;

  for (guint i = 0; i < search->n; i++) {
    low = MIN (low, search->values[i]);
    high = MAX (high, search->values[i]);
  }
  self->low = low;
  self->width = (high - low) / BINS;
  if (!isnormal (self->width))
    return FALSE;
  for (guint i = 0; i < search->n; i++) {
    double place = (search->values[i] - low) / self->width;
    guint bin = place < BINS ? (guint) place : BINS - 1;
    self->count[bin]++;
    self->weight[bin] += search->weights[i];
    self->square[bin] += search->weights[i] * search->weights[i];
    self->sum[bin] += place;
    self->mean += place / search->n;
    squares += place * place / search->n;
  }
  self->deviation = sqrt (fmax (squares - self->mean * self->mean, 0));
  return TRUE;
}

static void
propose (Histogram *self, double place, double depth)
{
  double at = self->low + place * self->width;

  if (depth > self->best.depth + 1e-6 && at > self->search->from && at < self->search->to)
    self->best = (ActValley){ at, depth };
}

/* The kernel density, and its variance if the values are a Poisson process. */
static void
smooth (const Histogram *self, double bandwidth, double density[BINS], double variance[BINS])
{
  int radius = (int) fmin (3.5 * bandwidth, BINS - 1);

  for (int step = -radius; step <= radius; step++) {
    double kernel = exp (-0.5 * step * step / (bandwidth * bandwidth));
    for (int b = MAX (0, -step); b < MIN (BINS, BINS - step); b++) {
      density[b] += kernel * self->weight[b + step];
      variance[b] += kernel * kernel * self->square[b + step];
    }
  }
}

/* The place below which @share of the weight lies. */
static double
quantile (const Histogram *self, double share)
{
  double left = share * act_sum (BINS, self->weight);
  guint b = 0;

  for (; b + 1 < BINS && left > self->weight[b]; b++)
    left -= self->weight[b];
  return b + left / (self->weight[b] + G_MINDOUBLE);
}

/* Chance digs its deepest dips in a flat density. Where the highest peak stands well above the
 * level of the middle four fifths, the density is not flat, and a dip means more. */
static double
credit_for_peak (const Histogram *self, double bandwidth, const double *density,
                 const double *variance)
{
  double level = 0.8 * act_sum (BINS, self->weight) * sqrt (2 * G_PI) * bandwidth
                 / (quantile (self, 0.9) - quantile (self, 0.1));
  guint peak = 0;

  for (guint b = 1; b < BINS; b++)
    peak = density[b] > density[peak] ? b : peak;
  double height = (density[peak] - level) / sqrt (variance[peak] + 1);
  return fmin (fmax (height - FLAT_PEAK, 0), MAX_CREDIT);
}

static void
find_dip (Histogram *self, double share, double penalty)
{
  double density[BINS] = { 0 }, variance[BINS] = { 0 }, depth[BINS];
  double finest = fmax (self->search->resolution / self->width, 1);
  double bandwidth = fmax (share * self->deviation, finest);

  smooth (self, bandwidth, density, variance);
  penalty -= credit_for_peak (self, bandwidth, density, variance);
  for (guint b = 0, peak = 0; b < BINS; b++) {
    peak = density[b] > density[peak] ? b : peak;
    depth[b] = (density[peak] - density[b]) / sqrt (variance[peak] + variance[b] + 1);
  }
  for (guint b = BINS, peak = BINS - 1; b-- > 0;) {
    peak = density[b] > density[peak] ? b : peak;
    double right = (density[peak] - density[b]) / sqrt (variance[peak] + variance[b] + 1);
    propose (self, b + 0.5, MIN (depth[b], right) - penalty);
  }
}

/* If density only fell away from the gap, @count values would all keep to the outer @span of
 * @span + @gap with probability p <= (span / (span + gap))^(count - 1). Returns sqrt (-2 ln p). */
static double
surprise (const Histogram *self, double count, double span, double gap)
{
  span = fmax (span, 4 * self->search->resolution / self->width);
  return sqrt (2 * (count - 1) * log1p (gap / span));
}

/* By how many standard errors a cut leaves less variance within its sides than it would of a flat
 * density, given the @count and the @sum of places before it. That of the logarithm is taken as
 * 1.2 / sqrt (n). */
static double
tightness (const Histogram *self, double count, double sum)
{
  double n = self->search->n, finest = self->search->resolution / self->width;
  double offset = sum / count - self->mean, total = self->deviation * self->deviation;
  double within = fmax (total - offset * offset * count / (n - count), 0) + finest * finest + 1;

  if (MIN (count, n - count) < MIN_SIDE)
    return 0;
  return log (FLAT_SHARE * total / within) * sqrt (n - MIN_SIDE) / 1.2;
}

static void
find_gap (Histogram *self)
{
  double before = self->count[0], sum = self->sum[0];

  for (guint b = 1, first = 1; b < BINS; b++) {
    if (self->count[b] == 0)
      continue;
    if (b > first) {
      double left = surprise (self, before, first, b - first);
      double right = surprise (self, self->search->n - before, BINS - b, b - first);
      propose (self, (first + b) / 2.0,
               fmax (fmin (left, right), tightness (self, before, sum)) - GAP_PENALTY);
    }
    before += self->count[b];
    sum += self->sum[b];
    first = b + 1;
  }
}

ActValley
act_valley_find (const ActValleySearch *search)
{
  Histogram histogram = { search };

  if (fill (&histogram)) {
    find_gap (&histogram);
    find_dip (&histogram, BANDWIDTH, 0);
    find_dip (&histogram, BANDWIDTH / 2, FINE_PENALTY);
  }
  return histogram.best;
}
