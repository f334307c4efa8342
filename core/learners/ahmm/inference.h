/* Exact inference in the network (section III-A). A belief is a probability for each cell, scaled
 * to sum to one at every step, so that a track may have any length. */
#pragma once
#include "core/learners/ahmm/dbn.h"
G_BEGIN_DECLS

#define ACT_UNOBSERVED G_MAXUINT

/* One track, as the network sees it. */
typedef struct {
  guint n; /* at least 1 */
  const ActPoint *points;
  guint top;     /* its top behaviour, or %ACT_UNOBSERVED */
  gboolean ends; /* it was seen to end at its last point */
  double weight; /* how many tracks it stands for */
} ActSequence;

/* Expected counts: what the E-step gathers. */
typedef struct {
  ActTables tables;     /* `move` has yet to be multiplied by its probabilities */
  double *kept, *given; /* by cell, as in #ActDbn */
  ActScatter *scatters; /* by component */
} ActCounts;

/* The workspace of one thread, for one network. */
typedef struct _ActTrellis ActTrellis;

ActTrellis *act_trellis_new (const ActDbn *dbn);
void act_trellis_free (ActTrellis *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActTrellis, act_trellis_free)

/* Filtering: takes @belief one step on to @point, or starts it there if @first.
 *
 * Returns: P(the track goes on to @point | the points before) */
double act_trellis_filter (ActTrellis *self, double *belief, gboolean first, const ActPoint point);

/* Smoothing, by one pass forward and one back. If a filtered @belief is given, it stands for the
 * first point and all before it. If @counts are given, it adds to them.
 *
 * Returns: the log likelihood */
double act_trellis_smooth (ActTrellis *self, const ActSequence *sequence, const double *belief,
                           ActCounts *counts);

/* Of step @t of the latest smoothing, or step 0 for filtering: P(point | state). */
const double *act_trellis_emissions (const ActTrellis *self, guint t);

/* Of step @t of the latest smoothing: the probability of each state and, unless the top behaviour
 * was observed, of each cell. */
const double *act_trellis_states (const ActTrellis *self, guint t);
const double *act_trellis_cells (const ActTrellis *self, guint t);

G_END_DECLS
