#include "tests/routes/traffic.h"
#include <math.h>

#define LANE 3.5

static void
test_one_track_is_a_route_while_young (void)
{
  g_autoptr (Traffic) traffic = traffic_new (1);

  g_assert_cmpuint (traffic_match (traffic, (Trip){ &left }).route, ==, ACT_NO_ID);
  traffic_send (traffic, (Trip){ &left }, 1);
  g_assert_cmpuint (traffic_match (traffic, (Trip){ &left }).route, ==, 1);
  g_assert_cmpuint (traffic_match (traffic, (Trip){ &right }).route, ==, ACT_NO_ID);
}

static void
test_directions_are_two_routes (void)
{
  g_autoptr (Traffic) traffic = traffic_new (2);

  traffic_send (traffic, (Trip){ &east }, 20);
  traffic_send (traffic, (Trip){ &west }, 20);
  g_assert_cmpuint (traffic_count_routes (traffic), ==, 2);
  g_assert_cmpuint (traffic->view->n_zones, ==, 4);
  g_assert_cmpuint (traffic_match (traffic, (Trip){ &west }).route, ==, 2);
}

static void
test_queues_and_parked_objects_make_no_group (void)
{
  g_autoptr (Traffic) traffic = traffic_new (3);

  for (guint i = 0; i < 30; i++) {
    traffic_send (traffic, (Trip){ &east, .late = 0.5, .early = 0.5, .wait = 10 * i }, 1);
    traffic_send (traffic, (Trip){ &east, .wait = 20 * i }, 1);
  }
  const ActGrouping *view = traffic_view (traffic);
  g_assert_cmpuint (view->n_groups, ==, 1);
  g_assert_cmpuint (view->groups[0].count, ==, 30);
  g_assert_cmpuint (view->paths->len, ==, 30 + 8);
}

static void
test_lanes_separate_and_share_zones (void)
{
  g_autoptr (Traffic) traffic = traffic_new (4);

  for (guint i = 0; i < 300; i++)
    traffic_send (traffic, (Trip){ &east, .north = LANE * (i % 3) }, 1);
  g_assert_cmpuint (traffic_count_routes (traffic), ==, 3);
  g_assert_cmpuint (traffic->view->n_zones, ==, 2);
  g_assert_cmpuint (traffic_count_events (traffic, ACT_PART_ROUTE, ACT_CHANGE_MERGED), ==, 0);
}

static void
test_a_wide_lane_stays_whole (void)
{
  g_autoptr (Traffic) traffic = traffic_new (5);

  for (guint i = 0; i < 1000; i++)
    traffic_send (traffic, (Trip){ &east, .north = g_rand_double_range (traffic->random, -7, 7) },
                  1);
  g_assert_cmpuint (traffic_count_routes (traffic), ==, 1);
}

static void
test_changing_lane_anywhere_adds_no_route_per_place (void)
{
  for (guint32 seed = 0; seed < 5; seed++) {
    g_autoptr (Traffic) traffic = traffic_new (seed);
    for (guint i = 0; i < 1000; i++) {
      Trip trip = { &east, .north = LANE * (i % 2) };
      if (g_rand_double (traffic->random) < 0.3)
        trip.change = i % 2 ? -LANE : LANE;
      trip.change_at = g_rand_double_range (traffic->random, 0, 0.85);
      traffic_send (traffic, trip, 1);
    }
    /* The two lanes, and at most one for each direction of changing. */
    g_assert_cmpuint (traffic_count_routes (traffic), <=, 4);
    g_assert_cmpuint (traffic_match (traffic, (Trip){ &east }).route, !=,
                      traffic_match (traffic, (Trip){ &east, .north = LANE }).route);
  }
}

