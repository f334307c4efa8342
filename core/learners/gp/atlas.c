#include "core/learners/gp/atlas.h"
#include "core/learners/routes/bundle.h"
#include "core/math/statistics.h"
#include <string.h>

static gpointer
allocate (ActAtlas *self, gsize n, gsize size)
{
  gpointer block = g_malloc0_n (n, size);
  g_ptr_array_add (self->storage, block);
  return block;
}

static ActMapLine
describe_line (ActAtlas *self, const ActLine *table)
{
  ActMapPoint *points = allocate (self, table->n, sizeof *points);
  double pace_variance = 0;
  for (guint i = 0; i < table->n; i++) {
    const double *row = act_line_row (table, i);
    points[i] = (ActMapPoint){ .width = sqrt (row[ACT_POSITION_VARIANCE]),
                               .time = row[ACT_CLOCK],
                               .dwell = row[ACT_DWELL],
                               .stops = row[ACT_STOPS] };
    memcpy (points[i].position, row + ACT_POSITION, sizeof points[i].position);
    pace_variance += row[ACT_SPEED_VARIANCE] / table->n;
  }
  return (ActMapLine){ table->n, points, table->spacing * act_line_end (table),
                       sqrt (pace_variance) };
}

static void
add_lane (ActNetwork *network, ActLine *table, ActLane lane)
{
  act_index_add (network->index, table);
  lane.table = table;
  g_array_append_val (network->lanes, lane);
  if (!g_hash_table_contains (network->firsts, GUINT_TO_POINTER (lane.key)))
    g_hash_table_insert (network->firsts, GUINT_TO_POINTER (lane.key),
                         GUINT_TO_POINTER (network->lanes->len));
}

int
act_network_find (const ActNetwork *self, guint key, const char *class_name)
{
  int first = GPOINTER_TO_INT (g_hash_table_lookup (self->firsts, GUINT_TO_POINTER (key))) - 1;
  for (guint i = first; i < self->lanes->len && act_network_lane (self, i)->key == key; i++)
    if (act_network_lane (self, i)->class_name == class_name)
      return (int) i;
  return first;
}

static void
lay_out_activities (ActAtlas *self)
{
  ActMap *map = &self->map;
  ActMapActivity *activities = allocate (self, map->n_activities, sizeof *activities);
  for (guint i = 0; i < map->n_activities; i++) {
    const ActNode *node = &g_array_index (self->graph->nodes, ActNode, i);
    activities[i] = (ActMapActivity){ node->id,       node->name,
                                      node->evidence, node->evidence,
                                      node->evidence, describe_line (self, node->activity->table) };
    ActLane lane = { .key = node->id, .evidence = node->evidence };
    lane.next = act_map_transitions_from (map, i, &lane.n_next);
    add_lane (&self->activities, node->activity->table, lane);
  }
  for (guint t = 0; t < map->n_transitions; t++) {
    const ActMapTransition *transition = &map->transitions[t];
    double *ends = &activities[transition->from].ends, *starts = &activities[transition->to].starts;
    *ends = MAX (*ends - transition->evidence, 0);
    *starts = MAX (*starts - transition->evidence, 0);
  }
  map->activities = activities;
}

static const ActLine *
add_route_lane (ActAtlas *self, const ActWay *way)
{
  g_autoptr (ActLine) table = act_line_slice (way->line, 0, way->line->n);
  act_line_expect (table);
  act_line_finish (table, &self->dimensions);
  add_lane (&self->routes, table,
            (ActLane){ .key = way->key, .evidence = way->evidence, .class_name = way->class_name });

  for (guint i = 0; i < way->chain->len; i++) {
    guint index = g_array_index (way->chain, guint, i);
    self->routed[index] =
        MIN (self->routed[index] + way->evidence / self->map.activities[index].evidence, 1);
  }
  return table;
}

/* The map has one route for all the ways of a group, drawn as the heaviest of them. */
static void
lay_out_routes (ActAtlas *self, const ActGrouping *grouping)
{
  g_autoptr (GHashTable) groups = g_hash_table_new (g_int_hash, g_int_equal);
  for (guint g = 0; g < grouping->n_groups; g++)
    g_hash_table_add (groups, (gpointer) &grouping->groups[g]); /* which begins with its key */

  const GArray *ways = self->graph->ways;
  ActMapRoute *routes = allocate (self, ways->len, sizeof *routes);
  const ActWay *drawn = NULL;
  guint n = 0;
  for (guint w = 0; w < ways->len; w++) {
    const ActWay *way = &g_array_index (ways, ActWay, w);
    const ActLine *table = way->line ? add_route_lane (self, way) : NULL;
    if (!table && way->chain->len == 0)
      continue;

    gboolean another = !drawn || drawn->key != way->key;
    n += another;
    double evidence = routes[n - 1].evidence + way->evidence;
    if (another || way->evidence > drawn->evidence) {
      drawn = way;
      routes[n - 1] =
          (ActMapRoute){ .id = way->journey.route,
                         .name = way->journey.name,
                         .entry = way->journey.entry,
                         .exit = way->journey.exit,
                         .n_chain = way->chain->len,
                         .chain = (guint *) way->chain->data,
                         .line = table ? describe_line (self, table) : (ActMapLine){ 0 } };
    }
    const ActGroup *group = g_hash_table_lookup (groups, &way->key);
    routes[n - 1].evidence = evidence;
    routes[n - 1].count = group && !group->is_drawn ? group->count : 0;
  }
  self->map.n_routes = n;
  self->map.routes = routes;
}

