/* How the objects of a scene move, which says how much of a coincidence a match would be. */
#pragma once
#include "core/track/average.h"
#include "core/track/state.h"
#include "core/track/trend.h"
G_BEGIN_DECLS

#define ACT_ENTRIES 64

/* Start it zeroed. */
typedef struct {
  ActAverage speed;               /* squared */
  ActAverage change;              /* squared change of velocity, a second */
  ActAverage age;                 /* seconds, of the objects in view */
  ActAverage place[2], spread[2]; /* mean and variance of their positions */
  ActAverage discord;             /* squared distance between two sources' views of one object */
  ActAverage breaks;              /* share of newcomers that were known objects */
  guint64 n_entries;
  double entries[ACT_ENTRIES][ACT_MAX_AXES]; /* where the latest objects appeared */
} ActHabits;

/* The last samples of @history, as many as it takes for their motion to stand out from noise. */
ActTrend act_fit_tail (const ActHistory *history);

/* The variance on each axis of the velocity of @line, whose samples have the deviation @noise. */
static inline double
act_velocity_variance (const ActTrend *line, double noise)
{
  return MAX (noise * noise, act_trend_scatter (line)) / line->spread;
}

/* Learns from a track that has at least two samples.
 * @earlier: (inout): its motion when it was last noted; zeroed at first */
void act_habits_note (ActHabits *self, const ActHistory *history, ActTrend *earlier);

/* Notes a newcomer that was a known object. */
void act_habits_note_break (ActHabits *self);

/* The odds that a newcomer is one, before it is looked at. */
double act_habits_get_break_odds (const ActHabits *self);

/* Notes a newcomer that was a new object. */
void act_habits_note_entry (ActHabits *self, const double *position);

/* Returns: how many times more often objects appear about @position than anywhere */
double act_habits_get_crowding (const ActHabits *self, const double *position);

void act_habits_note_discord (ActHabits *self, double squared_distance);

/* The deviation on each axis between two sources' views of one object that goes at @speed. */
double act_habits_get_discord (const ActHabits *self, double speed);

G_END_DECLS
