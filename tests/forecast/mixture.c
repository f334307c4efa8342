#include "core/forecast/mixture.h"
#include "tests/forecast/density.h"

static const double origin[ACT_MAX_AXES];

static ActMixture
random_mixture (guint axes, GRand *random)
{
  ActMixture mixture = { axes, .p = { 0.1F, 0.4F, 0.05F, 0.25F, 0.2F } };

  for (guint k = 0; k < ACT_LANES; k++)
    for (guint a = 0; a < axes; a++) {
      mixture.means[a][k] = (float) g_rand_double_range (random, -2, 2);
      mixture.deviations[a][k] = (float) g_rand_double_range (random, 0.2, 2);
    }
  return mixture;
}

static void
test_rough_functions_are_as_close_as_stated (void)
{
  for (int i = -8000; i <= 8000; i++) {
    float x = (float) i / 100;

    g_assert_cmpfloat_with_epsilon (act_rough_exp (x) / exp ((double) x), 1, 0.004);
    g_assert_cmpfloat_with_epsilon (act_rough_log2 (expf (x)), x / G_LN2, 0.09);
  }
}

static void
test_export_is_the_same_distribution (gconstpointer data)
{
  guint axes = GPOINTER_TO_UINT (data), misses = 0, n = 10000;
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  const ActOwnFrame frame = { 0.6F, -0.8F, 7 };
  ActMixture mixture = random_mixture (axes, random);
  ActPrediction prediction;
  guint64 state = 1;

  act_mixture_export (&mixture, &frame, (ActVector){ 0 }, &(ActState){ 0 }, &prediction);
  for (guint k = 1; k < prediction.n_modes; k++)
    g_assert_cmpfloat (prediction.modes[k].p, <=, prediction.modes[k - 1].p);
  for (guint i = 0; i < n; i++) {
    double point[ACT_MAX_AXES] = { 0 };
    float shares[ACT_LANES];

    draw_from (&prediction, axes, random, point);
    ActVector own = act_own_frame_enter (&frame, act_vector_between (origin, point));
    double density =
        act_mixture_explain (&mixture, own, shares) / pow (sqrt (2 * G_PI) * frame.unit, axes);
    g_assert_cmpfloat_with_epsilon (density / density_at (&prediction, axes, point), 1, 0.01);
    misses += act_mixture_misses (&mixture, own, &state);
  }
  g_assert_cmpfloat_with_epsilon ((double) misses / n, ACT_MISS_RATE, 0.015);
}

static void
test_a_remote_point_is_a_miss (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  ActMixture mixture = random_mixture (2, random);
  const ActVector remote = { { 1e25F, -1e25F } };
  float shares[ACT_LANES], sum = 0;
  guint64 state = 1;

  g_assert_cmpfloat (act_mixture_explain (&mixture, remote, shares), ==, 0);
  for (guint k = 0; k < ACT_MODES; k++)
    sum += shares[k];
  g_assert_cmpfloat_with_epsilon (sum, 1, 1e-5);
  g_assert_true (act_mixture_misses (&mixture, remote, &state));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/mixture/rough-functions", test_rough_functions_are_as_close_as_stated);
  g_test_add_data_func ("/mixture/export/2d", GUINT_TO_POINTER (2),
                        test_export_is_the_same_distribution);
  g_test_add_data_func ("/mixture/export/3d", GUINT_TO_POINTER (3),
                        test_export_is_the_same_distribution);
  g_test_add_func ("/mixture/remote", test_a_remote_point_is_a_miss);
  return g_test_run ();
}
