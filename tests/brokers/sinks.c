/* What both sinks publish while the broker is well. */
#include "tests/brokers/consumer.h"
#include <gio/gio.h>
#include <sys/prctl.h>

#define EVENTS "actsimsrc num-tracks=6 ! actenc types=state+track-end"

static const char *
get_topic (GPtrArray *messages, guint index)
{
  return g_strdelimit (((ActTestMessage *) messages->pdata[index])->topic, ".", '/');
}

static void
test_each_line_is_a_message (ActTestBroker broker)
{
  ActTestServer *server = act_test_serve (broker, "");
  if (!server)
    return;
  const char *expected = act_test_run (EVENTS ACT_TEST_OUT)->text->str;
  ActTestRun *run = act_test_run (EVENTS " ! %s name=sink uri=%s queue-size=20000",
                                  act_test_sink_name (broker), server->uri);
  GPtrArray *messages = act_test_fetch (server);
  g_assert_cmpstr (act_test_join (messages), ==, expected);
  g_assert_cmpstr (get_topic (messages, 0), ==, "activity/_/state");
  g_assert_cmpstr (get_topic (messages, messages->len - 1), ==, "activity/_/track-end");
  g_assert_cmpuint (act_test_stat (run, "sink", "sent"), ==, messages->len);
  g_assert_cmpstr (run->warnings->str, ==, "");
}

static void
test_equal_lines_and_runs_are_all_kept (ActTestBroker broker)
{
  ActTestServer *server = act_test_serve (broker, "");
  if (!server)
    return;
  const char *file = act_test_write ("lines", "{}\n{}\n\n{}");
  ActTestRun *run = act_test_prepare ("filesrc location=%s blocksize=2 ! %s uri=%s", file,
                                      act_test_sink_name (broker), server->uri);
  for (guint i = 0; i < 2; i++) {
    g_random_set_seed (1);
    act_test_succeeded (act_test_play (run));
  }
  g_assert_cmpstr (act_test_join (act_test_fetch (server)), ==, "{}\n{}\n{}\n{}\n{}\n{}\n");
}

static void
test_a_source_stays_one_level (ActTestBroker broker)
{
  ActTestServer *server = act_test_serve (broker, "");
  if (!server)
    return;
  ActTestRun *run = act_test_prepare_sink (server, "", " ");
  g_autofree char *long_name = g_strnfill (70000, 'x');
  const char *names[] = { "a.b", "a/b", "* >", "+#", "$SYS", "", "\\r\\nPUB", "Väst", long_name };
  for (guint i = 0; i < G_N_ELEMENTS (names); i++) {
    g_autofree char *line = g_strdup_printf ("{\"type\":\"state\",\"source\":\"%s\"}\n", names[i]);
    act_test_push (run, line);
  }
  act_test_succeeded (act_test_end (run));
  GPtrArray *messages = act_test_fetch (server);
  g_assert_cmpuint (messages->len, ==, G_N_ELEMENTS (names));
  for (guint i = 0; i < messages->len; i++)
    g_assert_true (g_regex_match_simple ("^activity/[^/]+/state$", get_topic (messages, i), 0, 0));
}

static void
test_a_table_goes_row_by_row (ActTestBroker broker)
{
  ActTestServer *server = act_test_serve (broker, "");
  if (!server)
    return;
  const char *table = "actsimsrc num-tracks=3 ! actenc format=csv types=track-end";
  const char *sink = act_test_sink_name (broker);
  act_test_run ("%s ! %s uri=%s", table, sink, server->uri);
  GPtrArray *messages = act_test_fetch (server);
  g_assert_cmpstr (act_test_join (messages), ==,
                   act_test_run ("%s" ACT_TEST_OUT, table)->text->str);
  g_assert_cmpstr (get_topic (messages, 0), ==, "activity/_/csv");
  act_assert_says (act_test_try ("%s ! %s uri=%s topic=a{source}", table, sink, server->uri)->error,
                   "need actenc format=jsonl");
}

