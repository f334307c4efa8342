#include "core/learners/ahmm/pursuit.h"
#include "core/learners/ahmm/suspicion.h"
#include "core/track/vector.h"

/* A cell less likely than this is not worth reporting. */
#define FAINT 1e-4

/* After this many steps at a loss the filter starts afresh. The object has turned round, begun
 * another lap, or joined a route that its top behaviour does not allow. */
#define PATIENCE 3

struct _ActFollower {
  ActWalker walker;
  ActSuspicion suspicion;
  guint lost;                 /* steps in a row */
  guint state;                /* the likeliest */
  ActRecognition recognition; /* at the latest step */
  double belief[];
};

ActFollower *
act_pursuit_new (const ActHierarchy *hierarchy)
{
  gsize n_cells = hierarchy->dbn ? hierarchy->dbn->n_cells : 0;
  ActFollower *self = g_malloc0 (sizeof *self + n_cells * sizeof (double));
  self->recognition = (ActRecognition){ .unknown = 1, .pace = 1 };
  return self;
}

/* Where @point lies in @state: 0 at its near edge and 1 at its far one. */
static double
share_of_state (const ActHierarchy *hierarchy, guint state, const ActPoint point)
{
  const ActSite *site = &hierarchy->sites[state];
  ActPoint offset;
  act_subtract (point, site->centre, offset);
  return 0.5 + act_dot (offset, site->heading) / site->length;
}

static void
add_cell (const ActHierarchy *hierarchy, guint cell, double p, const ActPoint point,
          ActRecognition *recognition, ActRanking *places)
{
  const ActDbn *dbn = hierarchy->dbn;
  guint state = dbn->state_of[cell], activity = act_hierarchy_activity (hierarchy, cell);
  const guint *first = hierarchy->plan.first_state + activity;
  double within = share_of_state (hierarchy, state, point);
  double progress = ((double) state - first[0] + within) / (first[1] - first[0]);
  const ActStation *station = &hierarchy->stations[dbn->pair_of[cell]];

  recognition->unknown = (float) MAX (recognition->unknown - p, 0);
  act_ranking_add (&recognition->routes, hierarchy->routes[dbn->cells[cell].top].id, p, 0);
  act_ranking_add (&recognition->activities, hierarchy->activities[activity].id, p,
                   CLAMP (progress, 0, 1));
  if (station->itinerary < hierarchy->plan.n_itineraries)
    act_ranking_add (places, station->itinerary, p, 2 * (station->index + within));
}

/* The probability of the likeliest activity's neighbours, doubled so that an even split gives 1. */
static double
between (const ActMap *map, const ActRanking *activities)
{
  double p = 0;
  for (guint i = 1; i < activities->n; i++) {
    const ActOdds *a = &activities->items[0], *b = &activities->items[i];
    const ActOdds *from = a->value > b->value ? a : b, *to = from == a ? b : a;
    guint n, index = act_map_find_activity (map, to->id);
    const ActMapTransition *out =
        act_map_transitions_from (map, act_map_find_activity (map, from->id), &n);
    for (guint t = 0; t < n; t++)
      p += out[t].to == index ? 2 * b->p : 0;
  }
  return MIN (p, 1);
}

/* What @belief says about the latest step of @walker. */
static ActRecognition
describe (const ActHierarchy *hierarchy, const double *belief, const double *emissions,
          const ActWalker *walker)
{
  ActRecognition recognition = { .unknown = 1 };
  ActRanking places = { 0 };
  for (guint j = 0; j < hierarchy->dbn->n_cells; j++) {
    if (belief[j] < FAINT)
      continue;
    guint state = hierarchy->dbn->state_of[j];
    double p =
        belief[j] * act_hierarchy_explains (hierarchy, state, emissions[state], walker->heading);
    if (p >= FAINT)
      add_cell (hierarchy, j, p, walker->step.position, &recognition, &places);
  }
  recognition.transition = (float) between (&hierarchy->map, &recognition.activities);
  recognition.n_places = MIN (places.n, ACT_MAX_PLACES);
  for (guint i = 0; i < recognition.n_places; i++)
    recognition.places[i] =
        (ActPlace){ places.items[i].id, places.items[i].value, places.items[i].p };
  return recognition;
}

