/* The test for two modes in one dimension. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

typedef struct {
  guint n;
  const double *values, *weights;
  double resolution; /* values that differ by less are as good as equal */
  double from, to;   /* where a valley may lie */
} ActValleySearch;

typedef struct {
  double at;
  double depth; /* in standard errors below the lower of the peaks beside it; 0 if there is none */
} ActValley;

/* The most significant dip in the density of the values. A flat density has none, however wide,
 * where a mixture of Gaussians would cut it up. */
ActValley act_valley_find (const ActValleySearch *search);

G_END_DECLS
