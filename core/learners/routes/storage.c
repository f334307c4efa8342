/* A sketch as JSON. Corridors and shapes are derived on reading. Of a group:
 *
 *   host, part  the key of the longer group that it runs along, or 0, and whether it counts for
 * that fitted      how many of its traces its corridor rests on traces      for each, whole
 * numbers: its serial less the last one's, its level, whether it is a member, then its marks, each
 * less the one before members     the paths of those that are members
 */
#include "core/learners/routes/sketch-private.h"
#include "core/model/zone.h"

#define MAX_VALUE 1e100
#define MAX_COUNT 0x1p52
#define MAX_ID (G_MAXUINT / 2)
#define MAX_LEVEL 2100 /* the exponents of two doubles differ by less */
#define MAX_ITEMS (1 << 20)

enum {
  SERIAL,
  LEVEL,
  IS_MEMBER,
  MARKS
};

static void
write_traces (const ActBundle *bundle, ActJsonWriter *json, guint axes)
{
  guint64 serial = 0;

  act_json_begin_array (json, "traces", ACT_JSON_INLINE);
  for (guint i = 0; i < bundle->traces->len; i++) {
    const ActTrace *trace = act_bundle_trace (bundle, i);
    act_json_put_integer (json, NULL, (gint64) (trace->serial - serial));
    act_json_put_integer (json, NULL, trace->level);
    act_json_put_integer (json, NULL, trace->path != NULL);
    for (guint m = 0; m < ACT_MARKS; m++)
      for (guint a = 0; a < axes; a++)
        act_json_put_integer (json, NULL,
                              trace->marks[m][a] - (m > 0 ? trace->marks[m - 1][a] : 0));
    serial = trace->serial;
  }
  act_json_end_array (json);

  act_json_begin_array (json, "members", ACT_JSON_SPREAD);
  for (guint i = 0; i < bundle->traces->len; i++)
    if (act_bundle_trace (bundle, i)->path)
      act_path_write (act_bundle_trace (bundle, i)->path, json, NULL);
  act_json_end_array (json);
}

static void
write_bundle (const ActBundle *bundle, ActJsonWriter *json, guint axes)
{
  act_json_begin_object (json, NULL, ACT_JSON_SPREAD);
  act_json_put_integer (json, "key", bundle->key);
  act_json_put_integer (json, "route", bundle->route);
  act_json_put_string (json, "name", bundle->name);
  act_json_put_integer (json, "entry", bundle->zones[ACT_ENTRY]);
  act_json_put_integer (json, "exit", bundle->zones[ACT_EXIT]);
  act_json_put_number (json, "weight", bundle->weight);
  act_json_put_integer (json, "count", (gint64) bundle->count);
  act_json_put_integer (json, "host", bundle->host ? bundle->host->key : 0);
  act_json_put_boolean (json, "part", bundle->is_part);
  act_json_put_boolean (json, "changed", bundle->changed);
  if (bundle->is_drawn)
    act_json_put_boolean (json, "drawn", TRUE);
  act_json_put_integer (json, "fitted", bundle->corridor->n);
  write_traces (bundle, json, axes);
  act_json_end_object (json);
}

static void
write_scalars (const ActSketch *self, ActJsonWriter *json)
{
  act_json_put_integer (json, "tracks", (gint64) self->tracks);
  act_json_put_integer (json, "last_key", self->last_key);
  act_json_put_integer (json, "last_route", self->last_route);
  act_json_put_integer (json, "last_zone", self->last_zone);
  act_json_put_integer (json, "last_drawn", self->last_drawn);
  act_json_put_integer (json, "quota", self->quota);
  act_json_put_number (json, "half_life", self->half_life);
  act_json_put_number (json, "extent", self->extent);
  act_json_put_number (json, "lane", self->scale.lane);
  act_json_put_number (json, "grid", self->scale.grid);
  act_json_put_numbers (json, "origin", self->scale.origin, ACT_MAX_AXES);
}