static void
take_step (ActFollower *self, const ActHierarchy *hierarchy)
{
  const ActDbn *dbn = hierarchy->dbn;
  g_autoptr (ActTrellis) trellis = act_trellis_new (dbn);
  gboolean first = self->walker.steps == 1 || self->lost == PATIENCE;
  double likelihood = act_trellis_filter (trellis, self->belief, first, self->walker.step.position);
  const double *emissions = act_trellis_emissions (trellis, 0);

  guint best = 0;
  for (guint j = 1; j < dbn->n_cells; j++)
    best = self->belief[j] > self->belief[best] ? j : best;
  self->state = dbn->state_of[best];
  gboolean at_a_loss = act_suspicion_step (&self->suspicion, hierarchy, &self->walker, emissions,
                                           likelihood, self->state);
  self->lost = at_a_loss && !first ? self->lost + 1 : 0;
  self->recognition = describe (hierarchy, self->belief, emissions, &self->walker);
}

static void
walk_to (ActFollower *self, const ActHierarchy *hierarchy, const ActSample *sample)
{
  for (guint n = 1; act_walker_step (&self->walker, &hierarchy->ruler, sample); n++) {
    take_step (self, hierarchy);
    if (n == ACT_MAX_STEPS)
      self->walker.steps = 0; /* too far to walk: the next step is a first one, at the sample */
  }
  double waited = sample->t - self->walker.step.t;
  double usual = exp (hierarchy->sites[self->state].log_seconds);
  act_suspicion_wait (&self->suspicion, hierarchy, self->state, waited);
  /* A step that is overdue says that the object has slowed down. */
  self->recognition.pace = (float) fmin (exp (self->suspicion.pace), usual / waited);
}

/* The recognition of the latest step, with its places moved on by the part of a stride since. */
static ActRecognition
catch_up (const ActFollower *self, const ActHierarchy *hierarchy)
{
  ActRecognition recognition = self->recognition;
  if (recognition.n_places == 0)
    return recognition;
  double gone = share_of_state (hierarchy, self->state, self->walker.passed.position)
                - share_of_state (hierarchy, self->state, self->walker.step.position);
  for (guint i = 0; i < recognition.n_places; i++)
    recognition.places[i].at += (float) (2 * gone);
  return recognition;
}

void
act_pursuit_observe (ActFollower *self, const ActHierarchy *hierarchy, const ActSample *sample,
                     ActRecognition *recognition, ActSurprise *surprise)
{
  if (hierarchy->dbn)
    walk_to (self, hierarchy, sample);
  *surprise = self->suspicion.surprise;
  if (recognition)
    *recognition = catch_up (self, hierarchy);
}

void
act_pursuit_smooth (const ActFollower *self, const ActHierarchy *hierarchy,
                    const ActSighting *later, guint n, ActRecognition *recognition)
{
  if (self->walker.steps == 0 || n == 0)
    return;
  g_autofree ActSample *samples = g_new (ActSample, n);
  for (guint i = 0; i < n; i++)
    samples[i] = *later[i].sample;

  g_auto (ActWalk) walk = act_walk_samples (&hierarchy->ruler, self->walker, samples, n);
  g_autoptr (ActTrellis) trellis = act_trellis_new (hierarchy->dbn);
  act_trellis_smooth (trellis, &walk.sequence, self->belief, NULL);
  ActRecognition smoothed = describe (hierarchy, act_trellis_cells (trellis, 0),
                                      act_trellis_emissions (trellis, 0), &self->walker);
  recognition->activities = smoothed.activities;
  recognition->routes = smoothed.routes;
  recognition->unknown = smoothed.unknown;
}
