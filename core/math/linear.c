#include "core/math/linear.h"
#include <cblas.h>
#include <lapacke.h>
#include <math.h>

/* Builds of OpenBLAS without threads share their buffers, and silently go wrong if two threads
 * call them at once. */
static GMutexLocker *
lock_if_serial (void)
{
  static GMutex mutex;
  return openblas_get_parallel () == 0 ? g_mutex_locker_new (&mutex) : NULL;
}

#define HOLD_BLAS G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = lock_if_serial ()

gboolean
act_cholesky_factor (guint n, double *a)
{
  HOLD_BLAS;
  if (LAPACKE_dpotrf_work (LAPACK_COL_MAJOR, 'L', (int) n, a, (int) n) != 0)
    return FALSE;

  /* OpenBLAS lets NaN and infinity through. */
  for (gsize i = 0; i < n; i++)
    if (!isfinite (a[i * n + i]))
      return FALSE;
  return TRUE;
}

void
act_cholesky_solve (guint n, const double *factor, guint columns, double *b)
{
  HOLD_BLAS;
  LAPACKE_dpotrs_work (LAPACK_COL_MAJOR, 'L', (int) n, (int) columns, factor, (int) n, b, (int) n);
}

static void
solve_triangle (guint n, const double *factor, enum CBLAS_TRANSPOSE how, guint columns, double *b)
{
  HOLD_BLAS;
  cblas_dtrsm (CblasColMajor, CblasLeft, CblasLower, how, CblasNonUnit, (int) n, (int) columns, 1.0,
               factor, (int) n, b, (int) n);
}

void
act_cholesky_whiten (guint n, const double *factor, guint columns, double *b)
{
  solve_triangle (n, factor, CblasNoTrans, columns, b);
}

void
act_cholesky_finish_solving (guint n, const double *factor, guint columns, double *b)
{
  solve_triangle (n, factor, CblasTrans, columns, b);
}

void
act_least_squares (guint rows, guint n, double *a, guint columns, double *b)
{
  /* The least workspace selects the unblocked QR, which is the faster at our sizes. */
  guint size = n + MAX (n, columns);
  g_autofree double *work = g_new (double, size);

  HOLD_BLAS;
  LAPACKE_dgels_work (LAPACK_COL_MAJOR, 'N', (int) rows, (int) n, (int) columns, a, (int) rows, b,
                      (int) rows, work, (int) size);
}

void
act_square_multiply (guint n, const double *a, gboolean transposed, guint columns, const double *x,
                     double *y)
{
  HOLD_BLAS;
  enum CBLAS_TRANSPOSE how = transposed ? CblasTrans : CblasNoTrans;
  if (columns == 1)
    cblas_dgemv (CblasColMajor, how, (int) n, (int) n, 1.0, a, (int) n, x, 1, 0.0, y, 1);
  else
    cblas_dgemm (CblasColMajor, how, CblasNoTrans, (int) n, (int) columns, (int) n, 1.0, a, (int) n,
                 x, (int) n, 0.0, y, (int) n);
}

void
act_add_outer_products (guint n, guint columns, guint stride, double factor, const double *x,
                        const double *y, double *sum)
{
  HOLD_BLAS;
  cblas_dgemm (CblasColMajor, CblasNoTrans, CblasTrans, (int) n, (int) n, (int) columns, factor, x,
               (int) stride, y, (int) stride, 1.0, sum, (int) n);
}

void
act_raise_eigenvalues (guint n, double *a, double least)
{
  gsize size = (gsize) n * n;
  g_autofree double *vectors = g_memdup2 (a, size * sizeof *a);
  g_autofree double *values = g_new (double, 4 * (gsize) n); /* and the workspace after them */

  HOLD_BLAS;
  LAPACKE_dsyev_work (LAPACK_COL_MAJOR, 'V', 'L', (int) n, vectors, (int) n, values, values + n,
                      3 * (int) n);
  memset (a, 0, size * sizeof *a);
  for (gsize k = 0; k < n; k++)
    for (gsize i = 0; i < n; i++)
      act_add_scaled (n, MAX (values[k], least) * vectors[k * n + i], vectors + k * n, a + i * n);
}
