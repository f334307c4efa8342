/* actlearn: learns from each track as it ends, and attaches the model to every frame.
 *
 *   gst-launch-1.0 -q actsimsrc ! actlearn model=junction.actmodel ! actenc types=model ! fdsink */
#include "elements/elements.h"
#include "elements/fleet/position.h"
#include "elements/learn-private.h"

#define DEFAULT_SAVE_INTERVAL 60

typedef GstActFilterClass GstActLearnClass;

G_DEFINE_FINAL_TYPE (GstActLearn, gst_act_learn, GST_ACT_TYPE_FILTER)

static gboolean
check_sources (GstActLearn *self, const ActFrame *frame, GError **error)
{
  if (!act_sources_check (&self->sources, frame, error))
    return FALSE;
  g_autoptr (GError) advice = act_sources_advise (&self->sources);
  if (advice)
    gst_act_post (self, GST_MESSAGE_WARNING, advice);
  return TRUE;
}

static gboolean
process (GstActFilter *filter, ActFrame *frame, GError **error)
{
  GstActLearn *self = (GstActLearn *) filter;
  if (!check_sources (self, frame, error))
    return FALSE;
  if (!self->knows_live)
    self->live = gst_act_element_is_live (&filter->parent_instance);
  self->knows_live = TRUE;

  LOCKED (self);
  gst_act_learn_adopt_successor (self, FALSE);
  gboolean done = gst_act_learn_keep_saving (self, error)
                  && act_learner_process (self->learner, frame, self->frozen, error);
  gst_act_learn_post_warnings (self, self->learner);
  return done;
}

/* Returns: (transfer full) (nullable): a frame with the last model events */
static ActFrame *
finish_learning (GstActLearn *self)
{
  LOCKED (self);
  gst_act_learn_adopt_successor (self, TRUE);
  ActFrame *frame = act_learner_new_last_frame (self->learner);
  if (!self->frozen)
    act_learner_finish (self->learner, frame);
  gst_act_learn_post_warnings (self, self->learner);
  if (frame) {
    g_autoptr (ActModel) model = act_learner_get_model (self->learner);
    g_set_object (&frame->model, G_OBJECT (model));
    act_frame_insert_event (frame, -1, ACT_EVENT_FINAL_MODEL, frame->time, NULL, NULL);
  }
  return frame;
}

static gboolean
finish (GstActFilter *filter, GError **error)
{
  GstActLearn *self = (GstActLearn *) filter;
  g_autoptr (ActFrame) frame = finish_learning (self);
  if (frame)
    gst_act_push_events (filter->parent_instance.srcpad, frame);
  LOCKED (self);
  return !self->saving || gst_act_learn_save (self, self->learner, error);
}

static void
note_position (GstActLearn *self, GstEvent *event)
{
  ActReach reach;
  if (!gst_act_position_event_parse (event, &reach))
    return;
  LOCKED (self);
  act_learner_reach (self->learner, &reach);
}

static gboolean
sink_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstActLearn *self = (GstActLearn *) parent;
  const char *source = gst_act_resume_query_get_source (query);
  if (source) {
    LOCKED (self);
    if (self->running && !self->frozen)
      gst_act_resume_query_answer (query, act_learner_resume (self->learner, source));
  }
  return gst_pad_query_default (pad, parent, query);
}

static gboolean
sink_event (GstActElement *element, GstEvent *event)
{
  GstActLearn *self = (GstActLearn *) element;
  if (GST_EVENT_TYPE (event) == GST_EVENT_SEGMENT)
    self->knows_live = FALSE;
  note_position (self, event);
  return ((GstActElementClass *) gst_act_learn_parent_class)->sink_event (element, event);
}

static void
fill_stats (GstElement *element, GstStructure *out)
{
  ActLearner *learner = ((GstActLearn *) element)->learner;
  ActLearnerStats stats =
      learner ? act_learner_get_stats (learner) : (ActLearnerStats){ .warming_up = TRUE };
  gst_act_set_counts (out, "learned", stats.learned, "too-short", stats.too_short, "repeated",
                      stats.repeated, "activities", (guint64) stats.activities, "routes",
                      (guint64) stats.routes, NULL);
  gst_structure_set (out, "warming-up", G_TYPE_BOOLEAN, stats.warming_up, NULL);
}

static void
bind_properties (GstActLearnClass *klass)
{
  gst_act_bind (
      klass, offsetof (GstActLearn, model),
      g_param_spec_string ("model", "Model file",
                           "The file to continue from, if it exists, and to save to. Setting it "
                           "while playing saves the old model and loads the new",
                           NULL, GST_ACT_ANY_TIME));
  gst_act_bind (
      klass, offsetof (GstActLearn, method),
      g_param_spec_string ("method", "Method",
                           "The learner module (default: the file's, or gp for a new one). Setting "
                           "it while playing teaches the new learner what the old one knows",
                           NULL, GST_ACT_ANY_TIME));
  gst_act_bind (
      klass, offsetof (GstActLearn, options),
      g_param_spec_string ("options", "Options",
                           "Properties of the learner, as NAME=VALUE separated by commas. "
                           "They are read whenever a learner is made",
                           NULL, GST_ACT_ANY_TIME));
  gst_act_bind (klass, offsetof (GstActLearn, learner),
                g_param_spec_object ("learner", "Learner",
                                     "The object that owns the model and its file. Set it to hand "
                                     "one over from another element",
                                     ACT_TYPE_LEARNER, GST_ACT_ANY_TIME & ~G_PARAM_CONSTRUCT));
  gst_act_bind (klass, offsetof (GstActLearn, frozen),
                g_param_spec_boolean ("frozen", "Frozen", "Attach the model, but learn nothing",
                                      FALSE, GST_ACT_ANY_TIME));
  gst_act_bind (klass, offsetof (GstActLearn, save_interval),
                g_param_spec_double (
                    "save-interval", "Save interval",
                    "Seconds of the clock between saves of a changed model (0: only at the end)", 0,
                    G_MAXFLOAT, DEFAULT_SAVE_INTERVAL, GST_ACT_AT_START));
  gst_act_bind_stats (klass, fill_stats,
                      "Counts of tracks learned, too short to learn and learned before, of "
                      "activities and routes, and whether the model is warming up");
}

static void
finalize (GObject *object)
{
  g_rec_mutex_clear (&((GstActLearn *) object)->lock);
  G_OBJECT_CLASS (gst_act_learn_parent_class)->finalize (object);
}

static void
gst_act_learn_class_init (GstActLearnClass *klass)
{
  G_OBJECT_CLASS (klass)->set_property = gst_act_learn_set_property;
  G_OBJECT_CLASS (klass)->finalize = finalize;
  klass->parent_class.locks_itself = TRUE;
  klass->parent_class.sink_event = sink_event;
  klass->parent_class.start = gst_act_learn_start;
  klass->parent_class.stop = gst_act_learn_stop;
  klass->process = process;
  klass->finish = finish;
  bind_properties (klass);
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Activity learner", "Filter/Analyzer/Metadata",
      "Learns the activities of a scene from its tracks", GST_ACT_AUTHOR);
}

static void
gst_act_learn_init (GstActLearn *self)
{
  g_rec_mutex_init (&self->lock);
  gst_pad_set_query_function (self->parent.parent_instance.sinkpad, sink_query);
}
