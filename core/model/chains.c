/* Chains are grown a step at a time. Of those that meet at an activity, one is dropped if `count`
 * others are bound to finish at least as well, which keeps the search exact and small. */
#include "core/model/chains.h"
#include "core/base/compare.h"
#include "core/base/error.h"
#include <math.h>

/* About a second and 100 MB. */
#define MAX_TRAILS 3000000

#define NO_PARENT G_MAXUINT

/* A partial chain, as its last step. */
typedef struct {
  guint at;     /* the index of an activity, or ACT_BRANCH_END */
  guint parent; /* the trail that it extends */
  double log_p, distance;
} Trail;

typedef struct {
  const ActMap *map;
  ActChainQuery query;
  ActBranches *branches;
  GArray *trails;   /* all that have been extended */
  GArray *open;     /* those to extend next */
  GArray *finished; /* the best so far */
  gboolean *taken;  /* by an earlier disjoint chain: for each activity, then for ending at once */
  double bar;       /* the log_p below which a trail cannot join the most likely any more */
  gsize weighed;
} Search;

static Search
search_begin (const ActMap *map, const ActChainQuery *query)
{
  return (Search){ .map = map,
                   .query = *query,
                   .branches = act_branches_new (map, query->direction),
                   .trails = g_array_new (FALSE, FALSE, sizeof (Trail)),
                   .open = g_array_new (FALSE, FALSE, sizeof (Trail)),
                   .finished = g_array_new (FALSE, FALSE, sizeof (Trail)),
                   .taken = g_new0 (gboolean, map->n_activities + 1) };
}

static void
search_clear (Search *self)
{
  act_branches_free (self->branches);
  g_array_unref (self->trails);
  g_array_unref (self->open);
  g_array_unref (self->finished);
  g_free (self->taken);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Search, search_clear)

static const Trail *
trail_at (const Search *self, guint index)
{
  return index == NO_PARENT ? NULL : &g_array_index (self->trails, Trail, index);
}

static Trail
follow (const Search *self, guint parent, const ActBranch *branch)
{
  const Trail *trail = trail_at (self, parent);
  double length =
      branch->to == ACT_BRANCH_END ? 0.0 : self->map->activities[branch->to].line.length;
  return (Trail){ branch->to, parent, trail->log_p + log (branch->p), trail->distance + length };
}

static ActChain *
chain_new (const Search *self, const Trail *end)
{
  const Trail *last = end->at == ACT_BRANCH_END ? trail_at (self, end->parent) : end;
  guint n = 0;
  for (const Trail *t = last; t; t = trail_at (self, t->parent))
    n++;

  ActChain *chain = g_malloc (sizeof (ActChain) + n * sizeof (guint));
  *chain = (ActChain){ end->log_p, end->distance, end != last, n };
  for (const Trail *t = last; t; t = trail_at (self, t->parent), n--)
    chain->indices[self->query.direction == ACT_FORWARDS ? n - 1 : chain->n - n] = t->at;
  return chain;
}

static int
by_odds (gconstpointer a, gconstpointer b, gpointer data)
{
  const ActChainQuery *query = data;
  int rising = ACT_COMPARE (((const Trail *) a)->log_p, ((const Trail *) b)->log_p);
  return query->least ? rising : -rising;
}

/* Whether two trails can be ranked. Among the least likely, one with farther to go can only get
 * less likely still, unless earlier disjoint chains bar its way. */
static int
by_meeting (const Trail *a, const Trail *b, const ActChainQuery *query)
{
  if (a->at != b->at)
    return ACT_COMPARE (a->at, b->at);
  return query->least && query->disjoint && query->distance > 0.0
             ? ACT_COMPARE (a->distance, b->distance)
             : 0;
}

static int
by_meeting_then_odds (gconstpointer a, gconstpointer b, gpointer query)
{
  int meeting = by_meeting (a, b, query);
  return meeting != 0 ? meeting : by_odds (a, b, query);
}

/* Lower is better: every further step can only lower the odds. */
static double
handicap (const ActChainQuery *query, const Trail *trail)
{
  if (query->distance <= 0.0)
    return 0.0;
  return query->least ? trail->distance : -trail->distance;
}

/* Moves to `trails` each open trail that fewer than `count` others beat in odds and handicap. */
static void
keep_contenders (Search *self)
{
  double lowest[ACT_CHAINS_MAX_COUNT + 1]; /* handicaps kept at this meeting, rising */
  guint kept = 0;

  g_array_sort_with_data (self->open, by_meeting_then_odds, &self->query);
  for (guint i = 0; i < self->open->len; i++) {
    const Trail *trail = &g_array_index (self->open, Trail, i);
    if (i > 0 && by_meeting (trail - 1, trail, &self->query) != 0)
      kept = 0;

    double own = handicap (&self->query, trail);
    guint place = kept;
    for (; place > 0 && lowest[place - 1] > own; place--)
      lowest[place] = lowest[place - 1];
    if (place == self->query.count)
      continue;
    lowest[place] = own;
    kept = MIN (kept + 1, self->query.count);
    g_array_append_vals (self->trails, trail, 1);
  }
  g_array_set_size (self->open, 0);
}

