/* actoverlay: draws activities, objects and predictions on the video, or on a blank canvas.
 *
 *   gst-launch-1.0 -q actsimsrc ! actlearn ! actclassify ! actpredict horizons=2 \
 *     ! actoverlay ! videoconvert ! autovideosink */
#include "core/draw/overlay.h"
#include "core/base/error.h"
#include "elements/calibration.h"
#include "elements/element.h"
#include "elements/elements.h"
#include <gst/video/video.h>

#define VIDEO_CAPS                                                                                 \
  GST_VIDEO_CAPS_MAKE ("{ I420, YV12, NV12, NV21, Y42B, Y444, YUY2, UYVY, AYUV, BGRx, RGBx, "      \
                       "xRGB, xBGR, BGRA, RGBA, ARGB, ABGR, RGB, BGR, GRAY8 }")

/* The canvas, unless downstream asks for another. */
#define CANVAS_WIDTH 1280
#define CANVAS_HEIGHT 720
#define CANVAS_RATE 25

/* A picture of the canvas is drawn only once the next frame has come, so live sinks must wait. */
#define CANVAS_LATENCY (500 * GST_MSECOND)

/* A longer stretch of the canvas's video without a frame is cut out. */
#define LONGEST_PAUSE (60 * GST_SECOND)

typedef struct {
  GstActElement parent;
  ActOverlaySettings settings;
  double speed;
  ActOverlayStats stats; /* under the object lock */

  ActOverlay *overlay;
  GstVideoInfo info;
  gboolean blank; /* unless video has come; written under the object lock */

  /* The canvas. Its picture n shows the input at `origin` + n `pace` / rate. */
  double pace; /* `speed`, as it was at start */
  GstSegment segment;
  GstClockTime origin, last; /* running times of the input; `last` is that of its last frame */
  GstClockTime first_pts;
  guint64 pictures;
} GstActOverlay;

typedef GstActElementClass GstActOverlayClass;

G_DEFINE_FINAL_TYPE (GstActOverlay, gst_act_overlay, GST_ACT_TYPE_ELEMENT)

static void
rewind_canvas (GstActOverlay *self)
{
  self->last = GST_CLOCK_TIME_NONE;
  self->pictures = 0;
}

static GstClockTime
time_of_picture (const GstActOverlay *self, guint64 number)
{
  return gst_util_uint64_scale (number, self->info.fps_d * GST_SECOND, self->info.fps_n);
}

/* The running time of the input that the next picture shows. */
static GstClockTime
next_due (const GstActOverlay *self)
{
  return self->origin
         + (GstClockTime) (self->pace * (double) time_of_picture (self, self->pictures));
}

/* Makes the next picture the first, so that the rate may change. */
static void
count_pictures_afresh (GstActOverlay *self)
{
  if (self->pictures == 0)
    return;
  self->origin = next_due (self);
  self->first_pts += time_of_picture (self, self->pictures);
  self->pictures = 0;
}

static gboolean
start (GstActElement *element, GError **error)
{
  GstActOverlay *self = (GstActOverlay *) element;

  self->overlay = act_overlay_new ();
  self->stats = (ActOverlayStats){ 0 };
  self->blank = TRUE;
  self->pace = self->speed;
  rewind_canvas (self);
  return TRUE;
}

static gboolean
stop (GstActElement *element, GError **error)
{
  g_clear_pointer (&((GstActOverlay *) element)->overlay, act_overlay_free);
  return TRUE;
}

/* Formats */

/* Y = Kr R + Kg G + Kb B, and U and V are B - Y and R - Y, scaled to the range of the video. */
static void
weigh (const GstVideoInfo *info, guint component, float weights[4])
{
  int offsets[GST_VIDEO_MAX_COMPONENTS], scales[GST_VIDEO_MAX_COMPONENTS];
  double kr, kb;

  if (GST_VIDEO_INFO_IS_RGB (info) || component == GST_VIDEO_COMP_A) {
    weights[component] = 1;
    return;
  }
  if (!gst_video_color_matrix_get_Kr_Kb (info->colorimetry.matrix, &kr, &kb))
    gst_video_color_matrix_get_Kr_Kb (GST_VIDEO_COLOR_MATRIX_BT601, &kr, &kb);
  gst_video_color_range_offsets (info->colorimetry.range, info->finfo, offsets, scales);

  const double luma[3] = { kr, 1 - kr - kb, kb };
  guint own = component == GST_VIDEO_COMP_U ? 2 : 0;
  for (guint i = 0; i < 3; i++) {
    double chroma = ((i == own) - luma[i]) / (2 * (1 - luma[own]));
    weights[i] =
        (float) ((component == GST_VIDEO_COMP_Y ? luma[i] : chroma) * scales[component] / 255);
  }
  weights[3] = (float) offsets[component] / 255;
}

