/* actsimsrc: simulated tracks, from a built-in scene or a learned model.
 *
 *   gst-launch-1.0 -q actsimsrc scene=t-crossing ! actenc types=state ! fdsink */
#include "core/model/learner.h"
#include "core/sim/simulator.h"
#include "elements/element.h"
#include "elements/elements.h"
#include <gst/base/gstpushsrc.h>

#define DEFAULT_SEED 1

typedef struct {
  GstPushSrc parent;
  ActSimulatorSettings settings;
  char *model;
  gint64 num_tracks;
  gboolean is_live;
  guint64 frames, states; /* under the object lock */
  ActSimulator *simulator;
} GstActSimSrc;

typedef GstPushSrcClass GstActSimSrcClass;

G_DEFINE_FINAL_TYPE (GstActSimSrc, gst_act_sim_src, GST_TYPE_PUSH_SRC)

static ActSimulator *
open_simulator (GstActSimSrc *self, GError **error)
{
  g_autoptr (ActModel) model = self->model ? act_model_load (self->model, error) : NULL;
  if (self->model && !model)
    return NULL;
  ActSimulatorSettings settings = self->settings;
  settings.model = model;
  settings.num_tracks = (guint64) self->num_tracks;
  return act_simulator_new (&settings, error);
}

static gboolean
start (GstBaseSrc *source)
{
  GstActSimSrc *self = (GstActSimSrc *) source;
  g_autoptr (GError) error = NULL;
  GST_OBJECT_LOCK (self);
  self->frames = self->states = 0;
  self->simulator = open_simulator (self, &error);
  GST_OBJECT_UNLOCK (self);
  if (error)
    gst_act_post (self, GST_MESSAGE_ERROR, error);
  return !error;
}

static gboolean
stop (GstBaseSrc *source)
{
  g_clear_pointer (&((GstActSimSrc *) source)->simulator, act_simulator_free);
  return TRUE;
}

static GstFlowReturn
create (GstPushSrc *source, GstBuffer **buffer)
{
  GstActSimSrc *self = (GstActSimSrc *) source;
  ActFrame *frame = act_simulator_next (self->simulator);
  if (!frame)
    return GST_FLOW_EOS;

  GST_OBJECT_LOCK (self);
  self->frames++;
  self->states += frame->n_states;
  GST_OBJECT_UNLOCK (self);

  *buffer = gst_buffer_new ();
  GST_BUFFER_PTS (*buffer) = frame->time;
  gst_act_meta_add (*buffer, frame);
  return GST_FLOW_OK;
}

/* Only now has the base class sent the segment, and waited for the buffer's time. */
static GstPadProbeReturn
send_events_ahead (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  gst_act_push_events (pad, gst_act_meta_get (info->data)->frame);
  return GST_PAD_PROBE_OK;
}

static void
get_times (GstBaseSrc *source, GstBuffer *buffer, GstClockTime *begin, GstClockTime *end)
{
  *begin = gst_base_src_is_live (source) ? GST_BUFFER_PTS (buffer) : GST_CLOCK_TIME_NONE;
  *end = GST_CLOCK_TIME_NONE;
}

/* A source that became live while playing would wait for ever to be played. */
static GstStateChangeReturn
change_state (GstElement *element, GstStateChange transition)
{
  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED) {
    gboolean live;
    g_object_get (element, "is-live", &live, NULL);
    gst_base_src_set_live (GST_BASE_SRC (element), live);
  }
  return GST_ELEMENT_CLASS (gst_act_sim_src_parent_class)->change_state (element, transition);
}

static void
fill_stats (GstElement *element, GstStructure *out)
{
  GstActSimSrc *self = (GstActSimSrc *) element;
  gst_act_set_counts (out, "frames", self->frames, "states", self->states, NULL);
}

static void
finalize (GObject *object)
{
  gst_act_clear_bound (object);
  G_OBJECT_CLASS (gst_act_sim_src_parent_class)->finalize (object);
}

static void
bind_properties (GstActSimSrcClass *klass)
{
  gst_act_bind (klass, offsetof (GstActSimSrc, settings.scene),
                g_param_spec_string ("scene", "Scene",
                                     "The built-in scene: t-crossing, uav-grid, junction, "
                                     "roundabout, stop-junction, city or airways",
                                     "junction", GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActSimSrc, model),
                g_param_spec_string ("model", "Model file",
                                     "A learned model to draw the tracks from, instead of a scene",
                                     NULL, GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActSimSrc, settings.seed),
                g_param_spec_uint ("seed", "Seed", "The same seed gives the same tracks", 0,
                                   G_MAXUINT32, DEFAULT_SEED, GST_ACT_AT_START));
  gst_act_bind (
      klass, offsetof (GstActSimSrc, num_tracks),
      g_param_spec_int64 ("num-tracks", "Tracks",
                          "How many tracks to make (0: the scene's own number, -1: no end)", -1,
                          G_MAXINT64, 0, GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActSimSrc, settings.size),
                g_param_spec_uint ("size", "Size",
                                   "Blocks along each side of the city (0: its default)", 0,
                                   G_MAXUINT, 0, GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActSimSrc, settings.labelled),
                g_param_spec_boolean (
                    "labelled", "Labelled",
                    "Give each track the name of its true route, which supervises a learner", FALSE,
                    GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActSimSrc, is_live),
                g_param_spec_boolean ("is-live", "Is live", "Run in real time, as a live source",
                                      FALSE, GST_ACT_AT_START));
  gst_act_bind_stats (klass, fill_stats, "Counts of the frames and states made");
}

static void
gst_act_sim_src_class_init (GstActSimSrcClass *klass)
{
  GST_ELEMENT_CLASS (klass)->change_state = change_state;
  G_OBJECT_CLASS (klass)->finalize = finalize;
  klass->parent_class.start = start;
  klass->parent_class.stop = stop;
  klass->parent_class.get_times = get_times;
  klass->create = create;
  bind_properties (klass);
  gst_act_add_pad_template (klass, "src", GST_ACT_STATES_CAPS);
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Track simulator", "Source/Metadata",
      "Simulates tracks from a built-in scene or a learned model", GST_ACT_AUTHOR);
}

static void
gst_act_sim_src_init (GstActSimSrc *self)
{
  gst_base_src_set_format (GST_BASE_SRC (self), GST_FORMAT_TIME);
  gst_pad_add_probe (GST_BASE_SRC_PAD (self), GST_PAD_PROBE_TYPE_BUFFER, send_events_ahead, NULL,
                     NULL);
}
