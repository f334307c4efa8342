#include "elements/fleet/feed.h"
#include "elements/fleet/consumer.h"

/* The most that is passed on at once: some hundreds of states. */
#define GATHERED_BYTES (64 << 10)

/* The states of one frame come close together, and waking the pipeline for each would cost far more
 * than its work. So a reader with fewer than this many to come waits this long for the rest. */
#define CAUGHT_UP 100
#define GATHERING_TIME (5 * G_TIME_SPAN_MILLISECOND)

#define RETRY_TIME (G_TIME_SPAN_SECOND / 2)

/* A run that is meant to end gives up on an absent broker after this long. */
#define PATIENCE (30 * G_TIME_SPAN_SECOND)

struct _ActFeed {
  ActBroker *broker;
  char *subject;
  gboolean follow;
  GThread *thread;

  /* The thread's own. */
  const char *source;
  gint64 absent_since; /* or 0 */

  GMutex lock;
  GCond changed;
  ActNews news; /* that waits to be popped */
  gboolean seeking, interrupted, closing;
  guint64 next; /* the sequence number to go on from, or 0 */
  ActFeedStats stats;
};

#define LOCKED(self)                                                                               \
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&(self)->lock)

static void
news_clear (ActNews *news)
{
  if (news->lines)
    g_string_free (news->lines, TRUE);
  g_clear_error (&news->error);
}

/* Takes @news, and waits until there is room for it. */
static void
tell (ActFeed *self, ActNews news)
{
  LOCKED (self);
  while (self->news.kind != ACT_NEWS_NONE && !self->closing)
    g_cond_wait (&self->changed, &self->lock);
  news_clear (&self->news);
  self->news = news;
  g_cond_broadcast (&self->changed);
}

static void
append (ActNews *batch, natsMsg *message, guint64 sequence)
{
  if (!batch->lines) {
    batch->lines = g_string_new (NULL);
    batch->from = sequence;
  }
  int length = natsMsg_GetDataLength (message);
  g_string_append_len (batch->lines, natsMsg_GetData (message), length);
  if (length == 0 || batch->lines->str[batch->lines->len - 1] != '\n')
    g_string_append_c (batch->lines, '\n');
  batch->to = sequence;
}

/* Passes on the messages that are there, or that come within a moment. */
static void
read_batch (ActFeed *self, ActConsumer *consumer, GError **error)
{
  ActNews batch = { ACT_NEWS_LINES, self->source };
  guint n = 0;
  do {
    guint64 sequence;
    g_autoptr (natsMsg) message = act_consumer_next (consumer, &sequence, error);
    if (!message)
      break;
    append (&batch, message, sequence);
    if (n++ == 0 && act_consumer_get_backlog (consumer) < CAUGHT_UP)
      g_usleep (GATHERING_TIME);
  } while (batch.lines->len < GATHERED_BYTES && act_consumer_is_ready (consumer));
  if (n == 0)
    return;

  tell (self, batch);
  LOCKED (self);
  self->next = batch.to + 1;
  self->stats.position = batch.to;
  self->stats.messages += n;
  self->stats.backlog = act_consumer_get_backlog (consumer);
}

/* Returns: where to begin reading @stream, which is asked if it is a new one */
static guint64
find_place (ActFeed *self, const ActStreamInfo *stream)
{
  if (stream->name != self->source) {
    g_mutex_lock (&self->lock);
    self->seeking = TRUE;
    g_mutex_unlock (&self->lock);
    self->source = stream->name;
    tell (self, (ActNews){ ACT_NEWS_SOURCE, stream->name, stream->first, stream->last });
  }
  LOCKED (self);
  while (self->seeking && !self->closing)
    g_cond_wait (&self->changed, &self->lock);
  return self->next;
}

/* Returns: whether to go on */
static gboolean
set_connected (ActFeed *self, gboolean connected)
{
  LOCKED (self);
  self->stats.outages += self->stats.connected && !connected;
  self->stats.connected = connected;
  return !self->closing;
}

