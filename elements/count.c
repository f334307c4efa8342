/* actcount: turning counts by bin of time, entry, exit and class. It writes CSV to whatever takes
 * that. To our own elements and to video it passes its input on, with `count` events.
 *
 *   gst-launch-1.0 -q actsimsrc ! actlearn ! actcount ! filesink location=counts.csv
 *   gst-launch-1.0 -q actsimsrc ! actlearn ! actcount ! actenc types=count ! fdsink */
#include "core/count/counter.h"
#include "core/count/spreadsheet.h"
#include "elements/element.h"
#include "elements/elements.h"
#include "elements/silence.h"

#define DEFAULT_INTERVAL (15 * 60)
#define MAX_INTERVAL (366 * 24 * 60 * 60)
#define CSV_CAPS "text/csv"

typedef struct {
  GstActElement parent;
  double interval;
  char *timezone;
  ActCounter *counter; /* under the object lock; kept after stop, for its stats */

  gboolean live, knows_live; /* of the stream, which is asked after each segment */
  gboolean writes_csv, has_header;
  GstActSilence silence;
  GstFlowReturn flow; /* of the last rows, which an event cannot return */
} GstActCount;

typedef GstActElementClass GstActCountClass;

G_DEFINE_FINAL_TYPE (GstActCount, gst_act_count, GST_ACT_TYPE_ELEMENT)

static gboolean
start (GstActElement *element, GError **error)
{
  GstActCount *self = (GstActCount *) element;
  g_clear_pointer (&self->counter, act_counter_free);
  self->counter = act_counter_new (self->interval, self->timezone, error);
  self->writes_csv = self->has_header = FALSE;
  return self->counter != NULL;
}

/* With no @frame, it writes the header alone. */
static void
push_rows (GstActCount *self, const ActFrame *frame)
{
  g_autoptr (GString) text = g_string_new (NULL);
  if (frame)
    act_spreadsheet_add (text, frame);
  if (!self->has_header)
    act_spreadsheet_prepend_header (text);
  self->has_header = TRUE;
  self->flow = gst_act_silence_push_text (&self->silence, self->parent.srcpad, text);
}

/* Takes the object lock from its caller, and releases it. */
static void
push_bins_and_unlock (GstActCount *self)
{
  for (ActFrame *frame; (frame = act_counter_pop (self->counter)); act_frame_unref (frame)) {
    GST_OBJECT_UNLOCK (self);
    if (self->writes_csv)
      push_rows (self, frame);
    else
      gst_act_push_events (self->parent.srcpad, frame);
    GST_OBJECT_LOCK (self);
  }
  GST_OBJECT_UNLOCK (self);
}

static void
take (GstActCount *self, const ActFrame *frame, ActTakeFlags flags)
{
  g_autoptr (GError) error = NULL;
  if (!self->knows_live)
    self->live = gst_act_element_is_live (&self->parent);
  self->knows_live = TRUE;

  GST_OBJECT_LOCK (self);
  act_counter_take (self->counter, frame, flags | (self->live ? ACT_TAKE_LIVE : 0), &error);
  push_bins_and_unlock (self);
  if (error)
    gst_act_element_fail (&self->parent, error);
}

static void
finish (GstActCount *self)
{
  GST_OBJECT_LOCK (self);
  act_counter_finish (self->counter);
  push_bins_and_unlock (self);
  if (self->writes_csv && !self->has_header)
    push_rows (self, NULL);
}

static GstFlowReturn
chain (GstActElement *element, GstBuffer *buffer)
{
  GstActCount *self = (GstActCount *) element;
  GstActMeta *meta = gst_act_element_get_new_meta (element, buffer);
  gst_act_silence_take (&self->silence, buffer);
  if (meta)
    take (self, meta->frame,
          GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_GAP) ? ACT_TAKE_SILENT : 0);
  if (!self->writes_csv && !element->failed)
    return gst_pad_push (element->srcpad, buffer);
  gst_buffer_unref (buffer);
  gst_act_silence_break (&self->silence, element->srcpad);
  return element->failed ? GST_FLOW_EOS : self->flow;
}

static gboolean
is_csv_welcome (GstActElement *element)
{
  g_autoptr (GstCaps) csv = gst_caps_new_empty_simple (CSV_CAPS);
  g_autoptr (GstCaps) common = gst_pad_peer_query_caps (element->srcpad, csv);
  return !gst_caps_is_empty (common);
}

