#include "core/learners/gp/beam.h"

/* Misfit is squared Mahalanobis distance, so that nothing here depends on units. Up to ORDINARY it
 * is a track's own manner; at GATE a line explains no better than no line; and beyond WORST the
 * tail is flat, so that one wild observation decides nothing. */
#define ORDINARY 4.0
#define GATE 16.0
#define WORST 30.0

/* For each step: the odds of leaving a line other than by a known transition, and of joining one
 * from nowhere. */
#define LEAVE_ODDS 0.005
#define JOIN_ODDS 0.3

/* The strain of such a change, and the most that a track which never ends can build up. */
#define HOP_STRAIN 48.0
#define MAX_STRAIN 1000.0

/* A track may keep this far to one side, as a squared deviation, without strain. */
#define ORDINARY_SIDE 3.0

/* Being on no line strains as much as this. It is far more than an offset that a few ordinary
 * tracks keep all the way, which would otherwise hide a real departure. */
#define WORST_SIDE 64.0

/* How much a line learned from another class counts. */
#define OTHER_CLASS 0.01

/* Tracks begin and end within about this many stations of where their line does. */
#define END_SLACK 3.0

/* How much of its drift a track renews with each piece of evidence. */
#define DRIFT_RATE 0.1

/* Lanes that can be changed between are at most this many stations apart, and changing takes at
 * most this much evidence. The cosines are between the lanes, and between a lane and the object. */
#define LANES_APART 2.5
#define LONGEST_CHANGE 8.0
#define PARALLEL 0.99
#define SWERVE 0.85

#define MAX_CANDIDATES (ACT_MAX_HITS + 4 * ACT_BEAM_WIDTH)

typedef struct {
  ActHypothesis guess;
  ActProjection place;
  double misfit, log_density;
  double offside; /* the part of the misfit that strains */
} Candidate;

typedef struct {
  const ActNetwork *network;
  const ActDimensions *dimensions;
  const ActStep *step;
  guint n;
  Candidate candidates[MAX_CANDIDATES];
  guint n_hits; /* lanes nearby, if they were looked for */
  ActHit hits[ACT_MAX_HITS];
} Round;

/* The misfit of the step's heading, speed and fields, as far as they are chosen dimensions. They
 * belong to the middle of the step. Remembered paths are smoothed, so a heading has noise that a
 * line's variance lacks. */
static double
measure_motion (const Round *round, const ActLine *table, Candidate *candidate)
{
  const ActStep *step = round->step;
  const ActDimensions *dimensions = round->dimensions;
  double at = candidate->place.at - step->length / table->spacing / 2, heading[ACT_MAX_AXES];
  const double *row = act_line_nearest (table, at);
  act_line_read (table, at, ACT_HEADING, ACT_MAX_AXES, heading);
  double turned = act_squared_distance (step->heading, heading)
                  / (row[ACT_HEADING_VARIANCE] + 2 * pow (step->noise / step->length, 2));
  double paced = step->speed - row[ACT_SPEED];

  candidate->guess.paced = (float) paced;

  double misfit = dimensions->heading ? turned : 0;
  if (dimensions->speed && !isnan (paced))
    misfit += paced * paced / row[ACT_SPEED_VARIANCE];
  for (guint f = 0; f < dimensions->n_fields; f++) {
    const double *field =
        act_line_nearest (table, candidate->place.at) + ACT_FIELDS + 2 * (gsize) f;
    double gap = step->fields[dimensions->fields[f]] - field[0];
    misfit += isnan (gap) ? 0 : gap * gap / field[1];
  }
  candidate->log_density += row[ACT_LOG_PEAK];
  return act_dot (step->heading, heading) < 0 ? INFINITY : misfit;
}

/* Tracks with long steps teach a line their chords, which pass inside a bend by an eighth of their
 * @length times the angle turned. Returns: the square of that */
static double
sagitta2 (const ActLine *table, double at, double length)
{
  double half = length / table->spacing / 2;
  return act_squared_distance (act_line_nearest (table, at - half) + ACT_HEADING,
                               act_line_nearest (table, at + half) + ACT_HEADING)
         * length * length / 64;
}

