/* What is particular to JetStream: its streams, its ids and its clusters. */
#include "elements/brokers/nats.h"
#include "tests/brokers/consumer.h"

#define EVENTS "actsimsrc num-tracks=1 ! actenc"
#define SENT(run) act_test_stat (run, "sink", "sent")

static jsCtx *
open_jetstream (const ActTestServer *server)
{
  natsConnection *connection;
  jsCtx *jetstream;
  g_assert_cmpint (natsConnection_ConnectTo (&connection, server->uri), ==, NATS_OK);
  g_assert_cmpint (natsConnection_JetStream (&jetstream, connection, NULL), ==, NATS_OK);
  g_test_queue_destroy ((GDestroyNotify) natsConnection_Destroy, connection);
  g_test_queue_destroy ((GDestroyNotify) jsCtx_Destroy, jetstream);
  return jetstream;
}

static jsStreamInfo *
describe (const ActTestServer *server, const char *stream)
{
  jsCtx *jetstream = open_jetstream (server);
  jsStreamInfo *info;
  act_test_wait_until (js_GetStreamInfo (&info, jetstream, stream, NULL, NULL) == NATS_OK);
  g_test_queue_destroy ((GDestroyNotify) jsStreamInfo_Destroy, info);
  return info;
}

/* Adds the stream "theirs", which remembers ids for a tenth of a second. */
static void
add_stream (const ActTestServer *server, const char *subject)
{
  jsStreamConfig config;
  jsStreamConfig_Init (&config);
  config.Name = "theirs";
  config.Subjects = &subject;
  config.SubjectsLen = 1;
  config.Duplicates = 100 * GST_MSECOND;
  g_assert_cmpint (js_AddStream (NULL, open_jetstream (server), &config, NULL, NULL), ==, NATS_OK);
}

static void
assert_stored_once_in_order (const ActTestServer *server, guint n)
{
  GPtrArray *events = act_test_events (act_test_join (act_test_fetch (server)), NULL);
  g_assert_cmpuint (events->len, ==, n);
  for (guint i = 0; i < n; i++)
    g_assert_cmpint (json_object_get_int_member (events->pdata[i], "t"), ==, i);
}

static void
test_cameras_share_the_stream_that_the_first_made (void)
{
  ActTestServer *server = act_test_serve (ACT_TEST_NATS, "");
  if (!server)
    return;
  act_test_run (EVENTS " ! actnatssink uri=%s topic=city.a.{type} max-age=60", server->uri);
  act_test_run (EVENTS " ! actnatssink uri=%s topic=city.b", server->uri);
  jsStreamInfo *info = describe (server, "city");
  g_assert_cmpint (info->Config->MaxAge, ==, 60 * GST_SECOND);
  g_assert_cmpint (info->Config->Replicas, ==, 1);
  g_assert_cmpint (info->State.NumSubjects, >, 2);
}

static void
test_an_existing_stream_is_left_alone (void)
{
  ActTestServer *server = act_test_serve (ACT_TEST_NATS, "");
  if (!server)
    return;
  add_stream (server, "city.a.>");
  ActTestRun *run =
      act_test_run (EVENTS " ! actnatssink name=sink uri=%s topic=city.a.{type}", server->uri);
  jsStreamInfo *info = describe (server, "theirs");
  g_assert_cmpuint (info->State.Msgs, ==, SENT (run));
  g_assert_cmpint (info->Config->MaxAge, ==, 0);
  act_assert_says (act_test_try (EVENTS " ! actnatssink uri=%s topic=city.b", server->uri)->error,
                   "no stream holds city.b");
}

static void
test_a_server_without_jetstream_is_explained (void)
{
  ActTestServer *server = act_test_serve (ACT_TEST_NATS, "jetstream: disabled");
  if (server)
    act_assert_says (act_test_try (EVENTS " ! actnatssink uri=%s", server->uri)->error,
                     "--jetstream");
}

