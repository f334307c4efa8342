#include "core/forecast/gate.h"
#include "core/forecast/perceptron.h"

/* Output 0 should be |x0 - x1|, which no linear map can give. */
static void
squared_loss (gconstpointer example, const float *outputs, float *slopes)
{
  const float *x = example;

  memset (slopes, 0, sizeof (float[ACT_PERCEPTRON_OUTPUTS]));
  slopes[0] = outputs[0] - fabsf (x[0] - x[1]);
}

static void
test_perceptron_learns_a_crease (void)
{
  g_autoptr (ActPerceptron) perceptron = act_perceptron_new ();
  float x[ACT_PERCEPTRON_BATCH][ACT_PERCEPTRON_INPUTS] = { 0 }, outputs[ACT_PERCEPTRON_OUTPUTS];
  gconstpointer batch[ACT_PERCEPTRON_BATCH];
  guint64 random = 1;

  for (guint step = 0; step < 2000; step++) {
    for (guint b = 0; b < ACT_PERCEPTRON_BATCH; b++) {
      x[b][0] = act_draw_signed (&random);
      x[b][1] = act_draw_signed (&random);
      batch[b] = x[b];
    }
    act_perceptron_train (perceptron, batch, squared_loss, 0);
  }
  for (guint b = 0; b < ACT_PERCEPTRON_BATCH; b++) {
    act_perceptron_run (perceptron, x[b], outputs);
    g_assert_cmpfloat_with_epsilon (outputs[0], fabsf (x[b][0] - x[b][1]), 0.05);
    g_assert_cmpfloat_with_epsilon (outputs[1], 0, 1e-6);
  }
}

static void
test_an_untrained_gate_gives_the_prior (void)
{
  g_autoptr (ActGate) gate = act_gate_new (2);
  ActCues cues = { .features = { 1, -1 },
                   .terms = { { 1, 2 } },
                   .pivots = { { { 3, 4 } }, { { 3, 4 } }, { { 3, 4 } } } };
  ActMixture mixture;

  act_gate_predict (gate, &cues, &mixture);
  g_assert_cmpfloat_with_epsilon (mixture.best.of[0], 3, 0.05);
  g_assert_cmpfloat_with_epsilon (mixture.best.of[1], 4, 0.05);
}

/* Seven in ten go 4 ahead and the rest stay. The mean is 2.8, where nobody goes. */
static void
test_best_guess_is_the_median_and_modes_keep_the_odds (void)
{
  g_autoptr (ActGate) gate = act_gate_new (2);
  ActCues cues = { .terms = { { 1 } }, .pivots = { { { 2 } }, { { 4 } }, { { 4 } } }, .stakes = 1 };
  ActMixture mixture;
  guint64 random = 1;
  float staying = 0;

  for (guint i = 0; i < 2 * ACT_MAX_LESSONS; i++) {
    ActVector outcome = { { (i % 10 < 7 ? 4.0F : 0) + 0.1F * act_draw_bell (&random) } };

    outcome.of[1] = 0.1F * act_draw_bell (&random);
    act_gate_note (gate, &cues, outcome, 2);
    act_gate_study (gate, INFINITY);
  }
  act_gate_predict (gate, &cues, &mixture);
  g_assert_cmpfloat_with_epsilon (mixture.best.of[0], 4, 0.15);
  for (guint k = 0; k < ACT_MODES; k++)
    staying += mixture.means[0][k] < 2 ? mixture.p[k] : 0;
  g_assert_cmpfloat_with_epsilon (staying, 0.3, 0.04);
  g_assert_cmpfloat_with_epsilon (mixture.deviations[0][ACT_MODES - 1], 0.1, 0.02);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/gate/perceptron", test_perceptron_learns_a_crease);
  g_test_add_func ("/gate/untrained", test_an_untrained_gate_gives_the_prior);
  g_test_add_func ("/gate/median", test_best_guess_is_the_median_and_modes_keep_the_odds);
  return g_test_run ();
}
