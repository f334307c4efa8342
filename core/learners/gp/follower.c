/* Evidence comes from distance covered, not from observations: the filters advance only once the
 * object has moved about a station. So sampling rate does not matter, and standing jitter has no
 * heading. */
#include "core/learners/gp/follower.h"
#include "core/learners/gp/strand.h"
#include <string.h>

/* A step of this many stations is one whole piece of evidence. */
#define STATIONS_PER_EVIDENCE 2

#define ACTIVITY_SHARPNESS 0.6
#define ROUTE_SHARPNESS 0.2

/* The squared deviation of one quantity that is still ordinary, and the most that a step counts. */
#define ORDINARY 3.0
#define WORST 25.0

enum {
  MEASURE_PATH,
  MEASURE_ROUTE,
  MEASURE_HEADING,
  MEASURE_SPEED,
  MEASURE_STOP
};

struct _ActFollower {
  ActBeam activities, routes;
  ActSample anchor;     /* where the filters last advanced */
  double spacing;       /* of the stations there */
  double usual_seconds; /* that the next step takes this object, or 0 before it has moved */
  double speed;         /* its own recent one, as a logarithm */
  double pace;          /* the same, relative to the lines that it follows */
  double opposed;       /* the recent share of its steps against a line's direction */
  ActSurprise surprise;
  ActRecognition recognition;
  gboolean recognised; /* whether that is up to date */
};

ActFollower *
act_follower_new (void)
{
  ActFollower *self = g_new0 (ActFollower, 1);
  self->surprise.blame[MEASURE_SPEED] = ACT_REASON_SPEED;
  self->surprise.blame[MEASURE_STOP] = ACT_REASON_STOP;
  return self;
}

/* A route says most about what is usual, as it knows where the object came from. */
static const ActHypothesis *
best_guess (const ActFollower *self, const ActAtlas *atlas, const ActLine **table)
{
  const ActBeam *beam = &self->routes;
  const ActNetwork *network = &atlas->routes;
  if (beam->n == 0 || beam->items[0].p < 0.1) {
    beam = &self->activities;
    network = &atlas->activities;
  }
  if (beam->n == 0 || beam->items[0].p < 0.1)
    return NULL;
  *table = act_network_lane (network, beam->items[0].lane)->table;
  return &beam->items[0];
}

/* Page's cumulative sum: it grows while a deviation is beyond the ordinary, and drains after. */
static void
accumulate (double *sum, double deviation2, double weight)
{
  *sum = MAX (*sum + weight * (MIN (deviation2, WORST) - ORDINARY) / 2, 0);
}

static void
judge_step (ActFollower *self, const ActAtlas *atlas, const ActStep *step)
{
  double *of = self->surprise.of, turned = 0, paced2 = 0;
  const ActLine *table;
  const ActHypothesis *guess = best_guess (self, atlas, &table);
  self->spacing = guess ? table->spacing : atlas->spacing;
  if (guess) {
    turned = guess->turned;
    if (!isnan (guess->paced)) {
      paced2 =
          guess->paced * guess->paced / act_line_nearest (table, guess->at)[ACT_SPEED_VARIANCE];
      self->pace += (guess->paced - self->pace) * (self->routes.steps == 2 ? 1 : step->weight);
    }
  }
  of[MEASURE_PATH] = self->activities.strain;
  of[MEASURE_ROUTE] = self->routes.strain;
  accumulate (&of[MEASURE_HEADING], turned, step->weight);
  accumulate (&of[MEASURE_SPEED], paced2, step->weight);
  of[MEASURE_STOP] = 0;

  self->opposed += (self->activities.opposed - self->opposed) * MAX (step->weight, 0.5);
  ActReason astray = self->opposed > 0.4 ? ACT_REASON_WRONG_WAY : ACT_REASON_OFF_PATH;
  self->surprise.blame[MEASURE_PATH] = self->surprise.blame[MEASURE_HEADING] = astray;
  self->surprise.blame[MEASURE_ROUTE] =
      of[MEASURE_PATH] < of[MEASURE_ROUTE] / 3 ? ACT_REASON_RARE_TRANSITION : astray;
}

/* Minus the log probability of standing this long here. Those who stop near here, as a share of
 * tracks do, wait an exponential time; the rest are held up briefly if at all. */
