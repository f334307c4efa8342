#include "core/track/path.h"

ActPath *
act_path_new (guint n, guint axes, guint n_fields)
{
  ActPath *self = g_atomic_rc_box_alloc0 (sizeof (ActPath)
                                          + n * (sizeof (ActSample) + n_fields * sizeof (float)));
  self->n = n;
  self->axes = axes;
  self->n_fields = n_fields;
  self->samples = (ActSample *) (self + 1);
  self->fields = (float *) (self->samples + n);
  return self;
}

ActPath *
act_path_ref (ActPath *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
act_path_unref (ActPath *self)
{
  g_atomic_rc_box_release (self);
}

void
act_path_position_at (const ActPath *self, double t, double position[ACT_MAX_AXES])
{
  const ActSample *low = self->samples, *high = low + self->n - 1;

  if (t <= low->t || t >= high->t) {
    memcpy (position, (t <= low->t ? low : high)->position, sizeof low->position);
    return;
  }
  while (high - low > 1) {
    const ActSample *middle = low + (high - low) / 2;
    if (middle->t <= t)
      low = middle;
    else
      high = middle;
  }
  act_sample_interpolate (low, high, t, position);
}

double
act_path_extent (const ActPath *self)
{
  ActSample low = self->samples[0], high = low;

  for (guint i = 1; i < self->n; i++)
    for (guint a = 0; a < ACT_MAX_AXES; a++) {
      low.position[a] = MIN (low.position[a], self->samples[i].position[a]);
      high.position[a] = MAX (high.position[a], self->samples[i].position[a]);
    }
  return act_distance (low.position, high.position);
}

ActPath *
act_path_select (const ActPath *self, const guint *indices, guint n)
{
  ActPath *part = act_path_new (n, self->axes, self->n_fields);
  gsize width = self->n_fields;

  part->noise = self->noise;
  part->period = self->period;
  part->class_name = self->class_name;
  part->route = self->route;
  part->cut_start = self->cut_start;
  part->cut_end = self->cut_end;
  for (guint i = 0; i < n; i++) {
    part->samples[i] = self->samples[indices[i]];
    for (guint f = 0; f < width; f++)
      part->fields[i * width + f] = self->fields[indices[i] * width + f];
  }
  return part;
}
