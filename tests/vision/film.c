#include "tests/vision/film.h"

typedef struct {
  FilmFunc make;
  gpointer data;
  guint number;
} Reel;

static void
feed (GstElement *source, guint size, Reel *reel)
{
  g_autoptr (GstBuffer) buffer = reel->make (reel->number, reel->data);
  GstFlowReturn flow;

  if (!buffer) {
    g_signal_emit_by_name (source, "end-of-stream", &flow);
    return;
  }
  if (!GST_BUFFER_PTS_IS_VALID (buffer))
    GST_BUFFER_PTS (buffer) = reel->number * GST_SECOND / FILM_FPS;
  GST_BUFFER_DURATION (buffer) = GST_SECOND / FILM_FPS;
  reel->number++;

  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  g_autoptr (GstCaps) caps = gst_caps_new_simple (
      "video/x-raw", "format", G_TYPE_STRING, gst_video_format_to_string (meta->format), "width",
      G_TYPE_INT, meta->width, "height", G_TYPE_INT, meta->height, "framerate", GST_TYPE_FRACTION,
      FILM_FPS, 1, NULL);
  g_autoptr (GstSample) sample = gst_sample_new (buffer, caps, NULL, NULL);
  g_signal_emit_by_name (source, "push-sample", sample, &flow);
}

ActTestRun *
film_play (ActTestRun *run, FilmFunc make, gpointer data)
{
  Reel reel = { make, data };

  g_signal_connect (act_test_element (run, "in"), "need-data", G_CALLBACK (feed), &reel);
  return act_test_succeeded (act_test_play (run));
}

GstBuffer *
film_blank (int width, int height)
{
  static guint8 black[1920 * 1080];
  GstBuffer *buffer = gst_buffer_new_wrapped_full (GST_MEMORY_FLAG_READONLY, black, sizeof black, 0,
                                                   (gsize) width * height, NULL, NULL);

  gst_buffer_add_video_meta (buffer, 0, GST_VIDEO_FORMAT_GRAY8, width, height);
  return buffer;
}

GstBuffer *
film_copy (ActImage image)
{
  GstBuffer *buffer = gst_buffer_new_memdup (image.data, (gsize) image.stride * image.height);

  gst_buffer_add_video_meta_full (buffer, 0, GST_VIDEO_FORMAT_GRAY8, image.width, image.height, 1,
                                  (gsize[GST_VIDEO_MAX_PLANES]){ 0 },
                                  (int[GST_VIDEO_MAX_PLANES]){ image.stride });
  return buffer;
}

void
film_add_region (GstBuffer *buffer, ActBox box, int id)
{
  GstVideoRegionOfInterestMeta *region = gst_buffer_add_video_region_of_interest_meta (
      buffer, "car", (guint) box.left, (guint) box.top, (guint) box.width, (guint) box.height);

  region->id = (int) gst_util_seqnum_next ();
  if (id)
    gst_video_region_of_interest_meta_add_param (
        region, gst_structure_new ("object_id", "id", G_TYPE_INT, id, NULL));
}

double
film_get_number (GPtrArray *events, guint event, const char *name, guint index)
{
  g_assert_cmpuint (event, <, events->len);
  return json_array_get_double_element (json_object_get_array_member (events->pdata[event], name),
                                        index);
}
