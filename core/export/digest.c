#include "core/export/digest.h"
#include "core/base/compare.h"

ActLineDigest
act_digest_line (const ActMapLine *line)
{
  ActLineDigest digest = { .moving = line->points[line->n - 1].time };
  for (guint i = 0; i < line->n; i++) {
    digest.width += line->points[i].width / line->n;
    digest.standing += line->points[i].dwell;
  }
  return digest;
}

static int
by_id_then_evidence (gconstpointer a, gconstpointer b)
{
  const ActMapRoute *x = a, *y = b;
  return x->id != y->id ? ACT_COMPARE (x->id, y->id)
                        : (x->evidence < y->evidence) - (x->evidence > y->evidence);
}

static int
by_turn (gconstpointer a, gconstpointer b)
{
  const ActMapRoute *x = a, *y = b;
  if (x->entry != y->entry)
    return ACT_COMPARE (x->entry, y->entry);
  return x->exit != y->exit ? ACT_COMPARE (x->exit, y->exit) : g_strcmp0 (x->name, y->name);
}

static int
by_id (gconstpointer a, gconstpointer b)
{
  return ACT_COMPARE (((const ActMapRoute *) a)->id, ((const ActMapRoute *) b)->id);
}

/* Returns: (transfer full): the routes in @order, with those that are @alike summed in the first */
static GArray *
sum_routes (const ActMap *map, GCompareFunc order, GCompareFunc alike)
{
  GArray *routes = g_array_new (FALSE, FALSE, sizeof (ActMapRoute));
  g_array_append_vals (routes, map->routes, map->n_routes);
  g_array_sort (routes, order);

  ActMapRoute *items = (ActMapRoute *) routes->data;
  guint n = 0;
  for (guint i = 0; i < routes->len; i++) {
    if (items[i].id == ACT_NO_ID)
      continue;
    if (n == 0 || alike (&items[n - 1], &items[i]) != 0) {
      items[n++] = items[i];
      continue;
    }
    items[n - 1].evidence += items[i].evidence;
    items[n - 1].count += items[i].count;
  }
  return g_array_set_size (routes, n);
}

GArray *
act_digest_routes (const ActMap *map)
{
  return sum_routes (map, by_id_then_evidence, by_id);
}

GArray *
act_digest_turns (const ActMap *map)
{
  g_autoptr (GArray) routes = sum_routes (map, by_turn, by_turn);
  GArray *turns = g_array_new (FALSE, FALSE, sizeof (ActTurn));
  double total = 0;
  for (guint i = 0; i < routes->len; i++)
    total += g_array_index (routes, ActMapRoute, i).evidence;
  for (guint i = 0; i < routes->len; i++) {
    const ActMapRoute *route = &g_array_index (routes, ActMapRoute, i);
    ActTurn turn = { act_map_find_zone (map, route->entry), act_map_find_zone (map, route->exit),
                     route->name, route->count, route->evidence / total };
    g_array_append_val (turns, turn);
  }
  return turns;
}
