/* Input that repeats is learned once, and input that only looks alike is learned. */
#include "tests/saving/rig.h"
#include <math.h>

#define N_TRACKS 60
#define HEADWAY 7
#define STATES 40
#define END (N_TRACKS * HEADWAY + STATES)

typedef struct {
  guint seed;     /* of a jitter of one pixel; ids, times and ways are always the same */
  guint from, to; /* the seconds that are exported; 0 and 0 for all */
  guint first_id;
  gboolean degrees;
} Export;

static void
append_rows (GString *rows, Export export)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (export.seed);
  for (guint t = 0; t < (export.to ? export.to : END); t++)
    for (guint id = 0; id < N_TRACKS && id * HEADWAY <= t; id++) {
      guint step = t - id * HEADWAY;
      guint x = 1000 + 10 * step + g_rand_int_range (random, 0, 2);
      guint y = 1000 + id % 2 * 300 + g_rand_int_range (random, 0, 2);
      if (step < STATES && t >= export.from)
        g_string_append_printf (rows, export.degrees ? "%u,%u,57.0%u,11.0%u\n" : "%u,%u,%u,%u\n", t,
                                export.first_id + id, x, y);
    }
}

static ActTestRun *
learn_rows (const GString *rows, const char *settings)
{
  return act_test_run ("filesrc location=%s ! actparse ! actlearn name=it model=%s %s ! fakesink",
                       act_test_write ("rows", rows->str), act_test_path ("model"), settings);
}

static ActTestRun *
learn (Export export, const char *settings)
{
  g_autoptr (GString) rows = g_string_new (export.degrees ? "t,id,lat,lon\n" : "t,id,x,y\n");
  append_rows (rows, export);
  return learn_rows (rows, settings);
}

static void
assert_learned (guint64 tracks)
{
  g_assert_cmpuint (act_test_count_learned (act_test_path ("model")), ==, tracks);
}

static void
test_the_same_file_twice_changes_nothing_and_says_so (gconstpointer settings)
{
  g_assert_cmpstr (learn ((Export){ 0 }, settings)->warnings->str, ==, "");
  const char *once = act_test_read (act_test_path ("model"));
  ActTestRun *again = learn ((Export){ 0 }, settings);
  act_assert_contains (again->warnings->str, "60 of 60 tracks were already learned");
  g_assert_cmpuint (act_test_stat (again, "it", "repeated"), ==, N_TRACKS);
  g_assert_true (g_str_equal (act_test_read (act_test_path ("model")), once));
}

static void
test_a_repeat_is_logged_for_a_quiet_launcher (void)
{
  learn ((Export){ 0 }, "");
  g_test_expect_message (G_LOG_DOMAIN, G_LOG_LEVEL_MESSAGE, "60 of 60 *");
  learn ((Export){ 0 }, "");
  g_test_assert_expected_messages ();
}

static void
test_next_weeks_file_is_new (void)
{
  for (guint week = 0; week < 5; week++)
    g_assert_cmpstr (learn ((Export){ .seed = week }, "")->warnings->str, ==, "");
  assert_learned (5 * N_TRACKS);
}

static void
test_another_seed_is_new (void)
{
  static const guint seeds[] = { 1, 2, 1, 3, 2 };
  for (guint i = 0; i < G_N_ELEMENTS (seeds); i++)
    rig_learn_into (act_test_path ("model"), seeds[i], 10);
  assert_learned (30);
}

static void
test_other_ids_are_no_disguise (void)
{
  learn ((Export){ 0 }, "");
  learn ((Export){ .first_id = 500 }, "");
  assert_learned (N_TRACKS);
}

/* The overlaps are longer than a track, shorter, and in either order. */
static void
test_overlapping_exports_add_up (gconstpointer degrees)
{
  static const guint spans[][2] = {
    { 100, 200 }, { 150, 300 }, { 295, END }, { 0, 110 }, { 0, END }
  };
  for (guint i = 0; i < G_N_ELEMENTS (spans); i++) {
    learn ((Export){ .from = spans[i][0], .to = spans[i][1], .degrees = degrees != NULL }, "");
    if (i >= 3)
      assert_learned (N_TRACKS);
  }
}

