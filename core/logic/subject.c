#include "core/logic/subject.h"
#include "core/track/coast.h"
#include <string.h>

#define V ACT_MAX_AXES /* where velocity starts */

ActSubject *
act_subject_new (ActTrack *track, gint64 time)
{
  ActSubject *self = g_new0 (ActSubject, 1);

  self->track = act_track_ref (track);
  self->first_seen = time;
  self->leads = g_ptr_array_new ();
  self->joins = g_ptr_array_new ();
  self->link.data = self;
  return self;
}

void
act_subject_free (ActSubject *self)
{
  act_track_unref (self->track);
  g_free (self->predictions);
  g_free (self->reading);
  g_ptr_array_unref (self->leads);
  g_ptr_array_unref (self->joins);
  g_free (self);
}

void
act_subject_observe (ActSubject *self, const ActState *state, gint64 time)
{
  self->class_name = state->class_name;
  self->last_seen = time;
  self->state.p = 1;
  memcpy (self->state.mean, state->position, sizeof state->position);
  memcpy (self->state.mean + V, state->velocity, sizeof state->velocity);
  memcpy (self->state.cov, state->cov, sizeof state->cov);
  memcpy (self->fields, state->fields, sizeof state->fields);
}

static void
coast (ActKinematics *mode, double dt)
{
  act_coast (mode->mean, mode->mean + V, mode->cov, dt);
}

/* A mode predicts a position. Its velocity is the mean one on the way there from @state. */
static void
expand (const ActMode *mode, const ActKinematics *state, double horizon, ActKinematics *to)
{
  to->p = mode->p;
  for (guint a = 0; a < V; a++) {
    to->mean[a] = mode->mean[a];
    to->mean[V + a] = (mode->mean[a] - state->mean[a]) / horizon;
    for (guint b = 0; b < V; b++) {
      to->cov[a][b] = mode->cov[a][b];
      to->cov[a][V + b] = to->cov[V + b][a] = mode->cov[a][b] / horizon;
      to->cov[V + a][V + b] = (mode->cov[a][b] + state->cov[a][b]) / (horizon * horizon);
    }
  }
}

void
act_subject_believe (const ActSubject *self, const ActRules *rules, guint outlook,
                     ActBelief *belief)
{
  if (outlook == ACT_NOW || !self->predictions) {
    belief->n = 1;
    belief->modes[0] = self->state;
    coast (belief->modes, self->unseen + rules->horizons[outlook]);
    return;
  }
  const ActPrediction *prediction = &self->predictions[outlook - 1];

  belief->n = prediction->n_modes;
  for (guint m = 0; m < belief->n; m++) {
    expand (&prediction->modes[m], &self->state, prediction->horizon, &belief->modes[m]);
    coast (&belief->modes[m], self->unseen);
  }
}
