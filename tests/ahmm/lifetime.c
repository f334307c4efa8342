/* The ahmm learner over time: retraining, its worker and its file. */
#include "tests/ahmm/scenes.h"
#include <glib/gstdio.h>

/* Holds the worker in its progress report for as long as it is shut. */
typedef struct {
  GMutex lock;
  GCond changed;
  gboolean shut;
  guint reports;
  double share;
} Gate;

static void
pass_gate (ActLearner *learner, double share, Gate *gate)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&gate->lock);
  gate->reports++;
  gate->share = share;
  g_cond_broadcast (&gate->changed);
  while (gate->shut)
    g_cond_wait (&gate->changed, &gate->lock);
}

static void
set_gate (Gate *gate, gboolean shut)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&gate->lock);
  gate->shut = shut;
  gate->reports = 0;
  g_cond_broadcast (&gate->changed);
}

static void
await_report (Gate *gate)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&gate->lock);
  while (gate->reports == 0)
    g_cond_wait (&gate->changed, &gate->lock);
}

static void
teach_lab (ActLearner *learner, guint n, guint32 seed, GArray *changes)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (GPtrArray) paths = room_walk_all (&lab, n, random);
  for (guint i = 0; i < paths->len; i++)
    learner_teach (learner, paths->pdata[i], FALSE, changes);
}

static ActRecognition
recognise (ActLearner *learner, const char *route)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (9);
  g_autoptr (ActPath) path = room_walk (&lab, route, random);
  g_autoptr (ActModel) model = act_learner_get_model (learner);
  return model_recognise (model, path, path->n - 1, 0);
}

static char *
file_new (void)
{
  g_autofree char *folder = g_dir_make_tmp ("ahmm-XXXXXX", NULL);
  return g_build_filename (folder, "lab.actmodel", NULL);
}

static char *
file_take (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  char *text = NULL;
  g_file_get_contents (path, &text, NULL, NULL);
  g_remove (path);
  g_rmdir (folder);
  return text;
}

static char *
learn_to_text (void)
{
  g_autofree char *path = file_new ();
  g_autoptr (ActLearner) learner = learner_open (path, "ahmm", NULL);
  teach_lab (learner, 6, 1, NULL);
  act_learner_finish (learner, NULL);
  g_assert_true (act_learner_save (learner, NULL));
  return file_take (path);
}

static void
test_runs_repeat (void)
{
  g_autofree char *first = learn_to_text (), *second = learn_to_text ();
  g_assert_cmpstr (first, ==, second);
}

static gboolean
was_announced (const GArray *changes, ActPart of, guint id)
{
  for (guint i = 0; i < changes->len; i++) {
    const ActEvent *event = &g_array_index (changes, ActEvent, i);
    for (guint k = 0; event->model.of == of && k < event->model.new_ids->len; k++)
      if (g_array_index (event->model.new_ids, guint, k) == id
          && event->model.change != ACT_CHANGE_UPDATED)
        return TRUE;
  }
  return FALSE;
}

static void
test_ids_last_and_are_announced (void)
{
  g_autoptr (ActLearner) learner = learner_open (NULL, "ahmm", NULL);
  g_autoptr (GArray) changes = act_events_new ();
  teach_lab (learner, 8, 1, changes);
  ActRecognition before = recognise (learner, "abfg");
  teach_lab (learner, 16, 2, changes);
  ActRecognition after = recognise (learner, "abfg");
  g_assert_cmpuint (after.routes.items[0].id, ==, before.routes.items[0].id);
  g_assert_cmpuint (after.activities.items[0].id, ==, before.activities.items[0].id);

  g_autoptr (ActModel) model = act_learner_get_model (learner);
  const ActMap *map = act_model_get_map (model);
  for (guint a = 0; a < map->n_activities; a++)
    g_assert_true (was_announced (changes, ACT_PART_ACTIVITY, map->activities[a].id));
  for (guint r = 0; r < map->n_routes; r++)
    g_assert_true (was_announced (changes, ACT_PART_ROUTE, map->routes[r].id));
  for (guint z = 0; z < map->n_zones; z++)
    g_assert_true (was_announced (changes, ACT_PART_ZONE, map->zones[z].id));
}

/* The worker is held up throughout, so this would hang if the stream or the save waited for it. */
static void
test_a_live_stream_never_waits (void)
{
  g_autofree char *path = file_new ();
  g_autoptr (ActLearner) learner = learner_open (path, "ahmm", "mixtures=2,fixed=0");
  Gate gate = { 0 };
  g_signal_connect (learner, "progress", G_CALLBACK (pass_gate), &gate);
  teach_lab (learner, 2, 1, NULL);
  act_learner_finish (learner, NULL);
  g_assert_cmpfloat (gate.share, ==, 1);

  act_learner_set_live (learner, TRUE);
  set_gate (&gate, TRUE);
  teach_lab (learner, 5, 2, NULL);
  await_report (&gate);
  g_assert_true (act_learner_save (learner, NULL));
  g_autoptr (ActLearner) loaded = learner_open (path, NULL, NULL);
  ActRecognition saved = recognise (learner, "hba"), read = recognise (loaded, "hba");
  g_assert_cmpfloat (saved.unknown, <, 0.5);
  g_assert_cmpmem (&saved, sizeof saved, &read, sizeof read);

  /* Disposal cancels the training, so finishing adopts nothing. */
  g_object_run_dispose (G_OBJECT (learner));
  set_gate (&gate, FALSE);
  act_learner_finish (learner, NULL);
  ActRecognition later = recognise (learner, "hba");
  g_assert_cmpmem (&saved, sizeof saved, &later, sizeof later);
  g_clear_object (&learner);
  teach_lab (loaded, 1, 3, NULL);
  g_free (file_take (path));
}

static void
test_damage_is_refused (void)
{
  static const char *const damages[][2] = {
    { "\"levels\": 2", "\"levels\": 1" },
    { "\"behaviour\":1,", "\"behaviour\":77," },
    { "\"states\":[0,", "\"states\":[4000," },
    { "\"stride\": ", "\"stride\": -" },
    { "\"probabilities\": [", "\"probabilities\": [-" },
    { "\"sites\": [", "\"sites\": [1," },
  };
  g_autofree char *sound = learn_to_text ();
  for (guint i = 0; i < G_N_ELEMENTS (damages); i++) {
    g_autofree char *path = file_new ();
    g_autoptr (GString) text = g_string_new (sound);
    g_autoptr (GError) error = NULL;
    g_assert_cmpuint (g_string_replace (text, damages[i][0], damages[i][1], 1), ==, 1);
    g_assert_true (g_file_set_contents (path, text->str, -1, NULL));
    g_assert_null (act_model_load (path, &error));
    g_assert_nonnull (strstr (error->message, "damaged"));
    g_free (file_take (path));
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/lifetime/runs-repeat", test_runs_repeat);
  g_test_add_func ("/lifetime/ids-last-and-are-announced", test_ids_last_and_are_announced);
  g_test_add_func ("/lifetime/a-live-stream-never-waits", test_a_live_stream_never_waits);
  g_test_add_func ("/lifetime/damage-is-refused", test_damage_is_refused);
  return g_test_run ();
}
