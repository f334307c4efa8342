/* Reads formulas, by recursive descent from the loosest binding operator to the tightest. */
#include "core/logic/syntax.h"
#include <math.h>

#define ALL_TIME ((ActInterval){ 0, ACT_FOREVER })

/* Gives the statement's @object the class that a constraint asks of it. */
static void
inherit_class (ActSyntax *self, guint object, const char *class_name, ActSpot spot)
{
  const char **own = &self->rule->classes[object];

  if (class_name && *own && *own != class_name)
    act_lexer_fail (&self->lexer, spot, "this is about a '%s', not a '%s'; make the classes agree",
                    class_name, *own);
  if (class_name)
    *own = class_name;
}

/* The (a, b) after the name of @constraint, which may be left out if they are the statement's. */
static void
parse_arguments (ActSyntax *self, const ActRule *constraint, ActSpot spot, guint objects[2])
{
  guint n = self->rule->n_objects;

  if (act_lexer_accept (&self->lexer, "(")) {
    objects[0] = act_parse_object (self);
    n = 1 + act_lexer_accept (&self->lexer, ",");
    objects[1] = n == 2 ? act_parse_object (self) : objects[0];
    act_lexer_expect (&self->lexer, ")");
  }
  if (n != constraint->n_objects || (n == 2 && objects[0] == objects[1]))
    act_lexer_fail (&self->lexer, spot, "'%s' is about %s, as in %s(a, b) = %s(%s)",
                    constraint->name, constraint->n_objects == 2 ? "two objects" : "one object",
                    self->rule->name, constraint->name, constraint->n_objects == 2 ? "a, b" : "a");
}

ActAtom
act_parse_certainty (ActSyntax *self)
{
  ActAtom atom = { .objects = { 0, self->rule->n_objects - 1 } };
  guint objects[2] = { 0, self->rule->n_objects - 1 };
  ActSpot spot = act_syntax_spot (self);

  if (act_lexer_accept (&self->lexer, "P")) {
    act_lexer_expect (&self->lexer, "(");
    atom.claim = act_parse_claim (self);
    act_lexer_expect (&self->lexer, ")");
    return atom;
  }
  const ActRule *constraint = act_syntax_look_up (self, self->constraints, "constraint");
  if (!constraint)
    return atom;
  parse_arguments (self, constraint, spot, objects);
  atom = g_array_index (constraint->atoms, ActAtom, 0);
  for (guint i = 0; i < 2; i++) {
    atom.objects[i] = objects[atom.objects[i]];
    inherit_class (self, objects[i], constraint->classes[i], spot);
  }
  return atom;
}

static ActOperand
add_atom (ActSyntax *self, ActAtom atom, ActComparison comparison, double bound)
{
  atom.range = act_range_narrow (ACT_WHOLE_RANGE, comparison, bound);
  g_array_append_val (self->rule->atoms, atom);
  return act_formula_atom (&self->rule->formula, self->rule->atoms->len - 1);
}

static ActOperand
parse_threshold (ActSyntax *self)
{
  ActAtom atom = act_parse_certainty (self);
  ActComparison comparison = { .above = TRUE, .or_equal = TRUE };

  if (!act_accept_comparison (self, &comparison))
    return add_atom (self, atom, comparison, NAN);
  double bound = act_parse_probability (self);
  ActOperand reached = add_atom (self, atom, comparison, bound);
  if (!act_lexer_accept (&self->lexer, "release"))
    return reached;

  ActSpot spot = act_syntax_spot (self);
  double release = act_parse_probability (self);
  if (comparison.above ? release > bound : release < bound)
    act_lexer_fail (&self->lexer, spot, "release must be the looser threshold; swap the two");
  ActOperand kept = add_atom (self, atom, comparison, release);
  return act_formula_temporal (&self->rule->formula, ACT_OP_SINCE, kept, reached, ALL_TIME);
}

static ActOperand
parse_bracketed (ActSyntax *self)
{
  act_lexer_expect (&self->lexer, "(");
  ActOperand f = act_parse_formula (self);
  act_lexer_expect (&self->lexer, ")");
  return f;
}

static ActOperand
parse_primary (ActSyntax *self)
{
  ActFormula *formula = &self->rule->formula;
  gboolean yes;

  if (formula->nodes->len > ACT_MAX_NODES)
    act_lexer_fail (&self->lexer, act_syntax_spot (self),
                    "a rule may have %d operators and operands; split it", ACT_MAX_NODES);
  if (act_token_is (act_lexer_peek (&self->lexer, 0), "("))
    return parse_bracketed (self);
  if ((yes = act_lexer_accept (&self->lexer, "true")) || act_lexer_accept (&self->lexer, "false"))
    return yes ? act_formula_true (formula) : act_not (act_formula_true (formula));
  if ((yes = act_lexer_accept (&self->lexer, "rise")) || act_lexer_accept (&self->lexer, "fall")) {
    ActOperand now = parse_bracketed (self), before = act_formula_prev (formula, now);
    return act_formula_and (formula, yes ? now : act_not (now), yes ? act_not (before) : before);
  }
  return parse_threshold (self);
}

