/* The events do not depend on how the pipeline is put together. */
#include "tests/support/support.h"
#include <locale.h>

#define SCENE "actsimsrc scene=junction num-tracks=15"
#define CHAIN "actlearn ! actclassify ! actpredict horizons=0.5,2 ! actenc name=enc"

static const char *
simulate (void)
{
  return act_test_run (SCENE " ! actenc types=state" ACT_TEST_OUT)->text->str;
}

static const char *
run_file (const char *rows, const char *chain)
{
  return act_test_run ("filesrc location=%s ! actparse ! %s" ACT_TEST_OUT,
                       act_test_write ("in", rows), chain)
      ->text->str;
}

static void
test_every_state_is_answered (void)
{
  ActTestRun *run =
      act_test_run (SCENE " name=source ! actlearn ! actclassify name=classify top-k=1 ! "
                          "actpredict name=predict horizons=1,2 ! actenc name=enc" ACT_TEST_OUT);
  guint64 states = act_test_stat (run, "source", "states");
  GPtrArray *recognitions = act_test_events (run->text->str, "recognition");
  g_assert_cmpuint (recognitions->len, ==, states);
  for (guint i = 0; i < recognitions->len; i++)
    g_assert_cmpuint (
        json_array_get_length (json_object_get_array_member (recognitions->pdata[i], "activities")),
        <=, 1);
  g_assert_cmpuint (act_test_stat (run, "classify", "states"), ==, states);
  g_assert_cmpuint (act_test_stat (run, "predict", "predictions"), ==, 2 * states);
  g_assert_null (strstr (run->text->str, "\"type\":\"state\""));
}

static void
test_queues_change_nothing (void)
{
  const char *rows = simulate ();
  g_assert_true (
      g_str_equal (run_file (rows, CHAIN),
                   run_file (rows, "queue ! actlearn ! queue ! actclassify ! queue ! actpredict "
                                   "horizons=0.5,2 ! queue ! actenc ! queue")));
}

/* The other branch writes to the same frames, and its sink gets no buffer for a long while. */
static void
test_tee_changes_nothing (void)
{
  const char *rows = simulate ();
  g_assert_true (g_str_equal (
      run_file (rows, CHAIN),
      run_file (rows, "actlearn ! tee name=t ! queue ! actclassify top-k=1 ! actpredict horizons=9 "
                      "! actenc types=abnormal-end ! fakesink t. ! queue ! actclassify ! "
                      "actpredict horizons=0.5,2 ! actenc")));
}

static void
test_cutting_changes_nothing_before (void)
{
  const char *rows = simulate (), *chain = CHAIN " types=recognition+prediction";
  const char *whole = run_file (rows, chain);
  for (guint quarter = 1; quarter < 4; quarter++) {
    const char *cut = strchr (rows + strlen (rows) * quarter / 4, '\n');
    g_autofree char *head = g_strndup (rows, cut - rows);
    const char *part = run_file (head, chain);
    g_assert_cmpuint (strlen (part), >, strlen (whole) / 8);
    g_assert_true (g_str_has_prefix (whole, part));
  }
}

/* Hands each frame to a video buffer, twice over, as a tracker before videorate would. */
static GstPadProbeReturn
make_video (GstPad *pad, GstPadProbeInfo *info, GstPad *video)
{
  if (info->type & GST_PAD_PROBE_TYPE_BUFFER) {
    g_autoptr (GstBuffer) picture = gst_buffer_new_memdup ("luma", 4);
    gst_buffer_copy_into (picture, info->data, GST_BUFFER_COPY_METADATA, 0, -1);
    gst_pad_chain (video, gst_buffer_ref (picture));
    gst_pad_chain (video, gst_buffer_copy (picture));
  } else if (GST_EVENT_TYPE (info->data) == GST_EVENT_CAPS) {
    g_autoptr (GstCaps) caps = gst_caps_from_string ("video/x-raw,format=GRAY8,width=4,height=1");
    g_assert_true (gst_pad_send_event (video, gst_event_new_caps (caps)));
  } else {
    gst_pad_send_event (video, gst_event_ref (info->data));
  }
  return GST_PAD_PROBE_OK;
}

