/* What one model has to teach a learner of another method. */
#pragma once
#include "core/model/model.h"
G_BEGIN_DECLS

/* Returns: (transfer full) (element-type ActPath): paths that @model remembers, each with the name
 * of its route. Routes come in about the proportion of their evidence, and evenly mixed. */
GPtrArray *act_syllabus_new (ActModel *model);

G_END_DECLS
