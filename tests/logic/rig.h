/* Rules and frames for tests that need no pipeline. */
#pragma once
#include "core/logic/reasoner.h"

/* Returns: (transfer full): the rules in @text, which must be sound */
static inline ActRules *
rules_of (const char *text)
{
  g_autoptr (GError) error = NULL;
  ActRules *rules = act_rules_parse (&(ActRulesSource){ text, -1, "rules" }, &error);

  g_assert_no_error (error);
  return rules;
}

/* Returns: (transfer full): rules whose last is `require f = @formula`, over the atoms p to s */
static inline ActRules *
rules_over_atoms (const char *formula)
{
  g_autofree char *text =
      g_strconcat ("constraint p = P(p > 0); constraint q = P(q > 0); constraint r = P(r > 0);"
                   "constraint s = P(s > 0); require f = ",
                   formula, NULL);

  return rules_of (text);
}

static inline ActRule *
last_rule (const ActRules *rules)
{
  return rules->rules->pdata[rules->rules->len - 1];
}

/* Fills the @atoms of such a @rule from the @values of p to s. */
static inline void
spread_atoms (const ActRule *rule, const guint8 *values, guint8 *atoms)
{
  for (guint i = 0; i < rule->atoms->len; i++)
    atoms[i] = values[g_array_index (rule->atoms, ActAtom, i).claim->summands->field[0] - 'p'];
}

/* Appends a state to @frame, which must have room. Returns: it, with @variance on both axes */
static inline ActState *
add_state (ActFrame *frame, ActTrack *track, double x, double y, double variance)
{
  ActState *state = &frame->states[frame->n_states++];

  *state = (ActState){ .track = act_track_ref (track), .position = { x, y } };
  state->cov[0][0] = state->cov[1][1] = variance;
  return state;
}
