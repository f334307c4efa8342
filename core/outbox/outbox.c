#include "core/outbox/outbox.h"
#include <pthread.h>
#include <string.h>
#include <time.h>

/* What the allocator keeps with each block. */
#define BLOCK_OVERHEAD 16

/* A batch is long enough to hide the round trip that ends it. It cannot be dropped, so it takes
 * only a part of the queue. */
#define BATCH_BYTES (2 << 20)
#define BATCH_SHARE 4

/* Losses from further sources, or from longer names, are told without a source. */
#define MAX_GAPS 1024
#define MAX_VALUE 1024

/* A courier that uses more than this share of a wait is at work, and not held up by the network. */
#define WORKING_SHARE 0.01

/* The lines of one source that were lost since the last notice. */
typedef struct {
  guint64 lines;
  char *t; /* of the last of them */
} Gap;

struct _ActOutbox {
  GMutex lock;
  GCond filled, drained, closing;
  gsize limit;
  ActMessage *first, *last;
  ActTextKind kind;
  GHashTable *gaps; /* the JSON of a source, or "", to its Gap */
  guint64 numbered;
  gint64 waiting_since;
  GError *trouble;
  clockid_t courier_clock; /* of its thread's processor time, once it has arrived */
  gboolean arrived;
  gboolean closed, left; /* by the stream, and then by the courier */
  ActOutboxStats stats;
};

#define LOCK(self) g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&(self)->lock)

static void
gap_free (gpointer gap)
{
  g_free (((Gap *) gap)->t);
  g_free (gap);
}

ActOutbox *
act_outbox_new (gsize limit)
{
  ActOutbox *self = g_atomic_rc_box_new0 (ActOutbox);
  g_mutex_init (&self->lock);
  g_cond_init (&self->filled);
  g_cond_init (&self->drained);
  g_cond_init (&self->closing);
  self->limit = limit;
  self->gaps = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, gap_free);
  return self;
}

ActOutbox *
act_outbox_ref (ActOutbox *self)
{
  return g_atomic_rc_box_acquire (self);
}

static ActMessage *
pop (ActOutbox *self)
{
  ActMessage *message = self->first;
  self->first = message->next;
  return message;
}

static void
clear (gpointer data)
{
  ActOutbox *self = data;
  while (self->first)
    g_free (pop (self));
  g_hash_table_unref (self->gaps);
  g_clear_error (&self->trouble);
  g_cond_clear (&self->filled);
  g_cond_clear (&self->drained);
  g_cond_clear (&self->closing);
  g_mutex_clear (&self->lock);
}

