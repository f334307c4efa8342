/* States a second through each sink, beside the bare client library with the same guarantee: every
 * message acknowledged, and on NATS stored under an id. The broker runs on this machine too. */
#include "tests/bench/measure.h"
#include "tests/brokers/consumer.h"
#include <math.h>
#include <time.h>
#ifdef HAVE_MQTT
#include <mosquitto.h>
#endif
#ifdef HAVE_NATS
#include "elements/brokers/nats.h"
#endif

#define TRACKS 250
#define TARGET 0.8
#define CLUSTER 3

/* The two take turns, so that other work on the machine slows both. */
#define ROUNDS 5

typedef struct {
  const char *name, *uri, *file;
  ActTestServer *servers[CLUSTER];
  GStrv lines;
  guint n;
} Bench;

/* In seconds. */
typedef struct {
  double wall, client, broker;
} Cost;

#ifdef HAVE_MQTT
static void
count_answer (struct mosquitto *client, void *owed, int id)
{
  --*(guint *) owed;
}

static void
publish_to_mqtt (const Bench *self)
{
  guint owed = self->n;
  mosquitto_lib_init ();
  struct mosquitto *client = mosquitto_new (NULL, true, &owed);
  mosquitto_int_option (client, MOSQ_OPT_TCP_NODELAY, 1);
  mosquitto_publish_callback_set (client, count_answer);
  g_assert_cmpint (mosquitto_connect (client, "127.0.0.1", self->servers[0]->port, 60), ==, 0);
  for (char **line = self->lines; *line; line++)
    mosquitto_publish (client, NULL, "activity/_/state", (int) strlen (*line), *line, 1, false);
  while (owed > 0)
    g_assert_cmpint (mosquitto_loop (client, -1, 1), ==, 0);
  mosquitto_destroy (client);
}
#endif

#ifdef HAVE_NATS
static void
publish_to_nats (const Bench *self)
{
  static guint64 number;
  natsConnection *connection;
  g_autoptr (jsCtx) jetstream = NULL;
  g_assert_cmpint (natsConnection_ConnectTo (&connection, self->uri), ==, NATS_OK);
  jsOptions window;
  jsOptions_Init (&window);
  window.PublishAsync.MaxPending = 8192;
  window.PublishAsync.StallWait = 60000;
  g_assert_cmpint (natsConnection_JetStream (&jetstream, connection, &window), ==, NATS_OK);
  for (char **line = self->lines; *line; line++) {
    char id[64];
    g_snprintf (id, sizeof id, "published-without-a-sink.%" G_GUINT64_FORMAT, ++number);
    g_assert_cmpint (js_PublishAsync (jetstream, "activity._.state", *line, (int) strlen (*line),
                                      &(jsPubOptions){ .MsgId = id }),
                     ==, NATS_OK);
  }
  g_assert_cmpint (js_PublishAsyncComplete (jetstream, &(jsPubOptions){ .MaxWait = 60000 }), ==,
                   NATS_OK);
  natsConnection_Destroy (connection);
}
#endif

static void
publish_through_sink (const Bench *self)
{
  act_test_run ("filesrc location=%s ! %s uri=\"%s\"", self->file,
                act_test_sink_name (self->servers[0]->broker), self->uri);
}

static Cost
read_clocks (const Bench *self)
{
  Cost now = { 1e-6 * g_get_monotonic_time (), processor_seconds () };
  for (guint i = 0; i < CLUSTER && self->servers[i]; i++) {
    clockid_t clock;
    struct timespec used;
    g_assert_cmpint (clock_getcpuclockid (self->servers[i]->pid, &clock), ==, 0);
    g_assert_no_errno (clock_gettime (clock, &used));
    now.broker += used.tv_sec + 1e-9 * used.tv_nsec;
  }
  return now;
}

static void
improve (Cost *best, const Bench *self, void (*publish) (const Bench *self))
{
  Cost before = read_clocks (self);
  publish (self);
  Cost after = read_clocks (self);
  best->wall = fmin (best->wall, after.wall - before.wall);
  best->client = fmin (best->client, after.client - before.client);
  best->broker = fmin (best->broker, after.broker - before.broker);
}

static void
compare (Bench *self, void (*publish_bare) (const Bench *self))
{
  self->file = act_test_path ("states");
  act_test_run ("actsimsrc num-tracks=%d ! actenc types=state ! filesink location=%s", TRACKS,
                self->file);
  g_autofree char *text = g_strchomp (g_strdup (act_test_read (self->file)));
  g_auto (GStrv) lines = self->lines = g_strsplit_set (text, "\n", -1);
  self->n = g_strv_length (lines);

  Cost sink = { INFINITY, INFINITY, INFINITY }, bare = sink;
  for (guint i = 0; i < ROUNDS; i++) {
    improve (&sink, self, publish_through_sink);
    improve (&bare, self, publish_bare);
  }
  const char *beside = "the bare client library";
  double each = 1e6 / self->n;
  report ((Figure){ self->n / sink.wall, "states/s", self->n / bare.wall, beside, TARGET },
          "%s, states of %zu bytes", self->name, strlen (text) / self->n);
  report ((Figure){ each * sink.client, "us/state", each * bare.client, beside },
          "%s, processor time of the client", self->name);
  report ((Figure){ each * sink.broker, "us/state", each * bare.broker, beside },
          "%s, processor time of the broker", self->name);
}

static void
compare_on_one_server (ActTestBroker broker, void (*publish_bare) (const Bench *self))
{
  Bench self = { act_test_sink_name (broker), .servers = { act_test_server_new (broker, "") } };
  if (!self.servers[0])
    return;
  act_test_server_start (self.servers[0]);
  self.uri = self.servers[0]->uri;
  compare (&self, publish_bare);
}

#ifdef HAVE_MQTT
static void
time_mqtt (void)
{
  compare_on_one_server (ACT_TEST_MQTT, publish_to_mqtt);
}
#endif

#ifdef HAVE_NATS
static void
time_nats (void)
{
  compare_on_one_server (ACT_TEST_NATS, publish_to_nats);
}

static void
time_cluster (void)
{
  Bench self = { "actnatssink, three replicas" };
  self.uri = act_test_cluster_start (self.servers, CLUSTER);
  if (self.uri)
    compare (&self, publish_to_nats);
}
#endif

/* The parts are tests so that their servers and files are cleared away. */
int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
#ifdef HAVE_MQTT
  g_test_add_func ("/mqtt", time_mqtt);
#endif
#ifdef HAVE_NATS
  g_test_add_func ("/nats", time_nats);
  g_test_add_func ("/cluster", time_cluster);
#endif
  return g_test_run () || report_status ();
}
