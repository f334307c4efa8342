#include "core/learners/ahmm/prospect.h"
#include "core/track/vector.h"

/* An object that stands is expected to go on at this share of the usual speed, or more. */
#define SLOWEST 0.25

/* The point from which the segment at @at starts, or the nearest. */
static const ActMapPoint *
segment_at (const ActMapLine *line, double at)
{
  return &line->points[(guint) fmin (fmax (at, 0), line->n - 2)];
}

/* The point @at along @line, which goes straight on past its ends. */
static ActMapPoint
point_at (const ActMapLine *line, double at)
{
  const ActMapPoint *from = segment_at (line, at);
  double share = at - (double) (from - line->points);
  ActMapPoint point = { .width = from->width,
                        .time = from->time + share * (from[1].time - from->time) };
  act_blend (from->position, from[1].position, share, ACT_MAX_AXES, point.position);
  return point;
}

static double
at_time (const ActMapLine *line, double from, double time)
{
  const ActMapPoint *point = segment_at (line, from);
  while (point + 2 < line->points + line->n && point[1].time < time)
    point++;
  double seconds = point[1].time - point->time;
  return (double) (point - line->points) + (seconds > 0 ? (time - point->time) / seconds : 0);
}

guint
act_prospect_foresee (const ActHierarchy *hierarchy, const ActRecognition *recognition,
                      const double *position, double horizon, ActGuess guesses[ACT_MAX_GUESSES])
{
  guint n = MIN (recognition->n_places, ACT_MAX_GUESSES);
  for (guint i = 0; i < n; i++) {
    const ActPlace *place = &recognition->places[i];
    const ActMapLine *line = &hierarchy->lines[place->part];
    ActMapPoint now = point_at (line, place->at);
    ActMapPoint then =
        point_at (line, at_time (line, place->at, now.time + horizon * recognition->pace));
    guesses[i] = (ActGuess){ place->p, .width = then.width };
    for (guint k = 0; k < ACT_MAX_AXES; k++)
      guesses[i].position[k] = position[k] + (then.position[k] - now.position[k]);
  }
  return n;
}

static guint
next_activity (const ActHierarchy *hierarchy, const ActTopItinerary *way, double at)
{
  const guint *activity_of = hierarchy->plan.activity_of;
  guint now = (guint) CLAMP (at / 2, 0, way->n - 1);
  for (guint i = now + 1; i < way->n; i++)
    if (activity_of[way->states[i]] != activity_of[way->states[now]])
      return hierarchy->activities[activity_of[way->states[i]]].id;
  return ACT_NO_ID;
}

static double
seconds_to_go (const ActMapLine *line, double at, double pace)
{
  const ActMapPoint *last = &line->points[line->n - 1];
  double seconds = MAX (last->time - point_at (line, at).time, 0) / MAX (pace, SLOWEST);
  for (const ActMapPoint *point = segment_at (line, at); point < last; point++)
    seconds += point->dwell;
  return seconds;
}

void
act_prospect_look_ahead (const ActHierarchy *hierarchy, const ActRecognition *recognition,
                         ActRanking *next, ActRanking *exits)
{
  next->n = exits->n = 0;
  for (guint i = 0; i < recognition->n_places; i++) {
    const ActPlace *place = &recognition->places[i];
    const ActTopItinerary *way = &hierarchy->plan.itineraries[place->part];
    guint id = next_activity (hierarchy, way, place->at);
    if (id != ACT_NO_ID)
      act_ranking_add (next, id, place->p, 0);
    if (way->exit != ACT_NO_ID)
      act_ranking_add (
          exits, way->exit, place->p,
          seconds_to_go (&hierarchy->lines[place->part], place->at, recognition->pace));
  }
}
