/* Track files that are written one object at a time, at any rate, noise and unit. */
#pragma once
#include "core/math/random.h"
#include "tests/support/support.h"

/* Scenes are laid out in the pixels of a 640 x 480 picture, and then given the unit. */
typedef struct {
  double step, noise, unit;
} Sampling;

typedef struct {
  double t;
  guint order;
  char *rest; /* of its line */
} Row;

typedef struct {
  Sampling how;
  GRand *random;
  GArray *rows;
  const char *class_name, *source; /* of the rows that are added next */
} Table;

static inline void
row_clear (gpointer row)
{
  g_free (((Row *) row)->rest);
}

static inline Table
table_new (const Sampling *how)
{
  Table self = { *how, g_rand_new_with_seed (1), g_array_new (FALSE, FALSE, sizeof (Row)), "car",
                 "A" };

  g_array_set_clear_func (self.rows, row_clear);
  return self;
}

static inline void
table_clear (Table *self)
{
  g_rand_free (self->random);
  g_array_unref (self->rows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Table, table_clear)

static inline void
table_add (Table *self, double t, guint id, double x, double y)
{
  x = self->how.unit * (x + self->how.noise * act_random_normal (self->random));
  y = self->how.unit * (y + self->how.noise * act_random_normal (self->random));
  Row row = { round (t * 1e6) / 1e6, self->rows->len,
              g_strdup_printf ("%u,%.9g,%.9g,%s,%s", id, x, y, self->class_name, self->source) };
  g_array_append_val (self->rows, row);
}

/* Runs @t over the instants from @from up to but without @to. */
#define FOR_INSTANTS(t, table, from, to)                                                           \
  for (double k_ = ceil ((from) / (table)->how.step - 1e-6), t;                                    \
       ((t) = k_ * (table)->how.step) < (to) - (1e-6); k_++)

/* Adds the part from @from to @to of a straight drive that is at (@x, @y) at the time @start. */
static inline void
table_drive (Table *self, guint id, double start, double from, double to, double x, double y,
             double vx, double vy)
{
  FOR_INSTANTS (t, self, start + from, start + to)
  table_add (self, t, id, x + vx * (t - start), y + vy * (t - start));
}

static inline int
compare_rows (gconstpointer a, gconstpointer b)
{
  const Row *x = a, *y = b;

  return x->t != y->t ? (x->t < y->t ? -1 : 1) : (int) x->order - (int) y->order;
}

/* Returns: the path of a file with the rows in time order */
static inline const char *
table_save (Table *self)
{
  g_autoptr (GString) text = g_string_new ("t,id,x,y,class,source\n");

  g_array_sort (self->rows, compare_rows);
  for (guint i = 0; i < self->rows->len; i++) {
    const Row *row = &g_array_index (self->rows, Row, i);
    g_string_append_printf (text, "%.6f,%s\n", row->t, row->rest);
  }
  return act_test_write ("tracks.csv", text->str);
}

static inline guint
count_events (const ActTestRun *run, const char *type)
{
  return act_test_events (run->text->str, type)->len;
}

static inline JsonObject *
get_event (const ActTestRun *run, const char *type, guint index)
{
  GPtrArray *events = act_test_events (run->text->str, type);

  g_assert_cmpuint (index, <, events->len);
  return events->pdata[index];
}

static inline guint
get_id (JsonObject *event, const char *key)
{
  return (guint) g_ascii_strtoull (json_object_get_string_member (event, key), NULL, 10);
}

typedef void (*Scene) (Table *table);

static inline void
test_every_way (gconstpointer scene)
{
  static const Sampling WAYS[] = {
    { 1.0 / 30, 1, 1 }, { 0.04, 0, 1.0 / 640 }, { 0.1, 0.5, 0.1 }, { 0.1, 2, 1 }, { 0.2, 1, 1000 },
  };

  for (const Sampling *how = WAYS; how < WAYS + G_N_ELEMENTS (WAYS); how++) {
    g_auto (Table) table = table_new (how);
    g_test_message ("step %g, noise %g, unit %g", how->step, how->noise, how->unit);
    ((Scene) scene) (&table);
  }
}
