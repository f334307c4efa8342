#include "core/model/bookmark.h"

/* Rows are held on their way here: to complete an instant, to be put in order, to confirm a clock
 * reset, or to see whether they continue a broken track. So a position counts as passed only after
 * this many instants, and then this much more data time than is asked for. Too much only
 * lengthens a replay. */
#define HELD_INSTANTS 16
#define HELD_SECONDS 10

/* Stands for several sources in one stream, whose positions say nothing of each other's tracks. */
#define MIXED ""

struct _ActTally {
  guint stream;
  gint64 time;

  const char *source;
  guint64 reached;
  guint64 passed; /* no track that starts from now on has a row before this */
  struct {
    guint64 position; /* the next to be passed, or 0 */
    double held;      /* seconds */
    guint instants;   /* since it was reached */
    gint64 since;     /* the time of the last of the held instants */
  } next;

  GQueue open;       /* guint64: `passed` at the start of each open track, oldest first */
  GHashTable *links; /* a track's number to its link in `open` */
};

static guint
name_stream (void)
{
  static gint streams;
  return g_atomic_int_add (&streams, 1) + 1;
}

ActTally *
act_tally_new (void)
{
  ActTally *self = g_new0 (ActTally, 1);
  self->stream = name_stream ();
  self->time = G_MININT64;
  self->links = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  return self;
}

void
act_tally_free (ActTally *self)
{
  g_queue_clear_full (&self->open, g_free);
  g_hash_table_unref (self->links);
  g_free (self);
}

void
act_tally_reach (ActTally *self, const ActReach *reach)
{
  if (!self->source)
    self->passed = reach->from;
  gboolean alone = !self->source || g_str_equal (self->source, reach->source);
  self->source = g_intern_string (alone ? reach->source : MIXED);
  self->reached = reach->to;
  if (self->next.position == 0)
    self->next = (typeof (self->next)){ reach->from, HELD_SECONDS + reach->held };
}

void
act_tally_advance (ActTally *self, gint64 time)
{
  if (time == self->time)
    return;
  if (time < self->time) {
    self->stream = name_stream ();
    self->next.instants = 0;
  }
  self->time = time;
  if (self->next.position == 0)
    return;
  if (self->next.instants < HELD_INSTANTS) {
    self->next.instants++;
    self->next.since = time;
  } else if ((double) ((guint64) time - self->next.since) > self->next.held * ACT_SECOND) {
    self->passed = self->next.position;
    self->next.position = 0;
  }
}

static void
open_track (ActTally *self, const ActTrack *track)
{
  if (g_hash_table_contains (self->links, &track->number))
    return;
  g_queue_push_tail (&self->open, g_memdup2 (&self->passed, sizeof self->passed));
  g_hash_table_insert (self->links, g_memdup2 (&track->number, sizeof track->number),
                       self->open.tail);
}

static void
close_track (ActTally *self, const ActTrack *track)
{
  GList *link = g_hash_table_lookup (self->links, &track->number);
  if (!link)
    return;
  g_free (link->data);
  g_queue_delete_link (&self->open, link);
  g_hash_table_remove (self->links, &track->number);
}

static ActBookmark
make_bookmark (ActTally *self)
{
  const guint64 *oldest = g_queue_peek_head (&self->open);
  if (g_strcmp0 (self->source, MIXED) == 0)
    return (ActBookmark){ self->source };
  return (ActBookmark){ self->source, oldest ? *oldest : self->passed, self->passed,
                        self->reached };
}

/* A track that the end of the stream cuts goes on in the source, where its tail must not be met
 * without the part by which the ledger knows it. */
gboolean
act_tally_note (ActTally *self, const ActEvent *event, ActReceipt *receipt)
{
  if (event->type == ACT_EVENT_TRACK_START && self->source)
    open_track (self, event->track);
  if (event->type == ACT_EVENT_TRACK_END && event->end.reason != ACT_END_OF_STREAM && self->source)
    close_track (self, event->track);
  if (!(event->type & (ACT_EVENT_TRACK_END | ACT_EVENT_PIECE)))
    return FALSE;

  *receipt = (ActReceipt){
    .stream = self->stream,
    .id = g_str_hash (event->track->id),
    .start = event->track->start,
    .time = self->time,
    .replayed = event->replayed,
    .bookmark = make_bookmark (self),
  };
  return TRUE;
}
