#include "core/learners/gp/outlook.h"

/* Places less likely than this are not worth following. */
#define NEGLIGIBLE 0.02

/* The most transitions that one prediction crosses. */
#define MAX_DEPTH 16

typedef struct {
  double offset[ACT_MAX_AXES],
      heading[ACT_MAX_AXES]; /* of the object from its line, and the line's */
  guint n;
  ActGuess *guesses;
} Search;

static double
read_column (const ActLine *table, double at, guint column)
{
  double value;
  act_line_read (table, at, column, 1, &value);
  return value;
}

/* The clock at @at, which runs on past either end. */
static double
clock_at (const ActLine *table, double at)
{
  guint i = act_line_segment (table, at);
  const double *clock = act_line_row (table, i) + ACT_CLOCK;
  return clock[0] + (at - i) * (clock[table->n_columns] - clock[0]);
}

static double
place_at_clock (const ActLine *table, double clock, double from)
{
  guint i = act_line_segment (table, from);
  while (i + 2 < table->n && act_line_row (table, i + 1)[ACT_CLOCK] < clock)
    i++;
  double before = act_line_row (table, i)[ACT_CLOCK],
         after = act_line_row (table, i + 1)[ACT_CLOCK];
  return i + (after > before ? (clock - before) / (after - before) : 0);
}

static void
position_at (const ActLine *table, double at, double *position)
{
  guint i = act_line_segment (table, at);
  const double *from = act_line_row (table, i) + ACT_POSITION;
  act_blend (from, from + table->n_columns, at - i, ACT_MAX_AXES, position);
}

/* Adds @guess, as part of an earlier one if it leads to much the same place. */
static void
add_guess (Search *search, const ActGuess *guess)
{
  ActGuess *weakest = search->guesses;
  for (ActGuess *known = search->guesses; known < search->guesses + search->n; known++) {
    if (act_squared_distance (known->position, guess->position) < 4 * known->width * guess->width) {
      known->p += guess->p;
      act_blend (known->position, guess->position, guess->p / known->p, ACT_MAX_AXES,
                 known->position);
      return;
    }
    weakest = known->p < weakest->p ? known : weakest;
  }
  if (search->n < ACT_MAX_GUESSES)
    search->guesses[search->n++] = *guess;
  else if (guess->p > weakest->p)
    *weakest = *guess;
}

/* The object arrives at @at with its offset turned as the line has turned. */
static void
arrive (Search *search, const ActLine *table, double at, double p)
{
  const double *row = act_line_nearest (table, at), *was = search->heading,
               *now = row + ACT_HEADING;
  double cosine = was[0] * now[0] + was[1] * now[1], sine = was[0] * now[1] - was[1] * now[0];
  ActGuess guess = { .p = p, .width = sqrt (row[ACT_POSITION_VARIANCE]) };
  position_at (table, at, guess.position);
  guess.position[0] += cosine * search->offset[0] - sine * search->offset[1];
  guess.position[1] += sine * search->offset[0] + cosine * search->offset[1];
  guess.position[2] += search->offset[2];
  if (isfinite (act_dot (guess.position, guess.position)))
    add_guess (search, &guess);
}

/* Travels @seconds of a lane's own clock from @at, and on along the lanes that follow. */
static void
travel (Search *search, const ActNetwork *network, guint index, double at, double seconds, double p,
        guint depth)
{
  const ActLane *lane = act_network_lane (network, index);
  const ActLine *table = lane->table;
  double clock = clock_at (table, at) + seconds,
         spare = clock - clock_at (table, act_line_end (table));
  double staying = p;
  for (guint i = 0; i < lane->n_next && spare > 0 && depth > 0; i++) {
    double share = p * lane->next[i].evidence / lane->evidence;
    if (share > NEGLIGIBLE)
      travel (search, network, lane->next[i].to, 0, spare, share, depth - 1);
    staying -= share;
  }
  if (staying > NEGLIGIBLE)
    arrive (search, table, place_at_clock (table, clock, at), staying);
}

static double
routed_odds (const ActRecognition *recognition)
{
  double p = 0;
  for (guint i = 0; i < recognition->n_places; i++)
    p += recognition->places[i].part & ACT_ROUTE_PART ? recognition->places[i].p : 0;
  return p;
}

guint
act_outlook_foresee (const ActAtlas *atlas, const ActRecognition *recognition,
                     const double *position, double horizon, ActGuess *guesses)
{
  Search search = { .guesses = guesses };
  double unrouted = 1 - routed_odds (recognition);
  for (const ActPlace *place = recognition->places;
       place < recognition->places + recognition->n_places; place++) {
    gboolean of_route = place->part & ACT_ROUTE_PART;
    double p = of_route ? place->p : place->p * unrouted;
    if (p < NEGLIGIBLE)
      continue;

    const ActNetwork *network = of_route ? &atlas->routes : &atlas->activities;
    guint lane = place->part & ~ACT_ROUTE_PART;
    const ActLine *table = act_network_lane (network, lane)->table;
    double at = act_line_project (table, position, place->at).at, foot[ACT_MAX_AXES];
    position_at (table, at, foot);
    act_subtract (position, foot, search.offset);
    act_line_read (table, at, ACT_HEADING, ACT_MAX_AXES, search.heading);
    travel (&search, network, lane, at, horizon * recognition->pace, p, MAX_DEPTH);
  }

  for (guint i = 1; i < search.n; i++) {
    ActGuess guess = guesses[i];
    guint slot = i;
    for (; slot > 0 && guesses[slot - 1].p < guess.p; slot--)
      guesses[slot] = guesses[slot - 1];
    guesses[slot] = guess;
  }
  return search.n;
}

