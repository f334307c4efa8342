/* Over a gap of T seconds, with a and b the lines before and after it, two things should be small:
 *
 *   turn = v_b - v_a                 of variance V_a + V_b + Q, where Q is what objects do in T
 *   miss = p_b - p_a - T v           where v is the two velocities' mean, weighted by precision
 *
 * Both are taken as Student's t, as real trackers slip, and the better of a steady and an agile
 * object counts. The alternative is that objects appear at the scene's rate, where they usually do,
 * with any of its velocities. */
#include "core/repair/match.h"
#include "core/track/vector.h"

#define DEGREES_OF_FREEDOM 4.0

/* A steady tail scatters by at most this many variances of the noise. */
#define STEADY 1.4
#define LONGEST_TAIL 64

/* However steady a scene has been, speed may change by this share, and a path bend by this. */
#define LEAST_TURN 0.1
#define LEAST_BEND 0.03

/* An object that is found again is placed differently by this share of a step, and of its box. */
#define SLIP 0.25
#define BOX_SLIP 0.1

/* When in the gap the velocity changed is unknown, which is worth this share of its square. */
#define TIMING 0.5

/* A fast object manoeuvres harder than the mean, by up to this factor in variance. */
#define MOST_HASTE 4

/* Given time, a manoeuvre explains anything. Past this many seconds or steps, it is unlikely. */
#define USUAL_GAP 2.5
#define USUAL_GAP_STEPS 5

/* A scene is at least this many deviations of the noise wide, even if all it has shown stands. */
#define LEAST_ROOM 10

/* No match misses by more deviations than this. */
#define GATE 4.5

/* The cosine of the sharpest turn. Past it, one object has left where another comes in. */
#define SHARPEST (-0.2)

/* Below this share of the usual speed, a heading means nothing. */
#define CREEPING 0.25

/* Bounds on what a place may say. Breaks that were missed look like entries, and must not make sure
 * that all later ones are missed too. */
#define LEAST_CROWDING 0.25
#define MOST_CROWDING 5.0

/* The longer an object has been steady, the better its velocity is known. */
static ActTrend
fit_long_tail (const ActHistory *history)
{
  const ActSample *end = act_history_get_samples (history) + history->n;
  ActTrend tail = act_fit_tail (history);

  for (guint n = 2 * tail.n; n <= MIN (history->n, LONGEST_TAIL); n *= 2) {
    ActTrend longer = act_trend_fit (end - n, n);
    if (act_trend_scatter (&longer) > STEADY * history->noise * history->noise)
      break;
    tail = longer;
  }
  return tail;
}

ActSide
act_side_of_object (ActObject *object)
{
  const ActHistory *history = &object->history;

  if (object->tail.n == 0)
    object->tail = fit_long_tail (history);
  return (ActSide){ object->tail,   object->track,
                    object->source, act_history_get_samples (history)[history->n - 1].t,
                    history->noise, history->period };
}

ActSide
act_side_of_newcomer (const ActFragment *fragment)
{
  const ActPath *path = fragment->newcomer.path;

  return (ActSide){ act_trend_fit (path->samples, path->n),
                    fragment->track,
                    fragment->track->source,
                    path->samples[0].t,
                    path->noise,
                    path->period };
}

double
act_match_get_radius (const ActStage *stage, const ActObject *object, double seconds)
{
  double speed = sqrt (MAX (act_squared_length (object->velocity), stage->habits.speed.mean));
  double discord = stage->sources.other ? act_habits_get_discord (&stage->habits, speed) : 0;

  if (stage->habits.speed.count == 0)
    return INFINITY;
  return 1.5 * speed * (seconds + object->history.period)
         + GATE * (2 * object->history.noise + BOX_SLIP * object->size + discord);
}

/* One side at the time of the comparison. */
typedef struct {
  double position[ACT_MAX_AXES];
  const double *velocity;
  double pp, vv;
  double speed; /* squared, less what noise would give */
  double lag;   /* seconds from the middle of its samples */
} End;

static End
find_end (const ActStage *stage, const ActSide *side, double t)
{
  const ActTrend *line = &side->line;
  End end = { .velocity = line->velocity, .lag = fabs (t - line->centre.t) };

  act_trend_position_at (line, t, end.position);
  end.vv = line->n > 1 ? act_velocity_variance (line, side->noise) : stage->habits.speed.mean;
  end.pp = MAX (side->noise * side->noise, act_trend_scatter (line)) / line->n
           + end.lag * end.lag * end.vv;
  end.speed = MAX (act_squared_length (line->velocity) - 2 * GATE * end.vv, 0);
  return end;
}

/* The logarithm of the density of a miss in the plane, over that of a spread of @variance. */
static double
weigh (double squared_miss, double own_variance, double variance)
{
  return log (variance / own_variance)
         - (DEGREES_OF_FREEDOM / 2 + 1)
               * log1p (squared_miss / (own_variance * DEGREES_OF_FREEDOM));
}

/* How many objects appear in @seconds. Those in view are half way through their time there. */
static double
count_arrivals (const ActStage *stage, double seconds)
{
  return stage->objects->len * seconds / (2 * stage->habits.age.mean + seconds);
}

