#include "core/track/state.h"

ActTrack *
act_track_new (guint64 number, gint64 start, const char *source, const char *id)
{
  gsize size = strlen (id) + 1;
  ActTrack *self = g_atomic_rc_box_alloc (sizeof *self + size);

  self->number = number;
  self->start = start;
  self->source = source;
  memcpy (self->id, id, size);
  return self;
}

ActTrack *
act_track_ref (ActTrack *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
act_track_unref (ActTrack *self)
{
  g_atomic_rc_box_release (self);
}