static gboolean
is_taken (const Search *self, const Trail *trail)
{
  if (trail->at == ACT_BRANCH_END)
    return trail->parent == 0 && self->taken[self->map->n_activities];
  return self->taken[trail->at];
}

static void
extend (Search *self, guint parent, gboolean is_last_step)
{
  guint n = 0;
  const ActBranch *branches = act_branches_at (self->branches, trail_at (self, parent)->at, &n);

  self->weighed += n;
  for (guint i = 0; i < n; i++) {
    Trail next = follow (self, parent, &branches[i]);
    gboolean is_far = self->query.distance > 0.0 && next.distance >= self->query.distance;
    gboolean is_finished = is_last_step || is_far || next.at == ACT_BRANCH_END;
    if (!is_taken (self, &next) && next.log_p >= self->bar)
      g_array_append_val (is_finished ? self->finished : self->open, next);
  }
}

static void
keep_best_finished (Search *self)
{
  guint count = self->query.count;

  g_array_sort_with_data (self->finished, by_odds, &self->query);
  g_array_set_size (self->finished, MIN (self->finished->len, count));
  if (!self->query.least && self->finished->len == count)
    self->bar = g_array_index (self->finished, Trail, count - 1).log_p;
}

/* Leaves the best chains in `finished`. Returns: %FALSE if that was too much work */
static gboolean
search_from (Search *self, guint from)
{
  self->bar = -INFINITY;
  g_array_set_size (self->trails, 0);
  g_array_set_size (self->finished, 0);
  g_array_append_vals (self->open, &(Trail){ .at = from, .parent = NO_PARENT }, 1);

  for (guint step = 1; self->open->len > 0; step++) {
    guint first = self->trails->len;
    keep_contenders (self);
    for (guint i = first; i < self->trails->len; i++) {
      extend (self, i, step == self->query.steps);
      if (self->weighed > MAX_TRAILS)
        return FALSE;
    }
    keep_best_finished (self);
  }
  return TRUE;
}

static void
take (Search *self, const Trail *end)
{
  for (const Trail *t = end; t->parent != NO_PARENT; t = trail_at (self, t->parent))
    if (t->at != ACT_BRANCH_END)
      self->taken[t->at] = TRUE;
    else if (t->parent == 0)
      self->taken[self->map->n_activities] = TRUE;
}

static gboolean
check_query (const ActChainQuery *query, GError **error)
{
  if (query->steps >= 1 && query->steps <= ACT_CHAINS_MAX_STEPS && query->count >= 1
      && query->count <= ACT_CHAINS_MAX_COUNT && query->distance >= 0.0)
    return TRUE;
  g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
               "ask for 1 to %d chains of 1 to %d steps, and no negative distance",
               ACT_CHAINS_MAX_COUNT, ACT_CHAINS_MAX_STEPS);
  return FALSE;
}

GPtrArray *
act_map_find_chains (const ActMap *map, guint from, const ActChainQuery *query, GError **error)
{
  g_return_val_if_fail (from < map->n_activities, NULL);
  if (!check_query (query, error))
    return NULL;

  g_autoptr (GPtrArray) chains = g_ptr_array_new_with_free_func (g_free);
  g_auto (Search) search = search_begin (map, query);
  search.query.count = query->disjoint ? 1 : query->count;
  do {
    if (!search_from (&search, from)) {
      g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                   "there are too many chains to compare; ask for fewer or shorter ones");
      return NULL;
    }
    for (guint i = 0; i < search.finished->len; i++) {
      g_ptr_array_add (chains, chain_new (&search, &g_array_index (search.finished, Trail, i)));
      take (&search, &g_array_index (search.finished, Trail, i));
    }
  } while (query->disjoint && search.finished->len > 0 && chains->len < query->count);
  return g_steal_pointer (&chains);
}

/* Dijkstra's algorithm on -log p, with `taken` for the activities that are settled. */
ActChain *
act_map_find_path (const ActMap *map, guint from, guint to)
{
  g_return_val_if_fail (from < map->n_activities && to < map->n_activities, NULL);
  g_auto (Search) search = search_begin (map, &(ActChainQuery){ .direction = ACT_FORWARDS });
  g_autoptr (GSequence) queue = g_sequence_new (g_free);

  g_sequence_append (queue,
                     g_memdup2 (&(Trail){ .at = from, .parent = NO_PARENT }, sizeof (Trail)));
  while (!g_sequence_is_empty (queue)) {
    Trail best = *(Trail *) g_sequence_get (g_sequence_get_begin_iter (queue));
    g_sequence_remove (g_sequence_get_begin_iter (queue));
    if (best.at == to)
      return chain_new (&search, &best);
    if (best.at == ACT_BRANCH_END || search.taken[best.at])
      continue;

    guint n = 0;
    const ActBranch *branches = act_branches_at (search.branches, best.at, &n);
    search.taken[best.at] = TRUE;
    g_array_append_val (search.trails, best);
    for (guint i = 0; i < n; i++) {
      Trail next = follow (&search, search.trails->len - 1, &branches[i]);
      g_sequence_insert_sorted (queue, g_memdup2 (&next, sizeof next), by_odds, &search.query);
    }
  }
  return NULL;
}
