/* act-live: runs a launch line, and changes it while it plays. docs/swapping.md describes it.
 *
 *   act-live actsimsrc is-live=true ! actlearn name=learn ! actenc types=model ! fdsink
 *   set learn method ahmm */
#include "core/base/error.h"
#include "elements/replace.h"
#include <gio/gunixinputstream.h>
#include <glib-unix.h>
#include <locale.h>
#include <signal.h>

#define USAGE                                                                                      \
  "Usage: act-live PIPELINE...\n\n"                                                                \
  "Runs a gst-launch line, and takes commands on standard input:\n"                                \
  "  set ELEMENT PROPERTY VALUE\n"                                                                 \
  "  replace ELEMENT FACTORY [PROPERTY=VALUE...]\n"                                                \
  "  quit\n"                                                                                       \
  "ELEMENT is the name of an element, or that of its factory if there is only one.\n"

typedef struct {
  GstElement *pipeline;
  GMainLoop *loop;
  GDataInputStream *input;
  GstObject *target; /* of the `set` that awaits its reply; only compared */
  GError *refusal;   /* what that has warned of */
  gboolean quitting;
  int status;
} Live;

static void listen_for_command (Live *self);

static GstElement *
find_element (Live *self, const char *name, GError **error)
{
  GstElement *named = gst_bin_get_by_name (GST_BIN (self->pipeline), name);
  if (named)
    return named;

  g_autoptr (GstIterator) all =
      gst_bin_iterate_all_by_element_factory_name (GST_BIN (self->pipeline), name);
  g_auto (GValue) first = G_VALUE_INIT, second = G_VALUE_INIT;
  if (gst_iterator_next (all, &first) == GST_ITERATOR_OK
      && gst_iterator_next (all, &second) != GST_ITERATOR_OK)
    return g_value_dup_object (&first);
  act_refuse (error, "no one element is called '%s'", name);
  return NULL;
}

static gboolean
set_property (GstElement *element, const char *name, const char *text, GError **error)
{
  GParamSpec *spec = g_object_class_find_property (G_OBJECT_GET_CLASS (element), name);
  if (!spec || !(spec->flags & G_PARAM_WRITABLE) || spec->flags & G_PARAM_CONSTRUCT_ONLY)
    return act_refuse (error, "%s has no property '%s' to set", GST_OBJECT_NAME (element), name);

  g_auto (GValue) value = G_VALUE_INIT;
  g_value_init (&value, spec->value_type);
  if (G_VALUE_HOLDS_STRING (&value))
    g_value_set_string (&value, *text ? text : NULL);
  else if (!gst_value_deserialize_with_pspec (&value, text, spec)
           || g_param_value_validate (spec, &value))
    return act_refuse (error, "%s cannot be '%s'", name, text);
  g_object_set_property (G_OBJECT (element), name, &value);
  return TRUE;
}

static gboolean
assign (GstElement *element, const char *assignment, GError **error)
{
  g_auto (GStrv) sides = g_strsplit (assignment, "=", 2);
  if (g_strv_length (sides) < 2)
    return act_refuse (error, "'%s' is not PROPERTY=VALUE", assignment);
  return set_property (element, sides[0], sides[1], error);
}

/* Replies, and only then takes the next command, so that commands apply in order. */
static void
reply (Live *self, const GError *error)
{
  error = error ? error : self->refusal;
  g_printerr ("%s%s\n", error ? "refused: " : "ok", error ? error->message : "");
  g_clear_error (&self->refusal);
  self->target = NULL;
  listen_for_command (self);
}

/* Replies go by the bus, behind any warning with which an element has refused the command. */
static void
post_reply (GstElement *unused, const GError *error, gpointer bus)
{
  GstStructure *outcome = gst_structure_new ("act-live", "error", G_TYPE_ERROR, error, NULL);
  gst_bus_post (bus, gst_message_new_application (NULL, outcome));
  gst_object_unref (bus);
}

static gboolean
replace (GstElement *old, char **words, GstBus *bus, GError **error)
{
  GstElement *made = gst_element_factory_make (words[0], NULL);
  if (!made)
    return act_refuse (error, "there is no element '%s'", words[0]);
  g_autoptr (GstElement) replacement = gst_object_ref_sink (made);
  for (char **word = words + 1; *word; word++)
    if (!assign (replacement, *word, error))
      return FALSE;
  return gst_act_replace (old, replacement, post_reply, bus, error);
}

/* Ends the stream, or stops outright the second time. A source that has not begun to play would
 * block on the end of the stream. */
static gboolean
quit (gpointer data)
{
  Live *self = data;
  if (self->quitting
      || gst_element_get_state (self->pipeline, NULL, NULL, GST_SECOND) != GST_STATE_CHANGE_SUCCESS)
    g_main_loop_quit (self->loop);
  else
    gst_element_send_event (self->pipeline, gst_event_new_eos ());
  self->quitting = TRUE;
  return G_SOURCE_CONTINUE;
}

