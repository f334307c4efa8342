/* Gaussian-process regression: Tiger's thesis, sections 2.3 and 3.3.
 *
 * Outputs are independent, and share one kernel and one noise. Each has a constant prior mean,
 * which is the one of greatest likelihood. Points are always given by rows. */
#pragma once
#include "core/math/gaussian.h"
#include "core/math/kernel.h"
G_BEGIN_DECLS

/* The cost is cubic in the number of points; this many take about a second. */
#define ACT_GP_MAX_POINTS 4096

/* This share of the kernel's variance is added to all noise, so that points may coincide. */
#define ACT_GP_JITTER 1e-10

/* All that defines a process. The same data give the same process, bit for bit. */
typedef struct {
  ActKernel kernel;
  guint n, n_outputs;
  const double *inputs;  /* n x kernel.dims */
  const double *outputs; /* n x n_outputs */
  const double *noise;   /* n variances */
} ActGpData;

/* Immutable. Any thread may use one. */
typedef struct _ActGp ActGp;

/* Returns: (transfer full) (nullable): a process with its own copy of @data, or %NULL with
 * %ACT_ERROR_NUMERIC if there are no points, too many, or numbers that cannot be used */
ActGp *act_gp_new (const ActGpData *data, GError **error);
void act_gp_free (ActGp *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActGp, act_gp_free)

/* Like act_gp_new(), but with the kernel and a common factor on the noise that maximise the
 * marginal likelihood. The search is local, and starts from @data. */
ActGp *act_gp_new_optimised (const ActGpData *data, GError **error);

/* Returns: (transfer none): what rebuilds the process */
const ActGpData *act_gp_get_data (const ActGp *self);

/* The posterior at @m @points (equations 2.6 and 2.7): @means is m x n_outputs, and @variances,
 * which leave out the noise, are m. Either may be %NULL; means alone are cheaper. */
void act_gp_predict (const ActGp *self, guint m, const double *points, double *means,
                     double *variances);

/* The posterior of each output at @x, as @moments of the given @weight. Processes are combined
 * (equations 3.8 and 3.9) and fused (3.10 and 3.11) by doing so to these, point by point. */
void act_gp_moments (const ActGp *self, const double *x, double weight, ActMoments *moments);

/* The log marginal likelihood (equation 2.13), summed over the outputs. Unless %NULL, @gradient
 * gets its derivatives in the free parameters of act_kernel_moved(), and last in the logarithm of a
 * factor on the noise. */
double act_gp_log_likelihood (const ActGp *self, double *gradient);

/* Draws one function from the posterior, and writes its m x n_outputs @values at @m @points.
 *
 * Returns: %FALSE with %ACT_ERROR_NUMERIC if the points are too many or not finite */
gboolean act_gp_sample (const ActGp *self, guint m, const double *points, GRand *random,
                        double *values, GError **error);

G_END_DECLS
