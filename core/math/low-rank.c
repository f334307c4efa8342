/* A Cholesky factorisation with pivoting that stops early gives K = G' G, for an m x n matrix G.
 * That is Nystrom's approximation on the m pivots. With D the noise, V = G' G + D and A = I + G
 * D^-1 G', Woodbury's identity gives G V^-1 = A^-1 G D^-1 and det V = det A det D. */
#include "core/math/low-rank.h"
#include "core/base/vectorised.h"
#include "core/math/targets.h"
#include <math.h>
#include <string.h>

/* The factorisation stops when what it leaves of the variances, over the noise, sums to this. */
#define NEGLIGIBLE 1e-4

/* Past this share of the points, the exact calculation is as quick. */
#define MOST_RANK 0.4

typedef struct {
  const ActGpData *data;
  gsize n, m;
  double *precisions; /* D^-1 */
  guint *pivots;
  double *kernels; /* n x m: between each point and each pivot */
  double *g;       /* G */
  double *solved;  /* G V^-1 */
  double *weights; /* w = V^-1 (y - prior mean), a column for each output, then V^-1 1 */
} Work;

static void
work_clear (Work *self)
{
  g_free (self->precisions);
  g_free (self->pivots);
  g_free (self->kernels);
  g_free (self->g);
  g_free (self->solved);
  g_free (self->weights);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Work, work_clear)

static const double *
get_point (const Work *self, gsize i)
{
  return self->data->inputs + i * self->data->kernel.dims;
}

/* Adds a row of G, as a column of @rows, at the point that has most variance @left.
 *
 * Returns: the sum of what is then left, over the noise */
ACT_VECTORISED static double
add_pivot (Work *self, double *rows, double *left)
{
  gsize n = self->n, m = self->m++, pivot = 0;
  double *kernel = self->kernels + m * n, *row = rows + m * n;

  for (gsize i = 0; i < n; i++)
    pivot = left[i] > left[pivot] ? i : pivot;
  self->pivots[m] = (guint) pivot;
  act_kernel_column (&self->data->kernel, self->data->inputs, n, get_point (self, pivot), kernel);
  memcpy (row, kernel, n * sizeof *row);
  for (gsize a = 0; a < m; a++)
    act_add_scaled (n, -rows[a * n + pivot], rows + a * n, row);

  double scale = 1 / sqrt (left[pivot]);
  for (gsize i = 0; i < n; i++) {
    row[i] *= scale;
    left[i] -= row[i] * row[i];
  }
  return act_inner (n, left, self->precisions);
}

static gboolean
factorise (Work *self, gsize most)
{
  gsize n = self->n;
  g_autofree double *rows = g_new (double, n *most), *left = g_new (double, n);

  for (gsize i = 0; i < n; i++) {
    left[i] = self->data->kernel.variance;
    self->precisions[i] = 1 / (self->data->noise[i] + ACT_GP_JITTER * left[i]);
  }
  while (!(add_pivot (self, rows, left) < NEGLIGIBLE))
    if (self->m == most)
      return FALSE;

  self->g = g_new (double, n * self->m);
  self->solved = g_new (double, n * self->m);
  for (gsize i = 0; i < n; i++)
    for (gsize a = 0; a < self->m; a++) {
      self->g[i * self->m + a] = rows[a * n + i];
      self->solved[i * self->m + a] = rows[a * n + i] * self->precisions[i];
    }
  return TRUE;
}

/* Turns `solved` from G D^-1 into G V^-1. Returns: log det V, or NaN */
static double
solve (Work *self)
{
  gsize n = self->n, m = self->m;
  g_autofree double *a = g_new0 (double, m *m);
  double sum = 0;

  for (gsize i = 0; i < m; i++)
    a[i * m + i] = 1;
  act_add_outer_products (m, n, m, 1, self->g, self->solved, a);
  if (!act_cholesky_factor (m, a))
    return NAN;
  act_cholesky_solve (m, a, n, self->solved);
  for (gsize i = 0; i < n; i++)
    sum += (i < m ? 2 * log (a[i * m + i]) : 0) - log (self->precisions[i]);
  return sum;
}

/* @product = @matrix @v, for an m x n matrix */
static void
multiply (const Work *self, const double *matrix, const double *v, double *product)
{
  memset (product, 0, self->m * sizeof *product);
  for (gsize i = 0; i < self->n; i++)
    act_add_scaled (self->m, v[i], matrix + i * self->m, product);
}

