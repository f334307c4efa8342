#include "elements/meta.h"
#include "tests/support/support.h"

#define ROWS "t,id,x,y\n1700000000,1,0,0\n1700000000,2,9,9\n1700000000.5,1,1,0\n"
#define BROKEN ROWS "1700000001,1,oops,0\n1700000002,1,3,0\n"
#define LONG_ROWS 30000

static void
describe_buffer (GstElement *sink, GstBuffer *buffer, GstPad *pad, GString *text)
{
  const ActFrame *frame = gst_act_meta_get (buffer)->frame;
  g_assert_null (frame->events);
  g_string_append_printf (text, "%u at %u ms; ", frame->n_states,
                          (guint) GST_TIME_AS_MSECONDS (GST_BUFFER_PTS (buffer)));
}

static void
test_one_buffer_an_instant_from_zero (void)
{
  ActTestRun *run = act_test_prepare ("filesrc blocksize=7 location=%s ! actparse" ACT_TEST_OUT,
                                      act_test_write ("in", ROWS));
  g_signal_connect (act_test_element (run, "out"), "handoff", G_CALLBACK (describe_buffer),
                    run->text);
  g_assert_cmpstr (act_test_play (run)->text->str, ==, "2 at 0 ms; 1 at 500 ms; 0 at 500 ms; ");
}

static void
test_empty_input_ends_cleanly (void)
{
  static const char *const INPUTS[] = { "", "\n", "t,id,x,y\n" };
  for (guint i = 0; i < G_N_ELEMENTS (INPUTS); i++) {
    ActTestRun *run = act_test_run ("filesrc location=%s ! actparse ! actlearn ! actclassify ! "
                                    "actpredict ! actenc" ACT_TEST_OUT,
                                    act_test_write ("in", INPUTS[i]));
    g_assert_cmpstr (run->text->str, ==, "");
  }
}

static void
test_malformed_row_stops_a_file (void)
{
  ActTestRun *run =
      act_test_try ("filesrc location=%s ! actparse ! actenc types=state" ACT_TEST_OUT,
                    act_test_write ("in", BROKEN));
  g_assert_cmpstr (run->error, ==, "line 5, column 3 (x): \"oops\" is not a number");
  g_assert_cmpuint (act_test_events (run->text->str, NULL)->len, ==, 3);
}

static void
test_malformed_row_is_skipped_when_live (void)
{
  ActTestRun *run =
      act_test_prepare ("appsrc name=in is-live=true ! actparse name=parse" ACT_TEST_OUT);
  g_autoptr (GstBuffer) rows = gst_buffer_new_memdup (BROKEN, strlen (BROKEN));
  GstFlowReturn flow;
  gst_element_set_state (run->pipeline, GST_STATE_PLAYING);
  g_signal_emit_by_name (act_test_element (run, "in"), "push-buffer", rows, &flow);
  g_signal_emit_by_name (act_test_element (run, "in"), "end-of-stream", &flow);
  act_test_succeeded (act_test_play (run));
  g_assert_cmpuint (act_test_stat (run, "parse", "malformed"), ==, 1);
  g_assert_cmpuint (act_test_stat (run, "parse", "observations"), ==, 4);
  act_assert_contains (run->warnings->str, "line 5, column 3");
}

static void
test_silence_ends_live_tracks (void)
{
  ActTestRun *run = act_test_prepare ("appsrc name=in ! actparse force-live=true timeout=0.1"
                                      " ! actenc types=track-end" ACT_TEST_OUT " num-buffers=1");
  g_autoptr (GstBuffer) rows = gst_buffer_new_memdup (ROWS, strlen (ROWS));
  GstFlowReturn flow;
  gst_element_set_state (run->pipeline, GST_STATE_PLAYING);
  g_signal_emit_by_name (act_test_element (run, "in"), "push-buffer", rows, &flow);
  act_test_succeeded (act_test_play (run));
  act_assert_contains (run->text->str, "\"reason\":\"lost\"");
}

