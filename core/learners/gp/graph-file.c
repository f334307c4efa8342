/* The graph's members of the model file, which docs/model-file.md describes. */
#include "core/learners/gp/graph.h"

#define MAX_ITEMS (1 << 24)
#define MAX_EVIDENCE 1e18

static guint
id_at (const ActGraph *self, guint index)
{
  return g_array_index (self->nodes, ActNode, index).id;
}

static void
write_node (const ActNode *node, ActJsonWriter *json)
{
  act_json_begin_object (json, NULL, ACT_JSON_INLINE);
  act_json_put_integer (json, "id", node->id);
  act_json_put_string (json, "name", node->name);
  act_json_put_number (json, "evidence", node->evidence);
  act_line_write (node->activity->measured, json, "line");
  act_json_end_object (json);
}

static void
write_transition (const ActGraph *self, const ActMapTransition *transition, ActJsonWriter *json)
{
  act_json_begin_object (json, NULL, ACT_JSON_INLINE);
  act_json_put_integer (json, "from", id_at (self, transition->from));
  act_json_put_integer (json, "to", id_at (self, transition->to));
  act_json_put_number (json, "evidence", transition->evidence);
  act_json_end_object (json);
}

static void
write_way (const ActGraph *self, const ActWay *way, ActJsonWriter *json)
{
  act_json_begin_object (json, NULL, ACT_JSON_INLINE);
  act_json_put_integer (json, "route", way->journey.route);
  act_json_put_string (json, "name", way->journey.name);
  act_json_put_string (json, "class", way->class_name);
  act_json_put_integer (json, "entry", way->journey.entry);
  act_json_put_integer (json, "exit", way->journey.exit);
  act_json_begin_array (json, "chain", ACT_JSON_INLINE);
  for (guint i = 0; i < way->chain->len; i++)
    act_json_put_integer (json, NULL, id_at (self, g_array_index (way->chain, guint, i)));
  act_json_end_array (json);
  act_json_put_number (json, "evidence", way->evidence);
  act_json_put_integer (json, "group", way->key);
  act_json_put_number (json, "share", way->share);
  act_json_put_integer (json, "measured_at", (gint64) way->count);
  if (way->line)
    act_line_write (way->line, json, "line");
  act_json_end_object (json);
}

void
act_graph_write (const ActGraph *self, ActJsonWriter *json)
{
  act_json_put_integer (json, "last_activity", self->last_id);
  act_json_begin_array (json, "activities", ACT_JSON_SPREAD);
  for (guint i = 0; i < self->nodes->len; i++)
    write_node (&g_array_index (self->nodes, ActNode, i), json);
  act_json_end_array (json);

  act_json_begin_array (json, "transitions", ACT_JSON_SPREAD);
  for (guint i = 0; i < self->transitions->len; i++)
    write_transition (self, &g_array_index (self->transitions, ActMapTransition, i), json);
  act_json_end_array (json);

  act_json_begin_array (json, "ways", ACT_JSON_SPREAD);
  for (guint i = 0; i < self->ways->len; i++)
    write_way (self, &g_array_index (self->ways, ActWay, i), json);
  act_json_end_array (json);
}

static void
read_node (ActGraph *self, ActJsonReader *json, JsonObject *object, const ActDimensions *dimensions)
{
  guint after = self->nodes->len ? id_at (self, self->nodes->len - 1) : ACT_NO_ID;
  ActNode node = { .id = act_json_get_integer (json, object, "id", after + 1, self->last_id) };
  node.name = act_json_get_name (json, object, "name");
  node.evidence = act_json_get_number (json, object, "evidence", G_MINDOUBLE, MAX_EVIDENCE);
  g_autoptr (ActLine) line =
      act_line_load (json, act_json_get_object (json, object, "line"), dimensions);
  if (line) {
    node.activity = act_activity_new (line, dimensions);
    g_array_append_val (self->nodes, node);
  }
}

