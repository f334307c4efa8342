/* actcamerasrc: video from a camera, which is reconnected whenever it drops.
 *
 *   gst-launch-1.0 -q actcamerasrc uri=v4l2:///dev/video0 ! videoconvert ! acttrack \
 *     ! actenc ! fdsink
 *
 * Each connection is a pipeline of its own, so that its errors and its end stop nothing else. */
#include "core/base/error.h"
#include "elements/element.h"
#include "elements/elements.h"
#include <gst/base/gstpushsrc.h>

/* When the stream cannot keep up, the oldest frames are dropped. */
#define CONNECTION                                                                                 \
  "uridecodebin name=decoder ! video/x-raw "                                                       \
  "! appsink name=sink max-buffers=8 drop=true enable-last-sample=false"

#define DEFAULT_TIMEOUT 5

/* The first frame may take this much longer: RTSP tries UDP for 5 s before it turns to TCP, and
 * then there is a key frame to wait for. */
#define CONNECTING (15 * G_TIME_SPAN_SECOND)

#define RETRY_INTERVAL G_TIME_SPAN_SECOND
#define POLL_INTERVAL (50 * GST_MSECOND)

/* How long RTSP waits for late packets, and how long sinks are asked to wait for late frames. */
#define JITTER_MS 300

typedef struct {
  GstPushSrc parent;
  char *uri;
  double timeout;
  guint64 frames, connections, failures; /* under the object lock */
  gboolean connected;                    /* likewise: frames are coming */

  char *address; /* `uri` and `timeout`, as they were at start */
  GTimeSpan patience;
  GstElement *connection, *sink; /* %NULL between attempts */
  gint64 deadline;               /* monotonic: of the next frame, or for the next attempt */
  gboolean warned;               /* of this outage */
  GstClockTimeDiff offset;       /* from the connection's timestamps to the running time */
  GstClockTime last_pts;
  gint flushing;
} GstActCameraSrc;

typedef GstPushSrcClass GstActCameraSrcClass;

G_DEFINE_FINAL_TYPE (GstActCameraSrc, gst_act_camera_src, GST_TYPE_PUSH_SRC)

static void
set_up_source (GstElement *decoder, GObject *source, gpointer unused)
{
  if (g_str_equal (G_OBJECT_TYPE_NAME (source), "GstRTSPSrc"))
    g_object_set (source, "latency", JITTER_MS, "add-reference-timestamp-meta", TRUE, NULL);
}

static gboolean
open_connection (GstActCameraSrc *self, GError **error)
{
  self->connection = gst_parse_launch_full (CONNECTION, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
  if (!self->connection)
    return FALSE;

  g_autoptr (GstElement) decoder = gst_bin_get_by_name (GST_BIN (self->connection), "decoder");
  self->sink = gst_bin_get_by_name (GST_BIN (self->connection), "sink");
  self->deadline = g_get_monotonic_time () + CONNECTING + self->patience;
  g_object_set (decoder, "uri", self->address, NULL);
  g_signal_connect (decoder, "source-setup", G_CALLBACK (set_up_source), NULL);
  gst_element_set_state (self->connection, GST_STATE_PLAYING);
  return TRUE;
}

static void
close_connection (GstActCameraSrc *self)
{
  if (self->connection)
    gst_element_set_state (self->connection, GST_STATE_NULL);
  gst_clear_object (&self->sink);
  gst_clear_object (&self->connection);
  GST_OBJECT_LOCK (self);
  self->connected = FALSE;
  GST_OBJECT_UNLOCK (self);
}

/* Returns: (transfer full) (nullable): why the connection is of no more use. It leaves out the
 * address, any part of which may hold a password. */
static char *
find_fault (GstActCameraSrc *self)
{
  g_autoptr (GstMessage) message = gst_bus_pop_filtered (GST_ELEMENT_BUS (self->connection),
                                                         GST_MESSAGE_ERROR | GST_MESSAGE_EOS);
  if (!message)
    return g_get_monotonic_time () > self->deadline ? g_strdup ("No frames are coming.") : NULL;
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS)
    return g_strdup ("The stream has ended.");

  g_autoptr (GError) error = NULL;
  gst_message_parse_error (message, &error, NULL);
  return gst_error_get_message (error->domain, error->code);
}

