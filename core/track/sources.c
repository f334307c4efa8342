#include "core/track/sources.h"
#include "core/base/error.h"
#include <math.h>

#define REMEDY                                                                                     \
  "give each source its own pipeline and model, or put each through its own actproject, with "     \
  "points on the same ground, and join them with actmux"

/* What is left of a box's centre by single precision, as a share of the box's size and place. */
#define ROUNDING 1e-5

gboolean
act_state_is_in_its_box (const ActState *state)
{
  const double *p = state->observed.position;
  double left = state->box[0], top = state->box[1], width = state->box[2], height = state->box[3];
  double slack = ROUNDING * (fabs (left) + fabs (top) + width + height);

  return width > 0 && fabs (p[0] - left - width / 2) <= slack
         && fabs (p[1] - top - height / 2) <= height / 2 + slack;
}

/* A track's first state speaks for it. */
static void
note (ActSources *self, const ActSpace *space, const ActState *state)
{
  const char *source = state->track->source;

  self->first = self->first ? self->first : source;
  self->other = self->other || source == self->first ? self->other : source;
  if (space->kind == ACT_SPACE_GEOGRAPHIC || space->axes > 2)
    return;
  self->pixels |= space->kind == ACT_SPACE_IMAGE || act_state_is_in_its_box (state);
  self->unknown |= state->box[2] == 0;
}

gboolean
act_sources_check (ActSources *self, const ActFrame *frame, GError **error)
{
  for (guint i = 0; i < frame->n_states; i++) {
    const ActState *state = &frame->states[i];
    if (state->track->source && (state->history.n == 1 || !self->other))
      note (self, frame->space, state);
  }
  if (!self->other || !self->pixels)
    return TRUE;
  g_set_error (error, ACT_ERROR, ACT_ERROR_SPACE,
               "the sources %s and %s are in pixels, and the pixels of one camera mean nothing to "
               "another; " REMEDY,
               self->first, self->other);
  return FALSE;
}

GError *
act_sources_advise (ActSources *self)
{
  if (!self->other || !self->unknown || self->advised)
    return NULL;
  self->advised = TRUE;
  GError *advice =
      g_error_new (ACT_ERROR, ACT_ERROR_SPACE,
                   "the sources %s and %s are taken to share ground coordinates; if x and y are "
                   "each camera's own pixels, " REMEDY,
                   self->first, self->other);
  g_message ("%s", advice->message); /* gst-launch-1.0 -q hides the bus's warnings */
  return advice;
}
