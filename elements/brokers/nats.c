#include "elements/brokers/nats.h"
#include "core/base/json-writer.h"
#include <string.h>

/* In milliseconds: for a server to let us in or answer a request; and for it to read. */
#define ANSWER_TIME 3000
#define WRITE_TIME 10000

/* A connection is dead when two pings in a row are not answered. */
#define PING_INTERVAL 5000

#define CLUSTER_REPLICAS 3

G_DEFINE_AUTOPTR_CLEANUP_FUNC (jsStreamNamesList, jsStreamNamesList_Destroy)

const ActProtocol act_nats_protocol = { "nats", "tls", 4222, 4222 };

/* Returns: the library's words for the last error, without the place in its source */
static const char *
explain (natsStatus status)
{
  natsStatus last;
  const char *text = nats_GetLastError (&last);
  const char *words = text && last == status ? strstr (text, "): ") : NULL;
  return words ? words + strlen ("): ") : natsStatus_GetText (status);
}

static gboolean
is_refusal (natsStatus status)
{
  return status == NATS_CONNECTION_AUTH_FAILED || status == NATS_NOT_PERMITTED
         || status == NATS_SSL_ERROR || status == NATS_SECURE_CONNECTION_WANTED
         || status == NATS_SECURE_CONNECTION_REQUIRED;
}

/* The server says that something is not permitted apart from the call, which only times out. */
gboolean
act_nats_check (const ActBroker *broker, natsConnection *connection, natsStatus status,
                GError **error)
{
  if (status == NATS_OK)
    return TRUE;
  const char *said;
  if (connection && natsConnection_GetLastError (connection, &said) == NATS_NOT_PERMITTED)
    return act_broker_fail (broker, ACT_BROKER_ERROR_REFUSED, said, error);
  /* In TLS 1.3 a server judges the client's certificate after the handshake. */
  if (broker->tls && g_str_equal (explain (status), "Expected 'PONG', got ''"))
    return act_broker_fail (broker, ACT_BROKER_ERROR_REFUSED,
                            "it hung up after TLS had begun; check cert-file", error);
  return act_broker_fail (broker,
                          is_refusal (status) ? ACT_BROKER_ERROR_REFUSED : ACT_BROKER_ERROR_ABSENT,
                          explain (status), error);
}

static gpointer
open_library (gpointer unused)
{
  return GINT_TO_POINTER (nats_Open (-1));
}

static gpointer
open_library_quietly (gpointer unused)
{
  return act_broker_start_library (open_library, NULL);
}

/* The library pastes credentials between quotes in JSON just as they are. */
static char *
escape (const char *text)
{
  if (!text)
    return NULL;
  g_autoptr (GString) json = g_string_new (NULL);
  act_json_put_string (&(ActJsonWriter){ .text = json }, NULL, text);
  return g_strndup (json->str + 1, json->len - 2);
}

static natsStatus
set_credentials (natsOptions *options, const ActBroker *broker)
{
  g_autofree char *username = escape (broker->username), *password = escape (broker->password);
  if (username && *username && password)
    return natsOptions_SetUserInfo (options, username, password);
  return natsOptions_SetToken (options, password ? password : username);
}

static natsStatus
set_tls (natsOptions *options, const ActBroker *broker)
{
  natsStatus status = natsOptions_SetSecure (options, broker->tls);
  if (status == NATS_OK && broker->ca_file)
    status = natsOptions_LoadCATrustedCertificates (options, broker->ca_file);
  if (status == NATS_OK && broker->cert_file)
    status = natsOptions_LoadCertificatesChain (options, broker->cert_file, broker->key_file);
  return status;
}

static natsStatus
connect_to (natsConnection **connection, const ActBroker *broker, GUri *server)
{
  g_autoptr (natsOptions) options = NULL;
  g_autofree char *url = g_uri_to_string (server);
  natsStatus status = natsOptions_Create (&options);
  if (status != NATS_OK)
    return status;
  natsOptions_SetURL (options, url);
  natsOptions_SetName (options, "gst-activity");
  natsOptions_SetAllowReconnect (options, false);
  natsOptions_SetNoRandomize (options, true);
  natsOptions_SetTimeout (options, ANSWER_TIME);
  natsOptions_SetWriteDeadline (options, WRITE_TIME);
  natsOptions_SetPingInterval (options, PING_INTERVAL);
  if ((status = set_credentials (options, broker)) != NATS_OK
      || (status = set_tls (options, broker)) != NATS_OK)
    return status;
  return natsConnection_Connect (connection, options);
}

