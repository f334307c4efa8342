/* Reads the statements of a set of rules. */
#include "core/base/error.h"
#include "core/logic/dormancy.h"
#include "core/logic/syntax.h"
#include <math.h>

#define DEFAULT_CERTAINTY 0.9

void
act_syntax_descend (ActSyntax *self)
{
  if (++self->nesting > ACT_MAX_RULE_DEPTH)
    act_lexer_fail (&self->lexer, act_syntax_spot (self), "a rule may nest %d deep; simplify it",
                    ACT_MAX_RULE_DEPTH);
}

static gint
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (a, b);
}

gpointer
act_syntax_look_up (ActSyntax *self, GHashTable *names, const char *what)
{
  const ActToken *token = act_lexer_peek (&self->lexer, 0);
  gpointer found = g_hash_table_lookup (names, token->text);

  if (!act_token_is_name (token)) {
    act_lexer_want (&self->lexer, names == self->regions ? "a region" : "P(...) or a constraint");
    return NULL;
  }
  if (!found) {
    g_autoptr (GList) known = g_list_sort (g_hash_table_get_keys (names), compare_names);
    for (const GList *name = known; name; name = name->next)
      g_ptr_array_add (self->lexer.tried, name->data);
    const char *meant = act_suggest (token->text, self->lexer.tried);
    const char *otherwise = names == self->regions ? "" : ", or put a field inside P(...)";
    act_lexer_fail (&self->lexer, token->spot,
                    meant ? "there is no %s '%s'; did you mean '%s'?%s"
                          : "there is no %s '%s'; define it first, with '%s'%s",
                    what, token->text, meant ? meant : what, meant ? "" : otherwise);
  }
  act_lexer_take (&self->lexer);
  return found;
}

static void
rule_free (gpointer data)
{
  ActRule *rule = data;

  g_array_unref (rule->atoms);
  act_formula_clear (&rule->formula);
  g_free (rule);
}

static void
region_free (gpointer data)
{
  ActRegion *region = data;

  g_array_unref (region->written);
  g_free (region->points);
  g_free (region);
}

void
act_rules_free (ActRules *self)
{
  g_ptr_array_unref (self->rules);
  g_ptr_array_unref (self->inherited);
  g_ptr_array_unref (self->claims);
  g_ptr_array_unref (self->regions);
  g_free (self->origin);
  g_free (self);
}

char *
act_rules_remark (const ActRules *self, ActSpot spot, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *remark = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return g_strdup_printf ("%s, line %u, column %u: %s", self->origin, spot.line, spot.column,
                          remark);
}

/* The (a: person, b) after a statement's name. */
static void
parse_objects (ActSyntax *self, ActRule *rule)
{
  rule->n_objects = 0;
  do {
    ActSpot spot = act_syntax_spot (self);
    const char *name = act_lexer_name (&self->lexer, "a name for the object");
    if (rule->n_objects == 2 || name == self->objects[0]) {
      act_lexer_fail (&self->lexer, spot, "name one object or two different ones, as in (a, b)");
      return;
    }
    if (act_lexer_accept (&self->lexer, ":"))
      rule->classes[rule->n_objects] = act_lexer_name (&self->lexer, "a class");
    self->objects[rule->n_objects++] = name;
  } while (act_lexer_accept (&self->lexer, ","));
  act_lexer_expect (&self->lexer, ")");
}

static void
check_unique (ActSyntax *self, const GPtrArray *rules, const ActRule *rule)
{
  for (guint i = 0; i < rules->len; i++) {
    const ActRule *other = rules->pdata[i];
    if (other->name == rule->name && other->type == rule->type && !self->inheriting)
      act_lexer_fail (&self->lexer, rule->spot, "'%s' is already defined on line %u; rename one",
                      rule->name, other->spot.line);
  }
  if (rules->len == ACT_MAX_STATEMENTS)
    act_lexer_fail (&self->lexer, rule->spot, "there may be %d constraints and rules",
                    ACT_MAX_STATEMENTS);
}

/* A statement up to its equals sign. */
static ActRule *
parse_head (ActSyntax *self, ActEventType type)
{
  GPtrArray *rules = self->inheriting ? self->rules->inherited : self->rules->rules;
  ActRule *rule = self->rule = g_new (ActRule, 1);

  *rule = (ActRule){ .type = type,
                     .spot = act_syntax_spot (self),
                     .n_objects = 1,
                     .atoms = g_array_new (FALSE, FALSE, sizeof (ActAtom)),
                     .on_lost = ACT_UNKNOWN };
  act_formula_init (&rule->formula);
  rule->name = act_lexer_name (&self->lexer, "a name");
  check_unique (self, rules, rule);
  g_ptr_array_add (rules, rule);
  self->objects[0] = self->objects[1] = NULL;
  if (act_lexer_accept (&self->lexer, "("))
    parse_objects (self, rule);
  act_lexer_expect (&self->lexer, "=");
  return rule;
}

