#include "core/math/gp.h"
#include "core/base/error.h"
#include "core/math/random.h"

enum {
  N = 23,
  DIMS = 2,
  OUTPUTS = 2
};

static const double SHAPE[] = { 0.7, 1.3, 0.4 };

typedef struct {
  double inputs[N][DIMS], outputs[N][OUTPUTS], noise[N];
  ActGpData data;
} Sample;

static void
sample_init (Sample *self, ActKernelForm form)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  for (guint i = 0; i < N; i++) {
    double x = self->inputs[i][0] = g_rand_double_range (random, -2, 2);
    double y = self->inputs[i][1] = g_rand_double_range (random, -2, 2);
    self->noise[i] = g_rand_double_range (random, 0.01, 0.1);
    self->outputs[i][0] = 5 + sin (x + y) + 0.1 * act_random_normal (random);
    self->outputs[i][1] = x * y + 0.1 * act_random_normal (random);
  }
  self->data = (ActGpData){
    { form, DIMS, 1.5, SHAPE }, N, OUTPUTS, *self->inputs, *self->outputs, self->noise
  };
}

static double
plain_kernel (ActKernelForm form, const double *a, const double *b)
{
  double u = (a[0] - b[0]) / 0.7, v = (a[1] - b[1]) / (form == ACT_KERNEL_ISOTROPIC ? 0.7 : 1.3);
  double shear = form == ACT_KERNEL_FULL ? 0.4 : 0;
  return 1.5 * exp (-0.5 * ((1 + shear * shear) * u * u + 2 * shear * u * v + v * v));
}

/* Inverts the covariance by Gauss-Jordan elimination. Returns: its log determinant */
static double
plain_inverse (const Sample *sample, double a[N][N])
{
  double log_determinant = 0;
  for (guint i = 0; i < N; i++)
    for (guint j = 0; j < N; j++)
      a[i][j] = plain_kernel (sample->data.kernel.form, sample->inputs[i], sample->inputs[j])
                + (i == j ? sample->noise[i] : 0);

  for (guint k = 0; k < N; k++) {
    double pivot = a[k][k];
    log_determinant += log (pivot);
    a[k][k] = 1;
    for (guint j = 0; j < N; j++)
      a[k][j] /= pivot;
    for (guint i = 0; i < N; i++) {
      if (i == k)
        continue;
      double factor = a[i][k];
      a[i][k] = 0;
      for (guint j = 0; j < N; j++)
        a[i][j] -= factor * a[k][j];
    }
  }
  return log_determinant;
}

static double
bilinear (const double *u, double a[N][N], const double *v)
{
  double sum = 0;
  for (guint i = 0; i < N; i++)
    for (guint j = 0; j < N; j++)
      sum += u[i] * a[i][j] * v[j];
  return sum;
}

static void
test_matches_a_plain_calculation (gconstpointer form)
{
  Sample sample;
  sample_init (&sample, GPOINTER_TO_INT (form));
  g_autoptr (ActGp) gp = act_gp_new (&sample.data, NULL);
  const double points[2][DIMS] = { { 9, 9 }, { 0.3, -0.8 } };
  double means[2][OUTPUTS], variances[2], inverse[N][N], ones[N], k[N], y[N];
  double log_determinant = plain_inverse (&sample, inverse), likelihood = 0;

  act_gp_predict (gp, 2, *points, *means, variances);
  for (guint d = 0; d < OUTPUTS; d++) {
    for (guint i = 0; i < N; i++) {
      ones[i] = 1;
      y[i] = sample.outputs[i][d];
      k[i] = plain_kernel (sample.data.kernel.form, sample.inputs[i], points[1]);
    }
    double constant = bilinear (ones, inverse, y) / bilinear (ones, inverse, ones);
    for (guint i = 0; i < N; i++)
      y[i] -= constant;
    g_assert_cmpfloat_with_epsilon (means[0][d], constant, 1e-7);
    g_assert_cmpfloat_with_epsilon (means[1][d], constant + bilinear (k, inverse, y), 1e-7);
    likelihood -= 0.5 * (bilinear (y, inverse, y) + log_determinant + N * log (2 * G_PI));
  }
  g_assert_cmpfloat_with_epsilon (variances[0], 1.5, 1e-7);
  g_assert_cmpfloat_with_epsilon (variances[1], 1.5 - bilinear (k, inverse, k), 1e-7);
  g_assert_cmpfloat_with_epsilon (act_gp_log_likelihood (gp, NULL), likelihood, 1e-6);
}

static double
likelihood_after (const ActGpData *start, guint parameter, double change)
{
  double step[5] = { 0 }, shape[3], noise[N];
  ActGpData data = *start;

  step[parameter] = change;
  for (guint i = 0; i < N; i++)
    noise[i] = start->noise[i] * exp (step[1 + act_kernel_shape_size (&start->kernel)]);
  data.kernel = act_kernel_moved (&start->kernel, step, shape);
  data.noise = noise;
  g_autoptr (ActGp) gp = act_gp_new (&data, NULL);
  return act_gp_log_likelihood (gp, NULL);
}

static void
test_gradient_matches_finite_differences (gconstpointer form)
{
  Sample sample;
  sample_init (&sample, GPOINTER_TO_INT (form));
  g_autoptr (ActGp) gp = act_gp_new (&sample.data, NULL);
  double gradient[5], h = 1e-5;

  act_gp_log_likelihood (gp, gradient);
  for (guint p = 0; p < 2 + act_kernel_shape_size (&sample.data.kernel); p++) {
    double rise = likelihood_after (&sample.data, p, h) - likelihood_after (&sample.data, p, -h);
    g_assert_cmpfloat_with_epsilon (gradient[p], rise / (2 * h), 1e-6);
  }
}

