#include "core/base/json-writer.h"
#include <float.h>
#include <math.h>
#include <string.h>

#define INDENT 2
#define MAX_SPREAD_DEPTH 63 /* the last bit of `spread` */
#define MAX_NUMBER_LENGTH 48
#define MAX_PLAIN_DECIMALS 18 /* past this, an exponent is briefer than the zeros */
#define MAX_EXACT_INTEGER 0x1p53
#define WORD_DIGITS 8 /* a byte each */
#define WORD_LIMIT 100000000
#define LOG10_2_FIXED 78913 /* log10 (2), in fixed point */
#define LOG10_2_BITS 18

/* Every power of ten that a double holds exactly, and their inverses. */
#define MAX_POWER 22
static const double POWERS[] = { 1e-22, 1e-21, 1e-20, 1e-19, 1e-18, 1e-17, 1e-16, 1e-15, 1e-14,
                                 1e-13, 1e-12, 1e-11, 1e-10, 1e-9,  1e-8,  1e-7,  1e-6,  1e-5,
                                 1e-4,  1e-3,  1e-2,  1e-1,  1e0,   1e1,   1e2,   1e3,   1e4,
                                 1e5,   1e6,   1e7,   1e8,   1e9,   1e10,  1e11,  1e12,  1e13,
                                 1e14,  1e15,  1e16,  1e17,  1e18,  1e19,  1e20,  1e21,  1e22 };

static inline double
power_of_ten (int exponent)
{
  return G_LIKELY (ABS (exponent) <= MAX_POWER) ? POWERS[exponent + MAX_POWER] : pow (10, exponent);
}

/* floor (log10 (|@value|)) for a normal @value. The binary exponent gives that or one less. */
static inline int
decimal_exponent (double value)
{
  GDoubleIEEE754 bits = { .v_double = value };
  int binary = (int) bits.mpn.biased_exponent - G_IEEE754_DOUBLE_BIAS;
  int exponent = binary * LOG10_2_FIXED >> LOG10_2_BITS;
  return exponent + (fabs (value) >= power_of_ten (exponent + 1));
}

/* Returns the end of @text, with room for @n more bytes. A value is written straight there and
 * then committed, which costs a fraction of appending it piece by piece. */
static inline char *
reserve (GString *text, gsize n)
{
  gsize length = text->len;
  if (G_UNLIKELY (length + n >= text->allocated_len))
    g_string_truncate (g_string_set_size (text, length + n), length);
  return text->str + length;
}

static inline void
commit (GString *text, char *end)
{
  *end = '\0';
  text->len = end - text->str;
}

static inline gboolean
is_spread (const ActJsonWriter *self)
{
  return self->depth <= MAX_SPREAD_DEPTH && (self->spread >> self->depth & 1);
}

static void
break_line (GString *text, guint depth)
{
  gsize width = (gsize) depth * INDENT;
  char *out = reserve (text, 1 + width);
  *out++ = '\n';
  memset (out, ' ', width);
  commit (text, out + width);
}

/* Writes what goes before a value. Returns where the value goes, with room for a number. */
static inline char *
begin_value (ActJsonWriter *self, const char *key)
{
  gboolean spread = is_spread (self), comma = self->needs_comma && self->depth > 0;
  if (spread) {
    g_string_append (self->text, comma ? "," : "");
    break_line (self->text, self->depth);
  }
  self->needs_comma = TRUE;

  gsize length = key ? strlen (key) : 0;
  char *out = reserve (self->text, sizeof ",\"\": " + length + MAX_NUMBER_LENGTH);
  *out = ',';
  out += comma && !spread;
  if (!key)
    return out;
  *out++ = '"';
  out = (char *) memcpy (out, key, length + 1) + length;
  *out++ = '"';
  *out++ = ':';
  *out = ' ';
  return out + spread;
}

static void
put_literal (ActJsonWriter *self, const char *key, const char *literal)
{
  commit (self->text, g_stpcpy (begin_value (self, key), literal));
}

