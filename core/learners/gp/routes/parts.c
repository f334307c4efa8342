/* Tracks that start late or end early form bundles like any others. Such a bundle runs along a
 * longer one, its host, and counts towards that, unless its ends recur too well to be chance. */
#include "core/learners/gp/routes/sketch-private.h"
#include <math.h>

/* A shorter route has at least this many tracks, beyond so many times those that are scattered
 * along its host. Once it is one, it needs only a share of that. */
#define MIN_RECURRENCE 2.5
#define SCATTER_RATIO 2.0
#define SHARE_TO_STAY 0.5

/* It is a route too if it outnumbers the tracks that go the whole way by this much. */
#define OUTNUMBERS 3.0

/* A host is longer by at least this factor, which also rules out cycles of hosts. */
#define LONGER 1.1

/* The bundles that run along one host. */
typedef struct {
  double total, most, second; /* tracks in all, and in the two largest */
} Scatter;

/* Returns: the log-odds that @bundle is a part of @host */
static double
odds_of_part (const ActSketch *self, const ActBundle *bundle, const ActBundle *host)
{
  const ActShape *line = &bundle->corridor->line;

  if (host->is_part || host->corridor->line.step < LONGER * line->step
      || (bundle->name && bundle->name != host->name))
    return -INFINITY;

  double fit = act_corridor_fit (host->corridor, line, ACT_FIT_PART, &self->scale);
  return fit > -INFINITY ? fit + log (host->weight) : fit;
}

static void
choose_host (const ActSketch *self, ActBundle *bundle)
{
  double best = -INFINITY;

  bundle->host = NULL;
  for (guint i = 0; i < self->bundles->len; i++) {
    double odds = odds_of_part (self, bundle, act_sketch_bundle (self, i));
    if (odds > best) {
      best = odds;
      bundle->host = act_sketch_bundle (self, i);
    }
  }
}

void
act_sketch_find_host (const ActSketch *self, ActBundle *bundle)
{
  choose_host (self, bundle);
  bundle->is_part = bundle->host != NULL;
}

/* Offers @host to the bundles that came before it. */
static void
adopt (const ActSketch *self, ActBundle *host)
{
  for (guint i = 0; i < self->bundles->len; i++) {
    ActBundle *bundle = act_sketch_bundle (self, i);
    if (bundle->changed || bundle->host == host
        || (bundle->host && bundle->host->weight > 2 * host->weight))
      continue;
    double odds = odds_of_part (self, bundle, host);
    if (odds > -INFINITY && (!bundle->host || odds > odds_of_part (self, bundle, bundle->host)))
      bundle->host = host;
  }
}

static gboolean
has_own_ends (const ActBundle *bundle, const Scatter *scatter)
{
  double count = (double) bundle->count, whole = (double) bundle->host->count;
  double others =
      scatter->total - count - (count < scatter->most ? scatter->most : scatter->second);
  double needed = MIN_RECURRENCE + MIN (SCATTER_RATIO * others, OUTNUMBERS * whole);

  if (bundle->route != ACT_NO_ID)
    needed = MAX (needed * SHARE_TO_STAY, MIN_RECURRENCE);
  return count >= needed && !bundle->name
         && count * MIN (act_bundle_uncut (bundle, ACT_ENTRY), act_bundle_uncut (bundle, ACT_EXIT))
                >= needed;
}

static void
judge_parts (const ActSketch *self)
{
  g_autofree Scatter *scatters = g_new0 (Scatter, self->bundles->len);

  for (guint i = 0; i < self->bundles->len; i++) {
    const ActBundle *bundle = act_sketch_bundle (self, i);
    if (!bundle->host)
      continue;
    Scatter *scatter = &scatters[act_sketch_find_key (self, bundle->host->key)];
    double count = (double) bundle->count;
    scatter->total += count;
    scatter->second = MAX (scatter->second, MIN (scatter->most, count));
    scatter->most = MAX (scatter->most, count);
  }
  for (guint i = 0; i < self->bundles->len; i++) {
    ActBundle *bundle = act_sketch_bundle (self, i);
    bundle->is_part =
        bundle->host && (!bundle->name || bundle->name == bundle->host->name)
        && !has_own_ends (bundle, &scatters[act_sketch_find_key (self, bundle->host->key)]);
  }
}

void
act_sketch_review_parts (ActSketch *self)
{
  for (guint i = 0; i < self->bundles->len; i++) {
    ActBundle *bundle = act_sketch_bundle (self, i);
    if (!bundle->changed)
      continue;
    choose_host (self, bundle);
    if (!bundle->is_part)
      adopt (self, bundle);
  }
  judge_parts (self);

  /* No part stays with a host that has itself become one. */
  for (guint i = 0; i < self->bundles->len; i++) {
    ActBundle *bundle = act_sketch_bundle (self, i);
    if (bundle->host && bundle->host->is_part) {
      choose_host (self, bundle);
      bundle->is_part &= bundle->host != NULL;
    }
  }
}

double *
act_sketch_weigh (const ActSketch *self)
{
  double *weights = g_new0 (double, self->bundles->len);

  for (guint i = 0; i < self->bundles->len; i++) {
    const ActBundle *bundle = act_sketch_bundle (self, i);
    weights[bundle->is_part ? act_sketch_find_key (self, bundle->host->key) : i] += bundle->weight;
  }
  return weights;
}
