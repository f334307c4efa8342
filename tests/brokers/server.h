/* Real brokers for tests and benchmarks, on free loopback ports. Each lasts until the end of the
 * test, and dies with the program however that ends. Call these from the main thread. */
#pragma once
#include "tests/support/support.h"
G_BEGIN_DECLS

typedef enum {
  ACT_TEST_MQTT,
  ACT_TEST_NATS, /* with JetStream */
} ActTestBroker;

typedef struct {
  ActTestBroker broker;
  int port;
  char *uri;
  char *folder; /* holds its configuration, its data and its log */
  GPid pid;     /* 0 while it is not running; send it SIGSTOP to freeze it */
} ActTestServer;

/* Sets up a server with further lines of @configuration, but does not start it.
 *
 * Returns: (nullable): %NULL, with the test skipped, if the program is not installed */
ActTestServer *act_test_server_new (ActTestBroker broker, const char *configuration);

/* Starts it with the data that it had, and waits until it listens. */
void act_test_server_start (ActTestServer *self);

/* Sends @signal, and waits until it has ended. */
void act_test_server_stop (ActTestServer *self, int signal);

/* Starts a NATS cluster, whose server i is named "n" and i. It has no leader until a little later.
 *
 * Returns: (nullable): the uri of all of them, or %NULL as above */
const char *act_test_cluster_start (ActTestServer **servers, guint n);

G_END_DECLS
