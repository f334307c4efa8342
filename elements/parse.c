/* actparse: track files and line streams to states.
 *
 *   gst-launch-1.0 -q filesrc location=tracks.csv ! actparse ! actenc types=state ! fdsink */
#include "elements/elements.h"
#include "elements/feeder.h"
#include "elements/fleet/position.h"
#include "elements/regions.h"

/* How often a live stream is checked for silence. */
#define BEAT (GST_SECOND / 4)

/* Seconds that live rows may be late: more than a network's jitter, and less than a user's
 * patience. */
#define USUAL_WINDOW 1.0
#define MAX_WINDOW 86400.0

typedef enum {
  MALFORMED_AUTO,
  MALFORMED_STOP,
  MALFORMED_SKIP,
} Malformed;

typedef enum {
  ORDER_AUTO,
  ORDER_ANY,
  ORDER_TIME,
} Order;

typedef struct {
  Malformed malformed;
  Order order;
  double reorder;
  gboolean force_live;
} Handling;

typedef struct {
  GstActElement parent;
  ActParserSettings settings;
  Handling wanted;
  Handling handling; /* as it was at start */

  GstActFeeder feeder; /* its parser is kept after stop, for its stats */
  GstClockID pulse;    /* while a live stream runs */
  gboolean paced;      /* upstream says when time passes, so its silence means nothing */
  gboolean prepared;   /* the parser knows what kind of input this is */
  gboolean announced;  /* caps and segment have been sent */
  gboolean warned;
  gboolean has_time;
  gint64 time;      /* of the last frame */
  GstClockTime pts; /* of the same; it starts at zero, and goes on across a clock reset */
} GstActParse;

typedef GstActElementClass GstActParseClass;

G_DEFINE_FINAL_TYPE (GstActParse, gst_act_parse, GST_ACT_TYPE_ELEMENT)

static gboolean
start (GstActElement *element, GError **error)
{
  GstActParse *self = (GstActParse *) element;
  self->paced = self->prepared = self->announced = self->warned = self->has_time = FALSE;
  self->handling = self->wanted;
  g_clear_pointer (&self->feeder.parser, act_parser_free);
  self->feeder.parser = act_parser_new (&self->settings, error);
  return self->feeder.parser != NULL;
}

static gboolean
stop (GstActElement *element, GError **error)
{
  GstActParse *self = (GstActParse *) element;
  if (self->pulse)
    gst_clock_id_unschedule (self->pulse);
  g_clear_pointer (&self->pulse, gst_clock_id_unref);
  self->announced = FALSE;
  gst_act_feeder_clear (&self->feeder);
  return TRUE;
}

static GstFlowReturn
push_frame (GstActParse *self, ActFrame *frame, GstBufferFlags flags)
{
  self->pts = self->has_time
                  ? self->pts + (frame->time > self->time ? (guint64) frame->time - self->time : 0)
                  : 0;
  self->time = frame->time;
  self->has_time = TRUE;

  GstBuffer *buffer = gst_buffer_new ();
  GST_BUFFER_PTS (buffer) = self->pts;
  GST_BUFFER_FLAG_SET (buffer, flags);
  gst_act_push_events (self->parent.srcpad, frame);
  gst_act_meta_add (buffer, frame);
  return gst_pad_push (self->parent.srcpad, buffer);
}

/* gst-launch-1.0 -q hides the bus's warnings. */
static void
warn (GstActParse *self, const GError *warning)
{
  g_message ("%s", warning->message);
  gst_act_post (self, GST_MESSAGE_WARNING, warning);
}

static GstFlowReturn
push_frames (GstActParse *self, GstBufferFlags flags)
{
  g_autoptr (GError) error = NULL;
  GstFlowReturn flow = GST_FLOW_OK;
  while (flow == GST_FLOW_OK) {
    GST_OBJECT_LOCK (self);
    ActFrame *frame = act_parser_next (self->feeder.parser, &error);
    GST_OBJECT_UNLOCK (self);
    if (!frame)
      break;
    flow = push_frame (self, frame, flags);
  }
  const GError *skipped = act_parser_get_skipped (self->feeder.parser);
  if (skipped && !self->warned)
    warn (self, skipped);
  self->warned = skipped != NULL;
  g_autoptr (GError) advice = act_parser_take_advice (self->feeder.parser);
  if (advice)
    warn (self, advice);
  return error ? gst_act_element_fail (&self->parent, error) : flow;
}

/* Time spent paused, or busy with rows, is no silence. But a pipe cannot start playing until rows
 * that wait for late ones have made a frame. */
