#include "core/repair/object.h"
#include "core/track/vector.h"

/* An object may be hidden for this many seconds or steps, whichever is longer. One that stands may
 * be for as long as it has stood, up to the time that a light is red. */
#define PATIENCE 4.0
#define PATIENCE_STEPS 16
#define STANDING_PATIENCE 60.0

/* Habits are learned from one state in this many. */
#define NOTE_EVERY 4

/* A lead that has gone unseen for this share of a step gives way to another fragment. */
#define OVERDUE 0.9

/* What is left of an offset after each step. */
#define OFFSET_FADING 0.9

/* A fragment is of another object after this many states in a row that are too far off. */
#define APART_STATES 3

static void
set_history (ActObject *self, const ActHistory *history)
{
  ActHistory old = self->history;

  self->tail.n = 0;
  if (history->trail == old.trail) {
    self->history = *history;
    return;
  }
  self->history = act_history_copy (history);
  act_history_clear (&old);
}

static const ActSample *
get_last_sample (const ActObject *self)
{
  return act_history_get_samples (&self->history) + self->history.n - 1;
}

/* Describes @self by @history, where it has no state to go by. */
static void
follow_history (ActObject *self, const ActHistory *history)
{
  set_history (self, history);
  self->last_seen = act_time_of (self->track, get_last_sample (self));
  memcpy (self->position, get_last_sample (self)->position, sizeof self->position);
  memcpy (self->velocity, act_fit_tail (history).velocity, sizeof self->velocity);
}

static void
open_course (ActObject *self, ActStage *stage)
{
  self->course = g_new (ActCourse, 1);
  act_course_open (self->course, &stage->prior, act_track_ref (self->track));
  self->course->votes[0] = (ActVote){ self->class_name, self->class_name ? self->states : 0 };
}

/* Gives @self a filter and history of its own, without its last @n samples. */
static void
take_back (ActObject *self, ActStage *stage, guint n)
{
  if (self->course && n == 0)
    return;
  if (!self->course)
    open_course (self, stage);
  act_course_resume (self->course, &stage->prior, &self->history, self->history.n - n, stage->out);
  self->states -= MIN (n, self->states);
  follow_history (self, &self->course->history);
}

/* Takes the samples of @path from @first on, whose times count from the start of @whose. */
static void
catch_up (ActObject *self, ActStage *stage, const ActPath *path, guint first, const ActTrack *whose)
{
  ActObservation like = { .deviation = { path->noise, path->noise, path->noise } };
  guint64 before = self->course->states;

  act_course_catch_up (self->course, &stage->prior, path, first, whose, &like, stage->out);
  self->states += self->course->states - before;
  if (self->course->history.n > 0)
    follow_history (self, &self->course->history);
}

static void
add_fragment (ActObject *self, ActFragment *fragment)
{
  fragment->object = self;
  fragment->apart = 0;
  self->fragments = g_slist_prepend (self->fragments, fragment);
}

static void
remove_fragment (ActObject *self, ActFragment *fragment)
{
  self->fragments = g_slist_remove (self->fragments, fragment);
  self->lead = self->lead == fragment ? NULL : self->lead;
  fragment->object = NULL;
}

void
act_object_found (ActStage *stage, ActFragment *fragment, const ActHistory *history,
                  const char *class_name)
{
  const ActTrack *given = fragment->track;
  ActObject *self = g_new (ActObject, 1);

  *self = (ActObject){
    .track = act_track_new (++stage->stats.tracks, given->start, given->source, given->id),
    .source = given->source,
    .class_name = class_name,
    .lead = fragment,
    .index = stage->objects->len,
  };
  g_ptr_array_add (stage->objects, self);
  add_fragment (self, fragment);
  act_habits_note_entry (&stage->habits, fragment->entry);
  act_frame_insert_event (stage->out, -1, ACT_EVENT_TRACK_START, given->start, self->track,
                          class_name);
  if (act_space_equal (act_history_get_space (history), stage->prior.space)) {
    self->states = fragment->states - (fragment->state != NULL);
    follow_history (self, history);
  } else {
    g_autoptr (ActPath) path = act_history_to_path (history, stage->prior.space);
    path->n -= fragment->state != NULL;
    open_course (self, stage);
    catch_up (self, stage, path, 0, given);
  }
  if (fragment->state)
    act_object_offer (stage, fragment);
}

static void
tell (const ActObject *self, ActStage *stage, const ActFragment *fragment, gint64 time,
      const char *change)
{
  ActEvent *event = act_frame_insert_event (stage->out, -1, ACT_EVENT_REPAIR, time, self->track,
                                            self->class_name);

  event->verdict.other = act_track_ref (fragment->track);
  event->verdict.reason = change;
}

