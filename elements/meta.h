/* How frames travel in a pipeline. Any element may read or make them with this library.
 *
 * A buffer carries one frame in a meta. Video elements drop and repeat buffers, so whatever happens
 * once travels ahead of the buffer instead, in a serialized event whose frame has no states. */
#pragma once
#include "core/track/frame.h"
#include <gst/gst.h>
G_BEGIN_DECLS

/* The caps of buffers that are nothing but a frame. */
#define GST_ACT_STATES_CAPS "application/x-activity-states"

/* The caps of all buffers that may carry one. */
#define GST_ACT_CARRIER_CAPS GST_ACT_STATES_CAPS "; video/x-raw(ANY)"

typedef struct {
  GstMeta meta;
  ActFrame *frame; /* owned; shared with copies of the buffer */
} GstActMeta;

#define GST_ACT_META_API_TYPE (gst_act_meta_api_get_type ())
GType gst_act_meta_api_get_type (void);

/* Returns: (transfer none) (nullable): the meta of @buffer */
GstActMeta *gst_act_meta_get (GstBuffer *buffer);

/* Takes @frame and attaches it to the writable @buffer. */
void gst_act_meta_add (GstBuffer *buffer, ActFrame *frame);

/* Returns: (transfer none) (nullable): the frame of @event, if it is one of ours */
ActFrame *gst_act_event_get_frame (GstEvent *event);

/* Moves the events of the writable @frame, if it has any, downstream from @pad. Call it before
 * pushing the frame's buffer. */
void gst_act_push_events (GstPad *pad, ActFrame *frame);

G_END_DECLS
