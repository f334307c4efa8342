#include "core/forecast/predictor.h"
#include "core/base/error.h"
#include <math.h>

struct _ActPredictor {
  guint n_horizons;
  double horizons[ACT_MAX_HORIZONS];
  ActPredictorStats stats;
};

ActPredictor *
act_predictor_new (const char *horizons, GError **error)
{
  g_autoptr (ActPredictor) self = g_new0 (ActPredictor, 1);
  g_auto (GStrv) words = g_strsplit (horizons ? horizons : "", ",", -1);

  self->n_horizons = g_strv_length (words);
  if (self->n_horizons < 1 || self->n_horizons > ACT_MAX_HORIZONS) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING, "horizons: give from 1 to %d, not %u",
                 ACT_MAX_HORIZONS, self->n_horizons);
    return NULL;
  }
  for (guint h = 0; h < self->n_horizons; h++) {
    char *end;
    self->horizons[h] = g_ascii_strtod (g_strstrip (words[h]), &end);
    if (*end || !isfinite (self->horizons[h]) || self->horizons[h] <= 0) {
      g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                   "horizons: \"%s\" is not a positive number of seconds", words[h]);
      return NULL;
    }
  }
  return g_steal_pointer (&self);
}

void
act_predictor_free (ActPredictor *self)
{
  g_free (self);
}

/* The state's Gaussian, carried forward at constant velocity. */
static void
extrapolate (const ActState *state, guint axes, double h, ActPrediction *prediction)
{
  const guint v = ACT_MAX_AXES;
  ActMode *mode = prediction->modes;

  prediction->horizon = h;
  prediction->n_modes = 1;
  mode->p = 1;
  for (guint a = 0; a < axes; a++) {
    prediction->position[a] = mode->mean[a] = state->position[a] + h * state->velocity[a];
    for (guint b = 0; b < axes; b++)
      mode->cov[a][b] = state->cov[a][b] + h * (state->cov[a][v + b] + state->cov[v + a][b]) +
                        h * h * state->cov[v + a][v + b];
  }
}

void
act_predictor_process (ActPredictor *self, ActFrame *frame)
{
  guint n = frame->n_states * self->n_horizons;

  g_free (frame->predictions);
  frame->n_horizons = self->n_horizons;
  frame->predictions = g_new0 (ActPrediction, n);
  for (guint i = 0; i < n; i++)
    extrapolate (&frame->states[i / self->n_horizons], frame->space->axes,
                 self->horizons[i % self->n_horizons], &frame->predictions[i]);
  self->stats.predictions += n;
}

ActPredictorStats
act_predictor_get_stats (const ActPredictor *self)
{
  return self->stats;
}
