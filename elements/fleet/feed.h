/* Reads a subject on a thread of its own, each message once and in order, through any outage. */
#pragma once
#include "core/outbox/broker.h"
G_BEGIN_DECLS

typedef struct _ActFeed ActFeed;

typedef enum {
  ACT_NEWS_NONE,    /* the wait was interrupted */
  ACT_NEWS_SOURCE,  /* a stream was found, which holds `from` to `to`; call act_feed_seek() */
  ACT_NEWS_LINES,   /* the messages `from` to `to` */
  ACT_NEWS_WARNING, /* reading goes on */
  ACT_NEWS_END,     /* with an error or without */
} ActNewsKind;

/* The caller owns `lines` and `error`. */
typedef struct {
  ActNewsKind kind;
  const char *source; /* interned */
  guint64 from, to;
  GString *lines; /* each message ends in a newline */
  GError *error;
} ActNews;

/* Takes @broker. Unless it is to @follow the subject, it ends with the last message there. */
ActFeed *act_feed_new (ActBroker *broker, const char *subject, gboolean follow);

/* Waits for the thread, which may be connecting. The stats remain. */
void act_feed_close (ActFeed *self);
void act_feed_free (ActFeed *self);

/* Waits for what comes next, unless it is interrupted. */
ActNews act_feed_pop (ActFeed *self);
void act_feed_interrupt (ActFeed *self, gboolean interrupted);

/* Says at which sequence number to begin; 0 is the oldest that is kept. */
void act_feed_seek (ActFeed *self, guint64 position);

typedef struct {
  guint64 messages, backlog, position, outages;
  gboolean connected;
} ActFeedStats;

ActFeedStats act_feed_get_stats (ActFeed *self);

G_END_DECLS