static void
test_properties (void)
{
  ActTestRun *run =
      act_test_run ("filesrc location=%s ! actparse format=csv fps=4 columns=id=n source=gate "
                    "timeout=1 malformed=skip ! actenc types=track-end" ACT_TEST_OUT,
                    act_test_write ("in", "frame,n,x,y\n1,a,0,0\n?\n9,a,0,0\n"));
  act_assert_contains (
      run->text->str, "\"t\":0.25,\"available\":2.25,\"id\":\"a\",\"track\":1,\"source\":\"gate\"");
}

static void
test_mistakes_in_the_line (void)
{
  const char *rows = act_test_write ("in", ROWS);
  static const char *const CASES[][2] = {
    { "actparse columns=oops", "is not ROLE=NAME" },
    { "actparse format=jsonl", "line 1, column 1: an object is missing" },
    { "actlearn", "put actparse before" },
    { "actparse ! actclassify", "model" },
    { "actparse ! actlearn method=oops", "oops" },
    { "actparse ! actlearn options=oops=1", "oops" },
    { "actparse ! actpredict horizons=oops", "oops" },
  };
  for (guint i = 0; i < G_N_ELEMENTS (CASES); i++) {
    const char *error =
        act_test_try ("filesrc location=%s ! %s ! fakesink", rows, CASES[i][0])->error;
    act_assert_contains (error, CASES[i][1]);
  }
}

static void
test_rows_of_no_object_are_counted (void)
{
  g_autoptr (GString) text = g_string_new ("t,id,x,y\n");

  for (guint t = 0; t < 20; t++)
    g_string_append_printf (text, "%u,-1,5,5\n%u,0,%u,0\n%u,,7,7\n%u,1,0,%u\n", t, t, t, t, t, t);
  ActTestRun *run = act_test_run (
      "filesrc location=%s ! actparse name=parse ! actenc types=track-end" ACT_TEST_OUT,
      act_test_write ("in", text->str));
  g_assert_cmpuint (act_test_events (run->text->str, NULL)->len, ==, 2);
  act_assert_contains (run->text->str, "\"id\":\"0\",\"track\":1,\"states\":20");
  g_assert_cmpuint (act_test_stat (run, "parse", "placeholders"), ==, 40);
}

static void
test_every_event_of_a_dated_file_carries_utc (void)
{
  ActTestRun *run = act_test_run (
      "filesrc location=%s ! actparse ! actlearn ! actclassify ! actpredict ! actenc" ACT_TEST_OUT,
      act_test_write (
          "in", "time,id,x,y\n2024-03-15 11:00:00+01:00,1,0,0\n2024-03-15 11:00:01+01:00,1,1,0\n"));
  GPtrArray *events = act_test_events (run->text->str, NULL);

  g_assert_cmpuint (events->len, >, 4);
  for (guint i = 0; i < events->len; i++)
    act_assert_contains (json_object_get_string_member (events->pdata[i], "utc"),
                         "2024-03-15T10:00:0");
}

/* Returns: a file of some chunks, with one long track after another */
static const char *
write_long_file (gboolean sorted)
{
  g_autoptr (GString) text = g_string_new ("t,id,x,y\n");

  for (guint i = 0; i < LONG_ROWS; i++)
    g_string_append_printf (text, "%u,%u,%u.5,0\n", sorted ? i : i % 1000, i / 1000, i % 1000);
  return act_test_write ("long", text->str);
}

static void
note_position (GstElement *sink, GstBuffer *buffer, GstPad *pad, GArray *shares)
{
  gint64 position, duration;

  g_assert_true (gst_pad_peer_query_position (pad, GST_FORMAT_BYTES, &position));
  g_assert_true (gst_pad_peer_query_duration (pad, GST_FORMAT_BYTES, &duration));
  g_array_append_val (shares, (double){ (double) position / (double) duration });
}

static void
test_progress_rises_to_the_end (void)
{
  for (guint i = 0; i < 4; i++) {
    g_autoptr (GArray) shares = g_array_new (FALSE, FALSE, sizeof (double));
    ActTestRun *run = act_test_prepare ("filesrc location=%s ! %s actparse" ACT_TEST_OUT,
                                        write_long_file (i % 2 == 0), i < 2 ? "" : "queue !");
    g_signal_connect (act_test_element (run, "out"), "handoff", G_CALLBACK (note_position), shares);
    act_test_succeeded (act_test_play (run));

    const double *share = (const double *) shares->data;
    for (guint j = 1; j < shares->len; j++)
      g_assert_cmpfloat (share[j], >=, share[j - 1]);
    g_assert_cmpfloat (share[0], <, 0.4);
    g_assert_cmpfloat (share[shares->len - 1], ==, 1);
  }
}

