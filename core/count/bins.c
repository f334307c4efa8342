#include "core/count/bins.h"
#include "core/count/movement.h"
#include "core/track/course.h"

/* A file has no rows while its scene is empty, so its first and last rows are seldom on an edge. A
 * bin is whole if it lacks little more than a silence within it, and at most this share. */
#define ORDINARY_SILENCE 1.5
#define NEGLIGIBLE_SHARE 0.01

/* A time without data is a gap in the recording, rather than a lull, if it is longer than any
 * signal's cycle and if, at the recent rate, so many tracks were due that chance is no excuse. */
#define LONGEST_LULL 300.0
#define TRACKS_MISSED 20

/* The mean headway follows about this many tracks, so it grows as evening falls. */
#define HEADWAY_MEMORY 8

/* More empty bins in a row than this are joined, so that no time makes much output. */
#define MAX_EMPTY_BINS 100

/* No stopwatch has run for 31 years, so later times count from 1970. */
#define UNIX_TIMES_FROM (1000000000 * ACT_SECOND)

/* The most seconds that fit in a data time, with room for rounding. */
#define MAX_SECONDS (G_MAXINT64 / ACT_SECOND - 1)

void
act_bin_free (ActBin *self)
{
  g_hash_table_unref (self->tallies);
  g_free (self);
}

gint64
act_bin_get_time (const ActBin *self, gint64 seconds)
{
  seconds = CLAMP (seconds, -MAX_SECONDS, MAX_SECONDS) - self->utc_offset / ACT_SECOND;
  return CLAMP (seconds, -MAX_SECONDS, MAX_SECONDS) * ACT_SECOND - self->utc_offset % ACT_SECOND;
}

void
act_bins_init (ActBins *self, const ActCalendar *calendar)
{
  *self = (ActBins){ .calendar = *calendar, .lost = g_hash_table_new (NULL, NULL) };
}

void
act_bins_clear (ActBins *self)
{
  g_queue_clear_full (&self->queue, (GDestroyNotify) act_bin_free);
  g_hash_table_unref (self->lost);
}

/* The second on the calendar of a data @time. No sum overflows. */
static gint64
get_second (gint64 time, gint64 utc_offset)
{
  return time / ACT_SECOND + utc_offset / ACT_SECOND
         + act_divide_down (time % ACT_SECOND + utc_offset % ACT_SECOND, ACT_SECOND);
}

static gboolean
is_dated (const ActFrame *frame)
{
  return frame->utc || frame->time >= UNIX_TIMES_FROM;
}

/* Dates that name no clock are on that of the bins, so an hour in the file is that hour here. */
static gint64
get_utc_offset (const ActBins *self, const ActFrame *frame)
{
  if (frame->utc != ACT_DATED_LOCAL)
    return frame->utc ? frame->utc_offset : 0;
  gint64 local = get_second (frame->time, frame->utc_offset);
  return frame->utc_offset - act_calendar_get_local_offset (&self->calendar, local) * ACT_SECOND;
}

static ActCalendar
get_calendar (const ActBins *self, const ActFrame *frame)
{
  return (ActCalendar){ self->calendar.interval, is_dated (frame) ? self->calendar.zone : NULL };
}

static void
mark (ActBin *bin, ActPartial partial)
{
  bin->partial = MAX (bin->partial, partial);
}

static void
mark_unless_negligible (ActBins *self, double seconds, ActPartial partial)
{
  if (seconds
      > MIN (ORDINARY_SILENCE * self->step, NEGLIGIBLE_SHARE * (double) self->calendar.interval))
    mark (self->current, partial);
}

static void
close_current (ActBins *self)
{
  mark_unless_negligible (self, self->unseen, ACT_PARTIAL_START);
  self->current = NULL;
  self->unseen = self->step = 0;
}

static void
add_bin (ActBins *self, const ActFrame *frame, gint64 from, gint64 to)
{
  ActCalendar calendar = get_calendar (self, frame);
  self->current = g_new (ActBin, 1);
  *self->current = (ActBin){
    from,
    to,
    { act_calendar_get_offset (&calendar, from), act_calendar_get_offset (&calendar, to) },
    is_dated (frame),
    self->utc_offset,
    g_hash_table_size (self->lost) > 0 ? ACT_PARTIAL_LOST : ACT_PARTIAL_NONE,
    .tallies = act_tallies_new (),
  };
  g_queue_push_tail (&self->queue, self->current);
}

