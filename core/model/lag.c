#include "core/model/lag.h"
#include <string.h>

typedef struct {
  gint64 time;
  ActSample sample;
  float fields[ACT_MAX_FIELDS];
  double noise;
  const char *class_name;
  float abnormality;
  gboolean warming_up;
} Waiting;

struct _ActLag {
  ActModel *model;
  ActFollower *follower; /* has seen all that is no longer waiting */
  GArray *waiting;
};

ActLag *
act_lag_new (void)
{
  ActLag *self = g_new0 (ActLag, 1);
  self->waiting = g_array_new (FALSE, FALSE, sizeof (Waiting));
  return self;
}

void
act_lag_free (ActLag *self)
{
  g_clear_object (&self->model);
  g_free (self->follower);
  g_array_unref (self->waiting);
  g_free (self);
}

void
act_lag_restart (ActLag *self, ActModel *model, const ActPath *past)
{
  double oldest =
      self->waiting->len > 0 ? g_array_index (self->waiting, Waiting, 0).sample.t : G_MAXDOUBLE;
  guint n = 0;
  while (past && n < past->n && past->samples[n].t < oldest)
    n++;

  g_set_object (&self->model, model);
  g_free (self->follower);
  self->follower = act_model_follow_path (model, past, n);
}

void
act_lag_push (ActLag *self, const ActState *state, gint64 time, const ActRecognition *filtered)
{
  Waiting waiting = { time,
                      state->observed,
                      .noise = state->noise,
                      .class_name = state->class_name,
                      .abnormality = filtered->abnormality,
                      .warming_up = filtered->warming_up };
  memcpy (waiting.fields, state->fields, sizeof waiting.fields);
  g_array_append_val (self->waiting, waiting);
}

gboolean
act_lag_pop (ActLag *self, double seconds, gint64 *time, ActRecognition *smoothed)
{
  const Waiting *waiting = (const Waiting *) self->waiting->data;
  guint n = self->waiting->len;
  if (n == 0
      || (n < ACT_MAX_LAG
          && (double) (waiting[n - 1].time - waiting[0].time) < seconds * ACT_SECOND - 0.5))
    return FALSE;

  g_autofree ActSighting *sightings = g_new (ActSighting, n);
  for (guint i = 0; i < n; i++)
    sightings[i] = (ActSighting){ &waiting[i].sample, waiting[i].fields, waiting[i].noise,
                                  waiting[i].class_name };

  ActSurprise surprise;
  act_model_observe (self->model, self->follower, sightings, smoothed, &surprise);
  act_model_smooth (self->model, self->follower, sightings + 1, n - 1, smoothed);
  smoothed->abnormality = waiting->abnormality;
  smoothed->warming_up = waiting->warming_up;
  *time = waiting->time;
  g_array_remove_index (self->waiting, 0);
  return TRUE;
}
