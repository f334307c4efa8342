/* Likely and unlikely chains of activities: Tiger's thesis, section 5.3.2. */
#pragma once
#include "core/model/branches.h"
G_BEGIN_DECLS

#define ACT_CHAINS_MAX_STEPS 1000
#define ACT_CHAINS_MAX_COUNT 100

/* Release it with g_free(). */
typedef struct {
  double log_p;    /* of the chain, given the activity that the search began at */
  double distance; /* the length of its other activities */
  gboolean ends;   /* the track ends with it or, going backwards, began with it */
  guint n;
  guint indices[]; /* activities in the order of travel, with the one that the search began at */
} ActChain;

/* A chain grows until it has taken `steps` transitions, covers `distance`, or its track ends. So
 * the probabilities of all chains sum to one. Chains may go round a cycle. */
typedef struct {
  ActDirection direction;
  guint steps;       /* 1 to %ACT_CHAINS_MAX_STEPS */
  double distance;   /* 0 for no bound */
  guint count;       /* 1 to %ACT_CHAINS_MAX_COUNT */
  gboolean least;    /* the least likely chains, not the most */
  gboolean disjoint; /* each is the best that steps onto no activity that an earlier one did */
} ActChainQuery;

/**
 * act_map_find_chains:
 * @from: the index of an activity
 * @error: %ACT_ERROR_SETTING if @query is past a limit, or an exact answer means weighing more than
 *   a few million partial chains
 *
 * Returns: (transfer full) (nullable) (element-type ActChain): up to `count` chains, best first
 */
GPtrArray *act_map_find_chains (const ActMap *map, guint from, const ActChainQuery *query,
                                GError **error);

/* Returns: (transfer full) (nullable): the most likely chain between the activities at indices
 * @from and @to, or %NULL if there is none */
ActChain *act_map_find_path (const ActMap *map, guint from, guint to);

G_END_DECLS
