#include "core/track/course.h"
#include <math.h>

/* The usual step is a mean of this many, in which a hole counts as this many steps. */
#define STEP_MEMORY 32
#define STEP_LIMIT 4

/* The scene's first step is a mean over this many tracks. */
#define SCENE_MEMORY 64

/* A hole is half forgotten after some 350 observations. */
#define HOLE_FADING 0.998

/* A filter settles within this many observations. */
#define SETTLING 16

static void
vote (ActCourse *self, const char *class_name)
{
  guint i = 0;

  while (i + 1 < ACT_MAX_VOTES && self->votes[i].class_name
         && self->votes[i].class_name != class_name)
    i++;

  ActVote cast = { class_name,
                   self->votes[i].class_name == class_name ? self->votes[i].count + 1 : 1 };
  for (; i > 0 && self->votes[i - 1].count < cast.count; i--)
    self->votes[i] = self->votes[i - 1];
  self->votes[i] = cast;
}

static ActEvent *
add_event (const ActCourse *self, ActEventType type, ActFrame *frame)
{
  return act_frame_insert_event (frame, -1, type, self->last_seen, self->track,
                                 self->votes[0].class_name);
}

/* Hands on the history as a piece, and begins the next at time @start. */
static void
cut_piece (ActCourse *self, double start, ActFrame *frame)
{
  ActEvent *piece = add_event (self, ACT_EVENT_PIECE, frame);

  piece->history = act_history_copy (&self->history);
  piece->cut_end = TRUE;
  act_history_restart (&self->history, start);
}

/* What is learned from a track should not depend on which tracks the source saw before it. So once
 * it has enough observations, its history has the noise of those alone. */
static double
get_own_noise (const ActFilter *filter, const ActObservation *observation)
{
  const guint enough = 20;
  gboolean given = observation->deviation[0] > 0 || observation->cov[0][0] > 0;

  return given || filter->jitter.n < enough ? filter->noise : sqrt (filter->jitter.own.mean);
}

/* Records an observation that the filter has taken. */
static void
record (ActCourse *self, const ActScenePrior *scene, const ActObservation *observation,
        const ActSample *sample)
{
  self->last_seen = observation->time;
  self->states++;
  if (observation->class_name)
    vote (self, observation->class_name);
  if (observation->route)
    self->history.route = observation->route;
  self->history.noise = get_own_noise (&self->filter, observation);
  self->history.period = act_course_get_step (self, scene);
  act_history_append (&self->history, sample, observation->fields);
}

static void
describe (const ActCourse *self, const ActObservation *observation, const ActSample *sample,
          ActState *state)
{
  state->track = act_track_ref (self->track);
  state->class_name = self->votes[0].class_name;
  state->observed = *sample;
  state->history = act_history_copy (&self->history);
  memcpy (state->fields, observation->fields, sizeof state->fields);
  memcpy (state->box, &observation->box, sizeof state->box);
  act_filter_describe (&self->filter, observation, state);
}

void
act_course_open (ActCourse *self, const ActScenePrior *scene, ActTrack *track)
{
  memset (self, 0, offsetof (ActCourse, filter));
  self->track = track;
  act_history_begin (&self->history, scene->space);
}

static void
time_step (ActCourse *self, ActScenePrior *scene, double dt)
{
  gboolean first = self->step.count == 0;

  if (first)
    act_average_add_limited (&scene->first_step, dt, SCENE_MEMORY, SCENE_MEMORY);
  act_average_add_limited (&self->step, dt, STEP_MEMORY, STEP_LIMIT);
  /* Before its first step, a hole is only a guess from an earlier track of the same id. */
  self->hole = first ? dt : MAX (self->hole * HOLE_FADING, dt);
}

static void
keep_bounded (ActCourse *self, const ActScenePrior *scene, ActFrame *frame)
{
  double start;

  if (self->started
      && act_laps_add (&self->laps, &self->filter, &self->history,
                       sqrt (scene->reach.furthest.mean), &start))
    cut_piece (self, start, frame);
  if (self->history.n == ACT_MAX_HISTORY && !act_history_thin (&self->history)) {
    cut_piece (self, self->filter.t, frame);
    act_laps_start (&self->laps, &self->filter);
  }
}

void
act_course_add (ActCourse *self, ActScenePrior *scene, const ActObservation *observation,
                ActFrame *frame, ActState *state)
{
  ActSample sample = act_course_sample (self, scene, observation);

  if (self->started) {
    time_step (self, scene, sample.t - self->filter.t);
    act_filter_update (&self->filter, &scene->filter, &sample, observation);
    act_reach_update (&self->reach, &scene->reach, &self->filter, &sample);
  } else {
    act_filter_start (&self->filter, &scene->filter, scene->space->axes, &sample, observation);
    act_reach_start (&self->reach, &sample);
    act_laps_start (&self->laps, &self->filter);
  }
  record (self, scene, observation, &sample);
  if (state)
    describe (self, observation, &sample, state);
  keep_bounded (self, scene, frame);
  self->started = TRUE;
}

void
act_course_catch_up (ActCourse *self, ActScenePrior *scene, const ActPath *path, guint first,
                     const ActTrack *whose, const ActObservation *like, ActFrame *frame)
{
  ActObservation observation = { .class_name = like->class_name, .route = like->route };

  for (guint a = 0; a < ACT_MAX_AXES; a++)
    observation.deviation[a] = MAX (like->deviation[a], sqrt (like->cov[a][a]));
  for (gsize i = first; i < path->n; i++) {
    observation.time = act_time_of (whose, &path->samples[i]);
    memcpy (observation.position, path->samples[i].position, sizeof observation.position);
    memcpy (observation.fields, path->fields + i * path->n_fields, path->n_fields * sizeof (float));
    if (!self->started
        || (observation.time > self->last_seen
            && act_course_sample (self, scene, &observation).t > self->filter.t))
      act_course_add (self, scene, &observation, frame, NULL);
  }
}

void
act_course_resume (ActCourse *self, ActScenePrior *scene, const ActHistory *past, guint n,
                   ActFrame *frame)
{
  g_autoptr (ActPath) path = act_history_to_path (past, scene->space);
  ActObservation like = { .deviation = { past->noise, past->noise, past->noise } };
  guint kept = n - MIN (n, SETTLING);
  guint64 states = self->states;
  ActHistory history = act_history_fork (past, kept);

  act_history_clear (&self->history);
  self->history = history;
  self->started = FALSE;
  path->n = n;
  act_course_catch_up (self, scene, path, kept, self->track, &like, frame);
  self->states = states;
}

void
act_course_end (const ActCourse *self, ActEndReason reason, ActFrame *frame)
{
  ActEvent *end = add_event (self, ACT_EVENT_TRACK_END, frame);

  end->history = act_history_copy (&self->history);
  end->cut_end = reason == ACT_END_INTERRUPTED || reason == ACT_END_OF_STREAM;
  end->end.states = self->states;
  end->end.reason = reason;
}

void
act_course_clear (ActCourse *self)
{
  g_clear_pointer (&self->track, act_track_unref);
  act_history_clear (&self->history);
}
