/* acttrack on a real clip against OpenCV's MOG2, and on rendered frames of 1080p. */
#include "tests/bench/stopwatch.h"
#include "tests/vision/film.h"
#include <math.h>

#define CLIP "/usr/share/doc/opencv-doc/examples/data/vtest.avi"
#define CLIP_FRAMES 795
#define FULL_HD_FRAMES 150
#define WALKERS 12

static double
clip_rate (const char *element)
{
  double least = INFINITY;

  for (guint i = 0; i < RUNS; i++) {
    double start = processor_seconds ();
    act_test_run ("filesrc location=" CLIP " ! decodebin ! videoconvert ! %s ! fakesink", element);
    least = fmin (least, processor_seconds () - start);
  }
  return CLIP_FRAMES / least;
}

static void
measure_clip (void)
{
  g_autoptr (GstElementFactory) baseline = gst_element_factory_find ("segmentation");

  if (!baseline || !g_file_test (CLIP, G_FILE_TEST_EXISTS)) {
    report_skipped ("acttrack on vtest.avi", "opencv-doc, gstreamer1.0-opencv");
    return;
  }
  clip_rate ("identity");
  report ((Figure){ clip_rate ("acttrack"), "frames/s", clip_rate ("segmentation method=mog2"),
                    "OpenCV's MOG2", .least = 5 },
          "acttrack on vtest.avi, with decoding");
}

static GstBuffer *
make_full_hd (guint number, gpointer studio)
{
  ActDetection walkers[WALKERS];

  for (guint i = 0; i < WALKERS; i++) {
    float x = (float) ((number * 12 + i * 170) % 2000);
    walkers[i] = (ActDetection){ { i % 2 ? 1920 - x : x - 80, 75 * (float) i, 70, 180 }, .id = i };
  }
  return number < FULL_HD_FRAMES ? film_copy (studio_render (studio, walkers, WALKERS)) : NULL;
}

static void
measure_full_hd (gconstpointer format)
{
  g_auto (Studio) studio = studio_new (1920, 1080, 3);
  ActTestRun *run = act_test_prepare (
      FILM "videoconvert ! video/x-raw,format=%s ! acttrack name=track ! fakesink",
      (const char *) format);
  double seconds = 0;

  clock_element (act_test_element (run, "track"), &seconds);
  film_play (run, make_full_hd, &studio);
  report ((Figure){ 1e3 * seconds / FULL_HD_FRAMES, "ms a frame", .most = 4 },
          "acttrack at 1080p in %s", (const char *) format);
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_data_func ("/tracking/I420", "I420", measure_full_hd);
  g_test_add_data_func ("/tracking/BGRx", "BGRx", measure_full_hd);
  g_test_add_func ("/tracking/clip", measure_clip);
  return g_test_run () || report_status ();
}
