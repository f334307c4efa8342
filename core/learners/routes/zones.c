/* Entries and exits: the ends of routes, gathered so that the lanes of one arm share a zone. */
#include "core/learners/routes/sketch-private.h"
#include <math.h>

/* An end reaches this share of its route's extent, but no further than a few lanes' breadth. */
#define REACH 0.12
#define REACH_IN_WIDTHS 30.0

/* A route leaves its zone only when it is this much further away than it could join it from. */
#define HYSTERESIS 1.5

/* A route has an entry or an exit only if this share of its tracks were not cut there. */
#define MIN_UNCUT 0.25

typedef struct {
  double position[ACT_MAX_AXES];
  double variance, reach;
} End;

static ActMapZone *
zone_at (const ActSketch *self, guint index)
{
  return &g_array_index (self->zones, ActMapZone, index);
}

static End
locate_end (const ActSketch *self, const ActBundle *bundle, guint which)
{
  const ActCorridor *corridor = bundle->corridor;
  guint along = which == ACT_ENTRY ? ACT_FEATURE_START : ACT_FEATURE_END;
  guint across = ACT_FEATURE_LEFT + which * (ACT_MARKS - 1);
  double short_by = corridor->mean.of[along] / corridor->line.step;
  End end = { .variance = corridor->variance.of[along] + corridor->variance.of[across] };

  act_shape_position (&corridor->line, which == ACT_ENTRY ? short_by : ACT_SHAPE_LAST - short_by,
                      end.position);
  end.reach = MIN (REACH * corridor->line.extent,
                   REACH_IN_WIDTHS * act_corridor_expected_width (corridor, &self->scale))
              + sqrt (end.variance);
  return end;
}

/* Returns: the index of the zone for @end, given the id it had, or the number of zones if none */
static guint
find_zone (const ActSketch *self, const End *end, gboolean is_exit, guint had)
{
  guint best = self->zones->len;
  double least = end->reach * end->reach;

  for (guint z = 0; z < self->zones->len; z++) {
    const ActMapZone *zone = zone_at (self, z);
    double square =
        zone->is_exit == is_exit ? act_squared_distance (zone->centre, end->position) : INFINITY;
    if (zone->id == had)
      square /= HYSTERESIS * HYSTERESIS;
    if (square < least) {
      least = square;
      best = z;
    }
  }
  return best;
}

static int
compare_ids (gconstpointer zone, gconstpointer other)
{
  return (int) ((const ActMapZone *) zone)->id - (int) ((const ActMapZone *) other)->id;
}

/* What the ends in a zone add up to. */
typedef struct {
  double weight, centre[ACT_MAX_AXES], scatter, reach;
  gboolean changed; /* only then can it have come close to another */
} Sum;

static void
add_sum (Sum *self, const Sum *other)
{
  double share = other->weight / (self->weight + other->weight);

  self->scatter +=
      other->scatter + self->weight * share * act_squared_distance (self->centre, other->centre);
  self->weight += other->weight;
  self->changed |= other->changed;
  self->reach += share * (other->reach - self->reach);
  for (guint a = 0; a < ACT_MAX_AXES; a++)
    self->centre[a] += share * (other->centre[a] - self->centre[a]);
}

static void
place_end (ActSketch *self, ActBundle *bundle, guint which, double weight, GArray *sums)
{
  End end = locate_end (self, bundle, which);
  Sum sum = { .weight = weight, .scatter = weight * end.variance, .reach = end.reach };
  ActMapZone had = { bundle->zones[which] };
  guint z;

  /* An end that has not moved stays, so that a large scene is not searched for each. */
  sum.changed = bundle->changed || !g_array_binary_search (self->zones, &had, compare_ids, &z);
  if (sum.changed)
    z = find_zone (self, &end, which == ACT_EXIT, had.id);
  memcpy (sum.centre, end.position, sizeof sum.centre);
  if (z == self->zones->len) {
    ActMapZone zone = { .id = ++self->last_zone, .is_exit = which == ACT_EXIT };
    memcpy (zone.centre, end.position, sizeof zone.centre);
    g_array_append_val (self->zones, zone);
    g_array_set_size (sums, self->zones->len);
  }
  bundle->zones[which] = zone_at (self, z)->id;
  add_sum (&g_array_index (sums, Sum, z), &sum);
}

static void
rename_zone (ActSketch *self, guint from, guint to)
{
  for (guint i = 0; i < self->bundles->len; i++)
    for (guint which = 0; which < ACT_N_ENDS; which++)
      if (act_sketch_bundle (self, i)->zones[which] == from)
        act_sketch_bundle (self, i)->zones[which] = to;
}

/* Merges the zone at @index into an older one that it has come close to. Returns: that one's id */
static guint
merge_zone (ActSketch *self, guint index, Sum *sums)
{
  for (guint z = 0; z < index && sums[index].changed; z++) {
    double reach = sqrt (sums[z].reach * sums[index].reach);
    if (zone_at (self, z)->is_exit != zone_at (self, index)->is_exit
        || !(act_squared_distance (sums[z].centre, sums[index].centre) < reach * reach))
      continue;
    add_sum (&sums[z], &sums[index]);
    rename_zone (self, zone_at (self, index)->id, zone_at (self, z)->id);
    return zone_at (self, z)->id;
  }
  return ACT_NO_ID;
}

/* Updates or removes the zone at @index. Ids above @last_known have yet to be announced. */
static void
settle_zone (ActSketch *self, guint index, Sum *sums, guint last_known, GArray *events)
{
  ActMapZone *zone = zone_at (self, index);
  const Sum *sum = &sums[index];
  guint id = zone->id, heir = merge_zone (self, index, sums);

  if (sum->weight > 0 && heir == ACT_NO_ID) {
    zone->evidence = sum->weight;
    zone->radius = MAX (2 * sqrt (sum->scatter / sum->weight), sum->reach / 4);
    memcpy (zone->centre, sum->centre, sizeof zone->centre);
    if (id > last_known)
      act_events_add_change (events, ACT_CHANGE_CREATED, ACT_PART_ZONE, NULL, 0, &id, 1);
    return;
  }
  g_array_remove_index (self->zones, index);
  if (id <= last_known && heir == ACT_NO_ID)
    act_events_add_change (events, ACT_CHANGE_FORGOTTEN, ACT_PART_ZONE, &id, 1, NULL, 0);
  else if (id <= last_known)
    act_events_add_change (events, ACT_CHANGE_MERGED, ACT_PART_ZONE, (guint[]){ heir, id }, 2,
                           &heir, 1);
}

void
act_sketch_review_zones (ActSketch *self, GArray *events)
{
  g_autofree double *weights = act_sketch_weigh (self);
  g_autoptr (GArray) sums = g_array_new (FALSE, TRUE, sizeof (Sum));
  guint last_known = self->last_zone;

  g_array_set_size (sums, self->zones->len);
  for (guint i = 0; i < self->bundles->len; i++)
    for (guint which = 0; which < ACT_N_ENDS; which++) {
      ActBundle *bundle = act_sketch_bundle (self, i);
      if (bundle->route != ACT_NO_ID && act_bundle_uncut (bundle, which) > MIN_UNCUT)
        place_end (self, bundle, which, weights[i], sums);
      else
        bundle->zones[which] = ACT_NO_ID;
    }
  for (guint z = self->zones->len; z-- > 0;)
    settle_zone (self, z, &g_array_index (sums, Sum, 0), last_known, events);
}
