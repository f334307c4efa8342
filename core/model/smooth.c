#include "core/model/smooth.h"
#include "core/math/gp.h"

/* Each side gives this many times the gap to closing it, for a swerve of about 15 degrees. */
#define REACH_IN_GAPS 10.0

/* Enough points to show a side's heading and bend. */
#define MAX_SUPPORT 8

/* In units of a side's reach. The scale is long and the noise small, so that a process carries its
 * side's heading across the join, and grows unsure as it goes. */
#define LENGTH_SCALE 64.0
#define NOISE_DEVIATION 0.005

/* The points on one side of a join, counted from the join outwards. */
typedef struct {
  ActMapPoint *end;
  gssize stride;
  guint available, n;
  double reach; /* the length of the n points */
  double end_width;
  ActGp *process; /* from the distance outwards, over the reach, to the position */
} Side;

static ActMapPoint *
point_at (const Side *self, guint i)
{
  return self->end + self->stride * (gssize) i;
}

static double
distance_between (const ActMapPoint *a, const ActMapPoint *b)
{
  return act_distance (a->position, b->position);
}

/* The length from point @i to the next one outwards. */
static double
step_at (const Side *self, guint i)
{
  return i + 1 < self->available ? distance_between (point_at (self, i), point_at (self, i + 1))
                                 : 0.0;
}

/* How far @point lies outwards of the end of this side, along its first step. */
static double
depth_of (const Side *self, const ActMapPoint *point)
{
  double sum = 0.0, step = step_at (self, 0);
  for (guint axis = 0; axis < ACT_MAX_AXES; axis++)
    sum += (point->position[axis] - self->end->position[axis])
           * (point_at (self, 1)->position[axis] - self->end->position[axis]);
  return step > 0.0 ? sum / step : 0.0;
}

/* Takes three points or more, until they span @wanted. Leaves no process if they have no length. */
static void
fit_side (Side *self, double wanted)
{
  self->end_width = self->end->width;
  for (self->n = 1; self->n < self->available && (self->n < 3 || self->reach < wanted); self->n++)
    self->reach += step_at (self, self->n - 1);

  double inputs[MAX_SUPPORT], outputs[MAX_SUPPORT][ACT_MAX_AXES], noise[MAX_SUPPORT], depth = 0.0;
  guint count = MIN (self->n, MAX_SUPPORT);
  for (guint k = 0, i = 0; k < count; k++) {
    for (; i * (count - 1) < k * (self->n - 1); i++)
      depth += step_at (self, i);
    inputs[k] = depth / self->reach;
    noise[k] = count * NOISE_DEVIATION * NOISE_DEVIATION;
    memcpy (outputs[k], point_at (self, i)->position, sizeof outputs[k]);
  }
  ActKernel kernel = { ACT_KERNEL_ISOTROPIC, 1, LENGTH_SCALE * LENGTH_SCALE,
                       &(double){ LENGTH_SCALE } };
  self->process =
      act_gp_new (&(ActGpData){ kernel, count, ACT_MAX_AXES, inputs, *outputs, noise }, NULL);
}

/* Moves @point, which is @depth into its @own side, by what fusion with the @other side adds to its
 * own process, so that its detail survives. The other's evidence fades out over the reach. */
static void
fuse_point (const Side *own, const Side *other, double depth, double gap, ActMapPoint *point)
{
  double here = depth / own->reach, there = -(depth + gap) / other->reach;
  ActMoments ours[ACT_MAX_AXES], theirs[ACT_MAX_AXES];

  act_gp_moments (own->process, &here, 1.0 + here, ours);
  act_gp_moments (other->process, &there, 1.0 - here, theirs);
  for (guint axis = 0; axis < ACT_MAX_AXES; axis++)
    point->position[axis] += act_moments_fuse (ours[axis], theirs[axis]).mean - ours[axis].mean;

  ours->mean = point->width;
  theirs->mean = other->end_width;
  point->width = act_moments_fuse (*ours, *theirs).mean;
}

static void
fuse_side (const Side *own, const Side *other, double gap)
{
  double depth = 0.0;
  for (guint i = 0; i + 1 < own->n; i++) {
    double step = step_at (own, i);
    fuse_point (own, other, depth, gap, point_at (own, i));
    depth += step;
  }
}

static void
fuse_sides (Side *before, Side *after, double gap)
{
  double wanted = REACH_IN_GAPS * distance_between (before->end, after->end);

  fit_side (before, wanted);
  fit_side (after, wanted);
  if (before->process && after->process) {
    fuse_side (before, after, gap);
    fuse_side (after, before, gap);
  }
  g_clear_pointer (&before->process, act_gp_free);
  g_clear_pointer (&after->process, act_gp_free);
}

/* The time of @side at @depth, which may be negative. */
static double
time_at (const Side *side, double depth)
{
  guint i = 0;
  for (; i + 2 < side->available && depth > step_at (side, i); i++)
    depth -= step_at (side, i);

  double step = step_at (side, i), start = point_at (side, i)->time;
  return step > 0.0 ? start + (point_at (side, i + 1)->time - start) * depth / step : start;
}

/* How many points of @side lie less than half a step past @depth. The last is always kept. */
static guint
count_covered (const Side *side, double depth)
{
  guint i = 0;
  for (; i + 1 < side->available && depth >= -0.5 * step_at (side, i); i++)
    depth -= step_at (side, i);
  return i;
}

/* Joins the points of @path from @first on to those before them. */
static void
join (GArray *path, guint first)
{
  ActMapPoint *head = &g_array_index (path, ActMapPoint, first), *tail = head - 1;
  Side before = { .end = tail, .stride = -1, .available = first };
  Side after = { .end = head, .stride = 1, .available = path->len - first };
  double gap = -0.5 * (depth_of (&before, head) + depth_of (&after, tail));
  double start = time_at (&after, -gap);
  guint covered = count_covered (&after, -gap);

  fuse_sides (&before, &after, gap);
  for (guint i = 0; i < after.available; i++)
    head[i].time = tail->time + MAX (head[i].time - start, 0.0);
  for (guint i = 0; i < covered; i++) {
    tail->dwell += head[i].dwell;
    tail->stops = MAX (tail->stops, head[i].stops);
  }
  g_array_remove_range (path, first, covered);
}

GArray *
act_map_smooth_chain (const ActMap *map, const guint *indices, guint n)
{
  GArray *path = g_array_new (FALSE, FALSE, sizeof (ActMapPoint));

  for (guint i = 0; i < n; i++) {
    const ActMapLine *line = &map->activities[indices[i]].line;
    g_array_append_vals (path, line->points, line->n);
    if (i > 0)
      join (path, path->len - line->n);
  }
  return path;
}
