#include "core/repair/repairer.h"
#include "core/base/compare.h"
#include "core/repair/newcomers.h"
#include "core/repair/swaps.h"

/* An object that has no fragments left, and may yet be continued. */
typedef struct {
  gint64 deadline;
  guint64 number;
  ActObject *object;
} Wait;

struct _ActRepairer {
  ActStage stage;
  GHashTable *fragments; /* by their tracks' numbers */
  GPtrArray *newcomers;  /* ActFragment */
  GPtrArray *present;    /* ActFragment: those with a state in this frame */
  GPtrArray *seen;       /* ActObject: likewise */
  GSequence *waits;      /* Wait, by deadline; one may be out of date */
  gint64 next_look;      /* no wait is over before this */
  ActFrame newest;       /* only its number and clock are set */
};

static void
fragment_free (gpointer data)
{
  ActFragment *fragment = data;

  act_newcomer_clear (fragment);
  act_track_unref (fragment->track);
  g_free (fragment);
}

ActRepairer *
act_repairer_new (double max_gap)
{
  ActRepairer *self = g_new0 (ActRepairer, 1);

  self->stage.max_gap = max_gap;
  self->stage.objects = g_ptr_array_new_with_free_func ((GDestroyNotify) act_object_free);
  self->fragments = g_hash_table_new_full (NULL, NULL, NULL, fragment_free);
  self->newcomers = g_ptr_array_new ();
  self->present = g_ptr_array_new ();
  self->seen = g_ptr_array_new ();
  self->waits = g_sequence_new (g_free);
  self->next_look = G_MAXINT64;
  return self;
}

void
act_repairer_free (ActRepairer *self)
{
  g_sequence_free (self->waits);
  g_ptr_array_unref (self->seen);
  g_ptr_array_unref (self->present);
  g_ptr_array_unref (self->newcomers);
  g_hash_table_unref (self->fragments);
  g_ptr_array_unref (self->stage.objects);
  g_clear_pointer (&self->stage.prior.space, act_space_unref);
  g_free (self);
}

/* Ends */

static int
compare_waits (gconstpointer a, gconstpointer b, gpointer unused)
{
  const Wait *x = a, *y = b;

  if (x->deadline != y->deadline)
    return x->deadline < y->deadline ? -1 : 1;
  return ACT_COMPARE (x->number, y->number);
}

static gint64
find_deadline (const ActRepairer *self, const ActObject *object)
{
  double patience = act_object_get_patience (object, &self->stage, TRUE);
  gint64 deadline;

  if (patience == 0)
    return G_MININT64;
  /* A newcomer that appears at the last moment needs time to show what it is. */
  patience = (patience + ACT_LONGEST_WAIT * object->history.period) * ACT_SECOND;
  if (patience >= (double) G_MAXINT64
      || __builtin_add_overflow (object->last_seen, (gint64) patience, &deadline))
    return G_MAXINT64 - 1;
  return deadline;
}

static void
begin_wait (ActRepairer *self, ActObject *object)
{
  Wait wait = { find_deadline (self, object), object->track->number, object };

  if (object->wait)
    g_sequence_remove (object->wait);
  object->wait =
      g_sequence_insert_sorted (self->waits, g_memdup2 (&wait, sizeof wait), compare_waits, NULL);
  self->next_look = MIN (self->next_look, wait.deadline);
}

/* Ends the objects that nothing has continued, and that were waited for until before @time. */
static void
end_waits (ActRepairer *self, gint64 time)
{
  while (self->next_look < time) {
    GSequenceIter *first = g_sequence_get_begin_iter (self->waits);
    const Wait *wait = g_sequence_iter_is_end (first) ? NULL : g_sequence_get (first);
    self->next_look = wait ? wait->deadline : G_MAXINT64;
    if (self->next_look >= time)
      return;
    wait->object->wait = NULL;
    if (!wait->object->fragments)
      act_object_end (wait->object, &self->stage);
    g_sequence_remove (first);
  }
}

/* Events */

static ActFragment *
find_fragment (const ActRepairer *self, const ActTrack *track)
{
  return g_hash_table_lookup (self->fragments, GSIZE_TO_POINTER (track->number));
}

/* A newcomer that ends is decided first, while the objects that end with it are still there. */
static void
settle_endings (ActRepairer *self, const GArray *events)
{
  gboolean any = FALSE;

  for (guint i = 0; self->newcomers->len > 0 && i < events->len; i++) {
    const ActEvent *event = &g_array_index (events, ActEvent, i);
    ActFragment *fragment =
        event->type == ACT_EVENT_TRACK_END ? find_fragment (self, event->track) : NULL;
    if (fragment && !fragment->object)
      any = fragment->newcomer.ending = TRUE;
  }
  if (any)
    act_newcomers_settle (&self->stage, self->newcomers);
}

static void
take_ending (ActRepairer *self, const ActEvent *event)
{
  ActFragment *fragment = find_fragment (self, event->track);
  ActObject *object = fragment ? fragment->object : NULL;

  if (!object)
    return;
  act_object_hear (&self->stage, fragment, event);
  if (event->type == ACT_EVENT_TRACK_END)
    g_hash_table_remove (self->fragments, GSIZE_TO_POINTER (event->track->number));
  if (!object->fragments)
    begin_wait (self, object);
}

