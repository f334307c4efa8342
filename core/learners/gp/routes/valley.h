/* The test for two modes in one dimension. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

typedef struct {
  double at;
  double depth; /* in standard errors below the lower of the peaks beside it; 0 if there is none */
} ActValley;

/* The most significant dip, between @from and @to, in the density of @values. A flat density has
 * none, however wide, where a mixture of Gaussians would cut it up. */
ActValley act_valley_find (const double *values, guint n, double from, double to);

G_END_DECLS