static double
judge_standing (const ActFollower *self, const ActAtlas *atlas, double seconds)
{
  const guint nearby = 3; /* stations: a queue is longer on some days */
  const ActLine *table;
  const ActHypothesis *guess = best_guess (self, atlas, &table);
  double stops = 0, dwell = 0;
  for (guint i = 0; guess && i <= 2 * nearby; i++) {
    const double *row = act_line_nearest (table, guess->at + (double) i - nearby);
    stops += row[ACT_STOPS];
    dwell += row[ACT_DWELL];
  }
  double share = MIN (stops, 1), held = 1 + seconds / (ACT_STANDING_RATIO * self->usual_seconds);
  double waiting = dwell > 0 ? share * exp (-seconds * share / dwell) : 0;
  return -log (waiting + (1 - share + 0.01) / (held * held) / 1.01);
}

static void
advance (ActFollower *self, const ActAtlas *atlas, const ActSighting *sighting, double stride)
{
  const ActSample *sample = sighting->sample;
  ActStep step = { sample->position, sighting->fields, sighting->class_name, .speed = NAN,
                   .weight = 1 };
  if (self->routes.steps > 0) {
    step.length = act_direction (self->anchor.position, sample->position, step.heading);
    step.weight = MIN (step.length / (STATIONS_PER_EVIDENCE * self->spacing), 1);
    double speed = log (step.length / (sample->t - self->anchor.t));
    if (self->usual_seconds == 0 || speed > self->speed - log (ACT_STANDING_RATIO))
      step.speed = speed;
    self->speed =
        self->usual_seconds == 0
            ? speed
            : self->speed + (MAX (speed, self->speed - 1) - self->speed) * step.weight / 4;
    self->usual_seconds = stride / exp (self->speed);
  }
  act_beam_advance (&self->activities, &atlas->activities, &atlas->dimensions, &step,
                    ACTIVITY_SHARPNESS);
  act_beam_advance (&self->routes, &atlas->routes, &atlas->dimensions, &step, ROUTE_SHARPNESS);
  judge_step (self, atlas, &step);
  self->anchor = *sample;
  self->recognised = FALSE;
}

static void
add_place (ActRecognition *recognition, guint flag, const ActHypothesis *guess)
{
  if (recognition->n_places < ACT_MAX_PLACES)
    recognition->places[recognition->n_places++] =
        (ActPlace){ flag | guess->lane, guess->at, guess->p };
}

static void
recognise (ActFollower *self, const ActAtlas *atlas)
{
  ActRecognition *recognition = &self->recognition;
  recognition->activities.n = recognition->routes.n = recognition->n_places = 0;
  double known = 0, between = 0;
  for (guint i = 0; i < self->activities.n; i++) {
    const ActHypothesis *guess = &self->activities.items[i];
    const ActMapActivity *activity = &atlas->map.activities[guess->lane];
    double end = activity->line.n - 1;
    act_ranking_add (&recognition->activities, activity->id, guess->p,
                     CLAMP (guess->at / end, 0, 1));
    known += guess->p;
    if (guess->at < 1)
      between += guess->p * (1 - activity->starts / activity->evidence);
    else if (guess->at > end - 1)
      between += guess->p * (1 - activity->ends / activity->evidence);
    if (i < ACT_MAX_PLACES - ACT_BEAM_WIDTH)
      add_place (recognition, 0, guess);
  }
  for (const ActHypothesis *guess = self->routes.items; guess < self->routes.items + self->routes.n;
       guess++) {
    act_ranking_add (&recognition->routes,
                     g_array_index (atlas->graph->ways, ActWay, guess->lane).journey.route,
                     guess->p, 0);
    add_place (recognition, ACT_ROUTE_PART, guess);
  }
  recognition->unknown = (float) MAX (1 - known, 0);
  recognition->transition = (float) between;
  recognition->pace = (float) exp (self->pace);
  self->recognised = TRUE;
}

void
act_follower_observe (ActFollower *self, const ActAtlas *atlas, const ActSighting *sighting,
                      ActRecognition *recognition, ActSurprise *surprise)
{
  const ActSample *sample = sighting->sample;
  double stride = MAX (self->spacing, ACT_MOVE_NOISES * sighting->noise);
  double seconds = sample->t - self->anchor.t;
  if (atlas->map.n_activities > 0) {
    if (self->routes.steps == 0
        || (seconds > 0
            && act_distance2 (self->anchor.position, sample->position) >= stride * stride))
      advance (self, atlas, sighting, stride);
    else if (self->usual_seconds > 0 && seconds > ACT_STANDING_RATIO * self->usual_seconds)
      self->surprise.of[MEASURE_STOP] =
          judge_standing (self, atlas, seconds - ACT_STANDING_RATIO * self->usual_seconds);
  }
  *surprise = self->surprise;
  if (recognition && !self->recognised)
    recognise (self, atlas);
  if (recognition)
    *recognition = self->recognition;
}