/* Returns: whether the reply will be posted later */
static gboolean
obey (Live *self, char **words, GstBus *bus, GError **error)
{
  guint n = g_strv_length (words);
  gboolean sets = g_str_equal (words[0], "set") && (n == 3 || n == 4);
  if (g_str_equal (words[0], "quit")) {
    quit (self);
    return FALSE;
  }
  if (!sets && !(g_str_equal (words[0], "replace") && n >= 3))
    return act_refuse (error, "write set ELEMENT PROPERTY VALUE, replace ELEMENT FACTORY, or quit");

  g_autoptr (GstElement) element = find_element (self, words[1], error);
  self->target = sets ? GST_OBJECT (element) : NULL;
  if (element && sets && n == 3)
    assign (element, words[2], error);
  else if (element && sets)
    set_property (element, words[2], words[3], error);
  return element && !sets && replace (element, words + 2, bus, error);
}

static void
take_command (GObject *input, GAsyncResult *result, gpointer data)
{
  Live *self = data;
  g_autofree char *line = g_data_input_stream_read_line_finish (self->input, result, NULL, NULL);
  if (!line)
    return;

  g_autoptr (GError) error = NULL;
  g_auto (GStrv) words = NULL;
  if (!g_shell_parse_argv (line, NULL, &words, &error)
      && error->code == G_SHELL_ERROR_EMPTY_STRING) {
    listen_for_command (self);
    return;
  }
  GstBus *bus = gst_element_get_bus (self->pipeline);
  if (error || !obey (self, words, bus, &error))
    post_reply (NULL, error, bus);
}

static void
listen_for_command (Live *self)
{
  g_data_input_stream_read_line_async (self->input, G_PRIORITY_LOW, NULL, take_command, self);
}

static void
report_problem (Live *self, GstMessage *message)
{
  g_autoptr (GError) error = NULL;
  gboolean fatal = GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR;
  (fatal ? gst_message_parse_error : gst_message_parse_warning) (message, &error, NULL);
  if (!fatal && GST_MESSAGE_SRC (message) == self->target && !self->refusal)
    self->refusal = g_steal_pointer (&error);
  else
    g_printerr ("%s: %s: %s\n", fatal ? "error" : "warning", GST_MESSAGE_SRC_NAME (message),
                error->message);
  self->status |= fatal;
}

static gboolean
take_message (GstBus *bus, GstMessage *message, gpointer data)
{
  Live *self = data;
  GstMessageType type = GST_MESSAGE_TYPE (message);
  if (type == GST_MESSAGE_ERROR || type == GST_MESSAGE_WARNING) {
    report_problem (self, message);
  } else if (type == GST_MESSAGE_PROGRESS) {
    g_autofree char *text = NULL;
    gst_message_parse_progress (message, NULL, NULL, &text);
    g_printerr ("progress: %s: %s\n", GST_MESSAGE_SRC_NAME (message), text);
  } else if (gst_message_has_name (message, "act-live")) {
    reply (self, g_value_get_boxed (
                     gst_structure_get_value (gst_message_get_structure (message), "error")));
  } else if (type == GST_MESSAGE_LATENCY) {
    gst_bin_recalculate_latency (GST_BIN (self->pipeline));
  }
  if (type == GST_MESSAGE_ERROR || type == GST_MESSAGE_EOS)
    g_main_loop_quit (self->loop);
  return G_SOURCE_CONTINUE;
}

static void
run (Live *self)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (self->pipeline);
  g_autoptr (GInputStream) input = g_unix_input_stream_new (STDIN_FILENO, FALSE);
  self->input = g_data_input_stream_new (input);
  self->loop = g_main_loop_new (NULL, FALSE);
  gst_bus_add_watch (bus, take_message, self);
  g_unix_signal_add (SIGINT, quit, self);
  g_unix_signal_add (SIGTERM, quit, self);

  if (gst_element_set_state (self->pipeline, GST_STATE_PLAYING) != GST_STATE_CHANGE_FAILURE) {
    listen_for_command (self);
    g_main_loop_run (self->loop);
  } else {
    self->status = 1;
  }
  gst_element_set_state (self->pipeline, GST_STATE_READY);
  for (GstMessage *message; (message = gst_bus_pop_filtered (bus, GST_MESSAGE_ERROR));
       gst_message_unref (message))
    report_problem (self, message);
  gst_element_set_state (self->pipeline, GST_STATE_NULL);
}

int
main (int argc, char **argv)
{
  setlocale (LC_ALL, "");
  gst_init (&argc, &argv);
  if (argc < 2 || argv[1][0] == '-') {
    gboolean asked = argc == 2 && (g_str_equal (argv[1], "--help") || g_str_equal (argv[1], "-h"));
    (asked ? g_print : g_printerr) (USAGE);
    return !asked;
  }

  static Live self;
  g_autoptr (GError) error = NULL;
  self.pipeline = argc == 2 ? gst_parse_launch (argv[1], &error)
                            : gst_parse_launchv ((const char **) argv + 1, &error);
  if (error || !GST_IS_PIPELINE (self.pipeline)) {
    g_printerr ("error: %s\n", error ? error->message : "one element is not a pipeline");
    return 1;
  }
  run (&self);
  return self.status;
}
