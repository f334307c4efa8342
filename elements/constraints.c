#include "elements/constraints.h"
#include "core/base/error.h"

#define QUERY_NAME "act-constraints"
#define TEXTS_FIELD "texts"
#define LOG_DOMAIN "gst-activity"

G_DEFINE_ABSTRACT_TYPE (GstActLogic, gst_act_logic, GST_ACT_TYPE_FILTER)

#define PARENT_CLASS ((GstActElementClass *) gst_act_logic_parent_class)

void
gst_act_logic_bind_constraints (gpointer klass)
{
  gst_act_bind (
      klass, offsetof (GstActLogic, constraints),
      g_param_spec_string ("constraints", "Constraints",
                           "What to give certainties for, separated by semicolons, as in "
                           "high = P(z > 100); near = P(position@+2s in circle((4,3), 5))",
                           NULL, GST_ACT_AT_START));
}

gboolean
gst_act_logic_start (GstActLogic *self, GError **error)
{
  g_clear_pointer (&self->reasoner, act_reasoner_free);
  if (!self->constraints)
    return TRUE;
  ActRules *rules = act_rules_parse (
      &(ActRulesSource){ self->constraints, -1, "constraints", .constraints_only = TRUE }, error);
  self->reasoner = rules ? act_reasoner_new (rules, FALSE) : NULL;
  return rules != NULL;
}

gboolean
gst_act_logic_process (GstActLogic *self, ActFrame *frame, GError **error)
{
  return !self->reasoner || act_reasoner_process (self->reasoner, frame, error);
}

/* The query carries an array, to which each element adds its own text. */
GStrv
gst_act_logic_ask_upstream (GstActLogic *self)
{
  g_autoptr (GPtrArray) texts = g_ptr_array_new ();
  g_autoptr (GstQuery) query = gst_query_new_custom (
      GST_QUERY_CUSTOM, gst_structure_new (QUERY_NAME, TEXTS_FIELD, G_TYPE_PTR_ARRAY, texts, NULL));

  gst_pad_peer_query (self->parent.parent_instance.sinkpad, query);
  g_ptr_array_add (texts, NULL);
  return (GStrv) g_ptr_array_steal (texts, NULL);
}

static gboolean
answer (GstPad *pad, GstObject *parent, GstQuery *query)
{
  const GstActLogic *self = (GstActLogic *) parent;
  const GstStructure *asked = gst_query_get_structure (query);
  gboolean answered = gst_pad_query_default (pad, parent, query);

  if (GST_QUERY_TYPE (query) != GST_QUERY_CUSTOM || !gst_structure_has_name (asked, QUERY_NAME))
    return answered;
  GST_OBJECT_LOCK (parent);
  if (self->constraints)
    g_ptr_array_add (g_value_get_boxed (gst_structure_get_value (asked, TEXTS_FIELD)),
                     g_strdup (self->constraints));
  GST_OBJECT_UNLOCK (parent);
  return TRUE;
}

/* They are logged as well, since `gst-launch-1.0 -q` does not show the warnings on the bus. */
static void
post_warnings (GstActLogic *self)
{
  while (self->reasoner) {
    GST_OBJECT_LOCK (self);
    g_autofree char *warning = act_reasoner_pop_warning (self->reasoner);
    GST_OBJECT_UNLOCK (self);
    if (!warning)
      return;
    g_autoptr (GError) error = g_error_new_literal (ACT_ERROR, ACT_ERROR_SETTING, warning);
    gst_act_post (self, GST_MESSAGE_WARNING, error);
    g_log (LOG_DOMAIN, G_LOG_LEVEL_MESSAGE, "%s", warning);
  }
}

static GstFlowReturn
chain (GstActElement *element, GstBuffer *buffer)
{
  GstFlowReturn flow = PARENT_CLASS->chain (element, buffer);

  post_warnings ((GstActLogic *) element);
  return flow;
}

static void
end_stream (GstActLogic *self, GstEventType type)
{
  GST_OBJECT_LOCK (self);
  g_autoptr (ActFrame) last = type == GST_EVENT_EOS ? act_reasoner_finish (self->reasoner) : NULL;
  act_reasoner_flush (self->reasoner);
  GST_OBJECT_UNLOCK (self);
  if (last)
    gst_act_push_events (self->parent.parent_instance.srcpad, last);
  post_warnings (self);
}

static gboolean
sink_event (GstActElement *element, GstEvent *event)
{
  GstActLogic *self = (GstActLogic *) element;
  GstEventType type = GST_EVENT_TYPE (event);

  if ((type == GST_EVENT_EOS || type == GST_EVENT_FLUSH_STOP) && self->reasoner && !element->failed)
    end_stream (self, type);
  return PARENT_CLASS->sink_event (element, event);
}

static void
finalize (GObject *object)
{
  g_clear_pointer (&((GstActLogic *) object)->reasoner, act_reasoner_free);
  G_OBJECT_CLASS (gst_act_logic_parent_class)->finalize (object);
}

static void
gst_act_logic_class_init (GstActLogicClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  klass->parent_class.chain = chain;
  klass->parent_class.sink_event = sink_event;
}

static void
gst_act_logic_init (GstActLogic *self)
{
  gst_pad_set_query_function (self->parent.parent_instance.srcpad, answer);
}
