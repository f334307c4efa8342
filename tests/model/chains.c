#include "core/model/chains.h"
#include "core/base/compare.h"
#include "core/base/error.h"
#include <math.h>

enum {
  SMALL = 7,
  LARGE = 10000,
  STEPS = 6,
  COUNT = 5
};

typedef struct {
  ActMap map;
  ActMapActivity activities[LARGE];
  ActMapTransition transitions[2 * LARGE];
} Graph;

static Graph *
graph_new (guint n, GRand *random)
{
  Graph *self = g_new0 (Graph, 1);
  self->map = (ActMap){ .n_activities = n,
                        .activities = self->activities,
                        .transitions = self->transitions };
  for (guint i = 0; i < n; i++)
    self->activities[i].line.length = g_rand_double_range (random, 1, 5);
  return self;
}

static void
graph_link (Graph *self, guint from, guint to, double evidence)
{
  self->transitions[self->map.n_transitions++] = (ActMapTransition){ from, to, evidence };
}

/* With cycles, loops, dead ends and tracks that end half way. */
static Graph *
graph_new_tangle (guint32 seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  Graph *self = graph_new (SMALL, random);

  for (guint from = 0; from < SMALL; from++) {
    self->activities[from].ends = g_rand_int_range (random, 0, 3) == 0 ? 3 : 0;
    self->activities[from].starts = g_rand_int_range (random, 0, 3) == 0 ? 2 : 0;
    for (guint to = 0; to < SMALL; to++)
      if (g_rand_double (random) < 0.4)
        graph_link (self, from, to, g_rand_double_range (random, 0.1, 10));
  }
  return self;
}

/* A torus, on which the next activity is three times as likely as the one 100 ahead. */
static Graph *
graph_new_torus (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  Graph *self = graph_new (LARGE, random);

  for (guint from = 0; from < LARGE; from++) {
    graph_link (self, from, (from + 1) % LARGE, 3);
    graph_link (self, from, (from + 100) % LARGE, 1);
  }
  return self;
}

/* The odds of each activity after or before @at, and last those of there being none. */
static void
plain_odds (const ActMap *map, ActDirection direction, guint at, double odds[SMALL + 1])
{
  const ActMapActivity *activity = &map->activities[at];
  double total = direction == ACT_FORWARDS ? activity->ends : activity->starts;

  memset (odds, 0, SMALL * sizeof (double));
  odds[SMALL] = total;
  for (const ActMapTransition *t = map->transitions; t < map->transitions + map->n_transitions; t++)
    if ((direction == ACT_FORWARDS ? t->from : t->to) == at)
      total += odds[direction == ACT_FORWARDS ? t->to : t->from] = t->evidence;
  for (guint i = 0; i <= SMALL; i++)
    odds[i] = total > 0 ? odds[i] / total : i == SMALL;
}

typedef struct {
  double p, distance;
  guint at, steps;
  guint visited; /* a bit for each activity stepped onto, and one for ending at once */
} Walk;

static void
enumerate (const ActMap *map, const ActChainQuery *query, Walk walk, GArray *all)
{
  if (walk.at == SMALL || walk.steps == query->steps
      || (query->distance > 0 && walk.distance >= query->distance)) {
    g_array_append_val (all, walk);
    return;
  }
  double odds[SMALL + 1];
  plain_odds (map, query->direction, walk.at, odds);
  for (guint to = 0; to <= SMALL; to++) {
    guint bit = to < SMALL || walk.steps == 0 ? 1U << to : 0;
    Walk next = { walk.p * odds[to], walk.distance + map->activities[to].line.length, to,
                  walk.steps + 1, walk.visited | bit };
    if (odds[to] > 0)
      enumerate (map, query, next, all);
  }
}

static int
by_rising_p (gconstpointer a, gconstpointer b)
{
  double difference = ((const Walk *) a)->p - ((const Walk *) b)->p;
  return ACT_COMPARE (difference, 0);
}

/* Walks @chain, to check its odds and its distance. Returns: what it visits */
static guint
check_chain (const ActMap *map, ActDirection direction, const ActChain *chain)
{
  double p = 1, distance = 0, odds[SMALL + 1] = { 0 };
  guint visited = chain->n == 1 ? 1U << SMALL : 0;

  for (guint i = 0; i < chain->n; i++) {
    guint at = chain->indices[direction == ACT_FORWARDS ? i : chain->n - 1 - i];
    if (i > 0) {
      p *= odds[at];
      distance += map->activities[at].line.length;
      visited |= 1U << at;
    }
    plain_odds (map, direction, at, odds);
  }
  g_assert_cmpfloat_with_epsilon (chain->log_p, log (chain->ends ? p * odds[SMALL] : p), 1e-9);
  g_assert_cmpfloat_with_epsilon (chain->distance, distance, 1e-9);
  return visited;
}