static void
drop_connection (GstActCameraSrc *self, const char *fault)
{
  if (self->connected) {
    GstEvent *gap = gst_event_new_gap (self->last_pts, GST_CLOCK_TIME_NONE);
    gst_event_set_gap_flags (gap, GST_GAP_FLAG_MISSING_DATA);
    gst_pad_push_event (GST_BASE_SRC_PAD (self), gap);
  }
  if (!self->warned)
    GST_ELEMENT_WARNING (self, RESOURCE, READ,
                         ("The camera is down, and is tried again every second: %s", fault),
                         (NULL));
  self->warned = TRUE;
  close_connection (self);
  self->deadline = g_get_monotonic_time () + RETRY_INTERVAL;
  GST_OBJECT_LOCK (self);
  self->failures++;
  GST_OBJECT_UNLOCK (self);
}

/* Returns: (transfer full) (nullable): a frame, if one comes within a moment */
static GstSample *
poll_camera (GstActCameraSrc *self, GError **error)
{
  GstSample *sample = NULL;

  if (!self->connection) {
    if (g_get_monotonic_time () < self->deadline)
      g_usleep (GST_TIME_AS_USECONDS (POLL_INTERVAL));
    else
      open_connection (self, error);
    return NULL;
  }
  g_signal_emit_by_name (self->sink, "try-pull-sample", POLL_INTERVAL, &sample);
  if (sample)
    self->deadline = g_get_monotonic_time () + self->patience;

  g_autofree char *fault = find_fault (self);
  if (!fault)
    return sample;
  g_clear_pointer (&sample, gst_sample_unref);
  drop_connection (self, fault);
  return NULL;
}

/* Moves a frame from the running time of its connection to ours, however late it was decoded. */
static void
stamp (GstActCameraSrc *self, GstBuffer *buffer, const GstSegment *segment)
{
  GstClockTime ours = gst_element_get_current_running_time (GST_ELEMENT (self));
  GstClockTime theirs = gst_element_get_current_running_time (self->connection);
  GstClockTime pts =
      gst_segment_to_running_time (segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer));

  if (!GST_CLOCK_TIME_IS_VALID (ours))
    ours = self->last_pts;
  if (!self->connected)
    self->offset = GST_CLOCK_DIFF (GST_CLOCK_TIME_IS_VALID (theirs) ? theirs : pts, ours);
  pts = GST_CLOCK_TIME_IS_VALID (pts)
            ? (GstClockTime) MAX ((GstClockTimeDiff) pts + self->offset, 0)
            : ours;
  GST_BUFFER_PTS (buffer) = self->last_pts = MAX (pts, self->last_pts + GST_MSECOND);
  GST_BUFFER_DTS (buffer) = GST_CLOCK_TIME_NONE;
}

static GstFlowReturn
create (GstPushSrc *source, GstBuffer **buffer)
{
  GstActCameraSrc *self = (GstActCameraSrc *) source;
  g_autoptr (GstSample) sample = NULL;
  g_autoptr (GError) error = NULL;

  while (!sample && !error && !g_atomic_int_get (&self->flushing))
    sample = poll_camera (self, &error);
  if (error)
    gst_act_post (self, GST_MESSAGE_ERROR, error);
  if (!sample)
    return error ? GST_FLOW_ERROR : GST_FLOW_FLUSHING;
  if (!gst_base_src_set_caps (GST_BASE_SRC (self), gst_sample_get_caps (sample)))
    return GST_FLOW_NOT_NEGOTIATED;

  *buffer = gst_buffer_copy (gst_sample_get_buffer (sample));
  stamp (self, *buffer, gst_sample_get_segment (sample));
  GST_OBJECT_LOCK (self);
  self->frames++;
  self->connections += !self->connected;
  self->connected = TRUE;
  GST_OBJECT_UNLOCK (self);
  self->warned = FALSE;
  return GST_FLOW_OK;
}

/* The caps are the camera's, and come with its frames. */
static gboolean
negotiate (GstBaseSrc *source)
{
  return TRUE;
}

