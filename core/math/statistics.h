/* Small statistics that the learners share. */
#pragma once
#include "core/base/compare.h"
#include <glib.h>
#include <math.h>
#include <stdlib.h>
G_BEGIN_DECLS

/* Sorts the @n @values, of which there must be one. */
static inline double
act_median (double *values, guint n)
{
  qsort (values, n, sizeof *values, act_compare_doubles);
  return values[n / 2];
}

/* Minus the log probability that a step takes @seconds, where a crawl would take @crawl. The share
 * @stops of all tracks wait an exponential time, for a mean of @dwell over all; the rest are held
 * up briefly if at all. */
static inline double
act_surprise_at_standing (double seconds, double crawl, double stops, double dwell)
{
  double stood = seconds - crawl, share = MIN (stops, 0.99);
  if (!(stood > 0))
    return 0;
  double waiting = dwell > 0 ? share * exp (-stood * share / dwell) : 0;
  return -log (waiting + (1 - share) * exp (-MIN (3 * (sqrt (seconds / crawl) - 1), 600)));
}

G_END_DECLS
