/* One learner at a time writes a model file, and nobody's work is overwritten. */
#include "tests/saving/rig.h"
#include <glib/gstdio.h>
#include <unistd.h>

#define LEARN                                                                                      \
  "actsimsrc scene=t-crossing num-tracks=5 seed=%u ! actlearn name=it model=%s %s ! fakesink"
#define IN_USE "is in use by another learner"

static void
test_second_learner_is_refused_by_any_name (gconstpointer exists)
{
  const char *path = act_test_path ("model");
  if (exists)
    rig_learn_into (path, 1, 5);
  g_assert_cmpint (symlink ("model", act_test_path ("link")), ==, 0);
  g_assert_cmpint (symlink (".", act_test_path ("here")), ==, 0);

  g_autoptr (ActLearner) first = rig_hold (act_test_path ("link"));
  static const char *const names[] = { "model", "link", "here/model", "here/here/link" };
  for (guint saves = 0; saves < 2; saves++) {
    for (guint i = 0; i < G_N_ELEMENTS (names); i++) {
      ActTestRun *run = act_test_try (LEARN, 9, act_test_path (names[i]), "");
      act_assert_contains (run->error, IN_USE);
    }
    rig_teach (first, 2 + saves, 5);
    g_assert_true (act_learner_save (first, NULL));
  }
  g_clear_object (&first);
  act_test_run (LEARN, 9, path, "");
  g_assert_cmpuint (act_test_count_learned (path), ==, exists ? 20 : 15);
  g_assert_true (g_file_test (act_test_path ("link"), G_FILE_TEST_IS_SYMLINK));
  g_assert_cmpstr (rig_list_beside (path), ==, "here link model");
}

static void
test_two_elements_of_one_pipeline_cannot_share (void)
{
  const char *path = act_test_path ("model");
  ActTestRun *run =
      act_test_try ("actsimsrc ! actlearn model=%s ! actlearn model=%s ! fakesink", path, path);
  act_assert_contains (run->error, IN_USE);
}

static void
test_readers_pass_and_editors_do_not (void)
{
  const char *path = act_test_path ("model");
  rig_learn_into (path, 1, 5);
  g_autoptr (ActLearner) holder = rig_hold (path);
  act_test_run (LEARN, 2, path, "frozen=true");
  act_test_run ("actsimsrc model=%s num-tracks=2 ! actclassify model=%s ! fakesink", path, path);

  g_autoptr (GError) error = NULL;
  g_assert_null (rig_open_to_edit (path, &error));
  act_assert_contains (error->message, IN_USE);
  g_clear_object (&holder);
  g_autoptr (ActLearner) editor = rig_open_to_edit (path, NULL);
  g_assert_nonnull (editor);
  g_assert_null (rig_open_to_edit (act_test_path ("missing"), NULL));
  g_assert_cmpstr (rig_list_beside (path), ==, "model");
}

static void
test_a_stopped_element_lets_go (void)
{
  const char *path = act_test_path ("model");
  ActTestRun *first = act_test_run (LEARN, 1, path, "");
  act_test_run (LEARN, 2, path, "");
  g_object_set (act_test_element (first, "it"), "method", "gp", NULL);
  act_test_succeeded (act_test_play (first));
  g_assert_cmpuint (act_test_count_learned (path), ==, 10);
}

static void
test_the_hold_passes_to_another_method (void)
{
  const char *path = act_test_path ("model");
  g_autoptr (ActLearner) learner = rig_hold (path);
  rig_teach (learner, 1, 5);
  g_assert_true (act_learner_swap (learner, "ahmm", NULL, NULL));
  g_autoptr (ActLearner) successor = act_learner_hand_over (learner, TRUE);
  g_clear_object (&learner);
  ActTestRun *run = act_test_try (LEARN, 2, path, "");
  act_assert_contains (run->error, IN_USE);
  g_assert_true (act_learner_save (successor, NULL));
  g_assert_null (act_learner_take_warning (successor));
  g_assert_cmpstr (rig_list_beside (path), ==, "model");
}

static void
write_in_place (const char *path, const char *text)
{
  g_assert_true (g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, NULL));
}

static void
write_anew (const char *path, const char *text)
{
  g_assert_true (g_file_set_contents (path, text, -1, NULL));
}