static gboolean
query (GstBaseSrc *source, GstQuery *question)
{
  if (GST_QUERY_TYPE (question) != GST_QUERY_LATENCY)
    return GST_BASE_SRC_CLASS (gst_act_camera_src_parent_class)->query (source, question);
  gst_query_set_latency (question, TRUE, JITTER_MS * GST_MSECOND, GST_CLOCK_TIME_NONE);
  return TRUE;
}

static gboolean
unlock (GstBaseSrc *source)
{
  g_atomic_int_set (&((GstActCameraSrc *) source)->flushing, TRUE);
  return TRUE;
}

static gboolean
unlock_stop (GstBaseSrc *source)
{
  g_atomic_int_set (&((GstActCameraSrc *) source)->flushing, FALSE);
  return TRUE;
}

static gboolean
is_supported (const char *uri)
{
  g_autofree char *scheme = uri && gst_uri_is_valid (uri) ? gst_uri_get_protocol (uri) : NULL;
  return scheme && gst_uri_protocol_is_supported (GST_URI_SRC, scheme);
}

static gboolean
start (GstBaseSrc *source)
{
  GstActCameraSrc *self = (GstActCameraSrc *) source;

  GST_OBJECT_LOCK (self);
  self->frames = self->connections = self->failures = self->last_pts = 0;
  g_free (self->address);
  self->address = g_strdup (self->uri);
  self->patience = (GTimeSpan) (self->timeout * G_TIME_SPAN_SECOND);
  GST_OBJECT_UNLOCK (self);
  self->deadline = 0;
  self->warned = FALSE;
  if (is_supported (self->address))
    return TRUE;

  g_autoptr (GError) error = g_error_new (
      ACT_ERROR, ACT_ERROR_SETTING,
      "uri must be an address that an installed plugin reads, such as rtsp://HOST/PATH or "
      "v4l2:///dev/video0; both need GStreamer's good plugins");
  gst_act_post (self, GST_MESSAGE_ERROR, error);
  return FALSE;
}

static gboolean
stop (GstBaseSrc *source)
{
  close_connection ((GstActCameraSrc *) source);
  return TRUE;
}

static void
fill_stats (GstElement *element, GstStructure *out)
{
  GstActCameraSrc *self = (GstActCameraSrc *) element;
  gst_act_set_counts (out, "frames", self->frames, "connections", self->connections, "failures",
                      self->failures, NULL);
  gst_structure_set (out, "connected", G_TYPE_BOOLEAN, self->connected, NULL);
}

static void
finalize (GObject *object)
{
  gst_act_clear_bound (object);
  g_free (((GstActCameraSrc *) object)->address);
  G_OBJECT_CLASS (gst_act_camera_src_parent_class)->finalize (object);
}

static void
gst_act_camera_src_class_init (GstActCameraSrcClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  klass->parent_class.start = start;
  klass->parent_class.stop = stop;
  klass->parent_class.negotiate = negotiate;
  klass->parent_class.query = query;
  klass->parent_class.unlock = unlock;
  klass->parent_class.unlock_stop = unlock_stop;
  klass->create = create;
  gst_act_bind (klass, offsetof (GstActCameraSrc, uri),
                g_param_spec_string ("uri", "URI",
                                     "The camera, such as rtsp://HOST/PATH or v4l2:///dev/video0",
                                     NULL, GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActCameraSrc, timeout),
                g_param_spec_double ("timeout", "Timeout",
                                     "Seconds without a frame after which to connect again", 0.1,
                                     G_MAXINT32, DEFAULT_TIMEOUT, GST_ACT_AT_START));
  gst_act_bind_stats (klass, fill_stats,
                      "Counts of frames, of connections that gave some and of failures, and "
                      "whether frames are coming");
  gst_act_add_pad_template (klass, "src", "video/x-raw");
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Reconnecting camera", "Source/Video",
      "Reads a camera, and reconnects whenever it drops", GST_ACT_AUTHOR);
}

static void
gst_act_camera_src_init (GstActCameraSrc *self)
{
  gst_base_src_set_format (GST_BASE_SRC (self), GST_FORMAT_TIME);
  gst_base_src_set_live (GST_BASE_SRC (self), TRUE);
}
