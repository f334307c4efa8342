/* spotter: stands in for a detector. It marks the bright pixels of a frame as a "ball". */
#include <gst/video/gstvideofilter.h>

#define PACKAGE "spotter"
#define BRIGHT 128

typedef GstVideoFilter Spotter;
typedef GstVideoFilterClass SpotterClass;

static GType spotter_get_type (void);
G_DEFINE_TYPE (Spotter, spotter, GST_TYPE_VIDEO_FILTER)

static GstFlowReturn
spot (GstVideoFilter *self, GstVideoFrame *frame)
{
  int left = G_MAXINT, top = G_MAXINT, right = -1, bottom = -1;

  for (int y = 0; y < frame->info.height; y++)
    for (int x = 0; x < frame->info.width; x++)
      if (((guint8 *) frame->data[0])[y * frame->info.stride[0] + x] > BRIGHT) {
        left = MIN (left, x);
        right = MAX (right, x);
        top = MIN (top, y);
        bottom = y;
      }
  if (right >= 0)
    gst_buffer_add_video_region_of_interest_meta (frame->buffer, "ball", left, top,
                                                  right - left + 1, bottom - top + 1);
  return GST_FLOW_OK;
}

static void
spotter_class_init (SpotterClass *klass)
{
  GstElementClass *element = GST_ELEMENT_CLASS (klass);
  g_autoptr (GstCaps) caps = gst_caps_from_string (GST_VIDEO_CAPS_MAKE ("I420"));

  klass->transform_frame_ip = spot;
  gst_element_class_add_pad_template (
      element, gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  gst_element_class_add_pad_template (
      element, gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
  gst_element_class_set_static_metadata (element, "Spotter", "Video", "Marks a ball", PACKAGE);
}

static void
spotter_init (Spotter *self)
{
}

static gboolean
plugin_init (GstPlugin *plugin)
{
  return gst_element_register (plugin, "spotter", GST_RANK_NONE, spotter_get_type ());
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, spotter, "A detector for tests",
                   plugin_init, ACT_VERSION, GST_LICENSE_UNKNOWN, PACKAGE, PACKAGE)
