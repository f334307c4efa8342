/* A tracker that is fed noisy positions, and keeps what it says. */
#pragma once
#include "core/math/random.h"
#include "core/track/tracker.h"

typedef struct {
  ActSpace *space;
  ActTracker *tracker;
  GRand *random;
  double noise;
  ActObservation next; /* what rig_see() leaves alone is sent as it is here */
  GPtrArray *frames;   /* those with events */
  GPtrArray *ends;     /* ActEvent, in `frames` */
  GPtrArray *pieces;   /* likewise */
  ActFrame *last;      /* the newest with states */
} Rig;

static inline Rig
rig_new (double noise, double timeout)
{
  ActSpace *space = act_space_new (&(ActSpace){ .axes = 2 });

  return (Rig){
    .space = space,
    .tracker = act_tracker_new (space, FALSE, timeout),
    .random = g_rand_new_with_seed (1),
    .noise = noise,
    .frames = g_ptr_array_new_with_free_func ((GDestroyNotify) act_frame_unref),
    .ends = g_ptr_array_new (),
    .pieces = g_ptr_array_new (),
  };
}

static inline void
rig_clear (Rig *self)
{
  g_clear_pointer (&self->last, act_frame_unref);
  g_ptr_array_unref (self->pieces);
  g_ptr_array_unref (self->ends);
  g_ptr_array_unref (self->frames);
  g_rand_free (self->random);
  act_tracker_free (self->tracker);
  act_space_unref (self->space);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Rig, rig_clear)

static inline void
rig_drain (Rig *self)
{
  for (ActFrame *frame; (frame = act_tracker_pop (self->tracker)); act_frame_unref (frame)) {
    if (frame->n_states > 0) {
      g_clear_pointer (&self->last, act_frame_unref);
      self->last = act_frame_ref (frame);
    }
    if (frame->events)
      g_ptr_array_add (self->frames, act_frame_ref (frame));
    for (guint i = 0; frame->events && i < frame->events->len; i++) {
      ActEvent *event = &g_array_index (frame->events, ActEvent, i);
      if (event->type != ACT_EVENT_TRACK_START)
        g_ptr_array_add (event->type == ACT_EVENT_PIECE ? self->pieces : self->ends, event);
    }
  }
}

static inline gint64
nanoseconds (double t)
{
  return llround (t * ACT_SECOND);
}

static inline void
rig_see (Rig *self, const char *id, double t, double x, double y)
{
  g_autoptr (GError) error = NULL;

  self->next.time = nanoseconds (t);
  self->next.id = id;
  self->next.position[0] = x + self->noise * act_random_normal (self->random);
  self->next.position[1] = y + self->noise * act_random_normal (self->random);
  act_tracker_observe (self->tracker, &self->next, &error);
  g_assert_no_error (error);
  rig_drain (self);
}

static inline void
rig_advance (Rig *self, double t)
{
  act_tracker_advance (self->tracker, nanoseconds (t));
  rig_drain (self);
}

/* One observation in a frame of its own. Returns: its state, valid until the next */
static inline const ActState *
rig_step (Rig *self, double t, double x, double y)
{
  rig_see (self, "a", t, x, y);
  rig_advance (self, t);
  g_assert_nonnull (self->last);
  return self->last->states;
}

static inline void
rig_finish (Rig *self)
{
  act_tracker_finish (self->tracker, ACT_END_OF_STREAM);
  rig_drain (self);
}

static inline const ActEvent *
rig_end (const Rig *self, guint index)
{
  g_assert_cmpuint (index, <, self->ends->len);
  return self->ends->pdata[index];
}
