/* Brokers that are absent, stop, freeze or die. */
#include "tests/brokers/consumer.h"

#define STAT(run, key) act_test_stat (run, "sink", key)

/* Asserts that the events with `t` from 0 to before @n first came in order, but for gaps that were
 * announced in their place. Returns: the number that were announced as lost */
static guint64
assert_in_order (const ActTestServer *server, gint64 n)
{
  GPtrArray *events = act_test_events (act_test_join (act_test_fetch (server)), NULL);
  gint64 next = 0, lost = 0;
  for (guint i = 0; i < events->len; i++) {
    gint64 t = json_object_get_int_member (events->pdata[i], "t");
    gint64 gap = json_object_get_int_member_with_default (events->pdata[i], "lost", 0);
    if (t < next && server->broker == ACT_TEST_MQTT)
      continue;
    g_assert_cmpstr (json_object_get_string_member (events->pdata[i], "source"), ==, "a");
    g_assert_cmpint (t, ==, next + MAX (gap, 1) - 1);
    next = t + 1;
    lost += gap;
  }
  g_assert_cmpint (next, ==, n);
  return lost;
}

static guint64
count_taken (ActTestRun *run)
{
  g_autoptr (GstStructure) stats = NULL;
  guint64 sent, lost, queued;
  g_object_get (act_test_element (run, "sink"), "stats", &stats, NULL);
  g_assert_true (gst_structure_get (stats, "sent", G_TYPE_UINT64, &sent, "lost", G_TYPE_UINT64,
                                    &lost, "queued", G_TYPE_UINT64, &queued, NULL));
  return sent + lost + queued;
}

static void
feed (ActTestRun *run, guint first, guint end)
{
  act_test_push_events (run, first, end);
  act_test_wait_until (count_taken (run) == end);
}

static void
test_loss_is_counted_and_announced (ActTestBroker broker)
{
  ActTestServer *server = act_test_serve (broker, "");
  if (!server)
    return;
  ActTestRun *run = act_test_prepare_sink (server, "is-live=true", "queue-size=20000");
  feed (run, 0, 100);
  act_test_wait_until (STAT (run, "sent") == 100);
  act_test_server_stop (server, SIGTERM);
  feed (run, 100, 3000);
  g_assert_cmpuint (STAT (run, "queued-bytes"), <=, 20000);
  act_test_server_start (server);
  act_test_wait_until (STAT (run, "queued") == 0);
  act_test_succeeded (act_test_end (run));
  g_assert_cmpuint (STAT (run, "lost"), >, 2000);
  g_assert_cmpuint (assert_in_order (server, 3000), ==, STAT (run, "lost"));
  act_assert_says (run->warnings->str, "the queue was full");
}

static void
test_a_frozen_broker_gets_all_when_it_thaws (ActTestBroker broker)
{
  ActTestServer *server = act_test_serve (broker, "");
  if (!server)
    return;
  ActTestRun *run = act_test_prepare_sink (server, "is-live=true", " ");
  feed (run, 0, 10);
  act_test_wait_until (STAT (run, "sent") == 10);
  kill (server->pid, SIGSTOP);
  feed (run, 10, 2000);
  act_test_wait_until (*act_test_trouble (run));
  kill (server->pid, SIGCONT);
  act_test_wait_until (STAT (run, "sent") == 2000);
  act_test_succeeded (act_test_end (run));
  g_assert_cmpuint (assert_in_order (server, 2000), ==, 0);
}

static void
test_a_live_stream_ends_though_the_broker_is_frozen (ActTestBroker broker)
{
  ActTestServer *server = act_test_serve (broker, "");
  if (!server)
    return;
  ActTestRun *run = act_test_prepare_sink (server, "is-live=true", "timeout=0 status-topic=s");
  feed (run, 0, 10);
  act_test_wait_until (STAT (run, "sent") == 10);
  kill (server->pid, SIGSTOP);
  feed (run, 10, 30);
  act_test_succeeded (act_test_end (run));
  g_assert_cmpuint (STAT (run, "lost"), ==, 20);
  act_assert_says (run->warnings->str, "ended with 20 messages unsent");
  act_assert_says (run->warnings->str, "lost, 20 in all");
}

/* No name can have so long a label, so the resolver fails without asking anyone. */
static void
test_a_name_that_does_not_resolve_is_an_outage (ActTestBroker broker)
{
  g_autofree char *label = g_strnfill (70, 'x');
  ActTestRun *run = act_test_prepare (
      "appsrc name=in is-live=true ! %s name=sink uri=%s://%s.invalid", act_test_sink_name (broker),
      broker == ACT_TEST_MQTT ? "mqtt" : "nats", label);
  feed (run, 0, 10);
  act_test_wait_until (*act_test_trouble (run));
  act_assert_says (act_test_succeeded (act_test_end (run))->warnings->str,
                   "cannot reach the broker");
}

static void
keep_log (const char *domain, GLogLevelFlags level, const char *message, gpointer log)
{
  g_string_append (log, message);
}

static void
test_loss_is_logged_for_a_quiet_launcher (ActTestBroker broker)
{
  ActTestServer *server = act_test_serve (broker, "");
  if (!server)
    return;
  g_autofree char *line = g_strnfill (2 << 20, 'x');
  ActTestRun *run = act_test_prepare_sink (server, "is-live=true", " ");
  guint handler = g_log_set_handler (G_LOG_DOMAIN, G_LOG_LEVEL_MESSAGE, keep_log, run->text);
  act_test_push (run, line);
  act_test_succeeded (act_test_end (run));
  g_log_remove_handler (G_LOG_DOMAIN, handler);
  act_assert_says (run->text->str, "lost, 1 in all");
}

