#include "core/logic/certainty.h"
#include "core/logic/symbols.h"
#include <math.h>

/* One object at one time, as far as a sum is concerned: a mixture of Gaussians on a line. */
typedef struct {
  guint n;
  double p[ACT_MAX_MODES], mean[ACT_MAX_MODES], variance[ACT_MAX_MODES];
} Addend;

/* The weights w of the summands from @first up to but without @end give w' mean and w' cov w. */
static void
project (const ActSummand *first, const ActSummand *end, const ActSubject *subject,
         const ActKinematics *mode, double *mean, double *variance)
{
  *mean = *variance = 0;
  for (const ActSummand *a = first; a < end; a++) {
    int field = a->component - ACT_N_KINEMATIC;
    double deviation = field >= 0 && a->deviation >= 0 ? subject->fields[a->deviation] : 0;

    *mean += a->factor * (field < 0 ? mode->mean[a->component] : subject->fields[field]);
    for (const ActSummand *b = first; b < end; b++)
      if (field < 0 && b->component < ACT_N_KINEMATIC)
        *variance += a->factor * b->factor * mode->cov[a->component][b->component];
      else if (a->component == b->component && deviation > 0)
        *variance += a->factor * b->factor * deviation * deviation;
  }
}

/* Sums over every choice of a mode from each of the @n independent @addends. */
static double
convolve (const Addend *addends, guint n, double mean, double variance, const ActRange *range)
{
  double p = 0;

  if (n == 0)
    return act_mass_in_range (mean, variance, range);
  for (guint m = 0; m < addends->n; m++)
    p += addends->p[m]
         * convolve (addends + 1, n - 1, mean + addends->mean[m], variance + addends->variance[m],
                     range);
  return p;
}

/* Fields are kept in single precision, so an exact one is compared with bounds rounded alike. */
static ActRange
range_of_sum (const ActClaim *claim)
{
  ActRange range = claim->range;

  if (claim->n_summands == 1 && claim->summands->component >= ACT_N_KINEMATIC) {
    range.low = (float) range.low;
    range.high = (float) range.high;
  }
  return range;
}

static double
of_sum (const ActClaim *claim, const ActRules *rules, const ActSubject *const subjects[2])
{
  const ActSummand *first = claim->summands, *last = first + claim->n_summands, *end;
  Addend addends[ACT_MAX_MOMENTS_IN_SUM], *addend = addends;
  ActRange range = range_of_sum (claim);

  for (; first < last; first = end, addend++) {
    const ActSubject *subject = subjects[first->object];
    ActBelief belief;

    for (end = first; end < last && end->object == first->object && end->outlook == first->outlook;)
      end++;
    act_subject_believe (subject, rules, first->outlook, &belief);
    addend->n = belief.n;
    for (guint m = 0; m < belief.n; m++) {
      addend->p[m] = belief.modes[m].p;
      project (first, end, subject, &belief.modes[m], &addend->mean[m], &addend->variance[m]);
    }
  }
  return convolve (addends, addend - addends, 0, 0, &range);
}

/* The probability that the length of a vector is in @range. */
static double
mass_in_ring (const ActEllipse *ellipse, const ActRange *range)
{
  if (act_ellipse_extent (ellipse) == 0)
    return act_mass_in_range (hypot (ellipse->mean.x, ellipse->mean.y), 0, range);
  return act_mass_in_disc (ellipse, range->high) - act_mass_in_disc (ellipse, range->low);
}

static double
mass_in_region (ActEllipse ellipse, const ActRegion *region)
{
  if (region->radius == 0)
    return act_mass_in_polygon (&ellipse, region->points, region->written->len);
  ellipse.mean.x -= region->points->x;
  ellipse.mean.y -= region->points->y;
  return act_mass_in_disc (&ellipse, region->radius);
}

/* The errors of two objects are taken to be independent, so their covariances add. */
static double
mass_at_distance (ActEllipse a, const ActBelief *other, const ActRange *range)
{
  double p = 0;

  for (guint m = 0; m < other->n; m++) {
    ActEllipse b = act_kinematics_ellipse (&other->modes[m], 0);
    ActEllipse apart = {
      { a.mean.x - b.mean.x, a.mean.y - b.mean.y }, a.xx + b.xx, a.xy + b.xy, a.yy + b.yy
    };
    p += other->modes[m].p * mass_in_ring (&apart, range);
  }
  return p;
}

static double
of_motion (const ActClaim *claim, const ActRules *rules, const ActSubject *const subjects[2])
{
  ActBelief belief, other;
  double p = 0;

  act_subject_believe (subjects[claim->object], rules, claim->outlook, &belief);
  if (claim->about == ACT_ABOUT_DISTANCE)
    act_subject_believe (subjects[1], rules, claim->outlook, &other);
  for (const ActKinematics *mode = belief.modes; mode < belief.modes + belief.n; mode++) {
    ActEllipse ellipse =
        act_kinematics_ellipse (mode, claim->about == ACT_ABOUT_SPEED ? ACT_MAX_AXES : 0);
    if (claim->about == ACT_ABOUT_SPEED)
      p += mode->p * mass_in_ring (&ellipse, &claim->range);
    else if (claim->about == ACT_ABOUT_POSITION)
      p += mode->p * mass_in_region (ellipse, claim->region);
    else
      p += mode->p * mass_at_distance (ellipse, &other, &claim->range);
  }
  return p;
}

double
act_claim_certainty (const ActClaim *claim, const ActRules *rules, const ActMap *map,
                     const ActSubject *const subjects[2])
{
  /* The weights of a mixture add up to 1 only to single precision. */
  const double negligible = 1e-6;
  double p;

  if (claim->about == ACT_ABOUT_SUM)
    p = of_sum (claim, rules, subjects);
  else if (claim->about < ACT_ABOUT_ACTIVITY)
    p = of_motion (claim, rules, subjects);
  else
    p = act_symbol_certainty (claim, map, subjects[claim->object]->reading,
                              rules->horizons[claim->outlook]);
  p = p < negligible ? 0 : p > 1 - negligible ? 1 : p;
  return claim->negated ? 1 - p : p;
}
