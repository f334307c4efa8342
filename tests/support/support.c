#include "tests/support/support.h"
#include "core/model/learner.h"
#include <gio/gio.h>
#include <glib/gstdio.h>

#define WATCHDOG (300 * GST_SECOND)

static char *folder; /* of the current test, once it has asked for one */

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>

/* GLib abandons its table of quarks on purpose whenever that grows. Telling it from a real leak
 * takes a stack, which through GLib only the slow unwinder finds. */
const char *
__lsan_default_suppressions (void)
{
  return "leak:g_intern_\nleak:g_quark_from_\nleak:call_init\n";
}

const char *
__asan_default_options (void)
{
  return "fast_unwind_on_malloc=0:malloc_context_size=8:print_suppressions=0";
}
#endif

void
act_test_init (int *argc, char ***argv)
{
  g_test_init (argc, argv, NULL);
  g_autofree char *path = g_strdup (g_getenv ("GST_PLUGIN_PATH"));
  g_assert_nonnull (path);

  /* GStreamer's scanner cannot load a sanitized plugin, so ours is loaded here instead. */
  g_unsetenv ("GST_PLUGIN_PATH");
  gst_init (argc, argv);
  g_setenv ("GST_PLUGIN_PATH", path, TRUE);
  g_autofree char *file = g_build_filename (path, "libgstactivity.so", NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GstPlugin) plugin = gst_plugin_load_file (file, &error);
  g_assert_no_error (error);
}

void
act_test_add_for_elements (const char *path, GTestDataFunc test)
{
  GList *elements = gst_registry_get_feature_list_by_plugin (gst_registry_get (), "activity");
  g_assert_nonnull (elements);
  for (GList *link = elements; link; link = link->next) {
    g_autofree char *full = g_strconcat (path, "/", GST_OBJECT_NAME (link->data), NULL);
    g_test_add_data_func (full, g_intern_string (GST_OBJECT_NAME (link->data)), test);
  }
  gst_plugin_feature_list_free (elements);
}

static char *
keep (char *text)
{
  g_test_queue_free (text);
  return text;
}

static void
remove_tree (const char *path)
{
  g_autoptr (GDir) dir =
      g_file_test (path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open (path, 0, NULL);
  for (const char *name; dir && (name = g_dir_read_name (dir));) {
    g_autofree char *child = g_build_filename (path, name, NULL);
    remove_tree (child);
  }
  g_assert_no_errno (g_remove (path));
}

static void
remove_folder (gpointer unused)
{
  remove_tree (folder);
  g_clear_pointer (&folder, g_free);
}

const char *
act_test_path (const char *name)
{
  if (!folder) {
    folder = g_dir_make_tmp ("gst-activity-XXXXXX", NULL);
    g_assert_nonnull (folder);
    g_test_queue_destroy (remove_folder, NULL);
  }
  return keep (g_build_filename (folder, name, NULL));
}

const char *
act_test_write (const char *name, const char *text)
{
  const char *path = act_test_path (name);
  g_assert_true (g_file_set_contents (path, text, -1, NULL));
  return path;
}

const char *
act_test_read (const char *path)
{
  char *text;
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return keep (text);
}

const char *
act_test_write_fork (const char *name)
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

guint64
act_test_count_learned (const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (ActModel) model = act_model_load (path, &error);
  g_assert_no_error (error);
  return act_model_get_map (model)->tracks;
}

const char *
act_test_shared (const char *name)
{
  const char *zipped =
      keep (g_strdup_printf ("%s/../shared/data/%s.csv.gz", g_test_get_dir (G_TEST_DIST), name));
  char *bytes;
  gsize n;
  if (!g_file_get_contents (zipped, &bytes, &n, NULL)) {
    g_test_skip ("there is no shared data beside the checkout");
    return NULL;
  }
  g_autoptr (GInputStream) input = g_memory_input_stream_new_from_data (bytes, (gssize) n, g_free);
  g_autoptr (GZlibDecompressor) gzip = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP);
  g_autoptr (GInputStream) plain = g_converter_input_stream_new (input, G_CONVERTER (gzip));
  g_autoptr (GOutputStream) output = g_memory_output_stream_new_resizable ();
  g_assert_cmpint (g_output_stream_splice (output, plain, G_OUTPUT_STREAM_SPLICE_NONE, NULL, NULL),
                   >, 0);
  g_assert_cmpint (g_output_stream_write (output, "", 1, NULL, NULL), ==, 1);
  return act_test_write (name, g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (output)));
}

