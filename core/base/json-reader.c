#include "core/base/json-reader.h"
#include "core/base/error.h"
#include <string.h>

gboolean
act_json_require (ActJsonReader *self, gboolean holds, const char *problem)
{
  if (!holds && !self->error)
    g_set_error_literal (&self->error, ACT_ERROR, ACT_ERROR_MODEL, problem);
  return !self->error;
}

static gboolean
require_member (ActJsonReader *self, gboolean holds, const char *key, const char *problem)
{
  if (!holds && !self->error)
    g_set_error (&self->error, ACT_ERROR, ACT_ERROR_MODEL, "\"%s\" %s", key, problem);
  return !self->error;
}

/* Returns: (nullable): %NULL if the reader has failed, now or before */
static JsonNode *
get_member (ActJsonReader *self, JsonObject *object, const char *key)
{
  JsonNode *node = object ? json_object_get_member (object, key) : NULL;
  return require_member (self, node != NULL, key, "is missing") ? node : NULL;
}

static gboolean
has_type (JsonNode *node, GType type)
{
  return node && json_node_get_value_type (node) == type;
}

static JsonNode *
get_typed (ActJsonReader *self, JsonObject *object, const char *key, GType type,
           const char *problem)
{
  JsonNode *node = get_member (self, object, key);
  return require_member (self, has_type (node, type), key, problem) ? node : NULL;
}

static JsonArray *
get_array (ActJsonReader *self, JsonObject *object, const char *key)
{
  JsonNode *node = get_typed (self, object, key, JSON_TYPE_ARRAY, "is not an array");
  return node ? json_node_get_array (node) : NULL;
}

static double
to_number (ActJsonReader *self, JsonNode *node, const char *key, double min, double max)
{
  gboolean is_number = has_type (node, G_TYPE_DOUBLE) || has_type (node, G_TYPE_INT64);
  if (!require_member (self, is_number, key, "is not a number"))
    return min;
  double value = json_node_get_double (node);
  return require_member (self, value >= min && value <= max, key, "is out of range") ? value : min;
}

double
act_json_get_number (ActJsonReader *self, JsonObject *object, const char *key, double min,
                     double max)
{
  return to_number (self, get_member (self, object, key), key, min, max);
}

gint64
act_json_get_integer (ActJsonReader *self, JsonObject *object, const char *key, gint64 min,
                      gint64 max)
{
  JsonNode *node = get_typed (self, object, key, G_TYPE_INT64, "is not a whole number");
  gint64 value = node ? json_node_get_int (node) : min;
  return require_member (self, value >= min && value <= max, key, "is out of range") ? value : min;
}

gboolean
act_json_get_boolean (ActJsonReader *self, JsonObject *object, const char *key)
{
  JsonNode *node = get_typed (self, object, key, G_TYPE_BOOLEAN, "is not true or false");
  return node && json_node_get_boolean (node);
}

const char *
act_json_get_name (ActJsonReader *self, JsonObject *object, const char *key)
{
  JsonNode *node = get_member (self, object, key);
  if (!node || JSON_NODE_HOLDS_NULL (node)
      || !require_member (self, has_type (node, G_TYPE_STRING), key, "is not a string"))
    return NULL;
  return g_intern_string (json_node_get_string (node));
}

JsonObject *
act_json_get_object (ActJsonReader *self, JsonObject *object, const char *key)
{
  JsonNode *node = get_typed (self, object, key, JSON_TYPE_OBJECT, "is not an object");
  return node ? json_node_get_object (node) : NULL;
}

/* Returns: (nullable): the member @key, if it is a string that stands for an array of numbers */
static const char *
get_packed (JsonObject *object, const char *key)
{
  JsonNode *node = object ? json_object_get_member (object, key) : NULL;
  const char *text = has_type (node, G_TYPE_STRING) ? json_node_get_string (node) : "";
  return *text && !text[strspn (text, ACT_JSON_PACKED)] ? text : NULL;
}

static guint
count_packed (const char *text)
{
  guint n = 1;
  for (; *text; text++)
    n += *text == ',';
  return n;
}

static void
unpack (ActJsonReader *self, const char *text, const char *key, double min, double max,
        double *values, guint n)
{
  require_member (self, count_packed (text) == n, key, "has the wrong length");
  for (guint i = 0; i < n; i++) {
    char *end = NULL;
    double value = self->error ? min : g_ascii_strtod (text, &end);
    if (require_member (self, end && end != text && (*end == ',' || !*end), key, "is not a number"))
      text = end + 1;
    values[i] =
        require_member (self, value >= min && value <= max, key, "is out of range") ? value : min;
  }
}

guint
act_json_get_length (ActJsonReader *self, JsonObject *object, const char *key, guint max)
{
  const char *packed = get_packed (object, key);
  JsonArray *array = packed ? NULL : get_array (self, object, key);
  guint length = packed ? count_packed (packed) : array ? json_array_get_length (array) : 0;
  return require_member (self, length <= max, key, "is too long") ? length : 0;
}

JsonObject *
act_json_get_element (ActJsonReader *self, JsonObject *object, const char *key, guint index)
{
  JsonArray *array = get_array (self, object, key);
  if (!require_member (self, array && index < json_array_get_length (array), key, "is too short"))
    return NULL;
  JsonNode *node = json_array_get_element (array, index);
  if (!require_member (self, JSON_NODE_HOLDS_OBJECT (node), key, "must hold only objects"))
    return NULL;
  return json_node_get_object (node);
}

void
act_json_get_numbers (ActJsonReader *self, JsonObject *object, const char *key, double min,
                      double max, double *values, guint n)
{
  const char *packed = get_packed (object, key);
  if (packed) {
    unpack (self, packed, key, min, max, values, n);
    return;
  }
  JsonArray *array = get_array (self, object, key);
  require_member (self, array && json_array_get_length (array) == n, key, "has the wrong length");
  for (guint i = 0; i < n; i++)
    values[i] =
        self->error ? min : to_number (self, json_array_get_element (array, i), key, min, max);
}
