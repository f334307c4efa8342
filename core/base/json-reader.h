/* Checked access to a parsed JSON document that may be damaged.
 *
 * The first failure is kept in the reader and names the member. After it every call returns a
 * harmless value (@min, an empty array, %NULL), so a caller reads on and checks once at the end.
 * Every call accepts a %NULL @object. */
#pragma once
#include <json-glib/json-glib.h>
G_BEGIN_DECLS

/* A string of these characters is read as the array of numbers that it would be between brackets.
 * json-glib takes a hundred bytes for each number of a real array. */
#define ACT_JSON_PACKED "0123456789,.-+eE"

/* Start it zeroed. The caller takes `error`, which is in %ACT_ERROR_MODEL. */
typedef struct {
  GError *error;
} ActJsonReader;

/* Fails the reader with @problem unless @holds. Returns whether the reader is still sound. */
gboolean act_json_require (ActJsonReader *self, gboolean holds, const char *problem);

double act_json_get_number (ActJsonReader *self, JsonObject *object, const char *key, double min,
                            double max);
gint64 act_json_get_integer (ActJsonReader *self, JsonObject *object, const char *key, gint64 min,
                             gint64 max);
gboolean act_json_get_boolean (ActJsonReader *self, JsonObject *object, const char *key);

/* Returns: (nullable): an interned string, or %NULL if the member is null */
const char *act_json_get_name (ActJsonReader *self, JsonObject *object, const char *key);

JsonObject *act_json_get_object (ActJsonReader *self, JsonObject *object, const char *key);

/* The length of the array @key, which may be at most @max. */
guint act_json_get_length (ActJsonReader *self, JsonObject *object, const char *key, guint max);

/* Element @index of the array @key, which must be an object. */
JsonObject *act_json_get_element (ActJsonReader *self, JsonObject *object, const char *key,
                                  guint index);

/* The array @key, which must hold exactly @n numbers from @min to @max. */
void act_json_get_numbers (ActJsonReader *self, JsonObject *object, const char *key, double min,
                           double max, double *values, guint n);

G_END_DECLS
