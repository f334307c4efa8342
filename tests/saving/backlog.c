/* A live stream's tracks are learned behind it, while other threads save and swap. */
#include "core/sim/simulator.h"
#include "tests/saving/rig.h"

#define N_TRACKS 60

typedef struct {
  ActLearner *learner;
  ActSimulator *simulator;
  GString *changes; /* the kinds of the model events, in order */
} Stream;

static Stream
begin_stream (const char *model, gboolean live)
{
  ActSimulatorSettings settings = { "t-crossing", .seed = 1, .num_tracks = N_TRACKS };
  Stream stream = { rig_hold (act_test_path (model)), act_simulator_new (&settings, NULL),
                    g_string_new (NULL) };
  act_learner_set_live (stream.learner, live);
  g_assert_true (act_learner_start_saving (stream.learner, live ? 0.005 : 0, NULL));
  return stream;
}

static void
note_changes (Stream *stream, const ActFrame *frame)
{
  for (guint i = 0; frame->events && i < frame->events->len; i++) {
    const ActEvent *event = &g_array_index (frame->events, ActEvent, i);
    if (event->type == ACT_EVENT_MODEL)
      g_string_append_printf (stream->changes, "%d ", event->model.change);
  }
}

static void
hand_over (Stream *stream, gboolean at_end)
{
  g_autoptr (ActLearner) successor = act_learner_hand_over (stream->learner, at_end);
  if (successor)
    g_set_object (&stream->learner, successor);
}

static void
play (Stream *stream, guint n_frames)
{
  for (ActFrame *frame; n_frames-- > 0 && (frame = act_simulator_next (stream->simulator));
       act_frame_unref (frame)) {
    hand_over (stream, FALSE);
    g_assert_true (act_learner_process (stream->learner, frame, FALSE, NULL));
    note_changes (stream, frame);
  }
}

/* Returns: the stream's changes, until the end of the test */
static const char *
end_stream (Stream *stream)
{
  play (stream, G_MAXUINT);
  hand_over (stream, TRUE);
  g_autoptr (ActFrame) frame = act_learner_new_last_frame (stream->learner);
  act_learner_finish (stream->learner, frame);
  note_changes (stream, frame);
  g_assert_true (act_learner_save (stream->learner, NULL));
  g_assert_cmpuint (act_learner_get_stats (stream->learner).learned, ==, N_TRACKS);
  g_object_unref (stream->learner);
  act_simulator_free (stream->simulator);
  g_test_queue_free (stream->changes->str);
  return g_string_free (stream->changes, FALSE);
}

static void
test_a_live_stream_learns_and_tells_what_a_file_does (void)
{
  Stream file = begin_stream ("file", FALSE), live = begin_stream ("live", TRUE);
  const char *changes = end_stream (&file);
  g_assert_cmpstr (changes, !=, "");
  g_assert_cmpstr (end_stream (&live), ==, changes);
  g_assert_true (
      g_str_equal (act_test_read (act_test_path ("live")), act_test_read (act_test_path ("file"))));
}

static void
test_a_save_waits_for_the_tracks_that_have_ended (void)
{
  g_autoptr (ActLearner) learner = rig_hold (act_test_path ("model"));
  act_learner_set_live (learner, TRUE);
  rig_teach (learner, 1, N_TRACKS);
  g_assert_true (act_learner_save (learner, NULL));
  g_autoptr (ActLearner) reopened = act_learner_open (act_test_path ("model"), NULL, NULL, NULL);
  rig_teach (reopened, 1, N_TRACKS);
  g_assert_cmpuint (act_learner_get_stats (reopened).repeated, ==, N_TRACKS);
}

static void
test_a_swap_leaves_no_track_behind (void)
{
  Stream stream = begin_stream ("model", TRUE);
  play (&stream, 500);
  g_assert_true (act_learner_swap (stream.learner, "ahmm", NULL, NULL));
  end_stream (&stream);
  g_autoptr (ActLearner) reopened = act_learner_open (act_test_path ("model"), "ahmm", NULL, NULL);
  rig_teach (reopened, 1, N_TRACKS);
  g_assert_cmpuint (act_learner_get_stats (reopened).repeated, ==, N_TRACKS);
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/backlog/a-live-stream-learns-and-tells-what-a-file-does",
                   test_a_live_stream_learns_and_tells_what_a_file_does);
  g_test_add_func ("/backlog/a-save-waits-for-the-tracks-that-have-ended",
                   test_a_save_waits_for_the_tracks_that_have_ended);
  g_test_add_func ("/backlog/a-swap-leaves-no-track-behind", test_a_swap_leaves_no_track_behind);
  return g_test_run ();
}
