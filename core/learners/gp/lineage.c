#include "core/learners/gp/lineage.h"
#include "core/base/compare.h"

/* Two activities are kin if they share this much of the shorter. They are the same, whatever other
 * kin they have, if they share this much of the longer. */
#define KIN_SHARE 0.5
#define SAME_SHARE 0.7

enum {
  OLD,
  NEW
};

typedef struct {
  guint of[2];   /* indices, by OLD and NEW */
  double shared; /* length */
} Link;

typedef struct {
  const ActNode *nodes[2];
  guint n[2];
  guint *n_kin[2];
  GArray *links; /* by the new activity */
} Family;

static double
length_of (const ActLine *line)
{
  return line->spacing * line->n;
}

static int
find_best_old (const ActIndex *olds, const ActLine *line, const double *row,
               const ActDimensions *dimensions)
{
  ActHit hits[ACT_MAX_HITS];
  guint n = act_index_find (olds, row + ACT_POSITION, row + ACT_HEADING, hits);
  double least = 2 * ACT_SAME_ACTIVITY;
  int best = -1;
  for (const ActHit *hit = hits; hit < hits + n; hit++) {
    const ActLine *old = act_index_get_line (olds, hit->line);
    if (hit->projection.at < -0.5 || hit->projection.at > old->n - 0.5)
      continue;
    double difference = act_weave_difference (line, row, old, hit->projection, dimensions);
    if (difference < least) {
      least = difference;
      best = (int) hit->line;
    }
  }
  return best;
}

static void
link_kin (Family *family, const ActIndex *olds, const ActLine *line, guint index,
          const ActDimensions *dimensions)
{
  Link links[ACT_MAX_STATIONS];
  guint n = 0;
  for (guint i = 0; i < line->n; i++) {
    int old = find_best_old (olds, line, act_line_row (line, i), dimensions);
    if (old < 0)
      continue;
    guint l = 0;
    while (l < n && links[l].of[OLD] != (guint) old)
      l++;
    if (l == n)
      links[n++] = (Link){ { old, index } };
    links[l].shared += line->spacing;
  }

  for (const Link *link = links; link < links + n; link++) {
    double shorter = MIN (length_of (line), length_of (act_index_get_line (olds, link->of[OLD])));
    if (link->shared < KIN_SHARE * shorter)
      continue;
    g_array_append_vals (family->links, link, 1);
    family->n_kin[OLD][link->of[OLD]]++;
    family->n_kin[NEW][index]++;
  }
}

static void
inherit (const Family *family, const GPtrArray *lines, ActNode *nodes)
{
  g_autofree gboolean *taken = g_new0 (gboolean, family->n[OLD]);
  for (guint l = 0; l < family->links->len; l++) {
    const Link *link = &g_array_index (family->links, Link, l);
    const ActNode *old = &family->nodes[OLD][link->of[OLD]];
    ActNode *node = &nodes[link->of[NEW]];
    double longer =
        MAX (length_of (old->activity->measured), length_of (lines->pdata[link->of[NEW]]));
    gboolean alone =
        family->n_kin[OLD][link->of[OLD]] == 1 && family->n_kin[NEW][link->of[NEW]] == 1;
    if (!node->name)
      node->name = old->name;
    if (!taken[link->of[OLD]] && !node->activity
        && (alone || link->shared >= SAME_SHARE * longer)) {
      taken[link->of[OLD]] = TRUE;
      node->id = old->id;
      node->activity = act_activity_ref (old->activity);
    }
  }
}

static guint
find_root (guint *parents, guint i)
{
  while (parents[i] != i)
    i = parents[i] = parents[parents[i]];
  return i;
}

