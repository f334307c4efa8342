/* Reads the members of an event, for the formats that are derived from its JSON. */
#pragma once
#include <json-glib/json-glib.h>
G_BEGIN_DECLS

/* Returns: (transfer none) (nullable): what is at @path, such as "exits.0.p", unless it is null */
JsonNode *act_member_find (JsonObject *event, const char *path);

/* Returns: (nullable): the text of @node, if it holds text */
const char *act_member_get_text (JsonNode *node);

/* Appends @node as JSON, with numbers as briefly as the encoder wrote them. */
void act_member_append (GString *text, JsonNode *node);

G_END_DECLS
