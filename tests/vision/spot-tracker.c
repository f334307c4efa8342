/* spottrack: follows the bright spot in a grey video. It is an example of a tracker element that is
 * built outside this tree; see docs/writing-a-tracker.md. */
#include "elements/deliver.h"
#include <gst/base/gstbasetransform.h>
#include <gst/video/video.h>

#define PACKAGE "spottrack"
#define CAPS GST_STATIC_CAPS (GST_VIDEO_CAPS_MAKE ("GRAY8"))
#define BRIGHT 128

G_DECLARE_FINAL_TYPE (SpotTrack, spot_track, SPOT, TRACK, GstBaseTransform)

struct _SpotTrack {
  GstBaseTransform parent;
  GstVideoInfo info;
  ActTracker *tracker;
};

G_DEFINE_FINAL_TYPE (SpotTrack, spot_track, GST_TYPE_BASE_TRANSFORM)

/* It keeps to the first size. */
static gboolean
set_caps (GstBaseTransform *base, GstCaps *in, GstCaps *out)
{
  SpotTrack *self = SPOT_TRACK (base);
  if (self->tracker || !gst_video_info_from_caps (&self->info, in))
    return FALSE;

  g_autoptr (ActSpace) space = act_space_new (&(ActSpace){
      .kind = ACT_SPACE_IMAGE, .axes = 2, .width = self->info.width, .height = self->info.height });
  self->tracker = act_tracker_new (space, FALSE, 0);
  return TRUE;
}

/* Sets the position and covariance of @spot to those of the bright pixels.
 *
 * Returns: whether there are any */
static gboolean
find_spot (const GstVideoFrame *frame, ActObservation *spot)
{
  double n = 0, sum[2] = { 0 }, products[2][2] = { 0 };

  for (int y = 0; y < frame->info.height; y++)
    for (int x = 0; x < frame->info.width; x++) {
      double at[2] = { x, y },
             bright = ((guint8 *) frame->data[0])[y * frame->info.stride[0] + x] > BRIGHT;
      n += bright;
      for (int i = 0; i < 2; i++) {
        sum[i] += bright * at[i];
        products[i][0] += bright * at[i] * x;
        products[i][1] += bright * at[i] * y;
      }
    }
  for (int i = 0; n > 0 && i < 2; i++) {
    spot->position[i] = sum[i] / n;
    for (int j = 0; j < 2; j++)
      spot->cov[i][j] = (products[i][j] - sum[i] * sum[j] / n) / n;
  }
  return n > 0;
}

static GstFlowReturn
transform_ip (GstBaseTransform *base, GstBuffer *buffer)
{
  SpotTrack *self = SPOT_TRACK (base);
  ActObservation spot = { .id = "spot" };
  g_autoptr (GError) error = NULL;
  GstVideoFrame frame;

  if (!gst_video_frame_map (&frame, &self->info, buffer, GST_MAP_READ))
    return GST_FLOW_ERROR;
  guint n = find_spot (&frame, &spot);
  gst_video_frame_unmap (&frame);
  if (!gst_act_deliver (base->srcpad, self->tracker, buffer, (gint64) GST_BUFFER_PTS (buffer),
                        &spot, n, &error))
    GST_ELEMENT_WARNING (self, STREAM, FAILED, ("%s", error->message), (NULL));
  return GST_FLOW_OK;
}

static gboolean
sink_event (GstBaseTransform *base, GstEvent *event)
{
  ActTracker *tracker = SPOT_TRACK (base)->tracker;

  if (tracker && GST_EVENT_TYPE (event) == GST_EVENT_EOS) {
    act_tracker_finish (tracker, ACT_END_OF_STREAM);
    gst_act_deliver_events (base->srcpad, tracker);
  }
  return GST_BASE_TRANSFORM_CLASS (spot_track_parent_class)->sink_event (base, event);
}

static gboolean
stop (GstBaseTransform *base)
{
  g_clear_pointer (&SPOT_TRACK (base)->tracker, act_tracker_free);
  return TRUE;
}

static void
spot_track_class_init (SpotTrackClass *klass)
{
  static GstStaticPadTemplate sink =
      GST_STATIC_PAD_TEMPLATE ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, CAPS);
  static GstStaticPadTemplate src =
      GST_STATIC_PAD_TEMPLATE ("src", GST_PAD_SRC, GST_PAD_ALWAYS, CAPS);

  gst_element_class_add_static_pad_template (GST_ELEMENT_CLASS (klass), &sink);
  gst_element_class_add_static_pad_template (GST_ELEMENT_CLASS (klass), &src);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Spot tracker",
                                         "Filter/Analyzer/Video", "Follows a bright spot",
                                         "The gst-activity authors");
  klass->parent_class.set_caps = set_caps;
  klass->parent_class.transform_ip = transform_ip;
  klass->parent_class.sink_event = sink_event;
  klass->parent_class.stop = stop;
}

static void
spot_track_init (SpotTrack *self)
{
}

static gboolean
plugin_init (GstPlugin *plugin)
{
  return gst_element_register (plugin, "spottrack", GST_RANK_NONE, spot_track_get_type ());
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, spottrack, "Follows a bright spot",
                   plugin_init, "1", GST_LICENSE_UNKNOWN, PACKAGE, PACKAGE)
