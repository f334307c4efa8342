#include "elements/meta.h"
#include "tests/support/support.h"

#define ROWS "t,id,x,y\n1700000000,1,0,0\n1700000000,2,9,9\n1700000000.5,1,1,0\n"
#define BROKEN ROWS "1700000001,1,oops,0\n1700000002,1,3,0\n"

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
  return g_test_run ();
}
