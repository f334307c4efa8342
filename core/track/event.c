#include "core/track/event.h"

const char *
act_partial_get_name (ActPartial partial)
{
  static const char *const names[] = { "", "start", "end", "gap", "moved", "lost", "clock-reset" };
  return names[partial];
}

static void
event_clear (gpointer data)
{
  ActEvent *self = data;

  g_clear_pointer (&self->track, act_track_unref);
  act_history_clear (&self->history);
  g_clear_pointer (&self->chain, g_array_unref);
  g_clear_pointer (&self->model.old_ids, g_array_unref);
  g_clear_pointer (&self->model.new_ids, g_array_unref);
  g_clear_pointer (&self->recognition, g_free);
  g_clear_pointer (&self->count, g_free);
  g_clear_pointer (&self->verdict.other, act_track_unref);
}

GArray *
act_events_new (void)
{
  GArray *events = g_array_new (FALSE, FALSE, sizeof (ActEvent));

  g_array_set_clear_func (events, event_clear);
  return events;
}

static GArray *
ids_new (const guint *ids, guint n)
{
  return g_array_append_vals (g_array_sized_new (FALSE, FALSE, sizeof (guint), n), ids, n);
}

static GArray *
ids_copy (GArray *ids)
{
  return ids ? g_array_copy (ids) : NULL;
}

GArray *
act_events_copy (const GArray *events)
{
  GArray *copy = g_array_append_vals (act_events_new (), events->data, events->len);

  for (guint i = 0; i < copy->len; i++) {
    ActEvent *event = &g_array_index (copy, ActEvent, i);
    if (event->track)
      act_track_ref (event->track);
    if (event->verdict.other)
      act_track_ref (event->verdict.other);
    if (event->recognition)
      event->recognition = g_memdup2 (event->recognition, sizeof *event->recognition);
    if (event->count)
      event->count = g_memdup2 (event->count, sizeof *event->count);
    event->history = act_history_copy (&event->history);
    event->chain = ids_copy (event->chain);
    event->model.old_ids = ids_copy (event->model.old_ids);
    event->model.new_ids = ids_copy (event->model.new_ids);
  }
  return copy;
}

void
act_events_add_change (GArray *events, ActChange change, ActPart of, const guint *old_ids,
                       guint n_old, const guint *new_ids, guint n_new)
{
  ActEvent event = {
    .type = ACT_EVENT_MODEL,
    .model = { change, of, ids_new (old_ids, n_old), ids_new (new_ids, n_new) },
  };
  g_array_append_val (events, event);
}

ActPath *
act_event_to_path (const ActEvent *self, const ActSpace *space)
{
  ActPath *path = act_history_to_path (&self->history, space);

  path->class_name = self->class_name;
  path->cut_end = self->cut_end;
  return path;
}
