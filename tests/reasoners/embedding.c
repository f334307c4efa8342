#include "elements/embed/scene.h"
#include "tests/support/spawn.h"
#include <math.h>

/* GStreamer's own scanner could not load a sanitized plugin, and GLib leaks its table of quarks
 * when that grows. */
#define C_EXAMPLE                                                                                  \
  "GST_REGISTRY_FORK=no ASAN_OPTIONS=detect_leaks=0 "                                              \
  "\"$G_TEST_BUILDDIR\"/pipelines/embedding/observe"
#define LIBRARY "\"$G_TEST_BUILDDIR\"/elements/embed"

static void
test_c_example (void)
{
  const char *out = act_test_shell (0, C_EXAMPLE).out;
  act_assert_contains (out, "\"id\":\"car-3\",\"track\":4,\"class\":\"car\",\"name\":\"turned\"");
  g_assert_null (strstr (out, "\"car-4\""));
  g_assert_true (
      g_regex_match_simple ("probability 0\\.7[3-7]\n.*probability 0\\.2[3-7]\n$", out, 0, 0));
}

static void
test_python_example (void)
{
  if (!act_test_finds ("test -f " LIBRARY "/GstAct-1.0.typelib && /usr/bin/python3 -c 'import gi'"))
    return;
  ActTestOutput output = act_test_shell (0, "GI_TYPELIB_PATH=" LIBRARY " LD_LIBRARY_PATH=" LIBRARY
                                            " pipelines/embedding/observe.py");
  g_assert_cmpstr (output.out, ==, act_test_shell (0, C_EXAMPLE).out);
}

static void
test_python_is_clean (void)
{
  if (act_test_finds ("test -f " LIBRARY
                      "/GstAct-1.0.typelib && command -v flake8 && command -v mypy"))
    act_test_shell (
        0, "cd pipelines/embedding && flake8 >&2 && mypy --strict --cache-dir=/dev/null . >&2");
}

static void
keep_event (GstActScene *scene, const char *type, const char *json, GString *text)
{
  g_string_append_printf (text, "%s\n", json);
}

static GstActScene *
new_scene (const char *description, GString *text)
{
  g_autoptr (GError) error = NULL;
  GstActScene *scene = gst_act_scene_new (description, 2, &error);
  g_assert_no_error (error);
  if (text)
    g_signal_connect (scene, "event", G_CALLBACK (keep_event), text);
  return scene;
}

/* With unit deviations and a correlation of 0.9, x - y has the variance 0.2. */
static void
test_covariance_reaches_the_constraint (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GstActScene) scene = new_scene (
      "actreason rules=\"constraint c = P(x - y < 1)\" ! actenc types=constraint+tick", text);
  g_assert_true (gst_act_scene_observe (scene, 1700000000.1, "a", NULL, (double[]){ 5, 5 }, 2,
                                        (double[]){ 1, 0.9, 0.9, 1 }, 4, NULL));
  g_assert_true (gst_act_scene_advance (scene, 1700000000.1, NULL));
  JsonObject *event = act_test_events (text->str, "constraint")->pdata[0];
  g_assert_cmpfloat_with_epsilon (json_object_get_double_member (event, "p"),
                                  erfc (-1 / sqrt (2 * 0.2)) / 2, 1e-4);
  g_assert_true (
      gst_act_scene_observe (scene, 1700000001, "a", NULL, (double[]){ 6, 5 }, 2, NULL, 0, NULL));
  g_assert_true (gst_act_scene_advance (scene, 1700100000, NULL));
  act_assert_contains (text->str, "{\"type\":\"tick\",\"t\":1700100000}\n");
  g_assert_null (gst_act_scene_get_model (scene));
}

static void
test_model_is_saved_and_queried (void)
{
  const char *path = act_test_path ("scene.actmodel");
  g_autofree char *description = g_strdup_printf ("actlearn model=%s ! queue ! fakesink", path);
  g_autoptr (GstActScene) scene = new_scene (description, NULL);
  for (int t = 0; t < 200; t++) {
    char id[] = { (char) ('a' + t / 20), 0 };
    g_assert_true (gst_act_scene_observe (
        scene, t, id, NULL, (double[]){ t % 20, 7 + t % 3 / 50.0 }, 2, NULL, 0, NULL));
  }
  g_assert_true (gst_act_scene_finish (scene, NULL));

  g_autoptr (GstActModel) model = gst_act_model_new_from_file (path, NULL);
  g_autoptr (GArray) activities = gst_act_model_get_activities (model);
  g_assert_cmpuint (activities->len, ==, 1);
  guint id = g_array_index (activities, guint, 0);
  g_autoptr (GArray) points = gst_act_model_get_points (model, id);
  g_assert_cmpfloat_with_epsilon (g_array_index (points, double, 1), 7, 0.1);
  g_assert_cmpfloat_with_epsilon (gst_act_model_get_similarity (model, id, id), 1, 0.01);
  g_autoptr (GArray) none = gst_act_model_find_path (model, id, id + 1000, NULL);
  g_assert_cmpuint (none->len, ==, 0);
}

static void
check_refused (gboolean done, GError **error, const char *reason)
{
  g_assert_false (done);
  act_assert_contains ((*error)->message, reason);
  g_clear_error (error);
}

static void
test_mistakes_are_errors (void)
{
  GError *error = NULL;
  const double here[] = { 1, 2 };
  check_refused (!!gst_act_scene_new ("actlearn", 4, &error), &error, "2 or 3 axes");
  check_refused (!!gst_act_scene_new ("actlern", 2, &error), &error, "actlern");
  check_refused (!!gst_act_scene_new ("actsimsrc", 2, &error), &error, "must take states");
  check_refused (!!gst_act_scene_new ("actenc format=csv", 2, &error), &error, "one type");

  g_autoptr (GstActScene) scene = new_scene ("actenc", NULL);
  check_refused (gst_act_scene_observe (scene, NAN, "a", NULL, here, 2, NULL, 0, &error), &error,
                 "seconds");
  check_refused (gst_act_scene_observe (scene, 0, "a", NULL, here, 1, NULL, 0, &error), &error,
                 "each axis");
  check_refused (gst_act_scene_observe (scene, 0, "a", NULL, here, 2, here, 2, &error), &error,
                 "a row and a column");
  g_assert_true (gst_act_scene_finish (scene, NULL));
  check_refused (gst_act_scene_advance (scene, 1, &error), &error, "finished");
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/embedding/c-example", test_c_example);
  g_test_add_func ("/embedding/python-example", test_python_example);
  g_test_add_func ("/embedding/python-is-clean", test_python_is_clean);
  g_test_add_func ("/embedding/covariance-reaches-the-constraint",
                   test_covariance_reaches_the_constraint);
  g_test_add_func ("/embedding/model-is-saved-and-queried", test_model_is_saved_and_queried);
  g_test_add_func ("/embedding/mistakes-are-errors", test_mistakes_are_errors);
  return g_test_run ();
}