static void
beat (GstElement *element, gpointer unused)
{
  GstActParse *self = (GstActParse *) element;
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, "sink");
  if (!GST_PAD_STREAM_TRYLOCK (pad))
    return;

  GST_OBJECT_LOCK (self);
  gboolean waiting = (GST_STATE (self) == GST_STATE_PLAYING || !self->has_time) && self->announced
                     && !self->parent.failed;
  if (waiting)
    act_parser_wait (self->feeder.parser, BEAT);
  GST_OBJECT_UNLOCK (self);
  /* A silent source would never learn that downstream has had enough. */
  if (waiting && push_frames (self, GST_BUFFER_FLAG_GAP) == GST_FLOW_EOS)
    gst_pad_push_event (self->parent.srcpad, gst_event_new_eos ());
  GST_PAD_STREAM_UNLOCK (pad);
}

/* A push may block, which the clock's own thread must not. */
static gboolean
on_pulse (GstClock *clock, GstClockTime time, GstClockID id, gpointer element)
{
  gst_element_call_async (element, beat, NULL, NULL);
  return TRUE;
}

static void
start_pulse (GstActParse *self)
{
  g_autoptr (GstClock) clock = gst_system_clock_obtain ();
  self->pulse = gst_clock_new_periodic_id (clock, gst_clock_get_time (clock) + BEAT, BEAT);
  gst_clock_id_wait_async (self->pulse, on_pulse, gst_object_ref (self), gst_object_unref);
}

/* Tells the parser what kind of input it has. */
static void
prepare (GstActParse *self)
{
  gboolean pulled = GST_PAD_MODE (self->parent.sinkpad) == GST_PAD_MODE_PULL;
  gboolean live = self->handling.force_live || gst_act_element_is_live (&self->parent);
  gboolean sorted = self->handling.order == ORDER_AUTO
                        ? pulled || (!live && gst_act_feeder_has_file (&self->feeder))
                        : self->handling.order == ORDER_ANY;
  ActParser *parser = self->feeder.parser;

  if (live && !self->paced)
    start_pulse (self);
  if (sorted && !pulled)
    gst_act_feeder_hold (&self->feeder);
  GST_OBJECT_LOCK (self);
  act_parser_set_lenient (parser, self->handling.malformed == MALFORMED_AUTO
                                      ? live
                                      : self->handling.malformed == MALFORMED_SKIP);
  if (sorted)
    act_parser_allow_rewind (parser);
  else if (live || self->handling.reorder >= 0)
    act_parser_set_window (parser,
                           self->handling.reorder < 0 ? USUAL_WINDOW : self->handling.reorder,
                           self->handling.reorder < 0);
  GST_OBJECT_UNLOCK (self);
  if (pulled) {
    g_autofree char *id = gst_pad_create_stream_id (self->parent.srcpad, GST_ELEMENT (self), NULL);
    GstEvent *event = gst_event_new_stream_start (id);
    gst_event_set_group_id (event, gst_util_group_id_next ());
    gst_pad_push_event (self->parent.srcpad, event);
  }
}

static void
announce (GstActParse *self)
{
  if (self->announced)
    return;
  if (!self->prepared)
    prepare (self);
  self->prepared = self->announced = TRUE;

  GstSegment segment;
  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_act_element_push_caps (&self->parent);
  gst_pad_push_event (self->parent.srcpad, gst_event_new_segment (&segment));
}

static GstFlowReturn
push_parsed (GstActElement *element)
{
  announce ((GstActParse *) element);
  return push_frames ((GstActParse *) element, 0);
}

static GstFlowReturn
chain (GstActElement *element, GstBuffer *buffer)
{
  GstActParse *self = (GstActParse *) element;
  announce (self);
  return gst_act_feeder_take (&self->feeder, buffer);
}

static gboolean
activate (GstPad *pad, GstObject *parent)
{
  GstActParse *self = (GstActParse *) parent;
  gboolean pull = !self->handling.force_live && self->handling.order != ORDER_TIME
                  && gst_act_feeder_can_pull (&self->feeder);
  return gst_pad_activate_mode (pad, pull ? GST_PAD_MODE_PULL : GST_PAD_MODE_PUSH, TRUE);
}

static gboolean
activate_mode (GstPad *pad, GstObject *parent, GstPadMode mode, gboolean active)
{
  return mode != GST_PAD_MODE_PULL
         || gst_act_feeder_set_pulling (&((GstActParse *) parent)->feeder, active);
}