static void
find_scales (ActAtlas *self, const GPtrArray *paths)
{
  double log_spacing = 0, evidence = 0;
  for (guint i = 0; i < self->activities.lanes->len; i++) {
    const ActLane *lane = act_network_lane (&self->activities, i);
    log_spacing += lane->evidence * log (lane->table->spacing);
    evidence += lane->evidence;
  }
  self->spacing = evidence > 0 ? exp (log_spacing / evidence) : INFINITY;

  double periods[64], noises[G_N_ELEMENTS (periods)];
  guint n = MIN (paths->len, G_N_ELEMENTS (periods));
  for (guint i = 0; i < n; i++) {
    const ActPath *path = paths->pdata[i * paths->len / n];
    periods[i] = path->period;
    noises[i] = path->noise;
  }
  self->map.period = n > 0 ? act_median (periods, n) : 0;
  self->map.noise = n > 0 ? act_median (noises, n) : 0;
}

static void
share_classes (ActAtlas *self)
{
  const ActLane *lanes = (const ActLane *) self->routes.lanes->data;
  double total = 0;
  for (guint i = 0; i < self->routes.lanes->len; i++)
    total += lanes[i].evidence;
  for (guint i = 0; i < self->routes.lanes->len && total > 0; i++) {
    double *share = g_hash_table_lookup (self->classes, lanes[i].class_name);
    if (!share) {
      share = allocate (self, 1, sizeof *share);
      g_hash_table_insert (self->classes, (gpointer) lanes[i].class_name, share);
    }
    *share += lanes[i].evidence / total;
  }
}

double
act_atlas_count_missing (const ActAtlas *self, guint lane, const char *class_name)
{
  const ActWay *way = &g_array_index (self->graph->ways, ActWay, lane);
  if (!class_name || !way->class_name || way->class_name == class_name)
    return 0;
  const char *const welcome[] = { class_name, NULL };
  for (guint i = 0; i < G_N_ELEMENTS (welcome); i++) {
    int sibling = act_network_find (&self->routes, way->key, welcome[i]);
    if (act_network_lane (&self->routes, sibling)->class_name == welcome[i])
      return 0;
  }
  const double *share = g_hash_table_lookup (self->classes, class_name);
  return share ? *share * (double) MIN (way->count, ACT_MAX_MEMBERS) : 0;
}

static ActNetwork
new_network (void)
{
  return (ActNetwork){ act_index_new (), g_array_new (FALSE, FALSE, sizeof (ActLane)),
                       g_hash_table_new (NULL, NULL) };
}

void
act_atlas_init (ActAtlas *self, ActGraph *graph, const ActGrouping *grouping,
                const ActDimensions *dimensions, guint64 tracks)
{
  *self = (ActAtlas){
    .graph = act_graph_ref (graph),
    .dimensions = *dimensions,
    .map = { .axes = dimensions->axes,
             .tracks = tracks,
             .n_activities = graph->nodes->len,
             .n_transitions = graph->transitions->len,
             .transitions = (const ActMapTransition *) graph->transitions->data,
             .n_zones = grouping->n_zones,
             .zones = grouping->zones },
    .activities = new_network (),
    .routes = new_network (),
    .classes = g_hash_table_new (NULL, NULL),
    .storage = g_ptr_array_new_with_free_func (g_free),
  };
  self->routed = allocate (self, graph->nodes->len, sizeof *self->routed);
  lay_out_activities (self);
  lay_out_routes (self, grouping);
  share_classes (self);
  find_scales (self, grouping->paths);
}

static void
clear_network (ActNetwork *network)
{
  act_index_free (network->index);
  g_array_unref (network->lanes);
  g_hash_table_unref (network->firsts);
}

void
act_atlas_clear (ActAtlas *self)
{
  clear_network (&self->activities);
  clear_network (&self->routes);
  g_hash_table_unref (self->classes);
  g_ptr_array_unref (self->storage);
  act_graph_unref (self->graph);
}
