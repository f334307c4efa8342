#include "core/learners/ahmm/stride.h"
#include "core/learners/routes/shape.h"
#include "core/track/vector.h"

void
act_ruler_measure (const ActRuler *self, const ActPoint position, ActPoint point)
{
  for (guint i = 0; i < ACT_MAX_AXES; i++)
    point[i] = (position[i] - self->origin[i]) / self->stride;
}

gboolean
act_ruler_measure_end (const ActRuler *self, const ActPath *path, gboolean last, ActPoint point)
{
  act_ruler_measure (self, path->samples[last ? path->n - 1 : 0].position, point);
  return !(last ? path->cut_end : path->cut_start);
}

/* The share of the way from `passed` to @goal at which it leaves the unit sphere round `step`. */
static double
find_crossing (const ActWalker *self, const ActPoint goal)
{
  ActPoint way, offset;
  act_subtract (goal, self->passed.position, way);
  act_subtract (self->passed.position, self->step.position, offset);
  double a = act_dot (way, way), b = act_dot (way, offset), c = act_dot (offset, offset) - 1;
  return fmin ((sqrt (fmax (b * b - a * c, 0)) - b) / a, 1);
}

gboolean
act_walker_step (ActWalker *self, const ActRuler *ruler, const ActSample *sample)
{
  ActSample goal = { sample->t };
  act_ruler_measure (ruler, sample->position, goal.position);
  if (self->steps == 0) {
    *self = (ActWalker){ 1, goal, .passed = goal };
    return TRUE;
  }
  if (act_squared_distance (self->step.position, goal.position) < 1) {
    self->passed = goal;
    return FALSE;
  }

  double share = find_crossing (self, goal.position);
  self->passed.t += share * (goal.t - self->passed.t);
  act_blend (self->passed.position, goal.position, share, ACT_MAX_AXES, self->passed.position);
  act_direction (self->step.position, self->passed.position, self->heading);
  self->seconds = MAX (self->passed.t - self->step.t, G_MINFLOAT);
  self->step = self->passed;
  self->steps++;
  return TRUE;
}

ActWalk
act_walk_samples (const ActRuler *ruler, ActWalker from, const ActSample *samples, guint n)
{
  GArray *steps = g_array_new (FALSE, FALSE, sizeof (ActWalker));
  if (from.steps > 0)
    g_array_append_val (steps, from);
  for (guint i = 0; i < n; i++)
    while (steps->len < ACT_MAX_STEPS && act_walker_step (&from, ruler, &samples[i]))
      g_array_append_val (steps, from);

  ActPoint *points = g_new (ActPoint, steps->len);
  for (guint t = 0; t < steps->len; t++)
    memcpy (points[t], g_array_index (steps, ActWalker, t).step.position, sizeof *points);
  return (ActWalk){ { steps->len, points, ACT_UNOBSERVED, FALSE, 1 }, steps };
}

ActWalk
act_walk_path (const ActRuler *ruler, const ActPath *path)
{
  ActWalk walk = act_walk_samples (ruler, (ActWalker){ 0 }, path->samples, path->n);
  walk.sequence.ends = !path->cut_end && walk.sequence.n < ACT_MAX_STEPS;
  return walk;
}

ActWalk
act_walk_shape (const ActRuler *ruler, const ActPath *path)
{
  ActShape shape;
  ActSample samples[ACT_SHAPE_POINTS];
  act_shape_from_path (&shape, path);
  for (guint i = 0; i < ACT_SHAPE_POINTS; i++) {
    samples[i].t = i;
    memcpy (samples[i].position, shape.points[i], sizeof (ActPoint));
  }
  return act_walk_path (ruler, &(ActPath){ ACT_SHAPE_POINTS, samples, .cut_end = path->cut_end });
}

void
act_walk_clear (ActWalk *self)
{
  g_free ((gpointer) self->sequence.points);
  g_array_unref (self->steps);
}