static gboolean
set_format (GstActOverlay *self, GstCaps *caps)
{
  if (!gst_video_info_from_caps (&self->info, caps))
    return FALSE;

  const GstVideoFormatInfo *format = self->info.finfo;
  ActLayout layout = { self->info.width, self->info.height, format->n_components };
  for (guint i = 0; i < layout.n_channels; i++) {
    layout.channels[i] =
        (ActChannel){ format->plane[i], format->poffset[i], format->pixel_stride[i],
                      format->w_sub[i], format->h_sub[i] };
    weigh (&self->info, i, layout.channels[i].weights);
  }
  return act_overlay_set_layout (self->overlay, &layout, self->blank)
         && gst_pad_push_event (self->parent.srcpad, gst_event_new_caps (caps));
}

static gboolean
choose_canvas (GstActOverlay *self)
{
  g_autoptr (GstCaps) possible = gst_caps_from_string (VIDEO_CAPS);
  gst_caps_set_simple (possible, "framerate", GST_TYPE_FRACTION_RANGE, 1, G_MAXINT, G_MAXINT, 1,
                       NULL);
  g_autoptr (GstCaps) caps = gst_pad_peer_query_caps (self->parent.srcpad, possible);
  if (gst_caps_is_empty (caps))
    return FALSE;

  caps = gst_caps_make_writable (gst_caps_truncate (caps));
  GstStructure *wish = gst_caps_get_structure (caps, 0);
  gst_structure_fixate_field_nearest_int (wish, "width", CANVAS_WIDTH);
  gst_structure_fixate_field_nearest_int (wish, "height", CANVAS_HEIGHT);
  gst_structure_fixate_field_nearest_fraction (wish, "framerate", CANVAS_RATE, 1);
  gst_structure_fixate_field_string (wish, "format", "I420");
  if (gst_structure_has_field (wish, "pixel-aspect-ratio"))
    gst_structure_fixate_field_nearest_fraction (wish, "pixel-aspect-ratio", 1, 1);
  caps = gst_caps_fixate (caps);
  count_pictures_afresh (self);
  return set_format (self, caps);
}

/* Drawing */

/* Takes the writable @buffer, draws on it and sends it on. */
static GstFlowReturn
draw (GstActOverlay *self, GstBuffer *buffer, gint64 ahead)
{
  GstVideoFrame frame;
  ActPlane planes[ACT_MAX_CHANNELS];

  if (!gst_video_frame_map (&frame, &self->info, buffer,
                            GST_MAP_READWRITE | GST_VIDEO_FRAME_MAP_FLAG_NO_REF)) {
    g_autoptr (GError) error =
        g_error_new (ACT_ERROR, ACT_ERROR_INPUT, "a video frame cannot be drawn on");
    gst_buffer_unref (buffer);
    return gst_act_element_fail (&self->parent, error);
  }
  for (guint i = 0; i < GST_VIDEO_FRAME_N_PLANES (&frame); i++)
    planes[i] = (ActPlane){ frame.data[i], frame.info.stride[i] };

  GST_OBJECT_LOCK (self);
  act_overlay_draw (self->overlay, &self->settings, ahead, planes);
  self->stats = act_overlay_get_stats (self->overlay);
  GST_OBJECT_UNLOCK (self);
  gst_video_frame_unmap (&frame);
  return gst_pad_push (self->parent.srcpad, buffer);
}

/* Sends the pictures of the canvas that come before the input's running @time. */
static GstFlowReturn
draw_until (GstActOverlay *self, GstClockTime time)
{
  GstFlowReturn flow = GST_FLOW_OK;

  for (; flow == GST_FLOW_OK && next_due (self) < time; self->pictures++) {
    GstBuffer *buffer = gst_buffer_new_allocate (NULL, self->info.size, NULL);
    GstClockTime begin = time_of_picture (self, self->pictures);
    gst_buffer_memset (buffer, 0, 0, self->info.size);
    GST_BUFFER_PTS (buffer) = self->first_pts + begin;
    GST_BUFFER_DURATION (buffer) = time_of_picture (self, self->pictures + 1) - begin;
    flow = draw (self, buffer, GST_CLOCK_DIFF (self->last, next_due (self)));
  }
  return flow;
}

