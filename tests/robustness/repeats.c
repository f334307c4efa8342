/* A recording teaches the same, however it is played. */
#include "tests/robustness/rig.h"

typedef struct {
  const char *method, *pacer, *sink;
} Pacing;

/* Two seconds of 120 tracks. Returns: the events, and then the model */
static const char *
play_log (const char *model, Pacing pacing)
{
  ActTestRun *run = act_test_run (
      "filesrc location=%s ! actparse ! %s ! queue ! actlearn method=%s model=%s "
      "save-interval=0.2 ! actclassify ! actpredict horizons=0.02 ! actenc" ACT_TEST_OUT " %s",
      rig_write_rows (120, 0.004), pacing.pacer, pacing.method, act_test_path (model), pacing.sink);

  act_assert_contains (run->text->str, "\"created\"");
  return g_string_append (run->text, act_test_read (act_test_path (model)))->str;
}

static void
test_against_the_clock_is_as_at_full_speed (gconstpointer data)
{
  const Pacing *pacing = data;

  g_assert_true (g_str_equal (play_log ("paced", *pacing),
                              play_log ("fast", (Pacing){ pacing->method, "identity", "" })));
}

/* Plays on to the end of the film, and stays there. */
static void
play_to_end (ActTestRun *run)
{
  gst_element_set_state (run->pipeline, GST_STATE_PLAYING);
  g_autoptr (GstMessage) message =
      gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (run->pipeline), 300 * GST_SECOND,
                                  GST_MESSAGE_EOS | GST_MESSAGE_ERROR | GST_MESSAGE_SEGMENT_DONE);
  g_assert_nonnull (message);
  g_assert_cmpint (GST_MESSAGE_TYPE (message), !=, GST_MESSAGE_ERROR);
}

/* Returns: how many more tracks are learned by playing the seconds @from to @to */
static guint64
learn_part (ActTestRun *run, GstSeekFlags flags, gint64 from, gint64 to)
{
  guint64 learned = act_test_stat (run, "learn", "learned");

  g_assert_true (gst_element_seek (run->pipeline, 1, GST_FORMAT_TIME, flags, GST_SEEK_TYPE_SET,
                                   from * GST_SECOND, GST_SEEK_TYPE_SET, to * GST_SECOND));
  play_to_end (run);
  return act_test_stat (run, "learn", "learned") - learned;
}

static ActTestRun *
cue_film (const char *between)
{
  ActTestRun *run = act_test_prepare (
      "videotestsrc pattern=ball ! video/x-raw,width=320,height=240,framerate=10/1 ! acttrack "
      "name=track ! %s ! actlearn name=learn ! actenc types=track-end" ACT_TEST_OUT,
      between);

  gst_element_set_state (run->pipeline, GST_STATE_PAUSED);
  gst_element_get_state (run->pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
  return run;
}

static void
test_a_seek_learns_nothing_twice (gconstpointer between)
{
  ActTestRun *run = cue_film (between);

  g_assert_cmpuint (learn_part (run, GST_SEEK_FLAG_FLUSH, 20, 30), >, 0);
  guint64 tracks = act_test_stat (run, "track", "tracks");
  g_assert_cmpuint (learn_part (run, GST_SEEK_FLAG_FLUSH, 22, 29), ==, 0);
  g_assert_cmpuint (act_test_stat (run, "track", "tracks"), >, tracks);

  g_assert_cmpuint (learn_part (run, GST_SEEK_FLAG_FLUSH, 40, 50), >, 0);
  g_assert_cmpuint (learn_part (run, GST_SEEK_FLAG_FLUSH, 5, 15), >, 0);
  g_assert_cmpuint (learn_part (run, GST_SEEK_FLAG_FLUSH, 41, 50), ==, 0);
}

/* The last tracks of a round end in the next. */
static void
test_a_loop_is_learned_once (void)
{
  ActTestRun *run = cue_film ("identity");
  guint64 learned = learn_part (run, GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_SEGMENT, 10, 20);

  g_assert_cmpuint (learned + learn_part (run, GST_SEEK_FLAG_SEGMENT, 10, 20), >, 0);
  g_assert_cmpuint (learn_part (run, GST_SEEK_FLAG_SEGMENT, 10, 20), ==, 0);
  g_assert_cmpuint (learn_part (run, 0, 10, 20), ==, 0);
}

int
main (int argc, char **argv)
{
  static const Pacing sink = { "gp", "identity", "sync=true" }, gp = { "gp", "clocksync", "" },
                      ahmm = { "ahmm", "identity sync=true", "" };

  act_test_init (&argc, &argv);
  g_test_add_data_func ("/against-the-clock/sink", &sink,
                        test_against_the_clock_is_as_at_full_speed);
  g_test_add_data_func ("/against-the-clock/gp", &gp, test_against_the_clock_is_as_at_full_speed);
  g_test_add_data_func ("/against-the-clock/ahmm", &ahmm,
                        test_against_the_clock_is_as_at_full_speed);
  g_test_add_data_func ("/seek/learns-nothing-twice/image", "identity",
                        test_a_seek_learns_nothing_twice);
  g_test_add_data_func ("/seek/learns-nothing-twice/ground",
                        "actproject points=\"0,0=0,12;160,0=16,12;160,120=16,0;0,120=0,0\"",
                        test_a_seek_learns_nothing_twice);
  g_test_add_func ("/seek/a-loop-is-learned-once", test_a_loop_is_learned_once);
  return g_test_run ();
}
