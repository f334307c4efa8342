/* A pair that is far apart needs no instance of a rule if two things hold. The rule must be silent
 * for as long as they stay apart. And once they come near, what it needs of the time before must
 * follow from their having been far, so that replaying the frames' times restores it.
 *
 * Both are shown by abstract interpretation, in which unknown stands for any value. */
#include "core/logic/dormancy.h"
#include <math.h>

/* What is sure of a node at a position up to which the pair has always been far. */
typedef struct {
  ActTruth so_far;   /* whatever comes later */
  ActTruth for_ever; /* if they stay far */
  gboolean blind;    /* it depends on nothing about that time but distances */
} Outlook;

static double
certainty_when_far (const ActClaim *claim)
{
  if (claim->about != ACT_ABOUT_DISTANCE)
    return NAN;
  return isfinite (claim->range.high) ? claim->negated : !claim->negated;
}

/* The atom keeps its value while the mass within the radius r is less than its threshold's slack.
 * That mass is at most r sqrt (2 / pi) / s for a deviation s in any direction, and at most
 * exp (-z^2 / 2) / 2 at z deviations beyond r. The deviation of a difference is at least that of
 * either object, and at most their sum. A constraint has no threshold, and so no slack. */
double
act_atom_margin (const ActAtom *atom, const ActEllipse *position)
{
  const ActRange *range = &atom->claim->range;
  double radius = MAX (isfinite (range->high) ? range->high : range->low, 0);
  double threshold = isfinite (atom->range.low) ? atom->range.low : atom->range.high;
  double slack = fabs (threshold - certainty_when_far (atom->claim));
  double deviation = act_ellipse_extent (position) / ACT_TAIL;

  if (radius * sqrt (2 / G_PI) < slack * deviation)
    return -1;
  return radius / 2 + deviation * (slack < 0.5 ? MIN (sqrt (-2 * log (2 * slack)), ACT_TAIL) : 0);
}

ActTruth
act_atom_judge (const ActAtom *atom, double p)
{
  if (isnan (p))
    return ACT_UNKNOWN;
  return act_mass_in_range (p, 0, &atom->range) > 0 ? ACT_TRUE : ACT_FALSE;
}

ActTruth
act_atom_when_far (const ActAtom *atom)
{
  return act_atom_judge (atom, certainty_when_far (atom->claim));
}

static Outlook
outlook_of (const Outlook *outlooks, ActOperand f)
{
  Outlook of_node = outlooks[f / 2];

  return (Outlook){ act_operand_value (f, of_node.so_far), act_operand_value (f, of_node.for_ever),
                    of_node.blind };
}

/* The value of @node if its operands are @f and @g here, and g is @elsewhere at other positions. */
static ActTruth
combine (const ActFormulaNode *node, ActTruth f, ActTruth g, ActTruth elsewhere)
{
  if (node->op == ACT_OP_AND)
    return MIN (f, g);
  if (node->op == ACT_OP_PREV)
    return MIN (f, ACT_UNKNOWN);
  ActTruth here = node->interval.from == 0 ? g : ACT_FALSE;
  ActTruth further = MIN (MIN (f, elsewhere), ACT_UNKNOWN);
  return MAX (here, further);
}

static Outlook
foresee (const ActFormulaNode *node, const Outlook *outlooks, ActDormancy *dormancy)
{
  Outlook f = outlook_of (outlooks, node->f), g = outlook_of (outlooks, node->g);
  Outlook own = {
    combine (node, f.so_far, g.so_far, node->op == ACT_OP_UNTIL ? ACT_UNKNOWN : g.so_far),
    combine (node, f.for_ever, g.for_ever, g.for_ever),
  };

  own.blind = (f.blind && g.blind) || own.so_far != ACT_UNKNOWN;
  dormancy->reach = MAX (dormancy->reach, act_node_reach (node));
  /* The past matters to `since` only from where g may have held. */
  if (node->op == ACT_OP_PREV || node->op == ACT_OP_SINCE)
    dormancy->possible &= g.blind && (f.blind || g.so_far == ACT_FALSE);
  if (node->op == ACT_OP_SINCE && node->interval.to == ACT_FOREVER && f.so_far != ACT_FALSE) {
    dormancy->possible &= g.for_ever == ACT_FALSE || g.so_far == ACT_TRUE;
    dormancy->wakes_for_good |= g.so_far != ACT_TRUE;
  }
  return own;
}

ActDormancy
act_dormancy_of (const ActRule *rule)
{
  const ActAtom *atoms = (const ActAtom *) rule->atoms->data;
  ActDormancy dormancy = { .possible = rule->n_objects == 2 };
  guint n = rule->formula.nodes->len;

  if (rule->type == ACT_EVENT_CONSTRAINT)
    return (ActDormancy){ .possible = certainty_when_far (atoms->claim) == 0 };

  g_autofree Outlook *outlooks = g_new0 (Outlook, n);
  for (guint i = 0; i < n; i++) {
    const ActFormulaNode *node = act_formula_node (&rule->formula, 2 * i);
    ActTruth value = node->op == ACT_OP_ATOM ? act_atom_when_far (&atoms[node->atom]) : ACT_TRUE;
    outlooks[i] = node->op <= ACT_OP_ATOM ? (Outlook){ value, value, value != ACT_UNKNOWN }
                                          : foresee (node, outlooks, &dormancy);
  }
  Outlook root = outlook_of (outlooks, rule->formula.root);
  ActTruth silent = rule->type == ACT_EVENT_ALERT ? ACT_FALSE : ACT_TRUE;
  gboolean loud_when_lost = rule->on_lost == ACT_TRUE - silent;
  dormancy.possible &= root.blind && (loud_when_lost ? root.so_far : root.for_ever) == silent;
  return dormancy;
}
