/* Throughout, V = K + diag (noise) = L L' is the covariance of the n observations. */
#include "core/math/gp.h"
#include "core/base/error.h"
#include "core/math/linear.h"
#include "core/math/low-rank.h"
#include "core/math/minimise.h"
#include "core/math/random.h"
#include "core/math/targets.h"
#include <string.h>

/* A thousandth of a nat is far below what tells two kernels apart. */
#define LIKELIHOOD_TOLERANCE 1e-3
#define MAX_OPTIMISER_STEPS 100

/* A posterior covariance is a difference, with more rounding in it than the prior has. */
#define SAMPLING_JITTER (100 * ACT_GP_JITTER)

struct _ActGp {
  ActGpData data;
  double *factor;     /* L */
  double *prior_mean; /* of each output */
  double *weights;    /* V \ (y - prior_mean), a column for each output, then V \ 1 */
  double storage[];
};

static gboolean
all_at_least (const double *values, gsize n, double least)
{
  for (gsize i = 0; i < n; i++)
    if (!isfinite (values[i]) || values[i] < least)
      return FALSE;
  return TRUE;
}

static gboolean
is_usable (const ActGpData *data)
{
  gsize n = data->n;
  return all_at_least (&data->kernel.variance, 1, G_MINDOUBLE)
         && all_at_least (data->kernel.shape, act_kernel_shape_size (&data->kernel), -G_MAXDOUBLE)
         && all_at_least (data->inputs, n * data->kernel.dims, -G_MAXDOUBLE)
         && all_at_least (data->outputs, n * data->n_outputs, -G_MAXDOUBLE)
         && all_at_least (data->noise, n, 0.0);
}

static gboolean
check_size (guint n, GError **error)
{
  if (n >= 1 && n <= ACT_GP_MAX_POINTS)
    return TRUE;
  g_set_error (error, ACT_ERROR, ACT_ERROR_NUMERIC,
               "a Gaussian process takes 1 to %d points, not %u", ACT_GP_MAX_POINTS, n);
  return FALSE;
}

static gboolean
check_data (const ActGpData *data, GError **error)
{
  if (!check_size (data->n, error))
    return FALSE;
  if (is_usable (data))
    return TRUE;
  g_set_error (error, ACT_ERROR, ACT_ERROR_NUMERIC,
               "a Gaussian process needs finite numbers, and no negative variance");
  return FALSE;
}

static gboolean
factorise (guint n, double *covariance, GError **error)
{
  if (act_cholesky_factor (n, covariance))
    return TRUE;
  g_set_error (error, ACT_ERROR, ACT_ERROR_NUMERIC,
               "the covariance of %u points of a Gaussian process is not positive definite", n);
  return FALSE;
}

static const double *
store (double **cursor, const double *values, gsize n)
{
  *cursor += n;
  return memcpy (*cursor - n, values, n * sizeof (double));
}

static ActGp *
allocate (const ActGpData *data)
{
  gsize n = data->n, dims = data->kernel.dims, outputs = data->n_outputs;
  gsize shape = act_kernel_shape_size (&data->kernel);
  gsize size = shape + n * (dims + outputs + 1) + n * n + outputs + n * (outputs + 1);
  ActGp *self = g_malloc0 (sizeof (ActGp) + size * sizeof (double));
  double *cursor = self->storage;

  self->data = *data;
  self->data.kernel.shape = store (&cursor, data->kernel.shape, shape);
  self->data.inputs = store (&cursor, data->inputs, n * dims);
  self->data.outputs = store (&cursor, data->outputs, n * outputs);
  self->data.noise = store (&cursor, data->noise, n);
  self->factor = cursor;
  self->prior_mean = self->factor + n * n;
  self->weights = self->prior_mean + outputs;
  return self;
}

/* The lower triangle of the kernel among @n @points, with a share @jitter more on the diagonal. */
static void
fill_prior (const ActKernel *kernel, gsize n, const double *points, double jitter, double *matrix)
{
  for (gsize j = 0; j < n; j++) {
    const double *x = points + j * kernel->dims;
    act_kernel_column (kernel, x, n - j, x, matrix + j * n + j);
    matrix[j * n + j] += jitter * kernel->variance;
  }
}

