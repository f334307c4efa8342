#include "core/track/course.h"
#include "core/track/history.h"
#include <math.h>

/* The usual step is a mean of this many, in which a hole counts as this many steps. */
#define STEP_MEMORY 32
#define STEP_LIMIT 4

/* The scene's first step is a mean over this many tracks. */
#define SCENE_MEMORY 64

/* A hole is half forgotten after some 350 observations. */
#define HOLE_FADING 0.998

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
measure_own_noise (ActCourse *self, const ActScenePrior *scene, const ActObservation *observation,
                   const ActSample *sample)
{
  const guint enough = 20;

  act_jitter_add (&self->jitter, sample, scene->space->axes);
  gboolean given = observation->deviation[0] > 0 || observation->cov[0][0] > 0;
  return given || self->jitter.n < enough ? self->filter.noise : sqrt (self->jitter.variance.mean);
}

/* Records an observation that the filter has taken, and describes it in @state. */
static void
record (ActCourse *self, const ActScenePrior *scene, const ActObservation *observation,
        const ActSample *sample, ActState *state)
{
  self->last_seen = observation->time;
  self->states++;
  if (observation->class_name)
    vote (self, observation->class_name);
  if (observation->route)
    self->history.route = observation->route;
  self->history.noise = measure_own_noise (self, scene, observation, sample);
  self->history.period = act_course_get_step (self, scene);
  act_history_append (&self->history, sample, observation->fields);

  state->track = act_track_ref (self->track);
  state->class_name = self->votes[0].class_name;
  state->observed = *sample;
  state->history = act_history_copy (&self->history);
  memcpy (state->fields, observation->fields, sizeof state->fields);
  memcpy (state->box, &observation->box, sizeof state->box);
  act_filter_describe (&self->filter, observation, state);
}

static ActSample
sample_of (const ActCourse *self, const ActScenePrior *scene, const ActObservation *observation)
{
  const double *p = observation->position;

  return (ActSample){ act_seconds_between (self->track->start, observation->time),
                      { p[0], p[1], scene->space->axes > 2 ? p[2] : 0 } };
}

void
act_course_begin (ActCourse *self, const ActScenePrior *scene, guint64 number,
                  const ActObservation *observation, ActFrame *frame, ActState *state)
{
  memset (self, 0, offsetof (ActCourse, filter));
  self->track = act_track_new (number, observation->time, observation->source, observation->id);
  act_history_begin (&self->history, scene->space);
  act_filter_start (&self->filter, &scene->filter, scene->space->axes, observation);
  act_jump_watch_start (&self->watch, &self->filter);

  ActSample sample = sample_of (self, scene, observation);
  record (self, scene, observation, &sample, state);
  act_laps_start (&self->laps, state);
  add_event (self, ACT_EVENT_TRACK_START, frame);
}

static void
time_step (ActCourse *self, ActScenePrior *scene, double dt)
{
  if (self->states == 1)
    act_average_add_limited (&scene->first_step, dt, SCENE_MEMORY, SCENE_MEMORY);
  act_average_add_limited (&self->step, dt, STEP_MEMORY, STEP_LIMIT);
  /* Before its first step, a hole is only a guess from an earlier track of the same id. */
  self->hole = self->states == 1 ? dt : MAX (self->hole * HOLE_FADING, dt);
}

static void
keep_bounded (ActCourse *self, const ActScenePrior *scene, const ActState *state, ActFrame *frame)
{
  double start;

  if (act_laps_add (&self->laps, state, sqrt (scene->jump.reach.mean), &start))
    cut_piece (self, start, frame);
  if (self->history.n == ACT_MAX_HISTORY && !act_history_thin (&self->history)) {
    cut_piece (self, state->observed.t, frame);
    act_laps_start (&self->laps, state);
  }
}

/* Shortens the view to what was seen before time @t. Nothing may be appended afterwards. */
static void
disown_from (ActCourse *self, double t)
{
  const ActSample *samples = act_history_get_samples (&self->history);

  while (self->history.n > 1 && samples[self->history.n - 1].t >= t)
    self->history.n--;
}

gboolean
act_course_continue (ActCourse *self, ActScenePrior *scene, const ActObservation *observation,
                     ActFrame *frame, ActState *state)
{
  ActSample sample = sample_of (self, scene, observation);
  double since;

  if (act_jump_watch_check (&self->watch, &scene->jump, &self->filter, &sample, self->step.mean,
                            &since)) {
    disown_from (self, since);
    return FALSE;
  }
  time_step (self, scene, sample.t - self->filter.t);
  act_filter_update (&self->filter, &scene->filter, &sample, observation);
  act_jump_watch_update (&self->watch, &scene->jump, &self->filter);
  record (self, scene, observation, &sample, state);
  keep_bounded (self, scene, state, frame);
  return TRUE;
}

double
act_course_get_step (const ActCourse *self, const ActScenePrior *scene)
{
  return self->states > 1 ? self->step.mean : scene->first_step.mean;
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
