/* gst_act_replace(), and the program that offers it on standard input. */
#include "elements/replace.h"
#include "tests/swapping/rig.h"
#include <gio/gio.h>

#define LEARN "%s ! actlearn name=it model=%s ! actclassify ! actenc" ACT_TEST_OUT

typedef struct {
  const char *description;
  GAsyncQueue *outcome;
} Request;

static void
note_outcome (GstElement *replacement, const GError *error, gpointer outcome)
{
  g_async_queue_push (outcome, g_strdup (error ? error->message : "ok"));
  g_async_queue_unref (outcome);
}

static void
replace (GstElement *it, gpointer data)
{
  Request *request = data;
  g_autoptr (GError) error = NULL;
  GAsyncQueue *outcome = g_async_queue_ref (request->outcome);
  if (!gst_act_replace (it, gst_parse_launch (request->description, NULL), note_outcome, outcome,
                        &error))
    note_outcome (NULL, error, outcome);
}

/* Plays @run, and replaces "it" from downstream, while buffer number @at is passing through.
 *
 * Returns: "ok", or why not */
static const char *
play_replacing (ActTestRun *run, guint at, const char *description)
{
  g_autoptr (GAsyncQueue) outcome = g_async_queue_new ();
  g_autoptr (GstPad) src = gst_element_get_static_pad (act_test_element (run, "it"), "src");
  g_autoptr (GstPad) downstream = gst_pad_get_peer (src);
  Request request = { description, outcome };
  rig_act_at (run, downstream, at, replace, &request);
  act_test_succeeded (act_test_play (run));
  char *text = g_async_queue_pop (outcome);
  g_test_queue_free (text);
  return text;
}

static GstPadProbeReturn
count_event (GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  *(guint *) count += GST_EVENT_IS_STICKY (GST_PAD_PROBE_INFO_EVENT (info)) != 0;
  return GST_PAD_PROBE_OK;
}

static ActTestRun *
prepare_counting (const char *source, const char *file, guint *n_sticky)
{
  ActTestRun *run = act_test_prepare (LEARN, source, act_test_path (file));
  g_autoptr (GstPad) src = gst_element_get_static_pad (act_test_element (run, "it"), "src");
  g_autoptr (GstPad) downstream = gst_pad_get_peer (src);
  gst_pad_add_probe (downstream, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, count_event, n_sticky, NULL);
  rig_set_at (run, 100, "method", "nearest");
  return run;
}

static void
test_nothing_changes_even_during_a_swap (void)
{
  const char *source = rig_traffic (90, FALSE);
  guint n_sticky[2] = { 0 };
  ActTestRun *plain = act_test_play (prepare_counting (source, "plain", &n_sticky[0]));
  ActTestRun *run = prepare_counting (source, "model", &n_sticky[1]);
  GstElement *old = act_test_element (run, "it");
  g_assert_cmpstr (play_replacing (run, 120, "actlearn"), ==, "ok");
  g_assert_true (act_test_element (run, "it") != old);
  g_assert_true (g_string_equal (run->text, plain->text));
  g_assert_cmpuint (n_sticky[0], ==, n_sticky[1]);
  g_assert_true (g_str_equal (act_test_read (act_test_path ("model")),
                              act_test_read (act_test_path ("plain"))));
}

static void
test_replacement_may_bring_a_method_or_a_file (void)
{
  const char *source = rig_traffic (90, FALSE), *path = act_test_path ("model");
  ActTestRun *run = act_test_prepare (LEARN, source, path);
  g_assert_cmpstr (play_replacing (run, 70, "actlearn method=nearest"), ==, "ok");
  act_assert_contains (act_test_read (path), "\"nearest\"");
  rig_assert_whole (run->text->str, 90);

  g_autofree char *with_file = g_strconcat ("actlearn model=", path, NULL);
  run = act_test_prepare (LEARN, source, act_test_path ("other"));
  g_assert_cmpstr (play_replacing (run, 150, with_file), ==, "ok");
  g_assert_cmpuint (rig_swaps (run->text->str, "route")->len, ==, 3);
  rig_assert_whole (run->text->str, 90);
}

