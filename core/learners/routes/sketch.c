#include "core/learners/routes/sketch-private.h"
#include <math.h>

/* Evidence counts half after this many tracks for each route, and no sooner than the least. */
#define HALF_LIFE_PER_ROUTE 20.0
#define MIN_HALF_LIFE 250.0

/* What stays within this share of a usual route has gone nowhere if it meanders, by going so many
 * times further than it gets. */
#define DRIFT 0.04
#define MEANDER 2.0

/* A remembered path keeps its shape only if its extent is this share of its distance from zero. */
#define RESOLVABLE 0x1p-32

#define STANDING_SAMPLES 32

/* Grid steps across the first track. No power of two, lest rounding pick the level of its marks. */
#define FIRST_GRID_STEPS 700

/* A corridor says how wide lanes are once it has this many traces. */
#define MEASURED 4

ActSketch *
act_sketch_new (void)
{
  ActSketch *self = g_new0 (ActSketch, 1);

  self->quota = ACT_MAX_MEMBERS;
  self->half_life = MIN_HALF_LIFE;
  self->bundles = g_ptr_array_new_with_free_func ((GDestroyNotify) act_bundle_free);
  self->zones = g_array_new (FALSE, FALSE, sizeof (ActMapZone));
  self->standing = g_ptr_array_new_with_free_func ((GDestroyNotify) act_path_unref);
  return self;
}

void
act_sketch_free (ActSketch *self)
{
  g_ptr_array_unref (self->bundles);
  g_array_unref (self->zones);
  g_ptr_array_unref (self->standing);
  g_free (self);
}

ActBundle *
act_sketch_open_bundle (ActSketch *self)
{
  ActBundle *bundle = act_bundle_new (++self->last_key);

  g_ptr_array_add (self->bundles, bundle);
  return bundle;
}

void
act_sketch_close_bundle (ActSketch *self, ActBundle *bundle, ActBundle *heir)
{
  for (guint i = 0; i < self->bundles->len; i++) {
    ActBundle *other = act_sketch_bundle (self, i);
    if (other->host != bundle)
      continue;
    other->host = other == heir ? NULL : heir;
    other->is_part &= other->host != NULL;
    other->changed |= other->host == NULL;
  }
  g_ptr_array_remove (self->bundles, bundle);
}

guint
act_sketch_find_key (const ActSketch *self, guint key)
{
  guint low = 0, n = self->bundles->len;

  for (guint high = n; low < high;) {
    guint middle = (low + high) / 2;
    if (act_sketch_bundle (self, middle)->key < key)
      low = middle + 1;
    else
      high = middle;
  }
  return low < n && act_sketch_bundle (self, low)->key == key ? low : n;
}

double
act_sketch_half_life (const ActSketch *self, const ActSketchLimits *limits)
{
  return limits->half_life > 0 ? limits->half_life : self->half_life;
}

static gboolean
goes_somewhere (const ActSketch *self, const ActPath *path, const ActShape *shape)
{
  const ActSample *samples = path->samples;
  double length = 0;

  if (!act_path_travels (path) || !isnormal (shape->step * shape->step)
      || shape->extent < RESOLVABLE * sqrt (act_squared_length (shape->points[0])))
    return FALSE;
  if (shape->extent > DRIFT * self->extent)
    return TRUE;
  for (guint i = 1; i < path->n; i++)
    length += act_distance (samples[i - 1].position, samples[i].position);
  return length < MEANDER * act_distance (samples[0].position, samples[path->n - 1].position);
}

static void
keep_standing (ActSketch *self, const ActPath *path)
{
  if (self->standing->len == ACT_MAX_STANDING)
    g_ptr_array_remove_index (self->standing, 0);
  g_ptr_array_add (self->standing, act_path_compact (path, STANDING_SAMPLES));
}

