#include "core/forecast/coast.h"

#define STEP 0.02F

static ActVector
random_step (guint64 *random)
{
  float ahead = STEP * (3 + act_draw_signed (random));

  return (ActVector){ { ahead, STEP * act_draw_signed (random) } };
}

/* The experts' guess follows the recent velocity, and drifts by a trend. The heading is north, so
 * the scene's x is to the right. */
static void
test_a_linear_change_is_learned (void)
{
  const ActOwnFrame frame = { 0, 1, 0.1F };
  ActCoast coast = { 0 };
  ActMotion motion = { 0 };
  guint64 random = 1;

  act_motion_add (&motion, STEP, random_step (&random));
  for (guint i = 0; i < 20000; i++) {
    ActVector trend = { { act_draw_signed (&random), act_draw_signed (&random) } };
    ActVector before = act_motion_velocity (&motion, ACT_MEMORY_RECENT);
    ActBearing bearing;

    act_bearing_take (&bearing, &frame, &motion, before, trend);
    act_motion_add (&motion, STEP, random_step (&random));

    ActVector after =
        act_vector_add (act_motion_velocity (&motion, ACT_MEMORY_RECENT), STEP, trend);
    ActVector shift = act_coast_foresee (&coast, &bearing, &motion, STEP);
    if (i == 0)
      g_assert_cmpfloat (act_vector_length (shift), ==, 0);
    if (i > 19000) {
      g_assert_cmpfloat_with_epsilon (shift.of[0], (after.of[1] - before.of[1]) / frame.unit, 0.02);
      g_assert_cmpfloat_with_epsilon (shift.of[1], (before.of[0] - after.of[0]) / frame.unit, 0.02);
    }
    act_coast_learn (&coast, &bearing, &motion, STEP, after);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/coast/linear", test_a_linear_change_is_learned);
  return g_test_run ();
}
