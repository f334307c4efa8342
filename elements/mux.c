/* actmux: joins several sources in time order, so that they share one model.
 *
 *   gst-launch-1.0 -q actmux name=mux ! actlearn ! actenc ! fdsink \
 *     filesrc location=north.csv ! actparse ! mux.sink_north \
 *     filesrc location=south.csv ! actparse ! mux.sink_south */
#include "core/ground/merger.h"
#include "elements/calibration.h"
#include "elements/element.h"
#include "elements/elements.h"
#include <gst/base/gstaggregator.h>

#define PAD_PREFIX "sink_"
#define DEFAULT_LATENCY (500 * GST_MSECOND)
#define MAX_TIMEOUT 1e6

/* All that the two types add is under the element's object lock. */
typedef struct {
  GstAggregatorPad parent;
  ActInlet *inlet; /* %NULL until it is needed, and once it has ended */
  gboolean ended;
  guint64 next_number; /* a frame of a lower number is a repeat */
} GstActMuxPad;

typedef struct {
  GstAggregator parent;
  double timeout;
  gboolean force_live;
  guint pads_made;
  ActMergerSettings settings;
  ActMerger *merger;
  GError *error;
  GstClockTime delay; /* what the base class adds to a deadline; none unless the inputs are live */
  gint64 origin;      /* the data time at which PTS is zero */
  gboolean announced; /* caps and segment have gone out; the streaming thread's alone */
} GstActMux;

typedef GstAggregatorPadClass GstActMuxPadClass;
typedef GstAggregatorClass GstActMuxClass;

static GType gst_act_mux_pad_get_type (void);
G_DEFINE_FINAL_TYPE (GstActMuxPad, gst_act_mux_pad, GST_TYPE_AGGREGATOR_PAD)
G_DEFINE_FINAL_TYPE (GstActMux, gst_act_mux, GST_TYPE_AGGREGATOR)

#define PARENT_CLASS GST_AGGREGATOR_CLASS (gst_act_mux_parent_class)

static gboolean
is_live (const GstActMux *self)
{
  return GST_CLOCK_TIME_IS_VALID (self->delay);
}

/* An element has its clock before its base time, and until then would read the machine's uptime. */
static GstClockTime
get_running_time (GstElement *element)
{
  GST_OBJECT_LOCK (element);
  gboolean playing = GST_STATE (element) == GST_STATE_PLAYING;
  GST_OBJECT_UNLOCK (element);
  return playing ? gst_element_get_current_running_time (element)
                 : gst_element_get_start_time (element);
}

/* Takes the object lock, and brings the settings up to date.
 *
 * Returns: the running time if the inputs are live, which is then above 0, or else 0 */
static gint64
lock_at_now (GstActMux *self)
{
  GstClockTime delay = gst_aggregator_get_latency (&self->parent), latency;
  GstClockTime now = get_running_time (GST_ELEMENT (self));

  g_object_get (self, "latency", &latency, NULL);
  GST_OBJECT_LOCK (self);
  self->delay = delay;
  self->settings.latency = (gint64) CLAMP (latency, 1, MAX_TIMEOUT * GST_SECOND);
  self->settings.timeout = (gint64) (self->timeout * GST_SECOND);
  if (!is_live (self))
    return 0;
  return GST_CLOCK_TIME_IS_VALID (now) ? MAX ((gint64) now, 1) : 1;
}

static void
open_inlets (GstActMux *self, gint64 now)
{
  for (GList *link = GST_ELEMENT (self)->sinkpads; link; link = link->next) {
    GstActMuxPad *pad = link->data;
    if (!pad->inlet && !pad->ended)
      pad->inlet = act_merger_add (self->merger, GST_PAD_NAME (pad) + strlen (PAD_PREFIX), now);
  }
}

static void
close_inlet (GstActMuxPad *pad, gboolean cut_off)
{
  if (pad->inlet)
    act_merger_end (g_steal_pointer (&pad->inlet), cut_off);
  pad->ended = TRUE;
}

static void
push (GstActMux *self, GstActMuxPad *pad, ActFrame *frame, gboolean whole, gint64 now)
{
  if (pad->inlet && !self->error)
    act_merger_push (self->merger, pad->inlet, frame, whole, now, &self->error);
}

static gboolean
is_wanted (const GstActMux *self, const GstActMuxPad *pad)
{
  return !pad->inlet || act_merger_wants (pad->inlet, is_live (self));
}

/* A gap is made up during a silence, and so is no sign of life. */
static void
take_buffer (GstActMux *self, GstActMuxPad *pad, gint64 now)
{
  g_autoptr (GstBuffer) buffer =
      is_wanted (self, pad) ? gst_aggregator_pad_pop_buffer (&pad->parent) : NULL;
  GstActMeta *meta = buffer && !GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_GAP)
                         ? gst_act_meta_get (buffer)
                         : NULL;

  if (meta && meta->frame->number >= pad->next_number) {
    pad->next_number = meta->frame->number + 1;
    push (self, pad, meta->frame, TRUE, now);
  }
}