void
act_object_join (ActObject *self, ActStage *stage, ActFragment *fragment)
{
  gboolean elsewhere = fragment->track->source != self->source;
  ActPath missed = *fragment->newcomer.path;

  *(elsewhere ? &stage->stats.merged : &stage->stats.joined) += 1;
  tell (self, stage, fragment, fragment->track->start, elsewhere ? "merged" : "joined");
  if (!elsewhere)
    act_habits_note_break (&stage->habits);
  add_fragment (self, fragment);
  if (self->last_seen >= fragment->track->start && self->lead)
    return;

  missed.n -= fragment->state != NULL;
  take_back (self, stage, 0);
  catch_up (self, stage, &missed, 0, fragment->track);
  self->lead = fragment;
  self->source = fragment->track->source;
  if (fragment->state)
    act_object_offer (stage, fragment);
}

gboolean
act_object_is_seen_since (const ActObject *self, const char *source, gint64 time)
{
  if (self->source == source && self->last_seen >= time)
    return TRUE;
  for (const GSList *link = self->fragments; link; link = link->next) {
    const ActFragment *fragment = link->data;
    if (fragment->track->source == source && fragment->last_seen >= time)
      return TRUE;
  }
  return FALSE;
}

/* States */

/* A state that is just what was observed was filtered by its source, and keeps its Gaussian. */
static void
observe (ActFragment *fragment, ActObservation *observation)
{
  const ActState *seen = fragment->state;

  observation->class_name = fragment->swapped ? NULL : seen->class_name;
  observation->route = fragment->swapped ? NULL : seen->history.route;
  for (guint a = 0; a < ACT_MAX_AXES; a++) {
    observation->position[a] = seen->observed.position[a] + fragment->offset[a];
    observation->deviation[a] = seen->noise;
    fragment->offset[a] *= OFFSET_FADING;
  }
  memcpy (observation->fields, seen->fields, sizeof seen->fields);
  memcpy (&observation->box, seen->box, sizeof seen->box);
  observation->filtered =
      seen->history.n > 1 && act_squared_distance (seen->position, seen->observed.position) == 0;
  if (observation->filtered) {
    memcpy (observation->velocity, seen->velocity, sizeof seen->velocity);
    memcpy (observation->cov, seen->cov, sizeof seen->cov);
  }
}

/* Fills the unset @state from that of the lead. */
static void
take_state (ActObject *self, ActStage *stage, ActState *state)
{
  const ActState *seen = self->lead->state;

  if (self->course) {
    ActObservation observation = { .time = stage->out->time };
    observe (self->lead, &observation);
    act_course_add (self->course, &stage->prior, &observation, stage->out, state);
  } else {
    *state = *seen;
    state->track = act_track_ref (self->track);
    state->history = act_history_copy (&seen->history);
  }
  set_history (self, self->course ? &self->course->history : &state->history);
  memcpy (self->position, state->observed.position, sizeof self->position);
  memcpy (self->velocity, state->velocity, sizeof self->velocity);
  self->state = state;
  self->last_seen = stage->out->time;
  self->source = self->lead->track->source;
  self->class_name = state->class_name;
  self->size = act_state_is_in_its_box (seen) ? MIN (seen->box[2], seen->box[3]) : 0;
  if (++self->states % NOTE_EVERY == 0 && self->history.n > 1)
    act_habits_note (&stage->habits, &self->history, &self->noted);
}

/* Compares a @fragment that is not the lead with its object, and keeps its offset up to date.
 *
 * Returns: whether they agree */
static gboolean
agrees (const ActObject *self, ActStage *stage, ActFragment *fragment)
{
  const ActState *seen = fragment->state;
  double dt = act_seconds_between (self->last_seen, stage->out->time), miss[ACT_MAX_AXES];
  double speed = sqrt (MAX (act_squared_length (self->velocity), stage->habits.speed.mean));
  gboolean elsewhere = fragment->track->source != self->source;
  double deviation = hypot (seen->noise, self->history.noise)
                     + (elsewhere ? act_habits_get_discord (&stage->habits, speed) : 0);

  for (guint a = 0; a < ACT_MAX_AXES; a++)
    miss[a] = self->position[a] + dt * self->velocity[a] - seen->observed.position[a];
  if (sqrt (act_squared_length (miss))
      > ACT_BEYOND_NOISE * deviation + speed * MAX (dt, self->history.period / 2))
    return FALSE;
  if (elsewhere && dt <= self->history.period)
    act_blend (fragment->offset, miss, 1 - OFFSET_FADING * OFFSET_FADING, ACT_MAX_AXES,
               fragment->offset);
  return TRUE;
}

static void
part_from (ActObject *self, ActStage *stage, ActFragment *fragment)
{
  stage->stats.parted++;
  remove_fragment (self, fragment);
  memset (fragment->offset, 0, sizeof fragment->offset);
  act_object_found (stage, fragment, &fragment->state->history, fragment->state->class_name);
}

static gboolean
can_take_state (const ActObject *self, gint64 time)
{
  return !self->course || !self->course->started
         || (time > self->last_seen
             && act_seconds_between (self->track->start, time) > self->course->filter.t);
}

