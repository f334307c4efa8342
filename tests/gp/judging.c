/* What is said of a track: what comes next, and whether it is abnormal. */
#include "tests/gp/rig.h"
#include <math.h>

/* Two entries share a stretch of road, and then part for two exits. */
static const Road north_to_north = { 4, { { 0, 30 }, { 30, 0 }, { 90, 0 }, { 120, 30 } } };
static const Road south_to_south = { 4, { { 0, -30 }, { 30, 0 }, { 90, 0 }, { 120, -30 } } };
static const Road north_to_south = { 4, { { 0, 30 }, { 30, 0 }, { 90, 0 }, { 120, -30 } } };

static Rig *
train (guint32 seed, guint tracks)
{
  Rig *rig = rig_new (NULL, NULL, seed);
  for (guint i = 0; i < tracks; i++)
    rig_drive (rig, (Drive){ i % 2 ? &north_to_north : &south_to_south });
  return rig;
}

/* Drives, and checks that the rest of the journey was foreseen half-way along. */
static void
assert_foreseen (Rig *rig, Drive drive)
{
  drive.frozen = TRUE;
  rig_drive (rig, drive);
  const Said *said = rig_said_near (rig, 60, 0),
             *last = &g_array_index (rig->said, Said, rig->said->len - 1);
  guint final_activity = g_array_index (rig->chain, guint, rig->chain->len - 1);
  g_assert_cmpfloat (rig_odds (&said->prediction.next, final_activity), >, 0.85);
  g_assert_cmpfloat (rig_odds (&said->prediction.exits, rig->journey.exit), >, 0.85);
  g_assert_cmpfloat (rig_odds (&said->recognition.routes, rig->journey.route), >, 0.85);
  g_assert_cmpfloat_with_epsilon (said->prediction.exits.items[0].value / (last->t - said->t), 1,
                                  0.15);
}

static void
test_what_comes_next_depends_on_the_entry (void)
{
  g_autoptr (Rig) rig = train (1, 100);
  g_assert_cmpuint (rig_map (rig)->n_activities, ==, 5);
  assert_foreseen (rig, (Drive){ &north_to_north });
  assert_foreseen (rig, (Drive){ &south_to_south });
}

static void
test_what_comes_next_depends_on_the_class (void)
{
  const Drive drives[] = {
    { &north_to_north, .class_name = "car" },
    { &north_to_south, .class_name = "bicycle", .speed = 4 },
    { &north_to_north, .class_name = "bus", .stop_at = 90, .dwell = 20 },
  };
  g_autoptr (Rig) rig = rig_new (NULL, NULL, 2);
  for (guint i = 0; i < 150; i++)
    rig_drive (rig, drives[i % 3]);
  for (guint i = 0; i < 3; i++)
    assert_foreseen (rig, drives[i]);
}

static void
test_odds_before_a_branch_are_its_shares (void)
{
  g_autoptr (Rig) rig = rig_new (NULL, NULL, 3);
  for (guint i = 0; i < 200; i++)
    rig_drive (rig, (Drive){ i % 4 ? &north_to_north : &north_to_south });

  double off = 0;
  for (guint i = 0; i < 20; i++) {
    rig_drive (rig, (Drive){ &north_to_south, .frozen = TRUE });

    off +=
        fabs (rig_odds (&rig_said_near (rig, 60, 0)->prediction.exits, rig->journey.exit) - 0.25);
  }
  g_assert_cmpfloat (off / 20, <, 0.06);
}

static void
test_each_oddity_gets_one_alarm_with_its_reason (void)
{
  const Road off_road = { 4, { { 0, 30 }, { 30, 0 }, { 60, 0 }, { 60, 70 } } };
  const Road backwards = { 4, { { 120, 30 }, { 90, 0 }, { 30, 0 }, { 0, 30 } } };
  const Drive oddities[ACT_N_REASONS] = {
    [ACT_REASON_OFF_PATH] = { &off_road },
    [ACT_REASON_WRONG_WAY] = { &backwards },
    [ACT_REASON_SPEED] = { &north_to_north, .speed = 20 },
    [ACT_REASON_STOP] = { &north_to_north, .stop_at = 70, .dwell = 20 },
    [ACT_REASON_RARE_TRANSITION] = { &north_to_south },
  };
  g_autoptr (Rig) rig = train (4, 100);
  for (guint reason = 0; reason < ACT_N_REASONS; reason++) {
    Drive drive = oddities[reason];
    drive.frozen = TRUE;
    drive.spread = 0.05;
    rig_drive (rig, drive);
    g_test_message ("reason %u", reason);

    g_assert_cmpuint (rig->alarms, ==, 1);
    g_assert_true (rig->abnormal);
    g_assert_cmpint (rig->reason, ==, reason);
    g_assert_cmpfloat (rig->alarm_t, <, g_array_index (rig->said, Said, rig->said->len - 10).t);
  }
}

