/* actmqttsink: each line as an MQTT message, at least once.
 *
 *   gst-launch-1.0 -q actsimsrc ! actenc ! actmqttsink uri=mqtt://localhost */
#define _GNU_SOURCE /* POLLRDHUP */
#include "elements/brokers/sink.h"
#include "elements/element.h"
#include "elements/elements.h"
#include <errno.h>
#include <fcntl.h>
#include <mosquitto.h>
#include <mqtt_protocol.h>
#include <netdb.h>
#include <poll.h>
#include <string.h>

#define AT_LEAST_ONCE 1

/* In seconds. The broker publishes the will after one and a half of these in silence. */
#define KEEP_ALIVE 10

#define NO_ANSWER (-1)

typedef struct {
  GstActBrokerSink parent;
  char *client_id;
} GstActMqttSink;

typedef GstActBrokerSinkClass GstActMqttSinkClass;

G_DEFINE_FINAL_TYPE (GstActMqttSink, gst_act_mqtt_sink, GST_ACT_TYPE_BROKER_SINK)

/* The library has no thread: its callbacks come from our calls. */
typedef struct {
  ActLink parent;
  struct mosquitto *client;
  char *client_id; /* the same on each connection, so that a new one ends the old */
  int version;     /* 5, which says when it rejects a message, unless the broker is older */
  guint attempts;

  int welcome;     /* the reason code in the broker's answer to our connection */
  int setback;     /* that of a message which it may take later, or 0 */
  char *tls_fault; /* the first that was logged */
} Link;

static void
on_connect (struct mosquitto *client, void *data, int reason)
{
  ((Link *) data)->welcome = reason;
}

static void
on_publish (struct mosquitto *client, void *data, int id, int reason,
            const mosquitto_property *properties)
{
  Link *self = data;
  if (reason < MQTT_RC_UNSPECIFIED)
    act_link_answer (&self->parent, id, ACT_FATE_SENT);
  else if (reason == MQTT_RC_NOT_AUTHORIZED || reason == MQTT_RC_TOPIC_NAME_INVALID
           || reason == MQTT_RC_PAYLOAD_FORMAT_INVALID || reason == MQTT_RC_PACKET_TOO_LARGE)
    act_link_answer (&self->parent, id, ACT_FATE_REJECTED);
  else
    self->setback = reason;
}

/* Only the log says what was wrong with a certificate. */
static void
on_log (struct mosquitto *client, void *data, int level, const char *text)
{
  Link *self = data;
  const char *colon = strrchr (text, ':'), *words = colon ? colon + 1 : text;
  if (level == MOSQ_LOG_ERR && !self->tls_fault && !strstr (text, "unexpected eof"))
    self->tls_fault = g_strconcat ("TLS failed: ", words + (*words == ' '), NULL);
}

static gboolean
check (Link *self, int status, GError **error)
{
  if (status == MOSQ_ERR_SUCCESS)
    return TRUE;
  const ActBroker *broker = self->parent.broker;
  if (broker->tls && self->tls_fault)
    return act_broker_fail (broker, ACT_BROKER_ERROR_REFUSED, self->tls_fault, error);
  const char *detail = status == MOSQ_ERR_EAI ? gai_strerror (errno) : mosquitto_strerror (status);
  gboolean lasting = status == MOSQ_ERR_INVAL || status == MOSQ_ERR_MALFORMED_UTF8
                     || status == MOSQ_ERR_QOS_NOT_SUPPORTED;
  return act_broker_fail (broker, lasting ? ACT_BROKER_ERROR_UNFIT : ACT_BROKER_ERROR_ABSENT,
                          detail, error);
}

