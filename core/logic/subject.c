#include "core/logic/subject.h"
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

/* The Kalman prediction of @from over @dt, under white-noise acceleration. Its density q is read
 * from the covariance, as a settled filter has vv^2 = 2 q pv. */
static void
coast (const ActKinematics *from, double dt, ActKinematics *to)
{
  *to = *from;
  for (guint a = 0; a < V && dt > 0; a++) {
    double pv = from->cov[a][V + a], vv = from->cov[V + a][V + a];
    double q = pv > 0 ? vv * vv / (2 * pv) : 0;

    to->mean[a] += dt * from->mean[V + a];
    for (guint b = 0; b < V; b++) {
      double of_velocity = from->cov[V + a][V + b], noise = a == b ? q * dt : 0;
      to->cov[a][b] +=
          dt * (from->cov[a][V + b] + from->cov[V + a][b] + dt * (of_velocity + noise / 3));
      to->cov[a][V + b] = to->cov[V + b][a] = from->cov[a][V + b] + dt * (of_velocity + noise / 2);
      to->cov[V + a][V + b] += noise;
    }
  }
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
    coast (&self->state, self->unseen + rules->horizons[outlook], belief->modes);
    return;
  }
  const ActPrediction *prediction = &self->predictions[outlook - 1];

  belief->n = prediction->n_modes;
  for (guint m = 0; m < belief->n; m++) {
    ActKinematics predicted;
    expand (&prediction->modes[m], &self->state, prediction->horizon, &predicted);
    coast (&predicted, self->unseen, &belief->modes[m]);
  }
}
