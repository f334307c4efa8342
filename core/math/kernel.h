/* The squared-exponential kernel, k (a, b) = variance exp (-d' W d / 2) with d = a - b:
 * Tiger's thesis, equation 2.9. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

/* What W is, and what `shape` holds for it. */
typedef enum {
  ACT_KERNEL_ISOTROPIC, /* 2.10: one length scale */
  ACT_KERNEL_DIAGONAL,  /* 2.11: a length scale for each dimension */
  ACT_KERNEL_FULL,      /* 2.12: those lengths L, then by rows the part below the diagonal of a unit
                         * lower triangle S, where W = (S / L)' (S / L); zeros give the diagonal form */
} ActKernelForm;

typedef struct {
  ActKernelForm form;
  guint dims;
  double variance;
  const double *shape; /* not owned */
} ActKernel;

/* How many numbers `shape` holds. */
guint act_kernel_shape_size (const ActKernel *self);

double act_kernel_between (const ActKernel *self, const double *a, const double *b);

/* Fills @column with the kernel between @x and each of @n @points, which are given by rows. */
void act_kernel_column (const ActKernel *self, const double *points, guint n, const double *x,
                        double *column);

/* The kernel after a step in its free parameters: the logarithms of the variance and the lengths,
 * then the rest of the shape. @step has 1 + act_kernel_shape_size() elements, free of units.
 *
 * Returns: a kernel that keeps its shape in @shape */
ActKernel act_kernel_moved (const ActKernel *self, const double *step, double *shape);

/* Adds to @gradient that of a weighted sum of act_kernel_column(), in the free parameters. @shares
 * are the @n terms of the sum: each weight times its kernel. */
void act_kernel_add_gradient (const ActKernel *self, const double *points, guint n, const double *x,
                              const double *shares, double *gradient);

G_END_DECLS