/* Returns: (nullable): the likeliest bundle that goes the same way and may take a track of @name */
static ActBundle *
find_bundle (const ActSketch *self, const ActShape *shape, const char *name)
{
  ActBundle *best = NULL;
  double best_score = -INFINITY;

  for (guint i = 0; i < self->bundles->len; i++) {
    ActBundle *bundle = act_sketch_bundle (self, i);
    if (bundle->is_drawn || (name && bundle->name && bundle->name != name))
      continue;
    double score = act_corridor_fit (bundle->corridor, shape, ACT_FIT_WHOLE, &self->scale,
                                     bundle->weight, best_score);
    if (score > -INFINITY) {
      best = bundle;
      best_score = score;
    }
  }
  return best;
}

/* Returns: how many members there are */
static guint
fade (ActSketch *self, const ActSketchLimits *limits)
{
  double factor = exp2 (-1 / act_sketch_half_life (self, limits));
  guint members = 0;

  for (guint i = 0; i < self->bundles->len; i++) {
    ActBundle *bundle = act_sketch_bundle (self, i);
    if (!bundle->is_drawn)
      bundle->weight = MAX (bundle->weight * factor, G_MINFLOAT);
    members += bundle->n_members;
  }
  return members;
}

gboolean
act_sketch_shape_path (ActSketch *self, const ActPath *path, ActShape *shape)
{
  self->scale.axes = path->axes;
  act_shape_from_path (shape, path);
  if (!goes_somewhere (self, path, shape))
    return FALSE;
  if (self->scale.grid == 0) {
    memcpy (self->scale.origin, shape->points[0], sizeof self->scale.origin);
    self->scale.grid = shape->extent / FIRST_GRID_STEPS;
  }
  return TRUE;
}

gboolean
act_sketch_add (ActSketch *self, const ActPath *path, const ActSketchLimits *limits)
{
  ActShape shape;

  if (!act_sketch_shape_path (self, path, &shape)) {
    keep_standing (self, path);
    return FALSE;
  }

  if (fade (self, limits) >= limits->max_paths)
    act_sketch_shed (self, limits, NULL);
  ActBundle *known = find_bundle (self, &shape, path->route);
  ActBundle *bundle = known ? known : act_sketch_open_bundle (self);
  gboolean is_named = path->route && !bundle->name;

  if (is_named) {
    bundle->name = path->route;
    bundle->is_part = FALSE;
  }
  act_bundle_take (bundle, path, &shape, ++self->tracks, self->quota, &self->scale);
  if (!known)
    act_sketch_find_host (self, bundle);
  if (bundle->host && bundle->host->is_drawn) {
    bundle->host = NULL;
    bundle->is_part = FALSE;
  }
  return is_named || (bundle->count <= ACT_RECURRENCE && !bundle->is_part);
}

/* The scene's scales are geometric means over its tracks. */
static void
measure_scene (ActSketch *self)
{
  double weight = 0, lane = 0, extent = 0;
  guint routes = 0;

  for (guint i = 0; i < self->bundles->len; i++) {
    const ActBundle *bundle = act_sketch_bundle (self, i);
    const ActCorridor *corridor = bundle->corridor;
    routes += bundle->route != ACT_NO_ID;
    if (bundle->is_part || corridor->n < MEASURED || !(corridor->width > 0))
      continue;
    weight += bundle->weight;
    lane += bundle->weight * log (corridor->width);
    extent += bundle->weight * log (corridor->line.extent);
  }
  self->scale.lane = weight > 0 ? exp (lane / weight) : 0;
  self->extent = weight > 0 ? exp (extent / weight) : 0;

  self->half_life = MAX (HALF_LIFE_PER_ROUTE * routes, MIN_HALF_LIFE);
}

void
act_sketch_regroup (ActSketch *self, const ActSketchLimits *limits, GArray *events)
{
  GPtrArray *drawn = act_sketch_lift_drawn (self);

  act_sketch_review_lanes (self, events);
  act_sketch_forget (self, limits, events);
  act_sketch_review_parts (self);
  act_sketch_review_routes (self, events);
  act_sketch_return_drawn (self, drawn, events);
  act_sketch_review_zones (self, events);
  measure_scene (self);
  for (guint i = 0; i < self->bundles->len; i++)
    act_sketch_bundle (self, i)->changed = FALSE;
}
