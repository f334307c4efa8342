/* The first guess at the top behaviours: the groups of the sketch, joined or divided if their
 * number is given. */
#pragma once
#include "core/learners/routes/sketch.h"
G_BEGIN_DECLS

/* The heaviest this many ways are learned. */
#define ACT_MAX_COHORTS 256

/* Tracks that go one way. A top behaviour has one or more. */
typedef struct {
  guint top;
  const char *name;  /* interned, or %NULL */
  guint entry, exit; /* ids of zones */
  double weight;
  GArray *members; /* ActMember, a typical one first, with weights that sum to `weight` */
  guint64 count;   /* of tracks, not faded */
} ActCohort;

/* Names are never joined or divided, so there may be more than @wanted behaviours, and there are
 * no more than tracks. With @wanted at 0 the routes of @grouping decide.
 *
 * Returns: (transfer full) (element-type ActCohort): heaviest first, borrowing their paths */
GArray *act_cohorts_find (const ActGrouping *grouping, guint wanted, guint *n_tops);

G_END_DECLS