/* Takes @event, which describes the bytes and so goes no further. */
static gboolean
note_format (GstActParse *self, GstEvent *event)
{
  GstCaps *caps;

  if (GST_EVENT_TYPE (event) == GST_EVENT_SEGMENT) {
    gst_act_feeder_note_segment (&self->feeder, event);
  } else {
    gst_event_parse_caps (event, &caps);
    gst_structure_get_boolean (gst_caps_get_structure (caps, 0), "paced", &self->paced);
  }
  gst_event_unref (event);
  return TRUE;
}

static gboolean
sink_event (GstActElement *element, GstEvent *event)
{
  GstActParse *self = (GstActParse *) element;
  GstEventType type = GST_EVENT_TYPE (event);
  if (type == GST_EVENT_CAPS || type == GST_EVENT_SEGMENT)
    return note_format (self, event);

  if (type == GST_EVENT_FLUSH_STOP)
    self->announced = FALSE;
  else if (type != GST_EVENT_STREAM_START && GST_EVENT_IS_SERIALIZED (event))
    announce (self);
  if (type == GST_EVENT_EOS)
    gst_act_feeder_finish (&self->feeder);

  event = gst_act_position_event_hold (event, MAX (self->handling.reorder, 0));
  gboolean passed = gst_pad_event_default (element->sinkpad, GST_OBJECT (self), event);
  if (type == GST_EVENT_FLUSH_STOP)
    gst_act_feeder_note_flush (&self->feeder);
  return passed;
}

/* A seek would show a learner the same tracks twice, or tracks without their beginnings. */
static gboolean
src_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) != GST_EVENT_SEEK)
    return gst_pad_event_default (pad, parent, event);
  gst_event_unref (event);
  return FALSE;
}

static gboolean
is_forced_live (GstActParse *self)
{
  GST_OBJECT_LOCK (self);
  gboolean live = self->handling.force_live;
  GST_OBJECT_UNLOCK (self);
  return live;
}

static gboolean
src_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstActParse *self = (GstActParse *) parent;
  GstQueryType type = GST_QUERY_TYPE (query);
  GstFormat format;

  if (type == GST_QUERY_POSITION || type == GST_QUERY_DURATION)
    return gst_act_feeder_answer (&self->feeder, query);
  if (type == GST_QUERY_SEEKING) {
    gst_query_parse_seeking (query, &format, NULL, NULL, NULL);
    gst_query_set_seeking (query, format, FALSE, -1, -1);
    return TRUE;
  }
  if (type == GST_QUERY_LATENCY && is_forced_live (self)) {
    gst_query_set_latency (query, TRUE, 0, GST_CLOCK_TIME_NONE);
    return TRUE;
  }
  return gst_pad_query_default (pad, parent, query);
}

static void
fill_stats (GstElement *element, GstStructure *out)
{
  const ActParser *parser = ((GstActParse *) element)->feeder.parser;
  ActParserStats stats = parser ? act_parser_get_stats (parser) : (ActParserStats){ 0 };
  const GError *skipped = parser ? act_parser_get_skipped (parser) : NULL;
  gst_act_set_counts (out, "lines", stats.lines, "observations", stats.observations, "tracks",
                      stats.tracks, "placeholders", stats.placeholders, "repeated", stats.repeated,
                      "wild", stats.wild, "late", stats.late, "malformed", stats.malformed, NULL);
  if (skipped)
    gst_structure_set (out, "last-skipped", G_TYPE_STRING, skipped->message, NULL);
}

static void
finalize (GObject *object)
{
  g_clear_pointer (&((GstActParse *) object)->feeder.parser, act_parser_free);
  G_OBJECT_CLASS (gst_act_parse_parent_class)->finalize (object);
}

static const GEnumValue FORMATS[] = {
  { ACT_INPUT_AUTO, "Told by the first lines", "auto" },
  { ACT_INPUT_CSV, "CSV, or the text of MOTChallenge or KITTI", "csv" },
  { ACT_INPUT_JSONL, "JSON objects, on lines or in an array", "jsonl" },
  { 0 },
};

static const GEnumValue POLICIES[] = {
  { MALFORMED_AUTO, "Skip on a live stream, and otherwise stop", "auto" },
  { MALFORMED_STOP, "Stop with an error that names its line and column", "stop" },
  { MALFORMED_SKIP, "Skip it, and count it in stats", "skip" },
  { 0 },
};

static const GEnumValue ORDERS[] = {
  { ORDER_AUTO, "Any in a file, and by time in a pipe or on a live stream", "auto" },
  { ORDER_ANY, "Any; a pipe is read to its end first", "any" },
  { ORDER_TIME, "By time; a file is read only once", "time" },
  { 0 },
};

