/* The time that actoverlay takes for a 1080p frame of a junction that is being learned: that of a
 * pipeline with it, less that of the same pipeline without. */
#include "tests/bench/measure.h"
#include <gst/gst.h>
#include <math.h>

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

/* A canvas inks every pixel, and so costs more than video. At this speed, each picture shows one
 * frame of the scene. */
int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);
  double bare = time_line (CANVAS);
  double planar = time_line (CANVAS " ! actoverlay speed=2.5 ! " FULL_HD "I420") - bare;
  double packed = time_line (CANVAS " ! actoverlay speed=2.5 ! " FULL_HD "BGRx") - bare;

  return !(report_target ("actoverlay, ms a frame at 1080p in I420", planar, 0, 4)
           & report_target ("actoverlay, ms a frame at 1080p in BGRx", packed, 0, 4));
}
