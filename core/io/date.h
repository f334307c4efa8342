/* Dates and times of day, as programs and spreadsheets write them. Problems are as in cell.h. */
#pragma once
#include "core/io/cell.h"
G_BEGIN_DECLS

/* Whether @text is meant as a date or a time of day, and not as a number. */
gboolean act_date_is_meant (const char *text);

gboolean act_date_is_time_of_day (const char *text);

/* Reads a date with its time, or a time of day on @day, which is 1 January 1970 if it is %NULL. It
 * is on its own clock, unless it has an offset that takes it to UTC. */
const char *act_date_read (const char *day, const char *text, ActNotation *notation, gint64 *time);

G_END_DECLS
