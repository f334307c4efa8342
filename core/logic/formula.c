#include "core/logic/formula.h"

void
act_formula_init (ActFormula *self)
{
  *self = (ActFormula){ .nodes = g_array_new (FALSE, FALSE, sizeof (ActFormulaNode)) };
}

void
act_formula_clear (ActFormula *self)
{
  g_clear_pointer (&self->nodes, g_array_unref);
}

static ActOperand
append (ActFormula *self, ActFormulaNode node)
{
  g_array_append_val (self->nodes, node);
  return 2 * (self->nodes->len - 1);
}

static void
adopt (ActFormula *self, ActFormulaNode *parent, ActOperand operand)
{
  ActFormulaNode *child = &g_array_index (self->nodes, ActFormulaNode, operand / 2);

  g_return_if_fail (child->n_parents < G_N_ELEMENTS (child->parents));
  child->parents[child->n_parents++] = self->nodes->len;
  parent->ahead |= child->ahead;
  parent->delay = MAX (parent->delay, child->delay);
  parent->depth = MAX (parent->depth, child->depth);
}

static ActOperand
combine (ActFormula *self, ActOp op, ActOperand f, ActOperand g, ActInterval interval)
{
  ActFormulaNode node = {
    .op = op, .f = f, .g = g, .interval = interval, .ahead = op == ACT_OP_UNTIL
  };

  adopt (self, &node, f);
  if (g / 2 != f / 2)
    adopt (self, &node, g);
  node.depth += op != ACT_OP_AND;
  if (op == ACT_OP_UNTIL)
    node.delay = MIN (node.delay + interval.to, ACT_FOREVER);
  return append (self, node);
}

ActOperand
act_formula_true (ActFormula *self)
{
  return append (self, (ActFormulaNode){ .op = ACT_OP_TRUE });
}

ActOperand
act_formula_atom (ActFormula *self, guint atom)
{
  return append (self, (ActFormulaNode){ .op = ACT_OP_ATOM, .atom = atom });
}

ActOperand
act_formula_and (ActFormula *self, ActOperand f, ActOperand g)
{
  return combine (self, ACT_OP_AND, f, g, (ActInterval){ 0 });
}

ActOperand
act_formula_or (ActFormula *self, ActOperand f, ActOperand g)
{
  return act_not (act_formula_and (self, act_not (f), act_not (g)));
}

ActOperand
act_formula_prev (ActFormula *self, ActOperand f)
{
  return combine (self, ACT_OP_PREV, f, f, (ActInterval){ 0 });
}

ActOperand
act_formula_temporal (ActFormula *self, ActOp op, ActOperand f, ActOperand g, ActInterval interval)
{
  return combine (self, op, f, g, interval);
}
