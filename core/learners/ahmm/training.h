/* From a sample of tracks to a hierarchy. */
#pragma once
#include "core/learners/ahmm/hierarchy.h"
#include "core/learners/routes/sketch.h"
G_BEGIN_DECLS

typedef struct _ActTraining ActTraining;

struct _ActTraining {
  ActGrouping *sample;
  ActHierarchy *earlier; /* whose ids carry on; it may be empty */
  ActSizes sizes;
  GArray *events; /* gets what changed */
  gint cancelled; /* atomic */
  void (*report) (ActTraining *self, double share);
};

/* Returns: (transfer full) (nullable): %NULL if it was cancelled, or no track goes anywhere */
ActHierarchy *act_training_run (ActTraining *self);

G_END_DECLS
