/* Parses JSON that comes from outside. */
#pragma once
#include <json-glib/json-glib.h>
G_BEGIN_DECLS

#define ACT_JSON_MAX_DEPTH 16

/* Returns: (transfer full) (nullable): the object that @text holds, if it is one and is nested no
 * deeper than %ACT_JSON_MAX_DEPTH */
JsonObject *act_json_parse_object (const char *text, gsize length, GError **error);

G_END_DECLS
