/* The policy "every period": what is known of all open tracks, at each multiple of a period.
 * A snapshot uses nothing that was observed after its time. */
#pragma once
#include "core/track/frame.h"
G_BEGIN_DECLS

/* Of a longer gap in the data, only the last snapshots are made. */
#define ACT_MAX_GAP_PERIODS 1000000

/* The periods for which a track is predicted into a gap, at whose end it turns out to be over. */
#define ACT_MAX_LOST_PERIODS 1000

typedef struct _ActSnapshots ActSnapshots;

/* A conclusion that is @hold nanoseconds old has become unknown. */
ActSnapshots *act_snapshots_new (gint64 period, gint64 hold);
void act_snapshots_free (ActSnapshots *self);

/* Says that @frame comes next. Pop what is due before its time, and then take it. */
void act_snapshots_expect (ActSnapshots *self, const ActFrame *frame);
void act_snapshots_take (ActSnapshots *self, const ActFrame *frame);

/* Returns: (transfer full) (nullable): the next snapshot, if its time is at most @until */
ActFrame *act_snapshots_pop (ActSnapshots *self, gint64 until);

G_END_DECLS
