#include "core/track/tracker.h"
#include "core/base/error.h"
#include "core/track/register.h"
#include <math.h>

/* A track is lost once unseen for this many of its steps, which lets an object pass behind
 * something for two seconds at 30 Hz, or for this many times the longest hole it has had. */
#define PATIENCE_STEPS 64
#define PATIENCE_HOLES 3

/* A track of fewer states has not shown its own sampling yet, and gets at least the scene's. */
#define YOUNG 8

/* Until a track or the source has shown a step, the seconds assumed: as seldom as ships report. */
#define UNKNOWN_STEP 600.0

/* At the end of a stream, a track is still being observed if seen within this many steps. */
#define RECENT_STEPS 3

/* Slots for the ids of tracks that were lost young. */
#define N_GHOSTS 1024

/* An id that reports far more seldom than the rest of its scene would be lost after every row.
 * Remembering when it was last seen lets it show its own sampling. */
typedef struct {
  guint hash;
  gboolean used;
  gint64 last_seen;
} Ghost;

struct _ActTracker {
  ActScenePrior scene;
  ActDating utc;
  gint64 utc_offset;
  const char *source;
  double timeout;
  double interval; /* the first between the instants of a source that sees whole ones, or 0 */
  ActTrackerStats stats;

  ActRegister open;
  Ghost ghosts[N_GHOSTS];

  gboolean started; /* whether `time` is set */
  gint64 time;      /* of the newest frame */
  struct {
    gboolean due;
    const char *source;
    ActSourceChange change;
  } news; /* for the next frame to tell */
  guint64 frames;
  ActFrame *frame; /* the one being filled, or %NULL */
  guint capacity;  /* of its states; between frames, a guess for the next */
  GQueue complete;
};

ActTracker *
act_tracker_new (ActSpace *space, ActDating utc, double timeout)
{
  ActTracker *self = g_new0 (ActTracker, 1);

  self->scene.space = act_space_ref (space);
  self->utc = utc;
  self->timeout = timeout;
  act_register_init (&self->open);
  return self;
}

void
act_tracker_free (ActTracker *self)
{
  act_register_clear (&self->open);
  g_clear_pointer (&self->frame, act_frame_unref);
  g_queue_clear_full (&self->complete, (GDestroyNotify) act_frame_unref);
  act_space_unref (self->scene.space);
  g_free (self);
}

static double
get_scene_step (const ActTracker *self)
{
  if (self->scene.first_step.count > 0)
    return self->scene.first_step.mean;
  return self->interval > 0 ? self->interval : UNKNOWN_STEP;
}

/* Returns: the seconds that @course may go unseen */
static double
patience (const ActTracker *self, const ActCourse *course)
{
  double step = course->step.mean;

  if (self->timeout > 0)
    return self->timeout;
  if (course->states < YOUNG)
    step = MAX (step, get_scene_step (self));
  /* Half a step more keeps the deadline off the instants of a regular stream, where rounding would
   * decide. */
  return MAX ((PATIENCE_STEPS + 0.5) * step, PATIENCE_HOLES * course->hole);
}

static void
renew (ActTracker *self, ActOpenTrack *open)
{
  double wait = patience (self, &open->watch.course) * ACT_SECOND;

  if (wait >= (double) G_MAXINT64
      || __builtin_add_overflow (open->watch.last_heard, (gint64) wait, &open->deadline))
    open->deadline = G_MAXINT64;
  if (open->deadline < open->due)
    act_register_reschedule (&self->open, open, open->deadline);
}

static void
renew_all (ActTracker *self)
{
  for (const GList *link = self->open.order.head; link; link = link->next)
    renew (self, link->data);
}

static void
end_track (ActTracker *self, ActOpenTrack *open, ActEndReason reason)
{
  act_watch_end (&open->watch, &self->scene, reason, self->frame);
  act_register_remove (&self->open, open);
}

static void
lose_track (ActTracker *self, ActOpenTrack *open)
{
  guint hash = act_track_key_hash (open);

  if (open->watch.course.states < YOUNG)
    self->ghosts[hash % N_GHOSTS] = (Ghost){ hash, TRUE, open->watch.course.last_seen };
  end_track (self, open, ACT_END_LOST);
}

