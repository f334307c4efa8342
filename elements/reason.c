/* actreason: turns certainties over time into alerts and violations. See docs/rules.md.
 *
 *   gst-launch-1.0 -q actsimsrc ! actreason rules="alert slow = P(speed < 1) for 2s" \
 *     ! actenc types=alert ! fdsink */
#include "core/base/error.h"
#include "elements/constraints.h"
#include "elements/elements.h"

typedef struct {
  GstActLogic parent;
  char *rules, *rules_file;
} GstActReason;

typedef GstActLogicClass GstActReasonClass;

G_DEFINE_FINAL_TYPE (GstActReason, gst_act_reason, GST_ACT_TYPE_LOGIC)

/* Returns: (transfer full) (nullable): the rules in @text, or else in the file @path */
static ActRules *
compile (GstActReason *self, const char *text, const char *path, GError **error)
{
  g_auto (GStrv) upstream = gst_act_logic_ask_upstream (&self->parent);
  ActRulesSource source = { text ? text : "", -1, "rules",
                            .inherited = (const char *const *) upstream };
  g_autofree char *contents = NULL;
  gsize length;

  if (text && path) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING, "give rules or rules-file, not both");
    return NULL;
  }
  if (path && !(contents = act_rules_read_file (path, &length, error)))
    return NULL;
  if (path)
    source = (ActRulesSource){ contents, (gssize) length, path, .inherited = source.inherited };
  return act_rules_parse (&source, error);
}

static gboolean
load (GstActReason *self, GError **error)
{
  ActRules *rules = compile (self, self->rules, self->rules_file, error);

  self->parent.reasoner = rules ? act_reasoner_new (rules, TRUE) : NULL;
  return rules != NULL;
}

/* Until it is linked, it cannot know the names of the constraints upstream. */
static gboolean
start (GstActElement *element, GError **error)
{
  GstActReason *self = (GstActReason *) element;

  g_clear_pointer (&self->parent.reasoner, act_reasoner_free);
  return !gst_pad_is_linked (element->sinkpad) || load (self, error);
}

static gboolean
process (GstActFilter *filter, ActFrame *frame, GError **error)
{
  GstActReason *self = (GstActReason *) filter;

  return (self->parent.reasoner || load (self, error))
         && gst_act_logic_process (&self->parent, frame, error);
}

/* Compiles outside the lock, so that the stream goes on meanwhile. */
static gboolean
replace (GstActReason *self, const char *text, const char *path)
{
  g_autoptr (GError) error = NULL;
  ActRules *rules = compile (self, text, path, &error);

  GST_OBJECT_LOCK (self);
  gboolean done = rules && act_reasoner_replace (self->parent.reasoner, rules, &error);
  if (done)
    g_clear_pointer (text ? &self->rules_file : &self->rules, g_free);
  GST_OBJECT_UNLOCK (self);
  if (!done)
    gst_act_post (self, GST_MESSAGE_WARNING, error);
  return done;
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GstActReason *self = (GstActReason *) object;
  const char *text = g_value_get_string (value);
  gboolean is_file = id == offsetof (GstActReason, rules_file);

  GST_OBJECT_LOCK (self);
  gboolean running = ((GstActElement *) self)->started && self->parent.reasoner;
  gboolean stays_unset = !text && !(is_file ? self->rules_file : self->rules);
  GST_OBJECT_UNLOCK (self);
  if (!running || stays_unset || replace (self, is_file ? NULL : text, is_file ? text : NULL))
    gst_act_set_bound (object, id, value, spec);
}

static void
fill_stats (GstElement *element, GstStructure *out)
{
  const ActReasoner *reasoner = ((GstActLogic *) element)->reasoner;
  ActReasonerStats stats = reasoner ? act_reasoner_get_stats (reasoner) : (ActReasonerStats){ 0 };

  gst_act_set_counts (out, "certainties", stats.certainties, "alerts", stats.alerts, "violations",
                      stats.violations, "unknown", stats.unknown, "late", stats.late, "instances",
                      stats.instances, NULL);
}

static void
gst_act_reason_class_init (GstActReasonClass *klass)
{
  G_OBJECT_CLASS (klass)->set_property = set_property;
  klass->parent_class.start = start;
  klass->process = process;
  gst_act_bind (klass, offsetof (GstActReason, rules),
                g_param_spec_string ("rules", "Rules",
                                     "Constraints and rules separated by semicolons, as in "
                                     "constraint high = P(z > 100); alert up = high for 5s",
                                     NULL, GST_ACT_ANY_TIME));
  gst_act_bind (klass, offsetof (GstActReason, rules_file),
                g_param_spec_string ("rules-file", "Rules file",
                                     "A file of rules, which is read again whenever this is set",
                                     NULL, GST_ACT_ANY_TIME));
  gst_act_bind_stats (klass, fill_stats,
                      "Counts of certainties, alerts and violations, of answers that stayed "
                      "unknown, of late frames, and of the instances of rules that are open");
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Temporal reasoner", "Filter/Analyzer/Metadata",
      "Evaluates temporal rules over the certainties of constraints", GST_ACT_AUTHOR);
}

static void
gst_act_reason_init (GstActReason *self)
{
}
