#include "core/io/cell.h"
#include "core/track/state.h"
#include <math.h>
#include <string.h>

/* About 145 years, so that the difference of any two times fits 64 bits. */
#define MAX_TIME (G_MAXINT64 >> 1)
#define MAX_EXPONENT 9999
#define EXACT_POWERS 22 /* a double holds the powers of ten up to this one exactly */
#define EXACT_DIGITS (G_GUINT64_CONSTANT (1) << 53)
#define NANOSECONDS_PER_MICROSECOND 1000

/* digits x 10^exponent */
typedef struct {
  gboolean negative;
  guint64 digits; /* the first 19 */
  int exponent;
} Decimal;

static const char *
scan_digits (const char *at, gboolean fraction, Decimal *number)
{
  for (; g_ascii_isdigit (*at); at++) {
    gboolean fits = number->digits < G_MAXUINT64 / 10;
    if (fits)
      number->digits = number->digits * 10 + (*at - '0');
    number->exponent += !fits - fraction;
  }
  return at;
}

static const char *
scan_exponent (const char *at, Decimal *number)
{
  if ((*at != 'e' && *at != 'E') || !g_ascii_isdigit (at[1 + (at[1] == '-' || at[1] == '+')]))
    return at;
  char *end;
  gint64 exponent = g_ascii_strtoll (at + 1, &end, 10);
  number->exponent += (int) CLAMP (exponent, -MAX_EXPONENT, MAX_EXPONENT);
  return end;
}

static const char *
settle_mark (ActNotation *notation, char mark, gsize decimals)
{
  if (notation->mark == mark)
    return NULL;
  if (notation->mark)
    return "has another decimal mark than the numbers before it; save the file with one decimal "
           "mark and no thousands separators";
  if (mark == ',' && notation->separator == ',' && decimals == 3)
    return "may have a decimal comma or a thousands separator; save the file with decimal points "
           "and no thousands separators";
  notation->mark = mark;
  return NULL;
}

static const char *
explain_rest (const char *text, const char *rest)
{
  if (!*text)
    return "is empty, where a number is needed";
  gboolean grouped =
      rest > text && *rest
      && (strchr (",.' ", *rest) || g_unichar_isspace (g_utf8_get_char_validated (rest, -1)));
  if (grouped && g_ascii_isdigit (text[strlen (text) - 1]))
    return "is not a number; if it has thousands separators, save the file without them";
  return "is not a number";
}

static const char *
scan_decimal (const char *text, ActNotation *notation, Decimal *number)
{
  *number = (Decimal){ .negative = *text == '-' };
  const char *first = text + (*text == '-' || *text == '+');
  const char *mark = scan_digits (first, FALSE, number);
  gboolean has_mark = *mark == '.' || *mark == ',';
  const char *last = has_mark ? scan_digits (mark + 1, TRUE, number) : mark;
  const char *rest = scan_exponent (last, number);
  if (*rest || last - first == has_mark)
    return explain_rest (text, rest);
  return has_mark ? settle_mark (notation, *mark, last - mark - 1) : NULL;
}

static double
decimal_to_double (const Decimal *number, const char *text)
{
  if (number->digits > EXACT_DIGITS || number->exponent > 0 || number->exponent < -EXACT_POWERS) {
    g_autofree char *pointed = g_strdelimit (g_strdup (text), ",", '.');
    return g_ascii_strtod (pointed, NULL);
  }
  /* The quotient of two exact doubles is correctly rounded (Clinger, 1990). */
  double scale = number->negative ? -1 : 1;
  for (int i = number->exponent; i < 0; i++)
    scale *= 10;
  return (double) number->digits / scale;
}

const char *
act_cell_read_number (const char *text, ActNotation *notation, double *value)
{
  Decimal number;
  const char *problem = scan_decimal (text, notation, &number);
  if (problem)
    return problem;
  *value = decimal_to_double (&number, text);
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
  for (; exponent > 0 && units > 0 && units <= MAX_TIME / 10; exponent--)
    units *= 10;
  if (units > MAX_TIME || (exponent > 0 && units > 0))
    return "is over 145 years; if it counts milliseconds, set columns=\"t_ms=NAME\" (or t_us, "
           "t_ns)";
  *time = number.negative ? -(gint64) units : (gint64) units;
  return NULL;
}

const char *
act_cell_read_frame (const char *text, ActNotation *notation, double fps, gint64 *time)
{
  double frame;
  const char *problem = act_cell_read_number (text, notation, &frame);
  if (problem)
    return problem;
  double nanoseconds = frame / fps * ACT_SECOND;
  if (fabs (nanoseconds) > (double) MAX_TIME)
    return "is over 145 years of frames";
  *time = llrint (nanoseconds);
  return NULL;
}

/* Returns: (transfer full): the strict form, where spreadsheets write slashes and drop seconds */
static char *
spell_date (const char *day, const char *text)
{
  const char *colon = strchr (text, ':');
  const char *seconds = colon && strlen (colon) == strlen (":mm") ? ":00" : "";
  char *whole = g_strconcat (day ? day : "", day ? "T" : "", text, seconds, NULL);
  return g_strdelimit (whole, "/", '-');
}

const char *
act_cell_read_date (const char *day, const char *text, gint64 *time)
{
  g_autofree char *whole = spell_date (day, text);
  g_autoptr (GTimeZone) utc = g_time_zone_new_utc ();
  g_autoptr (GDateTime) date = g_date_time_new_from_iso8601 (whole, utc);
  if (!date)
    return "is not a date and time with the year first, such as 2024-03-15T10:00:00Z";

  gint64 seconds = g_date_time_to_unix (date);
  if (ABS (seconds) >= MAX_TIME / ACT_SECOND)
    return "is over 145 years from 1970";
  *time = seconds * ACT_SECOND
          + (gint64) g_date_time_get_microsecond (date) * NANOSECONDS_PER_MICROSECOND;
  return NULL;
}

gboolean
act_cell_is_missing (const char *text)
{
  static const char *const WORDS[] = { "", "nan", "na", "n/a", "#n/a", "<na>", "null", "none" };
  if (g_ascii_isdigit (*text))
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (WORDS); i++) {
    if (g_ascii_tolower (*text) == *WORDS[i] && g_ascii_strcasecmp (text, WORDS[i]) == 0)
      return TRUE;
  }
  return FALSE;
}
