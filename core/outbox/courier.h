/* Takes an outbox's messages to a broker, in order and at least once, on a thread of its own. */
#pragma once
#include "core/outbox/broker.h"
#include "core/outbox/outbox.h"
G_BEGIN_DECLS

/* A broker that owes an answer is given up for gone after this many microseconds of silence. */
#define ACT_BROKER_PATIENCE (5 * G_TIME_SPAN_SECOND)

/* The status that a broker should publish for a sink that vanishes. */
#define ACT_LAST_WILL "{\"status\":\"offline\",\"reason\":\"vanished\"}"

typedef struct _ActLink ActLink;

/* A client library, as the courier uses it. Any call may block. One that fails sets an error in
 * %ACT_BROKER_ERROR, and `disconnect` follows. */
typedef struct {
  gint64 heartbeat; /* microseconds between repeats of the status; 0 if the broker has wills */

  gboolean (*connect) (ActLink *self, GError **error);
  /* Calls act_link_await(), or sets the message's fate. */
  gboolean (*publish) (ActLink *self, ActMessage *message, const char *topic, GError **error);
  /* Waits at most @timeout microseconds for answers, and calls act_link_answer() with each. */
  gboolean (*listen) (ActLink *self, gint64 timeout, GError **error);
  /* It is @orderly if the status "offline" has been published. */
  void (*disconnect) (ActLink *self, gboolean orderly);
  /* Frees what is the subclass's own. */
  void (*clear) (ActLink *self);
} ActLinkClass;

/* The start of a subclass's struct. */
struct _ActLink {
  const ActLinkClass *klass;
  ActBroker *broker;
  char *topic, *status_topic; /* a pattern; and a topic, or %NULL */
  GHashTable *awaited;        /* the courier's */
};

/* @message has been published, and the broker's answer will carry @key. */
void act_link_await (ActLink *self, guint key, ActMessage *message);
void act_link_answer (ActLink *self, guint key, ActFate fate);

/* Returns: (transfer full): random letters and digits, which no other sink or run will have. Every
 * MQTT broker must take a client id of this length. */
#define ACT_LINK_NAME_LENGTH 22
char *act_link_invent_name (void);

/* Takes @link. The thread ends by itself once @outbox is closed. Nobody joins it, as a library may
 * hold it for minutes, in a name lookup for one. */
void act_courier_start (ActOutbox *outbox, ActLink *link);

G_END_DECLS
