#include "core/count/forks.h"
#include "core/count/gazetteer.h"
#include "core/track/vector.h"

/* A path is compared with a route at its start, its middle and its end. */
#define PROBES 3

/* Where a point lies beside a line. */
typedef struct {
  double along; /* in steps from the first point */
  double distance, width;
} Foot;

static Foot
find_foot (const ActMapLine *line, const double *point)
{
  Foot foot = { .distance = INFINITY };
  double way[ACT_MAX_AXES], offset[ACT_MAX_AXES], nearest[ACT_MAX_AXES];

  for (guint i = 0; i + 1 < line->n; i++) {
    const ActMapPoint *from = &line->points[i];
    act_subtract (from[1].position, from->position, way);
    act_subtract (point, from->position, offset);
    double share = act_dot (offset, way) / MAX (act_dot (way, way), G_MINDOUBLE);
    share = CLAMP (share, 0, 1);
    act_blend (from->position, from[1].position, share, ACT_MAX_AXES, nearest);
    double squared = act_squared_distance (nearest, point);
    if (squared < foot.distance)
      foot = (Foot){ i + share, squared, from->width };
  }
  foot.distance = sqrt (foot.distance);
  return foot;
}

static const double *
get_probe (const ActPath *path, guint probe)
{
  return path->samples[probe * (path->n - 1) / (PROBES - 1)].position;
}

/* Whether @path runs along @line as well, within their widths, as along the line of its @feet. */
static gboolean
fits_as_well (const ActMapLine *line, const ActPath *path, const Foot feet[PROBES])
{
  double along[PROBES];

  for (guint i = 0; i < PROBES; i++) {
    Foot foot = find_foot (line, get_probe (path, i));
    if (foot.distance > feet[i].distance + hypot (foot.width, feet[i].width))
      return FALSE;
    along[i] = foot.along;
  }
  return along[0] <= along[PROBES - 1];
}

static gboolean
is_in_zone (const ActMap *map, guint id, const double *position)
{
  const ActMapZone *zone = act_map_find_zone (map, id);
  return zone
         && act_squared_distance (zone->centre, position) <= pow (ACT_ZONE_RADII * zone->radius, 2);
}

/* Adds to @rivals the indices of the routes that @path may have taken as well as @taken. */
static void
find_rivals (const ActMap *map, const ActPath *path, const ActMapRoute *taken, GArray *rivals)
{
  gboolean entered = is_in_zone (map, taken->entry, get_probe (path, 0));
  gboolean left = is_in_zone (map, taken->exit, get_probe (path, PROBES - 1));
  Foot feet[PROBES];

  if (entered && left)
    return;
  for (guint i = 0; i < PROBES; i++)
    feet[i] = find_foot (&taken->line, get_probe (path, i));
  for (guint i = 0; i < map->n_routes; i++) {
    const ActMapRoute *route = &map->routes[i];
    if (route == taken
        || (route->id != ACT_NO_ID && route->entry != ACT_NO_ID && route->exit != ACT_NO_ID
            && (!entered || route->entry == taken->entry) && (!left || route->exit == taken->exit)
            && fits_as_well (&route->line, path, feet)))
      g_array_append_val (rivals, i);
  }
}

/* Each of the @n @rivals is due its share of the track, which goes to the one that is owed most. */
static const ActMapRoute *
choose (const ActMapRoute *routes, const guint *rivals, guint n, double *owed)
{
  double total = G_MINDOUBLE;
  guint best = rivals[0];

  for (guint i = 0; i < n; i++)
    total += routes[rivals[i]].evidence;
  for (guint i = 0; i < n; i++) {
    owed[rivals[i]] += routes[rivals[i]].evidence / total;
    best = owed[rivals[i]] > owed[best] ? rivals[i] : best;
  }
  owed[best]--;
  return &routes[best];
}

ActJourney
act_forks_share_out (const ActMap *map, const ActPath *path, ActJourney likeliest, double *owed)
{
  if (likeliest.route == ACT_NO_ID || likeliest.entry == ACT_NO_ID || likeliest.exit == ACT_NO_ID)
    return likeliest;

  g_autoptr (GArray) rivals = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint i = 0; i < map->n_routes && rivals->len == 0; i++)
    if (map->routes[i].id == likeliest.route)
      find_rivals (map, path, &map->routes[i], rivals);
  if (rivals->len < 2)
    return likeliest;

  const ActMapRoute *route = choose (map->routes, (const guint *) rivals->data, rivals->len, owed);
  return (ActJourney){ route->id, route->entry, route->exit, route->name };
}
