#include "tests/brokers/server.h"
#include "tests/support/support.h"
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>

static const char *const PROGRAMS[] = { "mosquitto", "nats-server" };

/* Debian puts both where an ordinary user's PATH does not reach. */
static char *
find_program (ActTestBroker broker)
{
  g_autofree char *in_sbin = g_build_filename ("/usr/sbin", PROGRAMS[broker], NULL);
  char *path = g_find_program_in_path (PROGRAMS[broker]);
  return path ? path : g_find_program_in_path (in_sbin);
}

/* The port stays bound, but not listening, until the end of the test. So nothing else is given it
 * while the server is down, and the server, which also reuses addresses, can bind it. */
static int
reserve_port (void)
{
  GSocket *socket = g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, 0, NULL);
  g_test_queue_unref (socket);
  g_autoptr (GSocketAddress) any_port = g_inet_socket_address_new_from_string ("127.0.0.1", 0);
  g_assert_true (g_socket_bind (socket, any_port, TRUE, NULL));
  g_autoptr (GSocketAddress) bound = g_socket_get_local_address (socket, NULL);
  return g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (bound));
}

static void
server_free (gpointer data)
{
  ActTestServer *self = data;
  if (self->pid)
    act_test_server_stop (self, SIGKILL);
  g_free (self->uri);
  g_free (self->folder);
  g_free (self);
}

/* Started by root, mosquitto would change to a user who cannot read the test's files. */
static char *
configure (const ActTestServer *self, const char *more)
{
  if (self->broker == ACT_TEST_NATS)
    return g_strdup_printf ("listen: 127.0.0.1:%d\njetstream { store_dir: \"%s\" }\n%s\n",
                            self->port, self->folder, more);
  return g_strdup_printf ("user %s\nlistener %d 127.0.0.1\nallow_anonymous true\n"
                          "persistence true\npersistence_location %s/\nmax_queued_messages 0\n"
                          "set_tcp_nodelay true\n%s\n",
                          g_get_user_name (), self->port, self->folder, more);
}

ActTestServer *
act_test_server_new (ActTestBroker broker, const char *configuration)
{
  g_autofree char *program = find_program (broker);
  if (!program) {
    g_test_skip_printf ("%s is not installed", PROGRAMS[broker]);
    return NULL;
  }
  ActTestServer *self = g_new0 (ActTestServer, 1);
  self->broker = broker;
  self->port = reserve_port ();
  self->uri =
      g_strdup_printf ("%s://127.0.0.1:%d", broker == ACT_TEST_NATS ? "nats" : "mqtt", self->port);
  g_autofree char *name = g_strdup_printf ("server-%d", self->port);
  self->folder = g_strdup (act_test_path (name));
  g_test_queue_destroy (server_free, self);

  g_assert_no_errno (g_mkdir (self->folder, 0700));
  g_autofree char *file = g_build_filename (name, "conf", NULL);
  g_autofree char *text = configure (self, configuration);
  act_test_write (file, text);
  return self;
}

static void
die_with_parent (gpointer unused)
{
  prctl (PR_SET_PDEATHSIG, SIGKILL);
}

static gboolean
is_listening (const ActTestServer *self, const char *log)
{
  if (waitpid (self->pid, NULL, WNOHANG) != 0)
    g_error ("%s has ended: %s", PROGRAMS[self->broker], act_test_read (log));
  g_autoptr (GSocket) socket = g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, 0, NULL);
  g_autoptr (GSocketAddress) address =
      g_inet_socket_address_new_from_string ("127.0.0.1", self->port);
  return g_socket_connect (socket, address, NULL, NULL);
}

void
act_test_server_start (ActTestServer *self)
{
  g_autofree char *program = find_program (self->broker);
  g_autofree char *log = g_build_filename (self->folder, "log", NULL);
  int output = g_open (log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  g_autoptr (GError) error = NULL;
  g_spawn_async_with_fds (self->folder, (char *[]){ program, "-c", "conf", NULL }, NULL,
                          G_SPAWN_DO_NOT_REAP_CHILD, die_with_parent, NULL, &self->pid, -1, output,
                          output, &error);
  g_assert_no_error (error);
  g_close (output, NULL);
  act_test_wait_until (is_listening (self, log));
}

void
act_test_server_stop (ActTestServer *self, int signal)
{
  g_assert_cmpint (self->pid, >, 0);
  g_assert_no_errno (kill (self->pid, signal));
  g_assert_no_errno (waitpid (self->pid, NULL, 0));
  self->pid = 0;
}

const char *
act_test_cluster_start (ActTestServer **servers, guint n)
{
  g_autofree int *ports = g_new (int, n);
  g_autoptr (GString) routes = g_string_new (NULL);
  g_autoptr (GString) uri = g_string_new (NULL);
  for (guint i = 0; i < n; i++) {
    ports[i] = reserve_port ();
    g_string_append_printf (routes, "nats://127.0.0.1:%d\n", ports[i]);
  }
  for (guint i = 0; i < n; i++) {
    g_autofree char *configuration = g_strdup_printf (
        "server_name: n%u\ncluster {\nname: test\nlisten: 127.0.0.1:%d\nroutes: [\n%s]\n}", i,
        ports[i], routes->str);
    servers[i] = act_test_server_new (ACT_TEST_NATS, configuration);
    if (!servers[i])
      return NULL;
    act_test_server_start (servers[i]);
    g_string_append_printf (uri, "%s%s", i > 0 ? "," : "", servers[i]->uri);
  }
  char *text = g_strdup (uri->str);
  g_test_queue_free (text);
  return text;
}
