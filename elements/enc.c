/* actenc: events to text, and to the application.
 *
 *   gst-launch-1.0 -q actsimsrc ! actenc types=state+track-end ! fdsink */
#include "core/io/encoder.h"
#include "core/io/writer.h"
#include "elements/element.h"
#include "elements/elements.h"
#include "elements/silence.h"

#define DEFAULT_TOLERANCE 0.05
#define DEFAULT_TIME_UNIT 0.001
#define MAX_SECONDS 1e8 /* three years, which keeps sums of times within 64 bits */

#define JSONL_CAPS "application/x-ndjson"
#define CSV_CAPS "text/csv"
#define FACTS_CAPS "text/plain"

typedef struct {
  GstActElement parent;
  ActWriterSettings settings;
  gboolean post_messages;
  guint64 frames, events; /* under the object lock */

  ActWriter *writer;
  const char *media_type;
  GstActSilence silence;
  GstFlowReturn flow; /* of the last push, which an event cannot return */
} GstActEnc;

typedef GstActElementClass GstActEncClass;

G_DEFINE_FINAL_TYPE (GstActEnc, gst_act_enc, GST_ACT_TYPE_ELEMENT)

static guint event_signal;

static void
tell_application (GstActEnc *self, const char *json, gboolean post)
{
  g_auto (GStrv) lines = g_strsplit (json, "\n", -1);
  for (char **line = lines; *line && **line; line++) {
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

static gboolean
push_text (const GString *text, const char *json, guint n_events, gpointer data)
{
  GstActEnc *self = data;
  GST_OBJECT_LOCK (self);
  self->events += n_events;
  gboolean post = self->post_messages;
  GST_OBJECT_UNLOCK (self);
  if (post || g_signal_has_handler_pending (self, event_signal, 0, FALSE))
    tell_application (self, json, post);
  if (text->len == 0)
    return TRUE;

  self->flow = gst_act_silence_push_text (&self->silence, self->parent.srcpad, text);
  return self->flow == GST_FLOW_OK;
}

static gboolean
start (GstActElement *element, GError **error)
{
  GstActEnc *self = (GstActEnc *) element;
  ActFormat format = self->settings.format;
  self->media_type = format == ACT_FORMAT_JSONL ? JSONL_CAPS
                     : format == ACT_FORMAT_CSV ? CSV_CAPS
                                                : FACTS_CAPS;
  self->frames = self->events = 0;
  self->writer = act_writer_new (&self->settings, push_text, self, error);
  return self->writer != NULL;
}

static gboolean
stop (GstActElement *element, GError **error)
{
  g_clear_pointer (&((GstActEnc *) element)->writer, act_writer_free);
  return TRUE;
}

static void
write_frame (GstActEnc *self, const ActFrame *frame, gboolean whole)
{
  g_autoptr (GError) error = NULL;
  GST_OBJECT_LOCK (self);
  self->frames += whole;
  ActEventType types = self->settings.types;
  GST_OBJECT_UNLOCK (self);
  if (!self->parent.failed && !act_writer_take (self->writer, frame, whole, types, &error))
    self->flow = gst_act_element_fail (&self->parent, error);
}

static GstFlowReturn
chain (GstActElement *element, GstBuffer *buffer)
{
  GstActEnc *self = (GstActEnc *) element;
  gst_act_silence_take (&self->silence, buffer);
  GstActMeta *meta = gst_act_element_get_new_meta (element, buffer);
  if (meta)
    write_frame (self, meta->frame, TRUE);
  gst_buffer_unref (buffer);
  gst_act_silence_break (&self->silence, element->srcpad);
  return self->flow;
}

static void
begin_segment (GstActEnc *self, GstEvent *event)
{
  gst_act_silence_begin (&self->silence, event);
  self->flow = GST_FLOW_OK;
}

static void
push_caps (GstActEnc *self)
{
  g_autoptr (GstCaps) caps = gst_caps_new_empty_simple (self->media_type);
  gst_pad_push_event (self->parent.srcpad, gst_event_new_caps (caps));
}

static gboolean
sink_event (GstActElement *element, GstEvent *event)
{
  GstActEnc *self = (GstActEnc *) element;
  const ActFrame *frame = gst_act_event_get_frame (event);
  GstEventType type = GST_EVENT_TYPE (event);
  if (type == GST_EVENT_SEGMENT)
    begin_segment (self, event);
  else if (type == GST_EVENT_EOS || type == GST_EVENT_GAP)
    act_writer_drain (self->writer);
  else if (type == GST_EVENT_FLUSH_STOP && self->writer)
    act_writer_forget (self->writer);
  if (!frame && type != GST_EVENT_CAPS)
    return gst_pad_event_default (element->sinkpad, GST_OBJECT (self), event);

  if (frame)
    write_frame (self, frame, FALSE);
  else
    push_caps (self);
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
  gst_act_clear_bound (object);
  G_OBJECT_CLASS (gst_act_enc_parent_class)->finalize (object);
}

static void
bind_number (GstActEncClass *klass, guint offset, const char *name, const char *blurb, double least,
             double most, double usual)
{
  gst_act_bind (klass, offset,
                g_param_spec_double (name, name, blurb, least, most, usual, GST_ACT_AT_START));
}

static void
bind_policy (GstActEncClass *klass)
{
  static const GEnumValue POLICIES[] = { { ACT_POLICY_UPDATES, "Every update", "updates" },
                                         { ACT_POLICY_CHANGES, "Changes only", "changes" },
                                         { 0 } };
  gst_act_bind (klass, offsetof (GstActEnc, settings.policy),
                g_param_spec_enum ("policy", "Policy", "Which values are written",
                                   g_enum_register_static ("GstActEncPolicy", POLICIES),
                                   ACT_POLICY_UPDATES, GST_ACT_AT_START));
  bind_number (klass, offsetof (GstActEnc, settings.tolerance), "tolerance",
               "How far a probability may move without being a change", 0, 1, DEFAULT_TOLERANCE);
  bind_number (klass, offsetof (GstActEnc, settings.period), "period",
               "Seconds between snapshots of all objects (0: write values as they come)", 0,
               MAX_SECONDS, 0);
  bind_number (klass, offsetof (GstActEnc, settings.hold), "hold",
               "The age in seconds at which a snapshot calls a conclusion unknown (0: one period)",
               0, MAX_SECONDS, 0);
  bind_number (klass, offsetof (GstActEnc, settings.tick_interval), "tick-interval",
               "Seconds with nothing to write after which there is a tick", 0, MAX_SECONDS, 1);
}

static void
bind_format (GstActEncClass *klass)
{
  static const GEnumValue FORMATS[] = {
    { ACT_FORMAT_JSONL, "JSON Lines", "jsonl" },
    { ACT_FORMAT_CSV, "A table of one type of event", "csv" },
    { ACT_FORMAT_PROLOG, "Facts for SWI-Prolog and clingo", "prolog" },
    { ACT_FORMAT_PROBLOG, "Probabilistic facts for ProbLog", "problog" },
    { ACT_FORMAT_MONPOLY, "A log for MonPoly", "monpoly" },
    { ACT_FORMAT_RTEC, "Input events for RTEC", "rtec" },
    { 0 },
  };
  gst_act_bind (klass, offsetof (GstActEnc, settings.format),
                g_param_spec_enum ("format", "Format", "The format of the output",
                                   g_enum_register_static ("GstActEncFormat", FORMATS),
                                   ACT_FORMAT_JSONL, GST_ACT_AT_START));
  bind_number (klass, offsetof (GstActEnc, settings.time_unit), "time-unit",
               "Seconds in one step of the integer time of prolog, problog, monpoly and rtec",
               ACT_RESOLUTION, MAX_SECONDS, DEFAULT_TIME_UNIT);
  gst_act_bind (klass, offsetof (GstActEnc, settings.signature),
                g_param_spec_string ("signature", "Signature file",
                                     "Where to write the signature of format=monpoly", NULL,
                                     GST_ACT_AT_START));
}

static void
bind_properties (GstActEncClass *klass)
{
  bind_format (klass);
  bind_policy (klass);
  gst_act_bind (klass, offsetof (GstActEnc, settings.types),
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
  klass->stop = stop;
  klass->chain = chain;
  klass->sink_event = sink_event;
  bind_properties (klass);

  /* Emitted in the streaming thread for each event written, with its type and its JSON. */
  event_signal = g_signal_new ("event", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRING);
  gst_act_add_pad_template (klass, "sink", GST_ACT_CARRIER_CAPS);
  gst_act_add_pad_template (klass, "src", JSONL_CAPS "; " CSV_CAPS "; " FACTS_CAPS);
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Activity event encoder", "Codec/Encoder/Metadata",
      "Writes events as JSON Lines, CSV or facts for a reasoner", GST_ACT_AUTHOR);
}

static void
gst_act_enc_init (GstActEnc *self)
{
}
