#include "core/learners/ahmm/survey.h"
#include "core/learners/ahmm/cohorts.h"
#include "core/math/gaussian.h"
#include "core/math/linear.h"
#include "core/math/statistics.h"
#include "core/track/vector.h"

/* Where tracks begin and end keeps this variance, in square strides, over their number. */
#define GATE_DOUBT 8.0

/* A seed counts this much beside the steps taken in its state, and a cut end beside a true one. */
#define SEED_SHARE 0.01

/* Speeds may differ by a tenth more than the few in a sample show. */
#define USUAL_DEVIATION 0.1

typedef struct {
  ActScatter scatter;
  ActPoint heading;
  ActMoments log_seconds;
  double visits, stops, dwell;
} Tally;

static double
usual_seconds (const ActWalk *walk)
{
  guint n = walk->sequence.n - 1;
  g_autofree double *seconds = g_new (double, n);
  for (guint t = 0; t < n; t++)
    seconds[t] = act_walk_step (walk, t + 1)->seconds;
  return act_median (seconds, n);
}

/* A step that is a crawl beside the track's @usual one counts as that and a stop. */
static void
tally_step (Tally *tally, const ActWalker *step, double usual, double weight)
{
  act_scatter_add (&tally->scatter, step->step.position, weight);
  if (step->steps == 1)
    return;
  gboolean stood = step->seconds > ACT_CRAWL * usual;
  act_add_scaled (ACT_MAX_AXES, weight, step->heading, tally->heading);
  tally->log_seconds = act_moments_combine (
      tally->log_seconds, (ActMoments){ weight, log (stood ? usual : step->seconds) });
  tally->stops += stood ? weight : 0;
  tally->dwell += stood ? weight * (step->seconds - usual) : 0;
}

static void
tally_walk (Tally *tallies, guint n_states, const ActTrellis *trellis, const ActWalk *walk,
            double usual)
{
  for (guint s = 0; s < n_states; s++) {
    double steps = 0;
    for (guint t = 0; t < walk->sequence.n; t++) {
      double p = act_trellis_states (trellis, t)[s];
      if (p < FLT_EPSILON)
        continue;
      p *= 1 - ACT_BACKGROUND / act_trellis_emissions (trellis, t)[s];
      tally_step (&tallies[s], act_walk_step (walk, t), usual, p * walk->sequence.weight);
      steps += p;
    }
    tallies[s].visits += MIN (steps, 1) * walk->sequence.weight;
  }
}

/* @scene is the mean logarithm of a stride's seconds over all tracks. */
static ActSite
describe (Tally tally, const ActSeed *seed, double scene, guint axes)
{
  ActSite site = { 0 };
  act_scatter_merge (&tally.scatter, &seed->scatter, SEED_SHARE);
  act_add_scaled (ACT_MAX_AXES, SEED_SHARE * seed->scatter.weight, seed->heading, tally.heading);
  act_scatter_mean (&tally.scatter, site.centre);
  act_direction ((ActPoint){ 0 }, tally.heading, site.heading);

  /* An even spread over a length L has the variance L^2 / 12. */
  site.length = MAX (sqrt (12 * act_scatter_along (&tally.scatter, site.heading)), 1);
  site.width = sqrt (act_scatter_across (&tally.scatter, site.heading, axes));
  ActMoments timing = tally.log_seconds;
  site.log_seconds = timing.weight > 0 ? timing.mean : scene;
  site.deviation = hypot (sqrt (timing.variance), USUAL_DEVIATION);
  site.stops = tally.visits > 0 ? MIN (tally.stops / tally.visits, 1) : 0;
  site.dwell = tally.visits > 0 ? tally.dwell / tally.visits : 0;
  return site;
}

static void
fit_gates (ActGates gates, const ActSyllabus *syllabus, const GArray *members)
{
  for (guint end = 0; end < 2; end++) {
    ActScatter scatter = { 0 };
    for (guint m = 0; m < members->len; m++) {
      const ActMember *member = &g_array_index (members, ActMember, m);
      ActPoint point;
      gboolean whole = act_ruler_measure_end (&syllabus->ruler, member->path, end, point);
      act_scatter_add (&scatter, point, member->weight * (whole ? 1 : SEED_SHARE));
    }
    gates[end].least = GATE_DOUBT / members->len;
    act_component_fit (&gates[end], &scatter, syllabus->axes);
  }
}

void
act_survey (ActHierarchy *self, const ActSyllabus *syllabus, const ActSequence *sequences,
            const ActSeed *seeds)
{
  guint n_states = self->plan.n_states;
  g_autoptr (ActTrellis) trellis = act_trellis_new (self->dbn);
  g_autofree Tally *tallies = g_new0 (Tally, n_states);
  ActMoments scene = { 0 };
  for (guint i = 0; i < syllabus->walks->len && !act_syllabus_is_dropped (syllabus); i++) {
    const ActWalk *walk = &g_array_index (syllabus->walks, ActWalk, i);
    if (walk->sequence.n < 2)
      continue;
    double usual = usual_seconds (walk);
    act_trellis_smooth (trellis, &sequences[i], NULL, NULL);
    tally_walk (tallies, n_states, trellis, walk, usual);
    scene = act_moments_combine (scene, (ActMoments){ walk->sequence.weight, log (usual) });
  }
  self->gates = ACT_HIERARCHY_NEW (self, ActGates, syllabus->cohorts->len);
  for (guint c = 0; c < syllabus->cohorts->len; c++)
    fit_gates (self->gates[c], syllabus, g_array_index (syllabus->cohorts, ActCohort, c).members);
  self->sites = ACT_HIERARCHY_NEW (self, ActSite, n_states);
  for (guint s = 0; s < n_states; s++)
    self->sites[s] = describe (tallies[s], &seeds[s], scene.mean, syllabus->axes);
}
