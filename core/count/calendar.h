/* Where bins begin and end on a local clock. Times are whole seconds, since 1970 if there is a
 * zone. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

typedef struct {
  gint64 interval;
  GTimeZone *zone; /* not owned; %NULL for data without dates, whose bins begin at zero */
} ActCalendar;

/* Returns: (transfer full) (nullable): the zone that a user means by @name */
GTimeZone *act_calendar_find_zone (const char *name, GError **error);

/* Seconds that the local clock is ahead of UTC at @time. */
gint32 act_calendar_get_offset (const ActCalendar *self, gint64 time);

/* The same at the first moment when the local clock shows @local. */
gint32 act_calendar_get_local_offset (const ActCalendar *self, gint64 local);

/* The edges of the bin that holds @time. */
gint64 act_calendar_get_start (const ActCalendar *self, gint64 time);
gint64 act_calendar_get_end (const ActCalendar *self, gint64 time);

/* @a / @b, rounded down. @b is positive. */
static inline gint64
act_divide_down (gint64 a, gint64 b)
{
  return a / b - (a % b < 0);
}

G_END_DECLS
