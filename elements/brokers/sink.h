/* The base of the sinks that publish lines to a broker. docs/brokers.md describes them. */
#pragma once
#include "core/outbox/courier.h"
#include "core/outbox/topic.h"
#include "elements/brokers/access.h"
#include <gst/base/gstbasesink.h>
G_BEGIN_DECLS

#define GST_ACT_TYPE_BROKER_SINK (gst_act_broker_sink_get_type ())
GType gst_act_broker_sink_get_type (void);

typedef struct {
  GstBaseSink parent;
  GstActAccess access;
  char *topic, *status_topic;
  guint queue_size;
  double timeout;
  gboolean force_live;
  ActOutbox *outbox; /* kept after the stream, for its stats; replaced under the object lock */

  /* The stream's own. */
  ActCutter cutter;
  ActTextKind kind;
  gsize limit;
  gboolean needs_json; /* the user's topic names a field */
  gboolean live, knows_live, failed;
  guint warned_troubles;
  guint64 warned_lost;
  gint64 warned_at;
  gint unlocked;
} GstActBrokerSink;

typedef struct {
  GstBaseSinkClass parent_class;
  const ActProtocol *protocol;
  ActTopicSyntax syntax;
  const char *usual_topic;

  /* Called under the object lock. Returns: a link with its class and its own settings */
  ActLink *(*create_link) (GstActBrokerSink *self);
} GstActBrokerSinkClass;

/* Installs `topic`, once the class has its `usual_topic`. */
void gst_act_broker_sink_bind_topic (GstActBrokerSinkClass *klass);

G_END_DECLS