void
act_sketch_write (const ActSketch *self, ActJsonWriter *json, const char *key)
{
  act_json_begin_object (json, key, ACT_JSON_SPREAD);
  write_scalars (self, json);
  act_json_begin_array (json, "zones", ACT_JSON_SPREAD);
  for (guint i = 0; i < self->zones->len; i++)
    act_zone_write (&g_array_index (self->zones, ActMapZone, i), json);
  act_json_end_array (json);
  act_json_begin_array (json, "groups", ACT_JSON_SPREAD);
  for (guint i = 0; i < self->bundles->len; i++)
    write_bundle (act_sketch_bundle (self, i), json, self->scale.axes);
  act_json_end_array (json);
  act_json_begin_array (json, "standing", ACT_JSON_SPREAD);
  for (guint i = 0; i < self->standing->len; i++)
    act_path_write (g_ptr_array_index (self->standing, i), json, NULL);
  act_json_end_array (json);
  act_json_end_object (json);
}

typedef struct {
  ActSketch *sketch;
  ActJsonReader *json;
  const ActSpace *space;
} Reading;

static guint
read_id (const Reading *self, JsonObject *object, const char *key, guint last)
{
  return (guint) act_json_get_integer (self->json, object, key, 0, last);
}

static ActPath *
read_path (const Reading *self, JsonObject *object, const char *key, guint index)
{
  return act_path_read (self->json, act_json_get_element (self->json, object, key, index),
                        self->space);
}

static ActTrace
decode_trace (const Reading *self, const double *row, guint64 before)
{
  ActTrace trace = { 0 };
  guint axes = self->space->axes;

  if (!act_json_require (self->json,
                         row[SERIAL] >= 1
                             && (double) before + row[SERIAL] <= (double) self->sketch->tracks
                             && ABS (row[LEVEL]) <= MAX_LEVEL
                             && ldexp (self->sketch->scale.grid, (int) row[LEVEL]) <= MAX_VALUE,
                         "a trace is out of range"))
    return trace;
  trace.serial = before + (guint64) row[SERIAL];
  trace.level = (int) row[LEVEL];
  for (guint a = 0; a < axes; a++) {
    double mark = 0;
    for (guint m = 0; m < ACT_MARKS; m++) {
      mark += row[MARKS + m * axes + a];
      if (act_json_require (self->json, ABS (mark) <= MAX_COUNT, "a mark is out of range"))
        trace.marks[m][a] = (gint64) mark;
    }
  }
  return trace;
}

static void
read_traces (const Reading *self, ActBundle *bundle, JsonObject *object)
{
  guint width = MARKS + ACT_MARKS * self->space->axes;
  guint length = act_json_get_length (self->json, object, "traces", MAX_ITEMS);
  g_autofree double *rows = g_new0 (double, length + 1);

  act_json_get_numbers (self->json, object, "traces", -MAX_COUNT, MAX_COUNT, rows, length);
  act_json_require (self->json, length % width == 0, "a trace is incomplete");
  for (guint i = 0; i < length && !self->json->error; i += width) {
    ActTrace trace = decode_trace (self, rows + i, i > 0 ? act_bundle_latest (bundle) : 0);
    ActPath *path =
        rows[i + IS_MEMBER] != 0 ? read_path (self, object, "members", bundle->n_members++) : NULL;
    if (path)
      act_trace_keep_path (&trace, path);
    g_array_append_val (bundle->traces, trace);
  }
}

static void
read_corridor (const Reading *self, ActBundle *bundle, JsonObject *object)
{
  guint fitted = read_id (self, object, "fitted", bundle->traces->len);
  gboolean has_member = FALSE;

  for (guint i = 0; i < fitted; i++)
    has_member |= act_bundle_trace (bundle, i)->path != NULL;
  if (!act_json_require (self->json, has_member, "a group has no member"))
    return;
  bundle->corridor = act_corridor_new (act_bundle_trace (bundle, 0), fitted, &self->sketch->scale);
  act_json_require (self->json,
                    bundle->corridor->line.extent > 0 && bundle->corridor->width < MAX_VALUE,
                    "a group goes nowhere");
}

