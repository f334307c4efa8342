/* What the parts of the parser share: statements.c, expressions.c, claims.c and quantities.c. */
#pragma once
#include "core/logic/lexer.h"
G_BEGIN_DECLS

typedef struct {
  ActLexer lexer;
  ActRules *rules;
  GHashTable *regions, *constraints; /* by interned name */
  gboolean inheriting;
  double certainty;
  ActRule *rule;          /* the statement being read */
  const char *objects[2]; /* its names for them; interned */
  guint nesting;
} ActSyntax;

typedef enum {
  ACT_MEASURE_LENGTH = 1 << 0,
  ACT_MEASURE_SPEED = 1 << 1,
  ACT_MEASURE_TIME = 1 << 2,
  ACT_MEASURE_ANY = ACT_MEASURE_LENGTH | ACT_MEASURE_SPEED | ACT_MEASURE_TIME,
} ActMeasure;

typedef struct {
  ActSpot spot;
  double value;       /* in metres and seconds if it has a unit */
  ActMeasure measure; /* any, if it has none */
} ActAmount;

static inline ActSpot
act_syntax_spot (const ActSyntax *self)
{
  return act_lexer_peek (&self->lexer, 0)->spot;
}

/* Goes one level deeper, which fails past the limit. The caller lowers `nesting` again. */
void act_syntax_descend (ActSyntax *self);

/* Returns: (nullable): what the next name stands for among @names, which are of the kind @what */
gpointer act_syntax_look_up (ActSyntax *self, GHashTable *names, const char *what);

ActAmount act_parse_quantity (ActSyntax *self);

/* Returns: the value of @quantity, which must be of @measure */
double act_syntax_measure (ActSyntax *self, ActAmount quantity, ActMeasure measure);

/* Returns: nanoseconds */
gint64 act_parse_duration (ActSyntax *self);
double act_parse_probability (ActSyntax *self);

/* A region's name, or one written in place. */
const ActRegion *act_parse_region (ActSyntax *self);

typedef struct {
  gboolean above, or_equal;
} ActComparison;

/* Returns: whether one of < <= > >= was next */
gboolean act_accept_comparison (ActSyntax *self, ActComparison *comparison);

/* Returns: @range, narrowed to the values that stand in @comparison to @bound */
ActRange act_range_narrow (ActRange range, ActComparison comparison, double bound);

#define ACT_WHOLE_RANGE ((ActRange){ -INFINITY, INFINITY })

/* Returns: the index of the statement's object that is named next */
guint act_parse_object (ActSyntax *self);

/* What is between the brackets of P (...). */
const ActClaim *act_parse_claim (ActSyntax *self);

/* P (...), or a constraint's name with its objects. The atom has no range yet. */
ActAtom act_parse_certainty (ActSyntax *self);

ActOperand act_parse_formula (ActSyntax *self);

G_END_DECLS
