/* Passwords, certificates, and what the host process sees of the client libraries. */
#include "tests/brokers/consumer.h"
#include "tests/support/spawn.h"
#include <stdlib.h>

#define EVENTS "actsimsrc num-tracks=1 ! actenc"
#define SECRET "s3cr3t"

static ActTestServer *
start (ActTestBroker broker, const char *for_mqtt, const char *for_nats)
{
  ActTestServer *server =
      act_test_server_new (broker, broker == ACT_TEST_MQTT ? for_mqtt : for_nats);
  if (!server)
    return NULL;
  if (broker == ACT_TEST_MQTT)
    act_test_script ("mosquitto_passwd -b -c passwords ann '" SECRET "\"\\@/'");
  act_test_server_start (server);
  return server;
}

static ActTestServer *
start_with_password (ActTestBroker broker)
{
  return start (broker, "allow_anonymous false\npassword_file ../passwords",
                "authorization { user: ann, password: '" SECRET "\"\\@/' }");
}

/* Returns: (nullable): the error of a file run to @start_of_uri and the server's port */
static const char *
try_sink (const ActTestServer *server, const char *start_of_uri, const char *settings)
{
  return act_test_try (EVENTS " ! %s uri=%s:%d %s", act_test_sink_name (server->broker),
                       start_of_uri, server->port, settings)
      ->error;
}

static void
test_a_password_is_given_in_three_ways (ActTestBroker broker)
{
  ActTestServer *server = start_with_password (broker);
  if (!server)
    return;
  const char *scheme = g_uri_peek_scheme (server->uri);
  g_autofree char *bare = g_strconcat (scheme, "://127.0.0.1", NULL);
  g_autofree char *full = g_strconcat (scheme, "://ann:" SECRET "%22%5C%40%2F@127.0.0.1", NULL);
  g_autofree char *from_file = g_strconcat (
      "username=ann password-file=", act_test_write ("password", SECRET "\"\\@/\n"), NULL);
  g_assert_cmpstr (try_sink (server, full, ""), ==, NULL);
  g_assert_cmpstr (try_sink (server, bare, from_file), ==, NULL);
  g_assert_cmpstr (try_sink (server, bare, "username=ann password=" SECRET "\\\"\\\\@/"), ==, NULL);
  act_assert_says (try_sink (server, bare, ""), "no access to the broker");
  act_assert_says (try_sink (server, bare, "password-file=/nowhere"), "/nowhere");
}

static void
test_a_nats_token_is_either_credential_alone (void)
{
  ActTestServer *server = start (ACT_TEST_NATS, "", "authorization { token: " SECRET " }");
  if (!server)
    return;
  g_assert_cmpstr (try_sink (server, "nats://" SECRET "@127.0.0.1", ""), ==, NULL);
  g_assert_cmpstr (try_sink (server, "nats://:" SECRET "@127.0.0.1", ""), ==, NULL);
  g_assert_cmpstr (try_sink (server, "nats://127.0.0.1", "password=" SECRET), ==, NULL);
  act_assert_says (try_sink (server, "nats://127.0.0.1", "password=other"), "no access");
}

static void
check_log (GstDebugCategory *category, GstDebugLevel level, const char *file, const char *function,
           int line, GObject *object, GstDebugMessage *message, gpointer unused)
{
  g_assert_null (strstr (gst_debug_message_get (message), SECRET));
}

static void
assert_nothing_shows (ActTestRun *run)
{
  GObject *sink = G_OBJECT (act_test_element (run, "sink"));
  guint n;
  g_autofree GParamSpec **specs = g_object_class_list_properties (G_OBJECT_GET_CLASS (sink), &n);
  for (guint i = 0; i < n; i++) {
    g_auto (GValue) value = G_VALUE_INIT;
    if (specs[i]->flags & G_PARAM_READABLE)
      g_object_get_property (sink, specs[i]->name, &value);
    g_autofree char *text = G_IS_VALUE (&value) ? g_strdup_value_contents (&value) : NULL;
    g_assert_false (text && strstr (text, SECRET));
  }
  g_autofree char *dot =
      gst_debug_bin_to_dot_data (GST_BIN (run->pipeline), GST_DEBUG_GRAPH_SHOW_VERBOSE);
  g_assert_null (strstr (dot, SECRET));
  g_assert_null (strstr (run->warnings->str, SECRET));
}

static void
test_a_refused_password_is_reported_but_never_shown (ActTestBroker broker)
{
  ActTestServer *server = start_with_password (broker);
  if (!server)
    return;
  ActTestRun *run = act_test_prepare_sink (server, "is-live=true", " ");
  g_autofree char *uri = g_strdup_printf ("%s://" SECRET ":" SECRET "@127.0.0.1:%d",
                                          g_uri_peek_scheme (server->uri), server->port);
  gst_debug_remove_log_function (gst_debug_log_default);
  gst_debug_add_log_function (check_log, NULL, NULL);
  gst_debug_set_default_threshold (GST_LEVEL_TRACE);
  g_object_set (act_test_element (run, "sink"), "uri", uri, "password", SECRET, NULL);
  act_test_push (run, "line\n");
  act_test_wait_until (*act_test_trouble (run));
  act_test_succeeded (act_test_end (run));
  gst_debug_set_default_threshold (GST_LEVEL_NONE);
  gst_debug_remove_log_function (check_log);
  act_assert_says (run->warnings->str, "no access to the broker");
  assert_nothing_shows (run);
}

