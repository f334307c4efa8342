/* How actlearn, actclassify and actsimsrc treat model files. */
#include "core/model/learner.h"
#include "tests/support/support.h"

#define SCENE "actsimsrc scene=t-crossing num-tracks=12"

static const char *
learn_scene (const char *name)
{
  const char *path = act_test_path (name);
  act_test_run (SCENE " ! actlearn model=%s ! fakesink", path);
  return path;
}

typedef struct {
  guint countdown; /* track-ends to go */
  void (*act) (ActTestRun *run, const char *path);
  ActTestRun *run;
  const char *path;
} Cue;

static void
count_down (GstElement *enc, const char *type, const char *json, Cue *cue)
{
  if (g_str_equal (type, "track-end") && cue->countdown > 0 && --cue->countdown == 0)
    cue->act (cue->run, cue->path);
}

/* Plays @run, and calls @act from its stream at the fifth track-end of the actenc "enc". */
static ActTestRun *
play_with (ActTestRun *run, void (*act) (ActTestRun *, const char *), const char *path)
{
  Cue cue = { 5, act, run, path };
  g_signal_connect (act_test_element (run, "enc"), "event", G_CALLBACK (count_down), &cue);
  act_test_succeeded (act_test_play (run));
  g_assert_cmpuint (cue.countdown, ==, 0);
  return run;
}

static void
quit (ActTestRun *run, const char *unused)
{
  gst_element_post_message (run->pipeline,
                            gst_message_new_application (NULL, gst_structure_new_empty ("quit")));
}

static void
await_file (ActTestRun *run, const char *path)
{
  act_test_wait_until (g_file_test (path, G_FILE_TEST_EXISTS)
                       && act_test_count_learned (path) >= 5);
}

static void
set_model (ActTestRun *run, const char *path)
{
  g_autoptr (GstElement) element = gst_bin_get_by_name (GST_BIN (run->pipeline), "it");
  g_object_set (element, "model", path, NULL);
}

static void
test_continues_from_its_file (void)
{
  const char *path = learn_scene ("model");
  g_assert_cmpuint (act_test_count_learned (path), ==, 12);
  ActTestRun *run = act_test_run (SCENE " seed=2 ! actlearn name=it model=%s ! fakesink", path);
  g_assert_cmpuint (act_test_stat (run, "it", "learned"), ==, 12);
  g_assert_cmpuint (act_test_count_learned (path), ==, 24);
}

static void
test_frozen_changes_nothing (void)
{
  const char *path = learn_scene ("model"), *before = act_test_read (path);
  const char *frozen =
      act_test_run (
          SCENE " seed=2 ! actlearn frozen=true model=%s ! actclassify ! actenc" ACT_TEST_OUT, path)
          ->text->str;
  g_assert_true (g_str_equal (act_test_read (path), before));
  g_assert_true (g_str_equal (
      frozen, act_test_run (SCENE " seed=2 ! actclassify model=%s ! actenc" ACT_TEST_OUT, path)
                  ->text->str));
  const char *error =
      act_test_try (SCENE " ! actlearn frozen=true model=%s.typo ! fakesink", path)->error;
  act_assert_contains (error, "does not exist");
}

static void
test_saves_on_stop_without_eos (void)
{
  const char *path = act_test_path ("model");
  ActTestRun *run = act_test_prepare ("actsimsrc num-tracks=-1 ! actlearn name=it model=%s "
                                      "save-interval=0 ! actenc name=enc ! fakesink",
                                      path);
  play_with (run, quit, NULL);
  g_assert_cmpuint (act_test_count_learned (path), >=, 5);
  g_assert_cmpuint (act_test_count_learned (path), ==, act_test_stat (run, "it", "learned"));
}

static void
test_saves_periodically (void)
{
  const char *path = act_test_path ("model");
  play_with (
      act_test_prepare (
          SCENE " ! actlearn model=%s save-interval=0.01 ! actenc name=enc ! fakesink", path),
      await_file, path);
}

