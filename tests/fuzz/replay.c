/* Runs a fuzz target over its seeds, whole and cut short, as an ordinary test. */
#include "tests/fuzz/target.h"
#include <glib.h>

#define CUTS 16

static void
replay (gconstpointer path)
{
  g_autofree char *seed = NULL;
  gsize size;

  g_assert_true (g_file_get_contents (path, &seed, &size, NULL));
  for (gsize cut = 1; cut <= CUTS; cut++) {
    /* A copy of the exact size lets ASan see a read past its end. */
    gsize length = (size * cut + CUTS - 1) / CUTS;
    g_autofree uint8_t *copy = g_memdup2 (seed, length);
    LLVMFuzzerTestOneInput (copy, length);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_autofree char *folder = g_test_build_filename (G_TEST_DIST, "tests/fuzz/seeds", TARGET, NULL);
  g_autoptr (GDir) seeds = g_dir_open (folder, 0, NULL);

  g_assert_nonnull (seeds);
  for (const char *name; (name = g_dir_read_name (seeds));) {
    g_autofree char *test = g_strconcat ("/" TARGET "/", name, NULL);
    g_test_add_data_func_full (test, g_build_filename (folder, name, NULL), replay, g_free);
  }
  return g_test_run ();
}
