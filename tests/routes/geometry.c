#include "core/learners/routes/shape.h"
#include "tests/routes/traffic.h"
#include <math.h>

static ActShape
shape_of (Trip trip)
{
  g_autoptr (Traffic) traffic = traffic_new (1);
  g_autoptr (ActPath) path = traffic_path (traffic, trip);
  ActShape shape;

  act_shape_from_path (&shape, path);
  return shape;
}

static void
test_standing_adds_no_length (void)
{
  ActShape shape = shape_of ((Trip){ &east, .wait = 3000 });

  g_assert_cmpfloat_with_epsilon (shape.step * ACT_SHAPE_LAST, 100, 1);
}

static void
test_wandering_is_cut_and_corners_are_not (void)
{
  const Way wander = { 6, { { 0, 0 }, { 2, 12 }, { 3, -9 }, { 5, 10 }, { 6, 0 }, { 100, 0 } } };
  const Way hook = { 4, { { 10, 10 }, { 0, 10 }, { 0, 0 }, { 100, 0 } } };

  g_assert_cmpfloat_with_epsilon (shape_of ((Trip){ &wander }).step * ACT_SHAPE_LAST, 100, 2);
  g_assert_cmpfloat_with_epsilon (shape_of ((Trip){ &hook }).step * ACT_SHAPE_LAST, 120, 2);
}

static void
test_projection_agrees_with_a_dense_search (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  ActShape shape = shape_of ((Trip){ &left });

  for (guint i = 0; i < 50; i++) {
    double point[3] = { g_rand_double_range (random, 10, 60),
                        g_rand_double_range (random, -9, 40) };
    double least = INFINITY, place[3];
    for (guint k = 0; k <= 100 * ACT_SHAPE_LAST; k++) {
      act_shape_position (&shape, k / 100.0, place);
      least = MIN (least, hypot (place[0] - point[0], place[1] - point[1]));
    }
    g_assert_cmpfloat_with_epsilon (act_shape_project (&shape, point, 0, ACT_SHAPE_LAST).distance,
                                    least, 0.01);
  }
}

static void
test_following_heeds_direction (void)
{
  ActShape line = shape_of ((Trip){ &east }), back = shape_of ((Trip){ &west });
  ActShape beside = shape_of ((Trip){ &east, .north = 3 });
  ActFoot feet[ACT_SHAPE_POINTS];

  g_assert_true (act_shape_follow (&line, &beside, 0, 10, 1, feet));
  g_assert_cmpfloat_with_epsilon (feet[30].offset[0], 3, 0.1);
  g_assert_false (act_shape_follow (&line, &back, ACT_SHAPE_LAST, 10, 1, feet));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/geometry/standing-adds-no-length", test_standing_adds_no_length);
  g_test_add_func ("/geometry/wandering-is-cut-and-corners-are-not",
                   test_wandering_is_cut_and_corners_are_not);
  g_test_add_func ("/geometry/projection-agrees-with-a-dense-search",
                   test_projection_agrees_with_a_dense_search);
  g_test_add_func ("/geometry/following-heeds-direction", test_following_heeds_direction);
  return g_test_run ();
}