static void
test_saves_what_came_before_a_malformed_row (void)
{
  const char *path = act_test_path ("model");
  g_autofree char *rows = g_strconcat (
      act_test_run (SCENE " ! actenc types=state" ACT_TEST_OUT)->text->str, "oops\n", NULL);
  const char *error =
      act_test_try ("filesrc location=%s ! actparse ! queue ! actlearn model=%s ! queue ! fakesink",
                    act_test_write ("in", rows), path)
          ->error;
  act_assert_contains (error, ", column 1: an object is missing");
  g_assert_cmpuint (act_test_count_learned (path), ==, 12);
}

static void
test_bad_files_are_refused_and_untouched (void)
{
  const char *good = act_test_read (learn_scene ("good"));
  g_autofree char *cut = g_strndup (good, strlen (good) / 2);
  g_autoptr (GString) newer = g_string_new (good);
  g_assert_cmpuint (g_string_replace (newer, "\"version\": ", "\"version\": 99", 1), ==, 1);
  const char *cases[][2] = { { cut, "damaged" },
                             { "t,id,x,y\n", "model" },
                             { newer->str, "newer" } };
  const char *users[] = { SCENE " ! actlearn", SCENE " ! actclassify", "actsimsrc" };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    const char *path = act_test_write ("bad", cases[i][0]);
    for (guint j = 0; j < G_N_ELEMENTS (users); j++) {
      const char *error = act_test_try ("%s model=%s ! fakesink", users[j], path)->error;
      act_assert_contains (error, cases[i][1]);
      act_assert_contains (error, path);
      g_assert_true (g_str_equal (act_test_read (path), cases[i][0]));
    }
  }
}

static void
test_unwritable_path_fails_at_start (void)
{
  const char *path = act_test_path ("no/such/folder");
  ActTestRun *run = act_test_try (SCENE " name=source ! actlearn model=%s ! fakesink", path);
  act_assert_contains (run->error, path);
  g_assert_cmpuint (act_test_stat (run, "source", "frames"), ==, 0);
}

static void
test_learner_changes_file_while_playing (void)
{
  const char *first = act_test_path ("first"), *second = act_test_path ("second");
  play_with (
      act_test_prepare (
          SCENE " ! actlearn name=it model=%s ! actclassify ! actenc name=enc ! fakesink", first),
      set_model, second);
  g_assert_cmpuint (act_test_count_learned (first), ==, 5);
  g_assert_cmpuint (act_test_count_learned (second), ==, 7);
}

static void
test_classifier_changes_file_while_playing (void)
{
  const char *empty = act_test_path ("empty");
  act_test_run (SCENE " ! actlearn model=%s ! fakesink num-buffers=1", empty);
  ActTestRun *run = act_test_prepare (
      SCENE " ! actclassify name=it model=%s ! actenc name=enc" ACT_TEST_OUT, empty);
  GPtrArray *ends =
      act_test_events (play_with (run, set_model, learn_scene ("full"))->text->str, "track-end");
  g_assert_cmpuint (ends->len, ==, 12);
  for (guint i = 0; i < ends->len; i++)
    g_assert_cmpint (json_object_get_null_member (ends->pdata[i], "route"), ==, i < 5);
}

static void
test_bad_file_while_playing_leaves_the_old (void)
{
  static const char *const USERS[] = { "actlearn frozen=true name=it model=%s ! actclassify",
                                       "actclassify name=it model=%s" };
  const char *good = learn_scene ("good"), *bad = act_test_write ("bad", "{");
  for (guint i = 0; i < G_N_ELEMENTS (USERS); i++) {
    g_autofree char *user = g_strdup_printf (USERS[i], good), *kept = NULL;
    ActTestRun *run = play_with (
        act_test_prepare (SCENE " ! %s ! actenc name=enc" ACT_TEST_OUT, user), set_model, bad);
    act_assert_contains (run->warnings->str, bad);
    g_object_get (act_test_element (run, "it"), "model", &kept, NULL);
    g_assert_cmpstr (kept, ==, good);
    g_assert_true (
        g_string_equal (run->text, act_test_run (SCENE " ! %s ! actenc" ACT_TEST_OUT, user)->text));
  }
}

