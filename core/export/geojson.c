#include "core/export/export.h"
#include "core/export/report.h"
#include "core/track/vector.h"

#define HALF_TURN 180.0

/* Plain coordinates are written to this many digits of the size of their feature. */
#define DIGITS 6

typedef struct {
  ActJsonWriter json;
  const ActSpace *space;
  int decimals;
} Writer;

/* Longitude first, if @position is geographic. */
static void
locate (const Writer *self, const double *position, double place[ACT_MAX_AXES])
{
  memcpy (place, position, sizeof (double[ACT_MAX_AXES]));
  if (self->space->kind == ACT_SPACE_GEOGRAPHIC)
    act_space_unproject (self->space, position, &place[1], &place[0]);
}

static void
put_place (Writer *self, const char *key, const double *place)
{
  act_json_begin_array (&self->json, key, ACT_JSON_INLINE);
  for (guint a = 0; a < self->space->axes; a++)
    act_json_put_fixed (&self->json, NULL, place[a], self->decimals);
  act_json_end_array (&self->json);
}

static gboolean
crosses (const Writer *self, const double *from, const double *to)
{
  return self->space->kind == ACT_SPACE_GEOGRAPHIC && fabs (to[0] - from[0]) > HALF_TURN;
}

/* Ends the part at the antimeridian, and begins the next on its other side (section 3.1.9). */
static void
cut (Writer *self, const double *from, const double *to)
{
  double side = copysign (HALF_TURN, from[0]), span = to[0] + 2 * side - from[0];
  double edge[ACT_MAX_AXES];
  act_blend (from, to, span != 0 ? (side - from[0]) / span : 0, ACT_MAX_AXES, edge);
  edge[0] = side;
  put_place (self, NULL, edge);
  act_json_end_array (&self->json);
  act_json_begin_array (&self->json, NULL, ACT_JSON_INLINE);
  edge[0] = -side;
  put_place (self, NULL, edge);
}

/* Leaves the feature's properties open. */
static void
begin_feature (Writer *self, double size)
{
  gboolean geographic = self->space->kind == ACT_SPACE_GEOGRAPHIC;
  self->decimals = geographic ? ACT_DEGREE_DECIMALS : act_json_decimals_for (size, DIGITS);
  act_json_begin_object (&self->json, NULL, ACT_JSON_INLINE);
  act_json_put_string (&self->json, "type", "Feature");
  act_json_begin_object (&self->json, "properties", ACT_JSON_INLINE);
}

static void
begin_geometry (Writer *self, const char *type)
{
  act_json_end_object (&self->json);
  act_json_begin_object (&self->json, "geometry", ACT_JSON_INLINE);
  act_json_put_string (&self->json, "type", type);
}

static void
end_feature (Writer *self)
{
  act_json_end_object (&self->json);
  act_json_end_object (&self->json);
}

static void
end_with_line (Writer *self, const ActMapLine *line)
{
  double (*places)[ACT_MAX_AXES] = g_malloc_n (line->n, sizeof *places);
  gboolean is_cut = FALSE;
  for (guint i = 0; i < line->n; i++) {
    locate (self, line->points[i].position, places[i]);
    is_cut |= i > 0 && crosses (self, places[i - 1], places[i]);
  }

  begin_geometry (self, is_cut ? "MultiLineString" : "LineString");
  act_json_begin_array (&self->json, "coordinates", ACT_JSON_INLINE);
  if (is_cut)
    act_json_begin_array (&self->json, NULL, ACT_JSON_INLINE);
  for (guint i = 0; i < line->n; i++) {
    if (i > 0 && crosses (self, places[i - 1], places[i]))
      cut (self, places[i - 1], places[i]);
    put_place (self, NULL, places[i]);
  }
  if (is_cut)
    act_json_end_array (&self->json);
  act_json_end_array (&self->json);
  end_feature (self);
  g_free (places);
}

static void
put_activity (Writer *self, const ActMapActivity *activity)
{
  begin_feature (self, activity->line.length);
  act_json_put_string (&self->json, "kind", "activity");
  act_report_activity (&self->json, activity);
  end_with_line (self, &activity->line);
}

static void
put_route (Writer *self, const ActMap *map, const ActMapRoute *route)
{
  begin_feature (self, route->line.length);
  act_json_put_string (&self->json, "kind", "route");
  act_report_route (&self->json, map, route);
  end_with_line (self, &route->line);
}

static void
put_zone (Writer *self, const ActMapZone *zone)
{
  double place[ACT_MAX_AXES];
  locate (self, zone->centre, place);
  begin_feature (self, zone->radius);
  act_report_zone (&self->json, zone);
  begin_geometry (self, "Point");
  put_place (self, "coordinates", place);
  end_feature (self);
}

GString *
act_export_geojson (ActModel *model)
{
  const ActMap *map = act_model_get_map (model);
  Writer self = { { .text = g_string_new (NULL) }, act_model_get_space (model) };

  act_json_begin_object (&self.json, NULL, ACT_JSON_SPREAD);
  act_json_put_string (&self.json, "type", "FeatureCollection");
  if (self.space && self.space->kind != ACT_SPACE_GEOGRAPHIC)
    act_json_put_string (&self.json, "units", "those of the tracks, not degrees");
  act_json_begin_array (&self.json, "features", ACT_JSON_SPREAD);
  for (guint i = 0; i < map->n_activities; i++)
    put_activity (&self, &map->activities[i]);
  for (guint i = 0; i < map->n_routes; i++)
    if (map->routes[i].id != ACT_NO_ID)
      put_route (&self, map, &map->routes[i]);
  for (guint i = 0; i < map->n_zones; i++)
    put_zone (&self, &map->zones[i]);
  act_json_end_array (&self.json);
  act_json_end_object (&self.json);
  return g_string_append_c (self.json.text, '\n');
}
