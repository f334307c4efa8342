/* One training, on a thread of its own. */
#pragma once
#include "core/learners/ahmm/hierarchy.h"
#include "core/learners/routes/sketch.h"
#include "core/model/learner.h"
G_BEGIN_DECLS

typedef struct _ActJob ActJob;

/* Starts to train on @sample, and reports progress to @learner for as long as that lives. */
ActJob *act_job_start (ActLearner *learner, ActGrouping *sample, ActHierarchy *earlier,
                       const ActSizes *sizes);

gboolean act_job_is_done (ActJob *self);

/* Makes it end soon. Any thread may call this. */
void act_job_cancel (ActJob *self);

/* Waits for it to end, and moves its model events to @events.
 *
 * Returns: (transfer full) (nullable): what it learned, as act_training_run() does */
ActHierarchy *act_job_collect (ActJob *self, GArray *events);

/* Cancels it, if it still runs. */
void act_job_free (ActJob *self);

G_END_DECLS
