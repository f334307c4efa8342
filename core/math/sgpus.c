/* Three things differ from Algorithm 1, so that it holds for thin, long and bent paths.
 * - The variance is matched by ratio, so that narrow stretches count as much as wide ones.
 * - The length scale alone decides how the mean runs between support points, so it is set for the
 *   mean's sake. The kernel's variance, which the thesis leaves fixed, is optimised in its place.
 * - The mean is fitted at the midpoints too. Interpolation would swing widely near the ends.
 *
 * Matrices are column-major. The n support points are the even ones of m = 2n - 1 samples. */
#include "core/math/sgpus.h"
#include "core/base/error.h"
#include "core/math/linear.h"
#include "core/math/minimise.h"
#include <math.h>

#define MAX_SAMPLES (2 * ACT_SGPUS_MAX_POINTS - 1)

/* The root of the thesis's lambda. It keeps half the digits of a double for the mean. */
#define RIDGE 1e-7

/* The kernel's variance starts this far above the widest target, which it has to exceed. */
#define HEADROOM 2.0

/* The search ends when a step gains less than an error of 1% in every width would cost. */
#define TOLERANCE_PER_SAMPLE (0.5 * 0.02 * 0.02)
#define MAX_STEPS 30

typedef struct {
  gsize n, m;
  double length;                   /* in spacings of the support points */
  double unit;                     /* the largest target variance */
  double log_target[MAX_SAMPLES];  /* in that unit */
  double correlation[MAX_SAMPLES]; /* by distance in samples */
} Grid;

/* Under two spacings a straight line ripples, and far over two a corner is cut. A few points are
 * all near an end, and need a longer scale to hold a line. */
static double
choose_length (gsize n)
{
  return 2.0 + 4.0 / (double) (n - 1);
}

static void
grid_init (Grid *self, const ActSgpusTarget *target)
{
  gsize n = target->n;

  *self = (Grid){ .n = n, .m = 2 * n - 1, .length = choose_length (n) };
  for (gsize j = 0; j < self->m; j++)
    self->unit = MAX (self->unit, target->variances[j]);

  ActKernel kernel = { ACT_KERNEL_ISOTROPIC, 1, 1.0, &self->length };
  for (gsize j = 0; j < self->m; j++) {
    self->log_target[j] = log (target->variances[j] / self->unit);
    self->correlation[j] =
        act_kernel_between (&kernel, &(double){ 0.5 * (double) j }, &(double){ 0 });
  }
}

/* Between support point @i and sample @j. */
static inline double
correlation (const Grid *self, gsize i, gsize j)
{
  return self->correlation[2 * i > j ? 2 * i - j : j - 2 * i];
}

/* Fills the n x m matrix W = (C + diag (@ratios)) \ C*, where C holds correlations, and @ratios are
 * the noise over the kernel's variance. Column j weighs the support points for sample j. */
static gboolean
solve_influence (const Grid *self, const double *ratios, double *w)
{
  gsize n = self->n;
  double factor[n * n];

  for (gsize j = 0; j < self->m; j++)
    for (gsize i = 0; i < n; i++)
      w[j * n + i] = correlation (self, i, j);
  for (gsize j = 0; j < n; j++) {
    memcpy (factor + j * n, w + 2 * j * n, n * sizeof (double));
    factor[j * n + j] += ratios[j] + ACT_GP_JITTER;
  }
  if (!act_cholesky_factor (n, factor))
    return FALSE;
  act_cholesky_solve (n, factor, self->m, w);
  return TRUE;
}

/* Sample j has the variance s v, where s is the kernel's and v = 1 - c*' w. Its logarithm changes
 * with that of noise i by ratio (i) w (i)^2 / v (equation 3.20). Scaling s and all the noise scales
 * it alike, so the derivatives sum to one, which gives the last. */
static double
variance_error (const double *parameters, double *gradient, gconstpointer data)
{
  const Grid *self = data;
  gsize n = self->n;
  double ratios[n], w[n * self->m], error = 0.0, residuals = 0.0;

  for (gsize i = 0; i < n; i++)
    ratios[i] = exp (parameters[i] - parameters[n]);
  if (!solve_influence (self, ratios, w))
    return INFINITY;

  memset (gradient, 0, n * sizeof (double));
  for (gsize j = 0; j < self->m; j++) {
    double v = 1.0;
    for (gsize i = 0; i < n; i++)
      v -= correlation (self, i, j) * w[j * n + i];
    double residual = parameters[n] + log (v) - self->log_target[j], pull = residual / v;
    for (gsize i = 0; i < n; i++)
      gradient[i] += pull * ratios[i] * w[j * n + i] * w[j * n + i];
    residuals += residual;
    error += 0.5 * residual * residual;
  }
  gradient[n] = residuals - act_sum (n, gradient);
  return error;
}

double
act_sgpus_error (const ActSgpusTarget *target, const double *parameters, double *gradient)
{
  g_return_val_if_fail (target->n >= ACT_SGPUS_MIN_POINTS && target->n <= ACT_SGPUS_MAX_POINTS,
                        NAN);
  Grid grid;
  grid_init (&grid, target);
  return variance_error (parameters, gradient, &grid);
}

