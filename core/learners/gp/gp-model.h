/* A snapshot of the gp learner. */
#pragma once
#include "core/learners/gp/atlas.h"
#include "core/model/model.h"
G_BEGIN_DECLS

#define ACT_TYPE_GP_MODEL (act_gp_model_get_type ())
G_DECLARE_FINAL_TYPE (ActGpModel, act_gp_model, ACT, GP_MODEL, ActModel)

ActModel *act_gp_model_new (ActGraph *graph, ActGrouping *grouping, const ActDimensions *dimensions,
                            guint64 tracks);

G_END_DECLS
