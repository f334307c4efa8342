/* Which bundles are routes, and their ids. */
#include "core/learners/routes/sketch-private.h"
#include <math.h>

/* Until this many tracks have been seen, one makes a route.  */
#define YOUTH 50

/* Where people walk as they please, chance alone gathers tracks into corridors wider than this
 * share of their extent. One of those is a route only with a share of all the traffic. */
#define NARROW 0.015
#define SHARE_IF_WIDE 0.005

/* Among lanes, chance gathers only strays into one that is this many times wider than they are. */
#define LOOSE 4
#define SHARE_IF_LOOSE 0.02

static gboolean
has_route (const ActSketch *self, guint route)
{
  for (guint i = 0; i < self->bundles->len; i++)
    if (act_sketch_bundle (self, i)->route == route)
      return TRUE;
  return FALSE;
}

void
act_sketch_retire_route (ActSketch *self, ActBundle *bundle, guint heir, GArray *events)
{
  guint route = bundle->route;

  bundle->route = ACT_NO_ID;
  if (route == ACT_NO_ID || has_route (self, route))
    return;
  if (heir == ACT_NO_ID)
    act_events_add_change (events, ACT_CHANGE_FORGOTTEN, ACT_PART_ROUTE, &route, 1, NULL, 0);
  else
    act_events_add_change (events, ACT_CHANGE_MERGED, ACT_PART_ROUTE, (guint[]){ heir, route }, 2,
                           &heir, 1);
}

static gboolean
is_a_gathering_of_strays (const ActSketch *self, const ActBundle *bundle, double share)
{
  double width = bundle->corridor->width;

  return width > MAX (NARROW * bundle->corridor->line.extent, LOOSE * self->scale.lane)
         && share < SHARE_IF_LOOSE;
}

static gboolean
recurs (const ActSketch *self, const ActBundle *bundle, double weight, double total)
{
  const ActCorridor *corridor = bundle->corridor;

  if (self->tracks <= YOUTH || bundle->name)
    return TRUE;
  if ((bundle->count < ACT_RECURRENCE && weight < ACT_RECURRENCE)
      || is_a_gathering_of_strays (self, bundle, weight / total))
    return FALSE;
  return corridor->width < NARROW * corridor->line.extent || weight > SHARE_IF_WIDE * total;
}

/* Whether @bundle is one track that nothing, not even a part, has followed for a half-life, or
 * falls well short of what a loose one needs. */
static gboolean
was_a_stray (const ActSketch *self, const ActBundle *bundle, double weight, double total)
{
  return self->tracks > YOUTH && !bundle->name
         && ((bundle->count == 1 && weight < 0.5)
             || is_a_gathering_of_strays (self, bundle, 2 * weight / total));
}

/* One name is one route: that of its oldest bundle. */
static void
unite_names (ActSketch *self, GArray *events)
{
  g_autoptr (GHashTable) first_of = g_hash_table_new (NULL, NULL);

  for (guint pass = 0; pass < 2; pass++)
    for (guint i = 0; i < self->bundles->len; i++) {
      ActBundle *bundle = act_sketch_bundle (self, i);
      if (!bundle->name || bundle->is_part)
        continue;
      const ActBundle *first = g_hash_table_lookup (first_of, bundle->name);
      if (!first && bundle->route != ACT_NO_ID)
        g_hash_table_insert (first_of, (gpointer) bundle->name, bundle);
      if (first && first->route != bundle->route) {
        act_sketch_retire_route (self, bundle, first->route, events);
        bundle->route = first->route;
      }
    }
}

void
act_sketch_review_routes (ActSketch *self, GArray *events)
{
  g_autofree double *weights = act_sketch_weigh (self);
  double total = 0;

  for (guint i = 0; i < self->bundles->len; i++)
    total += weights[i];
  unite_names (self, events);
  for (guint i = 0; i < self->bundles->len; i++) {
    ActBundle *bundle = act_sketch_bundle (self, i);
    if (bundle->is_part || bundle->route != ACT_NO_ID || !recurs (self, bundle, weights[i], total))
      continue;
    bundle->route = ++self->last_route;
    act_events_add_change (events, ACT_CHANGE_CREATED, ACT_PART_ROUTE, NULL, 0, &bundle->route, 1);
    if (bundle->name)
      unite_names (self, events);
  }
  for (guint i = 0; i < self->bundles->len; i++) {
    ActBundle *bundle = act_sketch_bundle (self, i);
    if (bundle->is_part)
      act_sketch_retire_route (self, bundle, bundle->host->route, events);
    else if (was_a_stray (self, bundle, weights[i], total))
      act_sketch_retire_route (self, bundle, ACT_NO_ID, events);
  }
}