static guint
read_index (const ActGraph *self, ActJsonReader *json, double id)
{
  int index = act_graph_find (self, (guint) id);
  act_json_require (json, index >= 0, "it refers to an activity that it lacks");
  return MAX (index, 0);
}

static void
read_transition (ActGraph *self, ActJsonReader *json, JsonObject *object)
{
  ActMapTransition transition;
  transition.from =
      read_index (self, json, act_json_get_number (json, object, "from", 1, G_MAXINT));
  transition.to = read_index (self, json, act_json_get_number (json, object, "to", 1, G_MAXINT));
  transition.evidence = act_json_get_number (json, object, "evidence", G_MINDOUBLE, MAX_EVIDENCE);

  guint n = self->transitions->len;
  const ActMapTransition *before =
      n ? &g_array_index (self->transitions, ActMapTransition, n - 1) : NULL;
  act_json_require (json, !before || act_graph_compare_transitions (before, &transition) < 0,
                    "its transitions are out of order");
  g_array_append_val (self->transitions, transition);
}

static GArray *
read_chain (const ActGraph *self, ActJsonReader *json, JsonObject *object)
{
  guint n = act_json_get_length (json, object, "chain", MAX_ITEMS);
  g_autofree double *ids = g_new0 (double, n);
  act_json_get_numbers (json, object, "chain", 1, G_MAXINT, ids, n);

  GArray *chain = g_array_sized_new (FALSE, FALSE, sizeof (guint), n);
  for (guint i = 0; i < n; i++) {
    guint index = read_index (self, json, ids[i]);
    g_array_append_val (chain, index);
  }
  return chain;
}

static void
read_way (ActGraph *self, ActJsonReader *json, JsonObject *object, const ActDimensions *dimensions)
{
  ActWay way = { 0 };
  way.journey.route = act_json_get_integer (json, object, "route", 0, G_MAXINT);
  way.journey.name = act_json_get_name (json, object, "name");
  way.class_name = act_json_get_name (json, object, "class");
  way.journey.entry = act_json_get_integer (json, object, "entry", 0, G_MAXINT);
  way.journey.exit = act_json_get_integer (json, object, "exit", 0, G_MAXINT);
  way.chain = read_chain (self, json, object);
  way.evidence = act_json_get_number (json, object, "evidence", G_MINDOUBLE, MAX_EVIDENCE);
  way.key = act_json_get_integer (json, object, "group", 0, G_MAXUINT);
  way.share = act_json_get_number (json, object, "share", 0, 2);
  way.count = act_json_get_integer (json, object, "measured_at", 0, G_MAXINT64);
  if (way.journey.route != ACT_NO_ID) {
    guint n = self->ways->len;
    act_json_require (json, n == 0 || g_array_index (self->ways, ActWay, n - 1).line,
                      "a route comes after a stray");
    way.line = act_line_load (json, act_json_get_object (json, object, "line"), dimensions);
  }
  g_array_append_val (self->ways, way);
}

ActGraph *
act_graph_read (ActJsonReader *json, JsonObject *object, const ActDimensions *dimensions)
{
  g_autoptr (ActGraph) self = act_graph_new ();
  self->last_id = act_json_get_integer (json, object, "last_activity", 0, G_MAXINT);

  guint n = act_json_get_length (json, object, "activities", MAX_ITEMS);
  for (guint i = 0; i < n && !json->error; i++)
    read_node (self, json, act_json_get_element (json, object, "activities", i), dimensions);

  n = act_json_get_length (json, object, "transitions", MAX_ITEMS);
  for (guint i = 0; i < n && !json->error; i++)
    read_transition (self, json, act_json_get_element (json, object, "transitions", i));

  n = act_json_get_length (json, object, "ways", MAX_ITEMS);
  for (guint i = 0; i < n && !json->error; i++)
    read_way (self, json, act_json_get_element (json, object, "ways", i), dimensions);
  return json->error ? NULL : g_steal_pointer (&self);
}
