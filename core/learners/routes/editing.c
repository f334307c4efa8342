#include "core/learners/routes/editing.h"
#include "core/base/error.h"
#include "core/learners/routes/sketch-private.h"

/* A drawn line may miss its traffic by this share of its extent anywhere, and by this on average.
 */
#define SLIP 0.15
#define USUAL_SLIP 0.08

/* The traffic covers at least this share of it. If it covers less of the traffic's way, it was an
 * activity and no route. */
#define COVER 0.6

/* A line is on a known route if it keeps, on average, within this many of its deviations. */
#define SAME_LANE 2.5

/* Where several lines were drawn side by side, their lanes get this many tracks to separate in. */
#define TRACKS_TO_PART 32

void
act_sketch_remove (ActSketch *self, guint key, GArray *events)
{
  guint index = act_sketch_find_key (self, key);
  if (index == self->bundles->len)
    return;

  ActBundle *gone = act_sketch_bundle (self, index);
  for (guint i = self->bundles->len; i-- > 0;) {
    ActBundle *bundle = act_sketch_bundle (self, i);
    if (bundle->is_part && bundle->host == gone)
      act_sketch_drop_bundle (self, bundle, events);
  }
  act_sketch_drop_bundle (self, gone, events);
}

/* Returns: the mean distance of @drawn from @line, or infinity unless @line goes along most of it
 */
static double
measure_slip (const ActShape *drawn, const ActShape *line)
{
  ActFoot feet[ACT_SHAPE_POINTS];
  double start = act_shape_project (line, drawn->points[0], 0, ACT_SHAPE_LAST).at, sum = 0;
  guint covered = 0;

  /* A loop ends where it starts. */
  if (act_distance (drawn->points[0], line->points[0]) < SLIP * drawn->extent)
    start = act_shape_project (line, drawn->points[0], 0, ACT_SHAPE_LAST * SLIP * 2).at;
  if (!act_shape_follow (line, drawn, start, SLIP * drawn->extent, 1, feet))
    return INFINITY;
  for (guint i = 0; i < ACT_SHAPE_POINTS; i++) {
    sum += feet[i].distance;
    covered += feet[i].at >= 0 && feet[i].at <= ACT_SHAPE_LAST;
  }
  double progress = (feet[ACT_SHAPE_LAST].at - feet[0].at) * line->step / drawn->step;
  return MIN (covered, progress) >= COVER * ACT_SHAPE_LAST ? sum / ACT_SHAPE_POINTS : INFINITY;
}

static gboolean
is_known (const ActSketch *self, const ActShape *shape)
{
  for (guint i = 0; i < self->bundles->len; i++) {
    const ActBundle *bundle = act_sketch_bundle (self, i);
    double width = bundle->is_drawn ? bundle->corridor->line.step / ACT_SHAPE_POINTS
                                    : act_corridor_expected_width (bundle->corridor, &self->scale);
    if (bundle->route != ACT_NO_ID
        && measure_slip (shape, &bundle->corridor->line) < SAME_LANE * width)
      return TRUE;
  }
  return FALSE;
}

gboolean
act_sketch_draw (ActSketch *self, const ActPath *path, GArray *events, GError **error)
{
  ActShape shape;
  if (!act_sketch_shape_path (self, path, &shape)) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING, "the line is too short for this scene");
    return FALSE;
  }
  if (is_known (self, &shape)) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                 "a route already goes that way; give that a name instead");
    return FALSE;
  }

  ActBundle *bundle = act_sketch_open_bundle (self);
  act_bundle_take (bundle, path, &shape, ++self->tracks, self->quota, &self->scale);
  bundle->is_drawn = TRUE;
  bundle->count = ACT_RECURRENCE;
  bundle->route = self->last_drawn = ++self->last_route;
  act_events_add_change (events, ACT_CHANGE_CREATED, ACT_PART_ROUTE, NULL, 0, &bundle->route, 1);
  return TRUE;
}

GPtrArray *
act_sketch_lift_drawn (ActSketch *self)
{
  GPtrArray *drawn = g_ptr_array_new ();
  for (guint i = self->bundles->len; i-- > 0;)
    if (act_sketch_bundle (self, i)->is_drawn)
      g_ptr_array_add (drawn, g_ptr_array_steal_index (self->bundles, i));
  return drawn;
}

/* Returns: the index of the line among @drawn that @bundle bears out, or -1 */
static int
find_drawing (const ActBundle *bundle, const GPtrArray *drawn)
{
  double least = INFINITY;
  guint near = 0;
  int best = -1;

  for (guint i = 0; i < drawn->len; i++) {
    const ActShape *line = &((const ActBundle *) drawn->pdata[i])->corridor->line;
    double slip = measure_slip (line, &bundle->corridor->line);
    if (!(slip < USUAL_SLIP * line->extent))
      continue;
    near++;
    best = slip < least ? (int) i : best;
    least = MIN (least, slip);
  }
  return bundle->count >= (near > 1 ? TRACKS_TO_PART : ACT_RECURRENCE) ? best : -1;
}

static void
take_over (ActSketch *self, const ActBundle *heir, ActBundle *drawn, GArray *events)
{
  guint route = heir->route;

  if (drawn->corridor->line.step < COVER * heir->corridor->line.step) {
    act_sketch_retire_route (self, drawn, ACT_NO_ID, events);
  } else {
    act_events_add_change (events, ACT_CHANGE_MERGED, ACT_PART_ROUTE,
                           (guint[]){ drawn->route, route }, 2, &drawn->route, 1);
    for (guint i = 0; i < self->bundles->len; i++)
      if (act_sketch_bundle (self, i)->route == route)
        act_sketch_bundle (self, i)->route = drawn->route;
  }
  act_bundle_free (drawn);
}

static int
compare_keys (gconstpointer a, gconstpointer b)
{
  return (int) (*(ActBundle *const *) a)->key - (int) (*(ActBundle *const *) b)->key;
}

void
act_sketch_return_drawn (ActSketch *self, GPtrArray *drawn, GArray *events)
{
  for (guint i = 0; i < self->bundles->len && drawn->len > 0; i++) {
    const ActBundle *bundle = act_sketch_bundle (self, i);
    int found = bundle->route > self->last_drawn ? find_drawing (bundle, drawn) : -1;
    if (found >= 0)
      take_over (self, bundle, g_ptr_array_steal_index (drawn, found), events);
  }
  gboolean returns = drawn->len > 0;
  g_ptr_array_extend_and_steal (self->bundles, drawn);
  if (returns)
    g_ptr_array_sort (self->bundles, compare_keys);
}
