/* Builds a tracker element as another project would, and learns from it. */
#include "core/model/learner.h"
#include "tests/support/spawn.h"
#include "tests/vision/film.h"

#define SIDE 64
#define PASSES 12
#define PASSAGE 130

/* A slanting streak crosses the view, and stays away until its track has timed out. */
static GstBuffer *
make_streak (guint number, gpointer unused)
{
  guint8 pixels[SIDE][SIDE] = { 0 };
  guint x = number % PASSAGE, y = 20 + number / PASSAGE % 3;

  for (guint i = 0; x < 55 && i < 5; i++)
    pixels[y + i][x + i] = pixels[y + i][x + i + 1] = G_MAXUINT8;
  return number < PASSES * PASSAGE ? film_copy ((ActImage){ pixels[0], SIDE, SIDE, SIDE }) : NULL;
}

static void
build (const char *library)
{
  g_autofree char *script =
      g_strdup_printf ("cp \"$G_TEST_SRCDIR/tests/vision/spot-tracker.c\" .\n"
                       "cc -shared -fPIC -Wall -Werror -o '%s' spot-tracker.c"
                       " $(pkg-config --cflags --libs gstreamer-act-1.0 gstreamer-video-1.0)",
                       library);
  act_test_script (script);
}

static void
test_its_states_are_learned (void)
{
  const char *library = act_test_path ("libgstspottrack.so"), *path = act_test_path ("model");
  g_autoptr (GError) error = NULL;

  build (library);
  g_autoptr (GstPlugin) plugin = gst_plugin_load_file (library, &error);
  g_assert_no_error (error);
  ActTestRun *run = act_test_prepare (
      FILM "spottrack ! actlearn model=%s ! actenc types=state+track-end" ACT_TEST_OUT, path);
  const char *text = film_play (run, make_streak, NULL)->text->str;
  act_assert_contains (text, "\"cov\":[[2.25,2,0,0],[2,2,0,0]");
  g_assert_cmpuint (act_test_events (text, "track-end")->len, ==, PASSES);

  g_autoptr (ActModel) model = act_model_load (path, &error);
  g_assert_no_error (error);
  g_assert_cmpuint (act_model_get_map (model)->tracks, ==, PASSES);
  g_assert_cmpuint (act_model_get_map (model)->n_activities, >, 0);
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/outside/its-states-are-learned", test_its_states_are_learned);
  return g_test_run ();
}