/* Returns: where in the chain of @way it is on @activity, taking the passage nearest to @progress
 * along the way if there are several; or -1 */
static int
find_in_chain (const ActWay *way, guint activity, double progress)
{
  double wanted = progress * way->chain->len - 0.5;
  int found = -1;
  for (int i = 0; i < (int) way->chain->len; i++)
    if (g_array_index (way->chain, guint, i) == activity
        && (found < 0 || fabs (i - wanted) < fabs (found - wanted)))
      found = i;
  return found;
}

static void
rank_next (const ActAtlas *atlas, const ActRecognition *recognition, const ActPlace *current,
           ActRanking *next)
{
  double routed = current->p * atlas->routed[current->part], left = current->p;
  for (const ActPlace *place = recognition->places;
       place < recognition->places + recognition->n_places; place++) {
    if (!(place->part & ACT_ROUTE_PART))
      continue;
    const ActWay *way = &g_array_index (atlas->graph->ways, ActWay, place->part & ~ACT_ROUTE_PART);
    int i = find_in_chain (way, current->part, place->at / act_line_end (way->line));
    if (i < 0)
      continue;

    /* A route of few tracks is weak proof that the next will do the same. */
    double p = routed * place->p * way->evidence / (way->evidence + 1);
    if (i + 1 < (int) way->chain->len)
      act_ranking_add (next, atlas->map.activities[g_array_index (way->chain, guint, i + 1)].id, p,
                       0);
    left -= i + 1 < (int) way->chain->len || !way->loops ? p : 0;
  }

  const ActLane *lane = act_network_lane (&atlas->activities, current->part);
  for (guint i = 0; i < lane->n_next && left > 0; i++)
    act_ranking_add (next, atlas->map.activities[lane->next[i].to].id,
                     left * MIN (lane->next[i].evidence / lane->evidence, 1), 0);
}

/* Seconds of standing still to come. An object that has begun to wait has the rest of one whole
 * wait before it, wherever in the queue others stood; and it is never quite done while it stands.
 */
static double
expect_waiting (const ActLine *table, double at, const ActRecognition *recognition)
{
  double total = act_line_row (table, table->n - 1)[ACT_WAITED];
  double ahead = total - read_column (table, at, ACT_WAITED);
  if (recognition->waited == 0)
    return ahead;

  double stops = 0, dwell = 0,
         beyond = total - read_column (table, at + ACT_QUEUE_STATIONS, ACT_WAITED);
  for (guint i = act_line_segment (table, at - ACT_QUEUE_STATIONS);
       i <= act_line_segment (table, at + ACT_QUEUE_STATIONS); i++) {
    stops += act_line_row (table, i)[ACT_STOPS];
    dwell += act_line_row (table, i)[ACT_DWELL];
  }
  double whole = stops > 0 ? dwell / MIN (stops, 1) : 0, rest = whole - recognition->waited;
  return beyond
         + (recognition->standing ? MAX (rest, recognition->waited / 4)
                                  : CLAMP (rest, 0, (ahead - beyond) * (1 - 1 / MAX (stops, 1))));
}

static void
rank_exit (const ActAtlas *atlas, const ActRecognition *recognition, const ActPlace *place,
           ActRanking *exits)
{
  guint lane = place->part & ~ACT_ROUTE_PART;
  guint exit = g_array_index (atlas->graph->ways, ActWay, lane).journey.exit;
  const ActLine *table = act_network_lane (&atlas->routes, lane)->table;
  const double *end = act_line_row (table, table->n - 1);

  /* An object's pace of the moment, as when it pulls away, need not last the whole way. */
  double moving = (end[ACT_CLOCK] - read_column (table, place->at, ACT_CLOCK))
                  / CLAMP (recognition->pace, 0.6, 1.7);
  double waiting = expect_waiting (table, place->at, recognition);
  if (exit != ACT_NO_ID)
    act_ranking_add (exits, exit, place->p, moving + waiting);
}

void
act_outlook_look_ahead (const ActAtlas *atlas, const ActRecognition *recognition, ActRanking *next,
                        ActRanking *exits)
{
  next->n = exits->n = 0;
  for (const ActPlace *place = recognition->places;
       place < recognition->places + recognition->n_places; place++) {
    if (place->p < NEGLIGIBLE / 10)
      continue;
    if (place->part & ACT_ROUTE_PART)
      rank_exit (atlas, recognition, place, exits);
    else
      rank_next (atlas, recognition, place, next);
  }
}
