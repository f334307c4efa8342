/* An entry or exit in a model file. */
#pragma once
#include "core/model/map.h"
G_BEGIN_DECLS

static inline void
act_zone_write (const ActMapZone *zone, ActJsonWriter *json)
{
  act_json_begin_object (json, NULL, ACT_JSON_INLINE);
  act_json_put_integer (json, "id", zone->id);
  act_json_put_boolean (json, "exit", zone->is_exit);
  act_json_put_number (json, "evidence", zone->evidence);
  act_json_put_numbers (json, "centre", zone->centre, ACT_MAX_AXES);
  act_json_put_number (json, "radius", zone->radius);
  act_json_end_object (json);
}

/* No id may be above @last_id, and no other number above @max. */
static inline ActMapZone
act_zone_read (ActJsonReader *json, JsonObject *object, guint last_id, double max)
{
  ActMapZone zone = { (guint) act_json_get_integer (json, object, "id", 0, last_id) };
  zone.is_exit = act_json_get_boolean (json, object, "exit");
  zone.evidence = act_json_get_number (json, object, "evidence", 0, max);
  zone.radius = act_json_get_number (json, object, "radius", 0, max);
  act_json_get_numbers (json, object, "centre", -max, max, zone.centre, ACT_MAX_AXES);
  return zone;
}

G_END_DECLS
