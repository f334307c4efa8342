#include "core/io/changes.h"
#include "core/track/frame.h"
#include <math.h>

/* A mean has changed once it is this many deviations away, which noise alone seldom is. */
#define DEVIATIONS 3

typedef struct {
  const char *name;
  guint64 other; /* the second of a pair, or the track itself */
  double p;
} Certainty;

typedef struct {
  guint64 number;
  ActState *state; /* a shallow copy, of which only numbers are read */
  ActRecognition *recognition;
  GArray *predictions; /* ActPrediction, one for each horizon */
  GArray *certainties; /* Certainty */
} Written;

struct _ActChanges {
  double tolerance;
  GHashTable *tracks; /* number to Written */
};

static void
written_free (gpointer data)
{
  Written *self = data;
  g_free (self->state);
  g_free (self->recognition);
  g_array_unref (self->predictions);
  g_array_unref (self->certainties);
  g_free (self);
}

ActChanges *
act_changes_new (double tolerance)
{
  ActChanges *self = g_new (ActChanges, 1);
  self->tolerance = tolerance;
  self->tracks = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, written_free);
  return self;
}

void
act_changes_free (ActChanges *self)
{
  g_hash_table_unref (self->tracks);
  g_free (self);
}

void
act_changes_drop (ActChanges *self, guint64 number)
{
  g_hash_table_remove (self->tracks, &number);
}

static Written *
find_written (ActChanges *self, const ActTrack *track)
{
  Written *written = g_hash_table_lookup (self->tracks, &track->number);
  if (written)
    return written;
  written = g_new (Written, 1);
  *written =
      (Written){ track->number, .predictions = g_array_new (FALSE, FALSE, sizeof (ActPrediction)),
                 .certainties = g_array_new (FALSE, FALSE, sizeof (Certainty)) };
  g_hash_table_insert (self->tracks, &written->number, written);
  return written;
}

/* Becoming known, or unknown, is a change too. */
static gboolean
has_moved (double old, double now, double tolerance)
{
  return !isnan (old) != !isnan (now) || fabs (now - old) > tolerance;
}

static gboolean
has_mean_moved (double old, double now, double variance)
{
  return has_moved (old, now, DEVIATIONS * sqrt (variance));
}

static gboolean
has_leader_changed (const ActRanking *old, const ActRanking *now, double tolerance)
{
  if (old->n == 0 || now->n == 0)
    return old->n != now->n;
  return old->items->id != now->items->id || has_moved (old->items->p, now->items->p, tolerance);
}

static gboolean
note_state (Written *written, const ActState *now)
{
  const ActState *old = written->state;
  gboolean changed = !old || old->class_name != now->class_name;
  for (guint a = 0, v = ACT_MAX_AXES; !changed && a < ACT_MAX_AXES; a++, v++)
    changed = has_mean_moved (old->position[a], now->position[a], now->cov[a][a])
              || has_mean_moved (old->velocity[a], now->velocity[a], now->cov[v][v]);
  for (guint i = 0; !changed && i < ACT_MAX_FIELDS; i++)
    changed = has_moved (old->fields[i], now->fields[i], 0);
  if (changed) {
    g_free (written->state);
    written->state = g_memdup2 (now, sizeof *now);
  }
  return changed;
}

static gboolean
note_recognition (Written *written, const ActRecognition *now, double tolerance)
{
  const ActRecognition *old = written->recognition;
  if (old && !has_leader_changed (&old->activities, &now->activities, tolerance)
      && !has_leader_changed (&old->routes, &now->routes, tolerance)
      && !has_moved (old->unknown, now->unknown, tolerance)
      && !has_moved (old->abnormality, now->abnormality, tolerance)
      && old->warming_up == now->warming_up)
    return FALSE;
  g_free (written->recognition);
  written->recognition = g_memdup2 (now, sizeof *now);
  return TRUE;
}

static double
mixture_variance (const ActPrediction *prediction, guint axis)
{
  double variance = 0;
  for (const ActMode *mode = prediction->modes; mode < prediction->modes + prediction->n_modes;
       mode++)
    variance +=
        mode->p * (mode->cov[axis][axis] + pow (mode->mean[axis] - prediction->position[axis], 2));
  return variance;
}

static gboolean
note_prediction (GArray *written, const ActPrediction *now, double tolerance)
{
  for (guint i = 0; i < written->len; i++) {
    ActPrediction *old = &g_array_index (written, ActPrediction, i);
    if (old->horizon != now->horizon)
      continue;
    gboolean changed = has_leader_changed (&old->next, &now->next, tolerance)
                       || has_leader_changed (&old->exits, &now->exits, tolerance);
    for (guint a = 0; a < ACT_MAX_AXES; a++)
      changed |= has_mean_moved (old->position[a], now->position[a], mixture_variance (now, a));
    if (changed)
      *old = *now;
    return changed;
  }
  g_array_append_vals (written, now, 1);
  return TRUE;
}

/* So that a track that stays for months does not remember all that it has met. */
static void
drop_ended_pairs (ActChanges *self, GArray *written)
{
  for (guint i = written->len; i-- > 0;) {
    if (!g_hash_table_contains (self->tracks, &g_array_index (written, Certainty, i).other))
      g_array_remove_index_fast (written, i);
  }
}

static gboolean
note_certainty (ActChanges *self, Written *written, const ActCertainty *now)
{
  guint64 other = (now->tracks[1] ? find_written (self, now->tracks[1]) : written)->number;
  for (guint i = 0; i < written->certainties->len; i++) {
    Certainty *old = &g_array_index (written->certainties, Certainty, i);
    if (old->name != now->name || old->other != other)
      continue;
    gboolean changed = has_moved (old->p, now->p, self->tolerance);
    if (changed)
      old->p = now->p;
    return changed;
  }
  drop_ended_pairs (self, written->certainties);
  Certainty first = { now->name, other, now->p };
  g_array_append_val (written->certainties, first);
  return TRUE;
}

gboolean
act_changes_note (ActChanges *self, ActEventType type, const ActTrack *track, gconstpointer value)
{
  switch (type) {
  case ACT_EVENT_STATE:
    return note_state (find_written (self, track), value);
  case ACT_EVENT_RECOGNITION:
    return note_recognition (find_written (self, track), value, self->tolerance);
  case ACT_EVENT_PREDICTION:
    return note_prediction (find_written (self, track)->predictions, value, self->tolerance);
  case ACT_EVENT_CONSTRAINT:
    return note_certainty (self, find_written (self, track), value);
  default:
    return TRUE;
  }
}
