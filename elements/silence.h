/* Gap events for an element that writes far fewer buffers than it takes. */
#pragma once
#include <gst/gst.h>
G_BEGIN_DECLS

/* A sink that waits to preroll must hear from us before a queue on another branch of a tee fills,
 * which by default is at 200 buffers or one second. */
#define GST_ACT_MAX_SILENT_BUFFERS 64
#define GST_ACT_MAX_SILENT_TIME (GST_SECOND / 4)

typedef struct {
  GstClockTime now;        /* the PTS of the last buffer taken */
  GstClockTime last_heard; /* of the last buffer or gap that was sent */
  guint buffers;           /* taken since then */
} GstActSilence;

static inline void
gst_act_silence_begin (GstActSilence *self, GstEvent *segment_event)
{
  const GstSegment *segment;
  gst_event_parse_segment (segment_event, &segment);
  self->now = segment->format == GST_FORMAT_TIME ? segment->start : 0;
  self->buffers = GST_ACT_MAX_SILENT_BUFFERS;
}

/* Call it before anything is written of @buffer. */
static inline void
gst_act_silence_take (GstActSilence *self, GstBuffer *buffer)
{
  if (GST_BUFFER_PTS_IS_VALID (buffer))
    self->now = GST_BUFFER_PTS (buffer);
  self->buffers++;
}

static inline GstFlowReturn
gst_act_silence_push_text (GstActSilence *self, GstPad *pad, const GString *text)
{
  GstBuffer *buffer = gst_buffer_new_memdup (text->str, text->len);
  GST_BUFFER_PTS (buffer) = self->last_heard = self->now;
  self->buffers = 0;
  return gst_pad_push (pad, buffer);
}

/* Sends a gap if it has been long. */
static inline void
gst_act_silence_break (GstActSilence *self, GstPad *pad)
{
  if (self->buffers < GST_ACT_MAX_SILENT_BUFFERS
      && self->now - self->last_heard < GST_ACT_MAX_SILENT_TIME)
    return;
  self->last_heard = self->now;
  self->buffers = 0;
  gst_pad_push_event (pad, gst_event_new_gap (self->now, GST_CLOCK_TIME_NONE));
}

G_END_DECLS
