/* One open track: its filter, history and class. It believes every observation that it is given;
 * watch.h decides which those are. */
#pragma once
#include "core/track/frame.h"
#include "core/track/laps.h"
#include "core/track/reach.h"
G_BEGIN_DECLS

/* Past this many classes in one track, the rarest gives way. */
#define ACT_MAX_VOTES 6

/* What the tracks of a scene have in common. Set `space` and zero the rest. */
typedef struct {
  ActSpace *space;
  guint64 tracks;        /* begun so far */
  guint64 wild;          /* fixes dropped so far */
  ActAverage first_step; /* seconds between a track's first two observations */
  ActFilterPrior filter;
  ActReachPrior reach;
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
  gboolean started;             /* whether the members below are set */
  ActFilter filter;
  ActReach reach;
  ActLaps laps;
} ActCourse;

/* Seconds from @from to the later @to, however far apart they are. */
static inline double
act_seconds_between (gint64 from, gint64 to)
{
  return (double) ((guint64) to - (guint64) from) / ACT_SECOND;
}

/* The data time of the @sample of @track. */
static inline gint64
act_time_of (const ActTrack *track, const ActSample *sample)
{
  return (gint64) ((guint64) track->start + (guint64) (sample->t * ACT_SECOND + 0.5));
}

static inline ActSample
act_course_sample (const ActCourse *self, const ActScenePrior *scene,
                   const ActObservation *observation)
{
  const double *p = observation->position;

  return (ActSample){ act_seconds_between (self->track->start, observation->time),
                      { p[0], p[1], scene->space->axes > 2 ? p[2] : 0 } };
}

/* Starts the unset @self with no observations. It takes @track. */
void act_course_open (ActCourse *self, const ActScenePrior *scene, ActTrack *track);

/* Takes an @observation that is later than the last, and adds any finished piece to @frame.
 * @state: (out) (optional): filled in */
void act_course_add (ActCourse *self, ActScenePrior *scene, const ActObservation *observation,
                     ActFrame *frame, ActState *state);

/**
 * act_course_catch_up:
 * @path: in the scene's space; its times count from the start of @whose
 * @like: gives the samples their class, route and deviation
 *
 * Takes the samples of @path from @first on, whose instants have passed and which get no states.
 * Those that are no later than the last observation are left out.
 */
void act_course_catch_up (ActCourse *self, ActScenePrior *scene, const ActPath *path, guint first,
                          const ActTrack *whose, const ActObservation *like, ActFrame *frame);

/* Goes on from the first @n samples of @past, a history in the scene's space that may be its own,
 * as if it had seen nothing else. `states` stays as it is. */
void act_course_resume (ActCourse *self, ActScenePrior *scene, const ActHistory *past, guint n,
                        ActFrame *frame);

/* Returns: the usual seconds between its observations, or 0 if nothing is known of that */
static inline double
act_course_get_step (const ActCourse *self, const ActScenePrior *scene)
{
  return self->step.count > 0 ? self->step.mean : scene->first_step.mean;
}

/* Adds its end to @frame. */
void act_course_end (const ActCourse *self, ActEndReason reason, ActFrame *frame);

void act_course_clear (ActCourse *self);

G_END_DECLS
