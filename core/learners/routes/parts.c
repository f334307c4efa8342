/* Tracks that start late or end early form bundles like any others. Such a bundle runs along a
 * longer one, its host, and counts towards that, unless its ends recur too well to be chance. */
#include "core/learners/routes/sketch-private.h"
#include <math.h>

/* Where a share of all tracks is cut, chance can give one part this many times that share of its
 * host's weight, as queues gather the cuts of several routes. A shorter route has more. Once it is
 * one, it needs only a share of that. */
#define CHANCE 4.0
#define SHARE_TO_STAY 0.5

/* One of its ends is this many of its deviations from the host's. Until there are tracks to tell,
 * ends deviate by this share of the extent. */
#define WELL_SHORT 6.0
#define PRIOR_SCATTER 0.1

/* A part lies within this many of its host's deviations, as probed at a few points. */
#define SAME_LANE 1.3
#define PROBES 8
#define PROBES_OUT 1

/* A host is longer by at least this factor, which also rules out cycles of hosts. */
#define LONGER 1.1

/* The weight of all bundles, of those that are parts, and of the two largest parts. */
typedef struct {
  double all, parts, most, second;
  guint routes;
} Scatter;

/* Whether the line of @own lies within the lane of @host, but for one probe. The more tracks it is
 * the mean of, the nearer the middle it must be. */
static gboolean
shares_lane (const ActSketch *self, const ActCorridor *own, const ActCorridor *host)
{
  double width = MAX (act_corridor_expected_width (host, &self->scale), own->width);
  double deviations = SAME_LANE * (1 + 2 / sqrt (own->n));
  guint outside = 0;

  for (guint i = 0; i < ACT_SHAPE_POINTS; i += ACT_SHAPE_LAST / (PROBES - 1)) {
    ActFoot foot = act_shape_project (&host->line, own->line.points[i], 0, ACT_SHAPE_LAST);
    outside += foot.distance > deviations * MAX (width, act_corridor_deviation_at (host, foot.at));
  }
  return outside <= PROBES_OUT;
}

/* Returns: the log-odds that @bundle is a part of @host, if they beat those of a @rival */
static double
odds_of_part (const ActSketch *self, const ActBundle *bundle, const ActBundle *host, double rival)
{
  const ActShape *line = &bundle->corridor->line;

  if (host->is_part || host->corridor->line.step < LONGER * line->step
      || (bundle->name && bundle->name != host->name))
    return -INFINITY;

  double fit =
      act_corridor_fit (host->corridor, line, ACT_FIT_PART, &self->scale, host->weight, rival);
  if (fit == -INFINITY || !shares_lane (self, bundle->corridor, host->corridor))
    return -INFINITY;

  /* A route that is still beside its neighbour has been shown to be another lane. */
  return bundle->route != ACT_NO_ID && act_sketch_are_neighbours (self, bundle, host) ? -INFINITY
                                                                                      : fit;
}

static void
choose_host (const ActSketch *self, ActBundle *bundle)
{
  double best = -INFINITY;

  bundle->host = NULL;
  for (guint i = 0; i < self->bundles->len; i++) {
    double odds = odds_of_part (self, bundle, act_sketch_bundle (self, i), best);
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

/* Offers @host to the bundles that came before it, unless they have a heavier one. */
static void
adopt (const ActSketch *self, ActBundle *host)
{
  for (guint i = 0; i < self->bundles->len; i++) {
    ActBundle *bundle = act_sketch_bundle (self, i);
    if (bundle->changed || bundle->host == host
        || (bundle->host && bundle->host->weight > host->weight))
      continue;
    double odds = odds_of_part (self, bundle, host, -INFINITY);
    if (odds > -INFINITY
        && (!bundle->host || odds > odds_of_part (self, bundle, bundle->host, odds)))
      bundle->host = host;
  }
}

/* Whether the ends gather too tightly, for how far they are from the host's, to be its tail. */
static gboolean
stops_well_short (const ActBundle *bundle)
{
  const ActCorridor *own = bundle->corridor, *host = bundle->host->corridor;

  for (guint end = ACT_FEATURE_START; end <= ACT_FEATURE_END; end++) {
    guint point = end == ACT_FEATURE_START ? 0 : ACT_SHAPE_LAST;
    double gap = act_squared_distance (own->line.points[point], host->line.points[point]);
    double prior = PRIOR_SCATTER * own->line.extent;
    double variance = (own->n * own->variance.of[end] + 2 * prior * prior) / (own->n + 1);
    if (gap > WELL_SHORT * WELL_SHORT * variance * (bundle->route != ACT_NO_ID ? SHARE_TO_STAY : 1))
      return TRUE;
  }
  return FALSE;
}

static Scatter
measure_scatter (const ActSketch *self)
{
  Scatter scatter = { 0 };

  for (guint i = 0; i < self->bundles->len; i++) {
    const ActBundle *bundle = act_sketch_bundle (self, i);
    double weight = bundle->is_part ? bundle->weight : 0;
    scatter.all += bundle->weight;
    scatter.routes += bundle->route != ACT_NO_ID;
    scatter.parts += weight;
    scatter.second = MAX (scatter.second, MIN (scatter.most, weight));
    scatter.most = MAX (scatter.most, weight);
  }
  return scatter;
}

static gboolean
has_own_ends (const ActBundle *bundle, const Scatter *scatter)
{
  /* The two largest parts may be routes in the making, so they do not count as cut. */
  double cut_share = (scatter->parts - scatter->most - scatter->second) / scatter->all;
  double chance = CHANCE * cut_share * (bundle->route != ACT_NO_ID ? SHARE_TO_STAY : 1);
  /* A rare host may share its road with busier routes. */
  double passing = MAX (bundle->host->weight, scatter->all / (scatter->routes + 1));

  if (bundle->name || bundle->count < ACT_RECURRENCE || bundle->weight < chance * passing)
    return FALSE;

  double uncut = MIN (act_bundle_uncut (bundle, ACT_ENTRY), act_bundle_uncut (bundle, ACT_EXIT));
  return uncut > 0.5 && stops_well_short (bundle);
}

static void
judge_parts (const ActSketch *self)
{
  Scatter scatter = measure_scatter (self);

  for (guint i = 0; i < self->bundles->len; i++) {
    ActBundle *bundle = act_sketch_bundle (self, i);
    bundle->is_part = bundle->host && (!bundle->name || bundle->name == bundle->host->name)
                      && !has_own_ends (bundle, &scatter);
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
