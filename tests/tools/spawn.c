#include "tests/tools/spawn.h"
#include <sys/wait.h>

Output
spawn (int status, const char *program, const char *const *arguments)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_strv_builder_add (builder, program);
  g_strv_builder_addv (builder, (const char **) arguments);
  g_auto (GStrv) argv = g_strv_builder_end (builder);
  g_autoptr (GError) error = NULL;
  char *out = NULL, *err = NULL;
  int result = 0;

  g_spawn_sync (NULL, argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &out, &err, &result, &error);
  g_assert_no_error (error);
  g_test_queue_free (out);
  g_test_queue_free (err);
  if (!WIFEXITED (result) || WEXITSTATUS (result) != status)
    g_error ("%s gave the wait status %d, not exit %d: %s", program, result, status, err);
  return (Output){ out, err };
}

void
use_this_build (void)
{
#ifdef __SANITIZE_ADDRESS__
  /* gst-launch-1.0 is not sanitized, and can only load the plugin if the runtime comes first. The
   * shell and its tools then have it too, and they leak. */
  g_setenv ("LD_PRELOAD", ASAN_RUNTIME, TRUE);
  g_setenv ("ASAN_OPTIONS", "detect_leaks=0", TRUE);
#endif
  g_setenv ("ACT_PREBUILT", g_test_get_dir (G_TEST_BUILT), TRUE);
}

const char *
write_fork (const char *name)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) text = g_string_new ("t,id,x,y\n");

  for (int track = 0; track < 40; track++) {
    int offset = g_rand_int_range (random, -10, 11);
    for (int step = 0; step <= 40; step++) {
      int north = track % 4 == 3 ? MAX (step - 20, 0) : 0;
      g_string_append_printf (text, "%d,%d,%d,%d\n", 60 * track + step, track,
                              25 * (step - north) - offset, 25 * north + offset);
    }
  }
  return act_test_write (name, text->str);
}
