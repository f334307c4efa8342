/* The immutable view of a sketch, and matching against it. */
#include "core/learners/routes/sketch-private.h"
#include <math.h>

/* A track of no route still has an entry or an exit within this many radii of one. */
#define ZONE_RADII 2.0

/* The log-odds between two routes below which they get a closer look. */
#define CLOSE_CALL 6.0

typedef struct {
  ActGrouping grouping;
  ActScale scale;
  ActGroup *groups;
  ActCorridor **corridors; /* of each group */
  ActMember *members;
} View;

typedef struct {
  guint index;
  double weight;
} Rank;

static void
view_clear (gpointer data)
{
  View *self = data;

  for (guint i = 0; i < self->grouping.n_groups; i++)
    act_corridor_unref (self->corridors[i]);
  g_ptr_array_unref (self->grouping.paths);
  g_free ((gpointer) self->grouping.zones);
  g_free (self->groups);
  g_free (self->corridors);
  g_free (self->members);
}

ActGrouping *
act_grouping_ref (ActGrouping *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
act_grouping_unref (ActGrouping *self)
{
  g_atomic_rc_box_release_full (self, view_clear);
}

static int
compare_ranks (const void *a, const void *b)
{
  const Rank *first = a, *second = b;

  if (first->weight != second->weight)
    return first->weight > second->weight ? -1 : 1;
  return first->index < second->index ? -1 : 1;
}

/* Adds the tracks of @bundle to @group, and as many of its members as it has room for. */
static void
add_bundle (View *self, ActGroup *group, const ActBundle *bundle)
{
  ActMember *members = (ActMember *) group->members;
  guint n = bundle->traces->len;

  group->count += bundle->count;
  for (guint i = 0; i < n; i++) {
    ActPath *path = act_bundle_trace (bundle, (bundle->corridor->typical + i) % n)->path;
    if (!path)
      continue;
    g_ptr_array_add (self->grouping.paths, act_path_ref (path));
    if (group->n_members < ACT_MAX_MEMBERS)
      members[group->n_members++] = (ActMember){ path, bundle->weight / bundle->n_members };
  }
}

/* Returns: (transfer full): the bundles that are no parts, heaviest first */
static Rank *
rank_bundles (const ActSketch *self, guint *n)
{
  g_autofree double *weights = act_sketch_weigh (self);
  Rank *ranks = g_new (Rank, self->bundles->len + 1);

  for (guint i = 0; i < self->bundles->len; i++)
    if (!act_sketch_bundle (self, i)->is_part)
      ranks[(*n)++] = (Rank){ i, weights[i] };
  qsort (ranks, *n, sizeof *ranks, compare_ranks);
  return ranks;
}

static void
add_groups (View *self, const ActSketch *sketch, const Rank *ranks)
{
  g_autofree ActGroup **group_of = g_new (ActGroup *, sketch->bundles->len);
  ActMember *members = self->members;

  for (guint g = 0; g < self->grouping.n_groups; g++) {
    const ActBundle *bundle = act_sketch_bundle (sketch, ranks[g].index);
    ActGroup *group = group_of[ranks[g].index] = &self->groups[g];
    *group = (ActGroup){ bundle->key,
                         bundle->route,
                         bundle->name,
                         bundle->zones[ACT_ENTRY],
                         bundle->zones[ACT_EXIT],
                         ranks[g].weight,
                         .members = members,
                         .is_drawn = bundle->is_drawn };
    self->corridors[g] = act_corridor_ref (bundle->corridor);
    add_bundle (self, group, bundle);
    members += ACT_MAX_MEMBERS;
  }
  for (guint i = 0; i < sketch->bundles->len; i++) {
    const ActBundle *part = act_sketch_bundle (sketch, i);
    if (part->is_part)
      add_bundle (self, group_of[act_sketch_find_key (sketch, part->host->key)], part);
  }
}

ActGrouping *
act_sketch_view (const ActSketch *self)
{
  View *view = g_atomic_rc_box_new0 (View);
  ActGrouping *grouping = &view->grouping;
  g_autofree Rank *ranks = rank_bundles (self, &grouping->n_groups);
  gsize n = grouping->n_groups;

  view->scale = self->scale;
  view->corridors = g_new (ActCorridor *, n);
  view->members = g_new (ActMember, n * ACT_MAX_MEMBERS);
  grouping->groups = view->groups = g_new (ActGroup, n);
  grouping->n_zones = self->zones->len;
  grouping->zones = g_memdup2 (self->zones->data, self->zones->len * sizeof (ActMapZone));
  grouping->paths = g_ptr_array_new_with_free_func ((GDestroyNotify) act_path_unref);
  add_groups (view, self, ranks);
  for (guint i = 0; i < self->standing->len; i++)
    g_ptr_array_add (grouping->paths, act_path_ref (g_ptr_array_index (self->standing, i)));
  return grouping;
}

/* The nearest zone of its kind that @position is in, or close by. */
static guint
find_zone (const ActGrouping *self, const double *position, gboolean is_exit)
{
  double least = ZONE_RADII * ZONE_RADII;
  guint id = ACT_NO_ID;

  for (guint z = 0; z < self->n_zones; z++) {
    const ActMapZone *zone = &self->zones[z];
    double square = act_squared_distance (zone->centre, position) / (zone->radius * zone->radius);
    if (zone->is_exit == is_exit && square < least) {
      least = square;
      id = zone->id;
    }
  }
  return id;
}

/* The name that every route from @entry to @exit has, if there is one. */
static const char *
name_movement (const ActGrouping *self, guint entry, guint exit)
{
  const ActGroup *found = NULL;

  for (guint g = 0; g < self->n_groups; g++) {
    const ActGroup *group = &self->groups[g];
    if (entry == ACT_NO_ID || exit == ACT_NO_ID || group->entry != entry || group->exit != exit)
      continue;
    if (found && found->name != group->name)
      return NULL;
    found = group;
  }
  return found ? found->name : NULL;
}

/* How likely a track of @class_name is to take @group, up to a factor. */
static double
weigh_for_class (const ActGroup *group, const char *class_name)
{
  const double doubt = 0.05; /* that the members show every class that goes this way */
  guint alike = 0;

  for (guint m = 0; m < group->n_members; m++)
    alike += !class_name || !group->members[m].path->class_name
             || group->members[m].path->class_name == class_name;
  return group->weight * (doubt + (double) alike / group->n_members);
}

/* Between two close routes, such as adjacent lanes, it matters how offsets and ends vary together.
 * Returns: whether the log-odds by that, averaged with those by the fit, favour @second */
static gboolean
overturns (const View *self, const ActShape *shape, const char *class_name, Rank first, Rank second)
{
  if (!(first.weight - second.weight < CLOSE_CALL))
    return FALSE;

  ActTrace trace = act_trace_make (0, shape, &self->scale);
  double odds = act_corridor_density (self->corridors[second.index], &trace, &self->scale)
                - act_corridor_density (self->corridors[first.index], &trace, &self->scale)
                + log (weigh_for_class (&self->groups[second.index], class_name)
                       / weigh_for_class (&self->groups[first.index], class_name));
  return odds > first.weight - second.weight;
}

/* Returns: (nullable): the likeliest group that is a route */
static const ActGroup *
find_route (const View *self, const ActShape *shape, const char *class_name)
{
  Rank first = { 0, -INFINITY }, second = first;

  for (guint g = 0; g < self->grouping.n_groups; g++) {
    if (self->groups[g].route == ACT_NO_ID)
      continue;
    Rank rank = { g, act_corridor_fit (self->corridors[g], shape, ACT_FIT_LOOSE, &self->scale, 1,
                                       -INFINITY) };
    if (rank.weight == -INFINITY
        || (rank.weight += log (weigh_for_class (&self->groups[g], class_name))) <= second.weight)
      continue;
    second = rank.weight > first.weight ? first : rank;
    first = rank.weight > first.weight ? rank : first;
  }
  if (first.weight == -INFINITY)
    return NULL;
  return &self->groups[overturns (self, shape, class_name, first, second) ? second.index
                                                                          : first.index];
}

ActJourney
act_grouping_match (const ActGrouping *self, const ActPath *path)
{
  ActJourney journey = { 0 };
  ActShape shape;

  if (!act_path_travels (path))
    return journey;
  act_shape_from_path (&shape, path);

  const ActGroup *group = find_route ((const View *) self, &shape, path->class_name);
  if (group)
    journey = (ActJourney){ group->route, group->entry, group->exit, group->name };
  if (journey.entry == ACT_NO_ID && !path->cut_start)
    journey.entry = find_zone (self, shape.points[0], FALSE);
  if (journey.exit == ACT_NO_ID && !path->cut_end)
    journey.exit = find_zone (self, shape.points[ACT_SHAPE_LAST], TRUE);
  if (journey.route == ACT_NO_ID)
    journey.name = name_movement (self, journey.entry, journey.exit);
  return journey;
}
