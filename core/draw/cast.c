#include "core/draw/cast.h"
#include "core/base/compare.h"
#include <math.h>

/* An object is shown for this many of its sampling periods after it was last observed. */
#define LINGERING 2.5

static const char *const REASONS[ACT_N_REASONS] = {
  [ACT_REASON_OFF_PATH] = "off path",         [ACT_REASON_WRONG_WAY] = "wrong way",
  [ACT_REASON_SPEED] = "unusual speed",       [ACT_REASON_STOP] = "unusual stop",
  [ACT_REASON_RARE_TRANSITION] = "rare turn",
};

struct _ActCast {
  GHashTable *actors; /* by `number` */
};

static void
actor_free (gpointer data)
{
  g_clear_pointer (&((ActActor *) data)->frame, act_frame_unref);
  g_free (data);
}

ActCast *
act_cast_new (void)
{
  ActCast *self = g_new (ActCast, 1);

  self->actors = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, actor_free);
  return self;
}

void
act_cast_free (ActCast *self)
{
  g_hash_table_unref (self->actors);
  g_free (self);
}

static ActActor *
find_actor (ActCast *self, const ActTrack *track)
{
  ActActor *actor = g_hash_table_lookup (self->actors, &track->number);

  if (!actor) {
    actor = g_new0 (ActActor, 1);
    actor->number = track->number;
    g_hash_table_insert (self->actors, &actor->number, actor);
  }
  return actor;
}

static void
note_alert (ActCast *self, const ActEvent *event, const ActTrack *track)
{
  ActActor *actor = track ? g_hash_table_lookup (self->actors, &track->number) : NULL;

  if (track && event->verdict.active == ACT_TRUE)
    find_actor (self, track)->alert = event->verdict.name;
  else if (actor && actor->alert == event->verdict.name)
    actor->alert = NULL;
}

static void
note_event (ActCast *self, const ActEvent *event)
{
  if (event->type == ACT_EVENT_TRACK_END) {
    g_hash_table_remove (self->actors, &event->track->number);
  } else if (event->type == ACT_EVENT_ABNORMAL_START) {
    find_actor (self, event->track)->abnormal = REASONS[event->abnormal.reason];
  } else if (event->type == ACT_EVENT_ABNORMAL_END) {
    find_actor (self, event->track)->abnormal = NULL;
  } else if (event->type == ACT_EVENT_ALERT) {
    note_alert (self, event, event->track);
    note_alert (self, event, event->verdict.other);
  }
}

void
act_cast_update (ActCast *self, ActFrame *frame)
{
  for (guint i = 0; frame->events && i < frame->events->len; i++)
    note_event (self, &g_array_index (frame->events, ActEvent, i));
  for (guint i = 0; i < frame->n_states; i++) {
    ActActor *actor = find_actor (self, frame->states[i].track);
    g_clear_pointer (&actor->frame, act_frame_unref);
    actor->frame = act_frame_ref (frame);
    actor->index = i;
  }
}

static int
by_importance (gconstpointer a, gconstpointer b)
{
  const ActActor *first = *(ActActor *const *) a, *second = *(ActActor *const *) b;
  int calmer = !act_actor_get_warning (first) - !act_actor_get_warning (second);

  return calmer != 0 ? calmer : ACT_COMPARE (first->number, second->number);
}

GPtrArray *
act_cast_list (ActCast *self, gint64 time)
{
  GPtrArray *present = g_ptr_array_new ();
  GHashTableIter iter;
  ActActor *actor;

  g_hash_table_iter_init (&iter, self->actors);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &actor))
    if (actor->frame
        && fabs ((double) (time - actor->frame->time))
               <= LINGERING * ACT_SECOND * act_actor_get_state (actor)->history.period)
      g_ptr_array_add (present, actor);
    else if (!act_actor_get_warning (actor))
      g_hash_table_iter_remove (&iter);
  g_ptr_array_sort (present, by_importance);
  return present;
}
