/* Evidence comes from distance covered, not from observations: the filters advance only once the
 * object has moved about a station. So sampling rate does not matter, and standing jitter has no
 * heading. */
#include "core/learners/gp/follower.h"
#include "core/learners/gp/judge.h"
#include "core/learners/gp/strand.h"

/* A step of this many stations is one whole piece of evidence. */
#define STATIONS_PER_EVIDENCE 2

#define ACTIVITY_SHARPNESS 0.6
#define ROUTE_SHARPNESS 0.1

/* How much of each observation goes into the mean position of a standing object. */
#define RESTING_RATE 0.2

typedef struct {
  double mean[ACT_MAX_AXES]; /* position, steadier than the observed one */
  double seconds;            /* of the present stop */
  double earlier;            /* seconds of the stops before it in this queue */
  guint steps_since;
} Standing;

struct _ActFollower {
  ActBeam activities, routes;
  ActJudge judge;
  Standing standing;
  ActSample anchor; /* where the filters last advanced */
  double speed;     /* its own of late, as a logarithm */
  double patience;  /* seconds for each unit of length, at a crawl by that speed */
  double pace;      /* the logarithm of its speed over that of the lines it follows */
  ActRecognition recognition;
  gboolean recognised; /* whether that is up to date */
};

ActFollower *
act_follower_new (void)
{
  return g_new0 (ActFollower, 1);
}

gboolean
act_follower_carry_over (ActFollower *self, const ActAtlas *from, const ActAtlas *to)
{
  const double *position = self->anchor.position;
  self->recognised = FALSE;
  return from->graph->stock == to->graph->stock
         && act_beam_carry_over (&self->activities, &from->activities, &to->activities, position)
         && act_beam_carry_over (&self->routes, &from->routes, &to->routes, position);
}

/* A route says most about what is usual, as it knows where the object came from. */
static ActFooting
find_footing (const ActFollower *self, const ActAtlas *atlas)
{
  const double likely = 0.1;
  gboolean routed = self->routes.n > 0 && self->routes.items[0].p > likely;
  const ActBeam *beam = routed ? &self->routes : &self->activities;
  if (beam->n == 0 || beam->items[0].p <= likely)
    return (ActFooting){ .spacing = atlas->spacing };
  const ActLine *table =
      act_network_lane (routed ? &atlas->routes : &atlas->activities, beam->items[0].lane)->table;
  return (ActFooting){ table->spacing, table, &beam->items[0] };
}

/* Fills in how the object moved since the anchor. */
static void
measure_step (ActFollower *self, const ActSample *sample, double spacing, ActStep *step)
{
  step->length = act_direction (self->anchor.position, sample->position, step->heading);
  step->weight = MIN (step->length / (STATIONS_PER_EVIDENCE * spacing), 1);

  double speed = log (step->length / (sample->t - self->anchor.t));
  if (self->routes.steps == 1
      && (self->patience == 0 || speed > self->speed - log (ACT_STANDING_RATIO)))
    self->speed = speed;
  if (speed > self->speed - log (ACT_STANDING_RATIO))
    step->speed = speed;
  self->speed += (MAX (speed, self->speed - 1) - self->speed) * step->weight / 4;
  self->patience = ACT_STANDING_RATIO / exp (self->speed);
}

static void
move_on (Standing *standing)
{
  standing->steps_since = standing->seconds > 0 ? 0 : standing->steps_since + 1;
  standing->earlier =
      standing->steps_since < ACT_QUEUE_STATIONS ? standing->earlier + standing->seconds : 0;
  standing->seconds = 0;
}

static void
advance (ActFollower *self, const ActAtlas *atlas, const ActSighting *sighting, double spacing)
{
  const ActSample *sample = sighting->sample;
  ActStep step = { sample->position, sighting->fields, sighting->class_name,
                   sighting->noise,  .speed = NAN,     .weight = 1 };
  if (self->routes.steps > 0)
    measure_step (self, sample, spacing, &step);
  act_beam_advance (&self->activities, &atlas->activities, &atlas->dimensions, &step,
                    ACTIVITY_SHARPNESS);
  act_beam_advance (&self->routes, &atlas->routes, &atlas->dimensions, &step, ROUTE_SHARPNESS);

  ActFooting footing = find_footing (self, atlas);
  if (footing.table && !isnan (footing.guess->paced))
    self->pace += (footing.guess->paced - self->pace) * (self->routes.steps == 2 ? 1 : step.weight);
  act_judge_step (&self->judge, &step, &footing, &self->activities, &self->routes, atlas);

  /* Until it has moved, an object on a line is held to the line's speed. */
  if (self->routes.steps == 1 && footing.table) {
    self->speed = act_line_nearest (footing.table, footing.guess->at)[ACT_SPEED];
    self->patience = ACT_STANDING_RATIO / exp (self->speed);
  }
  move_on (&self->standing);
  self->anchor = *sample;
  self->recognised = FALSE;
}