static void
read_bundle (const Reading *self, JsonObject *object)
{
  ActSketch *sketch = self->sketch;
  guint n = sketch->bundles->len, before = n > 0 ? act_sketch_bundle (sketch, n - 1)->key : 0;
  ActBundle *bundle = act_bundle_new (read_id (self, object, "key", sketch->last_key));

  g_ptr_array_add (sketch->bundles, bundle);
  act_json_require (self->json, bundle->key > before, "the keys of groups do not rise");
  bundle->route = read_id (self, object, "route", sketch->last_route);
  bundle->name = act_json_get_name (self->json, object, "name");
  bundle->zones[ACT_ENTRY] = read_id (self, object, "entry", sketch->last_zone);
  bundle->zones[ACT_EXIT] = read_id (self, object, "exit", sketch->last_zone);
  bundle->weight = act_json_get_number (self->json, object, "weight", G_MINDOUBLE, MAX_COUNT);
  bundle->count = act_json_get_integer (self->json, object, "count", 0, (gint64) MAX_COUNT);
  bundle->is_part = act_json_get_boolean (self->json, object, "part");
  bundle->changed = act_json_get_boolean (self->json, object, "changed");
  bundle->is_drawn = object && json_object_has_member (object, "drawn");
  read_traces (self, bundle, object);
  read_corridor (self, bundle, object);
}

static void
read_host (const Reading *self, ActBundle *bundle, JsonObject *object)
{
  guint index = act_sketch_find_key (self->sketch, read_id (self, object, "host", MAX_ID));

  bundle->host =
      index < self->sketch->bundles->len ? act_sketch_bundle (self->sketch, index) : NULL;
  act_json_require (self->json, !bundle->is_part || (bundle->host && !bundle->host->is_part),
                    "a part has no host");
  act_json_require (self->json, !bundle->host || !(bundle->is_drawn || bundle->host->is_drawn),
                    "a drawn group is tied to another");
}

static void
read_zone (const Reading *self, JsonObject *object)
{
  ActMapZone zone = act_zone_read (self->json, object, self->sketch->last_zone, MAX_VALUE);
  g_array_append_val (self->sketch->zones, zone);
}

static void
read_scalars (const Reading *self, JsonObject *object)
{
  ActSketch *sketch = self->sketch;
  ActScale *scale = &sketch->scale;

  sketch->tracks = act_json_get_integer (self->json, object, "tracks", 0, (gint64) MAX_COUNT);
  sketch->last_key = read_id (self, object, "last_key", MAX_ID);
  sketch->last_route = read_id (self, object, "last_route", MAX_ID);
  sketch->last_zone = read_id (self, object, "last_zone", MAX_ID);
  if (object && json_object_has_member (object, "last_drawn"))
    sketch->last_drawn = read_id (self, object, "last_drawn", MAX_ID);
  sketch->quota = (guint) act_json_get_integer (self->json, object, "quota", 1, ACT_MAX_MEMBERS);
  sketch->half_life = act_json_get_number (self->json, object, "half_life", 1, MAX_COUNT);
  sketch->extent = act_json_get_number (self->json, object, "extent", 0, MAX_VALUE);
  scale->axes = self->space->axes;
  scale->lane = act_json_get_number (self->json, object, "lane", 0, MAX_VALUE);
  scale->grid = act_json_get_number (self->json, object, "grid", 0, MAX_VALUE);
  act_json_get_numbers (self->json, object, "origin", -MAX_VALUE, MAX_VALUE, scale->origin,
                        ACT_MAX_AXES);
}

ActSketch *
act_sketch_read (ActJsonReader *json, JsonObject *object, const ActSpace *space)
{
  g_autoptr (ActSketch) self = act_sketch_new ();
  Reading reading = { self, json, space };
  guint zones = act_json_get_length (json, object, "zones", MAX_ITEMS);
  guint groups = act_json_get_length (json, object, "groups", MAX_ITEMS);
  guint standing = act_json_get_length (json, object, "standing", ACT_MAX_STANDING);

  read_scalars (&reading, object);
  for (guint i = 0; i < zones && !json->error; i++)
    read_zone (&reading, act_json_get_element (json, object, "zones", i));
  for (guint i = 0; i < groups && !json->error; i++)
    read_bundle (&reading, act_json_get_element (json, object, "groups", i));
  for (guint i = 0; i < groups && !json->error; i++)
    read_host (&reading, act_sketch_bundle (self, i),
               act_json_get_element (json, object, "groups", i));
  for (guint i = 0; i < standing; i++) {
    ActPath *path = read_path (&reading, object, "standing", i);
    if (path)
      g_ptr_array_add (self->standing, path);
  }
  return json->error ? NULL : g_steal_pointer (&self);
}
