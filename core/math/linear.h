/* The dense linear algebra that the learners need, on OpenBLAS and LAPACKE, safe on any
 * thread. Matrices are column-major without padding; of a symmetric one, the lower triangle counts.
 */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

/* Replaces the @n x @n matrix @a by L, where L L' = a.
 *
 * Returns: whether @a was positive definite */
gboolean act_cholesky_factor (guint n, double *a);

/* b = (L L') \ b, for the @n x @columns matrix @b. */
void act_cholesky_solve (guint n, const double *factor, guint columns, double *b);

/* b = L \ b, for the @n x @columns matrix @b. */
void act_cholesky_whiten (guint n, const double *factor, guint columns, double *b);

/* b = L' \ b, likewise: the other half of act_cholesky_solve(). */
void act_cholesky_finish_solving (guint n, const double *factor, guint columns, double *b);

/* Minimises |a x - b| for the @rows x @n matrix @a of full rank, which it destroys. Each x replaces
 * the first @n elements of its column in the @rows x @columns matrix @b. */
void act_least_squares (guint rows, guint n, double *a, guint columns, double *b);

/* y = a x, or a' x if @transposed, for the @n x @n matrix @a and the @n x @columns matrix @x. */
void act_square_multiply (guint n, const double *a, gboolean transposed, guint columns,
                          const double *x, double *y);

/* sum += factor x y', for @n x @columns matrices whose columns begin @stride elements apart. */
void act_add_outer_products (guint n, guint columns, guint stride, double factor, const double *x,
                             const double *y, double *sum);

/* Raises the eigenvalues of the symmetric @n x @n matrix @a to @least, and fills both triangles. */
void act_raise_eigenvalues (guint n, double *a, double least);

static inline double
act_inner (gsize n, const double *a, const double *b)
{
  double sum = 0.0;
  for (gsize i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}

static inline double
act_sum (gsize n, const double *v)
{
  double sum = 0.0;
  for (gsize i = 0; i < n; i++)
    sum += v[i];
  return sum;
}

/* sum += factor v */
static inline void
act_add_scaled (gsize n, double factor, const double *v, double *sum)
{
  for (gsize i = 0; i < n; i++)
    sum[i] += factor * v[i];
}

G_END_DECLS
