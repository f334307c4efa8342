/* The shipped pipelines. There is no webcam, so a file played in real time stands in for its frames
 * and /dev/null for one that gives none. Network cameras are in rtsp.c. */
#include "tests/video/rig.h"

static void
test_a_video_file_gives_events_and_a_video (void)
{
  ActTestOutput output = run_pipeline (0, "run", write_clip ("my \"clip\"!.MP4"), "source=yard",
                                       ("points=" BALL_POINTS), "--out", "runs");
  const char *events = act_test_read (act_test_path ("runs/my--clip---1/events.jsonl"));

  act_assert_contains (output.out, "my--clip---1/annotated.mp4");
  g_assert_cmpuint (count_whole_tracks (events), >, 0);
  g_assert_cmpuint (count_events (events, "prediction", "source", "yard"), >, 40);
  g_assert_cmpuint (count_pictures (act_test_path ("runs/my--clip---1/annotated.mp4")), ==, 60);
}

static void
test_a_detector_s_boxes_are_tracked (void)
{
  g_autofree char *plugins = g_test_build_filename (G_TEST_BUILT, "tests", "video", NULL);
  g_autofree char *path = g_strconcat (g_getenv ("GST_PLUGIN_PATH"), ":", plugins, NULL);

  g_setenv ("GST_PLUGIN_PATH", path, TRUE);
  run_pipeline (0, "detector", write_clip ("clip.mp4"), "spotter");
  const char *events = act_test_read (act_test_path ("events.jsonl"));
  g_assert_cmpuint (count_events (events, "track-end", "class", "ball"), ==, 1);
}

static void
test_a_live_source_is_stopped_cleanly (void)
{
  g_autofree char *address = gst_filename_to_uri (write_clip ("clip.mp4"), NULL);

  run_pipeline (0, "run", address, "--seconds", "3", "--out", "runs");
  count_whole_tracks (act_test_read (act_test_path ("runs/camera-1/events.jsonl")));
  g_assert_cmpuint (count_pictures (act_test_path ("runs/camera-1/annotated.mp4")), >, 0);
}

static void
test_a_webcam_that_fails_is_waited_for (void)
{
  g_setenv ("ACT_SECONDS", "2", TRUE);
  act_assert_contains (run_pipeline (0, "webcam", "/dev/null").err, "The camera is down");
  g_unsetenv ("ACT_SECONDS");
}

static void
test_mistakes_are_explained (void)
{
  act_assert_contains (run_pipeline (2, "rtsp", NULL).err, "give ADDRESS");
  act_assert_contains (run_pipeline (2, "webcam", NULL).err, "give DEVICE");
  act_assert_contains (run_pipeline (2, "cameras", "north").err, "NAME ADDRESS POINTS");
  act_assert_contains (run_pipeline (1, "webcam", "absent").err, "not a device");
  act_assert_contains (run_pipeline (1, "video-file", act_test_write ("notes.mp4", "Notes")).err,
                       "notes.mp4 holds no video");
  act_assert_contains (act_test_try ("actcamerasrc ! fakesink")->error, "uri must be");
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  act_test_use_this_build ();
  g_test_add_func ("/pipelines/video-file", test_a_video_file_gives_events_and_a_video);
  g_test_add_func ("/pipelines/live", test_a_live_source_is_stopped_cleanly);
  g_test_add_func ("/pipelines/webcam", test_a_webcam_that_fails_is_waited_for);
  g_test_add_func ("/pipelines/mistakes", test_mistakes_are_explained);
  g_test_add_func ("/pipelines/detector", test_a_detector_s_boxes_are_tracked);
  return g_test_run ();
}