/* Brings the canvas up to the frame of @buffer. Where a leaky queue has dropped frames, because the
 * pictures take too long, their pictures are left out too. */
static GstFlowReturn
advance (GstActOverlay *self, GstBuffer *buffer)
{
  GstClockTime pts = GST_BUFFER_PTS (buffer);
  GstClockTime time = gst_segment_to_running_time (&self->segment, GST_FORMAT_TIME, pts);
  if (!GST_CLOCK_TIME_IS_VALID (time))
    return GST_FLOW_OK;

  if (!GST_CLOCK_TIME_IS_VALID (self->last))
    self->origin = self->first_pts = time;
  else if (time < self->last || (double) (time - self->last) > self->pace * LONGEST_PAUSE)
    self->origin += time - next_due (self);
  while (GST_BUFFER_IS_DISCONT (buffer) && next_due (self) < time)
    self->pictures++;
  GstFlowReturn flow = draw_until (self, time);
  self->last = time;
  return flow;
}

/* Downstream may ask for another canvas at any time. */
static gboolean
is_negotiated (GstActOverlay *self)
{
  GstPad *pad = self->parent.srcpad;

  if (!self->blank || !gst_pad_check_reconfigure (pad) || choose_canvas (self))
    return gst_pad_has_current_caps (pad);
  gst_pad_mark_reconfigure (pad);
  return FALSE;
}

static GstFlowReturn
chain (GstActElement *element, GstBuffer *input)
{
  GstActOverlay *self = (GstActOverlay *) element;
  g_autoptr (GstBuffer) buffer = input;
  GstActMeta *meta = gst_act_element_get_new_meta (element, buffer);
  if (element->failed)
    return GST_FLOW_EOS;
  if (!is_negotiated (self))
    return GST_PAD_IS_FLUSHING (element->srcpad) ? GST_FLOW_FLUSHING : GST_FLOW_NOT_NEGOTIATED;

  GstFlowReturn flow = self->blank && meta ? advance (self, buffer) : GST_FLOW_OK;
  if (meta)
    act_overlay_update (self->overlay, meta->frame);
  return self->blank ? flow : draw (self, gst_buffer_make_writable (g_steal_pointer (&buffer)), 0);
}

/* Events and queries */

/* The canvas is a stream of its own, in running time. Returns: the segment to send on */
static GstEvent *
begin_canvas (GstActOverlay *self, GstEvent *event)
{
  GstSegment segment;

  gst_event_copy_segment (event, &self->segment);
  gst_event_unref (event);
  gst_segment_init (&segment, GST_FORMAT_TIME);
  return gst_event_new_segment (&segment);
}

static gboolean
take_caps (GstActOverlay *self, GstEvent *event)
{
  GstCaps *caps;

  gst_event_parse_caps (event, &caps);
  GST_OBJECT_LOCK (self);
  self->blank = gst_structure_has_name (gst_caps_get_structure (caps, 0), GST_ACT_STATES_CAPS);
  GST_OBJECT_UNLOCK (self);
  gboolean done = self->blank ? choose_canvas (self) : set_format (self, caps);
  gst_event_unref (event);
  return done;
}

static gboolean
sink_event (GstActElement *element, GstEvent *event)
{
  GstActOverlay *self = (GstActOverlay *) element;
  GstEventType type = GST_EVENT_TYPE (event);

  if (type == GST_EVENT_CAPS)
    return take_caps (self, event);
  if (gst_act_event_get_frame (event))
    act_overlay_note_events (self->overlay, gst_act_event_get_frame (event));
  else if (gst_act_event_get_calibration (event))
    act_overlay_set_calibration (self->overlay, gst_act_event_get_calibration (event));
  else if (type == GST_EVENT_SEGMENT && self->blank)
    event = begin_canvas (self, event);
  else if (type == GST_EVENT_EOS && GST_CLOCK_TIME_IS_VALID (self->last))
    draw_until (self, self->last + 1);
  else if (type == GST_EVENT_FLUSH_STOP)
    rewind_canvas (self);
  return gst_pad_event_default (element->sinkpad, GST_OBJECT (self), event);
}

