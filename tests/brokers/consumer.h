/* What a consumer gets from a test's broker, read with the client libraries alone. */
#pragma once
#include "tests/brokers/server.h"
#include "tests/support/support.h"
G_BEGIN_DECLS

typedef struct {
  char *topic, *text;
} ActTestMessage;

/* Adds the test @path/mqtt and @path/nats, for those sinks that are built. */
void act_test_add_for_brokers (const char *path, void (*test) (ActTestBroker broker));

const char *act_test_sink_name (ActTestBroker broker);
gboolean act_test_has_sink (ActTestBroker broker);

/* Returns: (nullable): a running server that keeps all messages, or %NULL with the test skipped */
ActTestServer *act_test_serve (ActTestBroker broker, const char *configuration);

/* Returns: (transfer none) (element-type ActTestMessage): from NATS, all that is in the stream for
 * the subjects under "activity"; from MQTT, all that has come since the last call */
GPtrArray *act_test_fetch (const ActTestServer *server);

/* Returns: (transfer none): the text of @messages, as lines */
const char *act_test_join (const GPtrArray *messages);

/* Prepares `appsrc name=in`, with @settings, and a sink named "sink" with the further settings in
 * @format. */
ActTestRun *act_test_prepare_sink (const ActTestServer *server, const char *settings,
                                   const char *format, ...) G_GNUC_PRINTF (3, 4);

void act_test_push (ActTestRun *run, const char *text);

/* Pushes the events with `t` from @first to before @end, each in a buffer. */
void act_test_push_events (ActTestRun *run, guint first, guint end);

/* Ends the input, and plays until the pipeline ends. Returns: @run */
ActTestRun *act_test_end (ActTestRun *run);

/* Returns: the sink's present trouble, or "", until the end of the test */
const char *act_test_trouble (ActTestRun *run);

/* As act_assert_contains(), for a @text that must be evaluated only once. */
#define act_assert_says(text, part)                                                                \
  G_STMT_START                                                                                     \
  {                                                                                                \
    const char *said = (text);                                                                     \
    act_assert_contains (said, part);                                                              \
  }                                                                                                \
  G_STMT_END

G_END_DECLS