/* A file's stream starts at zero. A live one is stamped so as to be on time, though it waited. */
static GstClockTime
stamp (GstActMux *self, const ActFrame *frame, gint64 now)
{
  if (frame->number == 0)
    self->origin = frame->time;
  return now > 0 ? (GstClockTime) now : (GstClockTime) frame->time - self->origin;
}

/* The base class sends caps and segment only with a buffer, and events must follow them. */
static GstFlowReturn
send (GstActMux *self, ActFrame *frame, GstClockTime pts)
{
  GstFlowReturn flow = GST_FLOW_OK;
  GstBuffer *buffer = gst_buffer_new ();

  GST_BUFFER_PTS (buffer) = pts;
  if (!self->announced)
    flow = gst_aggregator_finish_buffer (&self->parent, gst_buffer_copy (buffer));
  self->announced = TRUE;
  gst_act_push_events (self->parent.srcpad, frame);
  gst_act_meta_add (buffer, frame);
  if (flow == GST_FLOW_OK)
    return gst_aggregator_finish_buffer (&self->parent, buffer);
  gst_buffer_unref (buffer);
  return flow;
}

static GstFlowReturn
aggregate (GstAggregator *aggregator, gboolean timeout)
{
  GstActMux *self = (GstActMux *) aggregator;
  GstFlowReturn flow = GST_FLOW_OK;
  gint64 now = lock_at_now (self);
  ActFrame *frame;

  open_inlets (self, now);
  for (GList *link = GST_ELEMENT (self)->sinkpads; link; link = link->next)
    take_buffer (self, link->data, now);
  while (flow == GST_FLOW_OK && !self->error
         && (frame = act_merger_pop (self->merger, now, &self->error))) {
    GST_OBJECT_UNLOCK (self);
    flow = send (self, frame, stamp (self, frame, now));
    GST_OBJECT_LOCK (self);
  }
  gboolean over = self->error || act_merger_get_stats (self->merger).inputs == 0;
  GST_OBJECT_UNLOCK (self);

  if (self->error)
    gst_act_post (self, GST_MESSAGE_ERROR, self->error);
  return flow == GST_FLOW_OK && over ? GST_FLOW_EOS : flow;
}

/* The merger does the waiting, so a buffer is taken as soon as it comes. */
static GstClockTime
get_next_time (GstAggregator *aggregator)
{
  GstActMux *self = (GstActMux *) aggregator;

  GST_OBJECT_LOCK (self);
  gint64 deadline = is_live (self) ? act_merger_get_deadline (self->merger) : 0;
  for (GList *link = GST_ELEMENT (self)->sinkpads; link; link = link->next)
    if (is_wanted (self, link->data) && gst_aggregator_pad_has_buffer (link->data))
      deadline = 0;
  GstClockTime start = (GstClockTime) deadline - MIN (self->delay, (GstClockTime) deadline);
  GST_OBJECT_UNLOCK (self);
  return deadline == G_MAXINT64 ? GST_CLOCK_TIME_NONE : start;
}

/* A calibration is of one camera, and stops here. */
static gboolean
sink_event (GstAggregator *aggregator, GstAggregatorPad *pad, GstEvent *event)
{
  GstActMux *self = (GstActMux *) aggregator;
  ActFrame *frame = gst_act_event_get_frame (event);

  if (frame || GST_EVENT_TYPE (event) == GST_EVENT_EOS) {
    gint64 now = lock_at_now (self);
    open_inlets (self, now);
    if (frame)
      push (self, (GstActMuxPad *) pad, frame, FALSE, now);
    else
      close_inlet ((GstActMuxPad *) pad, FALSE);
    GST_OBJECT_UNLOCK (self);
  }
  if (!frame && !gst_act_event_get_calibration (event))
    return PARENT_CLASS->sink_event (aggregator, pad, event);
  gst_event_unref (event);
  return TRUE;
}

static gboolean
start (GstAggregator *aggregator)
{
  GstActMux *self = (GstActMux *) aggregator;

  GST_OBJECT_LOCK (self);
  gboolean force_live = self->force_live;
  self->announced = FALSE;
  act_merger_free (self->merger);
  self->merger = act_merger_new (&self->settings);
  self->delay = GST_CLOCK_TIME_NONE;
  g_clear_error (&self->error);
  for (GList *link = GST_ELEMENT (self)->sinkpads; link; link = link->next) {
    GstActMuxPad *pad = link->data;
    pad->inlet = NULL;
    pad->ended = FALSE;
    pad->next_number = 0;
  }
  GST_OBJECT_UNLOCK (self);
  gst_aggregator_set_force_live (aggregator, force_live);
  return TRUE;
}