static void
test_what_a_stream_will_not_store_is_explained (void)
{
  ActTestServer *server = act_test_serve (ACT_TEST_NATS, "");
  if (!server)
    return;
  jsStreamConfig config = { .Name = "small",
                            .Subjects = (const char *[]){ "small" },
                            .SubjectsLen = 1,
                            .MaxMsgs = 1,
                            .MaxMsgSize = 200,
                            .Discard = js_DiscardNew };
  g_assert_cmpint (js_AddStream (NULL, open_jetstream (server), &config, NULL, NULL), ==, NATS_OK);
  ActTestRun *run = act_test_prepare_sink (server, "is-live=true", "topic=small");
  g_autofree char *line = g_strdup_printf ("%0300d\n", 0);
  act_test_push (run, line);
  act_test_push_events (run, 0, 2);
  act_test_wait_until (strstr (act_test_trouble (run), "maximum messages"));
  g_assert_cmpuint (act_test_stat (run, "sink", "lost"), ==, 1);
  g_assert_cmpuint (SENT (run), ==, 1);
}

/* nats-server speaks MQTT too, but only version 3.1.1, and stores it under like subjects. */
static void
test_an_older_mqtt_broker_will_do (void)
{
  ActTestServer *vacant = act_test_server_new (ACT_TEST_NATS, "");
  if (!vacant)
    return;
  g_autofree char *configuration =
      g_strdup_printf ("server_name: a\nmqtt { listen: 127.0.0.1:%d }", vacant->port);
  ActTestServer *server = act_test_serve (ACT_TEST_NATS, configuration);
  add_stream (server, "activity.>");
  ActTestRun *run = act_test_prepare (
      "appsrc name=in ! actmqttsink uri=mqtt://127.0.0.1:%d status-topic=s", vacant->port);
  act_test_push_events (run, 0, 100);
  act_test_succeeded (act_test_end (run));
  act_test_wait_until (describe (server, "theirs")->State.Msgs >= 100);
  assert_stored_once_in_order (server, 100);
}

/* The thawed server stores what it was sent, but the sink that sent it has hung up. By the time
 * that it is let in again, the ids are forgotten. */
static void
test_a_late_retry_is_stored_once (void)
{
  ActTestServer *server = act_test_serve (ACT_TEST_NATS, "");
  if (!server)
    return;
  add_stream (server, "activity.>");
  ActTestRun *run = act_test_prepare_sink (server, "is-live=true", " ");
  act_test_push_events (run, 0, 10);
  act_test_wait_until (SENT (run) == 10);
  kill (server->pid, SIGSTOP);
  act_test_push_events (run, 10, 100);
  act_test_wait_until (*act_test_trouble (run));
  kill (server->pid, SIGCONT);
  act_test_wait_until (describe (server, "theirs")->State.Msgs > 10);
  act_test_server_stop (server, SIGTERM);
  g_usleep (G_TIME_SPAN_SECOND / 5);
  act_test_server_start (server);
  act_test_wait_until (SENT (run) == 100);
  assert_stored_once_in_order (server, 100);
}

static void
test_order_survives_the_death_of_the_leader (void)
{
  ActTestServer *servers[3];
  const char *uri = act_test_cluster_start (servers, G_N_ELEMENTS (servers));
  if (!uri)
    return;
  ActTestRun *run = act_test_prepare_sink (servers[0], "", " ");
  g_object_set (act_test_element (run, "sink"), "uri", uri, NULL);
  guint n = 1;
  act_test_push_events (run, 0, n);
  act_test_wait_until (SENT (run) == n);
  jsStreamInfo *info = describe (servers[0], "activity");
  g_assert_cmpint (info->Config->Replicas, ==, 3);
  guint leader = info->Cluster->Leader[1] - '0';

  act_test_push_events (run, n, 5000);
  n = 5000;
  act_test_server_stop (servers[leader], SIGKILL);
  act_test_wait_until ((act_test_push_events (run, n, n + 1), n++, SENT (run) > 5100));
  act_test_succeeded (act_test_end (run));
  assert_stored_once_in_order (servers[leader == 0], n);
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/streams/made", test_cameras_share_the_stream_that_the_first_made);
  g_test_add_func ("/streams/existing", test_an_existing_stream_is_left_alone);
  g_test_add_func ("/streams/no-jetstream", test_a_server_without_jetstream_is_explained);
  g_test_add_func ("/streams/refusals", test_what_a_stream_will_not_store_is_explained);
  if (act_test_has_sink (ACT_TEST_MQTT))
    g_test_add_func ("/streams/older-mqtt", test_an_older_mqtt_broker_will_do);
  g_test_add_func ("/streams/late-retry", test_a_late_retry_is_stored_once);
  g_test_add_func ("/streams/leader", test_order_survives_the_death_of_the_leader);
  return g_test_run ();
}
