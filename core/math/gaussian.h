/* Combining and fusion of Gaussians: Tiger's thesis, sections 3.1 and 3.2. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

/* A Gaussian and the evidence for it. All zeros stands for no evidence, to accumulate into. */
typedef struct {
  double weight, mean, variance;
} ActMoments;

/* The moments of two populations taken together (equations 3.5 and 3.6), for models of the same
 * stretch. Written with the difference of the means, so that a far origin costs no precision. */
static inline ActMoments
act_moments_combine (ActMoments a, ActMoments b)
{
  double weight = a.weight + b.weight;
  if (a.weight <= 0.0)
    return b;

  double share = b.weight / weight, gap = b.mean - a.mean;
  return (ActMoments){ weight, a.mean + share * gap,
                       (1.0 - share) * (a.variance + share * gap * gap) + share * b.variance };
}

/* The precision-weighted mean of two estimates (equations 3.10 and 3.11), for models of
 * neighbouring stretches. Dividing the variance by the weight gives equation 3.1. At most one of
 * the variances may be zero. */
static inline ActMoments
act_moments_fuse (ActMoments a, ActMoments b)
{
  if (a.weight <= 0.0 || b.weight <= 0.0)
    return a.weight <= 0.0 ? b : a;

  double weight = a.weight + b.weight;
  double total = a.weight * b.variance + b.weight * a.variance;
  return (ActMoments){ weight, a.mean + b.weight * a.variance / total * (b.mean - a.mean),
                       weight * a.variance * (b.variance / total) };
}

G_END_DECLS
