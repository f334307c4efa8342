#include "tools/model/arms.h"
#include "tools/model/polyline.h"
#include "tools/model/words.h"
#include <math.h>

/* The two ends of an arm are nearer than this share of the shortest route at either. */
#define ARM_WIDTH 0.5

/* A zone with less than this share of the busiest's traffic is no side's arm, however far out. */
#define STRAY_SHARE 0.03

/* Returns: (nullable): the zone that lies furthest to the side @word, if that is one */
static const ActMapZone *
find_on_side (const ActMap *map, const ActSpace *space, const char *word)
{
  static const char *const sides[] = { "east", "northeast", "north", "northwest",
                                       "west", "southwest", "south", "southeast" };
  guint side = 0;
  while (side < G_N_ELEMENTS (sides) && !g_str_equal (word, sides[side]))
    side++;

  double x = cos (side * G_PI_4),
         y = sin (side * G_PI_4) * (space->kind == ACT_SPACE_IMAGE ? -1 : 1);
  double busiest = 0, furthest = -INFINITY;
  const ActMapZone *found = NULL;
  for (guint z = 0; z < map->n_zones; z++)
    busiest = MAX (busiest, map->zones[z].evidence);
  for (guint z = 0; z < map->n_zones && side < G_N_ELEMENTS (sides); z++) {
    const ActMapZone *zone = &map->zones[z];
    double out = x * zone->centre[0] + y * zone->centre[1];
    if (out > furthest && zone->evidence >= STRAY_SHARE * busiest) {
      furthest = out;
      found = zone;
    }
  }
  return found;
}

/* Returns: (nullable): the zone nearest to the point @word, seen from above, if that is one */
static const ActMapZone *
find_at_point (const ActMap *map, const ActSpace *space, const char *word)
{
  double at[ACT_MAX_AXES] = { 0 }, least = INFINITY;
  const ActMapZone *found = NULL;
  if (!read_position_in (space, word, at))
    return NULL;
  for (const ActMapZone *zone = map->zones; zone < map->zones + map->n_zones; zone++) {
    double distance = hypot (zone->centre[0] - at[0], zone->centre[1] - at[1]);
    found = distance < least ? zone : found;
    least = MIN (least, distance);
  }
  return found;
}

GArray *
read_zones (const Request *request, char *word, GError **error)
{
  const ActSpace *space = act_model_get_space (request->model);
  const ActMapZone *zone = space ? find_on_side (request->map, space, word) : NULL;
  if (space && !zone)
    zone = find_at_point (request->map, space, word);

  GArray *ids = read_ids (request->map, ACT_PART_ZONE, &word, 1, zone ? NULL : error);
  if (ids || !zone)
    return ids;
  return g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (guint)), &zone->id, 1);
}

static const ActMapZone *
find_nearest_opposite (const ActMap *map, const ActMapZone *zone)
{
  const ActMapZone *nearest = NULL;
  for (const ActMapZone *other = map->zones; other < map->zones + map->n_zones; other++)
    if (!other->is_exit != !zone->is_exit
        && (!nearest
            || act_squared_distance (zone->centre, other->centre)
                   < act_squared_distance (zone->centre, nearest->centre)))
      nearest = other;
  return nearest;
}

const ActMapZone *
find_partner (const ActMap *map, const ActMapZone *zone)
{
  const ActMapZone *other = find_nearest_opposite (map, zone);
  if (!other || find_nearest_opposite (map, other) != zone)
    return NULL;
  double distance = act_distance (zone->centre, other->centre);
  for (const ActMapRoute *route = map->routes; route < map->routes + map->n_routes; route++)
    if (route->id != ACT_NO_ID && (route->entry == zone->id || route->exit == zone->id)
        && distance > ARM_WIDTH * route->line.length)
      return NULL;
  return other;
}
