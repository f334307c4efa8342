/* How the graph grows, separates and forgets. */
#include "tests/gp/rig.h"
#include <math.h>

static const Road straight = { 2, { { 0, 0 }, { 100, 0 } } };
static const Road left_turn = { 4, { { 0, 0 }, { 46, 0 }, { 50, 4 }, { 50, 50 } } };
static const Road next_lane = { 2, { { 0, 3 }, { 100, 3 } } };
static const Road detour = {
  6, { { 0, 0 }, { 25, 0 }, { 35, -20 }, { 65, -20 }, { 75, 0 }, { 100, 0 } }
};

static void
test_one_track_is_enough (void)
{
  g_autoptr (Rig) rig = rig_new (NULL, NULL, 1);
  rig_drive (rig, (Drive){ &left_turn });
  g_assert_cmpfloat (rig_said_near (rig, 40, 0)->recognition.unknown, ==, 1);
  g_assert_cmpuint (rig->changes[ACT_CHANGE_CREATED], ==, 1);

  rig_drive (rig, (Drive){ &left_turn });
  const Said *said = rig_said_near (rig, 42, 0);
  g_assert_cmpfloat (rig_odds (&said->recognition.activities, 1), >, 0.9);
  g_assert_cmpfloat_with_epsilon (said->recognition.activities.items[0].value, 0.43, 0.05);
  const double *then = said[20].position, *guess = said->prediction.position;
  g_assert_cmpfloat (hypot (guess[0] - then[0], guess[1] - then[1]), <, 5);
  g_assert_cmpuint (rig->journey.route, !=, ACT_NO_ID);
}

static void
test_a_branch_splits_and_ids_last (void)
{
  g_autoptr (Rig) rig = rig_new (NULL, NULL, 2);
  rig_repeat (rig, (Drive){ &straight }, 3);
  g_assert_cmpuint (rig->changes[ACT_CHANGE_UPDATED], ==, 2);
  rig_drive (rig, (Drive){ &left_turn });
  g_assert_cmpuint (rig->changes[ACT_CHANGE_SPLIT], ==, 1);

  guint trunk = rig_id_near (rig, 20, 0), on = rig_id_near (rig, 80, 0),
        turn = rig_id_near (rig, 50, 30);
  for (guint i = 0; i < 200; i++) {
    rig_drive (rig, (Drive){ i % 4 ? &straight : &left_turn });
    g_assert_cmpuint (rig->starts, ==, 2);
    g_assert_cmpuint (g_array_index (rig->chain, guint, 0), ==, trunk);
    g_assert_cmpuint (g_array_index (rig->chain, guint, 1), ==, i % 4 ? on : turn);
  }
  g_assert_cmpuint (rig_map (rig)->n_activities, ==, 3);
}

static void
test_width_stays_near_the_spread (void)
{
  const double spreads[] = { 0.3, 1, 3 };
  for (guint i = 0; i < G_N_ELEMENTS (spreads); i++) {
    g_autoptr (Rig) rig = rig_new (NULL, NULL, 3);
    rig_repeat (rig, (Drive){ &straight, .spread = spreads[i] }, 300);
    guint index;
    g_assert_cmpuint (rig_map (rig)->n_activities, ==, 1);
    g_assert_cmpfloat_with_epsilon (rig_point_near (rig, 50, 0, &index)->width / spreads[i], 1,
                                    0.3);
  }
}

static void
test_lanes_separate_in_any_order (void)
{
  for (guint run = 1; run <= 50; run *= 7) {
    g_autoptr (Rig) rig = rig_new (NULL, NULL, run);
    for (guint i = 0; i < 98; i++)
      rig_drive (rig, (Drive){ i / run % 2 ? &straight : &next_lane });
    g_assert_cmpuint (rig_map (rig)->n_activities, ==, 2);
    g_assert_cmpuint (rig_id_near (rig, 50, 0), !=, rig_id_near (rig, 50, 3));
  }
}