static void
expire (ActTracker *self)
{
  ActOpenTrack *open;

  while ((open = act_register_get_first (&self->open)) && open->due < self->time)
    if (open->due < open->deadline)
      act_register_reschedule (&self->open, open, open->deadline);
    else
      lose_track (self, open);
  self->open.next_due = open ? open->due : G_MAXINT64;
}

static void
complete_frame (ActTracker *self)
{
  if (!self->frame)
    return;
  self->capacity = self->frame->n_states;
  g_queue_push_tail (&self->complete, g_steal_pointer (&self->frame));
}

static void
begin_frame (ActTracker *self, gint64 time)
{
  complete_frame (self);
  self->frame = act_frame_new (self->scene.space, self->frames++, time);
  self->frame->utc = self->utc;
  self->frame->utc_offset = self->utc_offset;
  if (self->news.due) {
    ActEvent *event = act_frame_insert_event (self->frame, -1, ACT_EVENT_SOURCE, time, NULL, NULL);
    event->source.name = self->news.source;
    event->source.change = self->news.change;
  }
  self->news.due = FALSE;
  self->started = TRUE;
  self->time = time;
  if (self->open.next_due < time)
    expire (self);
}

/* Returns: room for one more state, which counts once `n_states` is raised */
static ActState *
reserve_state (ActTracker *self)
{
  ActFrame *frame = self->frame;

  if (!frame->states || frame->n_states == self->capacity) {
    self->capacity = MAX (self->capacity + frame->n_states / 2 + (frame->n_states > 0), 1);
    frame->states = g_renew (ActState, frame->states, self->capacity);
  }
  return &frame->states[frame->n_states];
}

static ActOpenTrack *
begin_track (ActTracker *self, const ActObservation *observation, ActState *state)
{
  ActOpenTrack *open = g_new (ActOpenTrack, 1);

  act_watch_begin (&open->watch, &self->scene, observation, self->frame, state);
  act_register_add (&self->open, open);

  guint hash = act_track_key_hash (open);
  Ghost *ghost = &self->ghosts[hash % N_GHOSTS];
  if (ghost->used && ghost->hash == hash) {
    open->watch.course.hole = act_seconds_between (ghost->last_seen, observation->time);
    ghost->used = FALSE;
  }
  return open;
}

static gboolean
check (const ActTracker *self, const ActObservation *observation, GError **error)
{
  if (self->started && observation->time == self->time && !self->frame) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT,
                 "its instant has already passed; rows must be in time order");
    return FALSE;
  }
  return (!self->started || act_check_time_order (self->time, observation->time, error))
         && act_observation_check (observation, self->scene.space->axes, error);
}

/* Returns: whether @state was filled */
static gboolean
continue_track (ActTracker *self, ActOpenTrack *open, const ActObservation *observation,
                ActState *state)
{
  guint64 tracks = self->scene.tracks;
  gboolean filled =
      act_watch_continue (&open->watch, &self->scene, observation, self->frame, state);

  if (self->scene.tracks != tracks)
    act_register_update (&self->open, open);
  return filled;
}

/* Adds the state of @observation to the frame. @open is its track so far, or %NULL. */
static void
add_state (ActTracker *self, ActOpenTrack *open, const ActObservation *observation)
{
  gboolean knew_sampling = self->scene.first_step.count > 0;
  ActState *state = reserve_state (self);

  self->frame->n_states += !open || continue_track (self, open, observation, state);
  renew (self, open ? open : begin_track (self, observation, state));
  if (!knew_sampling && self->scene.first_step.count > 0)
    renew_all (self);
}