static void
test_an_object_first_seen_standing_in_a_lane_is_stopped (void)
{
  const Road rest_of_way = { 3, { { 50, 0 }, { 90, 0 }, { 120, 30 } } };
  g_autoptr (Rig) rig = train (9, 100);
  rig_drive (rig, (Drive){ &rest_of_way, .dwell = 60, .spread = 0.05 });
  g_assert_cmpuint (rig->alarms, ==, 1);
  g_assert_cmpint (rig->reason, ==, ACT_REASON_STOP);
}

static void
test_waiting_where_others_wait_is_ordinary (void)
{
  g_autoptr (Rig) rig = rig_new (NULL, NULL, 5);
  for (guint i = 0; i < 150; i++)
    rig_drive (rig, (Drive){ &north_to_north, .stop_at = 60 + i % 7, .dwell = 10 * (i % 5) });
  rig_drive (rig, (Drive){ &north_to_north, .stop_at = 62, .dwell = 45, .frozen = TRUE });
  g_assert_cmpuint (rig->alarms, ==, 0);
  rig_drive (rig, (Drive){ &north_to_north, .stop_at = 120, .dwell = 45, .frozen = TRUE });
  g_assert_cmpuint (rig->alarms, ==, 1);
}

static void
test_false_alarms_keep_to_their_rate (void)
{
  g_autoptr (Rig) rig = train (6, 800);
  const struct {
    double rate;
    guint fewest, most;
  } cases[] = { { 0, 0, 0 }, { 0.01, 0, 12 }, { 0.1, 25, 80 } };
  for (guint c = 0; c < G_N_ELEMENTS (cases); c++) {
    rig->settings.false_alarm_rate = cases[c].rate;
    guint alarms = 0;
    for (guint i = 0; i < 500; i++) {
      rig_drive (rig, (Drive){ i % 2 ? &north_to_north : &south_to_south, .frozen = TRUE });
      alarms += rig->alarms;
    }
    g_assert_cmpuint (alarms, >=, cases[c].fewest);
    g_assert_cmpuint (alarms, <=, cases[c].most);
  }
}

static void
test_a_lag_lets_later_observations_decide (void)
{
  g_autoptr (Rig) rig = rig_new (NULL, NULL, 8);
  for (guint i = 0; i < 40; i++)
    rig_drive (rig, (Drive){ i % 2 ? &north_to_north : &north_to_south });
  rig->settings.lag = 3;
  rig_drive (rig, (Drive){ &north_to_south });
  g_assert_cmpuint (rig->lagged->len, ==, rig->said->len);

  /* The fork is one second after the first place, and five after the second. */
  const Said *first = (const Said *) rig->said->data, *near = rig_said_near (rig, 80, 0),
             *far = rig_said_near (rig, 40, 0);
  const ActRecognition *lagged = (const ActRecognition *) rig->lagged->data;
  g_assert_cmpfloat (rig_odds (&near->recognition.routes, rig->journey.route), <, 0.8);
  g_assert_cmpfloat (rig_odds (&lagged[near - first].routes, rig->journey.route), >, 0.95);
  g_assert_cmpfloat (rig_odds (&lagged[far - first].routes, rig->journey.route), <, 0.8);
}

static void
test_a_young_model_is_warming_up (void)
{
  g_autoptr (Rig) rig = train (7, 10);
  rig_drive (rig, (Drive){ &north_to_south, .speed = 30 });
  g_assert_true (rig_said_near (rig, 60, 0)->recognition.warming_up);
  g_assert_cmpuint (rig->alarms, ==, 0);
  rig_repeat (rig, (Drive){ &north_to_north }, 30);
  g_assert_false (rig_said_near (rig, 60, 0)->recognition.warming_up);
}