static void
change_lanes (Rig *rig, gboolean frozen)
{
  double x = g_rand_double_range (rig->random, 5, 75), y = g_rand_boolean (rig->random) ? 0 : 3;
  Road change = { 4, { { 0, y }, { x, y }, { x + 20, 3 - y }, { 100, 3 - y } } };
  rig_drive (rig, (Drive){ &change, .frozen = frozen });
}

static void
test_lane_changes_are_ordinary (void)
{
  g_autoptr (Rig) rig = rig_new (NULL, NULL, 4);
  for (guint i = 0; i < 100; i++) {
    rig_drive (rig, (Drive){ &straight });
    rig_drive (rig, (Drive){ &next_lane });
    change_lanes (rig, FALSE);
  }
  g_assert_cmpuint (rig_count_routes (rig), <=, 4);
  g_assert_cmpuint (rig_map (rig)->n_activities, <=, 10);

  guint alarms = 0;
  for (guint i = 0; i < 60; i++) {
    change_lanes (rig, TRUE);
    alarms += rig->alarms;
  }
  g_assert_cmpuint (alarms, <=, 3);
}

static void
test_a_first_lane_change_is_ordinary_but_straddling_is_not (void)
{
  const Road between = { 2, { { 0, 1.5 }, { 100, 1.5 } } };
  g_autoptr (Rig) rig = rig_new (NULL, NULL, 12);
  for (guint i = 0; i < 200; i++)
    rig_drive (rig, (Drive){ i % 2 ? &straight : &next_lane });

  guint alarms = 0;
  for (guint i = 0; i < 40; i++) {
    change_lanes (rig, TRUE);
    alarms += rig->alarms;
  }
  g_assert_cmpuint (alarms, <=, 3);
  rig_drive (rig, (Drive){ &between, .spread = 0.01, .frozen = TRUE });
  g_assert_cmpuint (rig->alarms, ==, 1);
}

static void
test_what_a_stray_cut_is_rejoined (void)
{
  g_autoptr (Rig) rig = rig_new (NULL, NULL, 5);
  rig_repeat (rig, (Drive){ &straight }, 2);
  rig_drive (rig, (Drive){ &left_turn });
  g_assert_cmpuint (rig_map (rig)->n_activities, ==, 3);
  rig_repeat (rig, (Drive){ &straight }, 300);
  g_assert_cmpuint (rig_map (rig)->n_activities, ==, 1);
  g_assert_cmpuint (rig->changes[ACT_CHANGE_MERGED], ==, 1);
  g_assert_cmpuint (rig->changes[ACT_CHANGE_FORGOTTEN], ==, 1);

  guint id = rig_id_near (rig, 50, 0);
  rig_drive (rig, (Drive){ &detour });
  g_assert_cmpuint (rig_map (rig)->n_activities, ==, 1);
  g_assert_cmpuint (rig_id_near (rig, 50, 0), ==, id);
}

static void
test_a_replacement_takes_over (void)
{
  g_autoptr (Rig) rig = rig_new (NULL, NULL, 6);
  rig_repeat (rig, (Drive){ &straight }, 1500);
  rig_repeat (rig, (Drive){ &detour }, 300);
  g_assert_cmpuint (rig->alarms, ==, 0);
  g_assert_cmpfloat (
      rig_odds (&rig_said_near (rig, 10, 0)->prediction.next, rig_id_near (rig, 50, -20)), >, 0.5);

  rig_repeat (rig, (Drive){ &detour }, 2500);
  g_assert_cmpuint (rig_map (rig)->n_activities, ==, 1);
}

static void
test_a_rare_route_is_kept (void)
{
  g_autoptr (Rig) rig = rig_new (NULL, NULL, 7);
  for (guint i = 1; i < 1600; i++)
    rig_drive (rig, (Drive){ i % 200 ? &straight : &left_turn });
  rig_drive (rig, (Drive){ &left_turn });
  g_assert_cmpuint (rig->journey.route, !=, ACT_NO_ID);
  g_assert_cmpuint (rig->chain->len, ==, 2);
  g_assert_cmpuint (rig->alarms, ==, 0);
}