static void
report_clan (GArray *const ids[2], GArray *events)
{
  guint n_old = ids[OLD]->len, n_new = ids[NEW]->len;
  ActChange change = n_old == 0      ? ACT_CHANGE_CREATED
                     : n_new == 0    ? ACT_CHANGE_FORGOTTEN
                     : n_new < n_old ? ACT_CHANGE_MERGED
                                     : ACT_CHANGE_SPLIT;
  if (n_old != 1 || n_new != 1)
    act_events_add_change (events, change, ACT_PART_ACTIVITY, (guint *) ids[OLD]->data, n_old,
                           (guint *) ids[NEW]->data, n_new);
}

static int
compare_clans (gconstpointer a, gconstpointer b, gpointer parents)
{
  guint x = find_root (parents, *(const guint *) a), y = find_root (parents, *(const guint *) b);
  return ACT_COMPARE (x, y);
}

/* One event for each clan of activities that kinship connects, so that `new` replaces `old`. The
 * old activities are numbered first, and the new ones after them. */
static void
report_changes (const Family *family, GArray *events)
{
  guint n_old = family->n[OLD], n = n_old + family->n[NEW];
  g_autofree guint *parents = g_new (guint, n);
  for (guint i = 0; i < n; i++)
    parents[i] = i;
  g_autoptr (GArray) sorted =
      g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (guint)), parents, n);
  for (guint l = 0; l < family->links->len; l++) {
    const Link *link = &g_array_index (family->links, Link, l);
    guint root = find_root (parents, link->of[OLD]);
    parents[find_root (parents, n_old + link->of[NEW])] = root;
  }

  g_array_sort_with_data (sorted, compare_clans, parents);

  const guint *members = (const guint *) sorted->data;
  g_autoptr (GArray) old_ids = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GArray) new_ids = g_array_new (FALSE, FALSE, sizeof (guint));
  GArray *const ids[] = { old_ids, new_ids };
  for (guint i = 0; i < n; i++) {
    guint side = members[i] >= n_old;
    g_array_append_val (ids[side], family->nodes[side][members[i] - side * n_old].id);
    if (i + 1 == n || compare_clans (&members[i], &members[i + 1], parents) != 0) {
      report_clan (ids, events);
      g_array_set_size (old_ids, 0);
      g_array_set_size (new_ids, 0);
    }
  }
}

/* One event lists the activities that carry on with more evidence. */
static void
report_updates (const Family *family, GArray *events)
{
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint l = 0; l < family->links->len; l++) {
    const Link *link = &g_array_index (family->links, Link, l);
    const ActNode *old = &family->nodes[OLD][link->of[OLD]],
                  *node = &family->nodes[NEW][link->of[NEW]];
    if (old->id == node->id && node->evidence > old->evidence)
      g_array_append_val (ids, node->id);
  }
  if (ids->len > 0)
    act_events_add_change (events, ACT_CHANGE_UPDATED, ACT_PART_ACTIVITY, (guint *) ids->data,
                           ids->len, (guint *) ids->data, ids->len);
}

void
act_lineage_trace (const ActGraph *earlier, const GPtrArray *lines, ActNode *nodes, guint *last_id,
                   const ActDimensions *dimensions, GArray *events)
{
  g_autofree guint *n_heirs = g_new0 (guint, earlier->nodes->len);
  g_autofree guint *n_parents = g_new0 (guint, lines->len);
  g_autoptr (GArray) links = g_array_new (FALSE, FALSE, sizeof (Link));
  Family family = { { (const ActNode *) earlier->nodes->data, nodes },
                    { earlier->nodes->len, lines->len },
                    { n_heirs, n_parents },
                    links };

  g_autoptr (ActIndex) olds = act_index_new ();
  for (guint i = 0; i < family.n[OLD]; i++)
    act_index_add (olds, family.nodes[OLD][i].activity->measured);
  for (guint i = 0; i < lines->len; i++)
    link_kin (&family, olds, lines->pdata[i], i, dimensions);

  inherit (&family, lines, nodes);
  for (guint i = 0; i < lines->len; i++)
    if (nodes[i].id == ACT_NO_ID)
      nodes[i].id = ++*last_id;
  report_changes (&family, events);
  report_updates (&family, events);
}
