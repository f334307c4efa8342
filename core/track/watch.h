/* Follows one id, and decides what is a wild fix and where one track gives way to the next. */
#pragma once
#include "core/track/course.h"
G_BEGIN_DECLS

typedef struct {
  gint64 last_heard; /* the time of its last observation, believed or not */
  ActHistory held;   /* doubtful observations that agree with each other, on the course's clock */
  guint doubts;      /* doubtful ones in a row */
  guint64 judged;    /* for act_reversal_find() */
  struct {
    ActSample arrival; /* at the place where the object now is */
    double until;      /* when it was last there */
    gboolean lasted;   /* for so long that its journey is over */
  } stay;
  ActCourse course;
} ActWatch;

/* Begins a track with @observation: adds its start to @frame, and fills @state. */
void act_watch_begin (ActWatch *self, ActScenePrior *scene, const ActObservation *observation,
                      ActFrame *frame, ActState *state);

/* Whether @time can be told to be later than its last observation. */
static inline gboolean
act_watch_is_before (const ActWatch *self, gint64 time)
{
  gint64 start = self->course.track->start;

  return time > self->last_heard
         && act_seconds_between (start, time) > act_seconds_between (start, self->last_heard);
}

/* Takes a later @observation. That may end the track and begin another, which @frame is told.
 *
 * Returns: whether it filled @state, which it does not while the observation is in doubt */
gboolean act_watch_continue (ActWatch *self, ActScenePrior *scene,
                             const ActObservation *observation, ActFrame *frame, ActState *state);

/* Adds the end of its track to @frame. What is still in doubt counts as wild. */
void act_watch_end (ActWatch *self, ActScenePrior *scene, ActEndReason reason, ActFrame *frame);

void act_watch_clear (ActWatch *self);

G_END_DECLS