gboolean
act_tracker_observe (ActTracker *self, const ActObservation *observation, GError **error)
{
  if (!check (self, observation, error))
    return FALSE;
  if (!self->frame || observation->time > self->time)
    begin_frame (self, observation->time);

  ActOpenTrack *open =
      act_register_find (&self->open, &(ActTrackKey){ observation->source, observation->id });
  if (!open && self->open.order.length == ACT_MAX_OPEN_TRACKS) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT,
                 "more than %d tracks are open at once; do the rows of one object share an id?",
                 ACT_MAX_OPEN_TRACKS);
    return FALSE;
  }
  if (open && !act_watch_is_before (&open->watch, observation->time))
    self->stats.repeated++;
  else
    add_state (self, open, observation);
  return TRUE;
}

void
act_tracker_advance (ActTracker *self, gint64 time)
{
  if (!self->started || time > self->time)
    begin_frame (self, time);
  if (time == self->time)
    complete_frame (self);
}

gboolean
act_tracker_is_empty_at (const ActTracker *self, gint64 time)
{
  for (const GList *link = self->open.order.head; link; link = link->next)
    if (((const ActOpenTrack *) link->data)->deadline >= time)
      return FALSE;
  return TRUE;
}

void
act_tracker_finish (ActTracker *self, ActEndReason reason)
{
  ActOpenTrack *open;

  /* Events come before states, so the ends need a frame after that of the last states. */
  if (act_register_get_first (&self->open))
    begin_frame (self, self->time);
  while ((open = act_register_get_first (&self->open)))
    if (open->due < G_MAXINT64) {
      /* With all due alike, the agenda is in the order of the tracks' numbers. */
      act_register_reschedule (&self->open, open, G_MAXINT64);
    } else {
      double step = act_course_get_step (&open->watch.course, &self->scene);
      double unseen = act_seconds_between (open->watch.last_heard, self->time);
      end_track (self, open,
                 step > 0 && unseen > (RECENT_STEPS + 0.5) * step ? ACT_END_LOST : reason);
    }
  complete_frame (self);
  memset (self->ghosts, 0, sizeof self->ghosts);
  self->started = FALSE;
}

static void
interrupt (ActTracker *self, const char *source, ActSourceChange change)
{
  act_tracker_finish (self, ACT_END_INTERRUPTED);
  self->news = (typeof (self->news)){ TRUE, source, change };
}

void
act_tracker_lose_source (ActTracker *self)
{
  if (self->news.due && self->news.change == ACT_SOURCE_RESTORED)
    return;
  interrupt (self, self->source, ACT_SOURCE_LOST);
  begin_frame (self, self->time);
  interrupt (self, self->source, ACT_SOURCE_RESTORED);
}

void
act_tracker_reset_clock (ActTracker *self, const char *source)
{
  interrupt (self, source, ACT_SOURCE_CLOCK_RESET);
}

gboolean
act_tracker_step (ActTracker *self, gint64 time, const ActObservation *observations, guint n,
                  GError **error)
{
  gboolean taken = TRUE;

  if (self->started && time == self->time) {
    self->stats.repeated += n;
    return TRUE;
  }
  if (self->started && time < self->time)
    act_tracker_reset_clock (self, self->source);
  if (self->started && self->interval == 0) {
    self->interval = act_seconds_between (self->time, time);
    renew_all (self);
  }
  for (guint i = 0; i < n; i++) {
    ActObservation observation = observations[i];
    observation.time = time;
    observation.source = observation.source ? observation.source : self->source;
    taken &= act_tracker_observe (self, &observation, taken ? error : NULL);
  }
  act_tracker_advance (self, time);
  return taken;
}

void
act_tracker_set_source (ActTracker *self, const char *source)
{
  self->source = g_intern_string (source);
}

void
act_tracker_set_utc (ActTracker *self, gint64 offset)
{
  self->utc = self->utc ? self->utc : ACT_DATED_UTC;
  self->utc_offset = offset;
}

ActFrame *
act_tracker_pop (ActTracker *self)
{
  return g_queue_pop_head (&self->complete);
}

ActTrackerStats
act_tracker_get_stats (const ActTracker *self)
{
  ActTrackerStats stats = self->stats;

  stats.tracks = self->scene.tracks;
  stats.wild = self->scene.wild;
  stats.open = self->open.order.length;
  return stats;
}
