/* Appends JSON to a string, whatever the locale. Events and model files both use it.
 *
 * Every call takes the member's @key, which is %NULL inside an array and at the top. Keys are ours
 * and are not escaped; values are. A number that is not finite is written as null. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

/* Set `text` and zero the rest. */
typedef struct {
  GString *text;
  guint depth;
  guint64 spread; /* bit d: the container at depth d has a line for each member */
  gboolean needs_comma;
} ActJsonWriter;

typedef enum {
  ACT_JSON_INLINE, /* on one line, without spaces */
  ACT_JSON_SPREAD, /* an indented line for each member */
} ActJsonLayout;

void act_json_begin_object (ActJsonWriter *self, const char *key, ActJsonLayout layout);
void act_json_end_object (ActJsonWriter *self);
void act_json_begin_array (ActJsonWriter *self, const char *key, ActJsonLayout layout);
void act_json_end_array (ActJsonWriter *self);

/* Writes a key that is users' text, escaped. Its value follows, with a %NULL key, in an inline
 * object. */
void act_json_put_key (ActJsonWriter *self, const char *key);

/* A %NULL @value is written as null, and bytes that are not UTF-8 as U+FFFD. */
void act_json_put_string (ActJsonWriter *self, const char *key, const char *value);
void act_json_put_boolean (ActJsonWriter *self, const char *key, gboolean value);
void act_json_put_integer (ActJsonWriter *self, const char *key, gint64 value);

/* Exactly @units / 10^@decimals. */
void act_json_put_decimal (ActJsonWriter *self, const char *key, gint64 units, int decimals);

/* Rounded to @decimals places, which may be negative. */
void act_json_put_fixed (ActJsonWriter *self, const char *key, double value, int decimals);

/* The decimal places that show @digits significant digits of @value. */
int act_json_decimals_for (double value, guint digits);

/* Rounded to @digits significant digits. */
void act_json_put_rounded (ActJsonWriter *self, const char *key, double value, guint digits);

/* With enough digits to be read back bit for bit. */
void act_json_put_number (ActJsonWriter *self, const char *key, double value);
void act_json_put_numbers (ActJsonWriter *self, const char *key, const double *values, guint n);

G_END_DECLS
