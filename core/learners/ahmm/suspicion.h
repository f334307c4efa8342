/* Measures how odd a followed track is. core/model/alarm.h calibrates the measures. */
#pragma once
#include "core/learners/ahmm/hierarchy.h"
#include "core/model/alarm.h"
G_BEGIN_DECLS

/* Start it zeroed. */
typedef struct {
  ActSurprise surprise;
  double opposed; /* the recent share of steps that fit only against the traffic */
  double haste;   /* speed over the usual of late, in deviations */
  double pace;    /* the logarithm of that ratio itself, over fewer steps */
  guint crawls;   /* steps in a row that were far slower than that */
} ActSuspicion;

/* Judges the latest step of @walker, which the filter gave @likelihood and put in @state.
 *
 * Returns: whether some state would explain it where the filter is at a loss */
gboolean act_suspicion_step (ActSuspicion *self, const ActHierarchy *hierarchy,
                             const ActWalker *walker, const double *emissions, double likelihood,
                             guint state);

/* Judges a step from @state that has taken @seconds so far. */
void act_suspicion_wait (ActSuspicion *self, const ActHierarchy *hierarchy, guint state,
                         double seconds);

G_END_DECLS
