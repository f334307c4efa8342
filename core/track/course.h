/* One open track: everything that the tracker keeps about it. */
#pragma once
#include "core/track/frame.h"
#include "core/track/jump.h"
#include "core/track/laps.h"
G_BEGIN_DECLS

/* Past this many classes in one track, the rarest gives way. */
#define ACT_MAX_VOTES 6

/* What the tracks of a scene have in common. Set `space` and zero the rest. */
typedef struct {
  ActSpace *space;
  ActAverage first_step; /* seconds between a track's first two observations */
  ActFilterPrior filter;
  ActJumpPrior jump;
} ActScenePrior;

typedef struct {
  const char *class_name;
  guint64 count;
} ActVote;

typedef struct {
  ActTrack *track;
  gint64 last_seen;
  guint64 states;
  ActAverage step; /* seconds between observations, with holes limited */
  double hole;     /* the longest time unseen, fading */
  ActHistory history;
  ActVote votes[ACT_MAX_VOTES]; /* the leader first */
  ActJitter jitter;             /* without the scene's prior */
  ActFilter filter;
  ActJumpWatch watch;
  ActLaps laps;
} ActCourse;

/* Seconds from @from to the later @to, however far apart they are. */
static inline double
act_seconds_between (gint64 from, gint64 to)
{
  return (double) ((guint64) to - (guint64) from) / ACT_SECOND;
}

/* Begins the track @number with @observation: adds its start to @frame, and fills @state. */
void act_course_begin (ActCourse *self, const ActScenePrior *scene, guint64 number,
                       const ActObservation *observation, ActFrame *frame, ActState *state);

/* Takes a later @observation: fills @state, and adds any finished piece to @frame.
 *
 * Returns: %FALSE, having done neither, if the observation is of another object */
gboolean act_course_continue (ActCourse *self, ActScenePrior *scene,
                              const ActObservation *observation, ActFrame *frame, ActState *state);

/* Returns: the usual seconds between its observations, or 0 if nothing is known of that */
double act_course_get_step (const ActCourse *self, const ActScenePrior *scene);

/* Adds its end to @frame. */
void act_course_end (const ActCourse *self, ActEndReason reason, ActFrame *frame);

void act_course_clear (ActCourse *self);

G_END_DECLS