static void
test_cut_tracks_count_for_their_route_even_if_first (void)
{
  g_autoptr (Traffic) traffic = traffic_new (6);
  guint64 total = 0;

  for (guint i = 0; i < 400; i++) {
    double missing = i < 10 || i % 3 == 0 ? g_rand_double_range (traffic->random, 0, 0.8) : 0;
    Trip trip = { i % 2 ? &east : &left };
    *(i % 4 < 2 ? &trip.late : &trip.early) = missing;
    traffic_send (traffic, trip, 1);
  }
  g_assert_cmpuint (traffic_count_routes (traffic), ==, 2);
  g_assert_cmpuint (traffic->view->n_zones, ==, 3);
  for (guint g = 0; g < traffic->view->n_groups; g++)
    total += traffic->view->groups[g].count;
  g_assert_cmpuint (total, ==, 400);

  ActJourney whole = traffic_match (traffic, (Trip){ &left });
  ActJourney late = traffic_match (traffic, (Trip){ &left, .late = 0.7 });
  g_assert_cmpuint (late.route, ==, whole.route);
  g_assert_cmpuint (late.entry, ==, whole.entry);
}

static void
test_a_shorter_route_that_recurs_is_its_own (void)
{
  g_autoptr (Traffic) traffic = traffic_new (7);

  for (guint i = 0; i < 100; i++)
    traffic_send (traffic, (Trip){ &east, .early = i % 5 ? 0 : 0.4 }, 1);
  ActJourney whole = traffic_match (traffic, (Trip){ &east });
  ActJourney shorter = traffic_match (traffic, (Trip){ &east, .early = 0.4 });
  g_assert_cmpuint (shorter.route, !=, whole.route);
  g_assert_cmpuint (shorter.entry, ==, whole.entry);
  g_assert_cmpuint (shorter.exit, !=, whole.exit);
}

static void
test_laps_are_one_route_without_zones (void)
{
  const Way lap = { 6, { { 0, 0 }, { 50, 0 }, { 50, 50 }, { 0, 50 }, { 0, 0 }, { 15, 0 } } };
  g_autoptr (Traffic) traffic = traffic_new (8);

  for (guint i = 0; i < 72; i++)
    traffic_send (traffic, (Trip){ &lap, .early = 0.01 * (i % 4), .is_cut = TRUE }, 1);
  g_assert_cmpuint (traffic_view (traffic)->n_groups, ==, 1);
  g_assert_cmpuint (traffic->view->n_zones, ==, 0);
}

static void
test_one_block_tells_long_ways_apart (void)
{
  const Way ways[] = {
    { 6, { { 0, 0 }, { 600, 0 }, { 600, 600 }, { 1200, 600 }, { 1200, 1200 }, { 1800, 1200 } } },
    { 8,
      { { 0, 0 },
        { 600, 0 },
        { 600, 500 },
        { 700, 500 },
        { 700, 600 },
        { 1200, 600 },
        { 1200, 1200 },
        { 1800, 1200 } } },
  };
  g_autoptr (Traffic) traffic = traffic_new (9);

  for (guint i = 0; i < 20; i++) {
    traffic_send (traffic, (Trip){ &ways[i % 2] }, 1);
    g_assert_cmpuint (traffic_view (traffic)->n_groups, ==, MIN (i + 1, 2));
  }
}

static void
test_a_name_is_one_route_of_any_shapes (void)
{
  g_autoptr (Traffic) traffic = traffic_new (10);

  for (guint i = 0; i < 60; i++)
    traffic_send (traffic, (Trip){ i % 2 ? &left : &right, .name = i % 20 > 17 ? "turn" : NULL },
                  1);
  g_assert_cmpuint (traffic_count_routes (traffic), ==, 1);
  g_assert_cmpuint (traffic->view->n_groups, ==, 2);
  g_assert_cmpstr (traffic_match (traffic, (Trip){ &right }).name, ==, "turn");
}

static void
test_names_never_merge (void)
{
  g_autoptr (Traffic) traffic = traffic_new (11);

  for (guint i = 0; i < 100; i++)
    traffic_send (traffic, (Trip){ &east, .name = i % 2 ? "odd" : "even" }, 1);
  g_assert_cmpuint (traffic_count_routes (traffic), ==, 2);
}