static inline void
begin_container (ActJsonWriter *self, const char *key, char bracket, ActJsonLayout layout)
{
  char *out = begin_value (self, key);
  *out++ = bracket;
  commit (self->text, out);
  self->needs_comma = FALSE;
  self->depth++;
  if (layout == ACT_JSON_SPREAD && self->depth <= MAX_SPREAD_DEPTH)
    self->spread |= G_GUINT64_CONSTANT (1) << self->depth;
}

static inline void
end_container (ActJsonWriter *self, char bracket)
{
  if (is_spread (self)) {
    self->spread ^= G_GUINT64_CONSTANT (1) << self->depth;
    if (self->needs_comma)
      break_line (self->text, self->depth - 1);
  }
  g_string_append_c (self->text, bracket);
  self->needs_comma = TRUE;
  self->depth--;
}

void
act_json_begin_object (ActJsonWriter *self, const char *key, ActJsonLayout layout)
{
  begin_container (self, key, '{', layout);
}

void
act_json_end_object (ActJsonWriter *self)
{
  end_container (self, '}');
}

void
act_json_begin_array (ActJsonWriter *self, const char *key, ActJsonLayout layout)
{
  begin_container (self, key, '[', layout);
}

void
act_json_end_array (ActJsonWriter *self)
{
  end_container (self, ']');
}

static void
append_escaped (GString *text, const char *value)
{
  g_autofree char *valid = g_utf8_make_valid (value, -1);
  for (const char *c = valid; *c; c++) {
    if (*c == '"' || *c == '\\')
      g_string_append_c (text, '\\');
    if ((guchar) *c < ' ')
      g_string_append_printf (text, "\\u%04x", *c);
    else
      g_string_append_c (text, *c);
  }
}

void
act_json_put_string (ActJsonWriter *self, const char *key, const char *value)
{
  if (!value) {
    put_literal (self, key, "null");
    return;
  }
  commit (self->text, begin_value (self, key));
  char *out = reserve (self->text, 1 + strlen (value));
  *out++ = '"';
  while (*value >= ' ' && *value <= '~' && *value != '"' && *value != '\\')
    *out++ = *value++;
  commit (self->text, out);
  if (*value)
    append_escaped (self->text, value);
  g_string_append_c (self->text, '"');
}

void
act_json_put_key (ActJsonWriter *self, const char *key)
{
  act_json_put_string (self, NULL, key);
  g_string_append_c (self->text, ':');
  self->needs_comma = FALSE;
}

void
act_json_put_boolean (ActJsonWriter *self, const char *key, gboolean value)
{
  put_literal (self, key, value ? "true" : "false");
}

static inline guint
count_digits (guint64 value)
{
  guint most = (g_bit_storage (value) * LOG10_2_FIXED >> LOG10_2_BITS) + 1;
  return most - (value < (guint64) power_of_ten ((int) most - 1));
}

/* The eight digits of @value, a byte each, with the first in the lowest. Each step divides all the
 * parts of a word at once, by multiplying and shifting. */
static inline guint64
spread_digits (guint64 value)
{
  guint64 fours = value / 10000 | value % 10000 << 32;
  guint64 hundreds = fours * 10486 >> 20 & 0x7f0000007f;
  guint64 twos = hundreds | (fours - 100 * hundreds) << 16;
  guint64 tens = twos * 103 >> 10 & 0xf000f000f000f;
  return tens | (twos - 10 * tens) << 8;
}

static inline void
store_digits (char *out, guint64 digits)
{
  digits = GUINT64_TO_LE (digits + '0' * (G_MAXUINT64 / 0xff));
  memcpy (out, &digits, sizeof digits);
}

/* As below, for at most eight digits of which one is before the point. Nearly all numbers are such,
 * and no branch depends on their length. */
static inline char *
format_short (char *out, guint64 units, guint decimals)
{
  guint64 digits = spread_digits (units);
  guint whole = WORD_DIGITS - decimals;
  guint64 last_whole = G_GUINT64_CONSTANT (1) << 8 * (whole - 1);
  guint leading = __builtin_ctzll (digits | last_whole) / 8;
  guint kept = decimals - __builtin_clzll (digits | last_whole) / 8;

  store_digits (out, digits >> 8 * leading);
  out += whole - leading;
  *out = '.';
  store_digits (out + 1, digits >> 8 * (whole - 1) >> 8);
  return out + kept + (kept > 0);
}

