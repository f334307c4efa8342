/* How an input tells the time: in which unit, in frames or in dates. */
#pragma once
#include "core/io/entry.h"
#include "core/track/frame.h"
G_BEGIN_DECLS

#define ACT_TIMING_SLOTS 64

/* Start it zeroed, but for `fps`. */
typedef struct {
  double fps; /* or 0 if it is not known */
  gboolean dated;
  gboolean serial;   /* a spreadsheet's days */
  gboolean doubtful; /* taken for seconds, but in the range of serial dates */
  int exponent;      /* of a number, as in act_cell_read_duration() */
  ActDating utc;     /* of a time plus `utc_offset` */
  gint64 utc_offset;
  struct {
    guint hash;
    gint64 time;
  } seen[ACT_TIMING_SLOTS]; /* objects, while it is `doubtful` */
} ActTiming;

/* Goes by the row of @entry. */
void act_timing_settle (ActTiming *self, const ActEntry *entry);

gboolean act_timing_read (const ActTiming *self, ActEntry *entry, gint64 *time, GError **error);

/* Notes that the object @id was seen at @time. Fails if the first step that any object takes shows
 * that the times may not be seconds. */
gboolean act_timing_check (ActTiming *self, const char *id, gint64 time, GError **error);

G_END_DECLS
