#include "core/learners/gp/graph.h"
#include "core/base/compare.h"
#include "core/learners/gp/lineage.h"

static void
node_clear (gpointer node)
{
  g_clear_pointer (&((ActNode *) node)->activity, act_activity_unref);
}

ActGraph *
act_graph_new (void)
{
  static gint stocks;
  ActGraph *self = g_atomic_rc_box_new0 (ActGraph);
  self->stock = g_atomic_int_add (&stocks, 1);
  self->nodes = g_array_new (FALSE, TRUE, sizeof (ActNode));
  g_array_set_clear_func (self->nodes, node_clear);
  self->transitions = g_array_new (FALSE, FALSE, sizeof (ActMapTransition));
  self->ways = act_ways_new ();
  return self;
}

ActGraph *
act_graph_ref (ActGraph *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
graph_clear (gpointer data)
{
  ActGraph *self = data;
  g_array_unref (self->nodes);
  g_array_unref (self->transitions);
  g_array_unref (self->ways);
}

void
act_graph_unref (ActGraph *self)
{
  g_atomic_rc_box_release_full (self, graph_clear);
}

/* Whether the last @passage of a loop is the start of the next lap, which will count it. */
static gboolean
starts_next_lap (const ActPassage *passage)
{
  for (const ActPassage *earlier = passage; earlier->follows; earlier--)
    if (earlier[-1].activity == passage->activity)
      return TRUE;
  return FALSE;
}

static void
weigh_activities (const ActGraph *self, const GArray *passages)
{
  for (guint i = 0; i < passages->len; i++) {
    const ActPassage *passage = &g_array_index (passages, ActPassage, i);
    const ActWay *way = &g_array_index (self->ways, ActWay, passage->way);
    gboolean last = i + 1 == passages->len || passage[1].way != passage->way;
    if (!(way->loops && last && starts_next_lap (passage)))
      g_array_index (self->nodes, ActNode, passage->activity).evidence += way->evidence;
  }
}

static void
fit_activities (const ActGraph *self, const GPtrArray *lines, const ActDimensions *dimensions)
{
  for (guint i = 0; i < lines->len; i++) {
    ActNode *node = &g_array_index (self->nodes, ActNode, i);
    if (node->activity && act_activity_still_fits (node->activity, lines->pdata[i]))
      continue;
    node_clear (node);
    act_line_round (lines->pdata[i]);
    node->activity = act_activity_new (lines->pdata[i], dimensions);
  }
}

static int
compare_ids (const void *a, const void *b)
{
  guint x = ((const ActNode *) a)->id, y = ((const ActNode *) b)->id;
  return ACT_COMPARE (x, y);
}

int
act_graph_find (const ActGraph *self, guint id)
{
  guint index;
  return g_array_binary_search (self->nodes, &(ActNode){ .id = id }, compare_ids, &index)
             ? (int) index
             : -1;
}

/* Returns: (transfer full): the new index of each node */
static guint *
sort_nodes (const ActGraph *self)
{
  g_autofree ActNode *unsorted = g_memdup2 (self->nodes->data, self->nodes->len * sizeof (ActNode));
  guint *indices = g_new (guint, self->nodes->len);
  g_array_sort (self->nodes, compare_ids);
  for (guint i = 0; i < self->nodes->len; i++)
    indices[i] = act_graph_find (self, unsorted[i].id);
  return indices;
}

int
act_graph_compare_transitions (const void *a, const void *b)
{
  const ActMapTransition *x = a, *y = b;
  if (x->from != y->from)
    return x->from < y->from ? -1 : 1;
  return ACT_COMPARE (x->to, y->to);
}

static void
sum_transitions (GArray *transitions)
{
  g_array_sort (transitions, act_graph_compare_transitions);
  ActMapTransition *items = (ActMapTransition *) transitions->data;
  guint n = 0;
  for (guint i = 0; i < transitions->len; i++) {
    if (n > 0 && act_graph_compare_transitions (&items[n - 1], &items[i]) == 0)
      items[n - 1].evidence += items[i].evidence;
    else
      items[n++] = items[i];
  }
  g_array_set_size (transitions, n);
}

static void
chain_ways (const ActGraph *self, const GArray *passages, const guint *indices)
{
  gboolean broken = FALSE;
  for (guint i = 0; i < passages->len; i++) {
    const ActPassage *passage = &g_array_index (passages, ActPassage, i);
    const ActWay *way = &g_array_index (self->ways, ActWay, passage->way);
    guint index = indices[passage->activity];
    if (passage->follows) {
      ActMapTransition transition = { indices[passage[-1].activity], index, way->evidence };
      g_array_append_val (self->transitions, transition);
    }

    broken = i > 0 && passage[-1].way == passage->way && (broken || !passage->follows);
    if (broken)
      g_array_set_size (way->chain, 0);
    else
      g_array_append_val (way->chain, index);
  }
  sum_transitions (self->transitions);
}

ActGraph *
act_graph_succeed (const ActGraph *earlier, GArray *ways, const ActCutting *cutting,
                   const ActDimensions *dimensions, GArray *events)
{
  ActGraph *self = act_graph_new ();
  g_array_unref (self->ways);
  self->ways = g_array_ref (ways);
  self->stock = earlier->stock;
  self->last_id = earlier->last_id;

  g_array_set_size (self->nodes, cutting->lines->len);
  weigh_activities (self, cutting->passages);
  act_lineage_trace (earlier, cutting->lines, (ActNode *) self->nodes->data, &self->last_id,
                     dimensions, events);
  fit_activities (self, cutting->lines, dimensions);
  g_autofree guint *indices = sort_nodes (self);
  chain_ways (self, cutting->passages, indices);

  for (guint w = 0; w < ways->len; w++) {
    ActWay *way = &g_array_index (ways, ActWay, w);
    if (way->journey.route == ACT_NO_ID)
      g_clear_pointer (&way->line, act_line_unref);
  }
  return self;
}
