#include "tests/bench/launch.h"
#include <glib/gstdio.h>
#include <math.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define IDLE_BUFFERS 100000

/* Declares @text, made from the arguments of the function that it is in. */
#define FORMAT_ARGUMENTS(text)                                                                     \
  va_list arguments;                                                                               \
  va_start (arguments, format);                                                                    \
  g_autofree char *(text) = g_strdup_vprintf (format, arguments);                                  \
  va_end (arguments)

static char *scratch;

static void
remove_scratch (void)
{
  g_autoptr (GDir) folder = g_dir_open (scratch, 0, NULL);

  for (const char *name; (name = g_dir_read_name (folder));) {
    g_autofree char *path = g_build_filename (scratch, name, NULL);
    g_unlink (path);
  }
  g_rmdir (scratch);
}

void
launch_init (void)
{
  g_autoptr (GError) error = NULL;

  gst_init (NULL, NULL);
  scratch = g_dir_make_tmp ("bench-XXXXXX", &error);
  require (error);
  g_assert_no_errno (g_chdir (scratch));
  atexit (remove_scratch);
}

GstElement *
launch_prepare (const char *format, ...)
{
  FORMAT_ARGUMENTS (elements);
  g_autofree char *description = g_strconcat (elements, " ! fakesink", NULL);
  g_autoptr (GError) error = NULL;
  GstElement *pipeline = gst_parse_launch (description, &error);

  require (error);
  return pipeline;
}

double
launch_play (GstElement *pipeline)
{
  g_autoptr (GError) error = NULL;
  double start = processor_seconds ();

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstMessage) last = gst_bus_timed_pop_filtered (
      GST_ELEMENT_BUS (pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  if (GST_MESSAGE_TYPE (last) == GST_MESSAGE_ERROR)
    gst_message_parse_error (last, &error, NULL);
  require (error);
  return processor_seconds () - start;
}

double
launch_time (const char *format, ...)
{
  FORMAT_ARGUMENTS (elements);
  double best = INFINITY;

  for (guint run = 0; run < RUNS && (run == 0 || best < LONG_RUN); run++) {
    g_autoptr (GstElement) pipeline = launch_prepare ("%s", elements);
    best = fmin (best, launch_play (pipeline));
  }
  return best;
}

double
launch_time_idle (void)
{
  return launch_time ("fakesrc num-buffers=%d ! identity ! identity ! identity ! identity",
                      IDLE_BUFFERS)
         / IDLE_BUFFERS;
}

guint64
launch_get_stat (GstElement *bin, const char *name, const char *key)
{
  g_autoptr (GstElement) element = gst_bin_get_by_name (GST_BIN (bin), name);
  g_autoptr (GstStructure) stats = NULL;
  guint64 count = 0;

  g_object_get (element, "stats", &stats, NULL);
  g_assert_true (gst_structure_get_uint64 (stats, key, &count));
  return count;
}

GstHarness *
launch_open (const char *elements, gboolean live)
{
  GstHarness *harness = gst_harness_new_parse (elements);

  gst_harness_set_live (harness, live);
  gst_harness_set_drop_buffers (harness, TRUE);
  gst_harness_set_src_caps_str (harness, "text/csv");
  return harness;
}

void
launch_feed (GstHarness *harness, GString *text)
{
  g_assert_cmpint (gst_harness_push (harness, gst_buffer_new_memdup (text->str, text->len)), ==,
                   GST_FLOW_OK);
  g_string_truncate (text, 0);
  for (GstEvent *event; (event = gst_harness_try_pull_event (harness));)
    gst_event_unref (event);
}

static double
seconds_of (struct timeval time)
{
  return (double) time.tv_sec + 1e-6 * (double) time.tv_usec;
}

Usage
launch_command (const char *format, ...)
{
  FORMAT_ARGUMENTS (command);
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) words = NULL;
  struct rusage usage;
  GPid child = 0;
  int status = 0;

  if (g_shell_parse_argv (command, NULL, &words, &error))
    g_spawn_async (NULL, words, NULL,
                   G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL,
                   NULL, NULL, &child, &error);
  require (error);
  g_assert_no_errno (wait4 (child, &status, 0, &usage));
  g_spawn_check_wait_status (status, &error);
  g_prefix_error (&error, "%s: ", command);
  require (error);
  return (Usage){ seconds_of (usage.ru_utime) + seconds_of (usage.ru_stime),
                  (double) usage.ru_maxrss / 1024 };
}