static void
test_learner_is_handed_over (void)
{
  g_autoptr (ActLearner) learner = NULL;
  g_object_get (act_test_element (act_test_run (SCENE " ! actlearn name=it ! fakesink"), "it"),
                "learner", &learner, NULL);
  ActTestRun *run = act_test_prepare (SCENE " seed=2 ! actlearn name=it ! fakesink");
  g_object_set (act_test_element (run, "it"), "learner", learner, NULL);
  g_assert_cmpuint (act_test_stat (act_test_play (run), "it", "learned"), ==, 24);
}

static void
test_model_is_simulated (void)
{
  ActTestRun *run =
      act_test_run ("actsimsrc model=%s num-tracks=7 ! actenc types=track-end" ACT_TEST_OUT,
                    learn_scene ("model"));
  g_assert_cmpuint (act_test_events (run->text->str, NULL)->len, ==, 7);
}

/* Ships sail east on one lane, after a stray fix at @first_latitude that sets the origin. */
static const char *
write_voyages (double first_latitude)
{
  g_autoptr (GString) rows = g_string_new (NULL);
  g_string_printf (rows, "t,id,lat,lon\n0,stray,%f,17\n", first_latitude);
  for (guint ship = 0; ship < 10; ship++) {
    for (guint i = 0; i < 30; i++)
      g_string_append_printf (rows, "%u,%u,%f,%f\n", 10 + 5000 * ship + 10 * i, ship,
                              58 + 1e-4 * (ship * 3 % 7), 18 + 2e-3 * i);
  }
  return act_test_write ("voyages", rows->str);
}

static void
test_geographic_files_share_a_model (void)
{
  const char *path = act_test_path ("model");
  act_test_run ("filesrc location=%s ! actparse ! actlearn model=%s ! fakesink",
                write_voyages (57.5), path);
  const char *text = act_test_run ("filesrc location=%s ! actparse ! actclassify model=%s ! "
                                   "actpredict horizons=10 ! actenc" ACT_TEST_OUT,
                                   write_voyages (59), path)
                         ->text->str;
  GPtrArray *ends = act_test_events (text, "track-end"),
            *ahead = act_test_events (text, "prediction");
  for (guint i = 1; i < ends->len; i++)
    g_assert_false (json_object_get_null_member (ends->pdata[i], "route"));
  JsonObject *midway = ahead->pdata[ahead->len - 15];
  g_assert_cmpfloat_with_epsilon (json_object_get_double_member (midway, "lat"), 58.0006, 2e-4);
  g_assert_cmpfloat_with_epsilon (json_object_get_double_member (midway, "lon"), 18.032, 4e-4);

  const char *error = act_test_try (SCENE " ! actclassify model=%s ! fakesink", path)->error;
  act_assert_contains (error, "latitude");
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/models/continues-from-its-file", test_continues_from_its_file);
  g_test_add_func ("/models/frozen-changes-nothing", test_frozen_changes_nothing);
  g_test_add_func ("/models/saves-on-stop-without-eos", test_saves_on_stop_without_eos);
  g_test_add_func ("/models/saves-periodically", test_saves_periodically);
  g_test_add_func ("/models/saves-what-came-before-a-malformed-row",
                   test_saves_what_came_before_a_malformed_row);
  g_test_add_func ("/models/bad-files-are-refused-and-untouched",
                   test_bad_files_are_refused_and_untouched);
  g_test_add_func ("/models/unwritable-path-fails-at-start", test_unwritable_path_fails_at_start);
  g_test_add_func ("/models/learner-changes-file-while-playing",
                   test_learner_changes_file_while_playing);
  g_test_add_func ("/models/classifier-changes-file-while-playing",
                   test_classifier_changes_file_while_playing);
  g_test_add_func ("/models/bad-file-while-playing-leaves-the-old",
                   test_bad_file_while_playing_leaves_the_old);
  g_test_add_func ("/models/learner-is-handed-over", test_learner_is_handed_over);
  g_test_add_func ("/models/model-is-simulated", test_model_is_simulated);
  g_test_add_func ("/models/geographic-files-share-a-model", test_geographic_files_share_a_model);
  return g_test_run ();
}
