/* actclassify: recognises what each object is doing, and whether that is abnormal.
 *
 *   gst-launch-1.0 -q actsimsrc ! actlearn ! actclassify ! actenc types=track-end ! fdsink */
#include "core/model/classifier.h"
#include "core/model/learner.h"
#include "elements/constraints.h"
#include "elements/elements.h"
#include "elements/regions.h"

#define DEFAULT_TOP_K 3
#define DEFAULT_FALSE_ALARM_RATE 0.01

typedef struct {
  GstActLogic parent;
  char *model;
  ActClassifierSettings settings; /* it owns the model in these */
  ActClassifier *classifier;
} GstActClassify;

typedef GstActLogicClass GstActClassifyClass;

G_DEFINE_FINAL_TYPE (GstActClassify, gst_act_classify, GST_ACT_TYPE_LOGIC)

static gboolean
start (GstActElement *element, GError **error)
{
  GstActClassify *self = (GstActClassify *) element;
  act_classifier_free (self->classifier);
  self->classifier = act_classifier_new ();
  g_clear_object (&self->settings.model);
  self->settings.model = self->model ? act_model_load (self->model, error) : NULL;
  return (!self->model || self->settings.model) && gst_act_logic_start (&self->parent, error);
}

static gboolean
process (GstActFilter *filter, ActFrame *frame, GError **error)
{
  GstActClassify *self = (GstActClassify *) filter;
  return act_classifier_process (self->classifier, &self->settings, frame, error)
         && gst_act_logic_process (&self->parent, frame, error);
}

/* Loads outside the lock, so that the stream goes on meanwhile. */
static gboolean
change_model (GstActClassify *self, const char *path)
{
  GST_OBJECT_LOCK (self);
  gboolean due = path && self->parent.parent.parent_instance.started;
  GST_OBJECT_UNLOCK (self);

  g_autoptr (GError) error = NULL;
  g_autoptr (ActModel) model = due ? act_model_load (path, &error) : NULL;
  if (model)
    gst_act_filter_suits_model (GST_ACT_FILTER (self), model, &error);
  if (error) {
    gst_act_post (self, GST_MESSAGE_WARNING, error);
    return FALSE;
  }
  GST_OBJECT_LOCK (self);
  g_set_object (&self->settings.model, model);
  GST_OBJECT_UNLOCK (self);
  return TRUE;
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (id != offsetof (GstActClassify, model)
      || change_model ((GstActClassify *) object, g_value_get_string (value)))
    gst_act_set_bound (object, id, value, spec);
}

static void
fill_stats (GstElement *element, GstStructure *out)
{
  ActClassifierStats stats = act_classifier_get_stats (((GstActClassify *) element)->classifier);
  gst_act_set_counts (out, "states", stats.states, "unknown", stats.unknown, "alarms", stats.alarms,
                      NULL);
  gst_structure_set (out, "warming-up", G_TYPE_BOOLEAN, stats.warming_up, NULL);
}

static void
finalize (GObject *object)
{
  GstActClassify *self = (GstActClassify *) object;
  act_classifier_free (self->classifier);
  g_clear_object (&self->settings.model);
  G_OBJECT_CLASS (gst_act_classify_parent_class)->finalize (object);
}

static void
gst_act_classify_class_init (GstActClassifyClass *klass)
{
  G_OBJECT_CLASS (klass)->set_property = set_property;
  G_OBJECT_CLASS (klass)->finalize = finalize;
  klass->parent_class.start = start;
  klass->process = process;
  gst_act_bind (klass, offsetof (GstActClassify, model),
                g_param_spec_string (
                    "model", "Model file",
                    "The file to read the model from (default: the model of an actlearn upstream)",
                    NULL, GST_ACT_ANY_TIME));
  gst_act_bind (klass, offsetof (GstActClassify, settings.top_k),
                g_param_spec_uint ("top-k", "Top k",
                                   "How many of the most likely activities and routes to report", 1,
                                   ACT_MAX_RANKED, DEFAULT_TOP_K, GST_ACT_ANY_TIME));
  gst_act_bind (
      klass, offsetof (GstActClassify, settings.false_alarm_rate),
      g_param_spec_double ("false-alarm-rate", "False-alarm rate",
                           "The share of ordinary tracks that may raise an alarm, from 0 to 1", 0,
                           1, DEFAULT_FALSE_ALARM_RATE, GST_ACT_ANY_TIME));
  gst_act_bind (klass, offsetof (GstActClassify, settings.lag),
                g_param_spec_double ("lag", "Lag",
                                     "Seconds that a recognition waits for later observations to "
                                     "improve it",
                                     0, G_MAXINT, 0, GST_ACT_AT_START));
  gst_act_logic_bind_constraints (klass);
  gst_act_bind_stats (klass, fill_stats,
                      "Counts of states, of those that fitted no activity and of alarms, and "
                      "whether the model is warming up");
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Activity classifier", "Filter/Analyzer/Metadata",
      "Recognises what each object is doing, and whether that is abnormal", GST_ACT_AUTHOR);
}

static void
gst_act_classify_init (GstActClassify *self)
{
  self->classifier = act_classifier_new ();
  gst_act_regions_label_on (self->parent.parent.parent_instance.srcpad);
}