static void
test_any_server_of_the_uri_will_do (ActTestBroker broker)
{
  ActTestServer *absent = act_test_server_new (broker, ""), *present = act_test_serve (broker, "");
  if (present)
    act_test_run ("actsimsrc num-tracks=1 ! actenc ! %s uri=\"%s,%s,%s\"",
                  act_test_sink_name (broker), absent->uri, absent->uri, present->uri);
}

/* It is paused while it waits, which must neither hang nor lose a line. */
static void
test_a_file_run_waits_for_the_broker (ActTestBroker broker)
{
  ActTestServer *server = act_test_serve (broker, "");
  if (!server)
    return;
  act_test_server_stop (server, SIGTERM);
  ActTestRun *run = act_test_prepare_sink (server, "", "queue-size=20000 timeout=0");
  act_test_push_events (run, 0, 2000);
  act_test_wait_until (STAT (run, "queued-bytes") > 20000);
  gst_element_set_state (run->pipeline, GST_STATE_PAUSED);
  gst_element_set_state (run->pipeline, GST_STATE_PLAYING);
  g_assert_cmpuint (STAT (run, "queued-bytes"), <, 21000);
  act_test_server_start (server);
  act_test_succeeded (act_test_end (run));
  g_assert_cmpuint (assert_in_order (server, 2000), ==, 0);
}

static void
test_a_file_run_fails_if_the_broker_never_comes (ActTestBroker broker)
{
  ActTestServer *server = act_test_server_new (broker, "");
  for (guint tracks = 1; server && tracks <= 100; tracks *= 100) {
    ActTestRun *run = act_test_try ("actsimsrc num-tracks=%u ! actenc types=track-end ! %s uri=%s "
                                    "timeout=0.3 queue-size=16384",
                                    tracks * tracks, act_test_sink_name (broker), server->uri);
    act_assert_says (run->error, "gave up at the timeout");
    act_assert_says (run->error, server->uri);
  }
}

static void
test_a_waiting_stream_can_be_flushed_and_stopped (ActTestBroker broker)
{
  ActTestServer *server = act_test_server_new (broker, "");
  if (!server)
    return;
  ActTestRun *run = act_test_prepare_sink (server, "", "queue-size=20000 timeout=0");
  act_test_push_events (run, 0, 1000);
  act_test_wait_until (STAT (run, "queued-bytes") > 20000);
  gst_element_send_event (act_test_element (run, "in"), gst_event_new_flush_start ());
  gst_element_send_event (act_test_element (run, "in"), gst_event_new_flush_stop (TRUE));
  g_assert_cmpuint (STAT (run, "queued-bytes"), >, 20000);
  guint64 queued = STAT (run, "queued");
  act_test_push_events (run, 0, 1);
  act_test_wait_until (STAT (run, "queued") > queued);
  gst_element_set_state (run->pipeline, GST_STATE_NULL);
  g_assert_cmpuint (STAT (run, "lost"), ==, queued + 1);
}

/* A stream that was not taken for live would wait, and never lose a line. */
static void
test_live_sources_are_known (ActTestBroker broker)
{
  ActTestServer *server = act_test_server_new (broker, "");
  const char *file = act_test_path ("tracks");
  act_test_run ("actsimsrc num-tracks=5 ! actenc types=state ! filesink location=%s", file);
  g_autofree char *forced =
      g_strdup_printf ("filesrc location=%s ! actparse force-live=true", file);
  const char *sources[] = { "actsimsrc is-live=true ! queue", forced };
  for (guint i = 0; server && i < G_N_ELEMENTS (sources); i++) {
    ActTestRun *run = act_test_prepare (
        "%s ! actpredict horizons=1,2,3 ! actenc ! %s name=sink uri=%s queue-size=16384 timeout=0",
        sources[i], act_test_sink_name (broker), server->uri);
    gst_element_set_state (run->pipeline, GST_STATE_PLAYING);
    act_test_wait_until (STAT (run, "lost") > 0);
    gst_element_set_state (run->pipeline, GST_STATE_NULL);
  }
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  act_test_add_for_brokers ("/outages/loss", test_loss_is_counted_and_announced);
  act_test_add_for_brokers ("/outages/logged", test_loss_is_logged_for_a_quiet_launcher);
  act_test_add_for_brokers ("/outages/frozen", test_a_frozen_broker_gets_all_when_it_thaws);
  act_test_add_for_brokers ("/outages/end", test_a_live_stream_ends_though_the_broker_is_frozen);
  act_test_add_for_brokers ("/outages/file-waits", test_a_file_run_waits_for_the_broker);
  act_test_add_for_brokers ("/outages/file-fails", test_a_file_run_fails_if_the_broker_never_comes);
  act_test_add_for_brokers ("/outages/flush", test_a_waiting_stream_can_be_flushed_and_stopped);
  act_test_add_for_brokers ("/outages/live", test_live_sources_are_known);
  act_test_add_for_brokers ("/outages/name", test_a_name_that_does_not_resolve_is_an_outage);
  act_test_add_for_brokers ("/outages/servers", test_any_server_of_the_uri_will_do);
  return g_test_run ();
}
