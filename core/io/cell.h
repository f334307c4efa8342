/* Numbers and times from the text of a cell, whatever the locale.
 *
 * Each function returns %NULL, or else what is wrong, as words that follow the quoted text. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

/* How a file writes numbers. One file has one decimal mark, which its first fraction settles;
 * that is what keeps 1.234 from being misread where points group thousands. */
typedef struct {
  char mark;      /* '.' or ',', or 0 while it is open */
  char separator; /* of the cells */
} ActNotation;

const char *act_cell_read_number (const char *text, ActNotation *notation, double *value);

/* Reads a number of units of 10^@exponent nanoseconds, exactly. */
const char *act_cell_read_duration (const char *text, ActNotation *notation, int exponent,
                                    gint64 *time);

/* Reads a number of frames at @fps a second. */
const char *act_cell_read_frame (const char *text, ActNotation *notation, double fps, gint64 *time);

/* Reads an ISO 8601 date and time, in UTC unless it has an offset. The date may come apart, as
 * @day, which is otherwise %NULL. */
const char *act_cell_read_date (const char *day, const char *text, gint64 *time);

/* Whether @text stands for a missing value, such as "", "NaN" or "n/a". */
gboolean act_cell_is_missing (const char *text);

G_END_DECLS