static GstFlowReturn
flush (GstAggregator *aggregator)
{
  ((GstActMux *) aggregator)->announced = FALSE;
  return GST_FLOW_OK;
}

static GstAggregatorPad *
create_new_pad (GstAggregator *aggregator, GstPadTemplate *template, const char *name,
                const GstCaps *caps)
{
  guint number = g_atomic_int_add (&((GstActMux *) aggregator)->pads_made, 1);
  g_autofree char *numbered = g_strdup_printf (PAD_PREFIX "%u", number);
  gboolean named = name && g_str_has_prefix (name, PAD_PREFIX) && !strchr (name, '%');

  return g_object_new (gst_act_mux_pad_get_type (), "name", named ? name : numbered, "direction",
                       GST_PAD_SINK, "template", template, NULL);
}

static void
release_pad (GstElement *element, GstPad *pad)
{
  GST_OBJECT_LOCK (element);
  close_inlet ((GstActMuxPad *) pad, TRUE);
  GST_OBJECT_UNLOCK (element);
  GST_ELEMENT_CLASS (gst_act_mux_parent_class)->release_pad (element, pad);
}

static void
fill_stats (GstElement *element, GstStructure *out)
{
  ActMergerStats stats = act_merger_get_stats (((GstActMux *) element)->merger);
  gst_act_set_counts (out, "frames", stats.frames, "tracks", stats.tracks, "late", stats.late,
                      "inputs", stats.inputs, "lost", stats.lost, NULL);
}

static void
finalize (GObject *object)
{
  GstActMux *self = (GstActMux *) object;
  act_merger_free (self->merger);
  g_clear_error (&self->error);
  G_OBJECT_CLASS (gst_act_mux_parent_class)->finalize (object);
}

static void
add_pad_templates (GstElementClass *klass)
{
  static GstStaticPadTemplate sink = GST_STATIC_PAD_TEMPLATE (
      PAD_PREFIX "%s", GST_PAD_SINK, GST_PAD_REQUEST, GST_STATIC_CAPS (GST_ACT_CARRIER_CAPS));
  static GstStaticPadTemplate source = GST_STATIC_PAD_TEMPLATE (
      "src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS (GST_ACT_STATES_CAPS));

  gst_element_class_add_static_pad_template_with_gtype (klass, &sink, gst_act_mux_pad_get_type ());
  gst_element_class_add_static_pad_template_with_gtype (klass, &source, GST_TYPE_AGGREGATOR_PAD);
}

/* The merger takes time that goes back for a reset clock, so a seek would show tracks twice. */
static gboolean
src_event (GstAggregator *aggregator, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) != GST_EVENT_SEEK)
    return PARENT_CLASS->src_event (aggregator, event);
  gst_event_unref (event);
  return FALSE;
}

static void
gst_act_mux_class_init (GstActMuxClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  GST_ELEMENT_CLASS (klass)->release_pad = release_pad;
  klass->start = start;
  klass->flush = flush;
  klass->create_new_pad = create_new_pad;
  klass->sink_event = sink_event;
  klass->src_event = src_event;
  klass->get_next_time = get_next_time;
  klass->aggregate = aggregate;
  add_pad_templates (GST_ELEMENT_CLASS (klass));
  gst_act_bind (klass, offsetof (GstActMux, timeout),
                g_param_spec_double ("timeout", "Timeout",
                                     "Seconds of silence, beyond the latency, after which a live "
                                     "input is lost (0: two, or four of its frames if longer)",
                                     0, MAX_TIMEOUT, 0, GST_ACT_ANY_TIME));
  gst_act_bind (klass, offsetof (GstActMux, force_live),
                g_param_spec_boolean ("force-live", "Force live",
                                      "Bound the wait for inputs that do not say that they are "
                                      "live, such as pipes and TCP connections",
                                      FALSE, GST_ACT_AT_START));
  gst_act_bind_stats (klass, fill_stats,
                      "Counts of frames and tracks sent, of states dropped as late, of open inputs "
                      "and of those that are lost");
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Track muxer", "Muxer/Metadata",
                                         "Joins the tracks of several sources in time order",
                                         GST_ACT_AUTHOR);
}

static void
gst_act_mux_init (GstActMux *self)
{
  self->merger = act_merger_new (&self->settings);
  g_object_set (self, "latency", (guint64) DEFAULT_LATENCY, NULL);
}

static void
gst_act_mux_pad_class_init (GstActMuxPadClass *klass)
{
}

static void
gst_act_mux_pad_init (GstActMuxPad *self)
{
}