/* The local likelihood of the step (thesis, equation 4.5). */
static void
measure (Round *round, Candidate *candidate)
{
  const ActLine *table = act_network_lane (round->network, candidate->guess.lane)->table;
  double at = candidate->place.at;
  const double *row = act_line_nearest (table, at);
  double beyond = MAX (MAX (-at, at - act_line_end (table)), 0) * table->spacing;
  double slack = END_SLACK * table->spacing;

  double variance = row[ACT_POSITION_VARIANCE] + sagitta2 (table, at, round->step->length);
  double misfit = candidate->place.distance2 / variance
                  + beyond * beyond / (slack * slack + row[ACT_POSITION_VARIANCE]);
  candidate->log_density = -row[ACT_LOG_WIDTH] * (round->dimensions->axes - 1);

  const double *position = round->step->position;
  double left = row[ACT_HEADING] * (position[1] - row[ACT_POSITION + 1])
                - row[ACT_HEADING + 1] * (position[0] - row[ACT_POSITION]);
  double side = copysign (sqrt (MIN (candidate->place.distance2 / variance, GATE)), left);
  candidate->guess.drift +=
      (float) ((side - candidate->guess.drift) * round->step->weight * DRIFT_RATE);

  double motion = round->step->length > 0 ? measure_motion (round, table, candidate) : 0;

  candidate->misfit = misfit + motion < WORST ? misfit + motion : WORST;

  /* Heading wavers too much to add up along a track, unless it is plainly wrong. */
  double offside = misfit / (round->dimensions->axes - 1) + MAX (motion - GATE, 0);
  candidate->offside = offside < WORST_SIDE ? offside : WORST_SIDE;
}

/* Adds a way of being at @place, to any other way of being there.
 *
 * Returns: (nullable): the candidate, if there is room for it */
static Candidate *
propose (Round *round, ActHypothesis guess, ActProjection place)
{
  for (Candidate *known = round->candidates; known < round->candidates + round->n; known++) {
    if (known->guess.lane == guess.lane && fabs (known->place.at - place.at) < 1) {
      known->guess.origin = guess.p > known->guess.p ? guess.origin : known->guess.origin;
      known->guess.p += guess.p;
      known->guess.strain = MIN (known->guess.strain, guess.strain);
      return known;
    }
  }
  if (round->n == MAX_CANDIDATES)
    return NULL;
  Candidate *candidate = &round->candidates[round->n++];
  guess.at = (float) place.at;
  guess.paced = NAN;
  *candidate = (Candidate){ guess, place };
  measure (round, candidate);
  return candidate;
}

/* Settles @guess on its lane, and at the end of that carries it on to those that follow. */
static void
carry (Round *round, ActHypothesis guess, guint depth)
{
  const ActLane *lane = act_network_lane (round->network, guess.lane);
  ActProjection place =
      act_line_follow (lane->table, round->step->position, round->step->heading, guess.at);
  double beyond = (place.at - act_line_end (lane->table)) * lane->table->spacing, staying = guess.p;

  /* An object that has turned off sharply is no longer ahead of the end, but is due to be. */
  double overdue = (guess.at - act_line_end (lane->table)) * lane->table->spacing;
  double left = beyond > 0 ? 1 : overdue > 0 ? 0.5 : 0;
  for (guint i = 0; i < lane->n_next && left > 0 && depth > 0; i++) {
    ActHypothesis next = guess;
    next.lane = lane->next[i].to;
    next.at = (float) (MAX (beyond, overdue)
                       / act_network_lane (round->network, next.lane)->table->spacing);
    next.p *= (float) (left * lane->next[i].evidence / lane->evidence);
    carry (round, next, depth - 1);
    staying -= next.p;
  }
  guess.p = (float) MAX (staying, LEAVE_ODDS * guess.p);
  propose (round, guess, place);
}

static double
class_factor (const ActLane *lane, const char *class_name)
{
  return !lane->class_name || !class_name || lane->class_name == class_name ? 1 : OTHER_CLASS;
}

/* Shares @p among all lanes nearby, by their evidence (thesis, equation 4.6). */
static void
scatter (Round *round, double p, double strain)
{
  const ActHit *hits = round->hits;
  double priors[ACT_MAX_HITS], total = 0;
  guint n = round->n_hits;
  for (guint h = 0; h < n; h++) {
    const ActLane *lane = act_network_lane (round->network, hits[h].line);
    const double *row = act_line_nearest (lane->table, hits[h].projection.at);
    gboolean near = hits[h].projection.distance2 < GATE * row[ACT_POSITION_VARIANCE];
    priors[h] = near ? lane->evidence * class_factor (lane, round->step->class_name) : 0;
    total += priors[h];
  }
  for (guint h = 0; h < n; h++)
    if (priors[h] > 0)
      propose (round,
               (ActHypothesis){ .lane = hits[h].line,
                                .p = (float) (p * priors[h] / total),
                                .strain = (float) strain },
               hits[h].projection);
}

