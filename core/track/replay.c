#include "core/track/replay.h"

void
act_replay_clear (ActReplay *self)
{
  g_clear_pointer (&self->played, g_array_unref);
  *self = (ActReplay){ 0 };
}

/* A recording that loops adds nothing after its first round. */
static gboolean
is_news (const ActReplay *self)
{
  for (guint i = 0; i < self->played->len; i++) {
    const ActStretch *old = &g_array_index (self->played, ActStretch, i);
    if (old->from <= self->current.from && self->current.to <= old->to)
      return FALSE;
  }
  return TRUE;
}

void
act_replay_seek (ActReplay *self)
{
  if (!self->played)
    self->played = g_array_new (FALSE, FALSE, sizeof (ActStretch));
  if (self->playing && is_news (self))
    g_array_append_val (self->played, self->current);
  self->playing = FALSE;
}

static gboolean
was_played (const ActReplay *self, const ActEvent *ending)
{
  for (guint i = 0; self->played && i < self->played->len; i++) {
    const ActStretch *old = &g_array_index (self->played, ActStretch, i);
    if (ending->track->number > old->last_track && ending->track->start <= old->to
        && ending->time >= old->from)
      return TRUE;
  }
  return FALSE;
}

void
act_replay_mark (ActReplay *self, ActFrame *frame, gboolean whole)
{
  ActStretch *current = &self->current;

  for (guint i = 0; frame->events && i < frame->events->len; i++) {
    ActEvent *event = &g_array_index (frame->events, ActEvent, i);
    if (event->type == ACT_EVENT_TRACK_START)
      current->last_track = MAX (current->last_track, event->track->number);
    else if (event->type & (ACT_EVENT_TRACK_END | ACT_EVENT_PIECE))
      event->replayed |= was_played (self, event);
  }
  if (!whole)
    return;
  current->from = self->playing ? MIN (current->from, frame->time) : frame->time;
  current->to = self->playing ? MAX (current->to, frame->time) : frame->time;
  self->playing = TRUE;
}
