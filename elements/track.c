/* acttrack: video to states, from upstream tracks, from upstream boxes, or by detecting motion.
 *
 *   gst-launch-1.0 -q filesrc location=street.mp4 ! decodebin ! videoconvert ! acttrack \
 *     ! actenc types=state ! fdsink */
#include "core/base/error.h"
#include "core/vision/associator.h"
#include "core/vision/motion.h"
#include "elements/deliver.h"
#include "elements/element.h"
#include "elements/elements.h"
#include "elements/regions.h"
#include <gst/video/video.h>

/* Those whose luma, or red, green and blue, each have their upper eight bits in a byte. */
#define CAPS                                                                                       \
  "video/x-raw(ANY), width=[1,65536], height=[1,65536], "                                          \
  "format={I420,YV12,NV12,NV21,NV16,NV61,NV24,Y41B,Y42B,Y444,A420,YUY2,UYVY,YVYU,AYUV,GRAY8,"      \
  "GRAY16_LE,P010_10LE,RGB,BGR,RGBx,BGRx,xRGB,xBGR,RGBA,BGRA,ARGB,ABGR}"

/* A step back in time of less than this is jitter, and not a clock reset. */
#define MAX_JITTER GST_SECOND

/* Above this frame rate, the tracker's own time-out would be shorter than an object may hide. */
#define FAST_RATE 20
#define FAST_TIMEOUT 3.2

#define DEFAULT_PARKED 180
#define MAX_CELL 64
#define ID_SIZE sizeof "18446744073709551615"

/* Each is preferred to those before it. */
typedef enum {
  INPUT_AUTO,
  INPUT_MOTION,
  INPUT_BOXES,
  INPUT_TRACKS,
} Input;

static const GEnumValue INPUTS[] = {
  { INPUT_AUTO, "The best that the video has carried so far", "auto" },
  { INPUT_MOTION, "Detect motion, and ignore any meta", "motion" },
  { INPUT_BOXES, "Associate upstream boxes, and ignore any ids", "boxes" },
  { INPUT_TRACKS, "Take upstream tracks", "tracks" },
  { 0 },
};

typedef struct {
  Input input;
  char *source;
  ActAnchor anchor;
  double timeout, parked;
  guint cell;
} Settings;

typedef struct {
  GstActElement parent;
  Settings properties; /* under the object lock */
  Settings settings;   /* as they were at start; the source is interned */

  GstVideoInfo info;
  GstSegment segment;
  ActSpace space; /* of the first caps, to which later sizes are scaled */
  ActTracker *tracker;
  ActAssociator *associator;
  ActMotionDetector *motion;
  GArray *detections;
  gint64 time; /* of the last frame taken, or -1 */

  struct {
    Input input;
    guint64 frames, skipped, boxes, untracked, tracks, wild;
  } stats; /* under the object lock */
} GstActTrack;

typedef GstActElementClass GstActTrackClass;

G_DEFINE_FINAL_TYPE (GstActTrack, gst_act_track, GST_ACT_TYPE_ELEMENT)

static gboolean
start (GstActElement *element, GError **error)
{
  GstActTrack *self = (GstActTrack *) element;
  self->settings = self->properties;
  self->settings.source = (char *) g_intern_string (self->properties.source);
  self->associator = act_associator_new ();
  self->motion = act_motion_detector_new (self->settings.cell, self->settings.parked);
  self->detections = g_array_new (FALSE, FALSE, sizeof (ActDetection));
  self->time = -1;
  self->stats = (typeof (self->stats)){ MAX (self->settings.input, INPUT_MOTION) };
  gst_segment_init (&self->segment, GST_FORMAT_TIME);
  return TRUE;
}

static gboolean
stop (GstActElement *element, GError **error)
{
  GstActTrack *self = (GstActTrack *) element;
  g_clear_pointer (&self->tracker, act_tracker_free);
  g_clear_pointer (&self->associator, act_associator_free);
  g_clear_pointer (&self->motion, act_motion_detector_free);
  g_clear_pointer (&self->detections, g_array_unref);
  return TRUE;
}

static gboolean
set_caps (GstActTrack *self, GstEvent *event)
{
  GstVideoInfo *info = &self->info;
  GstCaps *caps;

  gst_event_parse_caps (event, &caps);
  if (!gst_video_info_from_caps (info, caps))
    return FALSE;
  if (self->tracker)
    return TRUE;
  self->space = (ActSpace){ ACT_SPACE_IMAGE, 2, .width = info->width, .height = info->height };
  g_autoptr (ActSpace) space = act_space_new (&self->space);
  gboolean fast = info->fps_n > (gint64) FAST_RATE * info->fps_d;
  double timeout = self->settings.timeout == 0 && fast ? FAST_TIMEOUT : self->settings.timeout;
  self->tracker = act_tracker_new (space, FALSE, timeout);
  act_tracker_set_source (self->tracker, self->settings.source);
  return TRUE;
}

