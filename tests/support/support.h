/* Runs launch lines in the test's own process, and gives it files to work with. */
#pragma once
#include <gst/gst.h>
#include <json-glib/json-glib.h>
#include <string.h>
G_BEGIN_DECLS

/* Starts GLib's tests and GStreamer. Each test gets a folder of its own, removed after it. */
void act_test_init (int *argc, char ***argv);

/* Adds the test @path/NAME for each element of the plugin, with NAME as its data. */
void act_test_add_for_elements (const char *path, GTestDataFunc test);

/* Whether a property is of our own classes, and not inherited from GStreamer's. */
static inline gboolean
act_test_is_ours (const GParamSpec *spec)
{
  return g_str_has_prefix (g_type_name (spec->owner_type), "GstAct");
}

/* These return a path that lasts until the end of the test. */
const char *act_test_path (const char *name);
const char *act_test_write (const char *name, const char *text);

/* Returns: the path of a track file, in which 30 tracks go east along y = 0 and 10 more turn north
 * half way */
const char *act_test_write_fork (const char *name);

/* Unzips shared/data/@name.csv.gz from beside the checkout. Without it, skips and returns %NULL. */
const char *act_test_shared (const char *name);

/* Returns: the contents of the file, until the end of the test */
const char *act_test_read (const char *path);

/* Returns: the number of tracks that the model file at @path has learned */
guint64 act_test_count_learned (const char *path);

/* A pipeline, and what came of it. All of it lasts until the end of the test. */
typedef struct {
  GstElement *pipeline;
  GString *text; /* all that reached the element named "out" */
  char *error;   /* the first that was posted, or %NULL */
  GString *warnings;
  GPtrArray *messages; /* GstMessage: those of type element */
} ActTestRun;

/* The end of a line whose output is kept. */
#define ACT_TEST_OUT " ! fakesink name=out"

/* Builds the pipeline, but does not start it. */
ActTestRun *act_test_prepare (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Plays until the end of the stream, an error or an application message, and stops. A watchdog
 * fails a test that hangs. Returns: @self */
ActTestRun *act_test_play (ActTestRun *self);

/* Asserts that there was no error. Returns: @self */
ActTestRun *act_test_succeeded (ActTestRun *self);

#define act_test_try(...) act_test_play (act_test_prepare (__VA_ARGS__))
#define act_test_run(...) act_test_succeeded (act_test_try (__VA_ARGS__))

/* Returns: (transfer none): the element @name */
GstElement *act_test_element (ActTestRun *self, const char *name);

/* Returns: the count @key in the `stats` of the element @name */
guint64 act_test_stat (ActTestRun *self, const char *name, const char *key);

/* Returns: (transfer none) (element-type JsonObject): the events of @type in the JSON Lines @text,
 * or all of them if @type is %NULL */
GPtrArray *act_test_events (const char *text, const char *type);

/* Returns: the number at @index of the array @key of @event */
double act_test_number_at (JsonObject *event, const char *key, guint index);

/* Polls until @condition holds. A watchdog fails a test that hangs. */
#define act_test_wait_until(condition)                                                             \
  for (gint64 watchdog = g_get_monotonic_time () + 2 * G_TIME_SPAN_MINUTE; !(condition);           \
       g_usleep (5 * G_TIME_SPAN_MILLISECOND))                                                     \
  g_assert_cmpint (g_get_monotonic_time (), <, watchdog)

/* Fails unless @text, which may be %NULL, holds @part. */
#define act_assert_contains(text, part)                                                            \
  G_STMT_START                                                                                     \
  {                                                                                                \
    const char *whole_text = (text), *wanted_part = (part);                                        \
    if (!whole_text || !strstr (whole_text, wanted_part))                                          \
      g_assert_cmpstr (whole_text, ==, wanted_part);                                               \
  }                                                                                                \
  G_STMT_END

G_END_DECLS
