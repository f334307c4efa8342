#include "core/learners/ahmm/verdict.h"
#include <math.h>

/* The network takes steps as independent, but a track keeps its offset for many. Beside the two
 * ends of a track, each step counts as this much of an observation. */
#define TRUST 0.2

/* Tracks are lost and found on the way, so ends follow Student's t with these degrees of freedom.
 */
#define FREEDOM 8.0

/* An end is at a gate within this squared distance: four deviations. */
#define AT_GATE 16.0

/* Means over the steps of a track. */
typedef struct {
  double explained, misfit;
} Quality;

/* Adds to @steps how many of @walk were taken in each top behaviour. */
static Quality
smooth_walk (const ActHierarchy *hierarchy, const ActWalk *walk, double *steps)
{
  const ActDbn *dbn = hierarchy->dbn;
  g_autoptr (ActTrellis) trellis = act_trellis_new (dbn);
  Quality quality = { 0 };
  act_trellis_smooth (trellis, &walk->sequence, NULL, NULL);
  for (guint t = 0; t < walk->sequence.n; t++) {
    const double *cells = act_trellis_cells (trellis, t), *states = act_trellis_states (trellis, t);
    for (guint j = 0; j < dbn->n_cells; j++)
      steps[dbn->cells[j].top] += cells[j];
    for (guint s = 0; s < dbn->shape.n_states; s++) {
      if (states[s] < FLT_EPSILON)
        continue;
      double p = states[s] / walk->sequence.n, emission = act_trellis_emissions (trellis, t)[s];
      quality.explained +=
          p * act_hierarchy_explains (hierarchy, s, emission, act_walk_step (walk, t)->heading);
      quality.misfit += p * act_hierarchy_misfit (hierarchy, s, emission);
    }
  }
  return quality;
}

/* Returns: the likelihood of the ends of @path at @gates. Clears @connects unless it is at both. */
static double
fit_ends (const ActHierarchy *hierarchy, const ActGates gates, const ActPath *path,
          gboolean *connects)
{
  double likelihood = 1;
  for (guint end = 0; end < 2; end++) {
    ActPoint point;
    gboolean whole = act_ruler_measure_end (&hierarchy->ruler, path, end, point);
    double distance = act_component_distance (&gates[end], point);
    double peak = act_component_peak (&gates[end], hierarchy->map.axes);
    likelihood *=
        whole ? peak * pow (1 + distance / FREEDOM, -(FREEDOM + hierarchy->map.axes) / 2) : 1;
    *connects &= whole && distance < AT_GATE;
  }
  return likelihood;
}

ActTrackVerdict
act_verdict_reach (const ActHierarchy *hierarchy, const ActPath *path)
{
  ActTrackVerdict verdict = { 0 };
  if (!hierarchy->dbn)
    return verdict;
  g_auto (ActWalk) walk = act_walk_shape (&hierarchy->ruler, path);
  if (walk.sequence.n < 2)
    return verdict;

  g_autofree double *steps = g_new0 (double, hierarchy->plan.n_tops);
  Quality quality = smooth_walk (hierarchy, &walk, steps);
  /* A track that strays from even its best route has a wider spread than the states, and its steps
   * say that much less. The expected misfit is the number of axes. */
  double trust = TRUST / MAX (quality.misfit / hierarchy->map.axes, 1), most = 0;
  for (guint w = 0; w < hierarchy->plan.n_itineraries; w++) {
    const ActTopItinerary *way = &hierarchy->plan.itineraries[w];
    gboolean connects = TRUE;
    double odds = way->weight * pow (steps[way->top] / hierarchy->dbn->p.prior[way->top], trust)
                  * fit_ends (hierarchy, hierarchy->gates[w], path, &connects);
    if (odds > most)
      verdict = (ActTrackVerdict){ way, quality.explained >= 0.5, connects };
    most = MAX (odds, most);
  }
  return verdict;
}