static ActImage
borrow_image (const GstVideoFrame *frame)
{
  const GstVideoFormatInfo *format = frame->info.finfo;
  ActImage image = { frame->data[0], frame->info.width, frame->info.height, frame->info.stride[0],
                     format->pixel_stride[0] };

  for (guint i = 0; i < G_N_ELEMENTS (image.offsets); i++)
    image.offsets[i] = (int) format->poffset[GST_VIDEO_FORMAT_INFO_IS_RGB (format) ? i : 0]
                       + (format->depth[0] > 8);
  return image;
}

static gboolean
detect_motion (GstActTrack *self, GstBuffer *buffer, GError **error)
{
  GstVideoFrame frame;

  if (!gst_video_frame_map (&frame, &self->info, buffer, GST_MAP_READ)) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT,
                 "a frame is too short for its caps, or is not in readable memory");
    return FALSE;
  }
  ActImage image = borrow_image (&frame);
  act_motion_detector_step (self->motion, self->time, &image, self->detections);
  gst_video_frame_unmap (&frame);
  return TRUE;
}

/* Frames with nothing in them have no meta, so a better input is kept once it has been seen. */
static Input
choose_input (GstActTrack *self)
{
  Input input = self->stats.input;

  for (guint i = 0; self->settings.input == INPUT_AUTO && i < self->detections->len; i++)
    input = MAX (input, g_array_index (self->detections, ActDetection, i).has_id ? INPUT_TRACKS
                                                                                 : INPUT_BOXES);
  if (input != self->stats.input && act_tracker_get_stats (self->tracker).open > 0)
    act_tracker_finish (self->tracker, ACT_END_INTERRUPTED);
  return input;
}

/* Returns: how many of the detections have an id, and so are in @observations */
static guint
observe (const GstActTrack *self, ActObservation *observations, char (*ids)[ID_SIZE])
{
  float x = (float) self->space.width / (float) self->info.width,
        y = (float) self->space.height / (float) self->info.height;
  guint n = 0;

  for (guint i = 0; i < self->detections->len; i++) {
    const ActDetection *detection = &g_array_index (self->detections, ActDetection, i);
    if (!detection->has_id)
      continue;
    g_snprintf (ids[n], ID_SIZE, "%" G_GUINT64_FORMAT, detection->id);
    observations[n] = (ActObservation){ .id = ids[n], .class_name = detection->class_name };
    act_observation_set_box (&observations[n++], act_box_scale (detection->box, x, y),
                             self->settings.anchor);
  }
  return n;
}

static gboolean
track (GstActTrack *self, GstBuffer *buffer, GError **error)
{
  GArray *detections = g_array_set_size (self->detections, 0);

  if (self->settings.input != INPUT_MOTION)
    gst_act_regions_read (buffer, detections);
  Input input = choose_input (self);
  if (input == INPUT_MOTION && !detect_motion (self, buffer, error))
    return FALSE;
  if (input == INPUT_BOXES)
    act_associator_step (self->associator, self->time, (ActDetection *) (gpointer) detections->data,
                         detections->len);

  g_autofree ActObservation *observations = g_new (ActObservation, detections->len);
  g_autofree char (*ids)[ID_SIZE] = g_malloc_n (detections->len, ID_SIZE);
  guint n = observe (self, observations, ids);
  gboolean taken = gst_act_deliver (self->parent.srcpad, self->tracker, buffer, self->time,
                                    observations, n, error);

  GST_OBJECT_LOCK (self);
  self->stats.input = input;
  self->stats.frames++;
  self->stats.boxes += detections->len;
  self->stats.untracked += detections->len - n;
  self->stats.tracks = act_tracker_get_stats (self->tracker).tracks;
  self->stats.wild = act_tracker_get_stats (self->tracker).wild;
  GST_OBJECT_UNLOCK (self);
  return taken;
}

/* Returns: whether @buffer shows a new instant, whose time is then taken */
static gboolean
take_time (GstActTrack *self, GstBuffer *buffer)
{
  GstClockTime time =
      self->segment.format == GST_FORMAT_TIME
          ? gst_segment_to_stream_time (&self->segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer))
          : GST_BUFFER_PTS (buffer);
  gint64 utc;

  if (time > G_MAXINT64 || ((gint64) time <= self->time && self->time - (gint64) time < MAX_JITTER))
    return FALSE;
  self->time = (gint64) time;
  if (gst_act_regions_read_utc (buffer, &utc))
    act_tracker_set_utc (self->tracker, utc - self->time);
  return TRUE;
}