static void
begin (ActBins *self, const ActFrame *frame, gint64 now)
{
  ActCalendar calendar = get_calendar (self, frame);
  add_bin (self, frame, act_calendar_get_start (&calendar, now),
           act_calendar_get_end (&calendar, now));
  self->unseen =
      act_seconds_between (act_bin_get_time (self->current, self->current->from), frame->time);
  self->time = self->heard = self->last_start = frame->time;
}

/* The calendar has moved by @leap seconds more than the data's time, as when the clocks change. */
static void
pass_time (ActBins *self, const ActFrame *frame, gint64 now, double leap)
{
  double step = act_seconds_between (self->heard, frame->time) + leap;
  gboolean is_gap = step > MAX (LONGEST_LULL, TRACKS_MISSED * self->headway);
  if (is_gap)
    mark (self->current, ACT_PARTIAL_GAP);
  self->step = MAX (self->step, step);
  self->time = frame->time;

  while (self->current->to <= now) {
    ActCalendar calendar = get_calendar (self, frame);
    gint64 from = self->current->to;
    gint64 last = act_calendar_get_start (&calendar, now);
    gboolean joined = last - from > MAX_EMPTY_BINS * calendar.interval;
    close_current (self);
    add_bin (self, frame, from, joined ? last : act_calendar_get_end (&calendar, from));
    if (is_gap && act_bin_get_time (self->current, from) < frame->time)
      mark (self->current, ACT_PARTIAL_GAP);
  }
}

/* A camera's date is corrected now and then, which may take it back a little. */
static gboolean
is_reset (const ActBins *self, const ActFrame *frame, gint64 now)
{
  return frame->time < self->time || is_dated (frame) != self->current->utc
         || now < self->current->from - self->calendar.interval;
}

static void
note_source (ActBins *self, const ActEvent *event)
{
  static const ActPartial REASONS[] = { [ACT_SOURCE_LOST] = ACT_PARTIAL_LOST,
                                        [ACT_SOURCE_RESTORED] = ACT_PARTIAL_LOST,
                                        [ACT_SOURCE_CLOCK_RESET] = ACT_PARTIAL_CLOCK_RESET,
                                        [ACT_SOURCE_MOVED] = ACT_PARTIAL_MOVED };
  mark (self->current, REASONS[event->source.change]);
  if (event->source.change == ACT_SOURCE_LOST)
    g_hash_table_add (self->lost, (gpointer) event->source.name);
  else if (event->source.change == ACT_SOURCE_RESTORED)
    g_hash_table_remove (self->lost, event->source.name);
}

void
act_bins_advance (ActBins *self, const ActFrame *frame, gboolean silent)
{
  gint64 utc_offset = get_utc_offset (self, frame), now = get_second (frame->time, utc_offset);
  double leap = ((double) utc_offset - (double) self->utc_offset) / ACT_SECOND;

  self->utc_offset = utc_offset;
  if (!self->current) {
    begin (self, frame, now);
  } else if (is_reset (self, frame, now)) {
    mark (self->current, ACT_PARTIAL_CLOCK_RESET);
    close_current (self);
    begin (self, frame, now);
    mark (self->current, ACT_PARTIAL_CLOCK_RESET);
  } else {
    pass_time (self, frame, now, leap);
  }
  if (!silent)
    self->heard = frame->time;
  for (guint i = 0; frame->events && i < frame->events->len; i++)
    if (g_array_index (frame->events, ActEvent, i).type == ACT_EVENT_SOURCE)
      note_source (self, &g_array_index (frame->events, ActEvent, i));
}

/* Whether @time is before the bin at @link, and the clock ran on into that from an earlier one. */
static gboolean
began_before (const GList *link, gint64 time)
{
  const ActBin *bin = link->data, *earlier = link->prev ? link->prev->data : NULL;
  return earlier && earlier->to == bin->from && time < act_bin_get_time (bin, bin->from);
}

ActBin *
act_bins_enter (ActBins *self, gint64 time)
{
  /* A gap says nothing of the traffic, so it counts only as the longest lull there could be. */
  double headway = MIN (act_seconds_between (self->last_start, self->time),
                        MAX (LONGEST_LULL, TRACKS_MISSED * self->headway));
  self->headway += (headway - self->headway) / HEADWAY_MEMORY;
  self->last_start = self->time;

  /* The start of a track may be announced late. */
  GList *link = self->queue.tail;
  while (time < self->time && began_before (link, time))
    link = link->prev;
  return link->data;
}

void
act_bins_finish (ActBins *self)
{
  if (!self->current)
    return;
  gint64 end = act_bin_get_time (self->current, self->current->to);
  mark_unless_negligible (self, end > self->time ? act_seconds_between (self->time, end) : 0,
                          ACT_PARTIAL_END);
  close_current (self);
  g_hash_table_remove_all (self->lost);
}
