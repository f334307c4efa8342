/* The compact form of a path, and how it is written:
 *
 *   origin      the first position
 *   grid, tick  the units of `steps` in space and in time
 *   steps       for each later sample, whole numbers: the time, then each axis, since the last
 *   fields      if the space has any, their values by rows; null where missing
 */
#include "core/track/thinning.h"
#include <float.h>
#include <math.h>

/* Grid steps across the extent: 6 cm on a path of a kilometre. */
#define GRID_STEPS 16384

/* Ticks in the shortest interval, however long a stop makes the whole. */
#define TICKS_PER_INTERVAL 64

/* No step is finer than this share of the value it is added to, so that whole numbers of steps can
 * be recovered from doubles. */
#define FINEST_STEP 0x1p-40

/* Bounds on what is read, within which no sum or square overflows. */
#define MAX_VALUE 1e100
#define MAX_STEPS 0x1p42

/* Counts of steps from the first sample: time, then each axis. */
typedef struct {
  double of[1 + ACT_MAX_AXES];
} Counts;

static Counts
count_steps (const ActPath *self, guint index)
{
  const ActSample *first = self->samples, *sample = &self->samples[index];
  Counts counts = { { rint ((sample->t - first->t) / self->tick) } };

  /* Adding zero turns -0 into 0, as reading it back would. */
  for (guint a = 0; a < self->axes; a++)
    counts.of[1 + a] = rint ((sample->position[a] - first->position[a]) / self->grid) + 0.0;
  return counts;
}

static void
place (ActPath *self, guint index, const Counts *counts)
{
  self->samples[index].t = counts->of[0] * self->tick;
  for (guint a = 0; a < self->axes; a++)
    self->samples[index].position[a] =
        self->samples[0].position[a] + counts->of[1 + a] * self->grid;
}

static void
choose_steps (ActPath *self)
{
  double remoteness = sqrt (act_squared_length (self->samples[0].position));
  double duration = self->samples[self->n - 1].t - self->samples[0].t, shortest = duration;

  for (guint i = 1; i < self->n; i++)
    shortest = MIN (shortest, self->samples[i].t - self->samples[i - 1].t);
  double grid = MAX (act_path_extent (self) / GRID_STEPS, remoteness * FINEST_STEP);
  double tick = MAX (shortest / TICKS_PER_INTERVAL, duration * FINEST_STEP);
  self->grid = grid > 0 ? grid : 1;
  self->tick = tick > 0 ? tick : 1;
}

ActPath *
act_path_compact (const ActPath *self, guint max_samples)
{
  ActPath *compact = act_path_thin (self, CLAMP (max_samples, 2, ACT_MAX_COMPACT), NULL);
  double ticks = 0;

  choose_steps (compact);
  for (guint i = 1; i < compact->n; i++) {
    Counts counts = count_steps (compact, i);
    ticks = counts.of[0] = MAX (counts.of[0], ticks + 1);
    place (compact, i, &counts);
  }
  place (compact, 0, &(Counts){ 0 });
  return compact;
}

static void
write_steps (const ActPath *self, ActJsonWriter *json)
{
  Counts before = { 0 };

  act_json_begin_array (json, "steps", ACT_JSON_INLINE);
  for (guint i = 1; i < self->n; i++) {
    Counts counts = count_steps (self, i);
    for (guint k = 0; k <= self->axes; k++)
      act_json_put_integer (json, NULL, (gint64) (counts.of[k] - before.of[k]));
    before = counts;
  }
  act_json_end_array (json);
}

void
act_path_write (const ActPath *self, ActJsonWriter *json, const char *key)
{
  g_return_if_fail (self->grid > 0);

  act_json_begin_object (json, key, ACT_JSON_INLINE);
  act_json_put_string (json, "class", self->class_name);
  act_json_put_string (json, "route", self->route);
  act_json_put_boolean (json, "cut_start", self->cut_start);
  act_json_put_boolean (json, "cut_end", self->cut_end);
  act_json_put_number (json, "noise", self->noise);
  act_json_put_number (json, "period", self->period);
  act_json_put_numbers (json, "origin", self->samples[0].position, self->axes);
  act_json_put_number (json, "grid", self->grid);
  act_json_put_number (json, "tick", self->tick);
  write_steps (self, json);
  if (self->n_fields > 0) {
    act_json_begin_array (json, "fields", ACT_JSON_INLINE);
    for (guint i = 0; i < self->n * self->n_fields; i++)
      act_json_put_number (json, NULL, self->fields[i]);
    act_json_end_array (json);
  }
  act_json_end_object (json);
}

static void
read_steps (ActPath *self, ActJsonReader *json, JsonObject *object, guint length)
{
  g_autofree double *steps = g_new0 (double, length + 1);
  const double *step = steps;
  Counts counts = { 0 };

  act_json_get_numbers (json, object, "steps", -MAX_STEPS, MAX_STEPS, steps, length);
  place (self, 0, &counts);
  for (guint i = 1; i < self->n; i++) {
    for (guint k = 0; k <= self->axes; k++, step++) {
      act_json_require (json, *step == rint (*step), "a step of a path is not a whole number");
      counts.of[k] += *step;
    }
    place (self, i, &counts);
    act_json_require (json, self->samples[i].t > self->samples[i - 1].t,
                      "the times of a path do not rise");
  }
}

static void
read_fields (ActPath *self, ActJsonReader *json, JsonObject *object)
{
  guint n = self->n * self->n_fields;

  if (n == 0
      || !act_json_require (json, act_json_get_length (json, object, "fields", n) == n,
                            "a path has too few field values"))
    return;

  JsonArray *values = json_object_get_array_member (object, "fields");
  for (guint i = 0; i < n; i++) {
    JsonNode *node = json_array_get_element (values, i);
    GType type = json_node_get_value_type (node);
    double value =
        type == G_TYPE_DOUBLE || type == G_TYPE_INT64 ? json_node_get_double (node) : NAN;
    if (act_json_require (json, JSON_NODE_HOLDS_NULL (node) || fabs (value) <= FLT_MAX,
                          "a field value is not a number"))
      self->fields[i] = (float) value;
  }
}

ActPath *
act_path_read (ActJsonReader *json, JsonObject *object, const ActSpace *space)
{
  guint width = 1 + space->axes;
  guint length = act_json_get_length (json, object, "steps", (ACT_MAX_COMPACT - 1) * width);
  g_autoptr (ActPath) self = act_path_new (1 + length / width, space->axes, space->n_fields);

  act_json_require (json, length % width == 0, "a path has an incomplete step");
  self->class_name = act_json_get_name (json, object, "class");
  self->route = act_json_get_name (json, object, "route");
  self->cut_start = act_json_get_boolean (json, object, "cut_start");
  self->cut_end = act_json_get_boolean (json, object, "cut_end");
  self->noise = act_json_get_number (json, object, "noise", 0, MAX_VALUE);
  self->period = act_json_get_number (json, object, "period", 0, MAX_VALUE);
  self->grid = act_json_get_number (json, object, "grid", DBL_MIN, MAX_VALUE);
  self->tick = act_json_get_number (json, object, "tick", DBL_MIN, MAX_VALUE);
  act_json_get_numbers (json, object, "origin", -MAX_VALUE, MAX_VALUE, self->samples[0].position,
                        space->axes);
  read_steps (self, json, object, length);
  read_fields (self, json, object);
  return json->error ? NULL : g_steal_pointer (&self);
}
