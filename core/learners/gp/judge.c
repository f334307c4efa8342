#include "core/learners/gp/judge.h"
#include "core/math/statistics.h"
#include <string.h>

enum {
  MEASURE_PATH,      /* strain on the activities, unless a route explains the track */
  MEASURE_ROUTE,     /* strain on the routes beyond that: a new sequence of known activities */
  MEASURE_DRIFT,     /* a slight but lasting offset, as in a lane next to a known one */
  MEASURE_BACKTRACK, /* ground lost along the line */
  MEASURE_SPEED,
  MEASURE_STOP,
};

/* Strains are sums along a track, and have long tails. Drift and haste are averages, and are raised
 * to powers that make theirs comparable: 1.5, and this. */
#define HASTE_POWER 1.6

/* What one step at three deviations from the line gives. */
#define TRIFLING_STRAIN 4

/* For each station of ground lost, beyond the little that a waiting car may roll back. */
#define BACKTRACK_COST 30
#define ROLLING_BACK 0.4

/* Ground gained makes up for this share of as much lost. */
#define DRAIN 0.025

/* The cosine with its line below which an object swerves, and so loses ground too. */
#define SIDEWAYS 0.5

/* How much of its haste a track renews with each piece of evidence. */
#define HASTE_RATE 0.25

/* An object may pass the end of its route within one step from this far back. */
#define END_STATIONS 4

/* It is one observation that does so, which counts for no more than three deviations. */
#define MAX_OVERRUN 9

/* Chance can leave this many tracks of a class out of a route's members, or too few to be seen. */
#define CHANCE_MISSING 8

/* A queue is longer on some days, so stops within this many stations count as being here. */
#define NEARBY_STATIONS 3

/* How far @position is past the end of @table, as a squared deviation. */
static double
overrun (const ActLine *table, double at, const double *position)
{
  double end = act_line_end (table);
  double beyond = MAX (act_line_project (table, position, at).at - end, 0) * table->spacing;
  double slack = act_line_nearest (table, end)[ACT_POSITION_VARIANCE] + pow (table->spacing / 4, 2);
  return MIN (beyond * beyond / slack, MAX_OVERRUN);
}

/* Noise averages out of a drift, so it counts for more than a single offset. Going on past the end
 * of a route is the same thing lengthwise. */
void
act_judge_drift (ActJudge *self, const ActBeam *routes, const ActNetwork *network,
                 const double *position, gboolean stepped)
{
  if (!stepped && !self->near_end)
    return;
  double sum = 0;
  self->near_end = FALSE;
  for (const ActHypothesis *guess = routes->items; guess < routes->items + routes->n; guess++) {
    const ActLine *table = act_network_lane (network, guess->lane)->table;
    gboolean near_end = guess->at > act_line_end (table) - END_STATIONS;
    sum +=
        guess->p
        * (4 * guess->drift * guess->drift + (near_end ? overrun (table, guess->at, position) : 0));
    self->near_end |= near_end;
  }
  self->surprise.of[MEASURE_DRIFT] = sum * sqrt (sum);
}

/* Strain builds up while every route that the object may be on is one that its class keeps off,
 * as a car does a cycle path. */
static double
trespass (const ActJudge *self, const ActStep *step, const ActBeam *routes, const ActAtlas *atlas)
{
  double missing = routes->n > 0 ? INFINITY : 0;
  for (guint i = 0; i < routes->n && missing > 0; i++)
    missing =
        fmin (missing, act_atlas_count_missing (atlas, routes->items[i].lane, step->class_name));
  return missing > CHANCE_MISSING ? self->trespass + step->weight * (missing - CHANCE_MISSING) : 0;
}

