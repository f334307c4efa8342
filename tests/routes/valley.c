#include "core/learners/routes/valley.h"
#include "core/math/random.h"

#define MAX_VALUES 600

/* Of @n values dealt in turn to @modes that are @gap apart; flat if there are no modes. */
static ActValley
find (guint32 seed, guint n, guint modes, double gap)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  double values[MAX_VALUES], weights[MAX_VALUES];

  for (guint i = 0; i < n; i++) {
    values[i] = modes > 0 ? gap * (i % modes) + act_random_normal (random) : g_rand_double (random);
    weights[i] = 1;
  }
  return act_valley_find (&(ActValleySearch){ n, values, weights, 0, -INFINITY, INFINITY });
}

static void
test_chance_seldom_digs_a_deep_valley (void)
{
  guint in_flat = 0, in_gaussian = 0;

  for (guint32 seed = 0; seed < 1000; seed++) {
    in_flat += find (seed, 400, 0, 0).depth > 3.6;
    in_gaussian += find (seed, 400, 1, 0).depth > 3.6;
  }
  g_assert_cmpuint (in_flat, <=, 10);
  g_assert_cmpuint (in_gaussian, <=, 1);
}

static void
test_touching_modes_show_in_many_values (void)
{
  for (guint32 seed = 0; seed < 20; seed++) {
    ActValley valley = find (seed, 400, 2, 4);
    g_assert_cmpfloat (valley.depth, >, 3.6);
    g_assert_cmpfloat_with_epsilon (valley.at, 2, 0.7);
  }
}

static void
test_distant_modes_show_in_few_values (void)
{
  for (guint32 seed = 0; seed < 20; seed++)
    g_assert_cmpfloat (find (seed, 16, 2, 12).depth, >, 3.6);
}

static void
test_six_modes_show (void)
{
  g_assert_cmpfloat (find (1, 600, 6, 6).depth, >, 3.6);
}

static void
test_equal_values_have_no_valley (void)
{
  g_assert_cmpfloat (find (1, 1, 1, 0).depth, ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/valley/chance-seldom-digs-a-deep-valley",
                   test_chance_seldom_digs_a_deep_valley);
  g_test_add_func ("/valley/touching-modes-show-in-many-values",
                   test_touching_modes_show_in_many_values);
  g_test_add_func ("/valley/distant-modes-show-in-few-values",
                   test_distant_modes_show_in_few_values);
  g_test_add_func ("/valley/six-modes-show", test_six_modes_show);
  g_test_add_func ("/valley/equal-values-have-no-valley", test_equal_values_have_no_valley);
  return g_test_run ();
}