/* mosquitto_loop() would use select(), which fails in a process that has many files open. */
static int
exchange (Link *self, gint64 timeout)
{
  struct pollfd socket = { mosquitto_socket (self->client), POLLIN | POLLRDHUP };
  socket.events |= mosquitto_want_write (self->client) ? POLLOUT : 0;
  poll (&socket, 1, (int) (timeout / G_TIME_SPAN_MILLISECOND));
  int status = MOSQ_ERR_SUCCESS;
  if (socket.revents)
    status = mosquitto_loop_read (self->client, 1);
  if (status == MOSQ_ERR_SUCCESS && socket.revents & (POLLRDHUP | POLLHUP | POLLERR))
    return MOSQ_ERR_CONN_LOST;
  if (status == MOSQ_ERR_SUCCESS && mosquitto_want_write (self->client))
    status = mosquitto_loop_write (self->client, 1);
  return status == MOSQ_ERR_SUCCESS ? mosquitto_loop_misc (self->client) : status;
}

static int
set_tls (struct mosquitto *client, const ActBroker *broker)
{
  if (!broker->tls)
    return MOSQ_ERR_SUCCESS;
  mosquitto_int_option (client, MOSQ_OPT_TLS_USE_OS_CERTS, !broker->ca_file);
  if (!broker->ca_file && !broker->cert_file)
    return MOSQ_ERR_SUCCESS;
  /* The call insists on some authorities, and a folder that cannot hold any adds none. */
  return mosquitto_tls_set (client, broker->ca_file, broker->ca_file ? NULL : "/dev/null",
                            broker->cert_file, broker->key_file, NULL);
}

static int
prepare (Link *self)
{
  const ActBroker *broker = self->parent.broker;
  int status = mosquitto_reinitialise (self->client, self->client_id, true, self);
  if (status != MOSQ_ERR_SUCCESS)
    return status;
  mosquitto_int_option (self->client, MOSQ_OPT_PROTOCOL_VERSION, self->version);
  mosquitto_int_option (self->client, MOSQ_OPT_TCP_NODELAY, 1);
  mosquitto_connect_callback_set (self->client, on_connect);
  mosquitto_publish_v5_callback_set (self->client, on_publish);
  mosquitto_log_callback_set (self->client, on_log);
  if (self->parent.status_topic)
    status = mosquitto_will_set (self->client, self->parent.status_topic, strlen (ACT_LAST_WILL),
                                 ACT_LAST_WILL, AT_LEAST_ONCE, true);
  if (status == MOSQ_ERR_SUCCESS)
    status = mosquitto_username_pw_set (self->client, broker->username, broker->password);
  return status == MOSQ_ERR_SUCCESS ? set_tls (self->client, broker) : status;
}

/* Connects, and waits for the `welcome`. */
static int
knock (Link *self, GUri *server)
{
  self->welcome = NO_ANSWER;
  int status = prepare (self);
  if (status == MOSQ_ERR_SUCCESS)
    status = mosquitto_connect (self->client, g_uri_get_host (server), g_uri_get_port (server),
                                KEEP_ALIVE);
  if (status == MOSQ_ERR_SUCCESS) /* a child that kept it open would hold back the will */
    fcntl (mosquitto_socket (self->client), F_SETFD, FD_CLOEXEC);

  gint64 deadline = g_get_monotonic_time () + ACT_BROKER_PATIENCE;
  for (gint64 left; status == MOSQ_ERR_SUCCESS && self->welcome == NO_ANSWER
                    && (left = deadline - g_get_monotonic_time ()) > 0;)
    status = exchange (self, left);
  return status;
}

static gboolean
fail_unwelcome (Link *self, GError **error)
{
  int reason = self->welcome;
  gboolean busy = reason == CONNACK_REFUSED_SERVER_UNAVAILABLE || reason == MQTT_RC_SERVER_BUSY
                  || reason == MQTT_RC_SERVER_UNAVAILABLE || reason == MQTT_RC_QUOTA_EXCEEDED
                  || reason == MQTT_RC_CONNECTION_RATE_EXCEEDED;
  return act_broker_fail (self->parent.broker,
                          busy ? ACT_BROKER_ERROR_ABSENT : ACT_BROKER_ERROR_REFUSED,
                          reason < MQTT_RC_UNSPECIFIED ? mosquitto_connack_string (reason)
                                                       : mosquitto_reason_string (reason),
                          error);
}

