#include "core/io/cell.h"
#include <math.h>
#include <string.h>

#define MAX_EXPONENT 9999
#define EXACT_DIGITS (G_GUINT64_CONSTANT (1) << 53)
#define MAX_WHOLE_POWER 18 /* of ten, in 64 bits */
#define GROUP 3            /* digits between thousands separators */
#define MAX_TIDIED 64
#define TYPOGRAPHIC_MINUS "\xe2\x88\x92"

static const char NOT_A_NUMBER[] = "is not a number";

/* All that a double holds exactly. */
static const double POWERS[] = { 1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                 1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22 };

/* Thousands separators: also a typographic apostrophe, and no-break and thin spaces. */
static const char *const GROUPERS[] = {
  ",", ".", " ", "'", "\xe2\x80\x99", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89",
};

/* digits x 10^exponent */
typedef struct {
  gboolean negative;
  guint64 digits; /* the first 19 */
  int exponent;
  char mark;         /* or 0 */
  gboolean doubtful; /* the mark could as well separate thousands */
} Decimal;

static inline gboolean
is_digit (char c)
{
  return (guchar) (c - '0') < 10;
}

static inline const char *
scan_digits (const char *at, gboolean fraction, Decimal *number)
{
  const char *first = at;
  guint64 digits = number->digits;

  for (; is_digit (*at) && digits < G_MAXUINT64 / 10; at++)
    digits = digits * 10 + (*at - '0');
  number->digits = digits;
  number->exponent -= fraction ? (int) (at - first) : 0;
  for (; is_digit (*at); at++)
    number->exponent += !fraction;
  return at;
}

static const char *
scan_exponent (const char *at, Decimal *number)
{
  if ((*at != 'e' && *at != 'E') || !is_digit (at[1 + (at[1] == '-' || at[1] == '+')]))
    return at;
  char *end;
  gint64 exponent = g_ascii_strtoll (at + 1, &end, 10);
  number->exponent += (int) CLAMP (exponent, -MAX_EXPONENT, MAX_EXPONENT);
  return end;
}

/* Returns: whether all of @text is a number without thousands separators */
static inline gboolean
scan_plain (const char *text, Decimal *number)
{
  *number = (Decimal){ .negative = *text == '-' };
  const char *first = text + (*text == '-' || *text == '+');
  const char *mark = scan_digits (first, FALSE, number), *last = mark;
  if (*mark == '.' || *mark == ',') {
    number->mark = *mark;
    last = scan_digits (mark + 1, TRUE, number);
    number->doubtful = last - mark == GROUP + 1 && mark > first && mark - first <= GROUP
                       && *first != '0' && !*last;
  }
  return last - first > (number->mark != 0) && (!*last || !*scan_exponent (last, number));
}

/* Returns: the length of the thousands separator and whole group that begin @text, or 0 */
static gsize
measure_group (const char *text, const char *grouper)
{
  gsize length = strlen (grouper);

  return strncmp (text, grouper, length) == 0 && strspn (text + length, "0123456789") == GROUP
             ? length + GROUP
             : 0;
}

/* Copies @text to @out with a plain minus sign and no thousands separators. A lone group after the
 * file's decimal @mark, or after any if that is open, is left to be a fraction.
 *
 * Returns: the first byte of the separator, or 0 if there was none */
static char
tidy (const char *text, char mark, char out[MAX_TIDIED])
{
  gboolean typographic = g_str_has_prefix (text, TYPOGRAPHIC_MINUS);
  const char *first =
      text + (typographic ? strlen (TYPOGRAPHIC_MINUS) : *text == '-' || *text == '+');
  gsize lead = strspn (first, "0123456789"), n = 0;
  const char *at = first + lead, *grouper = "";

  for (guint i = 0; lead > 0 && lead <= GROUP && *first != '0' && i < G_N_ELEMENTS (GROUPERS); i++)
    if (measure_group (at, GROUPERS[i]))
      grouper = GROUPERS[i];
  if ((*grouper == '.' || *grouper == ',') && !at[1 + GROUP] && (!mark || mark == *grouper))
    grouper = "";
  if (typographic || *text == '-')
    *out++ = '-';
  memcpy (out, first, lead);
  for (out += lead; *grouper && (n = measure_group (at, grouper)); at += n, out += GROUP)
    memcpy (out, at + n - GROUP, GROUP);
  g_stpcpy (out, at);
  return *grouper;
}