static void
parse_constraint (ActSyntax *self)
{
  ActRule *rule = parse_head (self, ACT_EVENT_CONSTRAINT);
  ActAtom atom = act_parse_certainty (self);

  g_array_append_val (rule->atoms, atom);
  g_hash_table_insert (self->constraints, (gpointer) rule->name, rule);
}

static void
parse_rule (ActSyntax *self, ActEventType type)
{
  ActRule *rule = parse_head (self, type);

  rule->formula.root = act_parse_formula (self);
  if (!act_lexer_accept (&self->lexer, "on"))
    return;
  act_lexer_expect (&self->lexer, "lost");
  if (act_lexer_accept (&self->lexer, "fail"))
    rule->on_lost = ACT_FALSE;
  else if (act_lexer_accept (&self->lexer, "pass"))
    rule->on_lost = ACT_TRUE;
  else
    act_lexer_want (&self->lexer, "'fail' or 'pass'");
}

static void
parse_named_region (ActSyntax *self)
{
  const char *name = act_lexer_name (&self->lexer, "a name");

  act_lexer_expect (&self->lexer, "=");
  g_hash_table_insert (self->regions, (gpointer) name, (gpointer) act_parse_region (self));
}

static void
parse_statement (ActSyntax *self, gboolean constraints_only)
{
  ActLexer *lexer = &self->lexer;
  const ActToken *first = act_lexer_peek (lexer, 0), *second = act_lexer_peek (lexer, 1);
  gboolean unworded = act_token_is (second, "=") || act_token_is (second, "(");

  if ((constraints_only && unworded) || act_lexer_accept (lexer, "constraint"))
    parse_constraint (self);
  else if (act_lexer_accept (lexer, "region"))
    parse_named_region (self);
  else if (act_lexer_accept (lexer, "certainty"))
    self->certainty = act_parse_probability (self);
  else if (!act_lexer_accept (lexer, "alert") && !act_lexer_accept (lexer, "require"))
    act_lexer_want (lexer, constraints_only
                               ? "a constraint, as in high = P(z > 100)"
                               : "'constraint', 'alert', 'require', 'region' or 'certainty'");
  else if (constraints_only)
    act_lexer_fail (lexer, first->spot, "only constraints go here; give '%s' to actreason",
                    first->text);
  else
    parse_rule (self, act_token_is (first, "alert") ? ACT_EVENT_ALERT : ACT_EVENT_VIOLATION);
}

static gboolean
parse_text (ActSyntax *self, const char *text, gssize length, gboolean constraints_only,
            GError **error)
{
  ActLexer *lexer = &self->lexer;

  self->certainty = DEFAULT_CERTAINTY;
  act_lexer_init (lexer, text, length < 0 ? strlen (text) : (gsize) length);
  while (act_lexer_peek (lexer, 0)->kind != ACT_TOKEN_END) {
    if (act_lexer_peek (lexer, 0)->kind != ACT_TOKEN_BREAK)
      parse_statement (self, constraints_only);
    if (act_lexer_peek (lexer, 0)->kind > ACT_TOKEN_BREAK)
      act_lexer_want (lexer, "';' or the end of the line");
    act_lexer_take (lexer);
  }

  gboolean sound = !lexer->mistake;
  if (!sound) {
    g_autofree char *message = act_rules_remark (self->rules, lexer->spot, "%s", lexer->mistake);
    g_set_error_literal (error, ACT_ERROR, ACT_ERROR_SETTING, message);
  }
  act_lexer_clear (lexer);
  return sound;
}

static void
complete (ActRule *rule, double certainty)
{
  for (guint i = 0; i < rule->atoms->len; i++) {
    ActAtom *atom = &g_array_index (rule->atoms, ActAtom, i);
    if (isnan (atom->range.low))
      atom->range.low = certainty;
    ((ActClaim *) atom->claim)->used = TRUE;
  }
  rule->dormancy = act_dormancy_of (rule);
}

ActRules *
act_rules_parse (const ActRulesSource *source, GError **error)
{
  g_autoptr (GHashTable) regions = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) constraints = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (ActRules) rules = g_new (ActRules, 1);
  ActSyntax self = { .rules = rules, .regions = regions, .constraints = constraints };

  *rules = (ActRules){ .rules = g_ptr_array_new_with_free_func (rule_free),
                       .inherited = g_ptr_array_new_with_free_func (rule_free),
                       .claims = g_ptr_array_new_with_free_func (g_free),
                       .regions = g_ptr_array_new_with_free_func (region_free),
                       .n_outlooks = 1,
                       .origin = g_strdup ("constraints") };
  self.inheriting = TRUE;
  for (const char *const *text = source->inherited; text && *text; text++)
    if (!parse_text (&self, *text, -1, TRUE, error))
      return NULL;
  self.inheriting = FALSE;
  g_free (rules->origin);
  rules->origin = g_strdup (source->origin);
  if (!parse_text (&self, source->text, source->length, source->constraints_only, error))
    return NULL;
  for (guint i = 0; i < rules->rules->len; i++)
    complete (rules->rules->pdata[i], self.certainty);
  return g_steal_pointer (&rules);
}