/* It has prerolled, and so stands in the middle of its first chunk. */
static ActTestRun *
pause_long_file (const char *settings)
{
  ActTestRun *run =
      act_test_prepare ("filesrc name=in location=%s ! actparse name=parse %s" ACT_TEST_OUT,
                        write_long_file (TRUE), settings);
  gst_element_set_state (run->pipeline, GST_STATE_PAUSED);
  gst_element_get_state (run->pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
  return run;
}

static void
assert_read_once (ActTestRun *run)
{
  act_test_succeeded (act_test_play (run));
  g_assert_cmpuint (act_test_stat (run, "parse", "observations"), ==, LONG_ROWS);
  g_assert_cmpuint (act_test_stat (run, "parse", "tracks"), ==, LONG_ROWS / 1000);
}

static void
test_file_is_read_once_whatever_happens (void)
{
  const GstSeekFlags flush = GST_SEEK_FLAG_FLUSH;
  ActTestRun *run = pause_long_file ("");

  g_assert_false (gst_element_seek_simple (run->pipeline, GST_FORMAT_TIME, flush, GST_SECOND));
  g_autoptr (GstPad) pad = gst_element_get_static_pad (act_test_element (run, "parse"), "sink");
  gst_pad_send_event (pad, gst_event_new_flush_start ());
  gst_pad_send_event (pad, gst_event_new_flush_stop (TRUE));
  assert_read_once (run);

  run = pause_long_file ("order=time");
  g_assert_true (
      gst_element_seek_simple (act_test_element (run, "in"), GST_FORMAT_BYTES, flush, 0));
  assert_read_once (run);

  run = pause_long_file ("");
  gst_element_set_state (run->pipeline, GST_STATE_READY);
  assert_read_once (run);
}

static void
test_early_end_cuts_no_row (void)
{
  ActTestRun *run = act_test_prepare ("filesrc name=in location=%s ! actparse name=parse ! "
                                      "actenc types=track-end" ACT_TEST_OUT,
                                      write_long_file (TRUE));

  gst_element_set_state (run->pipeline, GST_STATE_PAUSED);
  gst_element_get_state (run->pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
  gst_element_send_event (run->pipeline, gst_event_new_eos ());
  act_test_succeeded (act_test_play (run));
  g_assert_cmpuint (act_test_stat (run, "parse", "observations"), <, LONG_ROWS);
  act_assert_contains (run->text->str, "\"interrupted\"");
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/parse/one-buffer-an-instant-from-zero", test_one_buffer_an_instant_from_zero);
  g_test_add_func ("/parse/empty-input-ends-cleanly", test_empty_input_ends_cleanly);
  g_test_add_func ("/parse/malformed-row-stops-a-file", test_malformed_row_stops_a_file);
  g_test_add_func ("/parse/malformed-row-is-skipped-when-live",
                   test_malformed_row_is_skipped_when_live);
  g_test_add_func ("/parse/silence-ends-live-tracks", test_silence_ends_live_tracks);
  g_test_add_func ("/parse/properties", test_properties);
  g_test_add_func ("/parse/mistakes-in-the-line", test_mistakes_in_the_line);
  g_test_add_func ("/parse/rows-of-no-object-are-counted", test_rows_of_no_object_are_counted);
  g_test_add_func ("/parse/every-event-of-a-dated-file-carries-utc",
                   test_every_event_of_a_dated_file_carries_utc);
  g_test_add_func ("/parse/progress-rises-to-the-end", test_progress_rises_to_the_end);
  g_test_add_func ("/parse/file-is-read-once-whatever-happens",
                   test_file_is_read_once_whatever_happens);
  g_test_add_func ("/parse/early-end-cuts-no-row", test_early_end_cuts_no_row);
  return g_test_run ();
}
