#include "core/learners/ahmm/training.h"
#include "core/learners/ahmm/cohorts.h"
#include "core/learners/ahmm/em.h"
#include "core/learners/ahmm/heritage.h"
#include "core/learners/ahmm/survey.h"
#include "core/math/statistics.h"
#include <math.h>

/* Strides across a usual track. Noise may lengthen them, as a standing object should take no steps,
 * but only so far. The longest track must fit an itinerary. */
#define STRIDES 32
#define FEWEST_STRIDES 20
#define MOST_STRIDES 128
#define JITTER 6.0

/* EM first holds each track to the top behaviour of its cohort, so that the behaviours take shape.
 * It then lets go of those that are not named, until a step gains less than so many nats. */
#define HELD_ITERATIONS 3
#define FREE_ITERATIONS 12
#define TOLERANCE 0.005

/* A large model gets only as many free iterations as this many cells times steps allow. */
#define BUDGET 3e8

/* The median over the remembered paths of @syllabus, and the largest value in @most. */
static double
usual (const ActSyllabus *syllabus, double (*measure) (const ActPath *), double *most)
{
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (double));
  *most = 0;
  for (guint c = 0; c < syllabus->cohorts->len; c++) {
    const GArray *members = g_array_index (syllabus->cohorts, ActCohort, c).members;
    for (guint m = 0; m < members->len; m++) {
      double value = measure (g_array_index (members, ActMember, m).path);
      g_array_append_val (values, value);
      *most = MAX (*most, value);
    }
  }
  return act_median ((double *) values->data, values->len);
}

static double
noise_of (const ActPath *path)
{
  return path->noise;
}

static double
period_of (const ActPath *path)
{
  return path->period;
}

static void
measure_scene (ActHierarchy *self, ActSyllabus *syllabus)
{
  const GArray *members = g_array_index (syllabus->cohorts, ActCohort, 0).members;
  const ActPath *first = g_array_index (members, ActMember, 0).path;
  double longest;
  self->map.axes = syllabus->axes = first->axes;
  self->map.noise = usual (syllabus, noise_of, &longest);
  self->map.period = usual (syllabus, period_of, &longest);

  double extent = usual (syllabus, act_path_extent, &longest);
  double stride = CLAMP (JITTER * self->map.noise, extent / STRIDES, extent / FEWEST_STRIDES);
  self->ruler.stride = MAX (stride, longest / MOST_STRIDES);
  memcpy (self->ruler.origin, first->samples[0].position, sizeof self->ruler.origin);
  syllabus->ruler = self->ruler;
}

/* Appends the sequence of each member to @held, and to @freed with only a named top observed. */
static void
walk_cohort (ActSyllabus *syllabus, const ActCohort *cohort, GArray *held, GArray *freed)
{
  for (guint m = 0; m < cohort->members->len; m++) {
    const ActMember *member = &g_array_index (cohort->members, ActMember, m);
    ActWalk walk = act_walk_path (&syllabus->ruler, member->path);
    walk.sequence.weight = member->weight;
    walk.sequence.top = cohort->top;
    g_array_append_val (held, walk.sequence);
    walk.sequence.top = member->path->route ? cohort->top : ACT_UNOBSERVED;
    g_array_append_val (freed, walk.sequence);
    g_array_append_val (syllabus->walks, walk);
  }
}

/* Returns: (transfer full) (element-type ActSeed): the states, as they start */
static GArray *
start_from_data (ActHierarchy *self, const ActSyllabus *syllabus)
{
  gsize mixtures = self->sizes.mixtures;
  GArray *seeds = act_seeds_sow (syllabus, self->sizes.states, &self->plan);
  act_plan_cut (&self->plan, self->sizes.activities);
  self->dbn = act_plan_build (&self->plan, syllabus->axes, &self->sizes);
  for (guint s = 0; s < seeds->len; s++)
    act_seed_fit (&g_array_index (seeds, ActSeed, s), syllabus,
                  self->dbn->components + s * mixtures, mixtures);
  act_dbn_prepare (self->dbn);
  return seeds;
}

static void
run_em (ActTraining *self, ActDbn *dbn, const ActSequence *held, const ActSequence *freed, guint n)
{
  double steps = 0, weighted_steps = 0, before = -INFINITY;
  for (guint i = 0; i < n; i++) {
    steps += freed[i].n;
    weighted_steps += freed[i].n * freed[i].weight;
  }
  guint total =
      HELD_ITERATIONS + (guint) CLAMP (BUDGET / (steps * dbn->n_cells), 1, FREE_ITERATIONS);
  for (guint i = 0; i < total && !g_atomic_int_get (&self->cancelled); i++) {
    self->report (self, (double) i / total);
    double now = act_em_iterate (dbn, i < HELD_ITERATIONS ? held : freed, n, &self->cancelled);
    if (i > HELD_ITERATIONS && now - before < TOLERANCE * weighted_steps)
      return;
    before = now;
  }
}

/* Shares the traffic among the top behaviours as EM has, which may have moved tracks between them.
 */
static void
reweigh (ActPlan *plan, const double *prior)
{
  g_autofree double *weights = g_new0 (double, plan->n_tops);
  double total = 0;
  for (guint w = 0; w < plan->n_itineraries; w++) {
    weights[plan->itineraries[w].top] += plan->itineraries[w].weight;
    total += plan->itineraries[w].weight;
  }
  for (ActTopItinerary *way = plan->itineraries; way < plan->itineraries + plan->n_itineraries;
       way++)
    way->weight *= total * prior[way->top] / weights[way->top];
}

static void
copy_zones (ActHierarchy *self, const ActGrouping *sample)
{
  ActMapZone *zones = ACT_HIERARCHY_NEW (self, ActMapZone, sample->n_zones);
  for (guint z = 0; z < sample->n_zones; z++)
    zones[z] = sample->zones[z];
  self->map.zones = zones;
  self->map.n_zones = sample->n_zones;
}

ActHierarchy *
act_training_run (ActTraining *self)
{
  g_autoptr (ActHierarchy) result = act_hierarchy_new ();
  g_autoptr (GArray) cohorts =
      act_cohorts_find (self->sample, self->sizes.behaviours, &result->plan.n_tops);
  if (cohorts->len == 0)
    return NULL;

  g_autoptr (GArray) walks = g_array_new (FALSE, FALSE, sizeof (ActWalk));
  g_autoptr (GArray) held = g_array_new (FALSE, FALSE, sizeof (ActSequence));
  g_autoptr (GArray) freed = g_array_new (FALSE, FALSE, sizeof (ActSequence));
  ActSyllabus syllabus = { .cohorts = cohorts, .walks = walks, .cancelled = &self->cancelled };
  g_array_set_clear_func (walks, (GDestroyNotify) act_walk_clear);
  result->sizes = self->sizes;
  measure_scene (result, &syllabus);
  for (guint c = 0; c < cohorts->len; c++)
    walk_cohort (&syllabus, &g_array_index (cohorts, ActCohort, c), held, freed);

  g_autoptr (GArray) seeds = start_from_data (result, &syllabus);
  run_em (self, result->dbn, (ActSequence *) held->data, (ActSequence *) freed->data, walks->len);
  act_survey (result, &syllabus, (ActSequence *) held->data, (ActSeed *) seeds->data);
  reweigh (&result->plan, result->dbn->p.prior);
  copy_zones (result, self->sample);
  act_heritage_trace (result, self->earlier, &syllabus, self->events);
  if (act_syllabus_is_dropped (&syllabus))
    return NULL;
  act_hierarchy_chart (result);
  return g_steal_pointer (&result);
}