static void
solve_weights (ActGp *self)
{
  act_gp_fill_targets (&self->data, self->weights);
  act_cholesky_solve (self->data.n, self->factor, self->data.n_outputs + 1, self->weights);
  for (gsize d = 0; d < self->data.n_outputs; d++)
    self->prior_mean[d] = act_gp_remove_mean (&self->data, self->weights, d);
}

ActGp *
act_gp_new (const ActGpData *data, GError **error)
{
  if (!check_data (data, error))
    return NULL;

  g_autoptr (ActGp) self = allocate (data);
  fill_prior (&data->kernel, data->n, data->inputs, ACT_GP_JITTER, self->factor);
  for (gsize i = 0; i < data->n; i++)
    self->factor[i * data->n + i] += data->noise[i];
  if (!factorise (data->n, self->factor, error))
    return NULL;

  solve_weights (self);
  return g_steal_pointer (&self);
}

void
act_gp_free (ActGp *self)
{
  g_free (self);
}

const ActGpData *
act_gp_get_data (const ActGp *self)
{
  return &self->data;
}

/* Returns: (transfer full): K*, the n x @m kernel between the inputs and @points */
static double *
cross_covariance (const ActGp *self, gsize m, const double *points)
{
  const ActGpData *data = &self->data;
  double *cross = g_new (double, m * data->n);
  for (gsize j = 0; j < m; j++)
    act_kernel_column (&data->kernel, data->inputs, data->n, points + j * data->kernel.dims,
                       cross + j * data->n);
  return cross;
}

/* mean = prior_mean + k*' weights, and variance = k (x, x) - |L \ k*|^2 */
void
act_gp_predict (const ActGp *self, guint m, const double *points, double *means, double *variances)
{
  gsize n = self->data.n, outputs = self->data.n_outputs;
  g_autofree double *cross = cross_covariance (self, m, points);

  for (gsize j = 0; means && j < m; j++)
    for (gsize d = 0; d < outputs; d++)
      means[j * outputs + d] =
          self->prior_mean[d] + act_inner (n, cross + j * n, self->weights + d * n);
  if (!variances)
    return;

  act_cholesky_whiten (n, self->factor, m, cross);
  for (gsize j = 0; j < m; j++) {
    double variance = self->data.kernel.variance - act_inner (n, cross + j * n, cross + j * n);
    variances[j] = variance < 0.0 ? 0.0 : variance; /* absorbs rounding, but lets a NaN show */
  }
}

void
act_gp_moments (const ActGp *self, const double *x, double weight, ActMoments *moments)
{
  g_autofree double *means = g_new0 (double, self->data.n_outputs);
  double variance = 0.0;

  act_gp_predict (self, 1, x, means, &variance);
  for (guint d = 0; d < self->data.n_outputs; d++)
    moments[d] = (ActMoments){ weight, means[d], variance };
}

/* The derivative in a parameter p is trace (Q dV/dp) / 2, where Q sums w w' - inverse (V) over the
 * outputs. The prior mean is at its optimum, so its own movement adds nothing. */
static void
fill_likelihood_gradient (const ActGp *self, double *gradient)
{
  const ActGpData *data = &self->data;
  gsize n = data->n, dims = data->kernel.dims, last = 1 + act_kernel_shape_size (&data->kernel);
  g_autofree double *q = g_new0 (double, n *n), *shares = g_new (double, n);

  for (gsize i = 0; i < n; i++)
    q[i * n + i] = -(double) data->n_outputs;
  act_cholesky_solve (n, self->factor, n, q);

  memset (gradient, 0, (last + 1) * sizeof (double));
  for (gsize j = 0; j < n; j++) {
    const double *x = data->inputs + j * dims;
    double *column = q + j * n;
    for (gsize d = 0; d < data->n_outputs; d++)
      act_add_scaled (n, self->weights[d * n + j], self->weights + d * n, column);
    act_kernel_column (&data->kernel, x + dims, n - j - 1, x, shares);
    for (gsize i = j + 1; i < n; i++)
      shares[i - j - 1] *= column[i];
    act_kernel_add_gradient (&data->kernel, x + dims, n - j - 1, x, shares, gradient);
    gradient[0] += 0.5 * column[j] * data->kernel.variance * (1.0 + ACT_GP_JITTER);
    gradient[last] += 0.5 * column[j] * data->noise[j];
  }
}

