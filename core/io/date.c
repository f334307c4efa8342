#include "core/io/date.h"
#include "core/track/state.h"
#include <string.h>

#define DIGITS "0123456789"
#define MONTHS 12
#define MINUTE 60
#define HOUR (60 * MINUTE)
#define DAY ((gint64) 24 * HOUR)
#define DAYS_TO_1970 719163 /* from the year 1, as GDate counts */
#define CENTURY_TURN 69     /* a two-digit year from here is in the 1900s, as in POSIX */

static const char NOT_A_DATE[] =
    "is not a date and time such as 2024-03-15T10:00:00Z or 15/03/2024 10:00";

typedef struct {
  int value;
  int digits; /* 0 for a month's name */
} Part;

static const char *
skip (const char *at, const char *bytes)
{
  while (*at && strchr (bytes, *at))
    at++;
  return at;
}

static gboolean
scan_number (const char **at, int most_digits, Part *part)
{
  for (*part = (Part){ 0 }; part->digits < most_digits && g_ascii_isdigit (**at); part->digits++)
    part->value = 10 * part->value + *(*at)++ - '0';
  return part->digits > 0;
}

static gboolean
scan_part (const char **at, Part *part)
{
  static const char NAMES[MONTHS][4] = { "jan", "feb", "mar", "apr", "may", "jun",
                                         "jul", "aug", "sep", "oct", "nov", "dec" };
  if (scan_number (at, 4, part))
    return TRUE;
  for (int i = 0; i < MONTHS && !part->value; i++)
    if (g_ascii_strncasecmp (*at, NAMES[i], 3) == 0)
      part->value = i + 1;
  while (g_ascii_isalpha (**at))
    ++*at;
  return part->value > 0;
}

/* Sets @order to that of the first two @parts, where the year comes last. */
static const char *
settle_order (const Part parts[3], ActNotation *notation, ActDateOrder *order)
{
  if (!parts[0].digits || !parts[1].digits) {
    *order = parts[0].digits ? ACT_DATE_ORDER_DAY_FIRST : ACT_DATE_ORDER_MONTH_FIRST;
    return NULL;
  }
  gboolean day_first = parts[0].value > MONTHS, month_first = parts[1].value > MONTHS;
  if (!notation->order && day_first != month_first)
    notation->order = day_first ? ACT_DATE_ORDER_DAY_FIRST : ACT_DATE_ORDER_MONTH_FIRST;
  *order = notation->order;
  if (notation->order == ACT_DATE_ORDER_DAY_FIRST ? month_first : day_first)
    return "has no such month; all dates must have day and month in one order, which the property "
           "date-order can name";
  if (notation->order || parts[0].value == parts[1].value)
    return NULL;
  notation->assumed_day_first = notation->tentative;
  notation->lacks_order = !notation->tentative;
  return notation->tentative ? NULL
                             : "could have the day or the month first; set date-order=day-first or "
                               "date-order=month-first";
}

static const char *
skip_weekday (const char *at)
{
  static const char NAMES[][4] = { "mon", "tue", "wed", "thu", "fri", "sat", "sun" };

  for (guint i = 0; g_ascii_isalpha (*at) && i < G_N_ELEMENTS (NAMES); i++)
    if (g_ascii_strncasecmp (at, NAMES[i], 3) == 0)
      return skip (at + strcspn (at, ", "), ", ");
  return at;
}

/* Reads the date at @at as @seconds from 1970. */
static const char *
scan_date (const char **at, ActNotation *notation, gint64 *seconds)
{
  Part parts[3] = { 0 };

  *at = skip_weekday (*at);
  for (int i = 0; i < 3; i++) {
    if (i > 0 && (**at == '-' || **at == '/'))
      ++*at;
    else if (i > 0)
      *at = skip (*at, "., ");
    if (!(parts[0].digits == 4 && i > 0 && g_ascii_isdigit (**at) ? scan_number (at, 2, &parts[i])
                                                                  : scan_part (at, &parts[i])))
      return NOT_A_DATE;
  }

  int year = parts[0].value, month = parts[1].value, day = parts[2].value;
  if (parts[0].digits != 4) {
    ActDateOrder order;
    const char *problem = settle_order (parts, notation, &order);
    if (problem || parts[2].digits == 0)
      return problem ? problem : NOT_A_DATE;
    year = parts[2].value + (parts[2].digits > 2 ? 0 : parts[2].value < CENTURY_TURN ? 2000 : 1900);
    month = parts[order != ACT_DATE_ORDER_MONTH_FIRST].value;
    day = parts[order == ACT_DATE_ORDER_MONTH_FIRST].value;
  }
  if (day > G_MAXINT8 || month > MONTHS || !g_date_valid_dmy (day, month, year))
    return "is no day of the calendar";

  GDate date;
  g_date_clear (&date, 1);
  g_date_set_dmy (&date, day, month, year);
  *seconds = ((gint64) g_date_get_julian (&date) - DAYS_TO_1970) * DAY;
  return NULL;
}

