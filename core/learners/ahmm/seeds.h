/* Where the states start: in a row along each cohort, and shared where cohorts run together. */
#pragma once
#include "core/learners/ahmm/plan.h"
#include "core/learners/ahmm/stride.h"
G_BEGIN_DECLS

/* The most states that may be asked for. */
#define ACT_MAX_WANTED_STATES 512

typedef struct {
  ActScatter scatter;
  ActPoint heading; /* a unit vector */
  guint tracks;     /* in the sample, of the cohorts that pass it */
  guint cohort;     /* that it was made for */
} ActSeed;

/* What training works on. */
typedef struct {
  ActRuler ruler;
  guint axes;
  GArray *cohorts; /* ActCohort */
  GArray *walks;   /* ActWalk: of the members of each cohort in turn */
  const gint *cancelled;
} ActSyllabus;

/* Every long loop of a training asks this. Once it is so, what they leave is never used. */
static inline gboolean
act_syllabus_is_dropped (const ActSyllabus *self)
{
  return g_atomic_int_get (self->cancelled);
}

/* Sets the itineraries of @plan and its number of states, which is @wanted unless that is 0 or more
 * than the itineraries can hold.
 *
 * Returns: (transfer full) (element-type ActSeed): the states */
GArray *act_seeds_sow (const ActSyllabus *syllabus, guint wanted, ActPlan *plan);

/* Fits the @n @components of the state of @seed, side by side across its heading. */
void act_seed_fit (const ActSeed *seed, const ActSyllabus *syllabus, ActComponent *components,
                   guint n);

G_END_DECLS
