#include "core/logic/advice.h"
#include "core/logic/lexer.h"
#include "core/logic/symbols.h"

static char *
describe_missing (const ActRules *rules, const ActClaim *claim, const ActMap *map)
{
  static const char *const kinds[] = {
    "activity", "activity", "activity", "route", "entry", "exit"
  };
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  if (!map)
    return act_rules_remark (rules, claim->spot,
                             "this is unknown without a learned model; put actlearn or "
                             "actclassify model=FILE upstream");
  act_symbol_is_known (claim, map, names);
  const char *meant = act_suggest (claim->name, names);
  return act_rules_remark (rules, claim->spot,
                           meant ? "the model has no %s '%s'; did you mean '%s'?"
                                 : "the model has no %s '%s'; '%s' lists those it has",
                           kinds[claim->about - ACT_ABOUT_ACTIVITY], claim->name,
                           meant ? meant : "act-model show");
}

void
act_advise_on_names (ActRules *rules, const ActMap *map, gboolean final, GPtrArray *warnings)
{
  for (guint i = 0; i < rules->claims->len; i++) {
    ActClaim *claim = rules->claims->pdata[i];
    if (!claim->used || claim->about < ACT_ABOUT_ACTIVITY)
      continue;
    claim->known = map && act_symbol_is_known (claim, map, NULL);
    if (claim->known || claim->reported || !final)
      continue;
    claim->reported = TRUE;
    g_ptr_array_add (warnings, describe_missing (rules, claim, map));
  }
}

static gboolean
has_narrow_interval (const ActFormula *formula, gint64 period)
{
  for (guint i = 0; i < formula->nodes->len; i++) {
    const ActFormulaNode *node = act_formula_node (formula, 2 * i);
    if (node->interval.to > 0 && node->interval.to - node->interval.from < period)
      return TRUE;
  }
  return FALSE;
}

void
act_advise_on_intervals (const ActRules *rules, gint64 period, GPtrArray *warnings)
{
  for (guint i = 0; i < rules->rules->len; i++) {
    const ActRule *rule = rules->rules->pdata[i];
    if (has_narrow_interval (&rule->formula, period))
      g_ptr_array_add (warnings,
                       act_rules_remark (rules, rule->spot,
                                         "'%s' has an interval narrower than the %" G_GINT64_FORMAT
                                         " ms between frames, which may hold none; widen it",
                                         rule->name, (period + 999999) / 1000000));
  }
}

void
act_advise_on_classes (const ActRules *rules, GPtrArray *warnings)
{
  for (guint i = 0; i < rules->rules->len; i++) {
    const ActRule *rule = rules->rules->pdata[i];
    if (!rule->met && (rule->classes[0] || rule->classes[1]))
      g_ptr_array_add (warnings, act_rules_remark (rules, rule->spot,
                                                   "'%s' never applied; check its classes against "
                                                   "those of the stream",
                                                   rule->name));
  }
}
