#include "core/logic/symbols.h"
#include <math.h>

/* A way through the graph is followed while it is this likely, for at most this many activities. */
#define LEAST_ODDS 1e-3
#define MOST_HOPS 64

static gboolean
is_named (const ActClaim *claim, guint id, const char *name)
{
  return id != ACT_NO_ID && (id == claim->id || name == claim->name);
}

static gboolean
consider (const ActClaim *claim, guint id, const char *name, GPtrArray *names)
{
  if (name && names)
    g_ptr_array_add (names, (gpointer) name);
  return is_named (claim, id, name);
}

gboolean
act_symbol_is_known (const ActClaim *claim, const ActMap *map, GPtrArray *names)
{
  gboolean known = claim->about == ACT_ABOUT_ABNORMAL;

  if (claim->about <= ACT_ABOUT_PREVIOUS)
    for (guint i = 0; i < map->n_activities; i++)
      known |= consider (claim, map->activities[i].id, map->activities[i].name, names);
  else if (claim->about == ACT_ABOUT_ROUTE)
    for (guint i = 0; i < map->n_routes; i++)
      known |= consider (claim, map->routes[i].id, map->routes[i].name, names);
  else
    for (guint i = 0; i < map->n_zones; i++)
      known |= map->zones[i].id == claim->id
               && map->zones[i].is_exit == (claim->about == ACT_ABOUT_EXIT);
  return known;
}

/* Whether the activity, route or exit @id is the one claimed, or the route has its entry. */
static gboolean
matches (const ActClaim *claim, const ActMap *map, guint id)
{
  if (claim->about <= ACT_ABOUT_PREVIOUS) {
    int index = act_map_find_activity (map, id);
    return index >= 0 && is_named (claim, id, map->activities[index].name);
  }
  if (claim->about == ACT_ABOUT_EXIT)
    return is_named (claim, id, NULL);
  for (const ActMapRoute *route = map->routes; route < map->routes + map->n_routes; route++)
    if (route->id == id)
      return claim->about == ACT_ABOUT_ROUTE ? is_named (claim, id, route->name)
                                             : is_named (claim, route->entry, NULL);
  return FALSE;
}

static double
share_of (const ActClaim *claim, const ActMap *map, const ActRanking *ranking)
{
  double p = 0;

  for (guint i = 0; i < ranking->n; i++)
    p += matches (claim, map, ranking->items[i].id) ? ranking->items[i].p : 0;
  return p;
}

/* An object's way through the activity graph, up to the start of one activity. */
typedef struct {
  const ActClaim *claim;
  const ActMap *map;
  double horizon; /* in the seconds of a usual track */
  double odds;    /* of going this way */
  double time;    /* that a usual track takes to get here */
  double arrived; /* the probability of getting here within the horizon */
  double before;  /* the probability that the activity before is the one claimed */
  guint hops;
} Way;

static double
duration_of (const ActMapLine *line)
{
  double time = line->points[line->n - 1].time;

  for (guint i = 0; i < line->n; i++)
    time += line->points[i].dwell;
  return time;
}

/* The probability that @way goes on through what is @left of the activity at @index, and that the
 * claim holds at the horizon. The time that it takes is log-normal. */
static double
follow (Way way, guint index, double left)
{
  const ActMapActivity *activity = &way.map->activities[index];
  guint n;
  const ActMapTransition *out = act_map_transitions_from (way.map, index, &n);
  double own = is_named (way.claim, activity->id, activity->name), total = activity->ends;
  double time = way.time + left * duration_of (&activity->line), next = 0, p = 0;
  double spread = activity->line.pace_deviation;
  ActRange in_time = { -INFINITY, log (way.horizon), TRUE };
  double passed =
      MIN (act_mass_in_range (log (MAX (time, DBL_MIN)), spread * spread, &in_time), way.arrived);

  for (guint i = 0; i < n; i++)
    total += out[i].evidence;
  for (guint i = 0; i < n && total > 0; i++) {
    Way on = { way.claim, way.map, way.horizon, way.odds * out[i].evidence / total,
               time,      passed,  own,         way.hops + 1 };
    next += matches (way.claim, way.map, way.map->activities[out[i].to].id) * on.odds;
    if (on.odds * passed >= LEAST_ODDS && on.hops < MOST_HOPS)
      p += follow (on, out[i].to, 1);
  }
  double here = way.claim->about == ACT_ABOUT_ACTIVITY ? own : way.before;
  return p + (way.arrived - passed) * (way.claim->about == ACT_ABOUT_NEXT ? next : way.odds * here);
}

static double
foretell (const ActClaim *claim, const ActMap *map, const ActReading *reading, double horizon)
{
  const ActRanking *activities = &reading->recognition.activities;
  double pace = reading->recognition.pace, p = 0;
  Way way = { claim, map, horizon * (pace > 0 ? pace : 1), .arrived = 1,
              .before = share_of (claim, map, &reading->previous) };

  for (guint i = 0; i < activities->n; i++) {
    int index = act_map_find_activity (map, activities->items[i].id);
    way.odds = activities->items[i].p;
    p += index < 0 ? 0 : follow (way, index, 1 - activities->items[i].value);
  }
  return p;
}

double
act_symbol_certainty (const ActClaim *claim, const ActMap *map, const ActReading *reading,
                      double horizon)
{
  if (!map || !reading || !claim->known)
    return NAN;
  if (claim->about <= ACT_ABOUT_PREVIOUS && horizon > 0)
    return foretell (claim, map, reading, horizon);

  switch (claim->about) {
  case ACT_ABOUT_ACTIVITY:
    return share_of (claim, map, &reading->recognition.activities);
  case ACT_ABOUT_NEXT:
    return share_of (claim, map, &reading->next);
  case ACT_ABOUT_PREVIOUS:
    return share_of (claim, map, &reading->previous);
  case ACT_ABOUT_EXIT:
    return share_of (claim, map, &reading->exits);
  case ACT_ABOUT_ABNORMAL:
    return reading->recognition.warming_up ? NAN : reading->recognition.abnormality;
  default:
    return share_of (claim, map, &reading->recognition.routes);
  }
}