static GstFlowReturn
chain (GstActElement *element, GstBuffer *input)
{
  GstActTrack *self = (GstActTrack *) element;
  g_autoptr (GstBuffer) buffer = gst_buffer_make_writable (input);
  g_autoptr (GError) error = NULL;

  if (!self->tracker) {
    g_set_error (&error, ACT_ERROR, ACT_ERROR_INPUT,
                 "the input is not raw video; put decodebin and videoconvert before this element");
  } else if (take_time (self, buffer)) {
    track (self, buffer, &error);
  } else {
    GST_OBJECT_LOCK (self);
    self->stats.skipped++;
    GST_OBJECT_UNLOCK (self);
  }
  return error ? gst_act_element_fail (element, error)
               : gst_pad_push (element->srcpad, g_steal_pointer (&buffer));
}

static gboolean
is_dropout (GstEvent *event)
{
  GstGapFlags flags = 0;
  if (GST_EVENT_TYPE (event) == GST_EVENT_GAP)
    gst_event_parse_gap_flags (event, &flags);
  return (flags & GST_GAP_FLAG_MISSING_DATA) != 0;
}

static gboolean
sink_event (GstActElement *element, GstEvent *event)
{
  GstActTrack *self = (GstActTrack *) element;
  GstEventType type = GST_EVENT_TYPE (event);

  if (type == GST_EVENT_CAPS && !set_caps (self, event)) {
    gst_event_unref (event);
    return FALSE;
  }
  if (type == GST_EVENT_SEGMENT)
    gst_event_copy_segment (event, &self->segment);
  if (self->tracker && type == GST_EVENT_FLUSH_STOP) {
    /* After a seek. The ends go out ahead of the next frame, when there is a segment again. */
    act_tracker_finish (self->tracker, ACT_END_INTERRUPTED);
  } else if (self->tracker && (type == GST_EVENT_EOS || is_dropout (event))) {
    if (type == GST_EVENT_EOS)
      act_tracker_finish (self->tracker, ACT_END_OF_STREAM);
    else
      act_tracker_lose_source (self->tracker);
    gst_act_deliver_events (element->srcpad, self->tracker);
  }
  if (type == GST_EVENT_FLUSH_STOP)
    self->time = -1;
  return gst_pad_event_default (element->sinkpad, GST_OBJECT (self), event);
}

static void
fill_stats (GstElement *element, GstStructure *out)
{
  const GstActTrack *self = (GstActTrack *) element;
  gst_structure_set (out, "input", G_TYPE_STRING, INPUTS[self->stats.input].value_nick, NULL);
  gst_act_set_counts (out, "frames", self->stats.frames, "skipped", self->stats.skipped, "boxes",
                      self->stats.boxes, "untracked", self->stats.untracked, "tracks",
                      self->stats.tracks, "wild", self->stats.wild, NULL);
}

static void
bind_properties (GstActTrackClass *klass)
{
  gst_act_bind (klass, offsetof (GstActTrack, properties.input),
                g_param_spec_enum ("input", "Input", "What to make states of",
                                   g_enum_register_static ("GstActTrackInput", INPUTS), INPUT_AUTO,
                                   GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActTrack, properties.source),
                g_param_spec_string ("source", "Source", "The name of the camera in events", NULL,
                                     GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActTrack, properties.anchor), gst_act_anchor_spec_new ());
  gst_act_bind (
      klass, offsetof (GstActTrack, properties.timeout),
      g_param_spec_double (
          "timeout", "Time-out",
          "Seconds unseen after which a track is lost (0: 3.2 s or 64 frames, whichever is longer)",
          0, G_MAXFLOAT, 0, GST_ACT_AT_START));
  gst_act_bind (
      klass, offsetof (GstActTrack, properties.parked),
      g_param_spec_double (
          "parked", "Parked",
          "Seconds of standing still after which motion detection takes an object for background",
          0, G_MAXFLOAT, DEFAULT_PARKED, GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActTrack, properties.cell),
                g_param_spec_uint ("cell", "Cell",
                                   "Pixels along a side of the cells in which motion is detected "
                                   "(0: so that there are at most 480 x 270)",
                                   0, MAX_CELL, 0, GST_ACT_AT_START));
  gst_act_bind_stats (klass, fill_stats,
                      "The input in use, and counts of frames, boxes, tracks and wild fixes");
}

static void
gst_act_track_class_init (GstActTrackClass *klass)
{
  klass->start = start;
  klass->stop = stop;
  klass->chain = chain;
  klass->sink_event = sink_event;
  bind_properties (klass);
  gst_act_add_pad_template (klass, "sink", CAPS);
  gst_act_add_pad_template (klass, "src", CAPS);
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Video tracker", "Filter/Analyzer/Video",
      "Makes states of the tracks, boxes or motion in a video", GST_ACT_AUTHOR);
}

static void
gst_act_track_init (GstActTrack *self)
{
  GST_PAD_SET_PROXY_CAPS (self->parent.sinkpad);
  GST_PAD_SET_PROXY_CAPS (self->parent.srcpad);
  GST_PAD_SET_PROXY_ALLOCATION (self->parent.sinkpad);
}
