/* The abstract hidden Markov model as a dynamic Bayesian network: Osentoski, Manfredi and
 * Mahadevan, "Learning Hierarchical Models of Activity", section II.
 *
 * A top behaviour calls lower ones, which move between states. Each lower behaviour has the top
 * behaviours that may call it and the states in which it applies, and the joint belief is a dense
 * block of those for each. With one level, each top behaviour has one block to itself. */
#pragma once
#include "core/learners/ahmm/emission.h"
G_BEGIN_DECLS

typedef struct {
  guint axes, n_tops, n_states, n_mixtures, n_blocks;
  gboolean two_levels;
  gboolean fixed; /* the top behaviour never terminates (section III-B.4) */
} ActDbnShape;

/* A lower behaviour. Its cells are n_callers x n_states by rows. */
typedef struct {
  guint n_callers, n_states;
  guint cell, slot, move; /* the first of each */
} ActBlock;

/* One value of (top behaviour, lower behaviour, state). */
typedef struct {
  guint top, block;
  guint slot; /* numbers its (lower behaviour, state) */
} ActCell;

/* Cells of one top behaviour whose states and pairs both count up, so that a loop over them needs
 * no index. */
typedef struct {
  guint first, end;
  guint state, pair; /* of the first */
} ActRun;

/* Probabilities, or their expected counts. A flag has all its "no" and then all its "yes". */
typedef struct {
  double *all;    /* the block of memory that holds the rest */
  double *prior;  /* P(top at the start) */
  double *start;  /* by cell: P(lower, state at the start | top) */
  double *move;   /* by block, from by to: B(s, lower, s') */
  double *end;    /* flag by slot: beta_lower(s) */
  double *call;   /* by cell: sigma(lower | top, s) */
  double *finish; /* flag by pair: beta_top(s), once the lower has ended */
  double *resume; /* by pair: sigma(top | s) */
  double *stop;   /* flag by pair: whether the track ends, which the paper leaves out */
  double *mix;    /* by state and component: C(s, m) */
} ActTables;

typedef struct {
  ActDbnShape shape;
  guint n_cells, n_slots, n_moves, n_pairs, n_components, n_entries, n_distributions;
  ActBlock *blocks;
  ActCell *cells;
  guint *state_of, *pair_of; /* by cell; a pair is a (top behaviour, state) that occurs */
  guint *pair_state;
  GArray *runs;           /* ActRun */
  guint *distribution_of; /* by entry of the tables: those with the same number sum to one */

  ActTables p;
  ActComponent *components;

  /* Derived by act_dbn_prepare(). */
  double *keep, *give; /* by cell: the track goes on, and its lower behaviour does or does not */
  double *peaks;       /* by component, with its weight */
  double *terms;       /* a row over the components for each element of their means and whiteners */
} ActDbn;

/* Makes a network with uniform tables, whose components the caller must fit and then prepare.
 *
 * @calls: n_blocks x n_tops by rows: whether the top behaviour may call the lower one
 * @applies: n_blocks x n_states by rows: whether the lower behaviour applies in the state */
ActDbn *act_dbn_new (const ActDbnShape *shape, const guint8 *calls, const guint8 *applies);
void act_dbn_free (ActDbn *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActDbn, act_dbn_free)

/* Returns: zeroed tables. Release them with g_free() of `all`. */
ActTables act_dbn_new_tables (const ActDbn *self);

/* Sets each distribution that has @counts to the likeliest in which no outcome is impossible. */
void act_dbn_estimate (ActDbn *self, const ActTables *counts);

/* To be called when tables or components have changed. */
void act_dbn_prepare (ActDbn *self);

/* Whether any behaviour can terminate. */
static inline gboolean
act_dbn_terminates (const ActDbn *self)
{
  return self->shape.two_levels || !self->shape.fixed;
}

/* Fills @densities, of each component with its weight, and @emissions, P(@point | state). */
void act_dbn_emit (const ActDbn *self, const ActPoint point, double *densities, double *emissions);

G_END_DECLS
