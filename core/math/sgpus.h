/* Sparse Gaussian Process by Uniform Sampling: Tiger's thesis, section 3.4 and Algorithm 1. */
#pragma once
#include "core/math/gp.h"
G_BEGIN_DECLS

#define ACT_SGPUS_MIN_POINTS 3
#define ACT_SGPUS_MAX_POINTS 48

/* A mean and a variance function on [0, 1], sampled evenly from end to end. */
typedef struct {
  guint n, n_outputs;
  const double *means;     /* n x n_outputs by rows, at the support points i / (n - 1) */
  const double *variances; /* 2n - 1, all positive, at the support points and midway between */
} ActSgpusTarget;

/**
 * act_sgpus_fit:
 *
 * Finds a process with n support points whose posterior mean and variance follow @target on [0, 1],
 * at any scale and offset: a line within 1% of the spacing, a smooth width within 10%. A jump in
 * the variance is spread over about two support points. The process says nothing useful outside [0,
 * 1]. Its `outputs` are not points of the path, and rebuild it only if kept to full precision.
 *
 * Returns: (transfer full) (nullable): the process, or %NULL with %ACT_ERROR_NUMERIC
 */
ActGp *act_sgpus_fit (const ActSgpusTarget *target, GError **error);

/* What act_sgpus_fit() minimises, with its @gradient: equation 3.17, on the logarithms of the
 * variances. @parameters are the logarithms of the n noise variances and of the kernel's variance,
 * as multiples of the largest target variance. */
double act_sgpus_error (const ActSgpusTarget *target, const double *parameters, double *gradient);

G_END_DECLS
