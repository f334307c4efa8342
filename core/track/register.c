#include "core/track/register.h"

/* With more tracks than this, the time goes in waiting for memory. */
#define MANY 256
#define CACHE_LINE 64

/* How many of its newest samples a step reads. */
#define RECENT_SAMPLES 8

guint
act_track_key_hash (gconstpointer key)
{
  const ActTrackKey *self = key;

  return g_str_hash (self->id) + (self->source ? 31 * g_str_hash (self->source) : 0);
}

static gboolean
key_equal (gconstpointer a, gconstpointer b)
{
  const ActTrackKey *x = a, *y = b;

  return x->source == y->source && strcmp (x->id, y->id) == 0;
}

static void
open_free (gpointer open)
{
  act_watch_clear (&((ActOpenTrack *) open)->watch);
  g_free (open);
}

void
act_register_init (ActRegister *self)
{
  *self = (ActRegister){ g_hash_table_new_full (act_track_key_hash, key_equal, open_free, NULL),
                         g_sequence_new (NULL), G_MAXINT64 };
}

void
act_register_clear (ActRegister *self)
{
  g_hash_table_unref (self->set);
  g_sequence_free (self->agenda);
}

static void
set_key (ActOpenTrack *open)
{
  const ActTrack *track = open->watch.course.track;
  gsize length = g_strlcpy (open->short_id, track->id, sizeof open->short_id);

  open->key =
      (ActTrackKey){ track->source, length < sizeof open->short_id ? open->short_id : track->id };
}

void
act_register_add (ActRegister *self, ActOpenTrack *open)
{
  set_key (open);
  open->turn = (GList){ open };
  open->due = G_MAXINT64;
  open->entry = g_sequence_append (self->agenda, open);
  g_queue_push_tail_link (&self->order, &open->turn);
  g_hash_table_add (self->set, open);
}

void
act_register_remove (ActRegister *self, ActOpenTrack *open)
{
  if (self->expected == &open->turn)
    self->expected = open->turn.next;
  g_queue_unlink (&self->order, &open->turn);
  g_sequence_remove (open->entry);
  g_hash_table_remove (self->set, open);
}

void
act_register_update (ActRegister *self, ActOpenTrack *open)
{
  set_key (open);
  act_register_reschedule (self, open, open->due);
}

/* Asks for what the track of @link points to, and for the next track itself. */
static void
prefetch (const GList *link)
{
  const ActCourse *course = &((const ActOpenTrack *) link->data)->watch.course;
  const ActSample *end = act_history_get_samples (&course->history) + course->history.n;
  const gsize hot = offsetof (ActOpenTrack, watch.course.laps.waypoints);

  __builtin_prefetch (course->track);
  __builtin_prefetch (course->history.trail);
  __builtin_prefetch (&course->laps.waypoints[course->laps.n - 1]);
  for (gsize back = 0; back < MIN (RECENT_SAMPLES, course->history.n);
       back += CACHE_LINE / sizeof *end)
    __builtin_prefetch (end - back);
  for (gsize at = 0; link->next && at < hot; at += CACHE_LINE)
    __builtin_prefetch ((const char *) link->next - offsetof (ActOpenTrack, turn) + at);
}

/* Most sources report their objects in the same order time after time. */
ActOpenTrack *
act_register_find (ActRegister *self, const ActTrackKey *key)
{
  ActOpenTrack *open = self->expected && key_equal (self->expected->data, key)
                           ? self->expected->data
                           : g_hash_table_lookup (self->set, key);
  if (!open)
    return NULL;

  self->expected = open->turn.next;
  g_queue_unlink (&self->order, &open->turn);
  g_queue_push_tail_link (&self->order, &open->turn);
  if (self->expected && self->order.length > MANY)
    prefetch (self->expected);
  return open;
}

static int
compare_due (gconstpointer a, gconstpointer b, gpointer unused)
{
  const ActOpenTrack *x = a, *y = b;

  if (x->due != y->due)
    return x->due < y->due ? -1 : 1;
  return x->watch.course.track->number < y->watch.course.track->number ? -1 : x != y;
}

void
act_register_reschedule (ActRegister *self, ActOpenTrack *open, gint64 due)
{
  open->due = due;
  g_sequence_sort_changed (open->entry, compare_due, NULL);
  self->next_due = MIN (self->next_due, due);
}

ActOpenTrack *
act_register_get_first (const ActRegister *self)
{
  GSequenceIter *first = g_sequence_get_begin_iter (self->agenda);

  return g_sequence_iter_is_end (first) ? NULL : g_sequence_get (first);
}
