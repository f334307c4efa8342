/* Reads what P (...) holds. */
#include "core/logic/syntax.h"

guint
act_parse_object (ActSyntax *self)
{
  ActSpot spot = act_syntax_spot (self);
  const char *name = act_lexer_name (&self->lexer, "the name of an object");

  if (name != self->objects[0] && name != self->objects[1])
    act_lexer_fail (&self->lexer, spot, "there is no object '%s'; name the objects, as in %s(a, b)",
                    name, self->rule->name);
  return name == self->objects[1];
}

/* The `a.` before a field. */
static guint
parse_prefix (ActSyntax *self)
{
  if (act_token_is (act_lexer_peek (&self->lexer, 1), ".")) {
    guint object = act_parse_object (self);
    act_lexer_take (&self->lexer);
    return object;
  }
  const ActToken *token = act_lexer_peek (&self->lexer, 0);
  if (self->rule->n_objects == 2 && act_token_is_name (token))
    act_lexer_fail (&self->lexer, token->spot, "there are two objects; write %s.%s or %s.%s",
                    self->objects[0], token->text, self->objects[1], token->text);
  return 0;
}

/* Takes @word, if it is next but for any prefix. */
static gboolean
accept_of_object (ActSyntax *self, const char *word, ActClaim *claim)
{
  guint ahead = act_token_is (act_lexer_peek (&self->lexer, 1), ".") ? 2 : 0;

  if (act_token_is (act_lexer_peek (&self->lexer, ahead), word))
    claim->object = parse_prefix (self);
  return act_lexer_accept (&self->lexer, word);
}

/* An optional @+DURATION. */
static guint
parse_outlook (ActSyntax *self)
{
  ActRules *rules = self->rules;
  ActSpot spot = act_syntax_spot (self);

  if (!act_lexer_accept (&self->lexer, "@"))
    return ACT_NOW;
  gint64 microseconds = act_parse_duration (self) / 1000;
  double horizon = (double) microseconds / G_USEC_PER_SEC;
  for (guint i = 0; i < rules->n_outlooks; i++)
    if (rules->horizons[i] == horizon)
      return i;
  if (rules->n_outlooks > ACT_MAX_OUTLOOKS) {
    act_lexer_fail (&self->lexer, spot, "rules may use %d different times after @; reuse one",
                    ACT_MAX_OUTLOOKS);
    return ACT_NOW;
  }
  rules->horizons[rules->n_outlooks] = horizon;
  return rules->n_outlooks++;
}

/* Sums */

static void parse_sum (ActSyntax *self, ActClaim *claim, double factor);

static void
parse_field (ActSyntax *self, ActClaim *claim, double factor)
{
  ActSummand summand = { .factor = factor, .object = parse_prefix (self) };

  summand.spot = act_syntax_spot (self);
  if (act_token_is (act_lexer_peek (&self->lexer, 1), "is")
      || act_token_is (act_lexer_peek (&self->lexer, 1), "in"))
    act_lexer_want (&self->lexer, "'position', 'activity', 'route', 'entry' or 'exit'");
  summand.field = act_lexer_name (&self->lexer, "a field such as x, speed or position");
  if (g_str_equal (summand.field, "altitude"))
    summand.field = g_intern_static_string ("z");
  if (claim->n_summands < ACT_MAX_SUMMANDS)
    claim->summands[claim->n_summands++] = summand;
  else
    act_lexer_fail (&self->lexer, summand.spot, "a sum may have %d fields", ACT_MAX_SUMMANDS);
}

static void
parse_summand (ActSyntax *self, ActClaim *claim, double factor)
{
  guint first = claim->n_summands;

  if (act_lexer_peek (&self->lexer, 0)->kind == ACT_TOKEN_NUMBER) {
    factor *= act_lexer_take (&self->lexer)->number;
    act_lexer_accept (&self->lexer, "*");
  }
  if (act_lexer_accept (&self->lexer, "(")) {
    act_syntax_descend (self);
    parse_sum (self, claim, factor);
    self->nesting--;
    act_lexer_expect (&self->lexer, ")");
  } else {
    parse_field (self, claim, factor);
  }
  guint outlook = parse_outlook (self);
  for (guint i = first; i < claim->n_summands; i++)
    if (claim->summands[i].outlook == ACT_NOW)
      claim->summands[i].outlook = outlook;
}