static gboolean
connect_link (ActLink *link, GError **error)
{
  Link *self = (Link *) link;
  GUri *server = link->broker->servers->pdata[self->attempts++ % link->broker->servers->len];
  int status = knock (self, server);
  if (self->welcome == MQTT_RC_UNSUPPORTED_PROTOCOL_VERSION) {
    self->version = MQTT_PROTOCOL_V311;
    status = knock (self, server);
  }
  if (self->welcome > 0)
    return fail_unwelcome (self, error);
  if (!check (self, status, error))
    return FALSE;
  if (self->welcome == NO_ANSWER)
    return act_broker_fail (link->broker, ACT_BROKER_ERROR_ABSENT, "it does not answer", error);
  mosquitto_log_callback_set (self->client, NULL); /* it costs a line of text for each packet */
  return TRUE;
}

static gboolean
publish (ActLink *link, ActMessage *message, const char *topic, GError **error)
{
  Link *self = (Link *) link;
  int id,
      status = mosquitto_publish (self->client, &id, topic, (int) message->length, message->text,
                                  AT_LEAST_ONCE, message->kind == ACT_MESSAGE_STATUS);
  if (status == MOSQ_ERR_OVERSIZE_PACKET)
    message->fate = ACT_FATE_REJECTED;
  else if (check (self, status, error))
    act_link_await (link, id, message);
  else
    return FALSE;
  return TRUE;
}

static gboolean
listen_link (ActLink *link, gint64 timeout, GError **error)
{
  Link *self = (Link *) link;
  if (!check (self, exchange (self, timeout), error))
    return FALSE;
  return !self->setback
         || act_broker_fail (link->broker, ACT_BROKER_ERROR_ABSENT,
                             mosquitto_reason_string (self->setback), error);
}

/* Without a goodbye, the broker publishes the will. */
static void
disconnect_link (ActLink *link, gboolean orderly)
{
  Link *self = (Link *) link;
  if (orderly)
    mosquitto_disconnect (self->client);
  mosquitto_reinitialise (self->client, NULL, true, self);
  self->setback = 0;
  g_clear_pointer (&self->tls_fault, g_free);
}

static void
clear_link (ActLink *link)
{
  mosquitto_destroy (((Link *) link)->client);
  g_free (((Link *) link)->client_id);
}

/* The library is never cleaned up, which would unload parts of OpenSSL under the host. */
static gpointer
create_client (gpointer link)
{
  mosquitto_lib_init ();
  return mosquitto_new (NULL, true, link);
}

static ActLink *
create_link (GstActBrokerSink *sink)
{
  static const ActLinkClass CLASS = { 0,           connect_link,    publish,
                                      listen_link, disconnect_link, clear_link };
  const char *client_id = ((GstActMqttSink *) sink)->client_id;
  Link *self = g_new0 (Link, 1);
  self->parent.klass = &CLASS;
  self->client = act_broker_start_library (create_client, self);
  self->client_id = client_id && *client_id ? g_strdup (client_id) : act_link_invent_name ();
  self->version = MQTT_PROTOCOL_V5;
  return &self->parent;
}

static void
gst_act_mqtt_sink_class_init (GstActMqttSinkClass *klass)
{
  static const ActProtocol PROTOCOL = { "mqtt", "mqtts", 1883, 8883 };
  klass->protocol = &PROTOCOL;
  klass->syntax = (ActTopicSyntax){ '/', "+#" };
  klass->usual_topic = "activity/{source}/{type}";
  klass->create_link = create_link;
  gst_act_broker_sink_bind_topic (klass);
  gst_act_bind (klass, offsetof (GstActMqttSink, client_id),
                g_param_spec_string ("client-id", "Client id",
                                     "The name by which the broker knows this sink, which no other "
                                     "client may have (default: a random one)",
                                     NULL, GST_ACT_AT_START));
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "MQTT sink", "Sink/Network",
                                         "Publishes each line as an MQTT message, at least once",
                                         GST_ACT_AUTHOR);
}

static void
gst_act_mqtt_sink_init (GstActMqttSink *self)
{
}