static void
test_repeated_video_changes_nothing (void)
{
  ActTestRun *run = act_test_prepare (
      SCENE " name=source ! fakesink async=false identity name=video ! " CHAIN ACT_TEST_OUT);
  g_autoptr (GstPad) states = gst_element_get_static_pad (act_test_element (run, "source"), "src");
  g_autoptr (GstPad) video = gst_element_get_static_pad (act_test_element (run, "video"), "sink");
  gst_element_set_state (run->pipeline, GST_STATE_READY);
  gst_element_set_locked_state (act_test_element (run, "source"), TRUE);
  gst_element_set_state (run->pipeline, GST_STATE_PAUSED);
  gst_element_set_locked_state (act_test_element (run, "source"), FALSE);
  gst_pad_add_probe (states, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM, (GstPadProbeCallback) make_video,
                     video, NULL);
  gst_element_set_state (act_test_element (run, "source"), GST_STATE_PAUSED);
  act_test_succeeded (act_test_play (run));
  g_assert_true (g_string_equal (run->text, act_test_run (SCENE " ! " CHAIN ACT_TEST_OUT)->text));
}

static void
test_playing_again_repeats (void)
{
  ActTestRun *run = act_test_run (SCENE " ! " CHAIN ACT_TEST_OUT);
  g_autofree char *first = g_strdup (run->text->str);
  g_string_truncate (run->text, 0);
  g_assert_true (g_str_equal (act_test_play (run)->text->str, first));
}

static void
append_event (GstElement *enc, const char *type, const char *json, GString *text)
{
  g_assert_cmpstr (type, ==, "track-end");
  g_string_append_printf (text, "%s\n", json);
}

static void
test_signal_and_messages (void)
{
  ActTestRun *run =
      act_test_prepare (SCENE " ! actenc name=enc types=track-end post-messages=true" ACT_TEST_OUT);
  g_autoptr (GString) signalled = g_string_new (NULL), posted = g_string_new (NULL);
  g_signal_connect (act_test_element (run, "enc"), "event", G_CALLBACK (append_event), signalled);
  act_test_play (run);
  for (guint i = 0; i < run->messages->len; i++) {
    const GstStructure *event = gst_message_get_structure (run->messages->pdata[i]);
    append_event (NULL, gst_structure_get_string (event, "type"),
                  gst_structure_get_string (event, "json"), posted);
  }
  g_assert_cmpuint (act_test_stat (run, "enc", "events"), ==, 15);
  g_assert_cmpstr (signalled->str, ==, run->text->str);
  g_assert_cmpstr (posted->str, ==, run->text->str);
}

static void
test_seed_and_live_source (void)
{
  const char *live =
      act_test_run (
          "actsimsrc scene=uav-grid is-live=true num-buffers=3 ! actenc types=state" ACT_TEST_OUT)
          ->text->str;
  const char *line = "actsimsrc scene=uav-grid num-buffers=3";
  g_assert_cmpstr (live, ==,
                   act_test_run ("%s ! actenc types=state" ACT_TEST_OUT, line)->text->str);
  g_assert_cmpstr (simulate (), !=,
                   act_test_run (SCENE " seed=2 ! actenc types=state" ACT_TEST_OUT)->text->str);
}

/* Few systems have such a locale installed, so it is compiled here. */
static gboolean
use_decimal_comma (void)
{
  const char *source = act_test_write (
      "comma.def",
      "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
  const char *command[] = { "localedef", "-c", "-i", source, act_test_path ("comma"), NULL };
  g_spawn_sync (NULL, (char **) command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
                NULL, NULL, NULL, NULL, NULL, NULL);
  g_setenv ("LOCPATH", act_test_path ("."), TRUE);
  return setlocale (LC_NUMERIC, "comma") != NULL;
}

static void
test_locale_changes_nothing (void)
{
  const char *rows = simulate (), *plain = run_file (rows, CHAIN);
  if (!use_decimal_comma ()) {
    g_test_skip ("localedef cannot make a locale here");
    return;
  }
  g_autofree char *saving =
      g_strdup_printf ("actlearn model=%s ! actclassify ! actpredict horizons=0.5,2 ! actenc",
                       act_test_path ("model"));
  g_assert_true (g_str_equal (run_file (rows, saving), plain));
  run_file (rows, saving);
  setlocale (LC_NUMERIC, "C");
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/flow/every-state-is-answered", test_every_state_is_answered);
  g_test_add_func ("/flow/queues-change-nothing", test_queues_change_nothing);
  g_test_add_func ("/flow/tee-changes-nothing", test_tee_changes_nothing);
  g_test_add_func ("/flow/cutting-changes-nothing-before", test_cutting_changes_nothing_before);
  g_test_add_func ("/flow/repeated-video-changes-nothing", test_repeated_video_changes_nothing);
  g_test_add_func ("/flow/playing-again-repeats", test_playing_again_repeats);
  g_test_add_func ("/flow/signal-and-messages", test_signal_and_messages);
  g_test_add_func ("/flow/seed-and-live-source", test_seed_and_live_source);
  g_test_add_func ("/flow/locale-changes-nothing", test_locale_changes_nothing);
  return g_test_run ();
}