static void
follow (ActFollower *self, const ActAtlas *atlas, const ActSighting *sighting)
{
  const ActSample *sample = sighting->sample;
  ActFooting footing = find_footing (self, atlas);
  double jitter = ACT_MOVE_NOISES * sighting->noise, stride = MAX (footing.spacing, jitter);
  double seconds = sample->t - self->anchor.t, crawl = self->patience * stride;

  /* Over a long wait, jitter alone now and then reaches a stride. Its mean does not. */
  gboolean stands = crawl > 0 && seconds > crawl;
  double *mean = self->standing.mean;
  double rate = stands && jitter > stride / 2 ? RESTING_RATE : 1;
  act_blend (mean, sample->position, rate, ACT_MAX_AXES, mean);
  act_judge_backtracking (&self->judge, &footing, mean, jitter, self->routes.steps > 1, stands);

  gboolean steps =
      self->routes.steps == 0
      || (seconds > 0
          && act_squared_distance (self->anchor.position, sample->position) >= stride * stride
          && act_squared_distance (self->anchor.position, mean) >= stride * stride);
  if (steps) {
    advance (self, atlas, sighting, footing.spacing);
  } else if (stands) {
    self->standing.seconds = seconds - crawl;
    act_judge_standing (&self->judge, &footing, seconds, crawl);
  }
  act_judge_drift (&self->judge, &self->routes, &atlas->routes, sample->position, steps);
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
  double known = 0, between = 0, routed = 0;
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
    routed += guess->p;
  }

  /* What is on a route but on no activity is in the gap between two. */
  recognition->unknown = (float) MAX (1 - MAX (known, routed), 0);
  recognition->transition = (float) MIN (between + MAX (routed - known, 0), 1);
  recognition->pace = (float) exp (self->pace);
  self->recognised = TRUE;
}

void
act_follower_observe (ActFollower *self, const ActAtlas *atlas, const ActSighting *sighting,
                      ActRecognition *recognition, ActSurprise *surprise)
{
  if (atlas->map.n_activities > 0)
    follow (self, atlas, sighting);
  *surprise = self->judge.surprise;
  if (recognition && !self->recognised)
    recognise (self, atlas);
  if (recognition) {
    *recognition = self->recognition;
    recognition->waited = (float) (self->standing.earlier + self->standing.seconds);
    recognition->standing = self->standing.seconds > 0;
  }
}

/* Gives each hypothesis of @beam the odds of its descendants in @later. What descends from none of
 * them says nothing, so it is shared as before. */
static void
credit_origins (ActBeam *beam, const ActBeam *later)
{
  float credit[ACT_BEAM_WIDTH + 1] = { 0 }, unclaimed = 1;
  for (const ActHypothesis *guess = later->items; guess < later->items + later->n; guess++) {
    credit[guess->origin] += guess->p;
    unclaimed -= guess->origin > 0 ? guess->p : 0;
  }
  for (guint i = 0; i < beam->n; i++)
    beam->items[i].p = credit[i + 1] + MAX (unclaimed, 0) * beam->items[i].p;
}

void
act_follower_smooth (const ActFollower *self, const ActAtlas *atlas, const ActSighting *later,
                     guint n, ActRecognition *recognition)
{
  ActFollower then = *self, ahead = *self;
  for (guint i = 0; i < ACT_BEAM_WIDTH; i++)
    ahead.activities.items[i].origin = ahead.routes.items[i].origin = i + 1;
  for (guint i = 0; i < n && atlas->map.n_activities > 0; i++)
    follow (&ahead, atlas, &later[i]);

  credit_origins (&then.activities, &ahead.activities);
  credit_origins (&then.routes, &ahead.routes);
  recognise (&then, atlas);
  recognition->activities = then.recognition.activities;
  recognition->routes = then.recognition.routes;
  recognition->unknown = then.recognition.unknown;
}
