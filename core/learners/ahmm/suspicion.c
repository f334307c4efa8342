#include "core/learners/ahmm/suspicion.h"
#include "core/math/statistics.h"
#include "core/track/vector.h"

enum {
  MEASURE_PLACE,    /* the distance from every state that goes this way */
  MEASURE_SEQUENCE, /* by how much the filter did worse than the best of those */
  MEASURE_SPEED,
  MEASURE_STOP,
};

/* How much of a measure, and of the pace, each step renews. */
#define RENEWAL 0.2
#define PACE_RENEWAL 0.5

/* A state goes an object's way if the cosine between their headings is above this. */
#define ALONG 0.5

/* Within this squared distance, three deviations, a state explains a step. */
#define FITS 9.0

/* The filter is at a loss if it does this many nats worse than such a state. */
#define AT_A_LOSS 7.0

/* A track may be picked up anywhere. The filter has this many steps to find it. */
#define FINDING_STEPS 2

/* This many crawls in a row are no stop but a low speed, if under this share of tracks stop here.
 */
#define LONG_CRAWL 3
#define SELDOM 0.01

/* A queue is longer on some days, so stops within this many states count as being here. */
#define QUEUE_STATES 2

/* The state that suits a step best, of those that go one way. */
typedef struct {
  double emission, misfit;
} Fit;

static void
find_fits (const ActHierarchy *hierarchy, const ActWalker *walker, const double *emissions,
           Fit *along, Fit *against)
{
  *along = *against = (Fit){ ACT_BACKGROUND, -2 * log (ACT_BACKGROUND) };
  for (guint s = 0; s < hierarchy->plan.n_states; s++) {
    if (emissions[s] < 2 * ACT_BACKGROUND)
      continue;
    double cosine = walker->steps > 1 ? act_dot (walker->heading, hierarchy->sites[s].heading) : 1;
    double misfit = act_hierarchy_misfit (hierarchy, s, emissions[s]);
    Fit *fit = cosine > 0 ? along : against;
    if (fabs (cosine) > ALONG && misfit < fit->misfit)
      *fit = (Fit){ emissions[s], misfit };
  }
}

static void
judge_speed (ActSuspicion *self, const ActSite *site, const ActWalker *walker)
{
  double ratio = site->log_seconds - log (walker->seconds);
  if (walker->steps == 1)
    return;
  self->crawls = ratio - self->pace < -log (ACT_CRAWL) ? self->crawls + 1 : 0;
  if (self->crawls > 0 && (self->crawls < LONG_CRAWL || site->stops > SELDOM))
    return;
  self->pace += (ratio - self->pace) * (walker->steps == 2 ? 1 : PACE_RENEWAL);
  self->haste += (ratio / site->deviation - self->haste) * RENEWAL;
  self->surprise.of[MEASURE_SPEED] = self->haste * self->haste;
}

gboolean
act_suspicion_step (ActSuspicion *self, const ActHierarchy *hierarchy, const ActWalker *walker,
                    const double *emissions, double likelihood, guint state)
{
  Fit along, against;
  find_fits (hierarchy, walker, emissions, &along, &against);
  gboolean fits = along.misfit < FITS;
  double loss = walker->steps > FINDING_STEPS ? MAX (log (along.emission / likelihood), 0) : 0;
  double *of = self->surprise.of;
  of[MEASURE_PLACE] += (along.misfit - of[MEASURE_PLACE]) * RENEWAL;
  of[MEASURE_SEQUENCE] += (2 * loss - of[MEASURE_SEQUENCE]) * RENEWAL;
  self->opposed += ((!fits && against.misfit < FITS) - self->opposed) * PACE_RENEWAL;
  if (fits)
    judge_speed (self, &hierarchy->sites[state], walker);

  ActReason *blame = self->surprise.blame;
  blame[MEASURE_PLACE] = self->opposed > 1.0 / 3 ? ACT_REASON_WRONG_WAY : ACT_REASON_OFF_PATH;
  blame[MEASURE_SEQUENCE] = fits ? ACT_REASON_RARE_TRANSITION : blame[MEASURE_PLACE];
  blame[MEASURE_SPEED] = ACT_REASON_SPEED;
  blame[MEASURE_STOP] = ACT_REASON_STOP;
  return fits && loss > AT_A_LOSS;
}

void
act_suspicion_wait (ActSuspicion *self, const ActHierarchy *hierarchy, guint state, double seconds)
{
  const ActSite *sites = hierarchy->sites;
  double crawl = ACT_CRAWL * exp (sites[state].log_seconds), stops = 0, dwell = 0;
  guint last = MIN (state + QUEUE_STATES, hierarchy->plan.n_states - 1);
  for (guint s = MAX (state, QUEUE_STATES) - QUEUE_STATES; s <= last; s++) {
    stops += sites[s].stops;
    dwell += sites[s].dwell;
  }
  self->surprise.of[MEASURE_STOP] = act_surprise_at_standing (seconds, crawl, stops, dwell);
}