static void
parse_sum (ActSyntax *self, ActClaim *claim, double factor)
{
  gboolean negative = act_lexer_accept (&self->lexer, "-");

  do
    parse_summand (self, claim, negative ? -factor : factor);
  while ((negative = act_lexer_accept (&self->lexer, "-")) || act_lexer_accept (&self->lexer, "+"));
}

static int
compare_moments (const void *a, const void *b)
{
  const ActSummand *x = a, *y = b;

  return (int) (2 * x->outlook + x->object) - (int) (2 * y->outlook + y->object);
}

/* Puts the summands of one object and time together. */
static void
group_summands (ActSyntax *self, ActClaim *claim)
{
  guint moments = 1;

  qsort (claim->summands, claim->n_summands, sizeof (ActSummand), compare_moments);
  for (guint i = 1; i < claim->n_summands; i++)
    moments += compare_moments (&claim->summands[i - 1], &claim->summands[i]) != 0;
  if (moments > ACT_MAX_MOMENTS_IN_SUM)
    act_lexer_fail (&self->lexer, claim->spot, "a sum may mix %d different objects and times",
                    ACT_MAX_MOMENTS_IN_SUM);
}

static ActMeasure
measure_of_sum (const ActClaim *claim)
{
  ActMeasure measure = 0;

  for (guint i = 0; i < claim->n_summands; i++) {
    const char *field = claim->summands[i].field, *axis = field + (*field == 'v');
    if (strlen (axis) != 1 || !strchr ("xyz", *axis))
      return ACT_MEASURE_ANY;
    measure |= axis == field ? ACT_MEASURE_LENGTH : ACT_MEASURE_SPEED;
  }
  return measure;
}

/* Comparisons */

static void
parse_distance (ActSyntax *self, ActClaim *claim)
{
  act_lexer_expect (&self->lexer, "(");
  guint first = act_parse_object (self);
  act_lexer_expect (&self->lexer, ",");
  if (act_parse_object (self) == first)
    act_lexer_fail (&self->lexer, claim->spot, "a distance needs two different objects");
  act_lexer_expect (&self->lexer, ")");
}

static ActMeasure
parse_term (ActSyntax *self, ActClaim *claim)
{
  if (act_token_is (act_lexer_peek (&self->lexer, 1), "(")
      && act_token_is_name (act_lexer_peek (&self->lexer, 0))) {
    claim->about = ACT_ABOUT_DISTANCE;
    act_lexer_expect (&self->lexer, "distance");
    parse_distance (self, claim);
  } else if (accept_of_object (self, "speed", claim)) {
    claim->about = ACT_ABOUT_SPEED;
  } else {
    parse_sum (self, claim, 1);
    group_summands (self, claim);
    return measure_of_sum (claim);
  }
  claim->outlook = parse_outlook (self);
  return claim->about == ACT_ABOUT_SPEED ? ACT_MEASURE_SPEED : ACT_MEASURE_LENGTH;
}

/* Whether a quantity is next, as opposed to the factor of a field: `2 m <`, but not `2 x <`. */
static gboolean
starts_with_bound (ActSyntax *self)
{
  ActLexer *lexer = &self->lexer;
  guint at = lexer->at;
  ActComparison comparison;

  if (act_lexer_peek (lexer, act_token_is (act_lexer_peek (lexer, 0), "-"))->kind
      != ACT_TOKEN_NUMBER)
    return FALSE;
  act_parse_quantity (self);
  gboolean bound = act_accept_comparison (self, &comparison);
  lexer->at = at;
  return bound;
}

