/* How any element delivers states of its own. docs/writing-a-tracker.md has a whole example. */
#pragma once
#include "core/track/tracker.h"
#include "elements/meta.h"
G_BEGIN_DECLS

/* Sends downstream of @pad what @tracker has to say without a buffer: the ends of tracks after
 * act_tracker_finish() or act_tracker_lose_source(). */
static inline void
gst_act_deliver_events (GstPad *pad, ActTracker *tracker)
{
  for (ActFrame *frame; (frame = act_tracker_pop (tracker)); act_frame_unref (frame))
    gst_act_push_events (pad, frame);
}

/**
 * gst_act_deliver:
 * @pad: the source pad on which @buffer is about to be pushed
 * @buffer: writable; a video frame, or an empty buffer under %GST_ACT_STATES_CAPS
 * @time: data time in nanoseconds
 * @observations: (array length=n): all that was seen at @time; there may be none
 *
 * Attaches the states of one instant to @buffer, as act_tracker_step() makes them, and sends the
 * starts and ends of tracks ahead of it.
 *
 * Returns: %FALSE if an observation was refused. The others are delivered all the same.
 */
static inline gboolean
gst_act_deliver (GstPad *pad, ActTracker *tracker, GstBuffer *buffer, gint64 time,
                 const ActObservation *observations, guint n, GError **error)
{
  gboolean taken = act_tracker_step (tracker, time, observations, n, error);
  g_autoptr (ActFrame) newest = NULL;
  for (ActFrame *frame; (frame = act_tracker_pop (tracker)); newest = frame) {
    g_clear_pointer (&newest, act_frame_unref);
    gst_act_push_events (pad, frame);
  }
  GstActMeta *stale = gst_act_meta_get (buffer);
  if (stale)
    gst_buffer_remove_meta (buffer, &stale->meta);
  if (newest)
    gst_act_meta_add (buffer, g_steal_pointer (&newest));
  return taken;
}

G_END_DECLS
