#include "tests/bench/scenes.h"
#include "tests/bench/measure.h"
#include <gio/gio.h>

/* The horizons of the recordings are those that their accuracy is measured at. */
static const Scene scenes[] = {
  { "casia", "1" },
  { "edinburgh", "4" },
  { "grand-central", "8" },
  { "roundabout", "3", { "roundabout" } },
  { "uav-grid", "1", { "uav-grid" } },
  { "airways", "120", { "airways" } },
  { "city", "3", { "city", 20 }, 4000 },
  { "wanderers", "3", { "city", .tick = 0.5, .at_once = 20, .strays = 1 }, 100000 },
};

const Scene *
scene_find (const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (scenes); i++)
    if (g_str_equal (scenes[i].name, name))
      return &scenes[i];
  g_printerr ("there is no scene '%s'\n", name);
  exit (EXIT_FAILURE);
}

static void
write_simulation (const Scene *scene, GOutputStream *out)
{
  g_autoptr (ActSimulator) simulator =
      open_scene (scene->traffic.scene, scene->traffic.size, scene->amount);

  g_output_stream_printf (out, NULL, NULL, NULL, TRAFFIC_HEADER);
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

guint
scene_write (const Scene *scene)
{
  if (scene->traffic.at_once > 0)
    return traffic_write (&scene->traffic, scene->amount, TRACKS);

  g_autoptr (GOutputStream) out = g_memory_output_stream_new_resizable ();
  g_autoptr (GError) error = NULL;
  guint lines = 0;

  (scene->traffic.scene ? write_simulation : write_recording) (scene, out);

  const char *text = g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (out));
  gsize size = g_memory_output_stream_get_data_size (G_MEMORY_OUTPUT_STREAM (out));
  for (gsize i = 0; i < size; i++)
    lines += text[i] == '\n';
  g_file_set_contents (TRACKS, text, (gssize) size, &error);
  require (error);
  return MAX (lines, 1) - 1;
}