static void
test_a_changed_file_is_left_and_the_model_rescued (gconstpointer in_place)
{
  const char *path = act_test_path ("a.actmodel");
  rig_learn_into (path, 1, 5);
  g_autoptr (GString) edited = g_string_new (act_test_read (path));
  g_assert_true (g_string_replace (edited, "\n ", "\n\t", 1));
  act_test_write ("a.rescued-1.actmodel", "taken");

  g_autoptr (ActLearner) learner = rig_hold (path);
  (in_place ? write_in_place : write_anew) (path, edited->str);
  for (guint seed = 2; seed < 4; seed++) {
    rig_teach (learner, seed, 5);
    g_assert_true (act_learner_save (learner, NULL));
  }
  g_autoptr (GError) warning = act_learner_take_warning (learner);
  act_assert_contains (warning->message, "a.rescued-2.actmodel");
  g_assert_null (act_learner_take_warning (learner));
  g_assert_true (g_str_equal (act_test_read (path), edited->str));
  g_assert_cmpuint (act_test_count_learned (act_test_path ("a.rescued-2.actmodel")), ==, 15);
  g_assert_cmpstr (rig_list_beside (path), ==,
                   "a.actmodel a.rescued-1.actmodel a.rescued-2.actmodel");
}

static void
test_an_equal_copy_or_a_removal_is_no_change (void)
{
  const char *path = act_test_path ("model");
  rig_learn_into (path, 1, 5);
  g_autoptr (ActLearner) learner = rig_hold (path);
  write_anew (path, act_test_read (path));
  rig_teach (learner, 2, 5);
  g_assert_true (act_learner_save (learner, NULL));
  g_unlink (path);
  rig_teach (learner, 3, 5);
  g_assert_true (act_learner_save (learner, NULL));
  g_assert_cmpuint (act_test_count_learned (path), ==, 15);
  g_assert_cmpstr (rig_list_beside (path), ==, "model");
}

static void
test_a_copy_that_another_has_taken_is_left (void)
{
  const char *path = act_test_path ("model");
  rig_learn_into (path, 1, 5);
  g_autoptr (ActLearner) first = rig_hold (path);
  write_anew (path, act_test_read (path));
  g_autoptr (ActLearner) second = rig_hold (path);
  rig_teach (first, 2, 3);
  rig_teach (second, 3, 4);
  g_assert_true (act_learner_save (first, NULL) && act_learner_save (second, NULL));
  g_assert_cmpuint (act_test_count_learned (act_test_path ("model.rescued-1")), ==, 8);
  g_assert_cmpuint (act_test_count_learned (path), ==, 9);
}

static void
test_permissions_are_kept (void)
{
  const char *path = act_test_path ("model");
  rig_learn_into (path, 1, 2);
  g_chmod (path, 0660);
  rig_learn_into (path, 2, 2);
  GStatBuf status;
  g_assert_cmpint (g_stat (path, &status), ==, 0);
  g_assert_cmpint (status.st_mode & 0777, ==, 0660);
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_data_func ("/locking/second-learner-is-refused/new-file", NULL,
                        test_second_learner_is_refused_by_any_name);
  g_test_add_data_func ("/locking/second-learner-is-refused/old-file", "",
                        test_second_learner_is_refused_by_any_name);
  g_test_add_data_func ("/locking/changed-file-is-left/replaced", NULL,
                        test_a_changed_file_is_left_and_the_model_rescued);
  g_test_add_data_func ("/locking/changed-file-is-left/in-place", "",
                        test_a_changed_file_is_left_and_the_model_rescued);
  g_test_add_func ("/locking/two-elements-of-one-pipeline-cannot-share",
                   test_two_elements_of_one_pipeline_cannot_share);
  g_test_add_func ("/locking/readers-pass-and-editors-do-not",
                   test_readers_pass_and_editors_do_not);
  g_test_add_func ("/locking/a-stopped-element-lets-go", test_a_stopped_element_lets_go);
  g_test_add_func ("/locking/the-hold-passes-to-another-method",
                   test_the_hold_passes_to_another_method);
  g_test_add_func ("/locking/an-equal-copy-or-a-removal-is-no-change",
                   test_an_equal_copy_or_a_removal_is_no_change);
  g_test_add_func ("/locking/a-copy-that-another-has-taken-is-left",
                   test_a_copy_that_another_has_taken_is_left);
  g_test_add_func ("/locking/permissions-are-kept", test_permissions_are_kept);
  return g_test_run ();
}