static void
test_the_tail_of_a_track_is_not_learned (void)
{
  learn ((Export){ 0 }, "");
  learn ((Export){ .from = 123, .to = 250 }, "");
  assert_learned (N_TRACKS);
}

/* Each file's objects set out from the same places at the same time, and are in view at its end. */
static void
test_tracks_that_only_begin_alike_are_new (void)
{
  static const guint lengths[] = { 30, 40, 20, 35 };
  for (guint way = 0; way < G_N_ELEMENTS (lengths); way++) {
    g_autoptr (GString) rows = g_string_new ("t,id,x,y\n");
    for (guint t = 0; t < lengths[way]; t++)
      for (guint id = 0; id < 5; id++)
        g_string_append_printf (rows, "%u,%u,%u,%u\n", t, id, 10 * t, 100 * id + 3 * way * t);
    g_assert_cmpuint (act_test_stat (learn_rows (rows, ""), "it", "learned"), ==, 5);
  }
}

static void
test_a_file_that_loops_is_learned_once (void)
{
  g_autoptr (GString) rows = g_string_new ("t,id,x,y\n");
  for (guint loop = 0; loop < 3; loop++)
    append_rows (rows, (Export){ 0 });
  learn_rows (rows, "");
  assert_learned (N_TRACKS);
}

static void
test_laps_are_each_learned_once (void)
{
  g_autoptr (GString) rows = g_string_new ("t,id,x,y\n");
  guint64 learned = 0;
  for (guint t = 0; t <= 20 * 100; t++) {
    g_string_append_printf (rows, "%u,1,%d,%d\n", t, (int) (500 * cos (t * G_PI / 50)),
                            (int) (500 * sin (t * G_PI / 50)));
    if (t > 0 && t % 1000 == 0)
      learned += act_test_stat (learn_rows (rows, ""), "it", "learned");
  }
  g_assert_cmpuint (learned, >=, 19);
  g_assert_cmpuint (learned, <=, 21);
  g_assert_cmpuint (act_test_stat (learn_rows (rows, ""), "it", "learned"), ==, 0);
}

static void
test_the_ledger_outlasts_a_swap (void)
{
  g_autoptr (ActLearner) learner = act_learner_open (NULL, NULL, NULL, NULL);
  rig_teach (learner, 1, 10);
  g_assert_true (act_learner_swap (learner, "ahmm", NULL, NULL));
  g_autoptr (ActLearner) successor = act_learner_hand_over (learner, TRUE);
  rig_teach (successor, 1, 10);
  g_assert_cmpuint (act_learner_get_stats (successor).repeated, ==, 10);
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_data_func ("/repeats/the-same-file-twice/gp", "method=gp",
                        test_the_same_file_twice_changes_nothing_and_says_so);
  g_test_add_data_func ("/repeats/the-same-file-twice/ahmm", "method=ahmm",
                        test_the_same_file_twice_changes_nothing_and_says_so);
  g_test_add_data_func ("/repeats/overlapping-exports-add-up/pixels", NULL,
                        test_overlapping_exports_add_up);
  g_test_add_data_func ("/repeats/overlapping-exports-add-up/degrees", "",
                        test_overlapping_exports_add_up);
  g_test_add_func ("/repeats/a-repeat-is-logged-for-a-quiet-launcher",
                   test_a_repeat_is_logged_for_a_quiet_launcher);
  g_test_add_func ("/repeats/next-weeks-file-is-new", test_next_weeks_file_is_new);
  g_test_add_func ("/repeats/another-seed-is-new", test_another_seed_is_new);
  g_test_add_func ("/repeats/other-ids-are-no-disguise", test_other_ids_are_no_disguise);
  g_test_add_func ("/repeats/the-tail-of-a-track-is-not-learned",
                   test_the_tail_of_a_track_is_not_learned);
  g_test_add_func ("/repeats/tracks-that-only-begin-alike-are-new",
                   test_tracks_that_only_begin_alike_are_new);
  g_test_add_func ("/repeats/a-file-that-loops-is-learned-once",
                   test_a_file_that_loops_is_learned_once);
  g_test_add_func ("/repeats/laps-are-each-learned-once", test_laps_are_each_learned_once);
  g_test_add_func ("/repeats/the-ledger-outlasts-a-swap", test_the_ledger_outlasts_a_swap);
  return g_test_run ();
}
