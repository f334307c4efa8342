#include "core/forecast/hedge.h"

static void
test_constant_velocity_survives_uneven_steps (void)
{
  const ActVector velocity = { { 3, -4, 12 } };
  const float steps[] = { 0.01F, 0.3F, 0.002F, 5, 0.1F };
  ActMotion motion = { 0 };

  g_assert_cmpfloat (act_vector_length (act_motion_velocity (&motion, 0)), ==, 0);
  for (guint i = 0; i < G_N_ELEMENTS (steps); i++) {
    act_motion_add (&motion, steps[i], act_vector_scale (steps[i], velocity));
    for (guint m = 0; m < ACT_MEMORIES; m++) {
      ActVector miss = act_vector_add (act_motion_velocity (&motion, m), -1, velocity);

      g_assert_cmpfloat (act_vector_length (miss), <, 1e-4);
      g_assert_cmpfloat_with_epsilon (act_motion_rate (&motion, motion.length, m), 13, 1e-4);
      g_assert_cmpfloat (act_motion_rate (&motion, motion.jitter, m), <, 1e-4);
    }
  }
}

/* Ten steps at speed 1, then one at speed 12. */
static ActMotion
sudden_dash (void)
{
  ActMotion motion = { 0 };

  for (guint i = 0; i < 10; i++)
    act_motion_add (&motion, 0.1F, (ActVector){ { 0.1F } });
  act_motion_add (&motion, 0.1F, (ActVector){ { 1.2F } });
  return motion;
}

static void
test_memories_run_from_last_step_to_whole_track (void)
{
  ActMotion motion = sudden_dash ();

  g_assert_cmpfloat_with_epsilon (act_motion_velocity (&motion, 0).of[0], 12, 1e-4);
  g_assert_cmpfloat_with_epsilon (act_motion_velocity (&motion, ACT_MEMORY_WHOLE).of[0], 2, 1e-4);
  for (guint m = 1; m < ACT_MEMORIES; m++)
    g_assert_cmpfloat (act_motion_velocity (&motion, m).of[0], <,
                       act_motion_velocity (&motion, m - 1).of[0]);
}

static void
test_hedge_follows_whichever_is_right (void)
{
  const ActVector guess = { { 0, 5 } }, steady = { { 12 } };
  const ActVector outcomes[] = { steady, guess };
  ActMotion motion = sudden_dash ();
  ActHedge hedge = { 0 };

  for (guint i = 0; i < G_N_ELEMENTS (outcomes); i++) {
    for (guint n = 0; n < 500; n++)
      act_hedge_learn (&hedge, &motion, guess, outcomes[i]);
    ActVector blend = act_hedge_blend (&hedge, &motion, guess);
    g_assert_cmpfloat (act_vector_length (act_vector_add (blend, -1, outcomes[i])), <, 0.1);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/motion/uneven-steps", test_constant_velocity_survives_uneven_steps);
  g_test_add_func ("/motion/memories", test_memories_run_from_last_step_to_whole_track);
  g_test_add_func ("/motion/hedge", test_hedge_follows_whichever_is_right);
  return g_test_run ();
}
