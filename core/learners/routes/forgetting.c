/* Drops what has stopped recurring, and keeps the sketch under its cap. */
#include "core/learners/routes/sketch-private.h"

/* Half-lives without a track after which a way that has recurred is dropped, and one that has not.
 * At the least half-life, a route that takes one track in 300 idles so long once in 4,000 times. */
#define IDLE_ROUTE 10.0
#define IDLE_STRAY 4.0

/* Under the cap, bundles give up members down to this many before any stray is dropped. */
#define FAIR_QUOTA 8

/* One in this many places is kept free for the tracks to come. */
#define HEADROOM 16

void
act_sketch_drop_bundle (ActSketch *self, ActBundle *bundle, GArray *events)
{
  act_sketch_retire_route (self, bundle, ACT_NO_ID, events);
  act_sketch_close_bundle (self, bundle, NULL);
}

static void
forget_idle (ActSketch *self, double half_life, GArray *events)
{
  g_autofree double *weights = act_sketch_weigh (self);

  for (guint i = self->bundles->len; i-- > 0;) {
    ActBundle *bundle = act_sketch_bundle (self, i);
    gboolean has_recurred = !bundle->is_part && (bundle->count > 1 || bundle->name);
    double idle = (double) (self->tracks - act_bundle_latest (bundle));
    /* Parts keep alive a route that is seldom seen whole. */
    if (idle > (has_recurred ? IDLE_ROUTE : IDLE_STRAY) * half_life
        && weights[i] < bundle->weight + 1)
      act_sketch_drop_bundle (self, bundle, events);
  }
}

/* The most members that each bundle can have within @room; 0 if not even one. */
static guint
find_quota (const ActSketch *self, guint room)
{
  guint at_least[ACT_MAX_MEMBERS + 1] = { 0 }, held = 0;

  for (guint i = 0; i < self->bundles->len; i++)
    at_least[MIN (act_sketch_bundle (self, i)->n_members, ACT_MAX_MEMBERS)]++;
  for (guint q = ACT_MAX_MEMBERS; q > 1; q--)
    at_least[q - 1] += at_least[q];
  for (guint q = 1; q <= ACT_MAX_MEMBERS; q++)
    if ((held += at_least[q]) > room)
      return q - 1;
  return ACT_MAX_MEMBERS;
}

/* The lightest bundle, a route only if there is nothing else. */
static ActBundle *
find_weakest (const ActSketch *self)
{
  ActBundle *weakest = act_sketch_bundle (self, 0);

  for (guint i = 1; i < self->bundles->len; i++) {
    ActBundle *bundle = act_sketch_bundle (self, i);
    int rank = (bundle->route != ACT_NO_ID) - (weakest->route != ACT_NO_ID);
    if (rank < 0 || (rank == 0 && bundle->weight < weakest->weight))
      weakest = bundle;
  }
  return weakest;
}

/* Sets the quota. Recent strays are spared while possible, or no new route could form. */
static void
make_room (ActSketch *self, guint room, GArray *events)
{
  guint quota;

  while ((quota = find_quota (self, room)) < FAIR_QUOTA) {
    ActBundle *weakest = find_weakest (self);
    gboolean is_new = self->tracks - act_bundle_latest (weakest) < room / 2;
    if ((quota > 0 && is_new) || ((quota > 0 || !events) && weakest->route != ACT_NO_ID))
      break;
    act_sketch_drop_bundle (self, weakest, events);
  }
  self->quota = MAX (quota, 1);
}

void
act_sketch_shed (ActSketch *self, const ActSketchLimits *limits, GArray *events)
{
  guint room = MAX (limits->max_paths - limits->max_paths / HEADROOM, 1), held = 0;

  make_room (self, room, events);
  for (guint i = 0; i < self->bundles->len; i++)
    held += act_sketch_bundle (self, i)->n_members;
  for (guint i = 0; i < self->bundles->len && held > room; i++) {
    ActBundle *bundle = act_sketch_bundle (self, i);
    if (bundle->n_members > self->quota) {
      held -= bundle->n_members - self->quota;
      act_bundle_refit (bundle, self->quota, &self->scale);
    }
  }
}

void
act_sketch_forget (ActSketch *self, const ActSketchLimits *limits, GArray *events)
{
  forget_idle (self, act_sketch_half_life (self, limits), events);
  act_sketch_shed (self, limits, events);
}