static const GEnumValue DATE_ORDERS[] = {
  { ACT_DATE_ORDER_AUTO, "Told by a day past the 12th", "auto" },
  { ACT_DATE_ORDER_DAY_FIRST, "Day, month, year", "day-first" },
  { ACT_DATE_ORDER_MONTH_FIRST, "Month, day, year", "month-first" },
  { 0 },
};

static void
bind_timing (GstActParseClass *klass)
{
  gst_act_bind (klass, offsetof (GstActParse, settings.date_order),
                g_param_spec_enum ("date-order", "Date order",
                                   "How to read a date such as 01/02/2024",
                                   g_enum_register_static ("GstActParseDateOrder", DATE_ORDERS),
                                   ACT_DATE_ORDER_AUTO, GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActParse, settings.fps),
                g_param_spec_double ("fps", "Frame rate",
                                     "Frames a second, where time is a frame number (0: not known)",
                                     0, G_MAXFLOAT, 0, GST_ACT_AT_START));
  gst_act_bind (
      klass, offsetof (GstActParse, settings.timeout),
      g_param_spec_double (
          "timeout", "Time-out",
          "Seconds of data time unseen after which a track is lost (0: follow its sampling)", 0,
          G_MAXFLOAT, 0, GST_ACT_AT_START));
}

static void
bind_handling (GstActParseClass *klass)
{
  gst_act_bind (klass, offsetof (GstActParse, wanted.order),
                g_param_spec_enum ("order", "Order", "The order that the rows may be in",
                                   g_enum_register_static ("GstActParseOrder", ORDERS), ORDER_AUTO,
                                   GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActParse, wanted.reorder),
                g_param_spec_double ("reorder", "Reordering window",
                                     "Seconds of data time that a stream's rows wait for late ones "
                                     "(-1: one second if it is live, except while it is in order)",
                                     -1, MAX_WINDOW, -1, GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActParse, wanted.malformed),
                g_param_spec_enum ("malformed", "Malformed rows", "What to do at a malformed row",
                                   g_enum_register_static ("GstActParseMalformed", POLICIES),
                                   MALFORMED_AUTO, GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActParse, wanted.force_live),
                g_param_spec_boolean (
                    "force-live", "Force live",
                    "Treat the input as live though it does not say so, as with pipes and TCP",
                    FALSE, GST_ACT_AT_START));
}

static void
bind_properties (GstActParseClass *klass)
{
  gst_act_bind (klass, offsetof (GstActParse, settings.format),
                g_param_spec_enum ("format", "Format", "The format of the input",
                                   g_enum_register_static ("GstActParseFormat", FORMATS),
                                   ACT_INPUT_AUTO, GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActParse, settings.columns),
                g_param_spec_string ("columns", "Columns",
                                     "Columns that lack their usual names, as ROLE=NAME separated "
                                     "by commas, such as \"t_ms=stamp,id=car\"",
                                     NULL, GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActParse, settings.fields),
                g_param_spec_string ("fields", "Fields",
                                     "The columns to keep as named fields, separated by commas "
                                     "(default: the first 16 other numeric ones)",
                                     NULL, GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActParse, settings.source),
                g_param_spec_string ("source", "Source",
                                     "The name of the source, for rows that give none", NULL,
                                     GST_ACT_AT_START));
  gst_act_bind (
      klass, offsetof (GstActParse, settings.image_size),
      g_param_spec_string (
          "image-size", "Image size",
          "Says that positions are pixels of an image of this size, such as \"1920x1080\"", NULL,
          GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActParse, settings.anchor), gst_act_anchor_spec_new ());
  gst_act_bind_stats (
      klass, fill_stats,
      "Counts of lines, observations and tracks, and of the rows that were skipped");
}

static void
gst_act_parse_class_init (GstActParseClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  klass->start = start;
  klass->stop = stop;
  klass->chain = chain;
  klass->sink_event = sink_event;
  bind_properties (klass);
  bind_timing (klass);
  bind_handling (klass);
  gst_act_add_pad_template (klass, "sink", "ANY");
  gst_act_add_pad_template (klass, "src", GST_ACT_STATES_CAPS);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Track parser",
                                         "Codec/Parser/Metadata",
                                         "Reads tracks from CSV, JSON or GPX", GST_ACT_AUTHOR);
}

static void
gst_act_parse_init (GstActParse *self)
{
  self->feeder = (GstActFeeder){ &self->parent, push_parsed };
  gst_pad_set_activate_function (self->parent.sinkpad, activate);
  gst_pad_set_activatemode_function (self->parent.sinkpad, activate_mode);
  gst_pad_set_event_function (self->parent.srcpad, src_event);
  gst_pad_set_query_function (self->parent.srcpad, src_query);
}
