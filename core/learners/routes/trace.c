#include "core/learners/routes/trace.h"
#include <math.h>

/* A trace has from one to two times this many grid steps across its extent. */
#define RESOLUTION 512

/* Marks stay within this many steps of the origin. */
#define MAX_STEPS 0x1p48

ActTrace
act_trace_make (guint64 serial, const ActShape *shape, const ActScale *scale)
{
  double remoteness = act_distance (shape->points[0], scale->origin);
  double finest = MAX (shape->extent / RESOLUTION, remoteness / MAX_STEPS);
  ActTrace self = { serial, ilogb (finest / scale->grid) };
  double unit = ldexp (scale->grid, self.level);

  for (guint m = 0; m < ACT_MARKS; m++) {
    const double *point = shape->points[(guint) (m * ACT_MARK_SPACING)];
    for (guint a = 0; a < scale->axes; a++)
      self.marks[m][a] = (gint64) rint ((point[a] - scale->origin[a]) / unit);
  }
  return self;
}

void
act_trace_keep_path (ActTrace *self, ActPath *compact)
{
  self->path = compact;
  self->shape = g_new (ActShape, 1);
  act_shape_from_path (self->shape, compact);
}

void
act_trace_drop_path (ActTrace *self)
{
  g_clear_pointer (&self->path, act_path_unref);
  g_clear_pointer (&self->shape, g_free);
}

void
act_trace_get_marks (const ActTrace *self, const ActScale *scale,
                     double marks[ACT_MARKS][ACT_MAX_AXES])
{
  double unit = ldexp (scale->grid, self->level);

  for (guint m = 0; m < ACT_MARKS; m++)
    for (guint a = 0; a < ACT_MAX_AXES; a++)
      marks[m][a] = scale->origin[a] + (double) self->marks[m][a] * unit;
}