/* Video must suit downstream as it is. States always do. */
static gboolean
sink_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstCaps *filter;

  if (GST_QUERY_TYPE (query) != GST_QUERY_CAPS)
    return gst_pad_query_default (pad, parent, query);
  g_autoptr (GstCaps) video = gst_caps_from_string (VIDEO_CAPS);
  g_autoptr (GstCaps) caps = gst_pad_peer_query_caps (((GstActElement *) parent)->srcpad, video);
  caps = gst_caps_merge (caps, gst_caps_from_string (GST_ACT_STATES_CAPS));
  gst_query_parse_caps (query, &filter);
  g_autoptr (GstCaps) result =
      gst_caps_intersect_full (filter ? filter : caps, caps, GST_CAPS_INTERSECT_FIRST);
  gst_query_set_caps_result (query, result);
  return TRUE;
}

static gboolean
source_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  gboolean answered = gst_pad_query_default (pad, parent, query), live;
  GstClockTime least, most;

  GST_OBJECT_LOCK (parent);
  gboolean blank = ((GstActOverlay *) parent)->blank;
  GST_OBJECT_UNLOCK (parent);
  if (answered && blank && GST_QUERY_TYPE (query) == GST_QUERY_LATENCY) {
    gst_query_parse_latency (query, &live, &least, &most);
    gst_query_set_latency (query, live, least + CANVAS_LATENCY, GST_CLOCK_TIME_NONE);
  }
  return answered;
}

static void
fill_stats (GstElement *element, GstStructure *out)
{
  ActOverlayStats stats = ((GstActOverlay *) element)->stats;
  gst_act_set_counts (out, "pictures", stats.pictures, "backdrops", stats.backdrops, NULL);
}

static void
bind_properties (GstActOverlayClass *klass)
{
  static const GFlagsValue LAYERS[] = {
    { ACT_SHOW_ACTIVITIES, "The learned activities", "activities" },
    { ACT_SHOW_OBJECTS, "Each object's box or marker", "objects" },
    { ACT_SHOW_TRAILS, "The way it came", "trails" },
    { ACT_SHOW_LABELS, "Its id, and its activity or warning", "labels" },
    { ACT_SHOW_PREDICTIONS, "Its predicted path and uncertainty", "predictions" },
    { 0 },
  };

  gst_act_bind (klass, offsetof (GstActOverlay, settings.show),
                g_param_spec_flags ("show", "Show", "What to draw, joined by +",
                                    g_flags_register_static ("GstActOverlayShow", LAYERS),
                                    ACT_SHOW_ALL, GST_ACT_ANY_TIME));
  gst_act_bind (klass, offsetof (GstActOverlay, settings.flip_y),
                g_param_spec_boolean ("flip-y", "Flip y",
                                      "On the canvas, draw y growing downwards, as in an image",
                                      FALSE, GST_ACT_ANY_TIME));
  gst_act_bind (klass, offsetof (GstActOverlay, speed),
                g_param_spec_double ("speed", "Speed",
                                     "On the canvas, seconds of data in each second of video", 1e-3,
                                     1e6, 1, GST_ACT_AT_START));
  gst_act_bind_stats (klass, fill_stats,
                      "Counts of pictures, and of the times that the activities were drawn afresh");
}

static void
gst_act_overlay_class_init (GstActOverlayClass *klass)
{
  klass->start = start;
  klass->stop = stop;
  klass->chain = chain;
  klass->sink_event = sink_event;
  bind_properties (klass);
  gst_act_add_pad_template (klass, "sink", VIDEO_CAPS "; " GST_ACT_STATES_CAPS);
  gst_act_add_pad_template (klass, "src", VIDEO_CAPS);
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Activity overlay", "Filter/Editor/Video",
      "Draws activities, objects and predictions on video or on a blank canvas", GST_ACT_AUTHOR);
}

static void
gst_act_overlay_init (GstActOverlay *self)
{
  gst_pad_set_query_function (self->parent.sinkpad, sink_query);
  gst_pad_set_query_function (self->parent.srcpad, source_query);
  GST_PAD_SET_ACCEPT_TEMPLATE (self->parent.sinkpad);
}