void
act_outbox_unref (ActOutbox *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

ActOutboxStats
act_outbox_get_stats (ActOutbox *self)
{
  LOCK (self);
  self->stats.waited = self->stats.queued > 0 ? g_get_monotonic_time () - self->waiting_since : 0;
  return self->stats;
}

GError *
act_outbox_get_trouble (ActOutbox *self)
{
  LOCK (self);
  return self->trouble ? g_error_copy (self->trouble) : NULL;
}

static gsize
get_size (const ActMessage *message)
{
  return sizeof *message + message->length + BLOCK_OVERHEAD;
}

static void
widen_gap (ActOutbox *self, const ActMessage *line)
{
  ActHeading heading = act_message_get_heading (line);
  gboolean named = heading.source.length > 0 && heading.source.length <= MAX_VALUE;
  g_autofree char *source = named ? g_strndup (heading.source.at, heading.source.length) : NULL;
  if (!source
      || (g_hash_table_size (self->gaps) >= MAX_GAPS
          && !g_hash_table_contains (self->gaps, source))) {
    g_free (source);
    source = g_strdup ("");
  }
  Gap *gap = g_hash_table_lookup (self->gaps, source);
  if (!gap)
    g_hash_table_insert (self->gaps, g_steal_pointer (&source), gap = g_new0 (Gap, 1));
  gap->lines++;
  if (heading.t.length > 0 && heading.t.length <= MAX_VALUE) {
    g_free (gap->t);
    gap->t = g_strndup (heading.t.at, heading.t.length);
  }
}

/* Takes @message off the books, as lost if there is a reason @why_lost, and frees it. */
static void
retire (ActOutbox *self, ActMessage *message, const char *why_lost)
{
  gboolean line = message->kind == ACT_MESSAGE_LINE;
  self->stats.bytes -= get_size (message);
  self->stats.queued -= line;
  self->stats.sent += line && !why_lost;
  if (line && why_lost) {
    self->stats.lost++;
    self->stats.why_lost = why_lost;
    if (self->kind == ACT_TEXT_JSON)
      widen_gap (self, message);
  }
  g_free (message);
}

static void
append (ActOutbox *self, ActMessage *line)
{
  if (self->stats.queued++ == 0)
    self->waiting_since = g_get_monotonic_time ();
  self->stats.bytes += get_size (line);
  line->next = NULL;
  if (line->length > ACT_MAX_MESSAGE) {
    retire (self, line, "a line is longer than 1 MiB");
    return;
  }
  *(self->first ? &self->last->next : &self->first) = line;
  self->last = line;
}

void
act_outbox_put (ActOutbox *self, ActMessage *lines, ActTextKind kind, gboolean may_drop)
{
  LOCK (self);
  gboolean was_empty = !self->first;
  self->kind = kind;
  for (ActMessage *next; lines; lines = next) {
    next = lines->next;
    append (self, lines);
  }
  while (may_drop && self->first && self->stats.bytes > self->limit)
    retire (self, pop (self), "the queue was full (see queue-size)");
  if (was_empty)
    g_cond_signal (&self->filled);
}

gboolean
act_outbox_wait (ActOutbox *self, gsize bytes, gint64 timeout)
{
  LOCK (self);
  if (self->stats.bytes <= bytes)
    return TRUE;
  gint64 deadline = g_get_monotonic_time () + timeout;
  while (self->stats.bytes > bytes && g_cond_wait_until (&self->drained, &self->lock, deadline))
    ;
  return self->stats.bytes <= bytes;
}

static gint64
read_courier_clock (const ActOutbox *self)
{
  struct timespec used = { 0 };
  if (self->arrived && !self->left)
    clock_gettime (self->courier_clock, &used);
  return used.tv_sec * G_USEC_PER_SEC + used.tv_nsec / 1000;
}

/* A process that exits while OpenSSL is at work on another thread crashes, and loading the
 * authorities takes seconds on a small machine. So only a courier that is idle is left behind. */
static void
wait_for_courier (ActOutbox *self, gint64 timeout)
{
  gint64 used;
  do {
    used = read_courier_clock (self);
    gint64 deadline = g_get_monotonic_time () + timeout;
    while (!self->left && g_cond_wait_until (&self->drained, &self->lock, deadline))
      ;
  } while (read_courier_clock (self) - used > WORKING_SHARE * timeout);
}

void
act_outbox_close (ActOutbox *self, gint64 timeout)
{
  LOCK (self);
  self->closed = TRUE;
  if (self->stats.queued > 0)
    self->stats.why_lost = "the stream ended before the broker had taken them";
  self->stats.lost += self->stats.queued;
  self->stats.queued = self->stats.bytes = 0;
  while (self->first)
    g_free (pop (self));
  g_cond_signal (&self->filled);
  g_cond_signal (&self->closing);
  wait_for_courier (self, timeout);
  self->stats.connected = FALSE;
}

static ActMessage *
make_notice (const char *source, const Gap *gap)
{
  g_autofree char *text = g_strdup_printf (
      "{\"type\":\"source\",\"t\":%s%s%s,\"change\":\"gap\",\"lost\":%" G_GUINT64_FORMAT "}",
      gap->t ? gap->t : "0", *source ? ",\"source\":" : "", source, gap->lines);
  return act_message_new (ACT_MESSAGE_NOTICE, text, strlen (text));
}

/* The oldest lines are those that were dropped, so the front of the queue is where they were. */
static void
take_notices (ActOutbox *self, GPtrArray *batch)
{
  GHashTableIter gaps;
  g_hash_table_iter_init (&gaps, self->gaps);
  for (gpointer source, gap; g_hash_table_iter_next (&gaps, &source, &gap);) {
    ActMessage *notice = make_notice (source, gap);
    self->stats.bytes += get_size (notice);
    g_ptr_array_add (batch, notice);
    g_hash_table_iter_remove (&gaps);
  }
}

ActTextKind
act_outbox_take (ActOutbox *self, GPtrArray *batch, gint64 timeout)
{
  LOCK (self);
  if (!self->closed && !self->first && g_hash_table_size (self->gaps) == 0)
    g_cond_wait_until (&self->filled, &self->lock, g_get_monotonic_time () + timeout);
  if (self->closed)
    return self->kind;

  take_notices (self, batch);
  for (gsize bytes = 0; self->first && bytes < MIN (BATCH_BYTES, self->limit / BATCH_SHARE);) {
    bytes += get_size (self->first);
    g_ptr_array_add (batch, pop (self));
  }
  for (guint i = 0; i < batch->len; i++)
    ((ActMessage *) batch->pdata[i])->number = ++self->numbered;
  return self->kind;
}

void
act_outbox_settle (ActOutbox *self, GPtrArray *batch)
{
  LOCK (self);
  guint n_left = 0;
  for (guint i = 0; i < batch->len; i++) {
    ActMessage *message = batch->pdata[i];
    if (self->closed)
      g_free (message);
    else if (message->fate == ACT_FATE_SENT)
      retire (self, message, NULL);
    else if (message->fate == ACT_FATE_REJECTED)
      retire (self, message, "the broker rejected them, for their size or their topic");
    else
      batch->pdata[n_left++] = message;
  }
  g_ptr_array_set_size (batch, n_left);
  g_cond_signal (&self->drained);
}

void
act_outbox_note_progress (ActOutbox *self)
{
  LOCK (self);
  self->waiting_since = g_get_monotonic_time ();
  g_clear_error (&self->trouble);
}

void
act_outbox_set_connected (ActOutbox *self, gboolean connected, const GError *trouble)
{
  LOCK (self);
  self->stats.connected = connected && !self->closed;
  self->stats.connections += self->stats.connected;
  if (connected && self->stats.queued == 0)
    g_clear_error (&self->trouble);
  if (trouble) {
    self->stats.troubles += !g_error_matches (self->trouble, trouble->domain, trouble->code);
    g_clear_error (&self->trouble);
    self->trouble = g_error_copy (trouble);
  }
}

gboolean
act_outbox_rest (ActOutbox *self, gint64 timeout)
{
  LOCK (self);
  if (!self->closed && timeout > 0)
    g_cond_wait_until (&self->closing, &self->lock, g_get_monotonic_time () + timeout);
  return !self->closed;
}

void
act_outbox_arrive (ActOutbox *self)
{
  LOCK (self);
  self->arrived = pthread_getcpuclockid (pthread_self (), &self->courier_clock) == 0;
}

void
act_outbox_leave (ActOutbox *self)
{
  g_mutex_lock (&self->lock);
  self->left = TRUE;
  g_cond_signal (&self->drained);
  g_mutex_unlock (&self->lock);
  act_outbox_unref (self);
}
