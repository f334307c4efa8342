/* Topics from a pattern in which {type} and {source} stand for an event's own. */
#pragma once
#include "core/outbox/cutter.h"
G_BEGIN_DECLS

/* The most bytes in a pattern. With its names filled in it fits a line of NATS's protocol. */
#define ACT_MAX_TOPIC 1024

typedef struct {
  guchar separator;      /* of levels */
  const char *forbidden; /* characters that a topic to publish under cannot hold */
} ActTopicSyntax;

typedef struct _ActTopic ActTopic;

/* Checks the value of @property, which may hold {type} and {source} once each if it is a @pattern.
 */
gboolean act_topic_check (const char *property, const char *topic, gboolean pattern,
                          const ActTopicSyntax *syntax, GError **error);

ActTopic *act_topic_new (const char *pattern);
void act_topic_free (ActTopic *self);

/* Only JSON has a type and a source. Other text has the type "csv" or "text", and no source.
 *
 * Returns: the topic of @message, until the next call */
const char *act_topic_get (ActTopic *self, const ActMessage *message, ActTextKind kind);

/* Spells @name, which is %NULL if there is none, as one level of a topic of either broker.
 * Different names give different levels.
 *
 * Returns: (transfer full) */
char *act_topic_escape (const char *name);

G_END_DECLS