static void
run_free (gpointer data)
{
  ActTestRun *self = data;
  gst_element_set_state (self->pipeline, GST_STATE_NULL);
  gst_object_unref (self->pipeline);
  g_string_free (self->text, TRUE);
  g_string_free (self->warnings, TRUE);
  g_ptr_array_unref (self->messages);
  g_free (self->error);
  g_free (self);
}

static void
collect (GstElement *sink, GstBuffer *buffer, GstPad *pad, GString *text)
{
  gsize start = text->len, n = gst_buffer_get_size (buffer);
  gst_buffer_extract (buffer, 0, g_string_set_size (text, start + n)->str + start, n);
}

ActTestRun *
act_test_prepare (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *line = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autoptr (GError) error = NULL;
  ActTestRun *self = g_new0 (ActTestRun, 1);
  self->pipeline = gst_parse_launch (line, &error);
  g_assert_no_error (error);
  self->text = g_string_new (NULL);
  self->warnings = g_string_new (NULL);
  self->messages = g_ptr_array_new_with_free_func ((GDestroyNotify) gst_message_unref);
  g_test_queue_destroy (run_free, self);

  g_autoptr (GstElement) out = gst_bin_get_by_name (GST_BIN (self->pipeline), "out");
  if (out) {
    g_object_set (out, "signal-handoffs", TRUE, NULL);
    g_signal_connect (out, "handoff", G_CALLBACK (collect), self->text);
  }
  return self;
}

/* Returns: whether @message ends the run */
static gboolean
note (ActTestRun *self, GstMessage *message)
{
  g_autoptr (GError) error = NULL;
  GstMessageType type = GST_MESSAGE_TYPE (message);
  if (type == GST_MESSAGE_ELEMENT) {
    g_ptr_array_add (self->messages, gst_message_ref (message));
  } else if (type == GST_MESSAGE_WARNING) {
    gst_message_parse_warning (message, &error, NULL);
    g_string_append_printf (self->warnings, "%s\n", error->message);
  } else if (type == GST_MESSAGE_ERROR && !self->error) {
    gst_message_parse_error (message, &error, NULL);
    self->error = g_strdup (error->message);
  }
  return type == GST_MESSAGE_EOS || type == GST_MESSAGE_ERROR || type == GST_MESSAGE_APPLICATION;
}

ActTestRun *
act_test_play (ActTestRun *self)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (self->pipeline);
  gst_element_set_state (self->pipeline, GST_STATE_PLAYING);
  for (gboolean over = FALSE; !over;) {
    g_autoptr (GstMessage) message = gst_bus_timed_pop (bus, WATCHDOG);
    g_assert_nonnull (message);
    over = note (self, message);
  }
  gst_element_set_state (self->pipeline, GST_STATE_READY);
  for (GstMessage *message; (message = gst_bus_pop (bus)); gst_message_unref (message))
    note (self, message);
  gst_element_set_state (self->pipeline, GST_STATE_NULL);
  return self;
}

ActTestRun *
act_test_succeeded (ActTestRun *self)
{
  g_assert_cmpstr (self->error, ==, NULL);
  return self;
}

GstElement *
act_test_element (ActTestRun *self, const char *name)
{
  GstElement *element = gst_bin_get_by_name (GST_BIN (self->pipeline), name);
  g_assert_nonnull (element);
  g_test_queue_unref (element);
  return element;
}

guint64
act_test_stat (ActTestRun *self, const char *name, const char *key)
{
  g_autoptr (GstStructure) stats = NULL;
  guint64 count;
  g_object_get (act_test_element (self, name), "stats", &stats, NULL);
  g_assert_true (gst_structure_get_uint64 (stats, key, &count));
  return count;
}

GPtrArray *
act_test_events (const char *text, const char *type)
{
  GPtrArray *events = g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
  g_test_queue_destroy ((GDestroyNotify) g_ptr_array_unref, events);
  for (const char *end; (end = strchr (text, '\n')); text = end + 1) {
    g_autofree char *line = g_memdup2 (text, end - text + 1);
    line[end - text] = '\0';
    g_autoptr (GError) error = NULL;
    g_autoptr (JsonNode) node = json_from_string (line, &error);
    g_assert_no_error (error);
    JsonObject *event = json_node_get_object (node);
    if (!type || g_str_equal (json_object_get_string_member (event, "type"), type))
      g_ptr_array_add (events, json_object_ref (event));
  }
  g_assert_cmpstr (text, ==, "");
  return events;
}

double
act_test_number_at (JsonObject *event, const char *key, guint index)
{
  return json_array_get_double_element (json_object_get_array_member (event, key), index);
}
