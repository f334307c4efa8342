#include "core/math/minimise.h"
#include "core/math/linear.h"
#include <math.h>
#include <string.h>

#define MEMORY 8             /* steps that inform the curvature */
#define MAX_HALVINGS 20      /* past a millionth of the step, only rounding is left */
#define MAX_MOVE 2.0         /* of one parameter in one step, as they are often exponents */
#define SUFFICIENT_GAIN 1e-4 /* Armijo's share of the gain that the slope promises */

typedef struct {
  double value;
  double *x, *gradient;
} Point;

/* The latest steps s and the changes y that they made to the gradient, oldest first. */
typedef struct {
  gsize n, count;
  double *s, *y;
} History;

static void
remember (History *self, const Point *from, const Point *to)
{
  gsize n = self->n;
  if (self->count == MEMORY) {
    self->count--;
    memmove (self->s, self->s + n, self->count * n * sizeof (double));
    memmove (self->y, self->y + n, self->count * n * sizeof (double));
  }

  double *s = self->s + self->count * n, *y = self->y + self->count * n;
  for (gsize i = 0; i < n; i++) {
    s[i] = to->x[i] - from->x[i];
    y[i] = to->gradient[i] - from->gradient[i];
  }
  /* Negative curvature would turn the next direction uphill. */
  self->count = act_inner (n, s, y) > 0.0 ? self->count + 1 : 0;
}

/* Multiplies @v by the inverse Hessian that the oldest @count steps imply: the two loops of
 * L-BFGS, as a recursion. */
static void
apply_inverse_hessian (const History *self, gsize count, double scale, double *v)
{
  gsize n = self->n;
  if (count == 0) {
    for (gsize i = 0; i < n; i++)
      v[i] *= scale;
    return;
  }

  const double *s = self->s + (count - 1) * n, *y = self->y + (count - 1) * n;
  double sy = act_inner (n, s, y), alpha = act_inner (n, s, v) / sy;
  act_add_scaled (n, -alpha, y, v);
  apply_inverse_hessian (self, count - 1, count == self->count ? sy / act_inner (n, y, y) : scale,
                         v);
  act_add_scaled (n, alpha - act_inner (n, y, v) / sy, s, v);
}

/* Steps from @from against @uphill. Returns: whether @to is a sufficiently lower point */
static gboolean
search_line (const ActProblem *problem, const Point *from, const double *uphill, Point *to)
{
  double slope = act_inner (problem->n, from->gradient, uphill), longest = MAX_MOVE;
  for (guint i = 0; i < problem->n; i++)
    longest = MAX (longest, fabs (uphill[i]));

  for (int halvings = 0; slope > 0.0 && halvings < MAX_HALVINGS; halvings++) {
    double step = ldexp (MAX_MOVE / longest, -halvings);
    memcpy (to->x, from->x, problem->n * sizeof (double));
    act_add_scaled (problem->n, -step, uphill, to->x);
    to->value = problem->objective (to->x, to->gradient, problem->data);
    if (to->value <= from->value - SUFFICIENT_GAIN * step * slope)
      return TRUE;
  }
  return FALSE;
}

double
act_minimise (const ActProblem *problem, double *x)
{
  gsize n = problem->n, bytes = n * sizeof (double);
  g_autofree double *work = g_new0 (double, (4 + 2 * MEMORY) * n);
  double *uphill = work;
  Point here = { .x = x, .gradient = work + n };
  Point next = { .x = work + 2 * n, .gradient = work + 3 * n };
  History history = { .n = n, .s = work + 4 * n, .y = work + (4 + MEMORY) * n };

  here.value = problem->objective (x, here.gradient, problem->data);
  for (guint step = 0; step < problem->max_steps && isfinite (here.value); step++) {
    memcpy (uphill, here.gradient, bytes);
    apply_inverse_hessian (&history, history.count, 1.0, uphill);
    if (!search_line (problem, &here, uphill, &next))
      break;

    double gain = here.value - next.value;
    remember (&history, &here, &next);
    memcpy (here.x, next.x, bytes);
    memcpy (here.gradient, next.gradient, bytes);
    here.value = next.value;
    if (gain < problem->tolerance)
      break;
  }
  return here.value;
}