static void
find_offset (const ActLine *table, double at, const double *position, double *offset)
{
  act_line_read (table, at, ACT_POSITION, ACT_MAX_AXES, offset);
  act_subtract (position, offset, offset);
}

/* Whether the object is between the lane of @from and the one at @hit, which runs close beside it.
 */
static gboolean
is_between (const Round *round, const Candidate *from, const ActHit *hit)
{
  const ActLine *left = act_network_lane (round->network, from->guess.lane)->table;
  const ActLine *other = act_network_lane (round->network, hit->line)->table;
  const double *heading = act_line_nearest (left, from->place.at) + ACT_HEADING;
  double a[ACT_MAX_AXES], b[ACT_MAX_AXES];
  find_offset (left, from->place.at, round->step->position, a);
  find_offset (other, hit->projection.at, round->step->position, b);
  return act_dot (a, b) < 0 && act_squared_distance (a, b) < pow (LANES_APART * left->spacing, 2)
         && act_dot (heading, act_line_nearest (other, hit->projection.at) + ACT_HEADING) > PARALLEL
         && act_dot (heading, round->step->heading) > SWERVE;
}

/* Changing lane is ordinary even where nobody has been seen to. While it lasts, both lanes fit and
 * share the odds. Returns: whether the object is doing so */
static gboolean
change_lane (Round *round)
{
  Candidate *from = round->candidates;
  for (Candidate *c = round->candidates; c < round->candidates + round->n; c++)
    from = c->guess.p > from->guess.p ? c : from;

  gboolean changing = FALSE;
  for (const ActHit *hit = round->hits; hit < round->hits + round->n_hits; hit++) {
    if (!is_between (round, from, hit))
      continue;
    ActHypothesis guess = { .lane = hit->line,
                            .p = from->guess.p /= 2,
                            .strain = from->guess.strain };
    Candidate *pair[] = { from, propose (round, guess, hit->projection) };
    for (guint i = 0; i < 2 && pair[i]; i++) {
      pair[i]->misfit = MIN (pair[i]->misfit, GATE / 2);
      pair[i]->offside = MIN (pair[i]->offside, ORDINARY_SIDE);
    }
    changing = TRUE;
  }
  return changing;
}

static double
least_misfit (const Round *round)
{
  double least = WORST;
  for (guint i = 0; i < round->n; i++)
    least = MIN (least, round->candidates[i].misfit);
  return least;
}

/* Multiplies in the likelihoods. Lines that fit are told apart by their densities, but only misfit
 * sets them all against being on no line. Returns: the total, with @unknown */
static double
weigh (Round *round, double unknown, double sharpness)
{
  double weight = round->step->weight, best = -INFINITY;
  for (Candidate *c = round->candidates; c < round->candidates + round->n; c++) {
    c->log_density = sharpness * (c->log_density - c->misfit / 2)
                     - (1 - sharpness) * CLAMP (c->offside - ORDINARY, 0, WORST) / 2;
    best = MAX (best, c->log_density);
  }

  double total = unknown * exp (-weight * (GATE - MAX (least_misfit (round), ORDINARY)) / 2);
  for (Candidate *c = round->candidates; c < round->candidates + round->n; c++) {
    c->guess.p *= expf ((float) (weight * (c->log_density - best)));
    c->guess.strain += (float) (weight * MAX (c->offside - ORDINARY_SIDE, 0) / 2);
    total += c->guess.p;
  }
  return total;
}

/* A step that fits well relieves the least strain, and the others by no more. Otherwise a change of
 * route, which strains a way for good, would be forgotten along the stretch that two routes share.
 */
static void
relieve (ActBeam *self, Round *round)
{
  double least = self->strain + round->step->weight * (WORST_SIDE - ORDINARY_SIDE) / 2, relief = 0;
  for (const Candidate *c = round->candidates; c < round->candidates + round->n; c++) {
    if (c->guess.strain < least) {
      least = c->guess.strain;
      relief = CLAMP (round->step->weight * (ORDINARY_SIDE - c->offside) / 2, 0, least);
    }
  }
  self->strain = MIN (least - relief, MAX_STRAIN);
  for (guint i = 0; i < round->n; i++)
    round->candidates[i].guess.strain -= (float) relief;
}

