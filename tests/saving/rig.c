#include "tests/saving/rig.h"
#include "core/sim/simulator.h"

ActLearner *
rig_hold (const char *path)
{
  g_autoptr (GError) error = NULL;
  ActLearner *learner = act_learner_open_full (path, NULL, NULL, ACT_OPEN_HELD, &error);
  g_assert_no_error (error);
  return learner;
}

void
rig_teach (ActLearner *learner, guint seed, guint n_tracks)
{
  ActSimulatorSettings settings = { "t-crossing", .seed = seed, .num_tracks = n_tracks };
  g_autoptr (ActSimulator) simulator = act_simulator_new (&settings, NULL);
  for (ActFrame *frame; (frame = act_simulator_next (simulator)); act_frame_unref (frame))
    g_assert_true (act_learner_process (learner, frame, FALSE, NULL));
}

void
rig_learn_into (const char *path, guint seed, guint n_tracks)
{
  g_autoptr (ActLearner) learner = rig_hold (path);
  rig_teach (learner, seed, n_tracks);
  g_assert_true (act_learner_save (learner, NULL));
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

const char *
rig_list_beside (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  for (const char *name; (name = g_dir_read_name (listing));)
    g_ptr_array_add (names, g_strdup (name));
  g_ptr_array_sort (names, compare_names);
  g_ptr_array_add (names, NULL);
  char *text = g_strjoinv (" ", (char **) names->pdata);
  g_test_queue_free (text);
  return text;
}
