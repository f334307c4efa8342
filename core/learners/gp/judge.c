#include "core/learners/gp/judge.h"
#include <string.h>

enum {
  MEASURE_PATH,      /* strain on the activities, unless a route explains the track */
  MEASURE_ROUTE,     /* strain on the routes, which a new sequence of known activities has too */
  MEASURE_DRIFT,     /* a slight but lasting offset, as in a lane next to a known one */
  MEASURE_BACKTRACK, /* ground lost along the line */
  MEASURE_SPEED,
  MEASURE_STOP,
};

/* How much of its haste a track renews with each piece of evidence. */
#define HASTE_RATE 0.25

/* A queue is longer on some days, so stops within this many stations count as being here. */
#define QUEUE_STATIONS 3

/* Noise averages out of a drift, so it counts for more than a single offset. Going on past the end
 * of a route is the same thing lengthwise. Both are squared deviations. */
static double
measure_drift (const ActBeam *routes, const ActNetwork *network)
{
  double sum = 0;
  for (const ActHypothesis *guess = routes->items; guess < routes->items + routes->n; guess++) {
    const ActLine *table = act_network_lane (network, guess->lane)->table;
    double beyond = MAX (guess->at - act_line_end (table), 0) * table->spacing;
    double slack =
        act_line_nearest (table, guess->at)[ACT_POSITION_VARIANCE] + pow (table->spacing / 2, 2);
    sum += guess->p * (4 * guess->drift * guess->drift + 2 * MIN (beyond * beyond / slack, 16));
  }
  return sum;
}

void
act_judge_step (ActJudge *self, const ActStep *step, const ActFooting *footing,
                const ActBeam *activities, const ActBeam *routes, const ActNetwork *network)
{
  if (footing->table && !isnan (footing->guess->paced)) {
    double deviation =
        sqrt (act_line_nearest (footing->table, footing->guess->at)[ACT_SPEED_VARIANCE]);
    self->haste += (footing->guess->paced / deviation - self->haste) * step->weight * HASTE_RATE;
  }
  self->opposed += (activities->opposed - self->opposed) * MAX (step->weight, 0.5);

  double *of = self->surprise.of;
  of[MEASURE_PATH] = MIN (activities->strain, routes->strain);
  of[MEASURE_ROUTE] = routes->strain;
  of[MEASURE_DRIFT] = measure_drift (routes, network);
  of[MEASURE_SPEED] = pow (fabs (self->haste), 1.5);
  of[MEASURE_STOP] = 0;

  ActReason *blame = self->surprise.blame;
  blame[MEASURE_PATH] = self->opposed > 0.4 ? ACT_REASON_WRONG_WAY : ACT_REASON_OFF_PATH;
  gboolean on_activities = activities->strain < routes->strain / 2;
  blame[MEASURE_ROUTE] = on_activities ? ACT_REASON_RARE_TRANSITION : blame[MEASURE_PATH];
  blame[MEASURE_DRIFT] = on_activities ? ACT_REASON_RARE_TRANSITION : ACT_REASON_OFF_PATH;
  blame[MEASURE_SPEED] = ACT_REASON_SPEED;
  blame[MEASURE_STOP] = ACT_REASON_STOP;
}

/* A cumulative sum that grows while the object heads more than 60 degrees off the line's direction,
 * where the squared distance between the two unit vectors is 1, and drains slowly otherwise. */
void
act_judge_backtracking (ActJudge *self, const ActFooting *footing, const double *position,
                        double jitter, gboolean under_way)
{
  double shortest = MAX (footing->spacing / 4, jitter), heading[ACT_MAX_AXES];
  if (under_way && act_distance2 (self->mark, position) < shortest * shortest)
    return;

  double middle[ACT_MAX_AXES], length = act_direction (self->mark, position, heading);
  act_blend (self->mark, position, 0.5, ACT_MAX_AXES, middle);
  memcpy (self->mark, position, sizeof self->mark);
  if (!under_way || !footing->table)
    return;

  double at = act_line_project (footing->table, middle, footing->guess->at).at;
  double turned = act_distance2 (heading, act_line_nearest (footing->table, at) + ACT_HEADING);
  double *sum = &self->surprise.of[MEASURE_BACKTRACK];
  *sum = MAX (*sum + MIN (length / footing->spacing, 0.5) * MAX (4 * (turned - 1), -0.5), 0);
  if (turned > 1)
    self->surprise.blame[MEASURE_BACKTRACK] =
        turned > 3 ? ACT_REASON_WRONG_WAY : ACT_REASON_OFF_PATH;
}

/* Minus the log probability of standing this long here. The share of tracks that stop here wait an
 * exponential time; the rest are held up briefly if at all. */
void
act_judge_standing (ActJudge *self, const ActFooting *footing, double seconds, double crawl_seconds)
{
  double stood = seconds - crawl_seconds, stops = 0, dwell = 0;
  if (!(stood > 0))
    return;
  for (int i = -QUEUE_STATIONS; footing->table && i <= QUEUE_STATIONS; i++) {
    const double *row = act_line_nearest (footing->table, footing->guess->at + (double) i);
    stops += row[ACT_STOPS];
    dwell += row[ACT_DWELL];
  }

  double share = MIN (stops, 0.99), waiting = dwell > 0 ? share * exp (-stood * share / dwell) : 0;
  double held_up = (1 - share) * exp (-MIN (3 * (sqrt (seconds / crawl_seconds) - 1), 600));
  self->surprise.of[MEASURE_STOP] = -log (waiting + held_up);
}