static void
test_optimising_finds_a_maximum (gconstpointer form)
{
  Sample sample;
  sample_init (&sample, GPOINTER_TO_INT (form));
  g_autoptr (ActGp) gp = act_gp_new_optimised (&sample.data, NULL);
  const ActGpData *found = act_gp_get_data (gp);
  double best = act_gp_log_likelihood (gp, NULL);

  g_assert_cmpfloat (best, >, likelihood_after (&sample.data, 0, 0) + 1);
  for (guint p = 0; p < 2 + act_kernel_shape_size (&found->kernel); p++)
    g_assert_cmpfloat (best, >,
                       MAX (likelihood_after (found, p, 0.1), likelihood_after (found, p, -0.1)));
}

static void
test_is_rebuilt_bit_for_bit (void)
{
  Sample sample;
  sample_init (&sample, ACT_KERNEL_FULL);
  g_autoptr (ActGp) gp = act_gp_new_optimised (&sample.data, NULL);
  g_autoptr (ActGp) copy = act_gp_new (act_gp_get_data (gp), NULL);
  ActMoments a[OUTPUTS], b[OUTPUTS];

  act_gp_moments (gp, sample.inputs[3], 1, a);
  act_gp_moments (copy, sample.inputs[3], 1, b);
  g_assert_true (a[1].mean == b[1].mean && a[1].variance == b[1].variance);
}

static void
test_samples_have_the_posterior_moments (void)
{
  Sample sample;
  sample_init (&sample, ACT_KERNEL_DIAGONAL);
  g_autoptr (ActGp) gp = act_gp_new (&sample.data, NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  const double points[3][DIMS] = { { 0, 0 }, { 2.5, 1 }, { 2.5, 1 } };
  ActMoments drawn = { 0 }, expected[OUTPUTS];

  for (guint i = 0; i < 4000; i++) {
    double values[3][OUTPUTS];
    g_assert_true (act_gp_sample (gp, 3, *points, random, *values, NULL));
    g_assert_cmpfloat_with_epsilon (values[1][1], values[2][1], 1e-3);
    drawn = act_moments_combine (drawn, (ActMoments){ 1, values[2][1], 0 });
  }
  act_gp_moments (gp, points[2], 1, expected);
  g_assert_cmpfloat_with_epsilon (drawn.mean, expected[1].mean, 0.05);
  g_assert_cmpfloat_with_epsilon (drawn.variance / expected[1].variance, 1, 0.07);
}

static ActMoments
level_at (double start, double level, double x)
{
  const double inputs[] = { start, start + 1, start + 2 }, outputs[] = { level, level, level };
  const double noise[] = { 0.01, 0.01, 0.01 }, length = 1;
  ActGpData data = { { ACT_KERNEL_ISOTROPIC, 1, 1, &length }, 3, 1, inputs, outputs, noise };
  g_autoptr (ActGp) gp = act_gp_new (&data, NULL);
  ActMoments moments;

  act_gp_moments (gp, &x, 1, &moments);
  return moments;
}

/* Figures 3.2 and 3.3. */
static void
test_fusion_suits_serial_and_combining_parallel (void)
{
  for (guint x = 1; x <= 5; x += 2) {
    ActMoments fused = act_moments_fuse (level_at (0, 0, x), level_at (4, 1, x));
    g_assert_cmpfloat_with_epsilon (fused.mean, (x - 1) / 4.0, 0.02);
  }
  ActMoments combined = act_moments_combine (level_at (0, 0, 1), level_at (0, 1, 1));
  g_assert_cmpfloat_with_epsilon (combined.mean, 0.5, 1e-9);
  g_assert_cmpfloat_with_epsilon (combined.variance, 0.26, 1e-3);
}

static void
assert_refused (const ActGpData *data)
{
  g_autoptr (GError) error = NULL;
  g_assert_null (act_gp_new_optimised (data, &error));
  g_assert_error (error, ACT_ERROR, ACT_ERROR_NUMERIC);
}

static void
test_unusable_data_are_refused (void)
{
  Sample sample;
  double *const numbers[] = { &sample.inputs[2][1], &sample.outputs[N - 1][1], &sample.noise[4],
                              &sample.data.kernel.variance };

  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++) {
    sample_init (&sample, ACT_KERNEL_ISOTROPIC);
    *numbers[i] = NAN;
    assert_refused (&sample.data);
  }
  sample_init (&sample, ACT_KERNEL_ISOTROPIC);
  sample.data.kernel.shape = &(double){ 0 };
  assert_refused (&sample.data);
  sample.data.n = 0;
  assert_refused (&sample.data);
}

static void
add_for_each_form (const char *name, GTestDataFunc test)
{
  const char *forms[] = { "isotropic", "diagonal", "full" };
  for (int form = ACT_KERNEL_ISOTROPIC; form <= ACT_KERNEL_FULL; form++) {
    g_autofree char *path = g_strdup_printf ("/gp/%s/%s", name, forms[form]);
    g_test_add_data_func (path, GINT_TO_POINTER (form), test);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_for_each_form ("plain", test_matches_a_plain_calculation);
  add_for_each_form ("gradient", test_gradient_matches_finite_differences);
  add_for_each_form ("optimising", test_optimising_finds_a_maximum);
  g_test_add_func ("/gp/rebuilt", test_is_rebuilt_bit_for_bit);
  g_test_add_func ("/gp/sampling", test_samples_have_the_posterior_moments);
  g_test_add_func ("/gp/fusion-and-combining", test_fusion_suits_serial_and_combining_parallel);
  g_test_add_func ("/gp/refusals", test_unusable_data_are_refused);
  return g_test_run ();
}
