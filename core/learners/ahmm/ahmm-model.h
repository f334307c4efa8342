/* A hierarchy behind the interface that every model shares. */
#pragma once
#include "core/learners/ahmm/hierarchy.h"
#include "core/model/model.h"
G_BEGIN_DECLS

#define ACT_TYPE_AHMM_MODEL (act_ahmm_model_get_type ())
G_DECLARE_FINAL_TYPE (ActAhmmModel, act_ahmm_model, ACT, AHMM_MODEL, ActModel)

/* Returns: (transfer full): a model that remembers @paths, of the @tracks learned in @axes */
ActModel *act_ahmm_model_new (ActHierarchy *hierarchy, GPtrArray *paths, guint axes,
                              guint64 tracks);

G_END_DECLS
