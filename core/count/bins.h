/* The bins that have yet to be written, and whether each was watched from end to end. */
#pragma once
#include "core/count/calendar.h"
#include "core/track/frame.h"
G_BEGIN_DECLS

typedef struct {
  gint64 from, to;   /* seconds on the calendar */
  gint32 offsets[2]; /* as in #ActCount */
  gboolean utc;      /* whether it has dates */
  gint64 utc_offset; /* from data time to the calendar, when it was opened */
  ActPartial partial;
  guint open;          /* tracks that entered in it and have yet to be counted */
  GHashTable *tallies; /* a set of ActMovementTally */
} ActBin;

void act_bin_free (ActBin *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActBin, act_bin_free)

/* The data time of @seconds on the calendar of @self. */
gint64 act_bin_get_time (const ActBin *self, gint64 seconds);

typedef struct {
  GQueue queue; /* ActBin, oldest first; take from its head */

  ActCalendar calendar;
  ActBin *current;   /* the one that is running, or %NULL between streams */
  gint64 time;       /* of the newest frame */
  gint64 utc_offset; /* of the same */
  gint64 heard;      /* of the newest that was not silent */
  double unseen;     /* seconds at the start of `current` that came before the stream */
  double step;       /* the longest between frames since `current` began, in seconds */
  double headway;    /* recent mean seconds between the starts of tracks */
  gint64 last_start; /* of a track */
  GHashTable *lost;  /* the names of the sources that are lost */
} ActBins;

/* The zone of @calendar must outlast @self. */
void act_bins_init (ActBins *self, const ActCalendar *calendar);
void act_bins_clear (ActBins *self);

/* Adds the bins up to the time of @frame, and marks those that its news of sources spoils. A
 * @silent frame only passes the time for a source that says nothing. */
void act_bins_advance (ActBins *self, const ActFrame *frame, gboolean silent);

/* Notes that a track began at @time. Returns: (transfer none): its bin */
ActBin *act_bins_enter (ActBins *self, gint64 time);

/* Ends the stream, so that no bin is running. */
void act_bins_finish (ActBins *self);

G_END_DECLS
