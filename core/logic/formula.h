/* A formula of metric temporal logic, reduced to conjunction, prev, since and until. */
#pragma once
#include "core/track/event.h"
G_BEGIN_DECLS

/* A bound that is never reached: 73 years in nanoseconds, so that a few can be added safely. */
#define ACT_FOREVER (G_GINT64_CONSTANT (1) << 61)

typedef enum {
  ACT_OP_TRUE,
  ACT_OP_ATOM,
  ACT_OP_AND,
  ACT_OP_PREV,
  ACT_OP_SINCE,
  ACT_OP_UNTIL,
} ActOp;

/* A node's index, doubled, plus one if it is negated. Negation thus costs no node. */
typedef guint ActOperand;

typedef struct {
  gint64 from, to; /* nanoseconds, both included */
} ActInterval;

typedef struct {
  ActOp op;
  guint atom;
  ActOperand f, g; /* `prev` has the same one twice */
  ActInterval interval;
  gboolean ahead; /* whether it depends on later positions */
  gint64 delay;   /* after which its value is final */
  guint depth;    /* of nested temporal operators */
  guint n_parents, parents[2];
} ActFormulaNode;

typedef struct {
  GArray *nodes; /* ActFormulaNode, operands first */
  ActOperand root;
} ActFormula;

void act_formula_init (ActFormula *self);
void act_formula_clear (ActFormula *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ActFormula, act_formula_clear)

static inline ActOperand
act_not (ActOperand f)
{
  return f ^ 1;
}

static inline const ActFormulaNode *
act_formula_node (const ActFormula *self, ActOperand f)
{
  return &g_array_index (self->nodes, ActFormulaNode, f / 2);
}

/* The value of @f, given that of its node. */
static inline ActTruth
act_operand_value (ActOperand f, ActTruth of_node)
{
  return f & 1 ? ACT_TRUE - of_node : of_node;
}

/* Each of these adds to the formula. What one returns may be an operand of two others at most. */
ActOperand act_formula_true (ActFormula *self);
ActOperand act_formula_atom (ActFormula *self, guint atom);
ActOperand act_formula_and (ActFormula *self, ActOperand f, ActOperand g);
ActOperand act_formula_or (ActFormula *self, ActOperand f, ActOperand g);
ActOperand act_formula_prev (ActFormula *self, ActOperand f);

/* @op is since or until. The latter needs a finite @interval. */
ActOperand act_formula_temporal (ActFormula *self, ActOp op, ActOperand f, ActOperand g,
                                 ActInterval interval);

/* How far from a position @node looks before only a summary of the rest matters. */
static inline gint64
act_node_reach (const ActFormulaNode *node)
{
  return node->interval.to < ACT_FOREVER ? node->interval.to : node->interval.from;
}

G_END_DECLS
