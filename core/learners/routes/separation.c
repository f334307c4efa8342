/* Splits a bundle that holds two lanes, and merges neighbours that are one. */
#include "core/learners/routes/lanes.h"
#include "core/learners/routes/sketch-private.h"
#include <math.h>

/* No fewer traces can show a valley. */
#define MIN_TO_SPLIT 8

/* Two bundles, or one and nothing, seen from the corridor of the first. */
static ActLanes
describe (const ActSketch *self, const ActBundle *a, const ActBundle *b)
{
  guint n = a->traces->len + (b ? b->traces->len : 0);
  ActLanes lanes = { { n, a->corridor->n_features, g_new (ActFeatures, n) },
                     a->corridor->line.extent,
                     g_new (gboolean, n) };

  for (guint i = 0; i < n; i++) {
    gboolean side = lanes.sides[i] = i >= a->traces->len;
    const ActTrace *trace = act_bundle_trace (side ? b : a, side ? i - a->traces->len : i);
    lanes.cloud.features[i] = act_corridor_describe (a->corridor, trace, &self->scale);
  }
  return lanes;
}

static void
lanes_clear (ActLanes *lanes)
{
  g_free (lanes->cloud.features);
  g_free (lanes->sides);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ActLanes, lanes_clear)

/* A bundle has no line without a member. */
static gboolean
leaves_members (const ActLanes *lanes, const ActBundle *a, const ActBundle *b)
{
  gboolean has_member[2] = { FALSE };

  for (guint i = 0; i < lanes->cloud.n; i++) {
    const ActTrace *trace =
        i < a->traces->len ? act_bundle_trace (a, i) : act_bundle_trace (b, i - a->traces->len);
    has_member[lanes->sides[i]] |= trace->path != NULL;
  }
  return has_member[0] && has_member[1];
}

static void
deal (ActSketch *self, ActBundle *a, ActBundle *b, const ActLanes *lanes)
{
  act_bundle_deal (a, b, lanes->sides);
  act_bundle_refit (a, self->quota, &self->scale);
  if (b->traces->len > 0)
    act_bundle_refit (b, self->quota, &self->scale);
}

/* The larger lane stays in @bundle and keeps its ids. */
static gboolean
split (ActSketch *self, ActBundle *bundle, GArray *events)
{
  if (bundle->traces->len < MIN_TO_SPLIT)
    return FALSE;

  g_auto (ActLanes) lanes = describe (self, bundle, NULL);
  if (!act_lanes_find (&lanes) || !leaves_members (&lanes, bundle, bundle))
    return FALSE;

  guint leaving = 0;
  for (guint i = 0; i < lanes.cloud.n; i++)
    leaving += lanes.sides[i];
  for (guint i = 0; i < lanes.cloud.n; i++)
    lanes.sides[i] ^= 2 * leaving > lanes.cloud.n;

  ActBundle *lane = act_sketch_open_bundle (self);
  deal (self, bundle, lane, &lanes);
  lane->name = bundle->name;
  lane->host = bundle->host;
  lane->is_part = bundle->is_part;
  lane->route = bundle->route;
  if (bundle->route != ACT_NO_ID && !bundle->name) {
    lane->route = ++self->last_route;
    act_events_add_change (events, ACT_CHANGE_SPLIT, ACT_PART_ROUTE, &bundle->route, 1,
                           (guint[]){ bundle->route, lane->route }, 2);
  }
  return TRUE;
}

static void
merge (ActSketch *self, ActBundle *heavier, ActBundle *lighter, ActLanes *lanes, GArray *events)
{
  memset (lanes->sides, 0, lanes->cloud.n * sizeof *lanes->sides);
  deal (self, heavier, lighter, lanes);
  if (heavier->route == ACT_NO_ID || (lighter->name && !heavier->name)) {
    guint route = heavier->route;
    heavier->route = lighter->route;
    lighter->route = route;
  }
  heavier->name = heavier->name ? heavier->name : lighter->name;
  heavier->is_part &= lighter->is_part;
  act_sketch_retire_route (self, lighter, heavier->route, events);
  act_sketch_close_bundle (self, lighter, heavier);
}

/* Returns: whether the two were merged. If not, the border between them has been redrawn */
static gboolean
reconcile (ActSketch *self, ActBundle *heavier, ActBundle *lighter, GArray *events)
{
  g_auto (ActLanes) lanes = describe (self, heavier, lighter);

  if (!act_lanes_confirm (&lanes)) {
    merge (self, heavier, lighter, &lanes, events);
    return TRUE;
  }

  gboolean moved = FALSE;
  for (guint i = 0; i < lanes.cloud.n; i++)
    moved |= lanes.sides[i] != (i >= heavier->traces->len);
  if (moved && leaves_members (&lanes, heavier, lighter))
    deal (self, heavier, lighter, &lanes);
  return FALSE;
}

gboolean
act_sketch_are_neighbours (const ActSketch *self, const ActBundle *a, const ActBundle *b)
{
  const ActCorridor *wider = a->corridor->width > b->corridor->width ? a->corridor : b->corridor;
  const ActCorridor *other = wider == a->corridor ? b->corridor : a->corridor;

  return act_corridor_fit (wider, &other->line, ACT_FIT_NEIGHBOUR, &self->scale, 1, -INFINITY)
         > -INFINITY;
}

/* Returns: whether @bundle merged with a neighbour, in which case either may be gone */
static gboolean
meet_neighbours (ActSketch *self, ActBundle *bundle, GArray *events)
{
  for (guint i = 0; i < self->bundles->len; i++) {
    ActBundle *other = act_sketch_bundle (self, i);
    if (other == bundle || (bundle->name && other->name && bundle->name != other->name)
        || !act_sketch_are_neighbours (self, bundle, other))
      continue;
    if (other->weight > bundle->weight ? reconcile (self, other, bundle, events)
                                       : reconcile (self, bundle, other, events))
      return TRUE;
  }
  return FALSE;
}

void
act_sketch_review_lanes (ActSketch *self, GArray *events)
{
  g_autoptr (GArray) keys = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < self->bundles->len; i++)
    if (act_sketch_bundle (self, i)->changed)
      g_array_append_val (keys, act_sketch_bundle (self, i)->key);

  for (guint k = 0; k < keys->len; k++) {
    guint index = act_sketch_find_key (self, g_array_index (keys, guint, k));
    if (index == self->bundles->len)
      continue;
    ActBundle *bundle = act_sketch_bundle (self, index);
    if (meet_neighbours (self, bundle, events))
      continue;
    /* Either lane may be several. */
    while (split (self, bundle, events))
      g_array_append_val (keys, self->last_key);
  }
}