static ActInterval
parse_interval (ActSyntax *self, ActOp op)
{
  ActSpot spot = act_syntax_spot (self);
  ActInterval interval = ALL_TIME;

  if (act_lexer_accept (&self->lexer, "[")) {
    if (!act_token_is (act_lexer_peek (&self->lexer, 0), ":"))
      interval.from = act_parse_duration (self);
    if (!act_lexer_accept (&self->lexer, ":"))
      act_lexer_expect (&self->lexer, ",");
    if (!act_lexer_accept (&self->lexer, "inf")
        && !act_token_is (act_lexer_peek (&self->lexer, 0), "]"))
      interval.to = act_parse_duration (self);
    act_lexer_expect (&self->lexer, "]");
  }
  if (op == ACT_OP_UNTIL && interval.to == ACT_FOREVER)
    act_lexer_fail (&self->lexer, spot, "the future needs a finite bound; write one as [0,10s]");
  if (interval.from > interval.to)
    act_lexer_fail (&self->lexer, spot, "this interval is empty; swap its ends");
  return interval;
}

static ActOperand parse_unary (ActSyntax *self);

static ActOperand
parse_operand (ActSyntax *self)
{
  act_syntax_descend (self);
  ActOperand f = parse_unary (self);
  self->nesting--;
  return f;
}

static ActOperand
parse_unary (ActSyntax *self)
{
  static const struct {
    const char *word;
    ActOp op;
    guint dual;
  } modalities[] = { { "once", ACT_OP_SINCE, 0 },
                     { "historically", ACT_OP_SINCE, 1 },
                     { "eventually", ACT_OP_UNTIL, 0 },
                     { "always", ACT_OP_UNTIL, 1 } };
  ActFormula *formula = &self->rule->formula;

  if (act_lexer_accept (&self->lexer, "not"))
    return act_not (parse_operand (self));
  if (act_lexer_accept (&self->lexer, "prev"))
    return act_formula_prev (formula, parse_operand (self));
  for (guint i = 0; i < G_N_ELEMENTS (modalities); i++)
    if (act_lexer_accept (&self->lexer, modalities[i].word)) {
      ActInterval interval = parse_interval (self, modalities[i].op);
      ActOperand g = parse_operand (self) ^ modalities[i].dual;
      return act_formula_temporal (formula, modalities[i].op, act_formula_true (formula), g,
                                   interval)
             ^ modalities[i].dual;
    }
  return parse_primary (self);
}

static ActOperand
parse_lasting (ActSyntax *self)
{
  ActOperand f = parse_unary (self);
  guint nesting = self->nesting;

  while (act_lexer_accept (&self->lexer, "for")) {
    act_syntax_descend (self);
    ActInterval interval = { act_parse_duration (self), ACT_FOREVER };
    f = act_formula_temporal (&self->rule->formula, ACT_OP_SINCE, f, f, interval);
  }
  self->nesting = nesting;
  return f;
}

static gboolean
accept_temporal (ActSyntax *self, ActOp *op)
{
  *op = act_lexer_accept (&self->lexer, "since") ? ACT_OP_SINCE : ACT_OP_UNTIL;
  return *op == ACT_OP_SINCE || act_lexer_accept (&self->lexer, "until");
}

static ActOperand
parse_temporal (ActSyntax *self)
{
  ActOperand f = parse_lasting (self);
  ActOp op, chained;

  if (!accept_temporal (self, &op))
    return f;
  ActInterval interval = parse_interval (self, op);
  ActOperand g = parse_lasting (self);
  ActSpot spot = act_syntax_spot (self);
  if (accept_temporal (self, &chained))
    act_lexer_fail (&self->lexer, spot, "'since' and 'until' cannot be chained; add brackets");
  return act_formula_temporal (&self->rule->formula, op, f, g, interval);
}

static ActOperand
parse_conjunction (ActSyntax *self)
{
  ActOperand f = parse_temporal (self);

  while (act_lexer_accept (&self->lexer, "and"))
    f = act_formula_and (&self->rule->formula, f, parse_temporal (self));
  return f;
}

ActOperand
act_parse_formula (ActSyntax *self)
{
  act_syntax_descend (self);
  ActOperand f = parse_conjunction (self);

  while (act_lexer_accept (&self->lexer, "or"))
    f = act_formula_or (&self->rule->formula, f, parse_conjunction (self));
  if (act_lexer_accept (&self->lexer, "implies"))
    f = act_formula_or (&self->rule->formula, act_not (f), act_parse_formula (self));
  self->nesting--;
  return f;
}
