/* actlearn: learns from each track as it ends, and attaches the model to every frame.
 *
 *   gst-launch-1.0 -q actsimsrc ! actlearn model=junction.actmodel ! actenc types=model ! fdsink */
#include "core/base/error.h"
#include "core/model/learner.h"
#include "elements/elements.h"
#include "elements/filter.h"

#define DEFAULT_SAVE_INTERVAL 60

typedef struct {
  GstActFilter parent;
  char *model, *method, *options;
  gboolean frozen;
  double save_interval;
  ActLearner *learner; /* kept after stop, for the application to read */
  gboolean given;      /* the application has set `learner`, so start opens none */
  gboolean saving;     /* `learner` has been told to save */
} GstActLearn;

typedef GstActFilterClass GstActLearnClass;

G_DEFINE_FINAL_TYPE (GstActLearn, gst_act_learn, GST_ACT_TYPE_FILTER)

/* Makes @learner the one in use. A frozen one's file may be read-only. */
static gboolean
adopt (GstActLearn *self, ActLearner *learner, GError **error)
{
  if (!self->frozen && !act_learner_start_saving (learner, self->save_interval, error))
    return FALSE;
  self->saving = !self->frozen;
  g_set_object (&self->learner, learner);
  return TRUE;
}

static gboolean
open_model (GstActLearn *self, const char *path, const char *method, GError **error)
{
  if (self->frozen && path && !g_file_test (path, G_FILE_TEST_EXISTS)) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                 "the model file %s does not exist, and a frozen learner would never make it",
                 path);
    return FALSE;
  }
  g_autoptr (ActLearner) learner = act_learner_open (path, method, self->options, error);
  return learner && adopt (self, learner, error);
}

static gboolean
start (GstActElement *element, GError **error)
{
  GstActLearn *self = (GstActLearn *) element;
  return self->given ? adopt (self, self->learner, error)
                     : open_model (self, self->model, self->method, error);
}

static gboolean
save (GstActFilter *filter, GError **error)
{
  return act_learner_save (((GstActLearn *) filter)->learner, error);
}

static gboolean
stop (GstActElement *element, GError **error)
{
  return save (GST_ACT_FILTER (element), error);
}

static gboolean
process (GstActFilter *filter, ActFrame *frame, GError **error)
{
  GstActLearn *self = (GstActLearn *) filter;
  if (!self->frozen && !self->saving && !adopt (self, self->learner, error))
    return FALSE;
  return act_learner_process (self->learner, frame, self->frozen, error);
}

/* While playing, a file that exists brings its own method. */
static gboolean
change_model (GstActLearn *self, const char *path, GError **error)
{
  const char *method = path && g_file_test (path, G_FILE_TEST_EXISTS) ? NULL : self->method;
  if (self->parent.parent_instance.started
      && !(save (&self->parent, error) && open_model (self, path, method, error)))
    return FALSE;
  g_free (self->model);
  self->model = g_strdup (path);
  self->given = FALSE;
  return TRUE;
}

static gboolean
change_learner (GstActLearn *self, ActLearner *learner, GError **error)
{
  if (!self->parent.parent_instance.started)
    g_set_object (&self->learner, learner);
  else if (learner && !(save (&self->parent, error) && adopt (self, learner, error)))
    return FALSE;
  self->given = learner != NULL;
  return TRUE;
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GstActLearn *self = (GstActLearn *) object;
  gboolean is_model = id == offsetof (GstActLearn, model);
  if (!is_model && id != offsetof (GstActLearn, learner)) {
    gst_act_set_bound (object, id, value, spec);
    return;
  }
  g_autoptr (GError) error = NULL;
  GST_OBJECT_LOCK (self);
  gboolean changed = is_model ? change_model (self, g_value_get_string (value), &error)
                              : change_learner (self, g_value_get_object (value), &error);
  GST_OBJECT_UNLOCK (self);
  if (!changed)
    gst_act_post (self, GST_MESSAGE_WARNING, error);
}

static void
fill_stats (GstElement *element, GstStructure *out)
{
  ActLearner *learner = ((GstActLearn *) element)->learner;
  ActLearnerStats stats =
      learner ? act_learner_get_stats (learner) : (ActLearnerStats){ .warming_up = TRUE };
  gst_act_set_counts (out, "learned", stats.learned, "too-short", stats.too_short, "activities",
                      (guint64) stats.activities, "routes", (guint64) stats.routes, NULL);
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
                           "The learner module (default: the file's, or gp for a new one)", NULL,
                           GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActLearn, options),
                g_param_spec_string ("options", "Options",
                                     "Properties of the learner, as NAME=VALUE separated by commas",
                                     NULL, GST_ACT_AT_START));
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
                      "Counts of tracks learned and too short to learn, of activities and routes, "
                      "and whether the model is warming up");
}

static void
gst_act_learn_class_init (GstActLearnClass *klass)
{
  G_OBJECT_CLASS (klass)->set_property = set_property;
  klass->parent_class.start = start;
  klass->parent_class.stop = stop;
  klass->process = process;
  klass->finish = save;
  bind_properties (klass);
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Activity learner", "Filter/Analyzer/Metadata",
      "Learns the activities of a scene from its tracks", GST_ACT_AUTHOR);
}

static void
gst_act_learn_init (GstActLearn *self)
{
}