static void
test_bad_replacement_changes_nothing (void)
{
  g_autofree char *damaged = g_strconcat ("actlearn model=", act_test_write ("bad", "{"), NULL);
  g_autofree char *airways = g_strconcat ("actlearn model=", act_test_path ("airways"), NULL);
  act_test_run ("actsimsrc scene=airways num-tracks=3 ! %s ! fakesink", airways);
  const char *cases[][2] = { { damaged, "damaged" },
                             { airways, "3-D" },
                             { "actlearn method=none", "no learner module" },
                             { "actenc", "same data" },
                             { "fakesink", "same data" } };
  const char *source = rig_traffic (20, FALSE);
  ActTestRun *plain = act_test_run (LEARN, source, act_test_path ("plain"));
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    ActTestRun *run = act_test_prepare (LEARN, source, act_test_path ((char[]){ "abcde"[i], 0 }));
    const char *outcome = play_replacing (run, 50, cases[i][0]);
    act_assert_contains (outcome, cases[i][1]);
    g_assert_true (g_string_equal (run->text, plain->text));
  }
}

static void
test_program_takes_commands (void)
{
  static const char COMMANDS[] = "set actlearn method none\n"
                                 "set actlearn method nearest\n"
                                 "\n"
                                 "replace actlearn actlearn save-interval=5\n"
                                 "set actclassify top-k=99\n"
                                 "set actclassify top-k=1\n"
                                 "replace nobody actlearn\n"
                                 "dance\n"
                                 "quit\n";
  g_autofree char *model = g_strconcat ("model=", act_test_path ("model"), NULL);
  g_autofree char *registry =
      g_strconcat ("--gst-plugin-load=", g_getenv ("GST_PLUGIN_PATH"), "/libgstactivity.so", NULL);
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE
                                 | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_subprocess_launcher_unsetenv (launcher, "GST_PLUGIN_PATH");
  g_subprocess_launcher_setenv (launcher, "ASAN_OPTIONS", "detect_leaks=0", TRUE);
  g_subprocess_launcher_setenv (launcher, "TSAN_OPTIONS", "report_bugs=0", TRUE);
  g_autoptr (GSubprocess) program = g_subprocess_launcher_spawn (
      launcher, NULL, g_test_get_filename (G_TEST_BUILT, "pipelines", "live", "act-live", NULL),
      registry, "actsimsrc", "is-live=true", "num-tracks=-1", "!", "actlearn", model, "!",
      "actclassify", "!", "actenc", "!", "fdsink", NULL);

  g_autofree char *events = NULL, *replies = NULL;
  g_assert_true (g_subprocess_communicate_utf8 (program, COMMANDS, NULL, &events, &replies, NULL));
  g_autoptr (GRegex) chatter = g_regex_new ("^progress.*\n|: .*", G_REGEX_MULTILINE, 0, NULL);
  g_autofree char *verdicts = g_regex_replace_literal (chatter, replies, -1, 0, "", 0, NULL);
  g_assert_cmpstr (verdicts, ==, "refused\nok\nok\nrefused\nok\nrefused\nrefused\nok\n");
  g_assert_true (g_subprocess_get_successful (program));
  act_test_events (events, NULL);
  act_assert_contains (act_test_read (act_test_path ("model")), "\"nearest\"");
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  g_test_add_func ("/replacing/nothing-changes-even-during-a-swap",
                   test_nothing_changes_even_during_a_swap);
  g_test_add_func ("/replacing/replacement-may-bring-a-method-or-a-file",
                   test_replacement_may_bring_a_method_or_a_file);
  g_test_add_func ("/replacing/bad-replacement-changes-nothing",
                   test_bad_replacement_changes_nothing);
  g_test_add_func ("/replacing/program-takes-commands", test_program_takes_commands);
  return g_test_run ();
}
