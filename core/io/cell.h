/* Numbers and times from the text of a cell, whatever the locale.
 *
 * Each function returns %NULL, or else what is wrong, as words that follow the quoted text. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

/* About 145 years in nanoseconds, so that the difference of any two times fits 64 bits. */
#define ACT_MAX_TIME (G_MAXINT64 >> 1)

typedef enum {
  ACT_DATE_ORDER_AUTO,
  ACT_DATE_ORDER_DAY_FIRST,
  ACT_DATE_ORDER_MONTH_FIRST,
} ActDateOrder;

/* How a file writes numbers and dates. Each is settled by the first cell that can be read in only
 * one way; that is what keeps 1.234 and 01/02/2024 from being misread. */
typedef struct {
  char separator;     /* of the cells */
  char mark;          /* '.' or ',', or 0 while it is open */
  char assumed_mark;  /* in a number that could be read both ways, or 0 */
  ActDateOrder order; /* automatic while it is open */
  gboolean assumed_day_first;
  gboolean zoned;       /* the last date had an offset, or said that it was in UTC */
  gboolean lacks_order; /* a date was refused because `order` is open */
  gboolean tentative;   /* the file will be read again, so anything may be assumed */
} ActNotation;

/* Whether something that was assumed has since proved wrong. */
static inline gboolean
act_notation_erred (const ActNotation *self)
{
  return (self->mark && self->assumed_mark && self->mark != self->assumed_mark)
         || (self->assumed_day_first && self->order == ACT_DATE_ORDER_MONTH_FIRST);
}

const char *act_cell_read_number (const char *text, ActNotation *notation, double *value);

/* Reads a number of units of 10^@exponent nanoseconds, exactly. */
const char *act_cell_read_duration (const char *text, ActNotation *notation, int exponent,
                                    gint64 *time);

/* Whether @text stands for a missing value, such as "", "NaN" or "n/a". */
gboolean act_cell_is_missing (const char *text);

/* Whether @text begins as a number does. */
gboolean act_cell_is_numeric (const char *text);

G_END_DECLS