static const char *
settle_mark (ActNotation *notation, char mark, gboolean doubtful)
{
  if (doubtful) {
    /* Where the cells are separated like this, the decimal mark is usually the other one. */
    if (notation->separator == (mark == ',' ? ',' : ';') && !notation->tentative)
      return "may have a decimal mark or a thousands separator, and no other number tells which; "
             "save the file without thousands separators, or with more decimals";
    notation->assumed_mark = mark;
    return NULL;
  }
  if (notation->mark
      || (notation->assumed_mark && notation->assumed_mark != mark && !notation->tentative))
    return "has another decimal mark than the numbers before it; save the file with one decimal "
           "mark and no thousands separators";
  notation->mark = mark;
  return NULL;
}

/* For what is not plainly written with the file's own mark. */
G_GNUC_NO_INLINE static const char *
scan_unusual (const char *text, ActNotation *notation, Decimal *number)
{
  char tidied[MAX_TIDIED], grouper = 0;

  if (!*text)
    return "is empty, where a number is needed";
  if (strlen (text) < MAX_TIDIED) {
    grouper = tidy (text, notation->mark, tidied);
    text = tidied;
  }
  if (!scan_plain (text, number) || (grouper && grouper == number->mark))
    return NOT_A_NUMBER;

  char mark = number->mark;
  if (grouper == '.' || grouper == ',')
    mark = grouper == '.' ? ',' : '.';
  return mark && mark != notation->mark ? settle_mark (notation, mark, number->doubtful) : NULL;
}

static inline const char *
scan_decimal (const char *text, ActNotation *notation, Decimal *number)
{
  if (scan_plain (text, number) && (!number->mark || number->mark == notation->mark))
    return NULL;
  return scan_unusual (text, notation, number);
}

/* The quotient of two exact doubles is correctly rounded (Clinger, 1990). Longer numbers may be a
 * unit off in the last place. */
const char *
act_cell_read_number (const char *text, ActNotation *notation, double *value)
{
  Decimal number;
  const char *problem = scan_decimal (text, notation, &number);
  if (problem)
    return problem;

  gboolean tabled = number.exponent <= 0 && -number.exponent < (int) G_N_ELEMENTS (POWERS);
  if (tabled && number.digits <= EXACT_DIGITS)
    *value = (double) number.digits / POWERS[-number.exponent];
  else if (tabled)
    *value = (double) ((long double) number.digits / POWERS[-number.exponent]);
  else
    *value = number.digits > 0 ? (double) (number.digits * powl (10, number.exponent)) : 0;
  *value = number.negative ? -*value : *value;
  return isfinite (*value) ? NULL : "is too large";
}

const char *
act_cell_read_duration (const char *text, ActNotation *notation, int exponent, gint64 *time)
{
  Decimal number;
  const char *problem = scan_decimal (text, notation, &number);
  if (problem)
    return problem;

  guint64 units = number.digits;
  for (exponent += number.exponent; exponent < 0 && units > 0; exponent++)
    units = units / 10 + (exponent == -1 && units % 10 >= 5);
  if (units > 0
      && (exponent > MAX_WHOLE_POWER
          || __builtin_mul_overflow (units, (gint64) POWERS[exponent], &units)
          || units > ACT_MAX_TIME))
    return "is over 145 years; if it counts milliseconds, set columns=\"t_ms=NAME\" (or t_us, "
           "t_ns)";
  *time = number.negative ? -(gint64) units : (gint64) units;
  return NULL;
}

gboolean
act_cell_is_missing (const char *text)
{
  static const char *const WORDS[] = { "", "nan", "na", "n/a", "#n/a", "<na>", "null", "none" };
  if (is_digit (text[*text == '-']))
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (WORDS); i++) {
    if (g_ascii_tolower (*text) == *WORDS[i] && g_ascii_strcasecmp (text, WORDS[i]) == 0)
      return TRUE;
  }
  return FALSE;
}

gboolean
act_cell_is_numeric (const char *text)
{
  return is_digit (text[strspn (text, "+-." TYPOGRAPHIC_MINUS)]);
}