static void
test_a_queue_is_part_of_its_activity (void)
{
  g_autoptr (Rig) rig = rig_new (NULL, NULL, 8);
  for (guint i = 0; i < 100; i++)
    rig_drive (rig, (Drive){ &straight, .stop_at = 60 - 5 * (i % 3), .dwell = i % 2 ? 30 : 0 });
  const ActMap *map = rig_map (rig);
  g_assert_cmpuint (map->n_activities, ==, 1);

  double in_queue = 0, elsewhere = 0;
  for (guint i = 0; i < map->activities->line.n; i++) {
    const ActMapPoint *point = &map->activities->line.points[i];
    *(fabs (point->position[0] - 55) < 10 ? &in_queue : &elsewhere) += point->dwell;
  }
  g_assert_cmpfloat_with_epsilon (in_queue, 15, 5);
  g_assert_cmpfloat (elsewhere, <, 0.5);
  g_assert_cmpfloat_with_epsilon (rig_said_near (rig, 20, 0)->prediction.exits.items[0].value, 23,
                                  6);

  /* The last track stood from about 6 s to 36 s, and had 4 s to drive after that. */
  const Said *said = (const Said *) rig->said->data;
  g_assert_cmpfloat_with_epsilon (said[100].prediction.exits.items[0].value, 30, 6);
  g_assert_cmpfloat_with_epsilon (said[300].prediction.exits.items[0].value, 10, 5);
}

static void
test_laps_are_learned_in_flight (void)
{
  const Road circuit = { 5, { { 0, 0 }, { 60, 0 }, { 60, 40 }, { 0, 40 }, { 0, 0 } } };
  g_autoptr (Rig) rig = rig_new (NULL, NULL, 9);
  rig_drive (rig, (Drive){ &circuit, .laps = 72 });
  g_assert_cmpuint (rig->learned_in_view, >=, 70);
  g_assert_cmpuint (rig_map (rig)->n_activities, ==, 1);
  g_assert_cmpuint (rig_map (rig)->n_transitions, ==, 1);

  double unknown = 0;
  for (guint i = rig->said->len / 18; i < rig->said->len; i++)
    unknown += g_array_index (rig->said, Said, i).recognition.unknown;
  g_assert_cmpfloat (unknown / rig->said->len, <, 0.03);
  g_assert_cmpuint (rig->alarms, <=, 2);

  const Road ring = {
    7, { { 0, 0 }, { 40, 0 }, { 60, 35 }, { 40, 70 }, { 0, 70 }, { -20, 35 }, { 0, 0 } }
  };
  g_autoptr (Rig) patrol = rig_new (NULL, NULL, 9);
  rig_drive (patrol, (Drive){ &ring, .laps = 72, .spread = 0.01 });
  g_assert_cmpuint (patrol->alarms, <=, 2);
  rig_drive (patrol, (Drive){ &ring, .laps = 20, .spread = 0.01, .frozen = TRUE });
  g_assert_cmpuint (patrol->alarms, <=, 1);
}

static void
test_a_wild_track_changes_nothing (void)
{
  const Road wild = { 2, { { 0, 0 }, { 1e9, 1e9 } } };
  g_autoptr (Rig) rig = rig_new (NULL, NULL, 11);
  guint trunk = ACT_NO_ID, index;
  for (guint i = 0; i < 120; i++) {
    if (i == 60) {
      trunk = rig_id_near (rig, 20, 0);
      rig_drive (rig, (Drive){ &wild, .speed = 1e9 });
    }
    rig_drive (rig, (Drive){ i % 2 ? &straight : &left_turn });
  }
  g_assert_cmpuint (rig_map (rig)->n_activities, ==, 3);
  g_assert_cmpuint (rig_id_near (rig, 20, 0), ==, trunk);
  g_assert_cmpfloat (rig_point_near (rig, 20, 0, &index)->width, <, 0.4);
}

