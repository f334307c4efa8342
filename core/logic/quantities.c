/* Reads numbers with their units, and regions. */
#include "core/logic/syntax.h"
#include <math.h>

/* In seconds: about 31 years. */
#define LONGEST_DURATION 1e9

#define NAUTICAL_MILE 1852.0
#define MILE 1609.344
#define HOUR 3600.0

typedef struct {
  const char *name;
  ActMeasure measure;
  double size;
} Unit;

/* A length over a time is a speed as well. */
static const Unit units[] = {
  { "m", ACT_MEASURE_LENGTH, 1 },
  { "mm", ACT_MEASURE_LENGTH, 1e-3 },
  { "cm", ACT_MEASURE_LENGTH, 1e-2 },
  { "km", ACT_MEASURE_LENGTH, 1e3 },
  { "ft", ACT_MEASURE_LENGTH, 0.3048 },
  { "mi", ACT_MEASURE_LENGTH, MILE },
  { "nmi", ACT_MEASURE_LENGTH, NAUTICAL_MILE },
  { "px", ACT_MEASURE_LENGTH, 1 },
  { "kn", ACT_MEASURE_SPEED, NAUTICAL_MILE / HOUR },
  { "mph", ACT_MEASURE_SPEED, MILE / HOUR },
  { "ns", ACT_MEASURE_TIME, 1e-9 },
  { "us", ACT_MEASURE_TIME, 1e-6 },
  { "ms", ACT_MEASURE_TIME, 1e-3 },
  { "s", ACT_MEASURE_TIME, 1 },
  { "min", ACT_MEASURE_TIME, 60 },
  { "h", ACT_MEASURE_TIME, HOUR },
};

static const Unit *
accept_unit (ActSyntax *self, ActMeasure measure)
{
  for (const Unit *unit = units; unit < units + G_N_ELEMENTS (units); unit++)
    if (unit->measure & measure && act_lexer_accept (&self->lexer, unit->name))
      return unit;
  return NULL;
}

static double
parse_number (ActSyntax *self)
{
  gboolean negative = act_lexer_accept (&self->lexer, "-");

  if (!negative)
    act_lexer_accept (&self->lexer, "+");
  if (act_lexer_peek (&self->lexer, 0)->kind != ACT_TOKEN_NUMBER)
    act_lexer_want (&self->lexer, "a number");
  double number = act_lexer_take (&self->lexer)->number;
  return negative ? -number : number;
}

/* Notes a unit that only some streams can take. Inherited ones have been checked upstream. */
static void
note_unit (ActSyntax *self, const Unit *unit, ActSpot spot)
{
  ActSpot *first = g_str_equal (unit->name, "px") ? &self->rules->pixels : &self->rules->metric;

  if (unit->measure != ACT_MEASURE_TIME && !self->inheriting && first->line == 0)
    *first = spot;
}

ActAmount
act_parse_quantity (ActSyntax *self)
{
  ActAmount quantity = { .spot = act_syntax_spot (self), .measure = ACT_MEASURE_ANY };

  quantity.value = parse_number (self);
  const Unit *unit = accept_unit (self, ACT_MEASURE_ANY);
  if (!unit)
    return quantity;
  note_unit (self, unit, quantity.spot);
  quantity.value *= unit->size;
  quantity.measure = unit->measure;
  if (unit->measure == ACT_MEASURE_LENGTH && act_lexer_accept (&self->lexer, "/")) {
    const Unit *per = accept_unit (self, ACT_MEASURE_TIME);
    if (per)
      quantity.value /= per->size;
    else
      act_lexer_want (&self->lexer, "a unit of time such as s or h");
    quantity.measure = ACT_MEASURE_SPEED;
  }
  return quantity;
}

double
act_syntax_measure (ActSyntax *self, ActAmount quantity, ActMeasure measure)
{
  if (!(quantity.measure & measure))
    act_lexer_fail (&self->lexer, quantity.spot, "this must be %s",
                    measure == ACT_MEASURE_LENGTH ? "a length; use m, km, ft, nmi or px"
                                                  : "a speed; use m/s, km/h, kn, mph or px/s");
  return quantity.value;
}

gint64
act_parse_duration (ActSyntax *self)
{
  ActAmount duration = act_parse_quantity (self);
  gboolean bare_zero = duration.value == 0 && duration.measure == ACT_MEASURE_ANY;

  if (duration.measure != ACT_MEASURE_TIME && !bare_zero)
    act_lexer_fail (&self->lexer, duration.spot,
                    "a duration needs a unit of time; write ms, s, min or h after the number");
  if (!(duration.value >= 0 && duration.value <= LONGEST_DURATION))
    act_lexer_fail (&self->lexer, duration.spot, "a duration must be from 0 to %.0f s",
                    LONGEST_DURATION);
  return self->lexer.mistake ? 0 : llround (duration.value * ACT_SECOND);
}

