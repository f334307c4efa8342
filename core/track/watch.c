/* An observation that the object could not have reached is held back, as only the next ones can
 * tell what it was: a wild fix if they come back, and another object if they stay with it. */
#include "core/track/watch.h"
#include "core/track/leap.h"
#include "core/track/reversal.h"
#include "core/track/trend.h"
#include <math.h>

/* Observations that agree make an object once there are this many. Fewer may all be wild. */
#define CONVINCING 4

/* After this many doubts in a row, the track is gone whether or not they agree. */
#define MOST_DOUBTS 16

/* Their speed counts less this many deviations, or noise would explain any leap. */
#define SURELY 3

/* A journey is over after a stay of this many seconds, which no queue lasts, and this many steps.
 */
#define LONG_STAY 3600
#define LONG_STAY_STEPS 8

/* A stay is within this share of a journey's length, or of the way covered in %LONG_STAY. That
 * lets a ship swing at anchor. It has set off when it is this many times as far away. */
#define BERTH 0.03
#define SET_OFF 3

/* What one call works with. */
typedef struct {
  ActWatch *self;
  ActCourse *course;
  ActScenePrior *scene;
  const ActObservation *observation;
  ActFrame *frame;
} Pass;

static void
open_track (const Pass *pass, gint64 start)
{
  const ActObservation *observation = pass->observation;
  ActTrack *track =
      act_track_new (++pass->scene->tracks, start, observation->source, observation->id);

  act_course_open (pass->course, pass->scene, track);
  act_frame_insert_event (pass->frame, -1, ACT_EVENT_TRACK_START, start, track,
                          observation->class_name);
  memset (&pass->self->stay, 0, sizeof pass->self->stay);
  pass->self->judged = 0;
}

void
act_watch_begin (ActWatch *self, ActScenePrior *scene, const ActObservation *observation,
                 ActFrame *frame, ActState *state)
{
  memset (self, 0, offsetof (ActWatch, course));
  self->last_heard = observation->time;
  open_track (&(Pass){ self, &self->course, scene, observation, frame }, observation->time);
  act_course_add (&self->course, scene, observation, frame, state);
}

/* Ends the track, and begins the next with the samples of @path from @first on. */
static void
hand_over (const Pass *pass, ActEndReason reason, const ActPath *path, guint first)
{
  ActTrack *old = act_track_ref (pass->course->track);

  act_course_end (pass->course, reason, pass->frame);
  act_course_clear (pass->course);
  open_track (pass,
              first < path->n ? act_time_of (old, &path->samples[first]) : pass->observation->time);
  act_course_catch_up (pass->course, pass->scene, path, first, old, pass->observation, pass->frame);
  act_track_unref (old);
}

/* Gives the last @n samples of the track, which keeps at least one, to a new track. */
static void
split_off (const Pass *pass, ActEndReason reason, guint n)
{
  g_autoptr (ActPath) path = act_history_to_path (&pass->course->history, pass->scene->space);

  pass->course->history.n -= n;
  pass->course->states -= n;
  pass->course->last_seen = act_time_of (pass->course->track, &path->samples[path->n - n - 1]);
  hand_over (pass, reason, path, path->n - n);
}

/* Puts @path in the place of all that the track has seen. */
static void
start_again (const Pass *pass, const ActPath *path)
{
  ActTrack *track = act_track_ref (pass->course->track);

  act_course_clear (pass->course);
  act_course_open (pass->course, pass->scene, track);
  act_course_catch_up (pass->course, pass->scene, path, 0, track, pass->observation, pass->frame);
  memset (&pass->self->stay, 0, sizeof pass->self->stay);
}

/* Doubts */

static void
drop_held (ActWatch *self, ActScenePrior *scene)
{
  scene->wild += self->held.n;
  act_history_clear (&self->held);
}

/* The observations that were held back are of a real object: the @same one, or another. */
static void
believe_held (const Pass *pass, gboolean same)
{
  g_autoptr (ActPath) held = act_history_to_path (&pass->self->held, pass->scene->space);

  act_history_clear (&pass->self->held);
  if (same) {
    act_course_catch_up (pass->course, pass->scene, held, 0, pass->course->track, pass->observation,
                         pass->frame);
  } else if (pass->course->states < CONVINCING) {
    pass->scene->wild += pass->course->states;
    start_again (pass, held);
  } else {
    hand_over (pass, ACT_END_JUMP, held, 0);
  }
}

static gboolean
is_same_object (const Pass *pass, const ActSample *held, guint n)
{
  ActTrend line = act_trend_fit (held, n);
  double doubt = n > 1 ? SURELY * pass->course->filter.noise / sqrt (line.spread) : 0;
  double speed = MAX (sqrt (act_squared_length (line.velocity)) - doubt, 0);

  return !act_leap_is_doubtful (pass->course, pass->scene, held, speed)
         || (pass->course->states >= CONVINCING
             && !act_leap_is_far (pass->course, pass->scene, held));
}