static void
test_a_car_on_a_cycle_path_is_flagged (void)
{
  static const Road east = { 2, { { 0, 0 }, { 120, 0 } } }, kerb = { 2, { { 120, 2 }, { 0, 2 } } };
  const Drive drives[] = { { &east, .class_name = "car" },
                           { &east, .class_name = "car" },
                           { &kerb, .class_name = "bicycle", .speed = 6 } };
  g_autoptr (Rig) rig = rig_new (NULL, NULL, 8);
  rig_flow (rig, (Flow){ drives, 3, 150, 40 });

  /* Only its class is odd. */
  rig_drive (rig, (Drive){ &kerb, .class_name = "car", .speed = 6, .frozen = TRUE });
  g_assert_cmpuint (rig->alarms, ==, 1);
  g_assert_cmpint (rig->reason, ==, ACT_REASON_OFF_PATH);

  rig->all_alarms = 0;
  rig_flow (rig, (Flow){ drives, 3, 30, 40 });
  g_assert_cmpuint (rig->all_alarms, <=, 1);

  /* A class that is rare everywhere is not missing from any route. */
  rig_drive (rig, (Drive){ &east, .class_name = "bus", .frozen = TRUE });
  g_assert_cmpuint (rig->alarms, ==, 0);
}

/* The rig checks each chain against the model of its frame. */
static void
test_tracks_that_outlive_models_are_told_of_by_the_latest (void)
{
  const Drive drives[] = { { &north_to_north }, { &south_to_south }, { &north_to_south } };
  const Drive slow = { &north_to_south, .speed = 1 };
  g_autoptr (Rig) rig = rig_new (NULL, NULL, 9);
  rig_flow (rig, (Flow){ drives, 3, 60, 10 });
  g_assert_cmpuint (rig->changes[ACT_CHANGE_SPLIT], >, 0);

  /* One that set out before anything was known ends with its whole chain. */
  g_autoptr (Rig) fresh = rig_new (NULL, NULL, 9);
  Drive mixed[40] = { slow };
  for (guint i = 1; i < G_N_ELEMENTS (mixed); i++)
    mixed[i] = drives[i % 3];
  rig_flow (fresh, (Flow){ mixed, G_N_ELEMENTS (mixed), G_N_ELEMENTS (mixed), 10 });
  g_assert_cmpuint (fresh->chain->len, ==, 3);
  g_assert_cmpuint (g_array_index (fresh->chain, guint, 0), ==, rig_id_near (fresh, 10, 20));
}

static void
test_a_thing_that_stands_off_the_road_alarms_once (void)
{
  const Road verge = { 2, { { 60, 20 }, { 60, 20.001 } } },
             away = { 2, { { 60, 20 }, { 60, 60 } } };
  g_autoptr (Rig) rig = train (9, 100);
  rig->all_alarms = 0;
  rig_repeat (rig, (Drive){ &verge, .dwell = 60, .spread = 0.01 }, 6);
  g_assert_cmpuint (rig->all_alarms, ==, 1);

  /* It is news again once it moves off. */
  rig_drive (rig, (Drive){ &away, .dwell = 5, .spread = 0.01 });
  g_assert_cmpuint (rig->alarms, ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/judging/next-depends-on-the-entry", test_what_comes_next_depends_on_the_entry);
  g_test_add_func ("/judging/next-depends-on-the-class", test_what_comes_next_depends_on_the_class);
  g_test_add_func ("/judging/odds-before-a-branch", test_odds_before_a_branch_are_its_shares);
  g_test_add_func ("/judging/one-alarm-with-its-reason",
                   test_each_oddity_gets_one_alarm_with_its_reason);
  g_test_add_func ("/judging/first-seen-standing",
                   test_an_object_first_seen_standing_in_a_lane_is_stopped);
  g_test_add_func ("/judging/waiting-is-ordinary", test_waiting_where_others_wait_is_ordinary);
  g_test_add_func ("/judging/false-alarm-rate", test_false_alarms_keep_to_their_rate);
  g_test_add_func ("/judging/lag", test_a_lag_lets_later_observations_decide);
  g_test_add_func ("/judging/warming-up", test_a_young_model_is_warming_up);
  g_test_add_func ("/judging/car-on-a-cycle-path", test_a_car_on_a_cycle_path_is_flagged);
  g_test_add_func ("/judging/outliving-models",
                   test_tracks_that_outlive_models_are_told_of_by_the_latest);
  g_test_add_func ("/judging/standing-off-the-road",
                   test_a_thing_that_stands_off_the_road_alarms_once);
  return g_test_run ();
}
