#include "core/outbox/broker.h"
#include "core/base/error.h"
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A comma that comes before a scheme, or after the last credentials. */
#define BETWEEN_SERVERS "\\s*,\\s*(?=\\w+://|[^@]*$)"

G_DEFINE_QUARK (act_broker_error, act_broker_error)

/* People leave "@" and "/" unescaped in passwords, so all before the last "@" counts as secret.
 *
 * Returns: (nullable): the server without @credentials */
static GUri *
parse_server (const char *text, const char *usual_scheme, char **credentials)
{
  const char *given = g_uri_peek_scheme (text);
  gboolean has_scheme = given && g_str_has_prefix (text + strlen (given), "://");
  const char *rest = has_scheme ? text + strlen (given) + strlen ("://") : text;
  const char *scheme = has_scheme ? given : usual_scheme, *at = strrchr (rest, '@');
  if (!scheme)
    return NULL;
  if (at && !*credentials)
    *credentials = g_strndup (rest, at - rest);

  g_autofree char *bare = g_strconcat (scheme, "://", at ? at + 1 : rest, NULL);
  g_autoptr (GUri) uri = g_uri_parse (bare, G_URI_FLAGS_NONE, NULL);
  gboolean sound = uri && *g_uri_get_host (uri) && g_uri_get_port (uri) != 0
                   && strlen (g_uri_get_path (uri)) <= 1 && !g_uri_get_query (uri)
                   && !g_uri_get_fragment (uri);
  return sound ? g_steal_pointer (&uri) : NULL;
}

/* Returns: (nullable) (element-type GUri): the servers, unless one is malformed */
static GPtrArray *
parse_servers (const char *uri, char **credentials)
{
  if (!g_utf8_validate (uri, -1, NULL))
    return NULL;
  g_autoptr (GPtrArray) servers = g_ptr_array_new_with_free_func ((GDestroyNotify) g_uri_unref);
  g_auto (GStrv) parts = g_regex_split_simple (BETWEEN_SERVERS, uri, 0, 0);
  const char *scheme = NULL;
  for (char **part = parts; *part; part++) {
    GUri *server = parse_server (*part, scheme, credentials);
    if (!server)
      return NULL;
    scheme = g_uri_get_scheme (server);
    g_ptr_array_add (servers, server);
  }
  return servers->len > 0 ? g_steal_pointer (&servers) : NULL;
}

char *
act_broker_hide_credentials (const char *uri)
{
  if (!uri)
    return NULL;
  g_autofree char *credentials = NULL;
  g_autoptr (GPtrArray) servers = parse_servers (uri, &credentials);
  GString *shown = g_string_new (servers ? "" : "(malformed)");
  for (guint i = 0; servers && i < servers->len; i++) {
    g_autofree char *text = g_uri_to_string (servers->pdata[i]);
    g_string_append_printf (shown, "%s%s", i > 0 ? "," : "", text);
  }
  return g_string_free (shown, FALSE);
}

/* Returns: whether each server speaks @protocol */
static gboolean
add_ports (ActBroker *self, const ActProtocol *protocol)
{
  for (guint i = 0; i < self->servers->len; i++) {
    const char *scheme = g_uri_get_scheme (self->servers->pdata[i]);
    if (g_str_equal (scheme, protocol->tls_scheme))
      self->tls = TRUE;
    else if (!g_str_equal (scheme, protocol->scheme))
      return FALSE;
  }
  for (guint i = 0; i < self->servers->len; i++) {
    g_autoptr (GUri) given = self->servers->pdata[i];
    int port = g_uri_get_port (given), usual = self->tls ? protocol->tls_port : protocol->port;
    self->servers->pdata[i] =
        g_uri_build (G_URI_FLAGS_NONE, g_uri_get_scheme (given), NULL, g_uri_get_host (given),
                     port > 0 ? port : usual, "", NULL, NULL);
  }
  return TRUE;
}

static char *
unescape (const char *text)
{
  char *plain = g_uri_unescape_string (text, NULL);
  return plain ? plain : g_strdup (text);
}