/* On an endless grid the posterior averages the noise of pi / cutoff points, where the cutoff is
 * the frequency at which the kernel's spectrum sinks below the noise. An end stands nearly alone.
 */
static void
guess_parameters (const Grid *self, double *parameters)
{
  for (gsize i = 0; i < self->n; i++) {
    double log_target = self->log_target[2 * i];
    double cutoff = sqrt (2.0 * (log (HEADROOM * self->length) - log_target)) / self->length;
    gboolean is_end = i == 0 || i == self->n - 1;
    parameters[i] = log_target + log (is_end ? 1.3 : G_PI / cutoff);
  }
  parameters[self->n] = log (HEADROOM);
}

/* Fills the m @samples of an output, taken from its first value. Midpoints lie on the cubic through
 * the four nearest support points, or at an end on the parabola through three. */
static void
sample_mean (const ActSgpusTarget *target, gsize output, double *samples)
{
  gsize n = target->n, last = 2 * n - 2;
  const double *means = target->means + output;

  for (gsize i = 0; i < n; i++)
    samples[2 * i] = means[i * target->n_outputs] - means[0];
  for (gsize j = 3; j + 3 <= last; j += 2)
    samples[j] = (9.0 * (samples[j - 1] + samples[j + 1]) - samples[j - 3] - samples[j + 3]) / 16.0;
  samples[1] = (3.0 * samples[0] + 6.0 * samples[2] - samples[4]) / 8.0;
  samples[last - 1] = (3.0 * samples[last] + 6.0 * samples[last - 2] - samples[last - 4]) / 8.0;
}

/* A posterior mean is a constant plus kernels whose weights sum to zero. So column 0 of the
 * (m + n) x n @basis is constant, and column i is kernel i less kernel i - 1, above its ridge. */
static void
fill_basis (const Grid *self, double *basis)
{
  for (gsize i = 0; i < self->n; i++) {
    double *column = basis + i * (self->m + self->n);
    for (gsize j = 0; j < self->m; j++)
      column[j] = i == 0 ? 1.0 : correlation (self, i, j) - correlation (self, i - 1, j);
    column[self->m + i] = RIDGE;
  }
}

/* The output at support point @i that gives the mean with these @coefficients of the basis:
 * y = constant + (C + diag (ratios)) weights, which is equation 3.25. */
static double
output_at (const Grid *self, const double *coefficients, gsize i, double ratio)
{
  double y = coefficients[0];
  for (gsize k = 0; k < self->n; k++) {
    double weight = (k > 0 ? coefficients[k] : 0.0) - (k + 1 < self->n ? coefficients[k + 1] : 0.0);
    y += weight * (correlation (self, k, 2 * i) + (k == i ? ratio + ACT_GP_JITTER : 0.0));
  }
  return y;
}

/* Returns: (transfer full): the outputs under which the posterior mean follows @target */
static double *
fit_outputs (const Grid *self, const ActSgpusTarget *target, const double *parameters)
{
  gsize n = self->n, rows = self->m + n, n_outputs = target->n_outputs;
  g_autofree double *basis = g_new0 (double, rows *n);
  g_autofree double *fits = g_new0 (double, rows *n_outputs);
  double *outputs = g_new (double, n *n_outputs);

  fill_basis (self, basis);
  for (gsize d = 0; d < n_outputs; d++)
    sample_mean (target, d, fits + d * rows);
  act_least_squares (rows, n, basis, n_outputs, fits);

  for (gsize i = 0; i < n; i++) {
    double ratio = exp (parameters[i] - parameters[n]);
    for (gsize d = 0; d < n_outputs; d++)
      outputs[i * n_outputs + d] = target->means[d] + output_at (self, fits + d * rows, i, ratio);
  }
  return outputs;
}

static ActGp *
build_process (const Grid *self, const ActSgpusTarget *target, const double *parameters,
               GError **error)
{
  double inputs[self->n], noise[self->n];
  double spacings = (double) (self->n - 1), length = self->length / spacings;
  g_autofree double *outputs = fit_outputs (self, target, parameters);

  for (gsize i = 0; i < self->n; i++) {
    inputs[i] = (double) i / spacings;
    noise[i] = self->unit * exp (parameters[i]);
  }
  ActKernel kernel = { ACT_KERNEL_ISOTROPIC, 1, self->unit * exp (parameters[self->n]), &length };
  return act_gp_new (&(ActGpData){ kernel, target->n, target->n_outputs, inputs, outputs, noise },
                     error);
}

ActGp *
act_sgpus_fit (const ActSgpusTarget *target, GError **error)
{
  g_return_val_if_fail (target->n >= ACT_SGPUS_MIN_POINTS && target->n <= ACT_SGPUS_MAX_POINTS,
                        NULL);
  Grid grid;
  double parameters[ACT_SGPUS_MAX_POINTS + 1];

  grid_init (&grid, target);
  guess_parameters (&grid, parameters);
  ActProblem problem = { target->n + 1, variance_error, &grid, MAX_STEPS,
                         TOLERANCE_PER_SAMPLE * (double) grid.m };
  if (!isfinite (act_minimise (&problem, parameters))) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_NUMERIC,
                 "a sparse Gaussian process needs positive, finite variances to match");
    return NULL;
  }
  return build_process (&grid, target, parameters, error);
}
