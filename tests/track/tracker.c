#include "core/base/error.h"
#include "tests/track/rig.h"

#define STEP 0.04

/* Drives @id in a straight line at 25 Hz, from @t for @seconds. */
static void
drive (Rig *rig, const char *id, double t, double seconds, double x, double y, double vx, double vy)
{
  for (guint i = 0; i * STEP < seconds - STEP / 2; i++)
    rig_see (rig, id, t + i * STEP, x + vx * i * STEP, y + vy * i * STEP);
}

static void
test_a_hole_is_survived_and_an_end_is_noticed (void)
{
  g_auto (Rig) rig = rig_new (1, 0);

  drive (&rig, "a", 0, 2, 0, 0, 100, 0);
  drive (&rig, "a", 4, 2, 400, 0, 100, 0);
  g_assert_cmpuint (rig.ends->len, ==, 0);
  rig_advance (&rig, 13);
  g_assert_cmpint (rig_end (&rig, 0)->end.reason, ==, ACT_END_LOST);
  g_assert_cmpint (rig_end (&rig, 0)->time, ==, nanoseconds (6 - STEP));
  g_assert_cmpuint (rig_end (&rig, 0)->end.states, ==, 100);

  drive (&rig, "a", 14, 2, 0, 0, 100, 0);
  rig_advance (&rig, 19);
  g_assert_cmpuint (rig_end (&rig, 1)->track->number, ==, 2);
}

static void
test_each_track_has_its_own_time_out (void)
{
  g_auto (Rig) rig = rig_new (0.1, 0);

  for (guint minute = 0; minute < 10; minute++) {
    rig_see (&rig, "slow", 60.0 * minute, minute, 0);
    drive (&rig, "quick", 60.0 * minute, 1, 0, 0, 10, 0);
  }
  rig_finish (&rig);

  /* It cannot be known to be slow until it has been lost once. */
  g_assert_cmpuint (rig.ends->len, ==, 10 + 2);
  g_assert_cmpuint (rig_end (&rig, 10)->end.states, ==, 9);
}

static void
test_one_row_ends_by_the_scene (void)
{
  g_auto (Rig) rig = rig_new (1, 0);

  rig_see (&rig, "once", 0, 0, 0);
  drive (&rig, "a", 0, 3, 0, 0, 100, 0);
  g_assert_cmpstr (rig_end (&rig, 0)->track->id, ==, "once");
}

static void
test_one_row_ends_in_a_scene_without_steps (void)
{
  g_auto (Rig) rig = rig_new (1, 0);

  rig_see (&rig, "once", 0, 0, 0);
  rig_advance (&rig, 3600);
  g_assert_cmpuint (rig.ends->len, ==, 0);
  rig_advance (&rig, 40000);
  g_assert_cmpint (rig_end (&rig, 0)->end.reason, ==, ACT_END_LOST);

  for (guint day = 1; day <= 5; day++)
    rig_see (&rig, "daily", 86400.0 * day, day, 0);
  rig_finish (&rig);
  g_assert_cmpuint (rig_end (&rig, 2)->end.states, ==, 4);
}

static void
test_a_given_time_out_rules (void)
{
  g_auto (Rig) rig = rig_new (1, 0.5);

  drive (&rig, "a", 0, 1, 0, 0, 100, 0);
  rig_advance (&rig, 1.4);
  g_assert_cmpuint (rig.ends->len, ==, 0);
  rig_advance (&rig, 1.5);
  g_assert_cmpuint (rig.ends->len, ==, 1);
}

static void
test_a_far_reappearance_is_a_jump (void)
{
  g_auto (Rig) rig = rig_new (1, 0);

  drive (&rig, "7", 6, 4, 0, 240, 160, 0);
  drive (&rig, "7", 12, 3, 320, 0, 0, 160);
  rig_finish (&rig);
  g_assert_cmpuint (rig.ends->len, ==, 2);
  g_assert_cmpint (rig_end (&rig, 0)->end.reason, ==, ACT_END_JUMP);
  g_assert_cmpuint (rig_end (&rig, 0)->end.states, ==, 100);
}

static void
test_reversing_into_the_next_lane_is_a_jump (void)
{
  g_auto (Rig) rig = rig_new (1, 0);

  drive (&rig, "a", 0, 3, 300, 0, 0, 100);
  drive (&rig, "a", 3, 3, 320, 300, 0, -100);
  rig_finish (&rig);
  g_assert_cmpuint (rig.ends->len, ==, 2);
  g_assert_cmpint (rig_end (&rig, 0)->end.reason, ==, ACT_END_JUMP);

  g_autoptr (ActPath) south = act_event_to_path (rig_end (&rig, 0), rig.space);
  g_assert_cmpuint (south->n, ==, 75);
}

static void
test_glitches_and_hidden_turns_are_no_jumps (void)
{
  g_auto (Rig) rig = rig_new (0.2, 0);

  drive (&rig, "a", 0, 2, 0, 0, 100, 0);
  drive (&rig, "a", 2, 2, 200, 20, 100, 0);
  drive (&rig, "a", 6, 2, 400, 220, 0, 100);
  drive (&rig, "a", 8, 2, 400, 420, 0, -100);
  g_assert_cmpuint (rig.ends->len, ==, 0);
}