double
act_parse_probability (ActSyntax *self)
{
  ActSpot spot = act_syntax_spot (self);
  double p = parse_number (self);

  if (p < 0 || p > 1)
    act_lexer_fail (&self->lexer, spot, "a certainty is from 0 to 1; write 0.9 for 90%%");
  return p;
}

gboolean
act_accept_comparison (ActSyntax *self, ActComparison *comparison)
{
  static const char *const signs[] = { "<", "<=", ">", ">=" };

  for (guint i = 0; i < G_N_ELEMENTS (signs); i++)
    if (act_lexer_accept (&self->lexer, signs[i])) {
      *comparison = (ActComparison){ signs[i][0] == '>', signs[i][1] == '=' };
      return TRUE;
    }
  return FALSE;
}

ActRange
act_range_narrow (ActRange range, ActComparison comparison, double bound)
{
  *(comparison.above ? &range.low : &range.high) = bound;
  *(comparison.above ? &range.with_low : &range.with_high) = comparison.or_equal;
  return range;
}

/* Regions */

/* Reads one coordinate into @point. Returns: its tag, or 0 if it has none and is the @index'th */
static char
parse_coordinate (ActSyntax *self, ActPoint *point, guint index)
{
  static const char *const tags[] = { "N", "S", "E", "W" };
  ActAmount quantity = act_parse_quantity (self);

  for (guint i = 0; i < G_N_ELEMENTS (tags); i++) {
    if (!act_lexer_accept (&self->lexer, tags[i]))
      continue;
    gboolean latitude = i < 2;
    if (fabs (quantity.value) > (latitude ? 90 : 180))
      act_lexer_fail (&self->lexer, quantity.spot, "latitudes go up to 90, and longitudes to 180");
    *(latitude ? &point->y : &point->x) = i % 2 ? -quantity.value : quantity.value;
    return latitude ? 'N' : 'E';
  }
  *(index ? &point->y : &point->x) = act_syntax_measure (self, quantity, ACT_MEASURE_LENGTH);
  return 0;
}

static void
parse_point (ActSyntax *self, ActRegion *region)
{
  ActSpot spot = act_syntax_spot (self);
  ActPoint point = { 0 };
  gboolean bracketed = act_lexer_accept (&self->lexer, "(");
  char first = parse_coordinate (self, &point, 0);

  if (!act_lexer_accept (&self->lexer, ",") && !first)
    act_lexer_want (&self->lexer, "','");
  char second = parse_coordinate (self, &point, 1);
  if (region->written->len == 0)
    region->geographic = first != 0;
  if (region->geographic ? first + second != 'N' + 'E' : first || second || !bracketed)
    act_lexer_fail (&self->lexer, spot, "write all points as (40, 5), or all as (31.4N 32.3E)");
  if (bracketed)
    act_lexer_expect (&self->lexer, ")");
  if (region->written->len == ACT_MAX_VERTICES)
    act_lexer_fail (&self->lexer, spot, "a polygon may have %d corners", ACT_MAX_VERTICES);
  g_array_append_val (region->written, point);
}

static void
parse_circle (ActSyntax *self, ActRegion *region)
{
  parse_point (self, region);
  act_lexer_expect (&self->lexer, ",");
  ActAmount radius = act_parse_quantity (self);
  region->radius = act_syntax_measure (self, radius, ACT_MEASURE_LENGTH);
  if (region->radius <= 0)
    act_lexer_fail (&self->lexer, radius.spot, "a radius must be more than 0");
}

static void
parse_polygon (ActSyntax *self, ActRegion *region)
{
  do
    parse_point (self, region);
  while (act_lexer_accept (&self->lexer, ","));
  if (region->written->len < 3)
    act_lexer_want (&self->lexer, "a third corner");
}

const ActRegion *
act_parse_region (ActSyntax *self)
{
  ActSpot spot = act_syntax_spot (self);
  gboolean round = act_lexer_accept (&self->lexer, "circle");

  if (!round && !act_lexer_accept (&self->lexer, "polygon"))
    return act_syntax_look_up (self, self->regions, "region");

  ActRegion *region = g_new0 (ActRegion, 1);
  g_ptr_array_add (self->rules->regions, region);
  region->spot = spot;
  region->written = g_array_new (FALSE, FALSE, sizeof (ActPoint));
  act_lexer_expect (&self->lexer, "(");
  (round ? parse_circle : parse_polygon) (self, region);
  act_lexer_expect (&self->lexer, ")");
  return region;
}
