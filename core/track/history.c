#include "core/track/history.h"
#include "core/track/thinning.h"

/* Short tracks are common; doubling from here reaches %ACT_MAX_HISTORY. */
#define FIRST_CAPACITY 32

/* A path has lost its shape once thinning moves it by this share of its extent. */
#define MAX_LOSS 0.005

/* Jitter that drifts can wander this many deviations across, and has no shape to lose. */
#define WANDERING 100

static void
trail_unref (ActTrail *self)
{
  if (!g_atomic_int_dec_and_test (&self->references))
    return;
  act_space_unref (self->space);
  g_free (self);
}

static ActTrail *
trail_new (ActSpace *space, guint capacity)
{
  ActTrail *self =
      g_malloc (sizeof *self + capacity * (sizeof (ActSample) + space->n_fields * sizeof (float)));

  *self = (ActTrail){ 1, capacity, space->n_fields, FALSE, act_space_ref (space) };
  return self;
}

static float *
get_fields (ActTrail *self, gsize sample)
{
  return (float *) (self->samples + self->capacity) + sample * self->n_fields;
}

/* What @self can see of its trail, as a path that borrows the samples. */
static ActPath
view (const ActHistory *self)
{
  ActTrail *trail = self->trail;

  return (ActPath){
    .n = self->n,
    .samples = trail->samples,
    .axes = trail->space->axes,
    .n_fields = trail->n_fields,
    .fields = get_fields (trail, 0),
    .noise = self->noise,
    .period = self->period,
    .route = self->route,
    .cut_start = trail->cut_start,
  };
}

/* Moves @self to a new trail that holds @path from the sample @first on. */
static void
move_to (ActHistory *self, const ActPath *path, gsize first)
{
  guint n = path->n - first;
  ActTrail *trail = trail_new (self->trail->space, CLAMP (2 * n, FIRST_CAPACITY, ACT_MAX_HISTORY));

  memcpy (trail->samples, path->samples + first, n * sizeof *path->samples);
  memcpy (get_fields (trail, 0), path->fields + first * path->n_fields,
          sizeof *path->fields * n * path->n_fields);
  trail->cut_start = path->cut_start;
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
  if (self->n == self->trail->capacity) {
    ActPath path = view (self);
    move_to (self, &path, 0);
  }
  self->trail->samples[self->n] = *sample;
  for (guint f = 0; f < self->trail->n_fields; f++)
    get_fields (self->trail, self->n)[f] = fields[f];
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
  self->trail->samples[0] = start;
}

ActPath *
act_history_to_path (const ActHistory *self, const ActSpace *space)
{
  const ActSpace *from = self->trail->space;
  const ActPath seen = view (self);
  ActPath *path = act_path_new (self->n, space->axes, space->n_fields);

  path->noise = self->noise * act_space_get_mean_stretch (space, from);
  path->period = self->period;
  path->route = self->route;
  path->cut_start = seen.cut_start;
  memcpy (path->samples, seen.samples, self->n * sizeof *path->samples);
  if (act_space_equal (space, from)) {
    memcpy (path->fields, seen.fields, sizeof *path->fields * self->n * path->n_fields);
    return path;
  }
  for (gsize i = 0; i < self->n; i++) {
    act_space_convert (space, from, path->samples[i].position);
    act_space_convert_fields (space, from, seen.fields + i * seen.n_fields,
                              path->fields + i * path->n_fields);
  }
  return path;
}
