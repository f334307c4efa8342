#include "core/math/minimise.h"
#include <math.h>

static double
rosenbrock (const double *x, double *gradient, gconstpointer data)
{
  double valley = x[1] - x[0] * x[0];
  gradient[0] = -400 * valley * x[0] - 2 * (1 - x[0]);
  gradient[1] = 200 * valley;
  return 100 * valley * valley + (1 - x[0]) * (1 - x[0]);
}

/* Least at 0.1, and undefined below zero. */
static double
barrier (const double *x, double *gradient, gconstpointer data)
{
  gradient[0] = 10 - 1 / x[0];
  return x[0] > 0 ? 10 * x[0] - log (x[0]) : INFINITY;
}

static void
test_follows_a_curved_valley (void)
{
  double x[] = { -1.2, 1 };
  act_minimise (&(ActProblem){ 2, rosenbrock, NULL, 100, 1e-14 }, x);
  g_assert_cmpfloat (hypot (x[0] - 1, x[1] - 1), <, 1e-5);
}

static void
test_stays_where_the_function_is_defined (void)
{
  const ActProblem problem = { 1, barrier, NULL, 100, 1e-14 };
  double inside = 1, outside = -1;

  act_minimise (&problem, &inside);
  g_assert_cmpfloat_with_epsilon (inside, 0.1, 1e-6);
  g_assert_true (isinf (act_minimise (&problem, &outside)));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/minimise/valley", test_follows_a_curved_valley);
  g_test_add_func ("/minimise/domain", test_stays_where_the_function_is_defined);
  return g_test_run ();
}
