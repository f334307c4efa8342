#include "core/export/report.h"
#include "core/export/digest.h"
#include "core/export/export.h"
#include "core/model/branches.h"
#include "core/model/ids.h"

/* Significant digits of a measure. */
#define DIGITS 6

static void
put_identity (ActJsonWriter *json, guint id, const char *name, double evidence)
{
  act_put_id (json, "id", id);
  act_json_put_string (json, "name", name);
  act_json_put_rounded (json, "evidence", evidence, DIGITS);
}

static void
put_measures (ActJsonWriter *json, const ActMapLine *line)
{
  ActLineDigest digest = act_digest_line (line);
  act_json_put_rounded (json, "length", line->length, DIGITS);
  act_json_put_rounded (json, "width", digest.width, DIGITS);
  act_json_put_rounded (json, "moving", digest.moving, DIGITS);
  act_json_put_rounded (json, "standing", digest.standing, DIGITS);
}

void
act_report_activity (ActJsonWriter *json, const ActMapActivity *activity)
{
  put_identity (json, activity->id, activity->name, activity->evidence);
  put_measures (json, &activity->line);
}

void
act_report_route (ActJsonWriter *json, const ActMap *map, const ActMapRoute *route)
{
  put_identity (json, route->id, route->name, route->evidence);
  act_json_put_integer (json, "count", (gint64) route->count);
  put_measures (json, &route->line);
  act_put_id (json, "entry", route->entry);
  act_put_id (json, "exit", route->exit);
  act_json_begin_array (json, "chain", ACT_JSON_INLINE);
  for (guint i = 0; i < route->n_chain; i++)
    act_put_id (json, NULL, map->activities[route->chain[i]].id);
  act_json_end_array (json);
}

void
act_report_zone (ActJsonWriter *json, const ActMapZone *zone)
{
  act_json_put_string (json, "kind", zone->is_exit ? "exit" : "entry");
  put_identity (json, zone->id, zone->name, zone->evidence);
  act_json_put_rounded (json, "radius", zone->radius, DIGITS);
}

static void
put_place (ActJsonWriter *json, const char *key, const ActSpace *space, const double *position)
{
  act_json_begin_object (json, key, ACT_JSON_INLINE);
  act_json_put_numbers (json, "position", position, space->axes);
  if (space->kind == ACT_SPACE_GEOGRAPHIC) {
    double lat, lon;
    act_space_unproject (space, position, &lat, &lon);
    act_json_put_fixed (json, "lat", lat, ACT_DEGREE_DECIMALS);
    act_json_put_fixed (json, "lon", lon, ACT_DEGREE_DECIMALS);
  }
  act_json_end_object (json);
}

static void
put_odds (ActJsonWriter *json, const ActMap *map, const ActBranches *branches, guint index)
{
  guint n = 0;
  const ActBranch *branch = act_branches_at (branches, index, &n);
  act_json_begin_array (json, "next", ACT_JSON_INLINE);
  for (guint i = 0; i < n; i++) {
    act_json_begin_object (json, NULL, ACT_JSON_INLINE);
    act_put_id (json, "activity",
                branch[i].to == ACT_BRANCH_END ? ACT_NO_ID : map->activities[branch[i].to].id);
    act_json_put_rounded (json, "p", branch[i].p, DIGITS);
    act_json_end_object (json);
  }
  act_json_end_array (json);
}

static void
put_activities (ActJsonWriter *json, ActModel *model)
{
  const ActMap *map = act_model_get_map (model);
  const ActSpace *space = act_model_get_space (model);
  g_autoptr (ActBranches) branches = act_branches_new (map, ACT_FORWARDS);
  act_json_begin_array (json, "activities", ACT_JSON_SPREAD);
  for (guint i = 0; i < map->n_activities; i++) {
    const ActMapLine *line = &map->activities[i].line;
    act_json_begin_object (json, NULL, ACT_JSON_INLINE);
    act_report_activity (json, &map->activities[i]);
    put_place (json, "from", space, line->points[0].position);
    put_place (json, "to", space, line->points[line->n - 1].position);
    put_odds (json, map, branches, i);
    act_json_end_object (json);
  }
  act_json_end_array (json);
}

static void
put_routes (ActJsonWriter *json, const ActMap *map)
{
  g_autoptr (GArray) routes = act_digest_routes (map);
  act_json_begin_array (json, "routes", ACT_JSON_SPREAD);
  for (guint i = 0; i < routes->len; i++) {
    act_json_begin_object (json, NULL, ACT_JSON_INLINE);
    act_report_route (json, map, &g_array_index (routes, ActMapRoute, i));
    act_json_end_object (json);
  }
  act_json_end_array (json);
}

static void
put_zones (ActJsonWriter *json, ActModel *model)
{
  const ActMap *map = act_model_get_map (model);
  const ActSpace *space = act_model_get_space (model);
  act_json_begin_array (json, "zones", ACT_JSON_SPREAD);
  for (guint i = 0; i < map->n_zones; i++) {
    act_json_begin_object (json, NULL, ACT_JSON_INLINE);
    act_report_zone (json, &map->zones[i]);
    put_place (json, "centre", space, map->zones[i].centre);
    act_json_end_object (json);
  }
  act_json_end_array (json);
}

static void
put_counts (ActJsonWriter *json, const ActMap *map)
{
  g_autoptr (GArray) turns = act_digest_turns (map);
  act_json_begin_array (json, "counts", ACT_JSON_SPREAD);
  for (guint i = 0; i < turns->len; i++) {
    const ActTurn *turn = &g_array_index (turns, ActTurn, i);
    act_json_begin_object (json, NULL, ACT_JSON_INLINE);
    act_put_id (json, "entry", turn->entry ? turn->entry->id : ACT_NO_ID);
    act_json_put_string (json, "entry_name", turn->entry ? turn->entry->name : NULL);
    act_put_id (json, "exit", turn->exit ? turn->exit->id : ACT_NO_ID);
    act_json_put_string (json, "exit_name", turn->exit ? turn->exit->name : NULL);
    act_json_put_string (json, "name", turn->name);
    act_json_put_integer (json, "count", (gint64) turn->count);
    act_json_put_rounded (json, "share", turn->share, DIGITS);
    act_json_end_object (json);
  }
  act_json_end_array (json);
}

GString *
act_export_json (ActModel *model)
{
  const ActMap *map = act_model_get_map (model);
  const ActSpace *space = act_model_get_space (model);
  ActJsonWriter json = { .text = g_string_new (NULL) };

  act_json_begin_object (&json, NULL, ACT_JSON_SPREAD);
  act_json_put_integer (&json, "tracks", (gint64) map->tracks);
  if (space)
    act_space_write (space, &json, "space");
  act_json_put_rounded (&json, "period", map->period, DIGITS);
  act_json_put_rounded (&json, "noise", map->noise, DIGITS);
  put_activities (&json, model);
  put_routes (&json, map);
  put_zones (&json, model);
  put_counts (&json, map);
  act_json_end_object (&json);
  return g_string_append_c (json.text, '\n');
}