/* Returns when the connection fails, the feed is closed, or all has been read. */
static void
read_stream (ActFeed *self, GError **error)
{
  ActStreamInfo stream;
  g_autoptr (ActConsumer) consumer =
      act_consumer_open (self->broker, self->subject, &stream, error);
  guint64 from = consumer ? find_place (self, &stream) : 0;
  if (!consumer || !act_consumer_start (consumer, MAX (from, 1), error))
    return;
  if (from > 0 && from < stream.first)
    tell (self, (ActNews){ ACT_NEWS_WARNING,
                           .error = g_error_new (
                               ACT_BROKER_ERROR, ACT_BROKER_ERROR_UNFIT,
                               "the stream has discarded %" G_GUINT64_FORMAT
                               " messages that were still to be read, and any "
                               "of %s among them are lost; let it keep messages for longer",
                               stream.first - from, self->subject) });

  self->absent_since = 0;
  while (set_connected (self, TRUE) && !*error
         && (self->follow || act_consumer_get_backlog (consumer) > 0))
    read_batch (self, consumer, error);
}

/* Credentials that have never worked are a mistake. Anything else may pass.
 *
 * Returns: whether to try again after @error, which it then has waited for */
static gboolean
sit_out (ActFeed *self, const GError *error)
{
  gint64 now = g_get_monotonic_time ();
  if ((error->code == ACT_BROKER_ERROR_REFUSED && self->stats.position == 0
       && self->stats.outages == 0)
      || (!self->follow && self->absent_since && now - self->absent_since > PATIENCE))
    return FALSE;
  if (!self->absent_since) {
    self->absent_since = now;
    tell (self,
          (ActNews){ ACT_NEWS_WARNING, .error = g_error_new (error->domain, error->code,
                                                             "%s; trying again", error->message) });
  }
  LOCKED (self);
  while (!self->closing && g_cond_wait_until (&self->changed, &self->lock, now + RETRY_TIME))
    ;
  return !self->closing;
}

static gpointer
run (gpointer data)
{
  ActFeed *self = data;
  GError *error = NULL;
  act_broker_block_sigpipe ();
  do {
    g_clear_error (&error);
    read_stream (self, &error);
  } while (error && set_connected (self, FALSE) && sit_out (self, error));
  tell (self, (ActNews){ ACT_NEWS_END, .error = error });
  return NULL;
}

ActFeed *
act_feed_new (ActBroker *broker, const char *subject, gboolean follow)
{
  ActFeed *self = g_new (ActFeed, 1);
  *self = (ActFeed){ broker, g_strdup (subject), follow };
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  self->thread = g_thread_new ("act-feed", run, self);
  return self;
}

void
act_feed_close (ActFeed *self)
{
  g_mutex_lock (&self->lock);
  self->closing = TRUE;
  g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->lock);
  g_clear_pointer (&self->thread, g_thread_join);
  LOCKED (self);
  self->stats.connected = FALSE;
}

void
act_feed_free (ActFeed *self)
{
  act_feed_close (self);
  news_clear (&self->news);
  act_broker_free (self->broker);
  g_free (self->subject);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->changed);
  g_free (self);
}

/* The end stays, without its error, for a pipeline that is flushed and asks again. */
ActNews
act_feed_pop (ActFeed *self)
{
  LOCKED (self);
  while (self->news.kind == ACT_NEWS_NONE && !self->interrupted)
    g_cond_wait (&self->changed, &self->lock);
  if (self->interrupted)
    return (ActNews){ ACT_NEWS_NONE };
  ActNews news = self->news;
  self->news = (ActNews){ news.kind == ACT_NEWS_END ? ACT_NEWS_END : ACT_NEWS_NONE };
  g_cond_broadcast (&self->changed);
  return news;
}

void
act_feed_interrupt (ActFeed *self, gboolean interrupted)
{
  LOCKED (self);
  self->interrupted = interrupted;
  g_cond_broadcast (&self->changed);
}

void
act_feed_seek (ActFeed *self, guint64 position)
{
  LOCKED (self);
  self->next = position;
  self->seeking = FALSE;
  g_cond_broadcast (&self->changed);
}

ActFeedStats
act_feed_get_stats (ActFeed *self)
{
  LOCKED (self);
  return self->stats;
}
