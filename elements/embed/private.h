/* What the library's files share, and applications never see. */
#pragma once
#include "core/model/model.h"
#include "elements/embed/model.h"

/* Takes @model. Returns: (transfer full): the view that applications have of it */
G_GNUC_INTERNAL GstActModel *gst_act_model_wrap (ActModel *model);
