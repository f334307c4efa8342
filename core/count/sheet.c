#include "core/count/sheet.h"
#include "core/base/compare.h"

/* A scene of more rows than this is a city, whose bins would be nearly all zeros. */
#define MAX_ZERO_ROWS 10000

struct _ActSheet {
  const ActGazetteer *gazetteer;
  GHashTable *classes;
  GTree *movements; /* a set of Row, without classes */
};

typedef struct {
  ActCount count;
  const char *class_name;
} Row;

/* Zones of one name are one. Those with names come first, and no zone last. */
static int
compare_zones (guint a, const char *a_name, guint b, const char *b_name)
{
  if (a_name || b_name)
    return a_name && b_name ? strcmp (a_name, b_name) : !a_name - !b_name;
  if (a == ACT_NO_ID || b == ACT_NO_ID)
    return (a == ACT_NO_ID) - (b == ACT_NO_ID);
  return ACT_COMPARE (a, b);
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer unused)
{
  const ActCount *x = &((const Row *) a)->count, *y = &((const Row *) b)->count;
  int order = compare_zones (x->entry, x->entry_name, y->entry, y->entry_name);
  order = order ? order : compare_zones (x->exit, x->exit_name, y->exit, y->exit_name);
  order = order ? order : g_strcmp0 (x->name, y->name);
  return order ? order : g_strcmp0 (((const Row *) a)->class_name, ((const Row *) b)->class_name);
}

/* Returns: (transfer none): the row of @rows that is like @like, which is added if there is none */
static Row *
ensure_row (GTree *rows, const Row *like)
{
  Row *row = g_tree_lookup (rows, like);
  if (!row) {
    row = g_memdup2 (like, sizeof *like);
    g_tree_insert (rows, row, row);
  }
  return row;
}

static GTree *
rows_new (void)
{
  return g_tree_new_full (compare_rows, NULL, g_free, NULL);
}

static void
resolve_zone (const ActSheet *self, guint *id, const char **name)
{
  const ActMapZone *zone = act_gazetteer_resolve (self->gazetteer, *id);
  *id = zone ? zone->id : *id;
  *name = zone ? zone->name : NULL;
}

static Row
make_row (const ActSheet *self, ActMovement movement)
{
  Row row = { { .entry = movement.entry, .exit = movement.exit, .name = movement.name } };
  resolve_zone (self, &row.count.entry, &row.count.entry_name);
  resolve_zone (self, &row.count.exit, &row.count.exit_name);
  return row;
}

static void
add_movement (ActSheet *self, ActMovement movement)
{
  Row row = make_row (self, movement);
  const Row *known = g_tree_lookup (self->movements, &row);
  /* Of zones that share a name the lowest ids are shown, in whichever order they come. */
  if (!known || known->count.entry > row.count.entry
      || (known->count.entry == row.count.entry && known->count.exit > row.count.exit))
    *ensure_row (self->movements, &row) = row;
}

ActSheet *
act_sheet_new (const ActMap *map, const ActGazetteer *gazetteer, GHashTable *classes)
{
  ActSheet *self = g_new (ActSheet, 1);
  *self = (ActSheet){ gazetteer, classes, rows_new () };
  add_movement (self, act_movement_unassigned ());
  for (guint i = 0; i < map->n_routes; i++)
    if (map->routes[i].id != ACT_NO_ID)
      add_movement (self, act_movement_of_route (&map->routes[i]));
  return self;
}

void
act_sheet_free (ActSheet *self)
{
  g_tree_unref (self->movements);
  g_free (self);
}

void
act_sheet_include (ActSheet *self, const ActBin *bin)
{
  GHashTableIter iter;
  g_hash_table_iter_init (&iter, bin->tallies);
  for (gpointer tally; g_hash_table_iter_next (&iter, &tally, NULL);)
    add_movement (self, ((ActMovementTally *) tally)->movement);
}

static void
add_zero_rows (const ActSheet *self, GTree *rows, Row movement)
{
  GHashTableIter iter;
  if (g_hash_table_size (self->classes) == 0)
    ensure_row (rows, &movement);
  g_hash_table_iter_init (&iter, self->classes);
  while (g_hash_table_iter_next (&iter, (gpointer *) &movement.class_name, NULL))
    ensure_row (rows, &movement);
}

static void
add_tallies (const ActSheet *self, GTree *rows, const ActBin *bin)
{
  GHashTableIter iter;
  g_hash_table_iter_init (&iter, bin->tallies);
  for (const ActMovementTally *tally; g_hash_table_iter_next (&iter, (gpointer *) &tally, NULL);) {
    Row row = make_row (self, tally->movement);
    row = *(Row *) g_tree_lookup (self->movements, &row);
    row.class_name = tally->class_name;
    ensure_row (rows, &row)->count.n += tally->n;
  }
}

static void
add_event (const Row *row, const ActBin *bin, ActFrame *frame)
{
  ActEvent *event = act_frame_insert_event (
      frame, -1, ACT_EVENT_COUNT, act_bin_get_time (bin, bin->from), NULL, row->class_name);
  event->count = g_memdup2 (&row->count, sizeof row->count);
  event->count->to = act_bin_get_time (bin, bin->to);
  event->count->partial = bin->partial;
  memcpy (event->count->offsets, bin->offsets, sizeof bin->offsets);
}

void
act_sheet_write (const ActSheet *self, const ActBin *bin, ActFrame *frame)
{
  g_autoptr (GTree) rows = rows_new ();
  gsize size = (gsize) g_tree_nnodes (self->movements) * MAX (g_hash_table_size (self->classes), 1);
  add_zero_rows (self, rows, make_row (self, act_movement_unassigned ()));
  for (GTreeNode *node = g_tree_node_first (self->movements); node && size <= MAX_ZERO_ROWS;
       node = g_tree_node_next (node))
    add_zero_rows (self, rows, *(Row *) g_tree_node_key (node));
  add_tallies (self, rows, bin);

  for (GTreeNode *node = g_tree_node_first (rows); node; node = g_tree_node_next (node))
    add_event (g_tree_node_key (node), bin, frame);
}
