/* The base of the elements that apply constraints or rules to their frames. */
#pragma once
#include "core/logic/reasoner.h"
#include "elements/filter.h"
G_BEGIN_DECLS

#define GST_ACT_TYPE_LOGIC (gst_act_logic_get_type ())
GType gst_act_logic_get_type (void);

typedef struct {
  GstActFilter parent;
  char *constraints;
  ActReasoner *reasoner; /* under the object lock; %NULL if there is nothing to apply */
} GstActLogic;

typedef GstActFilterClass GstActLogicClass;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstActLogic, gst_object_unref)

/* Installs the `constraints` property. */
void gst_act_logic_bind_constraints (gpointer klass);

/* These two end an element's own `start` and `process`. */
gboolean gst_act_logic_start (GstActLogic *self, GError **error);
gboolean gst_act_logic_process (GstActLogic *self, ActFrame *frame, GError **error);

/* Returns: (transfer full): the `constraints` of the elements upstream, the furthest first */
GStrv gst_act_logic_ask_upstream (GstActLogic *self);

G_END_DECLS