/* The library could try the servers itself, but would shuffle them with the host's rand(), and hide
 * one's refusal behind another's absence. */
natsConnection *
act_nats_connect (const ActBroker *broker, GError **error)
{
  static GOnce opened = G_ONCE_INIT;
  g_once (&opened, open_library_quietly, NULL);

  g_autoptr (GError) worst = NULL;
  guint n = broker->servers->len, first = g_get_monotonic_time () % n;
  for (guint i = 0; i < n; i++) {
    natsConnection *connection = NULL;
    natsStatus status = connect_to (&connection, broker, broker->servers->pdata[(first + i) % n]);
    if (status == NATS_OK)
      return connection;
    if (!worst || worst->code == ACT_BROKER_ERROR_ABSENT) {
      g_clear_error (&worst);
      act_nats_check (broker, NULL, status, &worst);
    }
  }
  g_propagate_error (error, g_steal_pointer (&worst));
  return NULL;
}

static natsStatus
add_stream (jsCtx *jetstream, const char *name, const ActNatsStream *wanted, jsErrCode *code)
{
  g_autofree char *below = g_strconcat (name, ".>", NULL);
  jsStreamConfig config;
  jsStreamConfig_Init (&config);
  config.Name = name;
  config.Subjects = (const char *[]){ name, below };
  config.SubjectsLen = 2;
  config.Storage = js_FileStorage;
  config.MaxAge = (int64_t) (wanted->max_age * 1e9);
  config.Replicas = wanted->replicas > 0 ? wanted->replicas : CLUSTER_REPLICAS;
  natsStatus status = js_AddStream (NULL, jetstream, &config, NULL, code);
  if (*code != JSStreamReplicasNotSupportedErr || wanted->replicas > 0)
    return status;
  config.Replicas = 1;
  return js_AddStream (NULL, jetstream, &config, NULL, code);
}

/* Returns: (nullable): the first token of @subject, if it can be the name of a stream */
static char *
name_stream (const char *subject)
{
  gsize n = strcspn (subject, ".");
  return strcspn (subject, "*>/\\") >= n ? g_strndup (subject, n) : NULL;
}

static char *
make_stream (const ActBroker *broker, natsConnection *connection, jsCtx *jetstream,
             const char *subject, const ActNatsStream *wanted, GError **error)
{
  g_autofree char *name = wanted ? name_stream (subject) : NULL;
  jsErrCode code = 0;
  natsStatus status = name ? add_stream (jetstream, name, wanted, &code) : NATS_NOT_FOUND;
  if (status == NATS_OK)
    return g_steal_pointer (&name);
  if (name && code == 0) {
    act_nats_check (broker, connection, status, error);
    return NULL;
  }
  /* A cluster that is short of servers may yet get them, and another client may have been first. */
  gboolean passing = !wanted || code == JSClusterNotAvailErr || code == JSClusterNoPeersErr
                     || code == JSInsufficientResourcesErr || code == JSStreamNameExistErr;
  g_autofree char *detail =
      g_strdup_printf ("no stream holds %s%s%s", subject, name ? ", and none could be made: " : "",
                       name ? explain (status) : "");
  act_broker_fail (broker, passing ? ACT_BROKER_ERROR_ABSENT : ACT_BROKER_ERROR_UNFIT, detail,
                   error);
  return NULL;
}

char *
act_nats_find_stream (const ActBroker *broker, natsConnection *connection, const char *subject,
                      const ActNatsStream *wanted, GError **error)
{
  g_autoptr (jsCtx) jetstream = NULL;
  g_autoptr (jsStreamNamesList) names = NULL;
  jsOptions options;
  jsOptions_Init (&options);
  options.Wait = ANSWER_TIME;
  if (!act_nats_check (broker, connection,
                       natsConnection_JetStream (&jetstream, connection, &options), error))
    return NULL;

  jsErrCode code = 0;
  options.Stream.Info.SubjectsFilter = subject;
  natsStatus status = js_StreamNames (&names, jetstream, &options, &code);
  if (status == NATS_OK && names->Count > 0)
    return g_strdup (names->List[0]);
  if (status == NATS_OK || status == NATS_NOT_FOUND)
    return make_stream (broker, connection, jetstream, subject, wanted, error);
  if (status == NATS_NO_RESPONDERS || code == JSNotEnabledErr || code == JSNotEnabledForAccountErr)
    act_broker_fail (broker, ACT_BROKER_ERROR_UNFIT,
                     "JetStream is not enabled; start nats-server with --jetstream", error);
  else
    act_nats_check (broker, connection, status, error);
  return NULL;
}
