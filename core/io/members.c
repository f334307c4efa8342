#include "core/io/members.h"
#include "core/base/json-writer.h"
#include <string.h>

static JsonNode *
find_child (JsonNode *node, const char *key)
{
  if (JSON_NODE_HOLDS_OBJECT (node))
    return json_object_get_member (json_node_get_object (node), key);
  if (!JSON_NODE_HOLDS_ARRAY (node))
    return NULL;
  char *rest;
  JsonArray *array = json_node_get_array (node);
  guint index = (guint) g_ascii_strtoull (key, &rest, 10);
  JsonNode *child =
      index < json_array_get_length (array) ? json_array_get_element (array, index) : NULL;
  return child && *rest ? find_child (child, rest + 1) : child;
}

/* The name of a member below the top is the rest of the path, so users' fields may hold dots. */
JsonNode *
act_member_find (JsonObject *event, const char *path)
{
  const char *dot = strchr (path, '.');
  g_autofree char *head = dot ? g_strndup (path, dot - path) : NULL;
  JsonNode *node = json_object_get_member (event, dot ? head : path);
  if (node && dot)
    node = find_child (node, dot + 1);
  return node && !JSON_NODE_HOLDS_NULL (node) ? node : NULL;
}

const char *
act_member_get_text (JsonNode *node)
{
  return node && json_node_get_value_type (node) == G_TYPE_STRING ? json_node_get_string (node)
                                                                  : NULL;
}

static void
put_node (ActJsonWriter *json, const char *key, JsonNode *node)
{
  if (JSON_NODE_HOLDS_ARRAY (node)) {
    JsonArray *array = json_node_get_array (node);
    act_json_begin_array (json, key, ACT_JSON_INLINE);
    for (guint i = 0; i < json_array_get_length (array); i++)
      put_node (json, NULL, json_array_get_element (array, i));
    act_json_end_array (json);
  } else if (JSON_NODE_HOLDS_OBJECT (node)) {
    JsonObjectIter members;
    json_object_iter_init_ordered (&members, json_node_get_object (node));
    act_json_begin_object (json, key, ACT_JSON_INLINE);
    while (json_object_iter_next_ordered (&members, &key, &node))
      put_node (json, key, node);
    act_json_end_object (json);
  } else if (JSON_NODE_HOLDS_NULL (node) || act_member_get_text (node))
    act_json_put_string (json, key, act_member_get_text (node));
  else if (json_node_get_value_type (node) == G_TYPE_BOOLEAN)
    act_json_put_boolean (json, key, json_node_get_boolean (node));
  else
    act_json_put_number (json, key, json_node_get_double (node));
}

void
act_member_append (GString *text, JsonNode *node)
{
  put_node (&(ActJsonWriter){ .text = text }, NULL, node);
}