/* Writes @units / 10^@decimals without trailing zeros, and returns the end. */
static inline char *
format_decimal (char *out, gint64 units, guint decimals)
{
  guint64 rest = units < 0 ? -(guint64) units : (guint64) units;
  *out = '-';
  if (G_LIKELY (rest < WORD_LIMIT && decimals < WORD_DIGITS))
    return format_short (out + (units < 0), rest, decimals);
  for (; decimals > 0 && rest % 10 == 0; decimals--)
    rest /= 10;

  guint digits = MAX (decimals + 1, count_digits (rest));
  char *end = out + (units < 0) + digits + (decimals > 0), *at = end;
  for (guint i = 1; i <= digits; i++, rest /= 10) {
    *--at = (char) ('0' + rest % 10);
    if (i == decimals)
      *--at = '.';
  }
  return end;
}

void
act_json_put_decimal (ActJsonWriter *self, const char *key, gint64 units, int decimals)
{
  gboolean plain = decimals >= 0 && decimals <= MAX_PLAIN_DECIMALS;
  char *out = format_decimal (begin_value (self, key), units, plain ? decimals : 0);
  if (!plain && units != 0) {
    *out++ = 'e';
    out = format_decimal (out, -(gint64) decimals, 0);
  }
  commit (self->text, out);
}

void
act_json_put_integer (ActJsonWriter *self, const char *key, gint64 value)
{
  act_json_put_decimal (self, key, value, 0);
}

void
act_json_put_fixed (ActJsonWriter *self, const char *key, double value, int decimals)
{
  double units = value * power_of_ten (decimals);
  if (!(fabs (units) < MAX_EXACT_INTEGER))
    act_json_put_number (self, key, value);
  else if (decimals < 0 && fabs (value) < MAX_EXACT_INTEGER)
    act_json_put_integer (self, key, llrint (rint (units) * power_of_ten (-decimals)));
  else
    act_json_put_decimal (self, key, llrint (units), decimals);
}

int
act_json_decimals_for (double value, guint digits)
{
  return isnormal (value) ? (int) digits - 1 - decimal_exponent (value) : 0;
}

void
act_json_put_rounded (ActJsonWriter *self, const char *key, double value, guint digits)
{
  act_json_put_fixed (self, key, value, act_json_decimals_for (value, digits));
}

/* A decimal of %DBL_DIG digits is read back as its units over a power of ten, as both are exact. */
void
act_json_put_number (ActJsonWriter *self, const char *key, double value)
{
  int decimals = act_json_decimals_for (value, DBL_DIG);
  gboolean plain = isnormal (value) && decimals >= 0 && decimals <= MAX_PLAIN_DECIMALS;
  double scale = plain ? power_of_ten (decimals) : 1, units = rint (value * scale);
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  if (!isfinite (value))
    put_literal (self, key, "null");
  else if (value == 0 && signbit (value))
    put_literal (self, key, "-0.0");
  else if (fabs (value) < MAX_EXACT_INTEGER && value == rint (value))
    act_json_put_integer (self, key, (gint64) value);
  else if (plain && units / scale == value)
    act_json_put_decimal (self, key, (gint64) units, decimals);
  else if (!plain
           && g_ascii_strtod (g_ascii_formatd (text, sizeof text, "%.15g", value), NULL) == value)
    put_literal (self, key, text);
  else
    put_literal (self, key, g_ascii_dtostr (text, sizeof text, value));
}

void
act_json_put_numbers (ActJsonWriter *self, const char *key, const double *values, guint n)
{
  act_json_begin_array (self, key, ACT_JSON_INLINE);
  for (guint i = 0; i < n; i++)
    act_json_put_number (self, NULL, values[i]);
  act_json_end_array (self);
}
