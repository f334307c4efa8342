/* The time that actoverlay takes for a 1080p frame of a junction that is being learned, on video
 * and on its own canvas. */
#include "tests/bench/stopwatch.h"
#include "tests/vision/film.h"
#include <math.h>

/* The junction then fills the picture's height. */
#define PIXELS_A_METRE 5

#define FRAMES 1000
#define FULL_HD "video/x-raw,width=1920,height=1080,format="
#define ANALYSIS "actlearn ! actclassify ! actpredict horizons=1,2,3"
#define CANVAS "actsimsrc scene=junction ! " ANALYSIS

/* Milliseconds of the processor for each frame of @line. */
static double
time_line (const char *line)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *whole = g_strdup_printf ("%s ! fakesink num-buffers=%d", line, FRAMES);
  double best = INFINITY;

  for (guint run = 0; run < RUNS; run++) {
    g_autoptr (GstElement) pipeline = gst_parse_launch (whole, &error);
    require (error);
    double start = processor_seconds ();
    gst_element_set_state (pipeline, GST_STATE_PLAYING);
    g_autoptr (GstMessage) end = gst_bus_timed_pop_filtered (
        GST_ELEMENT_BUS (pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
    best = fmin (best, processor_seconds () - start);
    gst_element_set_state (pipeline, GST_STATE_NULL);
    if (GST_MESSAGE_TYPE (end) == GST_MESSAGE_ERROR)
      gst_message_parse_error (end, &error, NULL);
    require (error);
  }
  return 1000 * best / FRAMES;
}

/* What a pipeline takes with the overlay, less what it takes without. At this speed, each picture
 * shows one frame of the scene. */
static void
measure_canvas (gconstpointer format)
{
  g_autofree char *line = g_strconcat (CANVAS " ! actoverlay speed=2.5 ! " FULL_HD, format, NULL);

  report ((Figure){ time_line (line) - time_line (CANVAS), "ms a frame", .most = 4 },
          "actoverlay on its canvas, at 1080p in %s", (const char *) format);
}

static GstBuffer *
film_junction (guint number, gpointer simulator)
{
  g_autoptr (ActFrame) frame = number < FRAMES ? act_simulator_next (simulator) : NULL;
  GstBuffer *buffer = frame ? film_blank (1920, 1080) : NULL;

  for (guint i = 0; frame && i < frame->n_states; i++) {
    const ActState *state = &frame->states[i];
    ActBox box = { (float) fmax (940 + PIXELS_A_METRE * state->position[0], 0),
                   (float) fmax (510 - PIXELS_A_METRE * state->position[1], 0), 40, 30 };
    film_add_region (buffer, box, (int) state->track->number);
  }
  return buffer;
}

static void
measure_video (gconstpointer format)
{
  g_autoptr (ActSimulator) simulator = open_scene ("junction", 0, 0);
  ActTestRun *run = act_test_prepare (FILM "acttrack input=tracks ! videoconvert ! " FULL_HD
                                           "%s ! " ANALYSIS " ! actoverlay name=overlay ! fakesink",
                                      (const char *) format);
  double seconds = 0;

  clock_element (act_test_element (run, "overlay"), &seconds);
  film_play (run, film_junction, simulator);
  g_assert_cmpuint (act_test_stat (run, "overlay", "pictures"), ==, FRAMES);
  g_assert_cmpuint (act_test_stat (run, "overlay", "backdrops"), >, 10);
  report ((Figure){ 1e3 * seconds / FRAMES, "ms a frame", .most = 4 },
          "actoverlay on video, at 1080p in %s", (const char *) format);
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_data_func ("/overlay/video/I420", "I420", measure_video);
  g_test_add_data_func ("/overlay/video/NV12", "NV12", measure_video);
  g_test_add_data_func ("/overlay/video/BGRx", "BGRx", measure_video);
  g_test_add_data_func ("/overlay/canvas/I420", "I420", measure_canvas);
  g_test_add_data_func ("/overlay/canvas/BGRx", "BGRx", measure_canvas);
  return g_test_run () || report_status ();
}
