#include "tests/fleet/rig.h"
#include "core/base/compare.h"

#define LAST_LINES                                                                                 \
  "{\"type\":\"state\",\"t\":100000,\"id\":\"last\",\"position\":[0,0]}\n"                         \
  "{\"type\":\"state\",\"t\":200000,\"id\":\"least\",\"position\":[0,0]}"

Camera
rig_camera (const char *name, const char *scene, guint seed, guint n_tracks)
{
  ActTestRun *run =
      act_test_run ("actsimsrc scene=%s seed=%u num-tracks=%u ! actenc types=state" ACT_TEST_OUT,
                    scene, seed, n_tracks);
  char **lines = g_strsplit (g_string_append (run->text, LAST_LINES)->str, "\n", -1);
  g_test_queue_destroy ((GDestroyNotify) g_strfreev, lines);
  return (Camera){ name, lines, g_strv_length (lines), n_tracks };
}

static const char *
write_lines (const Camera *camera, guint from, guint to)
{
  g_autoptr (GString) text = g_string_new (NULL);
  for (guint i = from; i < to; i++)
    g_string_append_c (g_string_append (text, camera->lines[i]), '\n');
  g_autofree char *file = g_strconcat (camera->name, ".jsonl", NULL);
  return act_test_write (file, text->str);
}

ActTestRun *
rig_prepare_edge (Camera *camera, const char *uri, double share)
{
  guint from = camera->published;
  camera->published = (guint) (share * camera->n_lines);
  return act_test_prepare (
      "filesrc location=%s ! actnatssink name=sink uri=%s topic=fleet.%s timeout=100",
      write_lines (camera, from, camera->published), uri, camera->name);
}

void
rig_publish (Camera *camera, const char *uri, double share)
{
  act_test_succeeded (act_test_play (rig_prepare_edge (camera, uri, share)));
}

const char *
rig_worker (const Camera *camera, const char *uri, const char *source_settings)
{
  char *line =
      g_strdup_printf ("actnatssrc uri=%s topic=fleet.%s %s ! actparse ! actlearn model=%s", uri,
                       camera->name, source_settings, act_test_path (camera->name));
  g_test_queue_free (line);
  return line;
}

static ActTestRun *
learn_from_file (const Camera *camera, const char *model)
{
  return act_test_run ("filesrc location=%s ! actparse ! actlearn name=it model=%s ! fakesink",
                       write_lines (camera, 0, camera->n_lines), act_test_path (model));
}

void
rig_assert_learned_once (const Camera *camera)
{
  g_assert_cmpuint (act_test_count_learned (act_test_path (camera->name)), ==, camera->n_tracks);
  g_assert_cmpuint (act_test_stat (learn_from_file (camera, camera->name), "it", "repeated"), ==,
                    camera->n_tracks);
}

static GArray *
list_durations (const char *name)
{
  g_autoptr (ActModel) model = act_model_load (act_test_path (name), NULL);
  const GPtrArray *paths = act_model_get_paths (model);
  GArray *durations = g_array_new (FALSE, FALSE, sizeof (double));
  for (guint i = 0; i < paths->len; i++) {
    const ActPath *path = paths->pdata[i];
    g_assert_false (path->cut_start || path->cut_end);
    g_array_append_val (durations, path->samples[path->n - 1].t);
  }
  g_array_sort (durations, act_compare_doubles);
  return durations;
}

/* A model rounds the times that it remembers. */
void
rig_assert_uncut (const Camera *camera)
{
  g_autofree char *plain = g_strconcat (camera->name, "-undisturbed", NULL);
  learn_from_file (camera, plain);
  g_autoptr (GArray) found = list_durations (camera->name), expected = list_durations (plain);
  g_assert_cmpuint (found->len, ==, expected->len);
  for (guint i = 0; i < found->len; i++)
    g_assert_cmpfloat_with_epsilon (
        g_array_index (found, double, i) / g_array_index (expected, double, i), 1, 0.02);
}