double
act_gp_log_likelihood (const ActGp *self, double *gradient)
{
  gsize n = self->data.n, outputs = self->data.n_outputs;
  double sum = 0.0;

  for (gsize i = 0; i < n; i++) {
    for (gsize d = 0; d < outputs; d++)
      sum += (self->data.outputs[i * outputs + d] - self->prior_mean[d]) * self->weights[d * n + i];
    sum += (double) outputs * (2.0 * log (self->factor[i * n + i]) + log (2.0 * G_PI));
  }
  if (gradient)
    fill_likelihood_gradient (self, gradient);
  return -0.5 * sum;
}

/* @step is in the parameters of the likelihood's gradient. @numbers gets the noise, then the shape.
 */
static ActGpData
move (const ActGpData *start, const double *step, double **numbers)
{
  gsize size = act_kernel_shape_size (&start->kernel);
  ActGpData moved = *start;

  moved.noise = *numbers = g_new0 (double, start->n + size);
  act_add_scaled (start->n, exp (step[1 + size]), start->noise, *numbers);
  moved.kernel = act_kernel_moved (&start->kernel, step, *numbers + start->n);
  return moved;
}

static double
negative_log_likelihood (const double *step, double *gradient, gconstpointer start)
{
  g_autofree double *numbers = NULL;
  ActGpData moved = move (start, step, &numbers);
  double value;

  if (!check_data (&moved, NULL))
    return INFINITY;
  if (!act_low_rank_log_likelihood (&moved, &value, gradient)) {
    g_autoptr (ActGp) exact = act_gp_new (&moved, NULL);
    if (!exact)
      return INFINITY;
    value = act_gp_log_likelihood (exact, gradient);
  }
  for (guint i = 0; i < 2 + act_kernel_shape_size (&moved.kernel); i++)
    gradient[i] = -gradient[i];
  return -value;
}

ActGp *
act_gp_new_optimised (const ActGpData *data, GError **error)
{
  ActProblem problem = { 2 + act_kernel_shape_size (&data->kernel), negative_log_likelihood, data,
                         MAX_OPTIMISER_STEPS, LIKELIHOOD_TOLERANCE };
  g_autofree double *step = g_new0 (double, problem.n), *numbers = NULL;

  act_minimise (&problem, step);
  ActGpData best = move (data, step, &numbers);
  return act_gp_new (&best, error);
}

/* Returns: (transfer full): the lower triangle of K** - (L \ K*)' (L \ K*) */
static double *
posterior_covariance (const ActGp *self, gsize m, const double *points)
{
  gsize n = self->data.n;
  g_autofree double *cross = cross_covariance (self, m, points);
  double *covariance = g_new0 (double, m *m);

  act_cholesky_whiten (n, self->factor, m, cross);
  fill_prior (&self->data.kernel, m, points, SAMPLING_JITTER, covariance);
  for (gsize j = 0; j < m; j++)
    for (gsize i = j; i < m; i++)
      covariance[j * m + i] -= act_inner (n, cross + i * n, cross + j * n);
  return covariance;
}

gboolean
act_gp_sample (const ActGp *self, guint m, const double *points, GRand *random, double *values,
               GError **error)
{
  if (!check_size (m, error))
    return FALSE;
  g_autofree double *root = posterior_covariance (self, m, points);
  if (!factorise (m, root, error))
    return FALSE;

  gsize outputs = self->data.n_outputs;
  act_gp_predict (self, m, points, values, NULL);
  for (gsize d = 0; d < outputs; d++)
    for (gsize j = 0; j < m; j++) {
      double z = act_random_normal (random);
      for (gsize i = j; i < m; i++)
        values[i * outputs + d] += root[j * m + i] * z;
    }
  return TRUE;
}
