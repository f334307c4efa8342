/* The base of elements that add to frames, whether they come on states, on video or in events. */
#pragma once
#include "core/model/model.h"
#include "elements/element.h"
G_BEGIN_DECLS

#define GST_ACT_TYPE_FILTER (gst_act_filter_get_type ())
G_DECLARE_DERIVABLE_TYPE (GstActFilter, gst_act_filter, GST_ACT, FILTER, GstActElement)

/* The methods are called under the object lock. */
struct _GstActFilterClass {
  GstActElementClass parent_class;

  /* Adds to the writable @frame. */
  gboolean (*process) (GstActFilter *self, ActFrame *frame, GError **error);

  /* Called at the end of the stream, unless it is %NULL. */
  gboolean (*finish) (GstActFilter *self, GError **error);
};

/* Whether @model can take the stream that is flowing, as far as that is known. */
gboolean gst_act_filter_suits_model (GstActFilter *filter, ActModel *model, GError **error);

G_END_DECLS
