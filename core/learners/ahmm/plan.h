/* The structure of a network: which states each way passes, and how they form activities. */
#pragma once
#include "core/learners/ahmm/dbn.h"
G_BEGIN_DECLS

#define ACT_MAX_STATES 4096
#define ACT_MAX_ITINERARY 128
#define ACT_MAX_MIXTURES 8

/* What the user may ask for. A size of 0 is chosen from the data. */
typedef struct {
  guint behaviours, activities, states, mixtures, levels, fixed;
} ActSizes;

/* One way of a top behaviour. */
typedef struct {
  guint top;
  guint entry, exit; /* ids of zones */
  double weight;
  guint n;
  guint states[ACT_MAX_ITINERARY];
} ActTopItinerary;

/* An activity is a run of states with consecutive numbers. */
typedef struct {
  guint n_tops, n_states, n_activities, n_itineraries;
  ActTopItinerary *itineraries; /* heaviest first */
  guint *activity_of;           /* by state */
  guint *first_state;           /* by activity, and one more */
} ActPlan;

void act_plan_clear (ActPlan *self);

/* Cuts the states into activities where itineraries part, meet, begin or end. If @wanted is not 0,
 * it makes that many if it can, with fewer such cuts or with more in the longest. */
void act_plan_cut (ActPlan *self, guint wanted);

/* Sets the activities from @begins, which says of each state whether it is the first of one. */
void act_plan_set_activities (ActPlan *self, const guint8 *begins);

/* Returns: (transfer full): the network, which prefers to move along the itineraries. Its
 * components are yet to be fitted. */
ActDbn *act_plan_build (const ActPlan *self, guint axes, const ActSizes *sizes);

G_END_DECLS
