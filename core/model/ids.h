/* The ids of activities, routes and zones, as users read them. */
#pragma once
#include "core/base/json-writer.h"
#include "core/track/conclusions.h"

/* %ACT_NO_ID is written as null. */
static inline void
act_put_id (ActJsonWriter *json, const char *key, guint id)
{
  if (id == ACT_NO_ID)
    act_json_put_string (json, key, NULL);
  else
    act_json_put_integer (json, key, id);
}
