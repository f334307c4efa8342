/* A full disk and a read-only one, which bind root too. They are small file systems that only this
 * process sees; where it may not make any, the tests are skipped. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for unshare() */
#include "tests/saving/rig.h"
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#define DISK_BYTES (1 << 20)
#define LEARN "actsimsrc scene=t-crossing num-tracks=5 seed=9 ! actlearn model=%s %s ! fakesink"

static gboolean isolated;

static gboolean
tell_kernel (const char *path, const char *text)
{
  return g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_NONE, 0, NULL);
}

static gboolean
isolate (void)
{
  g_autofree char *user = g_strdup_printf ("0 %u 1", getuid ()),
                  *group = g_strdup_printf ("0 %u 1", getgid ());
  return unshare (CLONE_NEWUSER | CLONE_NEWNS) == 0 && tell_kernel ("/proc/self/setgroups", "deny")
         && tell_kernel ("/proc/self/uid_map", user) && tell_kernel ("/proc/self/gid_map", group);
}

static void
remove_disk (gpointer folder)
{
  umount2 (folder, MNT_DETACH);
}

/* Returns: (nullable): the path of a model of three tracks on a new disk */
static const char *
make_disk (void)
{
  const char *folder = act_test_path ("disk"), *path = act_test_path ("disk/model");
  g_mkdir (folder, 0700);
  if (!isolated || mount ("none", folder, "tmpfs", 0, "size=1m") != 0) {
    g_test_skip ("no file system can be mounted");
    return NULL;
  }
  g_test_queue_destroy (remove_disk, (gpointer) folder);
  rig_learn_into (path, 1, 3);
  return path;
}

/* Leaves room for the beginning of a model. */
static void
fill_disk (void)
{
  g_autofree char *zeros = g_malloc0 (DISK_BYTES);
  int filler = open (act_test_path ("disk/filler"), O_WRONLY | O_CREAT, 0600);
  gssize written = write (filler, zeros, DISK_BYTES);
  g_assert_cmpint (ftruncate (filler, written - getpagesize ()), ==, 0);
  close (filler);
}

static void
test_a_full_disk_fails_the_run_and_keeps_the_old_model (void)
{
  const char *path = make_disk ();
  if (!path)
    return;
  fill_disk ();
  ActTestRun *run = act_test_try (LEARN, path, "");
  act_assert_contains (run->error, "No space left");
  g_assert_cmpuint (act_test_count_learned (path), ==, 3);
  g_assert_cmpstr (rig_list_beside (path), ==, "filler model");
}

static void
test_learning_outlasts_a_disk_that_is_full_for_a_while (void)
{
  const char *path = make_disk ();
  if (!path)
    return;
  g_autoptr (ActLearner) learner = rig_hold (path);
  fill_disk ();
  g_assert_true (act_learner_start_saving (learner, 0.01, NULL));
  rig_teach (learner, 2, 4);
  g_autoptr (GError) warning = NULL;
  act_test_wait_until ((warning = act_learner_take_warning (learner)));
  act_assert_contains (warning->message, "No space left");
  rig_teach (learner, 3, 4);
  g_assert_cmpuint (act_test_count_learned (path), ==, 3);

  g_unlink (act_test_path ("disk/filler"));
  act_test_wait_until (act_test_count_learned (path) >= 11);
  g_assert_null (act_learner_take_warning (learner));
}

static void
test_a_read_only_folder_serves_only_a_frozen_learner (void)
{
  const char *path = make_disk ();
  if (!path)
    return;
  g_assert_cmpint (mount (NULL, act_test_path ("disk"), NULL, MS_REMOUNT | MS_RDONLY, NULL), ==, 0);
  const char *paths[] = { path, act_test_path ("disk/new") };
  for (guint i = 0; i < G_N_ELEMENTS (paths); i++) {
    ActTestRun *run = act_test_try (LEARN, paths[i], "");
    act_assert_contains (run->error, "Read-only file system");
  }
  act_test_run (LEARN, path, "frozen=true");
  g_assert_cmpuint (act_test_count_learned (path), ==, 3);
}

int
main (int argc, char **argv)
{
  isolated = isolate ();
  act_test_init (&argc, &argv);
  g_test_add_func ("/disks/a-full-disk-fails-the-run-and-keeps-the-old-model",
                   test_a_full_disk_fails_the_run_and_keeps_the_old_model);
  g_test_add_func ("/disks/learning-outlasts-a-disk-that-is-full-for-a-while",
                   test_learning_outlasts_a_disk_that_is_full_for_a_while);
  g_test_add_func ("/disks/a-read-only-folder-serves-only-a-frozen-learner",
                   test_a_read_only_folder_serves_only_a_frozen_learner);
  return g_test_run ();
}