/* Takes the caps @event. Returns: (transfer full): the one to send on */
static GstEvent *
negotiate (GstActCount *self, GstEvent *event)
{
  self->writes_csv = is_csv_welcome (&self->parent);
  if (!self->writes_csv)
    return event;
  gst_event_unref (event);
  g_autoptr (GstCaps) csv = gst_caps_new_empty_simple (CSV_CAPS);
  return gst_event_new_caps (csv);
}

/* The ends of a bin's last tracks go ahead of its counts. */
static gboolean
take_events (GstActCount *self, GstEvent *event)
{
  if (!self->writes_csv)
    gst_pad_push_event (self->parent.srcpad, gst_event_ref (event));
  if (!self->parent.failed)
    take (self, gst_act_event_get_frame (event), 0);
  gst_event_unref (event);
  return TRUE;
}

static gboolean
sink_event (GstActElement *element, GstEvent *event)
{
  GstActCount *self = (GstActCount *) element;
  if (gst_act_event_get_frame (event))
    return take_events (self, event);
  if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS)
    return gst_pad_push_event (element->srcpad, negotiate (self, event));
  if (GST_EVENT_TYPE (event) == GST_EVENT_EOS && !element->failed)
    finish (self);
  if (GST_EVENT_TYPE (event) == GST_EVENT_SEGMENT) {
    gst_act_silence_begin (&self->silence, event);
    self->knows_live = FALSE;
    self->flow = GST_FLOW_OK;
  }
  return gst_pad_event_default (element->sinkpad, GST_OBJECT (self), event);
}

/* What is passed on must suit downstream. What becomes CSV need not. */
static gboolean
sink_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstQueryType type = GST_QUERY_TYPE (query);
  if ((type != GST_QUERY_CAPS && type != GST_QUERY_ALLOCATION)
      || is_csv_welcome ((GstActElement *) parent))
    return gst_pad_query_default (pad, parent, query);
  return type == GST_QUERY_CAPS ? gst_pad_proxy_query_caps (pad, query)
                                : gst_pad_peer_query (((GstActElement *) parent)->srcpad, query);
}

static void
fill_stats (GstElement *element, GstStructure *out)
{
  const ActCounter *counter = ((GstActCount *) element)->counter;
  ActCounterStats stats = counter ? act_counter_get_stats (counter) : (ActCounterStats){ 0 };
  gst_act_set_counts (out, "counted", stats.counted, "unassigned", stats.unassigned, "stationary",
                      stats.stationary, "open", stats.open, "held", stats.held, "bins", stats.bins,
                      "incomplete", stats.incomplete, NULL);
}

static void
finalize (GObject *object)
{
  g_clear_pointer (&((GstActCount *) object)->counter, act_counter_free);
  G_OBJECT_CLASS (gst_act_count_parent_class)->finalize (object);
}

static void
gst_act_count_class_init (GstActCountClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  klass->start = start;
  klass->chain = chain;
  klass->sink_event = sink_event;
  gst_act_add_pad_template (klass, "sink", GST_ACT_CARRIER_CAPS);
  gst_act_add_pad_template (klass, "src", CSV_CAPS "; " GST_ACT_CARRIER_CAPS);
  gst_act_bind (klass, offsetof (GstActCount, interval),
                g_param_spec_double ("interval", "Interval",
                                     "The length of a bin, in whole seconds", 1, MAX_INTERVAL,
                                     DEFAULT_INTERVAL, GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActCount, timezone),
                g_param_spec_string ("timezone", "Time zone",
                                     "The clock that bins follow if the data has dates: a name "
                                     "such as Europe/Stockholm, or an offset such as +05:30. "
                                     "Dates without an offset are taken to be on it",
                                     "UTC", GST_ACT_AT_START));
  gst_act_bind_stats (klass, fill_stats,
                      "Counts of tracks counted, unassigned, stationary, still open and held for a "
                      "later model, and of bins written and incomplete");
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Turning counter", "Filter/Analyzer/Metadata",
      "Counts tracks by bin of time, entry, exit and class", GST_ACT_AUTHOR);
}

static void
gst_act_count_init (GstActCount *self)
{
  gst_pad_set_query_function (self->parent.sinkpad, sink_query);
}
