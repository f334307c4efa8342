/* actpredict: predicts each object's position, next activity and exit.
 *
 *   gst-launch-1.0 -q actsimsrc ! actlearn ! actpredict horizons=1,3 ! actenc ! fdsink */
#include "core/forecast/predictor.h"
#include "elements/constraints.h"
#include "elements/elements.h"

typedef struct {
  GstActLogic parent;
  char *horizons;
  ActPredictor *predictor; /* kept after stop, for its stats */
} GstActPredict;

typedef GstActLogicClass GstActPredictClass;

G_DEFINE_FINAL_TYPE (GstActPredict, gst_act_predict, GST_ACT_TYPE_LOGIC)

static gboolean
start (GstActElement *element, GError **error)
{
  GstActPredict *self = (GstActPredict *) element;
  g_clear_pointer (&self->predictor, act_predictor_free);
  self->predictor = act_predictor_new (self->horizons ? self->horizons : "", error);
  return self->predictor && gst_act_logic_start (&self->parent, error);
}

static gboolean
process (GstActFilter *filter, ActFrame *frame, GError **error)
{
  act_predictor_process (((GstActPredict *) filter)->predictor, frame);
  return gst_act_logic_process ((GstActLogic *) filter, frame, error);
}

static void
fill_stats (GstElement *element, GstStructure *out)
{
  const ActPredictor *predictor = ((GstActPredict *) element)->predictor;
  ActPredictorStats stats =
      predictor ? act_predictor_get_stats (predictor) : (ActPredictorStats){ 0 };
  gst_act_set_counts (out, "predictions", stats.predictions, "outcomes", stats.outcomes, NULL);
}

static void
finalize (GObject *object)
{
  g_clear_pointer (&((GstActPredict *) object)->predictor, act_predictor_free);
  G_OBJECT_CLASS (gst_act_predict_parent_class)->finalize (object);
}

static void
gst_act_predict_class_init (GstActPredictClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  klass->parent_class.start = start;
  klass->process = process;
  gst_act_bind (klass, offsetof (GstActPredict, horizons),
                g_param_spec_string ("horizons", "Horizons",
                                     "How far ahead to predict, as seconds separated by commas",
                                     "1", GST_ACT_AT_START));
  gst_act_logic_bind_constraints (klass);
  gst_act_bind_stats (klass, fill_stats,
                      "Counts of predictions, and of the outcomes that they were checked against");
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Activity predictor", "Filter/Analyzer/Metadata",
      "Predicts each object's position, next activity and exit", GST_ACT_AUTHOR);
}

static void
gst_act_predict_init (GstActPredict *self)
{
}
