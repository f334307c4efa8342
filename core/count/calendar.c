#include "core/count/calendar.h"
#include "core/base/error.h"

/* Bins are numbered from the first Monday of 1970, so that weeks begin on one. */
#define FIRST_MONDAY (G_GINT64_CONSTANT (4) * 24 * 60 * 60)

GTimeZone *
act_calendar_find_zone (const char *name, GError **error)
{
  /* GLib would read UTC+2 as POSIX does: two hours behind UTC. */
  gboolean posix = g_regex_match_simple ("^[A-Za-z]+[-+]", name, 0, 0)
                   && !g_regex_match_simple ("^[A-Za-z]+-[A-Za-z]", name, 0, 0);
  GTimeZone *zone = *name && !posix ? g_time_zone_new_identifier (name) : NULL;
  if (!zone)
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                 "the timezone \"%s\" is unknown; give a name such as Europe/Stockholm, which "
                 "needs the package tzdata, or an offset such as +05:30",
                 name);
  return zone;
}

gint32
act_calendar_get_offset (const ActCalendar *self, gint64 time)
{
  if (!self->zone)
    return 0;
  return g_time_zone_get_offset (
      self->zone, g_time_zone_find_interval (self->zone, G_TIME_TYPE_UNIVERSAL, time));
}

gint32
act_calendar_get_local_offset (const ActCalendar *self, gint64 local)
{
  return g_time_zone_get_offset (
      self->zone, g_time_zone_adjust_time (self->zone, G_TIME_TYPE_DAYLIGHT, &local));
}

/* How far a clock that is @offset ahead is from its next edge, at @time. */
static gint64
time_to_edge (const ActCalendar *self, gint64 time, gint32 offset)
{
  gint64 local = time + offset - (self->zone ? FIRST_MONDAY : 0);
  return (act_divide_down (local, self->interval) + 1) * self->interval - local;
}

/* The moment after @before, and no later than @after, at which the clock is changed. */
static gint64
find_change (const ActCalendar *self, gint64 before, gint64 after)
{
  gint32 offset = act_calendar_get_offset (self, before);
  while (after - before > 1) {
    gint64 middle = before + (after - before) / 2;
    *(act_calendar_get_offset (self, middle) == offset ? &before : &after) = middle;
  }
  return after;
}

/* A change of the clock ends a bin if it lands in another, or if whole bins are repeated. If not,
 * it makes the bin longer or shorter, as it does a day. */
gint64
act_calendar_get_end (const ActCalendar *self, gint64 time)
{
  gint32 offset = act_calendar_get_offset (self, time);
  gint64 end = time + time_to_edge (self, time, offset);
  if (act_calendar_get_offset (self, end) == offset)
    return end;

  gint64 change = find_change (self, time, end);
  gint32 changed = act_calendar_get_offset (self, change);
  gboolean same_bin = change + time_to_edge (self, change, changed) + changed == end + offset;
  return same_bin && offset - changed < self->interval ? act_calendar_get_end (self, change)
                                                       : change;
}

gint64
act_calendar_get_start (const ActCalendar *self, gint64 time)
{
  gint64 start = G_MAXINT64;
  for (gint64 back = self->interval; start > time; back *= 2)
    start = act_calendar_get_end (self, time - back);
  for (gint64 next; (next = act_calendar_get_end (self, start)) <= time;)
    start = next;
  return start;
}