/* Decides about the observations that are held, if @sample allows. Returns: whether to take it */
static gboolean
settle (const Pass *pass, const ActSample *sample, gboolean doubtful)
{
  ActWatch *self = pass->self;
  guint n = self->held.n;
  const ActSample *held = act_history_get_samples (&self->held), *last = held + n - 1;

  if (!doubtful
      && act_filter_miss (&pass->course->filter, sample)
             < act_squared_distance (last->position, sample->position)) {
    drop_held (self, pass->scene);
    return TRUE;
  }
  gboolean kept_up = n == 1 && act_leap_is_kept_up (pass->course, pass->scene, last, sample);
  gboolean followed = act_leap_is_followed (pass->course, pass->scene, last, sample);
  if (kept_up || (followed && n + 1 == CONVINCING) || self->doubts == MOST_DOUBTS) {
    believe_held (pass, kept_up || is_same_object (pass, held, n));
    return TRUE;
  }
  if (!followed)
    drop_held (self, pass->scene);
  return !followed && !doubtful;
}

/* Returns: whether @sample is believed. If not, it is held. */
static gboolean
admit (const Pass *pass, const ActSample *sample)
{
  ActWatch *self = pass->self;
  gboolean doubtful = act_leap_is_doubtful (pass->course, pass->scene, sample, 0);

  if (self->held.n > 0 ? settle (pass, sample, doubtful) : !doubtful) {
    self->doubts = 0;
    return TRUE;
  }
  if (!self->held.trail)
    act_history_begin (&self->held, pass->scene->space);
  act_history_append (&self->held, sample, pass->observation->fields);
  self->doubts++;
  return FALSE;
}

/* Hindsight */

static void
review_youth (const Pass *pass, const ActSample *sample)
{
  guint sound[ACT_YOUTH], seen = pass->course->history.n;
  guint n = act_leap_review (pass->course, pass->scene, sample, sound);
  if (n == seen || seen - n >= CONVINCING)
    return;

  g_autoptr (ActPath) path = act_history_to_path (&pass->course->history, pass->scene->space);
  g_autoptr (ActPath) rest = act_path_select (path, sound, n);
  pass->scene->wild += seen - n;
  /* A scene that knew no better has taken its scales from the wild fixes. */
  if (pass->scene->reach.fastest.count == 0) {
    pass->scene->filter = (ActFilterPrior){ 0 };
    pass->scene->reach = (ActReachPrior){ 0 };
  }
  start_again (pass, rest);
}

/* Returns: whether the object has set off, at @sample, from where an earlier journey ended */
static gboolean
sets_off (const Pass *pass, const ActSample *sample)
{
  typeof (pass->self->stay) *stay = &pass->self->stay;
  const ActReach *own = &pass->course->reach;
  const ActReachPrior *usual = &pass->scene->reach;
  double journey = MIN (MAX (own->furthest, usual->furthest.mean),
                        LONG_STAY * LONG_STAY * MAX (own->fastest, usual->fastest.mean));
  double jitter = ACT_BEYOND_NOISE * pass->course->filter.noise;
  double berth = MAX (BERTH * BERTH * journey, jitter * jitter);
  double away = act_squared_distance (stay->arrival.position, sample->position);

  if (away <= berth && stay->arrival.t > 0) {
    stay->until = sample->t;
    stay->lasted |=
        sample->t - stay->arrival.t > MAX (LONG_STAY, LONG_STAY_STEPS * pass->course->step.mean)
        && own->furthest > 4 * SET_OFF * SET_OFF * berth;
  } else if (!stay->lasted) {
    stay->arrival = *sample;
  }
  return stay->lasted && away > SET_OFF * SET_OFF * berth;
}

static void
look_back (const Pass *pass)
{
  ActCourse *course = pass->course;
  ActSample sample = act_course_sample (course, pass->scene, pass->observation);

  if (course->states < ACT_YOUTH && course->history.n + 1 >= CONVINCING)
    review_youth (pass, &sample);

  guint reversed = act_reversal_find (course, &pass->self->judged);
  if (reversed > 0)
    split_off (pass, ACT_END_JUMP, reversed);
  else if (sets_off (pass, &sample))
    split_off (pass, ACT_END_STOPPED,
               act_history_count_after (&course->history, pass->self->stay.until));
}

gboolean
act_watch_continue (ActWatch *self, ActScenePrior *scene, const ActObservation *observation,
                    ActFrame *frame, ActState *state)
{
  Pass pass = { self, &self->course, scene, observation, frame };
  ActSample sample = act_course_sample (&self->course, scene, observation);

  self->last_heard = observation->time;
  if (!admit (&pass, &sample))
    return FALSE;
  look_back (&pass);
  act_course_add (&self->course, scene, observation, frame, state);
  return TRUE;
}

void
act_watch_end (ActWatch *self, ActScenePrior *scene, ActEndReason reason, ActFrame *frame)
{
  drop_held (self, scene);
  act_course_end (&self->course, reason, frame);
}

void
act_watch_clear (ActWatch *self)
{
  act_history_clear (&self->held);
  act_course_clear (&self->course);
}