/* V^-1 v = D^-1 (v - G' G V^-1 v), in place */
static void
apply_inverse (const Work *self, double *v)
{
  g_autofree double *u = g_new (double, self->m);

  multiply (self, self->solved, v, u);
  for (gsize i = 0; i < self->n; i++)
    v[i] = self->precisions[i] * (v[i] - act_inner (self->m, self->g + i * self->m, u));
}

/* Returns: the sum of (y - prior mean)' w, as |G w|^2 + w' D w, in which nothing cancels */
static double
solve_weights (Work *self)
{
  gsize n = self->n, outputs = self->data->n_outputs;
  g_autofree double *u = g_new (double, self->m);
  double sum = 0;

  act_gp_fill_targets (self->data, self->weights);
  for (gsize d = 0; d <= outputs; d++)
    apply_inverse (self, self->weights + d * n);
  for (gsize d = 0; d < outputs; d++) {
    double *w = self->weights + d * n;

    act_gp_remove_mean (self->data, self->weights, d);
    multiply (self, self->g, w, u);
    sum += act_inner (self->m, u, u);
    for (gsize i = 0; i < n; i++)
      sum += w[i] * w[i] / self->precisions[i];
  }
  return sum;
}

/* Turns `solved` into G Q, where Q sums w w' - V^-1 over the outputs.
 *
 * Returns: the derivative in the logarithm of the noise, trace (Q noise) / 2 */
static double
weigh_outputs (Work *self)
{
  gsize n = self->n, m = self->m, outputs = self->data->n_outputs;
  g_autofree double *u = g_new (double, m *outputs);
  double sum = 0;

  for (gsize d = 0; d < outputs; d++)
    multiply (self, self->g, self->weights + d * n, u + d * m);
  for (gsize i = 0; i < n; i++) {
    double *column = self->solved + i * m;
    double q =
        (double) outputs * self->precisions[i] * (act_inner (m, self->g + i * m, column) - 1);

    for (gsize a = 0; a < m; a++)
      column[a] *= -(double) outputs;
    for (gsize d = 0; d < outputs; d++) {
      act_add_scaled (m, self->weights[d * n + i], u + d * m, column);
      q += self->weights[d * n + i] * self->weights[d * n + i];
    }
    sum += q * self->data->noise[i];
  }
  return sum / 2;
}

/* With L' the pivots' columns of G, and B = L' \ G, the derivative in a parameter is the sum of
 * B Q times that of the kernel to the pivots, less half of B Q B' times that among them. */
static void
add_kernel_gradient (Work *self, double *gradient)
{
  gsize n = self->n, m = self->m;
  g_autofree double *root = g_new (double, m *m), *among = g_new0 (double, m *m);
  g_autofree double *shares = g_new (double, n);

  for (gsize a = 0; a < m; a++)
    for (gsize b = 0; b < m; b++)
      root[a * m + b] = self->g[self->pivots[b] * m + a];
  act_cholesky_finish_solving (m, root, n, self->g);
  act_cholesky_finish_solving (m, root, n, self->solved);
  act_add_outer_products (m, n, m, 0.5, self->solved, self->g, among);
  for (gsize a = 0; a < m; a++) {
    for (gsize b = 0; b < m; b++)
      self->solved[self->pivots[b] * m + a] -= among[b * m + a];
    for (gsize i = 0; i < n; i++)
      shares[i] = self->solved[i * m + a] * self->kernels[a * n + i];
    act_kernel_add_gradient (&self->data->kernel, self->data->inputs, n,
                             get_point (self, self->pivots[a]), shares, gradient);
  }
}

gboolean
act_low_rank_log_likelihood (const ActGpData *data, double *value, double *gradient)
{
  gsize n = data->n, most = (gsize) (MOST_RANK * (double) n) + 1;
  gsize last = 1 + act_kernel_shape_size (&data->kernel);
  g_auto (Work) self = { data,
                         n,
                         .precisions = g_new (double, n),
                         .pivots = g_new (guint, most),
                         .kernels = g_new (double, n *most),
                         .weights = g_new (double, n *(data->n_outputs + 1)) };

  if (!factorise (&self, most))
    return FALSE;

  double log_determinant = solve (&self);
  if (!isfinite (log_determinant))
    return FALSE;
  *value =
      -0.5
      * (solve_weights (&self) + data->n_outputs * (log_determinant + data->n * log (2 * G_PI)));
  memset (gradient, 0, last * sizeof *gradient);
  gradient[last] = weigh_outputs (&self);
  add_kernel_gradient (&self, gradient);
  return TRUE;
}