static double
measure_spread (const ActHabits *habits, double variance)
{
  return sqrt ((habits->spread[0].mean + variance) * (habits->spread[1].mean + variance));
}

static gboolean
turns_back (const ActHabits *habits, const End *a, const End *b)
{
  return MIN (a->speed, b->speed) > CREEPING * CREEPING * habits->speed.mean
         && act_dot (a->velocity, b->velocity) < SHARPEST * sqrt (a->speed * b->speed);
}

/* The two sides, and what lies between them. */
typedef struct {
  End a, b;
  double gap;   /* seconds */
  double span;  /* seconds between the middles of their samples */
  double speed; /* squared; of the faster */
  double slip;  /* variance of the miss that is not due to motion */
  double room;  /* the least variance of a scene on each axis */
} Bridge;

/* @agility: the variance that the velocity gains in a second, on each axis */
static ActMatch
cross (const ActHabits *habits, const Bridge *bridge, double agility)
{
  const End *a = &bridge->a, *b = &bridge->b;
  double change = agility * bridge->span + LEAST_TURN * LEAST_TURN * bridge->speed + G_MINDOUBLE;
  double turn = act_squared_distance (a->velocity, b->velocity), vv = a->vv + b->vv + change;
  double share = (a->vv + change / 2) / vv, gap = bridge->gap, expected[ACT_MAX_AXES];

  act_blend (a->velocity, b->velocity, share, ACT_MAX_AXES, expected);
  for (guint k = 0; k < ACT_MAX_AXES; k++)
    expected[k] = a->position[k] + gap * expected[k];

  double miss = act_squared_distance (expected, b->position);
  double drift = pow (1 - share, 2) * a->vv + share * share * b->vv + pow (share - 0.5, 2) * change;
  double variance = a->pp + b->pp + bridge->slip + gap * gap * drift;
  if (agility > 0)
    variance += (gap * gap + a->lag * a->lag + b->lag * b->lag) * (change + TIMING * turn) / 12;
  if (miss > GATE * GATE * variance)
    return (ActMatch){ .odds = -INFINITY };
  return (ActMatch){ weigh (miss, variance, measure_spread (habits, variance + bridge->room))
                         + weigh (turn, vv, MAX (bridge->speed, habits->speed.mean) + vv),
                     miss };
}

static Bridge
build_bridge (const ActStage *stage, const ActSide *object, const ActSide *newcomer, double size)
{
  double later = (double) (newcomer->track->start - object->track->start) / ACT_SECOND;
  double gap = later + newcomer->edge - object->edge, overlap = MAX (-gap, 0);
  double step = MAX (object->step, newcomer->step);
  Bridge self = { find_end (stage, object, object->edge - overlap / 2),
                  find_end (stage, newcomer, newcomer->edge + overlap / 2), gap + overlap };

  self.room = pow (LEAST_ROOM * MAX (object->noise, BOX_SLIP * size), 2);
  self.span = self.gap + self.a.lag + self.b.lag;
  self.speed = MAX (self.a.speed, self.b.speed);
  self.slip = self.speed * (pow (SLIP * step, 2) + pow (LEAST_BEND * self.gap, 2))
              + pow (BOX_SLIP * size, 2);
  if (object->source != newcomer->source)
    self.slip += pow (act_habits_get_discord (&stage->habits, sqrt (self.speed)), 2);
  return self;
}

/* Objects come into a second camera's view as a matter of course, and always at its edge. */
static double
find_prior (const ActHabits *habits, const ActSide *object, const ActSide *newcomer,
            const double *position)
{
  if (object->source != newcomer->source)
    return 1;

  double crowding = act_habits_get_crowding (habits, position);
  return act_habits_get_break_odds (habits) / CLAMP (crowding, LEAST_CROWDING, MOST_CROWDING);
}

ActMatch
act_match (const ActStage *stage, const ActSide *object, const ActSide *newcomer, double size)
{
  const ActHabits *habits = &stage->habits;
  Bridge bridge = build_bridge (stage, object, newcomer, size);
  if (turns_back (habits, &bridge.a, &bridge.b))
    return (ActMatch){ .odds = -INFINITY };

  double haste = bridge.speed > habits->speed.mean && habits->speed.mean > 0
                     ? MIN (bridge.speed / habits->speed.mean, MOST_HASTE)
                     : 1;
  ActMatch steady = cross (habits, &bridge, 0);
  ActMatch agile = cross (habits, &bridge, haste * habits->change.mean + G_MINDOUBLE);
  double step = MAX (object->step, newcomer->step);
  agile.odds -= log1p (pow (bridge.gap / MAX (USUAL_GAP, USUAL_GAP_STEPS * step), 4));
  ActMatch best = steady.odds > agile.odds ? steady : agile;
  if (isinf (best.odds))
    return best;

  best.odds += log (find_prior (habits, object, newcomer, bridge.b.position)
                    / count_arrivals (stage, bridge.gap + step + G_MINDOUBLE));
  return best;
}
