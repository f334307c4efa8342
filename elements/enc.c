/* actenc: events to text, and to the application.
 *
 *   gst-launch-1.0 -q actsimsrc ! actenc types=state+track-end ! fdsink */
#include "core/io/encoder.h"
#include "elements/element.h"
#include "elements/elements.h"

/* A sink that waits to preroll must hear from us before a queue on another branch of a tee fills,
 * which by default is at 200 buffers or one second. */
#define MAX_SILENT_BUFFERS 64
#define MAX_SILENT_TIME (GST_SECOND / 4)

typedef struct {
  GstActElement parent;
  int format;
  ActEventType types;
  gboolean post_messages;
  guint64 frames, events; /* under the object lock */

  GString *text;
  GstClockTime now;        /* the PTS of the last buffer */
  GstClockTime last_heard; /* of the last buffer or gap that was sent */
  guint silent_buffers;
  GstFlowReturn flow; /* of the last push, which an event cannot return */
} GstActEnc;

typedef GstActElementClass GstActEncClass;

G_DEFINE_FINAL_TYPE (GstActEnc, gst_act_enc, GST_ACT_TYPE_ELEMENT)

static guint event_signal;

static gboolean
start (GstActElement *element, GError **error)
{
  GstActEnc *self = (GstActEnc *) element;
  self->frames = self->events = 0;
  return TRUE;
}

static void
tell_application (GstActEnc *self, gboolean post)
{
  g_auto (GStrv) lines = g_strsplit (self->text->str, "\n", -1);
  for (char **line = lines; **line; line++) {
    g_autofree char *type = act_encoded_event_get_type (*line);
    g_signal_emit (self, event_signal, 0, type, *line);
    if (!post)
      continue;
    GstStructure *structure = gst_structure_new ("activity", "type", G_TYPE_STRING, type, "json",
                                                 G_TYPE_STRING, *line, NULL);
    gst_element_post_message (GST_ELEMENT (self),
                              gst_message_new_element (GST_OBJECT (self), structure));
  }
}

/* Returns: (transfer full) (nullable): the events of @frame, if any are wanted */
static GstBuffer *
encode (GstActEnc *self, const ActFrame *frame, gboolean counts)
{
  g_string_truncate (self->text, 0);
  GST_OBJECT_LOCK (self);
  self->frames += counts;
  self->events += act_encode_frame (frame, self->types, self->text);
  gboolean post = self->post_messages;
  GST_OBJECT_UNLOCK (self);
  if (self->text->len == 0)
    return NULL;

  if (post || g_signal_has_handler_pending (self, event_signal, 0, FALSE))
    tell_application (self, post);
  GstBuffer *buffer = gst_buffer_new_allocate (NULL, self->text->len, NULL);
  gst_buffer_fill (buffer, 0, self->text->str, self->text->len);
  GST_BUFFER_PTS (buffer) = self->last_heard = self->now;
  self->silent_buffers = 0;
  return buffer;
}

static void
note_silence (GstActEnc *self)
{
  if (++self->silent_buffers < MAX_SILENT_BUFFERS && self->now - self->last_heard < MAX_SILENT_TIME)
    return;
  self->last_heard = self->now;
  self->silent_buffers = 0;
  gst_pad_push_event (self->parent.srcpad, gst_event_new_gap (self->now, GST_CLOCK_TIME_NONE));
}

static GstFlowReturn
chain (GstActElement *element, GstBuffer *buffer)
{
  GstActEnc *self = (GstActEnc *) element;
  if (GST_BUFFER_PTS_IS_VALID (buffer))
    self->now = GST_BUFFER_PTS (buffer);
  GstActMeta *meta = gst_act_element_get_new_meta (element, buffer);
  GstBuffer *text = meta ? encode (self, meta->frame, TRUE) : NULL;
  gst_buffer_unref (buffer);
  if (text)
    self->flow = gst_pad_push (element->srcpad, text);
  else
    note_silence (self);
  return self->flow;
}

static void
begin_segment (GstActEnc *self, GstEvent *event)
{
  const GstSegment *segment;
  gst_event_parse_segment (event, &segment);
  self->now = segment->format == GST_FORMAT_TIME ? segment->start : 0;
  self->silent_buffers = MAX_SILENT_BUFFERS;
  self->flow = GST_FLOW_OK;
}

static gboolean
sink_event (GstActElement *element, GstEvent *event)
{
  GstActEnc *self = (GstActEnc *) element;
  const ActFrame *frame = gst_act_event_get_frame (event);
  if (GST_EVENT_TYPE (event) == GST_EVENT_SEGMENT)
    begin_segment (self, event);
  if (!frame && GST_EVENT_TYPE (event) != GST_EVENT_CAPS)
    return gst_pad_event_default (element->sinkpad, GST_OBJECT (self), event);

  GstBuffer *text = frame ? encode (self, frame, FALSE) : NULL;
  if (text)
    self->flow = gst_pad_push (element->srcpad, text);
  if (!frame)
    gst_act_element_push_caps (element);
  gst_event_unref (event);
  return TRUE;
}

static void
fill_stats (GstElement *element, GstStructure *out)
{
  GstActEnc *self = (GstActEnc *) element;
  gst_act_set_counts (out, "frames", self->frames, "events", self->events, NULL);
}

static void
finalize (GObject *object)
{
  g_string_free (((GstActEnc *) object)->text, TRUE);
  G_OBJECT_CLASS (gst_act_enc_parent_class)->finalize (object);
}

static void
bind_properties (GstActEncClass *klass)
{
  static const GEnumValue FORMATS[] = { { 0, "JSON Lines", "jsonl" }, { 0 } };
  gst_act_bind (klass, offsetof (GstActEnc, format),
                g_param_spec_enum ("format", "Format", "The format of the output",
                                   g_enum_register_static ("GstActEncFormat", FORMATS), 0,
                                   GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActEnc, types),
                g_param_spec_flags ("types", "Types", "The types of event to write, joined by +",
                                    ACT_TYPE_EVENT_TYPES, ACT_EVENTS_DEFAULT, GST_ACT_ANY_TIME));
  gst_act_bind (
      klass, offsetof (GstActEnc, post_messages),
      g_param_spec_boolean ("post-messages", "Post messages",
                            "Also post each event on the bus, as an element message named activity",
                            FALSE, GST_ACT_ANY_TIME));
  gst_act_bind_stats (klass, fill_stats, "Counts of frames taken and of events written");
}

static void
gst_act_enc_class_init (GstActEncClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  klass->start = start;
  klass->chain = chain;
  klass->sink_event = sink_event;
  bind_properties (klass);

  /* Emitted in the streaming thread for each event written, with its type and its JSON. */
  event_signal = g_signal_new ("event", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRING);
  gst_act_add_pad_template (klass, "sink", GST_ACT_CARRIER_CAPS);
  gst_act_add_pad_template (klass, "src", "application/x-ndjson");
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Activity event encoder",
                                         "Codec/Encoder/Metadata", "Writes events as JSON Lines",
                                         GST_ACT_AUTHOR);
}

static void
gst_act_enc_init (GstActEnc *self)
{
  self->text = g_string_new (NULL);
}
