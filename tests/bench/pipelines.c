/* The cost of the main job and of each prefix of it, over that of a GStreamer pipeline of the same
 * length that does nothing, with one buffer for each state. Arguments choose scenes by name. */
#include "tests/bench/measure.h"
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <gst/gst.h>
#include <math.h>

#define BASELINE "fakesrc num-buffers=%u ! identity ! identity ! identity ! identity"

/* A run of this many seconds is steady enough not to be repeated. */
#define LONG_RUN 2

typedef struct {
  const char *name;
  const char *horizon;
  const char *simulated; /* the built-in scene, or %NULL for the recording `name` */
  guint size, num_tracks;
  double target; /* the most that the job may cost up to prediction, or 0 */
} Scene;

static const Scene scenes[] = {
  { "casia", "1", .target = 8 },
  { "edinburgh", "1" },
  { "grand-central", "4" },
  { "uav-grid", "1", "uav-grid" },
  { "roundabout", "3", "roundabout" },
  { "city-4", "3", "city", 4, 2000 },
  { "city-70", "3", "city", 70, 5000 },
};

enum {
  PARSE,
  LEARN,
  CLASSIFY,
  PREDICT,
  ENCODE,
  N_STAGES
};

static const char *const stages[N_STAGES] = { "actparse", "actlearn", "actclassify", "actpredict",
                                              "actenc" };

static void
write_simulation (const Scene *scene, GOutputStream *out)
{
  g_autoptr (ActSimulator) simulator =
      open_scene (scene->simulated, scene->size, scene->num_tracks);

  g_output_stream_printf (out, NULL, NULL, NULL, "t,id,x,y\n");
  for (ActFrame *frame; (frame = act_simulator_next (simulator)); act_frame_unref (frame))
    for (guint i = 0; i < frame->n_states; i++) {
      const ActState *state = &frame->states[i];
      g_output_stream_printf (out, NULL, NULL, NULL, "%.1f,%s,%.3f,%.3f\n",
                              (double) frame->time / ACT_SECOND, state->track->id,
                              state->observed.position[0], state->observed.position[1]);
    }
}

/* Writes nothing if the recording is absent. */
static void
write_recording (const Scene *scene, GOutputStream *out)
{
  g_autofree char *name = g_strconcat (scene->name, ".csv.gz", NULL);
  g_autoptr (GFile) file = g_file_new_build_filename (g_getenv ("G_TEST_SRCDIR") ?: ".", "..",
                                                      "shared", "data", name, NULL);
  g_autoptr (GFileInputStream) packed = g_file_read (file, NULL, NULL);
  g_autoptr (GError) error = NULL;

  if (!packed)
    return;

  g_autoptr (GZlibDecompressor) gzip = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP);
  g_autoptr (GInputStream) in =
      g_converter_input_stream_new (G_INPUT_STREAM (packed), G_CONVERTER (gzip));
  g_output_stream_splice (out, in, G_OUTPUT_STREAM_SPLICE_NONE, NULL, &error);
  require (error);
}

/* Writes @scene to the file @path as CSV. Returns: the number of states */
static guint
write_scene (const Scene *scene, const char *path)
{
  g_autoptr (GOutputStream) out = g_memory_output_stream_new_resizable ();
  g_autoptr (GError) error = NULL;
  guint lines = 0;

  (scene->simulated ? write_simulation : write_recording) (scene, out);

  const char *text = g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (out));
  gsize size = g_memory_output_stream_get_data_size (G_MEMORY_OUTPUT_STREAM (out));
  for (gsize i = 0; i < size; i++)
    lines += text[i] == '\n';
  g_file_set_contents (path, text, (gssize) size, &error);
  require (error);
  return MAX (lines, 1) - 1;
}

/* Returns: the seconds that @elements take to run into a fakesink */
static double
run (const char *elements)
{
  g_autofree char *description = g_strconcat (elements, " ! fakesink", NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GstElement) pipeline = gst_parse_launch (description, &error);

  require (error);

  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  double start = processor_seconds ();
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstMessage) last =
      gst_bus_timed_pop_filtered (bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  if (GST_MESSAGE_TYPE (last) == GST_MESSAGE_ERROR)
    gst_message_parse_error (last, &error, NULL);
  require (error);
  return processor_seconds () - start;
}

/* Prints the row of @scene. The runs take turns, so that a busy spell slows all of them alike.
 *
 * Returns: the ratio up to prediction */
static double
measure (const Scene *scene, const char *path, guint states)
{
  g_autofree char *idle = g_strdup_printf (BASELINE, states);
  double baseline = INFINITY, best[N_STAGES];

  for (guint turn = 0; turn < RUNS; turn++) {
    g_autoptr (GString) job = g_string_new (NULL);
    g_string_printf (job, "filesrc location=\"%s\"", path);
    baseline = fmin (baseline, run (idle));
    for (guint i = 0; i < N_STAGES; i++) {
      g_string_append_printf (job, " ! %s", stages[i]);
      if (i == PREDICT)
        g_string_append_printf (job, " horizons=%s", scene->horizon);
      if (turn == 0 || best[i] < LONG_RUN)
        best[i] = fmin (turn ? best[i] : INFINITY, run (job->str));
    }
  }

  g_print ("%-14s %7u %8.2f", scene->name, states, 1e6 * baseline / states);
  for (guint i = 0; i < N_STAGES; i++)
    g_print (" %11.2f", best[i] / baseline);
  g_print (" %9.0f\n", states / best[PREDICT]);
  return best[PREDICT] / baseline;
}

static void
print_heading (void)
{
  g_print (
      "Processor time of the pipeline up to each element, over that of the baseline, which is\n"
      "in microseconds a state. The last column is up to actpredict.\n\n%-14s %7s %8s",
      "scene", "states", "baseline");
  for (guint i = 0; i < N_STAGES; i++)
    g_print (" %11s", stages[i]);
  g_print (" %9s\n", "states/s");
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *path = NULL;
  double ratios[G_N_ELEMENTS (scenes)] = { 0 };
  gboolean held = TRUE;

  gst_init (NULL, NULL);
  int file = g_file_open_tmp ("bench-XXXXXX.csv", &path, &error);
  require (error);
  g_close (file, NULL);

  print_heading ();
  for (guint i = 0; i < G_N_ELEMENTS (scenes); i++) {
    if (argc > 1 && !g_strv_contains ((const char *const *) argv + 1, scenes[i].name))
      continue;
    guint states = write_scene (&scenes[i], path);
    if (states > 0)
      ratios[i] = measure (&scenes[i], path, states);
    else
      g_print ("%-14s skipped: no recording\n", scenes[i].name);
  }
  g_unlink (path);

  for (guint i = 0; i < G_N_ELEMENTS (scenes); i++)
    if (scenes[i].target > 0 && ratios[i] > 0)
      held &= report_target (scenes[i].name, ratios[i], 0, scenes[i].target);
  return !held;
}
