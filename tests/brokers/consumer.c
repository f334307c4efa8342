#include "tests/brokers/consumer.h"
#ifdef HAVE_MQTT
#include <mosquitto.h>
#endif
#ifdef HAVE_NATS
#include "elements/brokers/nats.h"
#endif

const char *
act_test_sink_name (ActTestBroker broker)
{
  return broker == ACT_TEST_MQTT ? "actmqttsink" : "actnatssink";
}

gboolean
act_test_has_sink (ActTestBroker broker)
{
  g_autoptr (GstElementFactory) built = gst_element_factory_find (act_test_sink_name (broker));
  return built != NULL;
}

static void
run_for_mqtt (gconstpointer test)
{
  ((void (*) (ActTestBroker)) test) (ACT_TEST_MQTT);
}

static void
run_for_nats (gconstpointer test)
{
  ((void (*) (ActTestBroker)) test) (ACT_TEST_NATS);
}

void
act_test_add_for_brokers (const char *path, void (*test) (ActTestBroker broker))
{
  for (ActTestBroker broker = ACT_TEST_MQTT; broker <= ACT_TEST_NATS; broker++) {
    g_autofree char *full = g_strconcat (path, broker == ACT_TEST_MQTT ? "/mqtt" : "/nats", NULL);
    if (act_test_has_sink (broker))
      g_test_add_data_func (full, test, broker == ACT_TEST_MQTT ? run_for_mqtt : run_for_nats);
  }
}

static void
message_free (gpointer data)
{
  ActTestMessage *message = data;
  g_free (message->topic);
  g_free (message->text);
  g_free (message);
}

static void
add_message (GPtrArray *messages, const char *topic, const char *text, int length)
{
  ActTestMessage message = { g_strdup (topic), g_strndup (text, length) };
  g_ptr_array_add (messages, g_memdup2 (&message, sizeof message));
}

#ifdef HAVE_MQTT
#define LAST_TOPIC "that-was-all"

static guint fetches;

static void
on_message (struct mosquitto *client, void *messages, const struct mosquitto_message *message)
{
  if (!g_str_equal (message->topic, LAST_TOPIC))
    add_message (messages, message->topic, message->payload, message->payloadlen);
  else if (memcmp (message->payload, &fetches, sizeof fetches) == 0)
    mosquitto_disconnect (client);
}

/* The session lasts while the client is away. Its own message comes after all that was waiting. */
static void
fetch_from_mqtt (const ActTestServer *server, GPtrArray *messages)
{
  fetches++;
  mosquitto_lib_init ();
  struct mosquitto *client = mosquitto_new ("consumer", false, messages);
  mosquitto_int_option (client, MOSQ_OPT_TCP_NODELAY, 1);
  mosquitto_message_callback_set (client, on_message);
  g_assert_cmpint (mosquitto_connect (client, "127.0.0.1", server->port, 60), ==, 0);
  g_assert_cmpint (mosquitto_subscribe (client, NULL, "#", 1), ==, 0);
  g_assert_cmpint (mosquitto_publish (client, NULL, LAST_TOPIC, sizeof fetches, &fetches, 1, false),
                   ==, 0);
  while (mosquitto_loop (client, -1, 1) == MOSQ_ERR_SUCCESS)
    ;
  mosquitto_destroy (client);
}
#endif

#ifdef HAVE_NATS
/* A cluster may have no leader for a while. */
static void
fetch_from_nats (const ActTestServer *server, GPtrArray *messages)
{
  natsConnection *connection;
  g_autoptr (jsCtx) jetstream = NULL;
  g_autoptr (natsSubscription) subscription = NULL;
  g_assert_cmpint (natsConnection_ConnectTo (&connection, server->uri), ==, NATS_OK);
  g_assert_cmpint (natsConnection_JetStream (&jetstream, connection, NULL), ==, NATS_OK);
  jsSubOptions options;
  jsSubOptions_Init (&options);
  options.Ordered = true;
  act_test_wait_until (
      js_SubscribeSync (&subscription, jetstream, "activity.>", NULL, &options, NULL) == NATS_OK);
  for (guint64 left = 1; left > 0;) {
    g_autoptr (natsMsg) message = NULL;
    jsMsgMetaData *place;
    g_assert_cmpint (natsSubscription_NextMsg (&message, subscription, 60000), ==, NATS_OK);
    g_assert_cmpint (natsMsg_GetMetaData (&place, message), ==, NATS_OK);
    left = place->NumPending;
    jsMsgMetaData_Destroy (place);
    add_message (messages, natsMsg_GetSubject (message), natsMsg_GetData (message),
                 natsMsg_GetDataLength (message));
  }
  natsConnection_Destroy (connection);
}
#endif

GPtrArray *
act_test_fetch (const ActTestServer *server)
{
  GPtrArray *messages = g_ptr_array_new_with_free_func (message_free);
  g_test_queue_destroy ((GDestroyNotify) g_ptr_array_unref, messages);
#ifdef HAVE_MQTT
  if (server->broker == ACT_TEST_MQTT)
    fetch_from_mqtt (server, messages);
#endif
#ifdef HAVE_NATS
  if (server->broker == ACT_TEST_NATS)
    fetch_from_nats (server, messages);
#endif
  return messages;
}

ActTestServer *
act_test_serve (ActTestBroker broker, const char *configuration)
{
  ActTestServer *server = act_test_server_new (broker, configuration);
  if (server)
    act_test_server_start (server);
  if (server && broker == ACT_TEST_MQTT)
    act_test_fetch (server);
  return server;
}

const char *
act_test_join (const GPtrArray *messages)
{
  GString *lines = g_string_new (NULL);
  for (guint i = 0; i < messages->len; i++)
    g_string_append_printf (lines, "%s\n", ((ActTestMessage *) messages->pdata[i])->text);
  g_test_queue_free (lines->str);
  return g_string_free (lines, FALSE);
}

ActTestRun *
act_test_prepare_sink (const ActTestServer *server, const char *settings, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *more = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return act_test_prepare ("appsrc name=in max-bytes=0 %s ! %s name=sink uri=%s %s", settings,
                           act_test_sink_name (server->broker), server->uri, more);
}

void
act_test_push (ActTestRun *run, const char *text)
{
  g_autoptr (GstBuffer) buffer = gst_buffer_new_memdup (text, strlen (text));
  GstFlowReturn flow;
  gst_element_set_state (run->pipeline, GST_STATE_PLAYING);
  g_signal_emit_by_name (act_test_element (run, "in"), "push-buffer", buffer, &flow);
}

void
act_test_push_events (ActTestRun *run, guint first, guint end)
{
  for (guint t = first; t < end; t++) {
    g_autofree char *line = g_strdup_printf ("{\"type\":\"state\",\"t\":%u,\"source\":\"a\"}\n", t);
    act_test_push (run, line);
  }
}

ActTestRun *
act_test_end (ActTestRun *run)
{
  GstFlowReturn flow;
  g_signal_emit_by_name (act_test_element (run, "in"), "end-of-stream", &flow);
  return act_test_play (run);
}

const char *
act_test_trouble (ActTestRun *run)
{
  g_autoptr (GstStructure) stats = NULL;
  g_object_get (act_test_element (run, "sink"), "stats", &stats, NULL);
  char *trouble = g_strdup (gst_structure_get_string (stats, "trouble"));
  g_test_queue_free (trouble);
  return trouble ? trouble : "";
}
