#include "core/track/history.h"
#include "core/track/thinning.h"

/* Short tracks are common; doubling from here reaches %ACT_MAX_HISTORY. */
#define FIRST_CAPACITY 32

/* A path has lost its shape once thinning moves it by this share of its extent. */
#define MAX_LOSS 0.005

/* Jitter that drifts can wander this many deviations across, and has no shape to lose. */
#define WANDERING 100

struct _ActTrail {
  gint references;
  ActSpace *space;
  ActPath *store; /* its `n` is the capacity */
};

static void
trail_unref (ActTrail *self)
{
  if (!g_atomic_int_dec_and_test (&self->references))
    return;
  act_space_unref (self->space);
  act_path_unref (self->store);
  g_free (self);
}

static ActTrail *
trail_new (ActSpace *space, guint capacity)
{
  ActTrail *self = g_new (ActTrail, 1);

  *self =
      (ActTrail){ 1, act_space_ref (space), act_path_new (capacity, space->axes, space->n_fields) };
  return self;
}

/* What @self can see of its trail, as a path that borrows the samples. */
static ActPath
view (const ActHistory *self)
{
  ActPath path = *self->trail->store;

  path.n = self->n;
  path.noise = self->noise;
  path.period = self->period;
  path.route = self->route;
  return path;
}

/* Moves @self to a new trail that holds @path from the sample @first on. */
static void
move_to (ActHistory *self, const ActPath *path, gsize first)
{
  guint n = path->n - first;
  ActTrail *trail = trail_new (self->trail->space, CLAMP (2 * n, FIRST_CAPACITY, ACT_MAX_HISTORY));

  memcpy (trail->store->samples, path->samples + first, n * sizeof *path->samples);
  memcpy (trail->store->fields, path->fields + first * path->n_fields,
          sizeof *path->fields * n * path->n_fields);
  trail->store->cut_start = path->cut_start;
  trail_unref (self->trail);
  self->trail = trail;
  self->n = n;
}

void
act_history_begin (ActHistory *self, ActSpace *space)
{
  self->trail = trail_new (space, FIRST_CAPACITY);
}

ActHistory
act_history_copy (const ActHistory *self)
{
  if (self->trail)
    g_atomic_int_inc (&self->trail->references);
  return *self;
}

void
act_history_clear (ActHistory *self)
{
  g_clear_pointer (&self->trail, trail_unref);
  self->n = 0;
}

const ActSample *
act_history_get_samples (const ActHistory *self)
{
  return self->trail->store->samples;
}

const ActSpace *
act_history_get_space (const ActHistory *self)
{
  return self->trail->space;
}

guint
act_history_count_after (const ActHistory *self, double t)
{
  const ActSample *samples = act_history_get_samples (self);
  guint n = 0;

  while (n + 1 < self->n && samples[self->n - 1 - n].t > t)
    n++;
  return n;
}

ActHistory
act_history_fork (const ActHistory *self, guint n)
{
  ActHistory fork = act_history_copy (self);
  ActPath path = view (self);

  path.n = n;
  move_to (&fork, &path, 0);
  return fork;
}

void
act_history_append (ActHistory *self, const ActSample *sample, const float *fields)
{
  g_return_if_fail (self->n < ACT_MAX_HISTORY);
  if (self->n == self->trail->store->n)
    move_to (self, self->trail->store, 0);

  ActPath *store = self->trail->store;
  store->samples[self->n] = *sample;
  for (guint f = 0; f < store->n_fields; f++)
    store->fields[self->n * store->n_fields + f] = fields[f];
  self->n++;
}

gboolean
act_history_thin (ActHistory *self)
{
  ActPath path = view (self);
  double loss;
  g_autoptr (ActPath) thinned = act_path_thin (&path, ACT_MAX_HISTORY / 2, &loss);
  double extent = act_path_extent (thinned);

  if (extent > WANDERING * self->noise && loss > MAX_LOSS * extent + ACT_BEYOND_NOISE * self->noise)
    return FALSE;
  move_to (self, thinned, 0);
  return TRUE;
}

void
act_history_restart (ActHistory *self, double t)
{
  ActPath path = view (self);
  ActSample start = { .t = t };
  guint first = self->n - 1;

  act_path_position_at (&path, t, start.position);
  while (first > 0 && path.samples[first].t > t)
    first--;
  path.cut_start = TRUE;
  move_to (self, &path, first);
  self->trail->store->samples[0] = start;
}

ActPath *
act_history_to_path (const ActHistory *self, const ActSpace *space)
{
  const ActSpace *from = self->trail->space;
  const ActPath *store = self->trail->store;
  ActPath *path = act_path_new (self->n, space->axes, space->n_fields);

  path->noise = self->noise * act_space_get_mean_stretch (space, from);
  path->period = self->period;
  path->route = self->route;
  path->cut_start = store->cut_start;
  memcpy (path->samples, store->samples, self->n * sizeof *path->samples);
  if (act_space_equal (space, from)) {
    memcpy (path->fields, store->fields, sizeof *path->fields * self->n * path->n_fields);
    return path;
  }
  for (gsize i = 0; i < self->n; i++) {
    act_space_convert (space, from, path->samples[i].position);
    act_space_convert_fields (space, from, store->fields + i * store->n_fields,
                              path->fields + i * path->n_fields);
  }
  return path;
}
