#include "core/model/landmark.h"
#include "core/track/vector.h"

#define WIDTH ACT_MAX_AXES
#define MAX_VALUE 1e100

/* Lines coincide within this many deviations of their difference, and this cosine. */
#define DEVIATIONS 2.5
#define ALIGNED 0.7

/* Activities are cut afresh as branches come and go, so they need share only this much of the
 * shorter. A route must share this much of the longer. */
#define ACTIVITY_SHARE 0.5
#define ROUTE_SHARE 0.85

/* With less evidence an activity is as wide as a guess, and covers its neighbours. */
#define SURE 5.0

guint
act_map_count (const ActMap *map, ActPart part)
{
  return (const guint[]){ map->n_activities, map->n_routes, map->n_zones }[part];
}

guint
act_map_id_at (const ActMap *map, ActPart part, guint index)
{
  if (part == ACT_PART_ACTIVITY)
    return map->activities[index].id;
  return part == ACT_PART_ROUTE ? map->routes[index].id : map->zones[index].id;
}

int
act_map_find (const ActMap *map, ActPart part, guint id)
{
  if (part == ACT_PART_ACTIVITY)
    return act_map_find_activity (map, id);
  for (guint i = 0; id != ACT_NO_ID && i < act_map_count (map, part); i++)
    if (act_map_id_at (map, part, i) == id)
      return (int) i;
  return -1;
}

static const ActMapLine *
line_at (const ActMap *map, ActPart part, guint index)
{
  return part == ACT_PART_ACTIVITY ? &map->activities[index].line : &map->routes[index].line;
}

ActLandmark
act_landmark_make (const ActMap *map, ActPart part, guint index)
{
  if (part == ACT_PART_ZONE) {
    const ActMapZone *zone = &map->zones[index];
    const double *at = zone->centre;
    return (ActLandmark){ part, zone->is_exit, 1, 0, { { at[0], at[1], at[2], zone->radius } } };
  }

  const ActMapLine *line = line_at (map, part, index);
  ActLandmark self = { part, FALSE, MIN (line->n, ACT_LANDMARK_POINTS), line->length };
  self.is_vague = part == ACT_PART_ACTIVITY && map->activities[index].evidence < SURE;
  for (guint i = 0; i < self.n; i++) {
    const ActMapPoint *point = &line->points[i * (line->n - 1) / MAX (self.n - 1, 1)];
    memcpy (self.points[i], point->position, sizeof point->position);
    self.points[i][WIDTH] = point->width;
  }
  return self;
}

static double
match_zone (const ActLandmark *self, const ActMapZone *zone)
{
  double distance = act_distance (self->points[0], zone->centre);
  double reach = self->points[0][WIDTH] + zone->radius;
  return zone->is_exit == self->is_exit && distance < reach ? 1 - distance / reach : 0;
}

/* Whether point @i of @self is on @line, and goes its way. */
static gboolean
lies_on (const ActLandmark *self, guint i, const ActMapLine *line)
{
  const double *point = self->points[i];
  double heading[ACT_MAX_AXES], forwards[ACT_MAX_AXES], offset[ACT_MAX_AXES];
  act_direction (self->points[i - (i > 0)], self->points[MIN (i + 1, self->n - 1)], heading);

  for (const ActMapPoint *from = line->points; from + 1 < line->points + line->n; from++) {
    double step = act_direction (from[0].position, from[1].position, forwards);
    act_subtract (point, from->position, offset);
    double along = act_dot (offset, forwards),
           reach = DEVIATIONS * hypot (point[WIDTH], from->width);
    if (fabs (along - step / 2) < step && act_dot (heading, forwards) > ALIGNED
        && act_squared_length (offset) - along * along < reach * reach)
      return TRUE;
  }
  return FALSE;
}

static double
match_line (const ActLandmark *self, const ActMapLine *line)
{
  double both = self->length + line->length, shared = 0;
  if (line->n < 2 || act_squared_distance (self->points[0], line->points->position) > both * both)
    return 0;
  for (guint i = 0; i < self->n; i++)
    shared += lies_on (self, i, line) * self->length / self->n;

  double shorter = MIN (self->length, line->length), longer = MAX (self->length, line->length);
  double least = self->part == ACT_PART_ROUTE ? ROUTE_SHARE * longer : ACTIVITY_SHARE * shorter;
  return shared > least ? shared / longer : 0;
}

double
act_landmark_match (const ActLandmark *self, const ActMap *map, guint index)
{
  return self->part == ACT_PART_ZONE ? match_zone (self, &map->zones[index])
                                     : match_line (self, line_at (map, self->part, index));
}

void
act_landmark_write (const ActLandmark *self, ActJsonWriter *json, const char *key)
{
  act_json_begin_object (json, key, ACT_JSON_INLINE);
  act_json_put_boolean (json, "exit", self->is_exit);
  act_json_put_boolean (json, "vague", self->is_vague);
  act_json_put_number (json, "length", self->length);
  act_json_put_numbers (json, "points", (const double *) self->points, self->n * (WIDTH + 1));
  act_json_end_object (json);
}

ActLandmark
act_landmark_read (ActJsonReader *json, JsonObject *object, ActPart part)
{
  ActLandmark self = { part, act_json_get_boolean (json, object, "exit") };
  self.is_vague = act_json_get_boolean (json, object, "vague");
  self.length = act_json_get_number (json, object, "length", 0, MAX_VALUE);
  self.n =
      act_json_get_length (json, object, "points", ACT_LANDMARK_POINTS * (WIDTH + 1)) / (WIDTH + 1);
  act_json_get_numbers (json, object, "points", -MAX_VALUE, MAX_VALUE, (double *) self.points,
                        self.n * (WIDTH + 1));
  return self;
}
