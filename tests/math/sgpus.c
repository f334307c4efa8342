#include "core/math/sgpus.h"
#include "core/base/error.h"
#include "core/math/random.h"

enum {
  MAX_SAMPLES = 2 * ACT_SGPUS_MAX_POINTS - 1,
  CHECKS = 500
};

static const guint SIZES[] = { 3, 4, 5, 7, 12, 25, ACT_SGPUS_MAX_POINTS };

/* A mean and a variance function on [0, 1]. */
typedef ActMoments (*Truth) (double u, gconstpointer data);

typedef struct {
  double mean;  /* the largest error */
  double width; /* the largest error in the logarithm of the deviation */
} Miss;

static ActGp *
fit (guint n, Truth truth, gconstpointer data, GError **error)
{
  double means[ACT_SGPUS_MAX_POINTS][2], variances[MAX_SAMPLES];
  for (guint j = 0; j < 2 * n - 1; j++)
    variances[j] = truth (j / (2.0 * n - 2), data).variance;
  for (guint i = 0; i < n; i++) {
    means[i][0] = i;
    means[i][1] = truth (i / (n - 1.0), data).mean;
  }
  return act_sgpus_fit (&(ActSgpusTarget){ n, 2, *means, variances }, error);
}

static Miss
measure (guint n, Truth truth, gconstpointer data)
{
  g_autoptr (ActGp) gp = fit (n, truth, data, NULL);
  Miss miss = { 0 };

  for (guint k = 0; k <= CHECKS; k++) {
    double u = (double) k / CHECKS;
    ActMoments found[2], expected = truth (u, data);
    act_gp_moments (gp, &u, 1, found);
    g_assert_true (isfinite (found[1].mean) && isfinite (found[1].variance));
    miss.mean = MAX (miss.mean, fabs (found[1].mean - expected.mean));
    miss.width = MAX (miss.width, 0.5 * fabs (log (found[1].variance / expected.variance)));
  }
  g_test_message ("%u points: mean off by %.2g, width by %.3f", n, miss.mean, miss.width);
  return miss;
}

typedef struct {
  double offset, length, width;
  double growth; /* of the variance from end to end */
} Line;

static ActMoments
line (double u, gconstpointer data)
{
  const Line *self = data;
  return (ActMoments){ 1, self->offset + self->length * u,
                       self->width * self->width * pow (self->growth, u) };
}

static void
test_a_line_stays_straight_at_any_scale (void)
{
  const Line lines[] = { { 0, 1, 0.1, 1 },
                         { 6e6, 100, 1e-4, 1 },
                         { -1, 1e-6, 1e-8, 10 },
                         { 0, 1e12, 1e9, 0.1 },
                         { 0, 1, 1e3, 10 } };

  for (guint s = 0; s < G_N_ELEMENTS (SIZES); s++)
    for (guint l = 0; l < G_N_ELEMENTS (lines); l++) {
      Miss miss = measure (SIZES[s], line, &lines[l]);
      g_assert_cmpfloat (miss.mean, <, 0.01 * lines[l].length / (SIZES[s] - 1));
      g_assert_cmpfloat (miss.width, <, 0.1);
    }
}

/* One coordinate of a right-angle turn, which is ten times as variable as its legs. */
static ActMoments
corner (double u, gconstpointer data)
{
  return (ActMoments){ 1, MAX (u - 0.5, 0), 1e-4 * pow (10, sin (G_PI * u) * sin (G_PI * u)) };
}

static void
test_a_corner_is_followed (void)
{
  for (guint n = 9; n <= 48; n += 3) {
    Miss miss = measure (n, corner, NULL);
    g_assert_cmpfloat (miss.mean, <, 0.2 / (n - 1));
    g_assert_cmpfloat (miss.width, <, 0.1);
  }
}

/* Neighbouring support points differ by up to 2 in the mean and 10,000 times in variance. */
static ActMoments
rough (double u, gconstpointer data)
{
  return (ActMoments){ 1, sin (1e4 * u * u), pow (100, sin (3e4 * u * u)) };
}

static void
test_rough_targets_do_not_swing (void)
{
  for (guint s = 0; s < G_N_ELEMENTS (SIZES); s++)
    g_assert_cmpfloat (measure (SIZES[s], rough, NULL).mean, <, 2.5);
}

static ActMoments
posterior (double u, gconstpointer data)
{
  ActMoments moments;
  act_gp_moments (data, &(double){ 8 * u }, 1, &moments);
  return moments;
}

/* Section 3.4.3: nine support points stand in for 161 or 801 noisy samples of a sine. */
static void
test_the_sine_example (gconstpointer count)
{
  guint n = GPOINTER_TO_UINT (count);
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  double x[n], y[n], noise[n], length = 1;

  for (guint i = 0; i < n; i++) {
    x[i] = 8.0 * i / (n - 1);
    y[i] = sin (x[i]) + 0.5 * act_random_normal (random);
    noise[i] = 1;
  }
  ActGpData data = { { ACT_KERNEL_ISOTROPIC, 1, 1, &length }, n, 1, x, y, noise };
  g_autoptr (ActGp) dense = act_gp_new_optimised (&data, NULL);
  g_assert_cmpfloat_with_epsilon (sqrt (act_gp_get_data (dense)->noise[0]), 0.5, 0.06);

  Miss miss = measure (9, posterior, dense);
  g_assert_cmpfloat (miss.mean, <, 0.05);
  g_assert_cmpfloat (miss.width, <, 0.1);
}

static void
test_gradient_matches_finite_differences (void)
{
  enum {
    N = 7
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (4);
  double variances[2 * N - 1], parameters[N + 1], gradient[N + 1], unused[N + 1], h = 1e-5;
  const ActSgpusTarget target = { .n = N, .variances = variances };

  for (guint j = 0; j < 2 * N - 1; j++)
    variances[j] = g_rand_double_range (random, 1, 10);
  for (guint p = 0; p <= N; p++)
    parameters[p] = act_random_normal (random);
  act_sgpus_error (&target, parameters, gradient);

  for (guint p = 0; p <= N; p++) {
    parameters[p] += h;
    double above = act_sgpus_error (&target, parameters, unused);
    parameters[p] -= 2 * h;
    double below = act_sgpus_error (&target, parameters, unused);
    parameters[p] += h;
    g_assert_cmpfloat_with_epsilon (gradient[p], (above - below) / (2 * h), 1e-6);
  }
}

static void
test_unusable_targets_are_refused (void)
{
  const Line lines[] = { { 0, 1, 0, 1 }, { 0, 1, INFINITY, 1 }, { NAN, 1, 1, 1 }, { 0, 1, 1, 0 } };

  for (guint l = 0; l < G_N_ELEMENTS (lines); l++) {
    g_autoptr (GError) error = NULL;
    g_assert_null (fit (5, line, &lines[l], &error));
    g_assert_error (error, ACT_ERROR, ACT_ERROR_NUMERIC);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sgpus/line", test_a_line_stays_straight_at_any_scale);
  g_test_add_func ("/sgpus/corner", test_a_corner_is_followed);
  g_test_add_func ("/sgpus/rough", test_rough_targets_do_not_swing);
  g_test_add_data_func ("/sgpus/sine/161", GUINT_TO_POINTER (161), test_the_sine_example);
  g_test_add_data_func ("/sgpus/sine/801", GUINT_TO_POINTER (801), test_the_sine_example);
  g_test_add_func ("/sgpus/gradient", test_gradient_matches_finite_differences);
  g_test_add_func ("/sgpus/refusals", test_unusable_targets_are_refused);
  return g_test_run ();
}