static void
test_a_forbidden_topic_fails_a_file_run (ActTestBroker broker)
{
  act_test_write ("rights", "topic write allowed\n");
  ActTestServer *server =
      start (broker, "acl_file ../rights",
             "no_auth_user: ann\nauthorization { users: [{ user: ann, password: x, "
             "permissions: { publish: { deny: forbidden }}}]}");
  if (!server)
    return;
  g_autofree char *bare = g_strconcat (g_uri_peek_scheme (server->uri), "://127.0.0.1", NULL);
  g_assert_cmpstr (try_sink (server, bare, "topic=allowed"), ==, NULL);
  act_assert_says (try_sink (server, bare, "topic=forbidden"),
                   broker == ACT_TEST_MQTT ? "rejected" : "no access");
}

/* The server's certificate is for 127.0.0.1, and not for localhost. */
static void
make_certificates (void)
{
  act_test_script (
      "make () { name=$1; shift; openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 "
      "-nodes -days 2 -subj /CN=$name -keyout $name.key -out $name.pem \"$@\"; }\n"
      "make ca; make stranger; make client -CA ca.pem -CAkey ca.key\n"
      "make server -CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1");
}

static void
test_the_brokers_certificate_is_verified (ActTestBroker broker)
{
  make_certificates ();
  ActTestServer *server = start (broker, "certfile ../server.pem\nkeyfile ../server.key",
                                 "tls { cert_file: '../server.pem', key_file: '../server.key' }");
  if (!server)
    return;
  const char *right = broker == ACT_TEST_MQTT ? "mqtts://127.0.0.1" : "tls://127.0.0.1";
  const char *other_name = broker == ACT_TEST_MQTT ? "mqtts://localhost" : "tls://localhost";
  g_autofree char *trusting = g_strconcat ("ca-file=", act_test_path ("ca.pem"), NULL);
  g_autofree char *trusting_another =
      g_strconcat ("ca-file=", act_test_path ("stranger.pem"), NULL);
  g_assert_cmpstr (try_sink (server, right, trusting), ==, NULL);
  act_assert_says (try_sink (server, right, ""), "no access to the broker");
  act_assert_says (try_sink (server, right, trusting_another), "no access to the broker");
  act_assert_says (try_sink (server, other_name, trusting), "no access to the broker");

  ActTestServer *plain = start (broker, "", "");
  g_assert_nonnull (try_sink (plain, right, "timeout=0.5"));
}

static void
test_a_client_certificate_is_shown (ActTestBroker broker)
{
  make_certificates ();
  ActTestServer *server = start (
      broker,
      "certfile ../server.pem\nkeyfile ../server.key\ncafile ../ca.pem\nrequire_certificate true",
      "tls { cert_file: '../server.pem', key_file: '../server.key', ca_file: '../ca.pem', "
      "verify: true }");
  if (!server)
    return;
  const char *uri = broker == ACT_TEST_MQTT ? "mqtts://127.0.0.1" : "tls://127.0.0.1";
  g_autofree char *without = g_strconcat ("ca-file=", act_test_path ("ca.pem"), NULL);
  g_autofree char *with = g_strconcat (without, " cert-file=", act_test_path ("client.pem"),
                                       " key-file=", act_test_path ("client.key"), NULL);
  g_assert_cmpstr (try_sink (server, uri, with), ==, NULL);
  act_assert_says (try_sink (server, uri, without), "no access to the broker");
}

/* It must come first, as the libraries start once. */
static void
test_the_host_keeps_its_signals_and_its_dice (ActTestBroker broker)
{
  ActTestServer *server = start (broker, "", "");
  if (!server)
    return;
  srandom (1);
  long expected = random ();
  srandom (1);
  signal (SIGPIPE, SIG_DFL);
  ActTestRun *run = act_test_prepare_sink (server, "is-live=true", " ");
  act_test_push_events (run, 0, 1);
  act_test_wait_until (act_test_stat (run, "sink", "sent") > 0);
  g_assert_true (signal (SIGPIPE, SIG_DFL) == SIG_DFL);
  g_assert_cmpint (random (), ==, expected);

  act_test_server_stop (server, SIGKILL);
  act_test_push_events (run, 1, 1000);
  act_test_wait_until (*act_test_trouble (run));
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  act_test_add_for_brokers ("/access/host", test_the_host_keeps_its_signals_and_its_dice);
  act_test_add_for_brokers ("/access/password", test_a_password_is_given_in_three_ways);
  act_test_add_for_brokers ("/access/secret", test_a_refused_password_is_reported_but_never_shown);
  act_test_add_for_brokers ("/access/forbidden", test_a_forbidden_topic_fails_a_file_run);
  act_test_add_for_brokers ("/access/tls", test_the_brokers_certificate_is_verified);
  act_test_add_for_brokers ("/access/client-certificate", test_a_client_certificate_is_shown);
  if (act_test_has_sink (ACT_TEST_NATS))
    g_test_add_func ("/access/token", test_a_nats_token_is_either_credential_alone);
  return g_test_run ();
}