static void
test_a_new_way_between_known_zones_has_no_route (void)
{
  const Way round = { 4, { { 0, 0 }, { 0, 70 }, { 100, 70 }, { 100, 0 } } };
  g_autoptr (Traffic) traffic = traffic_new (12);

  traffic_send (traffic, (Trip){ &east, .name = "through" }, 10);
  ActJourney journey = traffic_match (traffic, (Trip){ &round });
  g_assert_cmpuint (journey.route, ==, ACT_NO_ID);
  g_assert_cmpuint (journey.exit, ==, traffic->view->groups[0].exit);
  g_assert_cmpstr (journey.name, ==, "through");
}

static void
test_classes_follow_their_lane (void)
{
  g_autoptr (Traffic) traffic = traffic_new (13);

  for (guint i = 0; i < 90; i++)
    traffic_send (traffic,
                  (Trip){ &east, .north = i % 3 ? 0 : LANE, .class_name = i % 3 ? "car" : "bus" },
                  1);
  const ActGroup *buses = &traffic_view (traffic)->groups[1];
  g_assert_cmpuint (buses->n_members, >, 10);
  for (guint m = 0; m < buses->n_members; m++)
    g_assert_cmpstr (buses->members[m].path->class_name, ==, "bus");
}

static void
test_units_change_nothing (void)
{
  g_autoptr (Traffic) plain = traffic_new (14);
  g_autoptr (Traffic) scaled = traffic_new (14);

  scaled->unit = 1e-3;
  scaled->origin = 5e3;
  for (guint i = 0; i < 600; i++) {
    Trip trip = { i % 3 ? &east : &left, .north = 1.5 * (i / 2 % 2),
                  .late = i % 7 ? 0 : i / 700.0 };
    traffic_send (plain, trip, 1);
    traffic_send (scaled, trip, 1);
  }
  g_assert_cmpuint (traffic_view (plain)->n_groups, ==, traffic_view (scaled)->n_groups);
  for (guint g = 0; g < plain->view->n_groups; g++) {
    g_assert_cmpuint (plain->view->groups[g].route, ==, scaled->view->groups[g].route);
    g_assert_cmpuint (plain->view->groups[g].count, ==, scaled->view->groups[g].count);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/grouping/one-track-is-a-route-while-young",
                   test_one_track_is_a_route_while_young);
  g_test_add_func ("/grouping/directions-are-two-routes", test_directions_are_two_routes);
  g_test_add_func ("/grouping/queues-and-parked-objects-make-no-group",
                   test_queues_and_parked_objects_make_no_group);
  g_test_add_func ("/grouping/lanes-separate-and-share-zones", test_lanes_separate_and_share_zones);
  g_test_add_func ("/grouping/a-wide-lane-stays-whole", test_a_wide_lane_stays_whole);
  g_test_add_func ("/grouping/changing-lane-anywhere-adds-no-route-per-place",
                   test_changing_lane_anywhere_adds_no_route_per_place);
  g_test_add_func ("/grouping/cut-tracks-count-for-their-route-even-if-first",
                   test_cut_tracks_count_for_their_route_even_if_first);
  g_test_add_func ("/grouping/a-shorter-route-that-recurs-is-its-own",
                   test_a_shorter_route_that_recurs_is_its_own);
  g_test_add_func ("/grouping/laps-are-one-route-without-zones",
                   test_laps_are_one_route_without_zones);
  g_test_add_func ("/grouping/one-block-tells-long-ways-apart",
                   test_one_block_tells_long_ways_apart);
  g_test_add_func ("/grouping/a-name-is-one-route-of-any-shapes",
                   test_a_name_is_one_route_of_any_shapes);
  g_test_add_func ("/grouping/names-never-merge", test_names_never_merge);
  g_test_add_func ("/grouping/a-new-way-between-known-zones-has-no-route",
                   test_a_new_way_between_known_zones_has_no_route);
  g_test_add_func ("/grouping/classes-follow-their-lane", test_classes_follow_their_lane);
  g_test_add_func ("/grouping/units-change-nothing", test_units_change_nothing);
  return g_test_run ();
}
