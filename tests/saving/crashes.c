/* Learners that are killed. Each is a fork of this program, which has no other thread. */
#include "tests/saving/rig.h"
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define KILLS 500

/* A model is begun again after this many, so that it stays quick to open. */
#define KILLS_A_MODEL 10

/* Saves after each track, and tells @report before and after. */
static void
save_for_ever (const char *path, guint seed, int report)
{
  ActLearner *learner = rig_hold (path);
  do {
    rig_teach (learner, seed++, 1);
  } while (write (report, "<", 1) == 1 && act_learner_save (learner, NULL)
           && write (report, ">", 1) == 1);
  _exit (1);
}

static void
kill_child (pid_t child, int signal)
{
  int status;
  kill (child, signal);
  g_assert_cmpint (waitpid (child, &status, 0), ==, child);
  g_assert_true (WIFSIGNALED (status) && WTERMSIG (status) == signal);
}

/* The first save shows how long the second will take.
 *
 * Returns: how many saves the child completed */
static guint
kill_while_saving (const char *path, guint seed, gboolean *caught)
{
  int ends[2];
  g_assert_cmpint (pipe (ends), ==, 0);
  pid_t child = fork ();
  if (child == 0)
    save_for_ever (path, seed, ends[1]);
  close (ends[1]);

  char mark;
  gint64 times[3];
  for (guint i = 0; i < G_N_ELEMENTS (times); i++) {
    g_assert_cmpint (read (ends[0], &mark, 1), ==, 1);
    times[i] = g_get_monotonic_time ();
  }
  g_usleep ((gulong) (g_test_rand_double () * (double) (times[1] - times[0])));
  kill_child (child, SIGKILL);

  guint saves = 1;
  while (read (ends[0], &mark, 1) == 1)
    saves += mark == '>';
  close (ends[0]);
  *caught = mark == '<';
  return saves;
}

static void
test_a_kill_while_saving_leaves_the_old_model_or_the_new (void)
{
  const char *path = act_test_path ("model");
  guint64 tracks = 0;
  guint n_caught = 0, n_drafts = 0;
  for (guint round = 0; n_caught < KILLS; round++) {
    if (round % KILLS_A_MODEL == 0 && unlink (path) == 0)
      tracks = 0;
    gboolean caught;
    guint64 saved = tracks + kill_while_saving (path, round << 16, &caught);
    tracks = act_test_count_learned (path);
    g_assert_true (tracks == saved || (caught && tracks == saved + 1));
    const char *files = rig_list_beside (path);
    if (!g_str_equal (files, "model"))
      g_assert_cmpstr (files, ==, ".model.draft model");
    n_drafts += *files == '.';
    n_caught += caught;
  }
  g_test_message ("%u of %u kills left a draft", n_drafts, n_caught);
  g_assert_cmpuint (n_drafts, >, 0);
  g_object_unref (rig_hold (path));
  g_assert_cmpstr (rig_list_beside (path), ==, "model");
}

/* What was learned one interval before the signal is in the file. */
static void
test_termination_keeps_what_was_saved_periodically (void)
{
  const char *path = act_test_path ("model");
  rig_learn_into (path, 1, 3);
  pid_t child = fork ();
  if (child == 0) {
    ActLearner *learner = rig_hold (path);
    act_learner_start_saving (learner, 0.02, NULL);
    rig_teach (learner, 2, 4);
    g_usleep (G_TIME_SPAN_MINUTE);
    _exit (1);
  }
  while (act_test_count_learned (path) < 7)
    g_assert_cmpint (waitpid (child, NULL, WNOHANG), ==, 0);
  g_assert_null (rig_open_to_edit (path, NULL));
  kill_child (child, SIGTERM);
  rig_learn_into (path, 3, 1);
  g_assert_cmpuint (act_test_count_learned (path), ==, 8);
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/crashes/a-kill-while-saving-leaves-the-old-model-or-the-new",
                   test_a_kill_while_saving_leaves_the_old_model_or_the_new);
  g_test_add_func ("/crashes/termination-keeps-what-was-saved-periodically",
                   test_termination_keeps_what_was_saved_periodically);
  return g_test_run ();
}
