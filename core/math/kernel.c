#include "core/math/kernel.h"
#include <math.h>

/* exp() is several times slower where it underflows. */
#define LEAST_EXPONENT (-700.0)

static guint
count_lengths (const ActKernel *self)
{
  return self->form == ACT_KERNEL_ISOTROPIC ? 1 : self->dims;
}

static guint
length_index (const ActKernel *self, guint i)
{
  return self->form == ACT_KERNEL_ISOTROPIC ? 0 : i;
}

/* Where S (i, j) is in the shape, for j < i. */
static guint
shear_index (const ActKernel *self, guint i, guint j)
{
  return self->dims + i * (i - 1) / 2 + j;
}

static guint
count_shears_in_row (const ActKernel *self, guint i)
{
  return self->form == ACT_KERNEL_FULL ? i : 0;
}

/* u (i) = d (i) / L (i) */
static inline double
scaled (const ActKernel *self, const double *a, const double *b, guint i)
{
  return (a[i] - b[i]) / self->shape[length_index (self, i)];
}

/* z (i), where z = S u, so that d' W d = z' z. */
static inline double
whitened (const ActKernel *self, const double *a, const double *b, guint i)
{
  double z = scaled (self, a, b, i);
  for (guint j = 0; j < count_shears_in_row (self, i); j++)
    z += self->shape[shear_index (self, i, j)] * scaled (self, a, b, j);
  return z;
}

guint
act_kernel_shape_size (const ActKernel *self)
{
  return self->form == ACT_KERNEL_FULL ? self->dims * (self->dims + 1) / 2 : count_lengths (self);
}

static inline double
evaluate (const ActKernel *self, const double *a, const double *b)
{
  double exponent = 0.0;
  for (guint i = 0; i < self->dims; i++) {
    double z = whitened (self, a, b, i);
    exponent -= 0.5 * z * z;
  }
  return exponent < LEAST_EXPONENT ? 0.0 : self->variance * exp (exponent);
}

double
act_kernel_between (const ActKernel *self, const double *a, const double *b)
{
  return evaluate (self, a, b);
}

/* In one dimension all forms are the same. Given this, the compiler drops every inner loop. */
#define AS_LINE(self)                                                                              \
  (&(const ActKernel){ ACT_KERNEL_ISOTROPIC, 1, (self)->variance, (self)->shape })

void
act_kernel_column (const ActKernel *self, const double *points, guint n, const double *x,
                   double *column)
{
  for (gsize i = 0; i < n; i++)
    column[i] = self->dims == 1 ? evaluate (AS_LINE (self), points + i, x)
                                : evaluate (self, points + i * self->dims, x);
}

ActKernel
act_kernel_moved (const ActKernel *self, const double *step, double *shape)
{
  for (guint i = 0; i < act_kernel_shape_size (self); i++) {
    gboolean is_length = i < count_lengths (self);
    shape[i] = is_length ? self->shape[i] * exp (step[1 + i]) : self->shape[i] + step[1 + i];
  }
  return (ActKernel){ self->form, self->dims, self->variance * exp (step[0]), shape };
}

/* dk / d log L (j) = k sum z (i) S (i, j) u (j), and dk / dS (i, j) = -k z (i) u (j). */
static inline void
add_slopes (const ActKernel *self, const double *a, const double *b, double k,
            double *restrict gradient)
{
  double *by_shape = gradient + 1;

  gradient[0] += k;
  for (guint i = 0; i < self->dims; i++) {
    double kz = k * whitened (self, a, b, i);
    by_shape[length_index (self, i)] += kz * scaled (self, a, b, i);
    for (guint j = 0; j < count_shears_in_row (self, i); j++) {
      guint shear = shear_index (self, i, j);
      by_shape[j] += kz * self->shape[shear] * scaled (self, a, b, j);
      by_shape[shear] -= kz * scaled (self, a, b, j);
    }
  }
}

void
act_kernel_add_gradient (const ActKernel *self, const double *points, guint n, const double *x,
                         const double *shares, double *restrict gradient)
{
  for (gsize i = 0; i < n; i++)
    if (self->dims == 1)
      add_slopes (AS_LINE (self), points + i, x, shares[i], gradient);
    else
      add_slopes (self, points + i * self->dims, x, shares[i], gradient);
}