static gint64
scan_fraction (const char **at)
{
  gint64 nanoseconds = 0, unit = ACT_SECOND;

  if ((**at == '.' || **at == ',') && g_ascii_isdigit ((*at)[1]))
    for (++*at; g_ascii_isdigit (**at); ++*at)
      nanoseconds += (**at - '0') * (unit /= 10);
  return nanoseconds;
}

/* Reads up to @n numbers of two digits, with or without a @separator between them.
 *
 * Returns: how many there were */
static int
scan_sexagesimal (const char **at, char separator, int n, int *values)
{
  Part part;
  int i = 0;

  while (i < n && scan_number (at, 2, &part)) {
    values[i++] = part.value;
    *at += i < n && **at == separator && g_ascii_isdigit ((*at)[1]);
  }
  return i;
}

/* A colon, unless the time at @at is like 10.00.00 or 10-00-00. */
static char
find_separator (const char *at)
{
  const char *first = skip (at, DIGITS);
  return (char) ((*first == '.' || *first == '-') && *skip (first + 1, DIGITS) == *first ? *first
                                                                                         : ':');
}

static gboolean
accept (const char **at, const char *word)
{
  gboolean found = **at && g_ascii_strncasecmp (*at, word, strlen (word)) == 0;
  *at += found ? strlen (word) : 0;
  return found;
}

/* Passes over a name such as CET or [Europe/Stockholm]. Abbreviations name several zones each. */
static const char *
skip_zone_name (const char *at)
{
  at = skip (at, " ");
  if (*at == '[' && strchr (at, ']'))
    return strchr (at, ']') + 1;
  while (g_ascii_isupper (*at))
    at++;
  return at;
}

/* Returns: the seconds by which the zone at @at is ahead of UTC */
static int
scan_zone (const char **at, ActNotation *notation)
{
  int values[2] = { 0 }, sign = 0;

  *at = skip (*at, " ");
  notation->zoned = accept (at, "Z") || accept (at, "UTC") || accept (at, "GMT");
  if ((**at == '+' || **at == '-') && g_ascii_isdigit ((*at)[1])) {
    notation->zoned = TRUE;
    sign = *(*at)++ == '-' ? -1 : 1;
    scan_sexagesimal (at, ':', 2, values);
  }
  *at = skip_zone_name (*at);
  return sign * (values[0] * HOUR + values[1] * MINUTE);
}

/* Reads all of @at as nanoseconds from midnight, less any offset. */
static gboolean
read_time_of_day (const char *at, ActNotation *notation, gint64 *time)
{
  int values[3] = { 0 }, n = scan_sexagesimal (&at, find_separator (at), 3, values);
  const char *end = at;
  gint64 fraction = scan_fraction (&at);

  /* Spreadsheets show a time with a fraction as minutes and seconds. */
  int first_unit = n == 2 && at > end ? MINUTE : HOUR;
  at = skip (at, " \xe2\x80\xaf");
  gboolean morning = accept (&at, "AM"), afternoon = !morning && accept (&at, "PM");
  if (morning || afternoon)
    values[0] = values[0] % 12 + 12 * afternoon;
  int seconds = values[0] * first_unit + values[1] * (first_unit / MINUTE) + values[2];
  *time = (gint64) (seconds - scan_zone (&at, notation)) * ACT_SECOND + fraction;
  return n >= 2 && !*at && seconds <= DAY && values[1] < MINUTE && values[2] <= MINUTE;
}

gboolean
act_date_is_time_of_day (const char *text)
{
  return g_ascii_isdigit (text[0])
         && (text[1] == ':' || (g_ascii_isdigit (text[1]) && text[2] == ':'));
}

/* As in 15.3.2024 10.00.00, where thousands would be in threes. */
static gboolean
is_dotted (const char *text)
{
  const char *dot = skip (text, DIGITS), *next = *dot == '.' ? skip (dot + 1, DIGITS) : dot;
  return *next == '.' && next - dot <= 3;
}

gboolean
act_date_is_meant (const char *text)
{
  const char *rest = text + strspn (text, DIGITS);
  return strpbrk (text, DIGITS)
         && (strpbrk (text, ":/") || is_dotted (text)
             || (rest > text && strchr ("T-_", *rest) && *rest));
}

const char *
act_date_read (const char *day, const char *text, ActNotation *notation, gint64 *time)
{
  gint64 seconds = 0, within;
  const char *problem = NULL;

  if (!act_date_is_time_of_day (text)) {
    problem = scan_date (&text, notation, &seconds);
    text = skip (text, "Tt ,_");
  } else if (day) {
    problem = scan_date (&day, notation, &seconds);
  }
  if (problem || !read_time_of_day (text, notation, &within))
    return problem ? problem : NOT_A_DATE;
  if (ABS (seconds + within / ACT_SECOND) >= ACT_MAX_TIME / ACT_SECOND)
    return "is over 145 years from 1970";
  *time = seconds * ACT_SECOND + within;
  return NULL;
}