void
act_judge_step (ActJudge *self, const ActStep *step, const ActFooting *footing,
                const ActBeam *activities, const ActBeam *routes, const ActAtlas *atlas)
{
  if (footing->table && !isnan (footing->guess->paced)) {
    double deviation =
        sqrt (act_line_nearest (footing->table, footing->guess->at)[ACT_SPEED_VARIANCE]);
    self->haste += (footing->guess->paced / deviation - self->haste) * step->weight * HASTE_RATE;
  }
  gboolean opposed = !activities->fits && act_network_opposes (&atlas->activities, step);
  self->trespass = trespass (self, step, routes, atlas);
  self->opposed += (opposed - self->opposed) * MAX (step->weight, 0.5);

  double *of = self->surprise.of;
  of[MEASURE_PATH] = (MIN (activities->strain, routes->strain) + self->trespass) / TRIFLING_STRAIN;
  of[MEASURE_ROUTE] = MAX (routes->strain - activities->strain, 0) / TRIFLING_STRAIN;
  of[MEASURE_SPEED] = pow (fabs (self->haste), HASTE_POWER);
  of[MEASURE_STOP] = 0;

  ActReason *blame = self->surprise.blame;
  blame[MEASURE_PATH] = self->opposed > 0.4 ? ACT_REASON_WRONG_WAY : ACT_REASON_OFF_PATH;
  gboolean on_activities = activities->strain < routes->strain / 2;
  blame[MEASURE_ROUTE] = on_activities ? ACT_REASON_RARE_TRANSITION : blame[MEASURE_PATH];
  blame[MEASURE_DRIFT] =
      on_activities && of[MEASURE_ROUTE] > 1 ? ACT_REASON_RARE_TRANSITION : ACT_REASON_OFF_PATH;
  blame[MEASURE_SPEED] = ACT_REASON_SPEED;
  blame[MEASURE_STOP] = ACT_REASON_STOP;
}

/* A cumulative sum that grows while the object moves against its line or across it, and drains
 * slowly otherwise. One long step counts no more than two short ones, as it may be a single wild
 * observation. */
void
act_judge_backtracking (ActJudge *self, const ActFooting *footing, const double *position,
                        double jitter, gboolean under_way, gboolean waits)
{
  double shortest = MAX (footing->spacing / 4, jitter), heading[ACT_MAX_AXES];
  if (under_way && act_squared_distance (self->mark, position) < shortest * shortest)
    return;

  double middle[ACT_MAX_AXES], length = act_direction (self->mark, position, heading);
  act_blend (self->mark, position, 0.5, ACT_MAX_AXES, middle);
  memcpy (self->mark, position, sizeof self->mark);
  if (!under_way || !footing->table)
    return;

  double at = act_line_project (footing->table, middle, footing->guess->at).at;
  double along = act_dot (heading, act_line_nearest (footing->table, at) + ACT_HEADING);
  gboolean rocks = waits && length < 2 * jitter; /* which a step forwards undoes in full */
  double against = rocks ? -along : MAX ((SIDEWAYS - along) / (1 + SIDEWAYS), -DRAIN);
  self->lost = MAX (self->lost + MIN (length / footing->spacing, waits ? 0.25 : 0.5) * against, 0);
  self->surprise.of[MEASURE_BACKTRACK] = BACKTRACK_COST * MAX (self->lost - ROLLING_BACK, 0);
  if (against > 0)
    self->surprise.blame[MEASURE_BACKTRACK] =
        along < -SIDEWAYS ? ACT_REASON_WRONG_WAY : ACT_REASON_OFF_PATH;
}

void
act_judge_standing (ActJudge *self, const ActFooting *footing, double seconds, double crawl_seconds)
{
  double stops = 0, dwell = 0;
  if (seconds <= crawl_seconds)
    return;
  for (int i = -NEARBY_STATIONS; footing->table && i <= NEARBY_STATIONS; i++) {
    const double *row = act_line_nearest (footing->table, footing->guess->at + (double) i);
    stops += row[ACT_STOPS];
    dwell += row[ACT_DWELL];
  }
  self->surprise.of[MEASURE_STOP] = act_surprise_at_standing (seconds, crawl_seconds, stops, dwell);
}