static void
test_chosen_dimensions_tell_activities_apart (void)
{
  const struct {
    const char *options;
    guint activities;
  } cases[] = { { NULL, 1 }, { "dimensions=position+load", 2 }, { "dimensions=velocity", 2 } };
  for (guint c = 0; c < G_N_ELEMENTS (cases); c++) {
    g_autoptr (Rig) rig = rig_new (NULL, cases[c].options, 10);
    guint seen[2];
    for (guint i = 0; i < 40; i++) {
      rig_drive (rig, (Drive){ &straight, .speed = i % 2 ? 4 : 12, .load = i % 2 ? 500 : 0 });
      seen[i % 2] = rig_said_near (rig, 50, 0)->recognition.activities.items[0].id;
    }
    g_assert_cmpuint (rig_map (rig)->n_activities, ==, cases[c].activities);
    g_assert_cmpuint (1 + (seen[0] != seen[1]), ==, cases[c].activities);
  }
}

static void
assert_sound (const ActMap *map)
{
  for (guint a = 0; a < map->n_activities; a++) {
    const ActMapActivity *activity = &map->activities[a];
    g_assert_true (a == 0 || activity[-1].id < activity->id);
    g_assert_cmpfloat (activity->evidence, >, 0);
    for (const ActMapPoint *point = activity->line.points + 1;
         point < activity->line.points + activity->line.n; point++)
      g_assert_true (point->width > 0 && point->time >= point[-1].time);

    guint n;
    double leaving = 0;
    const ActMapTransition *out = act_map_transitions_from (map, a, &n);
    for (guint t = 0; t < n; t++) {
      const double *end = activity->line.points[activity->line.n - 1].position;
      const double *start = map->activities[out[t].to].line.points[0].position;
      g_assert_cmpfloat (hypot (end[0] - start[0], end[1] - start[1]), <, 40);
      leaving += out[t].evidence;
    }
    g_assert_cmpfloat_with_epsilon (leaving + activity->ends, activity->evidence, 1e-6);
  }
}

/* Random walks over a few shared corners cross, join and part in every way. */
static void
test_the_graph_is_sound_after_every_track (void)
{
  for (guint32 seed = 0; seed < 4; seed++) {
    g_autoptr (Rig) rig = rig_new (NULL, "max-paths=32", seed);
    for (guint i = 0; i < 80; i++) {
      Road road = { g_rand_int_range (rig->random, 2, 7) };
      for (guint c = 0, corner = 0; c < road.n; c++) {
        corner = (corner + g_rand_int_range (rig->random, 1, 6)) % 6;
        road.corners[c][0] = 50.0 * (corner % 3);
        road.corners[c][1] = corner < 3 ? 0 : 50;
      }
      rig_drive (rig, (Drive){ &road });
      assert_sound (rig_map (rig));
      g_assert_cmpuint (act_model_get_paths (rig->model)->len, <=, 32);
    }
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/learning/one-track-is-enough", test_one_track_is_enough);
  g_test_add_func ("/learning/a-branch-splits-and-ids-last", test_a_branch_splits_and_ids_last);
  g_test_add_func ("/learning/width-stays-near-the-spread", test_width_stays_near_the_spread);
  g_test_add_func ("/learning/lanes-separate-in-any-order", test_lanes_separate_in_any_order);
  g_test_add_func ("/learning/lane-changes-are-ordinary", test_lane_changes_are_ordinary);
  g_test_add_func ("/learning/a-first-lane-change",
                   test_a_first_lane_change_is_ordinary_but_straddling_is_not);
  g_test_add_func ("/learning/what-a-stray-cut-is-rejoined", test_what_a_stray_cut_is_rejoined);
  g_test_add_func ("/learning/a-replacement-takes-over", test_a_replacement_takes_over);
  g_test_add_func ("/learning/a-rare-route-is-kept", test_a_rare_route_is_kept);
  g_test_add_func ("/learning/a-queue-is-part-of-its-activity",
                   test_a_queue_is_part_of_its_activity);
  g_test_add_func ("/learning/laps-are-learned-in-flight", test_laps_are_learned_in_flight);
  g_test_add_func ("/learning/a-wild-track", test_a_wild_track_changes_nothing);
  g_test_add_func ("/learning/chosen-dimensions", test_chosen_dimensions_tell_activities_apart);
  g_test_add_func ("/learning/the-graph-is-sound", test_the_graph_is_sound_after_every_track);
  return g_test_run ();
}