static void
keep_likeliest (ActBeam *self, const Round *round, double total)
{
  const double negligible = 1e-4;
  self->n = 0;
  for (guint i = 0; i < round->n; i++) {
    ActHypothesis guess = round->candidates[i].guess;
    guess.p = (float) (guess.p / total);
    if (!(guess.p > negligible)
        || (self->n == ACT_BEAM_WIDTH && guess.p <= self->items[self->n - 1].p))
      continue;

    guint slot = MIN (self->n, ACT_BEAM_WIDTH - 1);
    self->n = slot + 1;
    for (; slot > 0 && self->items[slot - 1].p < guess.p; slot--)
      self->items[slot] = self->items[slot - 1];
    self->items[slot] = guess;
  }
}

void
act_beam_advance (ActBeam *self, const ActNetwork *network, const ActDimensions *dimensions,
                  const ActStep *step, double sharpness)
{
  Round round;
  round.network = network;
  round.dimensions = dimensions;
  round.step = step;

  round.n = 0;

  double known = 0;
  for (guint i = 0; i < self->n; i++) {
    ActHypothesis guess = self->items[i];
    known += guess.p;
    guess.at += (float) (step->length / act_network_lane (network, guess.lane)->table->spacing);
    guess.p *= (float) (1 - LEAVE_ODDS);
    carry (&round, guess, 3);
  }

  /* Looking round for other lanes is the dear part, and seldom matters while one fits well. */
  double unknown = MAX (1 - known, 0), joining = self->steps == 0 ? 0.9 : JOIN_ODDS;
  gboolean settling = self->steps < 2, fits_well = least_misfit (&round) <= GATE / 2;
  gboolean looks = settling || unknown > 0.3 || !fits_well || self->steps % 8 == 0;
  round.n_hits =
      looks ? act_index_find (network->index, step->position, step->heading, round.hits) : 0;
  if (fits_well)
    self->straddled = 0;
  else if (round.n > 0 && self->straddled < LONGEST_CHANGE && change_lane (&round))
    self->straddled += step->weight;
  scatter (&round, known * LEAVE_ODDS / 2 + unknown * joining,
           self->strain + (settling ? 0 : HOP_STRAIN));

  unknown = unknown * (1 - joining) + known * LEAVE_ODDS / 2;
  self->fits = least_misfit (&round) <= GATE;
  self->steps++;
  double total = weigh (&round, unknown, sharpness);
  relieve (self, &round);
  keep_likeliest (self, &round, total);
}

gboolean
act_beam_carry_over (ActBeam *self, const ActNetwork *from, const ActNetwork *to,
                     const double *position)
{
  const double slight = 0.1;
  double lost = 0;
  guint kept = 0;
  for (guint i = 0; i < self->n; i++) {
    ActHypothesis guess = self->items[i];
    const ActLane *lane = act_network_lane (from, guess.lane);
    int heir = act_network_find (to, lane->key, lane->class_name);
    if (heir < 0) {
      lost += guess.p;
      continue;
    }
    const ActLine *table = act_network_lane (to, heir)->table;
    double at = guess.at * lane->table->spacing / table->spacing;
    guess.lane = heir;
    guess.at = (float) act_line_project (table, position, at).at;
    self->items[kept++] = guess;
  }
  self->n = kept;
  return lost < slight;
}

gboolean
act_network_opposes (const ActNetwork *self, const ActStep *step)
{
  const double backwards[ACT_MAX_AXES] = { -step->heading[0], -step->heading[1],
                                           -step->heading[2] };
  ActHit hits[ACT_MAX_HITS];
  for (guint h = act_index_find (self->index, step->position, backwards, hits); h-- > 0;) {
    const ActLine *table = act_network_lane (self, hits[h].line)->table;
    const double *row = act_line_nearest (table, hits[h].projection.at);
    if (hits[h].projection.distance2 < GATE * row[ACT_POSITION_VARIANCE]
        && act_dot (backwards, row + ACT_HEADING) > 0.7)
      return TRUE;
  }
  return FALSE;
}
