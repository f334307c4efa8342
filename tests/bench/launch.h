/* Runs and times pipelines and commands. */
#pragma once
#include "tests/bench/measure.h"
#include <gst/check/gstharness.h>

/* The main job, but for its source. It takes the options of actlearn, and the horizons. */
#define MAIN_JOB "actparse ! actlearn %s ! actclassify ! actpredict horizons=%s"

/* A run of this many seconds is steady enough not to be repeated. */
#define LONG_RUN 1.0

/* Starts GStreamer, and moves into a new folder that is removed when the program ends. */
void launch_init (void);

/* Returns: (transfer full): the elements that @format describes, ending in a fakesink */
GstElement *launch_prepare (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Plays @pipeline to its end. Returns: the processor seconds that it took */
double launch_play (GstElement *pipeline);

/* Returns: the least processor seconds of up to %RUNS runs of those elements. */
double launch_time (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Returns: processor seconds for each buffer of a pipeline, as long as the main job, that does
 * nothing */
double launch_time_idle (void);

/* Returns: the count @key in the `stats` of the element @name in @bin */
guint64 launch_get_stat (GstElement *bin, const char *name, const char *key);

/* Returns: (transfer full): @elements, playing, for text to be fed to. What they give is dropped.
 */
GstHarness *launch_open (const char *elements, gboolean live);

/* Passes @text through in this thread, and empties it. */
void launch_feed (GstHarness *harness, GString *text);

typedef struct {
  double seconds;   /* of the processor */
  double megabytes; /* resident at the peak */
} Usage;

/* Runs the command that @format describes, which must succeed. Its output is dropped. */
Usage launch_command (const char *format, ...) G_GNUC_PRINTF (1, 2);
