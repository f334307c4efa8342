/* Live video whose brokers are absent at start, and later stop for half a minute. One pipeline has
 * a sink for each, so that the wait is made once. Each sink is named after its element. */
#include "tests/brokers/consumer.h"

#define FRAMES_PER_SECOND 30

typedef struct {
  ActTestServer *servers[2];
  guint n;
  ActTestRun *run;
  gint frames;
} Site;

static guint64
get_stat (const Site *site, guint i, const char *key)
{
  return act_test_stat (site->run, act_test_sink_name (site->servers[i]->broker), key);
}

static void
count_frame (GstElement *sink, GstBuffer *buffer, GstPad *pad, Site *site)
{
  g_atomic_int_inc (&site->frames);
}

static void
start_video (Site *site)
{
  g_autoptr (GString) sinks = g_string_new (NULL);
  for (guint i = 0; i < site->n; i++) {
    const char *name = act_test_sink_name (site->servers[i]->broker);
    g_string_append_printf (sinks, "text. ! %s name=%s uri=%s ", name, name, site->servers[i]->uri);
  }
  site->run = act_test_prepare (
      "videotestsrc is-live=true pattern=ball ! video/x-raw,width=96,height=64,framerate=%d/1 "
      "! acttrack ! tee name=video ! fakesink name=screen signal-handoffs=true async=false "
      "video. ! actenc types=state+tick tick-interval=0.1 ! tee name=text %s"
      "text." ACT_TEST_OUT " async=false",
      FRAMES_PER_SECOND, sinks->str);
  g_signal_connect (act_test_element (site->run, "screen"), "handoff", G_CALLBACK (count_frame),
                    site);
  gst_element_set_state (site->run->pipeline, GST_STATE_PLAYING);
}

/* Stops the brokers for @seconds of video, and then waits until they have had the queues. */
static void
interrupt_brokers (Site *site, gint seconds)
{
  for (guint i = 0; i < site->n; i++)
    act_test_server_stop (site->servers[i], SIGTERM);
  if (!site->run)
    start_video (site);
  gint enough = g_atomic_int_get (&site->frames) + FRAMES_PER_SECOND * seconds;
  act_test_wait_until (g_atomic_int_get (&site->frames) >= enough);
  for (guint i = 0; i < site->n; i++) {
    act_test_wait_until (get_stat (site, i, "queued") > 0);
    act_test_server_start (site->servers[i]);
  }
  for (guint i = 0; i < site->n; i++)
    act_test_wait_until (get_stat (site, i, "queued") == 0);
}

/* Only MQTT may repeat a message. */
static void
assert_holds (const ActTestServer *server, const char *expected)
{
  GPtrArray *messages = act_test_fetch (server);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GString) text = g_string_new (NULL);
  for (guint i = 0; i < messages->len; i++) {
    char *line = ((ActTestMessage *) messages->pdata[i])->text;
    if (g_hash_table_add (seen, line) || server->broker == ACT_TEST_NATS)
      g_string_append_printf (text, "%s\n", line);
  }
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_video_goes_on_while_the_brokers_are_away (void)
{
  Site site = { 0 };
  for (ActTestBroker broker = ACT_TEST_MQTT; broker <= ACT_TEST_NATS; broker++)
    if (act_test_has_sink (broker) && !(site.servers[site.n++] = act_test_serve (broker, "")))
      return;
  interrupt_brokers (&site, 1);
  interrupt_brokers (&site, 30);
  gst_element_send_event (site.run->pipeline, gst_event_new_eos ());
  act_test_succeeded (act_test_play (site.run));

  for (guint i = 0; i < site.n; i++) {
    assert_holds (site.servers[i], site.run->text->str);
    g_assert_cmpuint (get_stat (&site, i, "lost"), ==, 0);
    act_assert_contains (site.run->warnings->str, site.servers[i]->uri);
  }
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/video/goes-on-while-the-brokers-are-away",
                   test_video_goes_on_while_the_brokers_are_away);
  return g_test_run ();
}
