/* actnatssrc on one server. */
#include "tests/fleet/rig.h"
#include <glib/gstdio.h>
#include <nats/nats.h>
#include <signal.h>

#define CATCH_UP "name=source follow=false"
#define READ "actnatssrc name=source uri=%s topic=%s"

static ActTestServer *
start_server (const char *configuration)
{
  ActTestServer *server = act_test_server_new (ACT_TEST_NATS, configuration);
  if (server)
    act_test_server_start (server);
  return server;
}

static ActTestRun *
start_following (const Camera *camera, const char *uri)
{
  ActTestRun *run = act_test_prepare ("%s save-interval=0.05 ! fakesink",
                                      rig_worker (camera, uri, "name=source"));
  gst_element_set_state (run->pipeline, GST_STATE_PLAYING);
  return run;
}

static ActTestRun *
end_after (ActTestRun *run, guint messages)
{
  act_test_wait_until (act_test_stat (run, "source", "messages") == messages);
  gst_element_send_event (run->pipeline, gst_event_new_eos ());
  return act_test_succeeded (act_test_play (run));
}

static void
wait_for_model (const Camera *camera)
{
  const char *path = act_test_path (camera->name);
  act_test_wait_until (g_file_test (path, G_FILE_TEST_EXISTS)
                       && act_test_count_learned (path) >= camera->n_tracks);
}

static void
test_each_message_of_the_topic_is_a_line (void)
{
  ActTestServer *server = start_server ("");
  if (!server)
    return;
  Camera north = rig_camera ("north", RIG_SCENE, 1, 30),
         south = rig_camera ("south", RIG_SCENE, 2, 5);
  rig_publish (&north, server->uri, 0.5);
  rig_publish (&south, server->uri, 1);
  rig_publish (&north, server->uri, 1);
  ActTestRun *run = act_test_run (READ " follow=false" ACT_TEST_OUT, server->uri, "fleet.north");
  g_autofree char *joined = g_strjoinv ("\n", north.lines),
                  *expected = g_strconcat (joined, "\n", NULL);
  g_assert_true (g_str_equal (run->text->str, expected));
  run = act_test_run (READ " follow=false history=false" ACT_TEST_OUT, server->uri, "fleet.north");
  g_assert_cmpstr (run->text->str, ==, "");
  run = act_test_try (READ " ! fakesink", server->uri, "*.north");
  act_assert_contains (run->error, "within one stream");
}

static void
test_large_messages_come_whole (void)
{
  ActTestServer *server = start_server ("");
  if (!server)
    return;
  g_autofree char *filling = g_strnfill (60000, 'x'),
                  *line = g_strdup_printf ("{\"a\":\"%s\"}", filling);
  char *lines[200];
  for (guint i = 0; i < G_N_ELEMENTS (lines); i++)
    lines[i] = line;
  rig_publish (&(Camera){ "large", lines, G_N_ELEMENTS (lines) }, server->uri, 1);
  ActTestRun *run = act_test_run (READ " follow=false" ACT_TEST_OUT, server->uri, "fleet.large");
  g_assert_cmpuint (run->text->len, ==, G_N_ELEMENTS (lines) * (strlen (line) + 1));
  g_assert_cmpstr (run->warnings->str, ==, "");
}

static void
test_bad_settings_are_refused (void)
{
  ActTestServer *server = start_server ("authorization { user: ann, password: sesame }");
  if (!server)
    return;
  static const char *const topics[] = { "\"a b\"", "a..b", "a.>.b", "a*", "a.{type}" };
  for (guint i = 0; i < G_N_ELEMENTS (topics); i++) {
    ActTestRun *run = act_test_try (READ " ! fakesink", server->uri, topics[i]);
    act_assert_contains (run->error, "set topic");
  }
  ActTestRun *run = act_test_try ("actnatssrc topic=a ! fakesink");
  act_assert_contains (run->error, "uri");
  run = act_test_try (READ " username=ann password=hunter2 ! fakesink", server->uri, "a");
  act_assert_contains (run->error, "Authorization");
  g_assert_null (strstr (run->error, "hunter2"));
}

/* The outage outlasts the time-out of a track, were that to go by the clock. */
static void
test_an_outage_cuts_no_track (void)
{
  ActTestServer *server = act_test_server_new (ACT_TEST_NATS, "");
  if (!server)
    return;
  Camera camera = rig_camera ("north", RIG_SCENE, 1, 30);
  ActTestRun *run = act_test_prepare (
      READ " ! actparse timeout=0.5 ! actlearn model=%s save-interval=0.05 ! fakesink", server->uri,
      "fleet.north", act_test_path (camera.name));
  gst_element_set_state (run->pipeline, GST_STATE_PLAYING);
  act_test_server_start (server);
  rig_publish (&camera, server->uri, 0.5);
  act_test_wait_until (act_test_stat (run, "source", "messages") == camera.published);
  act_test_server_stop (server, SIGTERM);
  g_usleep (4 * G_TIME_SPAN_SECOND);
  act_test_server_start (server);
  rig_publish (&camera, server->uri, 1);
  wait_for_model (&camera);
  end_after (run, camera.n_lines);
  act_assert_contains (run->warnings->str, "trying again");
  g_assert_cmpuint (act_test_stat (run, "source", "outages"), ==, 1);
  rig_assert_uncut (&camera);
  rig_assert_learned_once (&camera);
}

