#include "core/math/low-rank.h"
#include "core/math/random.h"

enum {
  N = 307,
  OUTPUTS = 2
};

typedef struct {
  guint dims;
  double length, noise;
  gboolean quick; /* whether the points are dense enough for a low rank */
} Case;

static void
test_agrees_with_the_exact_likelihood (gconstpointer data)
{
  const Case *c = data;
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  double inputs[2 * N], outputs[N][OUTPUTS], noise[N], value, gradient[5], exact[5];
  const double shape[] = { c->length, 2 * c->length, 0.3 };
  ActGpData process = {
    { ACT_KERNEL_FULL, c->dims, 4, shape }, N, OUTPUTS, inputs, *outputs, noise
  };

  for (gsize i = 0; i < G_N_ELEMENTS (inputs); i++)
    inputs[i] = g_rand_double (random);
  for (gsize i = 0; i < N; i++) {
    noise[i] = c->noise * c->noise * g_rand_double_range (random, 0.5, 2);
    outputs[i][0] = 1e6 + sin (3 * inputs[i * c->dims]) + c->noise * act_random_normal (random);
    outputs[i][1] = inputs[i * c->dims] + c->noise * act_random_normal (random);
  }
  g_assert_cmpint (act_low_rank_log_likelihood (&process, &value, gradient), ==, c->quick);
  if (!c->quick)
    return;

  g_autoptr (ActGp) gp = act_gp_new (&process, NULL);
  g_assert_cmpfloat_with_epsilon (value, act_gp_log_likelihood (gp, exact), 1e-3);
  for (guint p = 0; p < 2 + act_kernel_shape_size (&process.kernel); p++)
    g_assert_cmpfloat_with_epsilon (gradient[p], exact[p], 0.01 + 0.002 * fabs (exact[p]));
}

int
main (int argc, char **argv)
{
  static const Case cases[] = {
    { 1, 0.2, 0.1, TRUE }, { 1, 0.05, 0.001, TRUE }, { 1, 100, 1, TRUE },
    { 2, 0.5, 0.1, TRUE }, { 1, 0.001, 0.1, FALSE },
  };
  static const char *const names[] = { "/low-rank/track", "/low-rank/precise", "/low-rank/flat",
                                       "/low-rank/plane", "/low-rank/rough" };

  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (names[i], &cases[i], test_agrees_with_the_exact_likelihood);
  return g_test_run ();
}