static void
assert_matches_brute_force (const ActMap *map, const ActChainQuery *query)
{
  g_autoptr (GPtrArray) chains = act_map_find_chains (map, 0, query, NULL);
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (Walk));
  guint found = 0, taken = 0;

  enumerate (map, query, (Walk){ .p = 1 }, all);
  g_array_sort (all, by_rising_p);
  for (guint i = 0; i < all->len && found < query->count; i++) {
    const Walk *walk = &g_array_index (all, Walk, query->least ? i : all->len - 1 - i);
    if (query->disjoint && (walk->visited & taken))
      continue;
    g_assert_cmpuint (found, <, chains->len);
    const ActChain *chain = chains->pdata[found++];
    g_assert_cmpuint (chain->indices[query->direction == ACT_FORWARDS ? 0 : chain->n - 1], ==, 0);
    g_assert_cmpfloat_with_epsilon (chain->log_p, log (walk->p), 1e-9);
    taken |= check_chain (map, query->direction, chain);
    i -= query->disjoint; /* the chain may be another one, of equal odds */
  }
  g_assert_cmpuint (found, ==, chains->len);
}

static void
test_chains_match_brute_force (void)
{
  for (guint32 seed = 0; seed < 200; seed++) {
    g_autofree Graph *graph = graph_new_tangle (seed);
    for (guint bits = 0; bits < 16; bits++) {
      ActChainQuery query = { bits & 1 ? ACT_BACKWARDS : ACT_FORWARDS,
                              STEPS,
                              bits & 2 ? 12 : 0,
                              1 + seed % COUNT,
                              (bits & 4) != 0,
                              (bits & 8) != 0 };
      assert_matches_brute_force (&graph->map, &query);
    }
  }
}

/* The best odds of reaching each activity from the first, by Bellman and Ford. */
static void
plain_reach (const ActMap *map, double best[SMALL])
{
  double odds[SMALL + 1];
  for (guint round = 0; round < SMALL * SMALL; round++) {
    plain_odds (map, ACT_FORWARDS, round % SMALL, odds);
    for (guint to = 0; to < SMALL; to++)
      best[to] = MAX (best[to], best[round % SMALL] * odds[to]);
  }
}

static void
test_paths_match_brute_force (void)
{
  for (guint32 seed = 0; seed < 100; seed++) {
    g_autofree Graph *graph = graph_new_tangle (seed);
    double best[SMALL] = { 1 };

    plain_reach (&graph->map, best);
    for (guint to = 0; to < SMALL; to++) {
      g_autofree ActChain *path = act_map_find_path (&graph->map, 0, to);
      g_assert_cmpfloat_with_epsilon (path ? exp (path->log_p) : 0, best[to], 1e-12);
      if (!path)
        continue;
      g_assert_true (path->indices[0] == 0 && path->indices[path->n - 1] == to);
      check_chain (&graph->map, ACT_FORWARDS, path);
    }
  }
}

static void
test_a_large_cyclic_graph (void)
{
  g_autofree Graph *graph = graph_new_torus ();
  ActChainQuery query = { .steps = 100, .count = COUNT, .least = TRUE };
  g_autoptr (GPtrArray) chains = act_map_find_chains (&graph->map, 0, &query, NULL);
  g_autofree ActChain *path = act_map_find_path (&graph->map, 0, LARGE - 1);

  g_assert_cmpuint (chains->len, ==, COUNT);
  g_assert_cmpfloat_with_epsilon (((ActChain *) chains->pdata[0])->log_p, 100 * log (0.25), 1e-9);
  g_assert_cmpfloat_with_epsilon (path->log_p, 99 * log (0.25 * 0.75), 1e-9);
}

static void
test_queries_past_the_limits_are_refused (void)
{
  g_autofree Graph *graph = graph_new_torus ();
  const ActChainQuery queries[] = { { .steps = 0, .count = 1 },
                                    { .steps = 1, .count = ACT_CHAINS_MAX_COUNT + 1 },
                                    { .steps = 1, .count = 1, .distance = NAN },
                                    { .steps = ACT_CHAINS_MAX_STEPS,
                                      .count = ACT_CHAINS_MAX_COUNT } };

  for (guint i = 0; i < G_N_ELEMENTS (queries); i++) {
    g_autoptr (GError) error = NULL;
    g_assert_null (act_map_find_chains (&graph->map, 0, &queries[i], &error));
    g_assert_error (error, ACT_ERROR, ACT_ERROR_SETTING);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/chains/brute-force", test_chains_match_brute_force);
  g_test_add_func ("/chains/paths", test_paths_match_brute_force);
  g_test_add_func ("/chains/large", test_a_large_cyclic_graph);
  g_test_add_func ("/chains/limits", test_queries_past_the_limits_are_refused);
  return g_test_run ();
}