/* Each run ends in the middle of some tracks, which are learned as far as they came. */
static void
test_a_restart_replays_little_and_doubles_nothing (void)
{
  ActTestServer *server = start_server ("");
  if (!server)
    return;
  Camera camera = rig_camera ("north", RIG_SCENE, 1, 150);
  for (guint part = 1; part <= 7; part++) {
    rig_publish (&camera, server->uri, part / 7.0);
    ActTestRun *run = act_test_run ("%s ! fakesink", rig_worker (&camera, server->uri, CATCH_UP));
    g_assert_cmpuint (act_test_stat (run, "source", "messages"), <, camera.n_lines * 2 / 7);
    g_assert_cmpstr (run->warnings->str, ==, "");
  }
  rig_assert_learned_once (&camera);
}

/* The rows that wait are in no frame yet, and a stop without the end of the stream drops them. */
static void
test_rows_that_wait_for_late_ones_are_replayed (void)
{
  ActTestServer *server = start_server ("");
  if (!server)
    return;
  Camera camera = rig_camera ("north", RIG_SCENE, 1, 150);
  const char *model = act_test_path (camera.name);
  rig_publish (&camera, server->uri, 0.7);
  ActTestRun *run = act_test_prepare (READ " ! actparse reorder=60 ! actlearn model=%s ! fakesink",
                                      server->uri, "fleet.north", model);
  gst_element_set_state (run->pipeline, GST_STATE_PLAYING);
  act_test_wait_until (act_test_stat (run, "source", "messages") == camera.published);
  gst_element_set_state (run->pipeline, GST_STATE_NULL);
  rig_publish (&camera, server->uri, 1);
  act_test_run ("%s ! fakesink", rig_worker (&camera, server->uri, CATCH_UP));
  rig_assert_learned_once (&camera);
}

static void
test_the_learner_furthest_behind_decides (void)
{
  ActTestServer *server = start_server ("");
  if (!server)
    return;
  Camera camera = rig_camera ("north", RIG_SCENE, 1, 60);
  rig_publish (&camera, server->uri, 0.8);
  const char *worker = rig_worker (&camera, server->uri, CATCH_UP);
  act_test_run ("%s ! fakesink", worker);
  rig_publish (&camera, server->uri, 1);
  act_test_run ("%s ! tee name=t ! queue ! fakesink t. ! queue ! actlearn model=%s ! fakesink",
                worker, act_test_path ("late"));
  rig_assert_learned_once (&camera);
  g_assert_cmpuint (act_test_count_learned (act_test_path ("late")), ==, camera.n_tracks);
}

static void
test_a_stream_that_is_made_again_is_read_from_its_start (void)
{
  ActTestServer *server = start_server ("");
  if (!server)
    return;
  Camera before = rig_camera ("north", RIG_SCENE, 1, 30),
         after = rig_camera ("north", RIG_SCENE, 2, 40);
  rig_publish (&before, server->uri, 1);
  ActTestRun *run = start_following (&before, server->uri);
  wait_for_model (&before);

  act_test_server_stop (server, SIGTERM);
  g_autofree char *store = g_build_filename (server->folder, "jetstream", NULL);
  g_assert_no_errno (g_rename (store, act_test_path ("lost")));
  act_test_server_start (server);
  rig_publish (&after, server->uri, 1);
  before.n_tracks += after.n_tracks;
  wait_for_model (&before);
  end_after (run, before.n_lines + after.n_lines);
  g_assert_cmpuint (act_test_count_learned (act_test_path ("north")), ==, before.n_tracks);
}

static void
test_messages_that_expired_unread_are_reported (void)
{
  ActTestServer *server = start_server ("");
  if (!server)
    return;
  Camera camera = rig_camera ("north", RIG_SCENE, 1, 30);
  rig_publish (&camera, server->uri, 1);
  const char *worker = rig_worker (&camera, server->uri, CATCH_UP);
  act_test_run ("%s ! fakesink", worker);

  natsConnection *connection = NULL;
  natsMsg *reply = NULL;
  g_assert_cmpint (natsConnection_ConnectTo (&connection, server->uri), ==, NATS_OK);
  g_assert_cmpint (
      natsConnection_RequestString (&reply, connection, "$JS.API.STREAM.PURGE.fleet", "", 60000),
      ==, NATS_OK);
  natsMsg_Destroy (reply);
  natsConnection_Destroy (connection);
  ActTestRun *run = act_test_run ("%s ! fakesink", worker);
  act_assert_contains (run->warnings->str, "discarded");
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/source/each-message-of-the-topic-is-a-line",
                   test_each_message_of_the_topic_is_a_line);
  g_test_add_func ("/source/large-messages-come-whole", test_large_messages_come_whole);
  g_test_add_func ("/source/bad-settings-are-refused", test_bad_settings_are_refused);
  g_test_add_func ("/source/an-outage-cuts-no-track", test_an_outage_cuts_no_track);
  g_test_add_func ("/source/a-restart-replays-little-and-doubles-nothing",
                   test_a_restart_replays_little_and_doubles_nothing);
  g_test_add_func ("/source/rows-that-wait-for-late-ones-are-replayed",
                   test_rows_that_wait_for_late_ones_are_replayed);
  g_test_add_func ("/source/the-learner-furthest-behind-decides",
                   test_the_learner_furthest_behind_decides);
  g_test_add_func ("/source/a-stream-that-is-made-again-is-read-from-its-start",
                   test_a_stream_that_is_made_again_is_read_from_its_start);
  g_test_add_func ("/source/messages-that-expired-unread-are-reported",
                   test_messages_that_expired_unread_are_reported);
  return g_test_run ();
}