/* Objects make their own starts, and what was concluded about fragments no longer holds. */
static void
take_events (ActRepairer *self, const GArray *events)
{
  settle_endings (self, events);
  for (guint i = 0; i < events->len; i++) {
    const ActEvent *event = &g_array_index (events, ActEvent, i);
    if (event->type & (ACT_EVENT_TRACK_END | ACT_EVENT_PIECE))
      take_ending (self, event);
    else if (event->type == ACT_EVENT_SOURCE)
      act_frame_insert_event (self->stage.out, -1, event->type, event->time, NULL, NULL)->source =
          event->source;
  }
}

/* States */

static ActFragment *
add_fragment (ActRepairer *self, const ActState *state)
{
  ActFragment *fragment = g_new (ActFragment, 1);

  *fragment = (ActFragment){ act_track_ref (state->track) };
  memcpy (fragment->entry, state->observed.position, sizeof fragment->entry);
  g_hash_table_insert (self->fragments, GSIZE_TO_POINTER (state->track->number), fragment);
  g_ptr_array_add (self->newcomers, fragment);
  self->stage.stats.fragments++;
  return fragment;
}

/* A buffer that was overtaken by events may hold tracks that have ended, and begins none.
 *
 * Returns: whether there is something to decide about newcomers */
static gboolean
meet_states (ActRepairer *self, const ActFrame *frame)
{
  gboolean due = FALSE;

  for (const ActState *state = frame->states; state < frame->states + frame->n_states; state++) {
    ActFragment *fragment = find_fragment (self, state->track);
    if (fragment ? frame->time <= fragment->last_seen : frame->number < self->newest.number)
      continue;
    due |= !fragment;
    fragment = fragment ? fragment : add_fragment (self, state);
    fragment->state = state;
    fragment->last_seen = frame->time;
    fragment->states++;
    g_ptr_array_add (self->present, fragment);
    if (!fragment->object)
      act_newcomer_update (fragment);
  }
  for (guint i = 0; !due && i < self->newcomers->len; i++)
    due = act_newcomer_is_ripe (self->newcomers->pdata[i], &self->stage);
  return due;
}

/* Offers the states of the fragments that are @leads, or of the others that have an object. */
static void
offer_states (ActRepairer *self, gboolean leads)
{
  for (guint i = 0; i < self->present->len; i++) {
    ActFragment *fragment = self->present->pdata[i];
    ActObject *object = fragment->object;
    if (!object || (object->lead == fragment) != leads)
      continue;
    act_object_offer (&self->stage, fragment);
    if (!object->fragments)
      begin_wait (self, object);
  }
}

static void
take_states (ActRepairer *self, const ActFrame *frame)
{
  gboolean due = meet_states (self, frame);

  offer_states (self, TRUE);
  offer_states (self, FALSE);
  if (due)
    act_newcomers_settle (&self->stage, self->newcomers);

  for (guint i = 0; i < self->present->len; i++) {
    ActFragment *fragment = self->present->pdata[i];
    if (fragment->object && fragment->object->lead == fragment && fragment->object->state)
      g_ptr_array_add (self->seen, fragment->object);
  }
  act_swaps_undo (&self->stage, (ActObject **) self->seen->pdata, self->seen->len);
  for (guint i = 0; i < self->seen->len; i++)
    ((ActObject *) self->seen->pdata[i])->state = NULL;
  for (guint i = 0; i < self->present->len; i++)
    ((ActFragment *) self->present->pdata[i])->state = NULL;
  self->present->len = self->seen->len = 0;
}

static ActFrame *
begin_frame (ActRepairer *self, const ActFrame *like)
{
  ActFrame *out = act_frame_new (self->stage.prior.space, like->number, like->time);

  out->utc = like->utc;
  out->utc_offset = like->utc_offset;
  out->states = g_new (ActState, like->n_states);
  return self->stage.out = out;
}

gboolean
act_repairer_process (ActRepairer *self, ActFrame *frame, GError **error)
{
  ActStage *stage = &self->stage;

  if (!stage->prior.space)
    stage->prior.space = act_space_ref (frame->space);
  if (!act_frame_convert (frame, stage->prior.space, error))
    return FALSE;
  act_sources_check (&stage->sources, frame, NULL);

  g_autoptr (ActFrame) out = begin_frame (self, frame);
  gboolean overtaken = frame->number < self->newest.number;
  if (!overtaken && frame->time < self->newest.time)
    end_waits (self, G_MAXINT64);
  if (frame->events)
    take_events (self, frame->events);
  take_states (self, frame);
  end_waits (self, frame->time);
  if (!overtaken)
    self->newest = (ActFrame){ frame->number, frame->time, frame->utc, frame->utc_offset };

  ActFrame old = *frame;
  *frame = *out;
  *out = old;
  return TRUE;
}

ActFrame *
act_repairer_finish (ActRepairer *self)
{
  if (g_sequence_is_empty (self->waits))
    return NULL;

  ActFrame *out = begin_frame (self, &self->newest);
  end_waits (self, G_MAXINT64);
  return out;
}

ActRepairerStats
act_repairer_get_stats (const ActRepairer *self)
{
  ActRepairerStats stats = self->stage.stats;

  stats.open = self->stage.objects->len;
  return stats;
}