static void
parse_comparison (ActSyntax *self, ActClaim *claim)
{
  gboolean has_left = starts_with_bound (self);
  ActComparison left = { 0 }, right = { 0 };
  ActAmount bound = { 0 };

  if (has_left) {
    bound = act_parse_quantity (self);
    act_accept_comparison (self, &left);
    left.above = !left.above;
  }
  ActMeasure measure = parse_term (self, claim);
  claim->range = ACT_WHOLE_RANGE;
  if (has_left)
    claim->range = act_range_narrow (claim->range, left, act_syntax_measure (self, bound, measure));
  if (!act_accept_comparison (self, &right)) {
    if (!has_left)
      act_lexer_want (&self->lexer, "a comparison such as > 100, 'position in' or 'activity is'");
    return;
  }
  bound = act_parse_quantity (self);
  if (bound.measure == ACT_MEASURE_ANY && act_token_is_name (act_lexer_peek (&self->lexer, 0)))
    act_lexer_want (&self->lexer, "a unit such as m, km, ft, nmi, m/s, km/h, kn or mph");
  claim->range = act_range_narrow (claim->range, right, act_syntax_measure (self, bound, measure));
  if ((has_left && left.above == right.above) || claim->range.low > claim->range.high)
    act_lexer_fail (&self->lexer, claim->spot, "write a range as LOW < term < HIGH");
}

/* Activities, routes and zones */

static gboolean
accept_symbol (ActSyntax *self, ActClaim *claim)
{
  static const char *const words[] = { "activity", "next", "previous", "route",
                                       "entry",    "exit", "abnormal" };

  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    if (accept_of_object (self, words[i], claim)) {
      claim->about = ACT_ABOUT_ACTIVITY + i;
      return TRUE;
    }
  return FALSE;
}

static void
parse_symbol (ActSyntax *self, ActClaim *claim)
{
  gboolean relative = claim->about == ACT_ABOUT_NEXT || claim->about == ACT_ABOUT_PREVIOUS;

  if (relative)
    act_lexer_expect (&self->lexer, "activity");
  ActSpot spot = act_syntax_spot (self);
  claim->outlook = parse_outlook (self);
  if (claim->about == ACT_ABOUT_ABNORMAL) {
    if (claim->outlook != ACT_NOW)
      act_lexer_fail (&self->lexer, spot, "abnormality is not predicted; use 'eventually'");
    return;
  }
  act_lexer_expect (&self->lexer, "is");
  claim->spot = act_syntax_spot (self);
  claim->name = act_lexer_peek (&self->lexer, 0)->kind == ACT_TOKEN_NUMBER
                    ? g_intern_string (act_lexer_take (&self->lexer)->text)
                    : act_lexer_name (&self->lexer, "a name or an id");
  guint64 id;
  if (g_ascii_string_to_unsigned (claim->name, 10, 0, G_MAXUINT, &id, NULL))
    claim->id = (guint) id;
}

static void
refuse_temporal (ActSyntax *self)
{
  static const char *const words[] = { "eventually", "always", "once",  "historically",
                                       "prev",       "since",  "until", "for",
                                       "and",        "or",     NULL };
  const ActToken *token = act_lexer_peek (&self->lexer, 0);

  if (token->kind == ACT_TOKEN_WORD && g_strv_contains (words, token->text))
    act_lexer_fail (&self->lexer, token->spot, "'%s' cannot be inside P(...); move it outside",
                    token->text);
}

const ActClaim *
act_parse_claim (ActSyntax *self)
{
  ActClaim *claim = g_new0 (ActClaim, 1);

  g_ptr_array_add (self->rules->claims, claim);
  while (act_lexer_accept (&self->lexer, "not"))
    claim->negated = !claim->negated;
  refuse_temporal (self);
  claim->spot = act_syntax_spot (self);
  if (accept_of_object (self, "position", claim)) {
    claim->about = ACT_ABOUT_POSITION;
    claim->outlook = parse_outlook (self);
    act_lexer_expect (&self->lexer, "in");
    claim->region = act_parse_region (self);
  } else if (accept_symbol (self, claim)) {
    parse_symbol (self, claim);
  } else {
    parse_comparison (self, claim);
  }
  refuse_temporal (self);
  return claim;
}
