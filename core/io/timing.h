/* How an input tells the time: in which unit, in frames or in dates. */
#pragma once
#include "core/io/entry.h"
G_BEGIN_DECLS

/* Start it zeroed, but for `fps`. */
typedef struct {
  double fps; /* or 0 if it is not known */
  gboolean dated;
  gboolean serial;   /* a spreadsheet's days */
  gboolean doubtful; /* taken for seconds, but in the range of serial dates */
  int exponent;      /* of a number, as in act_cell_read_duration() */
  gboolean utc;      /* whether a time plus `utc_offset` counts from 1970 */
  gint64 utc_offset;
} ActTiming;

/* Goes by the row of @entry. */
void act_timing_settle (ActTiming *self, const ActEntry *entry);

gboolean act_timing_read (const ActTiming *self, ActEntry *entry, gint64 *time, GError **error);

/* Fails if a mean @step between an object's rows shows that the times may not be seconds. */
gboolean act_timing_check_step (const ActTiming *self, double step, GError **error);

G_END_DECLS