void
act_object_offer (ActStage *stage, ActFragment *fragment)
{
  ActObject *self = fragment->object;
  ActFrame *out = stage->out;

  if (fragment != self->lead) {
    fragment->apart = agrees (self, stage, fragment) ? 0 : fragment->apart + 1;
    if (fragment->apart == APART_STATES)
      part_from (self, stage, fragment);
    if (fragment->object != self || fragment->apart > 0
        || act_seconds_between (self->last_seen, out->time) <= OVERDUE * self->history.period)
      return;
    take_back (self, stage, 0);
    self->lead = fragment;
  }
  if (can_take_state (self, out->time))
    take_state (self, stage, &out->states[out->n_states++]);
}

/* Gives @self the @lead of the object @whose, and the last @n samples of its @path. */
static void
take_over (ActObject *self, ActStage *stage, ActFragment *lead, ActPath *path, guint n,
           const ActTrack *whose)
{
  add_fragment (self, lead);
  self->lead = lead;
  lead->swapped = TRUE;
  tell (self, stage, lead, act_time_of (whose, &path->samples[path->n - n]), "swapped");
  take_back (self, stage, n);
  path->n--;
  catch_up (self, stage, path, path->n + 1 - n, whose);
  act_track_unref (self->state->track);
  act_history_clear (&self->state->history);
  take_state (self, stage, self->state);
}

void
act_objects_swap (ActObject *a, ActObject *b, ActStage *stage, guint n)
{
  g_autoptr (ActPath) path_of_a = act_history_to_path (&a->history, stage->prior.space);
  g_autoptr (ActPath) path_of_b = act_history_to_path (&b->history, stage->prior.space);
  ActFragment *lead_of_a = a->lead, *lead_of_b = b->lead;

  stage->stats.swapped++;
  remove_fragment (a, lead_of_a);
  remove_fragment (b, lead_of_b);
  take_over (a, stage, lead_of_b, path_of_b, n, b->track);
  take_over (b, stage, lead_of_a, path_of_a, n, a->track);
}

/* Endings */

/* A lead that ends by a jump may disown its last samples. */
static void
follow_to_end (ActObject *self, ActStage *stage, const ActEvent *end)
{
  if (!self->course) {
    follow_history (self, &end->history);
    self->states = end->end.states;
    return;
  }
  const ActSample *last = act_history_get_samples (&end->history) + end->history.n - 1;
  gint64 time = act_time_of (end->track, last);
  if (time < self->last_seen && time >= self->track->start)
    take_back (
        self, stage,
        act_history_count_after (&self->history, act_seconds_between (self->track->start, time)));
}

void
act_object_hear (ActStage *stage, ActFragment *fragment, const ActEvent *event)
{
  ActObject *self = fragment->object;

  self->replayed |= event->replayed;
  if (event->type == ACT_EVENT_PIECE && !self->course && fragment == self->lead) {
    ActEvent *piece = act_frame_insert_event (stage->out, -1, event->type, event->time, self->track,
                                              event->class_name);
    piece->history = act_history_copy (&event->history);
    piece->cut_end = event->cut_end;
    piece->replayed = event->replayed;
  }
  if (event->type == ACT_EVENT_PIECE)
    return;
  if (fragment == self->lead) {
    follow_to_end (self, stage, event);
    self->reason = event->end.reason;
  }
  remove_fragment (self, fragment);
}

/* For how many seconds, up to @most, the object had been standing when it was last seen. */
static double
measure_standing (const ActObject *self, double most)
{
  const ActSample *first = act_history_get_samples (&self->history), *last = get_last_sample (self);
  const ActSample *since = last;
  double jitter = 2 * ACT_BEYOND_NOISE * self->history.noise;

  while (since > first && last->t - since->t < most
         && act_squared_distance (since[-1].position, last->position) <= jitter * jitter)
    since--;
  return MIN (last->t - since->t, most);
}

double
act_object_get_patience (const ActObject *self, const ActStage *stage, gboolean standing)
{
  if (self->reason != ACT_END_LOST && self->reason != ACT_END_JUMP)
    return 0;
  if (stage->max_gap > 0)
    return stage->max_gap;

  double patience = MAX (PATIENCE, PATIENCE_STEPS * self->history.period);
  return standing ? fmax (patience, measure_standing (self, STANDING_PATIENCE)) : patience;
}

void
act_object_end (ActObject *self, ActStage *stage)
{
  ActEvent *end = act_frame_insert_event (stage->out, -1, ACT_EVENT_TRACK_END, self->last_seen,
                                          self->track, self->class_name);
  ActObject *last = stage->objects->pdata[stage->objects->len - 1];

  end->history = act_history_copy (&self->history);
  end->cut_end = self->reason == ACT_END_INTERRUPTED || self->reason == ACT_END_OF_STREAM;
  end->replayed = self->replayed;
  end->end.states = self->states;
  end->end.reason = self->reason;
  last->index = self->index;
  g_ptr_array_remove_index_fast (stage->objects, self->index);
}

void
act_object_free (ActObject *self)
{
  if (self->course)
    act_course_clear (self->course);
  g_free (self->course);
  act_history_clear (&self->history);
  act_track_unref (self->track);
  g_slist_free (self->fragments);
  g_free (self);
}
