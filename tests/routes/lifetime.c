#include "tests/routes/traffic.h"

static void
test_a_replacement_takes_over (void)
{
  g_autoptr (Traffic) traffic = traffic_new (1);

  traffic_send (traffic, (Trip){ &left }, 3000);
  traffic_send (traffic, (Trip){ &right }, 260);
  g_assert_cmpuint (traffic_view (traffic)->groups[0].route, ==, 2);
  g_assert_cmpuint (traffic->view->groups[1].route, ==, 1);

  traffic_send (traffic, (Trip){ &right }, 2300);
  g_assert_cmpuint (traffic_view (traffic)->n_groups, ==, 1);
  g_assert_cmpuint (traffic_count_events (traffic, ACT_PART_ROUTE, ACT_CHANGE_FORGOTTEN), ==, 1);
  g_assert_cmpuint (traffic_count_events (traffic, ACT_PART_ZONE, ACT_CHANGE_FORGOTTEN), ==, 1);

  traffic_send (traffic, (Trip){ &left }, 5);
  g_assert_cmpuint (traffic_match (traffic, (Trip){ &left }).route, ==, 3);
}

static void
test_a_rare_route_stays_and_strays_go (void)
{
  g_autoptr (Traffic) traffic = traffic_new (2);

  traffic_send (traffic, (Trip){ &east }, 100);
  traffic_send_strays (traffic, 10);
  g_assert_cmpuint (traffic_count_routes (traffic), ==, 1);
  g_assert_cmpuint (traffic->view->n_groups, ==, 11);
  for (guint i = 0; i < 12; i++) {
    traffic_send (traffic, (Trip){ &left }, 1);
    traffic_send (traffic, (Trip){ &east }, 400);
  }
  g_assert_cmpuint (traffic_view (traffic)->n_groups, ==, 2);
  g_assert_cmpuint (traffic_match (traffic, (Trip){ &left }).route, ==, 2);
}

static void
test_size_does_not_grow_with_repeats (void)
{
  g_autoptr (Traffic) traffic = traffic_new (3);
  gsize sizes[2];

  for (guint k = 0; k < 2; k++) {
    while (traffic->tracks < (k ? 1000 : 100))
      traffic_send (traffic, (Trip){ traffic->tracks % 2 ? &east : &left }, 1);
    g_autofree char *text = traffic_write (traffic);
    sizes[k] = strlen (text);
  }
  g_assert_cmpuint (sizes[1], <, sizes[0] * 5 / 4);
}

static void
test_the_cap_holds_and_spares_routes (void)
{
  g_autoptr (Traffic) traffic = traffic_new (4);

  traffic->limits.max_paths = 64;
  for (guint i = 0; i < 200; i++) {
    traffic_send (traffic, (Trip){ i < 100 || i % 2 ? &east : &left }, 1);
    traffic_send_strays (traffic, i > 50);
    g_autoptr (ActGrouping) view = act_sketch_view (traffic->sketch);
    g_assert_cmpuint (view->paths->len, <=, 64);
  }
  g_assert_cmpuint (traffic_count_routes (traffic), ==, 2);
  g_assert_cmpuint (traffic_match (traffic, (Trip){ &east }).route, ==, 1);
}

static void
test_members_are_a_fair_sample (void)
{
  g_autoptr (Traffic) traffic = traffic_new (5);
  double share = 0;

  for (guint round = 0; round < 30; round++) {
    for (guint i = 0; i < 100; i++)
      traffic_send (traffic, (Trip){ &east, .class_name = i % 4 ? NULL : "bus" }, 1);
    const ActGroup *group = &traffic_view (traffic)->groups[0];
    for (guint m = 0; m < group->n_members; m++)
      share += group->members[m].path->class_name ? group->members[m].weight / group->weight : 0;
  }
  g_assert_cmpfloat_with_epsilon (share / 30, 0.25, 0.04);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/lifetime/a-replacement-takes-over", test_a_replacement_takes_over);
  g_test_add_func ("/lifetime/a-rare-route-stays-and-strays-go",
                   test_a_rare_route_stays_and_strays_go);
  g_test_add_func ("/lifetime/size-does-not-grow-with-repeats",
                   test_size_does_not_grow_with_repeats);
  g_test_add_func ("/lifetime/the-cap-holds-and-spares-routes",
                   test_the_cap_holds_and_spares_routes);
  g_test_add_func ("/lifetime/members-are-a-fair-sample", test_members_are_a_fair_sample);
  return g_test_run ();
}