static gboolean
read_credentials (ActBroker *self, const ActAccess *access, const char *in_uri, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (in_uri ? in_uri : "", ":", 2);
  self->username =
      access->username || !parts[0] ? g_strdup (access->username) : unescape (parts[0]);
  if (!access->password_file) {
    gboolean given = access->password || !parts[0] || !parts[1];
    self->password = given ? g_strdup (access->password) : unescape (parts[1]);
    return TRUE;
  }
  if (!g_file_get_contents (access->password_file, &self->password, NULL, error))
    return FALSE;
  self->password[strcspn (self->password, "\r\n")] = '\0';
  return TRUE;
}

static gboolean
check_readable (const char *property, const char *path, GError **error)
{
  if (!path || access (path, R_OK) == 0)
    return TRUE;
  g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING, "%s: cannot read %s: %s", property, path,
               g_strerror (errno));
  return FALSE;
}

static gboolean
read_certificates (ActBroker *self, const ActAccess *access, GError **error)
{
  if (access->key_file && !access->cert_file) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING, "key-file needs cert-file");
    return FALSE;
  }
  self->ca_file = g_strdup (access->ca_file);
  self->cert_file = g_strdup (access->cert_file);
  self->key_file = g_strdup (access->key_file ? access->key_file : access->cert_file);
  return check_readable ("ca-file", self->ca_file, error)
         && check_readable ("cert-file", self->cert_file, error)
         && check_readable ("key-file", self->key_file, error);
}

ActBroker *
act_broker_new (const ActAccess *access, const ActProtocol *protocol, GError **error)
{
  g_autoptr (ActBroker) self = g_new0 (ActBroker, 1);
  g_autofree char *credentials = NULL;
  self->tls = access->ca_file || access->cert_file;
  self->servers = access->uri ? parse_servers (access->uri, &credentials) : NULL;
  if (!self->servers || !add_ports (self, protocol)) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                 "%s; set uri=%s://HOST[:PORT], or %s://HOST[:PORT] for TLS",
                 access->uri ? "the uri is malformed" : "there is no default broker",
                 protocol->scheme, protocol->tls_scheme);
    return NULL;
  }
  self->name = act_broker_hide_credentials (access->uri);
  if (!read_credentials (self, access, credentials, error)
      || !read_certificates (self, access, error))
    return NULL;
  return g_steal_pointer (&self);
}

void
act_broker_free (ActBroker *self)
{
  g_clear_pointer (&self->servers, g_ptr_array_unref);
  g_free (self->name);
  g_free (self->username);
  g_free (self->password);
  g_free (self->ca_file);
  g_free (self->cert_file);
  g_free (self->key_file);
  g_free (self);
}

gboolean
act_broker_fail (const ActBroker *self, ActBrokerError code, const char *detail, GError **error)
{
  static const char *const WORDS[] = { "cannot reach", "no access to", "cannot use" };
  g_set_error (error, ACT_BROKER_ERROR, code, "%s the broker at %s: %s", WORDS[code], self->name,
               detail);
  return FALSE;
}

gpointer
act_broker_start_library (GThreadFunc start, gpointer data)
{
  static GMutex lock;
  static gint32 spare_state[32]; /* for rand(), which shares its state with random() */
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  struct sigaction action;
  sigset_t mask;
  sigaction (SIGPIPE, NULL, &action);
  pthread_sigmask (SIG_BLOCK, NULL, &mask);
  char *state = initstate (1, (char *) spare_state, sizeof spare_state);
  act_broker_block_sigpipe ();

  gpointer result = start (data);

  setstate (state);
  pthread_sigmask (SIG_SETMASK, &mask, NULL);
  sigaction (SIGPIPE, &action, NULL);
  return result;
}

void
act_broker_block_sigpipe (void)
{
  sigset_t mask;
  sigemptyset (&mask);
  sigaddset (&mask, SIGPIPE);
  pthread_sigmask (SIG_BLOCK, &mask, NULL);
}