static void
test_a_rejected_line_holds_up_no_other (ActTestBroker broker)
{
  ActTestServer *server = act_test_serve (broker, broker == ACT_TEST_MQTT ? "max_packet_size 1000"
                                                                          : "max_payload: 2000");
  if (!server)
    return;
  g_autofree char *large = g_strnfill (3000, 'x'), *endless = g_strnfill (3 << 20, 'x');
  g_autofree char *text = g_strdup_printf ("%s\nfirst\n%s\nlast\n", endless, large);
  ActTestRun *live = act_test_prepare_sink (server, "is-live=true", " ");
  act_test_push (live, text);
  act_test_wait_until (act_test_stat (live, "sink", "sent") == 2);
  act_test_succeeded (act_test_end (live));
  g_assert_cmpuint (act_test_stat (live, "sink", "lost"), ==, 2);
  act_assert_says (live->warnings->str, "lost, 2 in all");

  ActTestRun *file = act_test_prepare_sink (server, "", " ");
  act_test_push (file, large);
  act_assert_says (act_test_end (file)->error, "rejected");
}

static void
test_there_is_no_default_address (ActTestBroker broker)
{
  act_assert_says (act_test_try (EVENTS " ! %s", act_test_sink_name (broker))->error,
                   "no default broker");
}

static void
test_status_says_online_and_then_stopped (ActTestBroker broker)
{
  ActTestServer *server = act_test_serve (broker, "");
  if (!server)
    return;
  ActTestRun *run = act_test_prepare_sink (server, "", "status-topic=activity.status");
  act_test_push (run, "line\n");
  act_test_succeeded (act_test_end (run));
  g_autoptr (GString) seen = g_string_new (NULL);
  act_test_wait_until (strstr (g_string_append (seen, act_test_join (act_test_fetch (server)))->str,
                               "{\"status\":\"offline\",\"reason\":\"stopped\",\"lost\":0}"));
  g_assert_true (g_str_has_prefix (seen->str, "{\"status\":\"online\",\"lost\":0}\n"));
}

static void
test_the_broker_tells_of_a_killed_sink (void)
{
  ActTestServer *server = act_test_serve (ACT_TEST_MQTT, "");
  if (!server)
    return;
  g_autofree char *uri = g_strconcat ("uri=", server->uri, NULL);
  g_autoptr (GSubprocess) child =
      g_subprocess_new (G_SUBPROCESS_FLAGS_NONE, NULL, "/proc/self/exe", "--publish", uri, NULL);
  act_test_wait_until (strstr (act_test_join (act_test_fetch (server)), "online"));
  g_subprocess_force_exit (child);
  act_test_wait_until (strstr (act_test_join (act_test_fetch (server)), "vanished"));
  act_assert_says (act_test_join (act_test_fetch (server)), /* it is retained */
                   "{\"status\":\"offline\",\"reason\":\"vanished\"}\n");
}

static void
publish_until_killed (const char *uri)
{
  prctl (PR_SET_PDEATHSIG, SIGKILL);
  g_autofree char *line = g_strconcat ("appsrc ! actmqttsink status-topic=status ", uri, NULL);
  gst_element_set_state (gst_parse_launch (line, NULL), GST_STATE_PLAYING);
  pause ();
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  if (argc == 3 && g_str_equal (argv[1], "--publish"))
    publish_until_killed (argv[2]);
  act_test_add_for_brokers ("/sinks/lines", test_each_line_is_a_message);
  act_test_add_for_brokers ("/sinks/equal-lines", test_equal_lines_and_runs_are_all_kept);
  act_test_add_for_brokers ("/sinks/sources", test_a_source_stays_one_level);
  act_test_add_for_brokers ("/sinks/table", test_a_table_goes_row_by_row);
  act_test_add_for_brokers ("/sinks/rejected", test_a_rejected_line_holds_up_no_other);
  act_test_add_for_brokers ("/sinks/no-address", test_there_is_no_default_address);
  act_test_add_for_brokers ("/sinks/status", test_status_says_online_and_then_stopped);
  if (act_test_has_sink (ACT_TEST_MQTT))
    g_test_add_func ("/sinks/last-will", test_the_broker_tells_of_a_killed_sink);
  return g_test_run ();
}