static void
test_keys_classes_and_repeats (void)
{
  g_auto (Rig) rig = rig_new (0, 0);

  for (guint i = 0; i < 30; i++) {
    rig.next.class_name = g_intern_string (i % 10 < 3 ? "truck" : "car");
    rig.next.route = i == 5 ? g_intern_string ("east") : NULL;
    for (guint k = 0; k < 3; k++) {
      rig.next.source = g_intern_string (k ? "B" : "A");
      rig_see (&rig, "1", i, i, 100.0 * k);
    }
  }
  rig_finish (&rig);

  g_autoptr (ActPath) path = act_event_to_path (rig_end (&rig, 1), rig.space);
  g_assert_cmpuint (rig.ends->len, ==, 2);
  g_assert_cmpuint (act_tracker_get_stats (rig.tracker).repeated, ==, 30);
  g_assert_cmpstr (path->class_name, ==, "car");
  g_assert_cmpstr (path->route, ==, "east");
  g_assert_true (path->n == 30 && path->period == 1 && path->samples[29].position[1] == 100);
}

static void
test_only_tracks_in_view_are_cut_short (void)
{
  g_auto (Rig) rig = rig_new (1, 0);

  drive (&rig, "gone", 0, 1, 0, 0, 100, 0);
  drive (&rig, "here", 1, 1, 0, 0, 100, 0);
  act_tracker_finish (rig.tracker, ACT_END_INTERRUPTED);
  rig_see (&rig, "here", -5, 0, 0);
  g_assert_true (rig_end (&rig, 0)->end.reason == ACT_END_LOST && !rig_end (&rig, 0)->cut_end);
  g_assert_true (rig_end (&rig, 1)->end.reason == ACT_END_INTERRUPTED
                 && rig_end (&rig, 1)->cut_end);
  g_assert_cmpuint (act_tracker_get_stats (rig.tracker).tracks, ==, 3);
}

static void
see_crowd (Rig *rig, double t, guint n)
{
  for (guint i = 0; i < n; i++) {
    g_autofree char *id = g_strdup_printf ("%u", i);
    rig_see (rig, id, t, t, i);
  }
}

static void
test_simultaneous_ends_come_by_number (void)
{
  g_auto (Rig) rig = rig_new (0, 0);

  for (guint t = 0; t < 3; t++)
    see_crowd (&rig, t, 500);
  see_crowd (&rig, 1000, 500);
  rig_finish (&rig);
  for (guint i = 0; i < 1000; i++)
    g_assert_cmpuint (rig_end (&rig, i)->track->number, ==, i + 1);
}

static void
assert_refused (Rig *rig, const ActObservation *observation, const char *words)
{
  g_autoptr (GError) error = NULL;

  g_assert_false (act_tracker_observe (rig->tracker, observation, &error));
  g_assert_error (error, ACT_ERROR, ACT_ERROR_INPUT);
  g_assert_nonnull (strstr (error->message, words));
}

static void
test_bad_input_is_refused (void)
{
  g_auto (Rig) rig = rig_new (0, 0);

  rig_step (&rig, 0, 0, 0);
  assert_refused (&rig, &(ActObservation){ .time = G_MININT64, .id = "a" }, "time order");
  assert_refused (&rig, &(ActObservation){ .time = 0, .id = "b" }, "time order");
  assert_refused (&rig, &(ActObservation){ .time = 1, .id = "a", .position = { NAN } }, "number");
  assert_refused (&rig, &(ActObservation){ .time = 1, .id = "a", .position = { 1e200 } }, "number");
  see_crowd (&rig, 1, ACT_MAX_OPEN_TRACKS - 1);
  assert_refused (&rig, &(ActObservation){ .time = ACT_SECOND, .id = "b" }, "open at once");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/tracker/a-hole-is-survived-and-an-end-is-noticed",
                   test_a_hole_is_survived_and_an_end_is_noticed);
  g_test_add_func ("/tracker/each-track-has-its-own-time-out",
                   test_each_track_has_its_own_time_out);
  g_test_add_func ("/tracker/one-row-ends-by-the-scene", test_one_row_ends_by_the_scene);
  g_test_add_func ("/tracker/one-row-ends-in-a-scene-without-steps",
                   test_one_row_ends_in_a_scene_without_steps);
  g_test_add_func ("/tracker/a-given-time-out-rules", test_a_given_time_out_rules);
  g_test_add_func ("/tracker/a-far-reappearance-is-a-jump", test_a_far_reappearance_is_a_jump);
  g_test_add_func ("/tracker/reversing-into-the-next-lane-is-a-jump",
                   test_reversing_into_the_next_lane_is_a_jump);
  g_test_add_func ("/tracker/glitches-and-hidden-turns-are-no-jumps",
                   test_glitches_and_hidden_turns_are_no_jumps);
  g_test_add_func ("/tracker/keys-classes-and-repeats", test_keys_classes_and_repeats);
  g_test_add_func ("/tracker/only-tracks-in-view-are-cut-short",
                   test_only_tracks_in_view_are_cut_short);
  g_test_add_func ("/tracker/simultaneous-ends-come-by-number",
                   test_simultaneous_ends_come_by_number);
  g_test_add_func ("/tracker/bad-input-is-refused", test_bad_input_is_refused);
  return g_test_run ();
}
