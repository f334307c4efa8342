/* How the tracker writes a history. Only one view of a trail, the longest, may be written to; it
 * moves to a new trail rather than change anything that another view can see. */
#pragma once
#include "core/track/state.h"
G_BEGIN_DECLS

/* Jitter does not move an observation by this many deviations of the noise. */
#define ACT_BEYOND_NOISE 6.0

/* One block, so that the newest samples are a single step from a view. */
struct _ActTrail {
  gint references;
  guint capacity, n_fields;
  gboolean cut_start;
  ActSpace *space;
  ActSample samples[]; /* followed by their fields */
};

/* Starts the empty @self. */
void act_history_begin (ActHistory *self, ActSpace *space);

/* Returns: (transfer none): the `n` samples, valid while @self is unchanged */
static inline const ActSample *
act_history_get_samples (const ActHistory *self)
{
  return self->trail->samples;
}

/* Returns: (transfer none): the space that its samples are in */
static inline const ActSpace *
act_history_get_space (const ActHistory *self)
{
  return self->trail->space;
}

/* How many of its samples, the first apart, are later than @t. */
guint act_history_count_after (const ActHistory *self, double t);

/* Returns: a history that may be written to, with the first @n samples of @self */
ActHistory act_history_fork (const ActHistory *self, guint n);

/* There must be fewer than %ACT_MAX_HISTORY samples. */
void act_history_append (ActHistory *self, const ActSample *sample, const float *fields);

/* Frees at least half of a full history, unless that would lose the shape of the path.
 *
 * Returns: whether it did */
gboolean act_history_thin (ActHistory *self);

/* Begins a new piece at time @t, which must lie within the history, and drops what came before. */
void act_history_restart (ActHistory *self, double t);

G_END_DECLS
