/* The model file. */
#include "core/base/error.h"
#include "tests/gp/rig.h"
#include "tests/support/support.h"
#include <glib/gstdio.h>
#include <string.h>

static const Road roads[] = {
  { 2, { { 0, 0 }, { 100, 0 } } },
  { 3, { { 0, 0 }, { 50, 0 }, { 50, 50 } } },
  { 3, { { 50, -50 }, { 50, 0 }, { 100, 0 } } },
  { 3, { { 0, 40 }, { 70, 30 }, { 20, -20 } } },
};

/* Learns tracks @first to @last of a fixed series, each run on a clock from zero.
 *
 * Returns: (transfer full): the text of the file */
static char *
learn (const char *name, guint first, guint last, gboolean with_strays)
{
  const char *path = act_test_path (name);
  g_autoptr (Rig) rig = rig_new (path, NULL, 0);
  for (guint i = first; i <= last; i++) {
    /* The tracker's estimate of the scene's noise is no part of a model, so each track has its own.
     */
    rig_restart (rig, i);
    rig_drive (rig, (Drive){ &roads[with_strays && i % 97 == 0 ? 3 : i % 3], .stop_at = 30,
                             .dwell = i % 2 * 5, .class_name = i % 5 ? "car" : "bus" });
  }
  char *text;
  g_assert_true (act_learner_save (rig->learner, NULL));
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

static void
test_learning_continues_as_if_never_interrupted (void)
{
  g_autofree char *whole = learn ("whole", 1, 400, TRUE);
  g_free (learn ("parts", 1, 1, TRUE));
  g_free (learn ("parts", 2, 30, TRUE));
  g_free (learn ("parts", 31, 257, TRUE));
  g_autofree char *parts = learn ("parts", 258, 400, TRUE);
  g_assert_true (g_str_equal (whole, parts));
}

static void
test_size_does_not_grow_with_repeated_tracks (void)
{
  g_autofree char *early = learn ("model", 1, 400, FALSE);
  g_autofree char *late = learn ("model", 401, 3000, FALSE);
  /* The ledger, which comes last, is still filling up to a bound of its own. */
  *strstr (early, "\"ledger\"") = *strstr (late, "\"ledger\"") = '\0';
  g_assert_cmpfloat ((double) strlen (late) / (double) strlen (early), <, 1.2);
}

static GError *
try_to_open (const char *text, gssize length, const char *method, const char *options)
{
  const char *path = act_test_path ("trial");
  GError *error = NULL;
  g_unlink (path);
  g_assert_true (
      g_file_set_contents_full (path, text, length, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  g_autoptr (ActLearner) learner = act_learner_open (path, method, options, &error);
  g_assert_true ((learner == NULL) == (error != NULL));
  return error;
}

static void
assert_refused (const char *text, const char *method, const char *options, const char *cause)
{
  g_autoptr (GError) error = try_to_open (text, -1, method, options);
  g_assert_nonnull (error);

  g_assert_nonnull (strstr (error->message, cause));
}

static void
test_unusable_files_are_refused_with_the_cause (void)
{
  g_autofree char *text = learn ("model", 1, 6, TRUE);
  g_autofree char *deep = g_strnfill (100000, '[');
  g_autoptr (GString) newer = g_string_new (text);
  g_string_replace (newer, "\"version\": 1", "\"version\": 2", 1);

  assert_refused (newer->str, NULL, NULL, "newer");
  assert_refused ("{\"type\": \"state\"}", NULL, NULL, "not a gst-activity model");
  assert_refused (deep, NULL, NULL, "nested");
  assert_refused (text, "ahmm", NULL, "learned by method 'gp'");
  assert_refused (text, NULL, "dimensions=position", "dimensions=position+heading");
  assert_refused (text, NULL, "max-paths=3", "max-paths");
  assert_refused (text, NULL, "colour=red", "half-life");
  for (gsize length = 0; length < strlen (text) - 2; length += 997) {
    g_autoptr (GError) error = try_to_open (text, (gssize) length, NULL, NULL);
    g_assert_nonnull (error);
  }
}

/* With a digit changed, a file is either refused or still a model that can be used. */
static void
test_damage_is_refused_or_harmless (void)
{
  g_autofree char *text = learn ("model", 1, 4, TRUE);
  const char *path = act_test_path ("trial");
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint refused = 0, trials = 150;
  for (guint i = 0; i < trials; i++) {
    g_autoptr (GString) damaged = g_string_new (text);
    char *digit = strpbrk (damaged->str + g_rand_int_range (random, 0, (int) damaged->len - 20),
                           "0123456789");
    const char *insertions[] = { "-", "9e9", "0e-30", "7", "0,0" };
    g_string_insert (damaged, digit - damaged->str, insertions[i % G_N_ELEMENTS (insertions)]);

    g_autoptr (GError) error = try_to_open (damaged->str, -1, NULL, NULL);
    refused += error != NULL;
    if (!error) {
      g_autoptr (Rig) rig = rig_new (path, NULL, i);
      rig_drive (rig, (Drive){ &roads[1] });
      g_assert_cmpuint (rig_map (rig)->n_activities, >, 0);
    }
  }
  g_assert_cmpuint (refused, >, trials / 4);
}

static void
test_options_are_kept (void)
{
  const char *path = act_test_path ("model");
  g_autoptr (ActLearner) first =
      act_learner_open (path, NULL, "half-life=12.5, max-paths=99", NULL);
  g_assert_true (act_learner_save (first, NULL));

  g_autoptr (ActLearner) second = act_learner_open (path, NULL, "max-paths=50", NULL);
  double half_life;
  guint max_paths;
  g_object_get (second, "half-life", &half_life, "max-paths", &max_paths, NULL);
  g_assert_cmpfloat (half_life, ==, 12.5);
  g_assert_cmpuint (max_paths, ==, 50);
}

/* The first track fixes the origin that the others are measured from. */
static void
test_a_far_first_track_spoils_nothing (gconstpointer method)
{
  const double distances[] = { 1e9, 3e11, 9e14 };
  for (guint d = 0; d < G_N_ELEMENTS (distances); d++) {
    const char *path = act_test_path ("far");
    g_remove (path);
    g_autoptr (GError) error = NULL;
    g_autoptr (Rig) rig = rig_new (NULL, NULL, 1);
    g_object_unref (rig->learner);
    rig->learner = act_learner_open (path, method, NULL, NULL);
    rig->shift[0] = distances[d];
    rig_drive (rig, (Drive){ &roads[0] });
    rig->shift[0] = 0;
    rig_restart (rig, 2);
    rig_repeat (rig, (Drive){ &roads[1] }, 8);
    g_assert_true (act_learner_save (rig->learner, NULL));

    g_autoptr (ActModel) model = act_model_load (path, &error);
    g_assert_no_error (error);
    const ActMap *map = act_model_get_map (model);
    const ActMapZone *exit = &map->zones[map->n_zones - 1];
    g_assert_cmpfloat (ABS (exit->centre[0] - 50) + ABS (exit->centre[1] - 50), <, 2);
  }
}

/* Only one of two tracks in a row can bring a revision forward. */
static void
test_a_successor_is_taught_the_latest_tracks (void)
{
  g_autoptr (Rig) rig = rig_new (NULL, NULL, 1);
  for (guint i = 0; i < 90; i++)
    rig_drive (rig, (Drive){ &roads[i % 3] });
  rig_repeat (rig, (Drive){ &roads[3], .class_name = "tram" }, 2);
  g_assert_true (act_learner_swap (rig->learner, "ahmm", NULL, NULL));

  g_autoptr (ActLearner) successor = act_learner_hand_over (rig->learner, TRUE);
  g_autoptr (ActModel) model = act_learner_get_model (successor);
  const GPtrArray *paths = act_model_get_paths (model);
  guint trams = 0;
  for (guint i = 0; i < paths->len; i++)
    trams += ((const ActPath *) paths->pdata[i])->class_name != NULL;
  g_assert_cmpuint (trams, ==, 2);
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/saving/continues-as-if-never-interrupted",
                   test_learning_continues_as_if_never_interrupted);
  g_test_add_func ("/saving/size-does-not-grow", test_size_does_not_grow_with_repeated_tracks);
  g_test_add_func ("/saving/unusable-files", test_unusable_files_are_refused_with_the_cause);
  g_test_add_func ("/saving/damage", test_damage_is_refused_or_harmless);
  g_test_add_func ("/saving/options-are-kept", test_options_are_kept);
  g_test_add_data_func ("/saving/far-first-track/gp", "gp", test_a_far_first_track_spoils_nothing);
  g_test_add_data_func ("/saving/far-first-track/ahmm", "ahmm",
                        test_a_far_first_track_spoils_nothing);
  g_test_add_func ("/saving/successor", test_a_successor_is_taught_the_latest_tracks);
  return g_test_run ();
}
