/* Turns observations into frames of states. Every source goes through it, for the Kalman filter,
 * the life cycle of tracks and their histories. Nothing it says depends on a later observation. */
#pragma once
#include "core/track/frame.h"
#include "core/track/observation.h"
G_BEGIN_DECLS

/* The most tracks that may be open at once. Each takes 5 to 20 kB. */
#define ACT_MAX_OPEN_TRACKS 100000

typedef struct _ActTracker ActTracker;

/**
 * act_tracker_new:
 * @utc: whether times count from 1970, and on which clock
 * @timeout: seconds unseen after which a track is lost, or 0 to follow each track's sampling
 */
ActTracker *act_tracker_new (ActSpace *space, ActDating utc, double timeout);
void act_tracker_free (ActTracker *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActTracker, act_tracker_free)

/* Adds an observation to the frame of its time. A later time completes the frame before. A second
 * observation of one track at one time is ignored, and one that may be a wild fix gets no state.
 *
 * Fails, changing no track, if time goes backwards, a number is out of range, or too many tracks
 * are open. */
gboolean act_tracker_observe (ActTracker *self, const ActObservation *observation, GError **error);

/* Says that nothing more will be observed up to and including @time. That completes a frame at
 * @time, even an empty one. */
void act_tracker_advance (ActTracker *self, gint64 time);

/* Whether every open track would be lost by @time, if nothing more were observed. */
gboolean act_tracker_is_empty_at (const ActTracker *self, gint64 time);

/* Completes the open frame and ends every track. Those that had already gone unseen for a few steps
 * end as lost. Observations may follow, on any clock. */
void act_tracker_finish (ActTracker *self, ActEndReason reason);

/* Says that the clock of @source, which is interned or %NULL, has been set back. The open tracks
 * end as interrupted, and the next frame, on any clock, begins with a source event. */
void act_tracker_reset_clock (ActTracker *self, const char *source);

/* Says that the source has dropped out. The open tracks end as interrupted, a source event says so
 * at once, and the next frame, on any clock, says that it is restored. */
void act_tracker_lose_source (ActTracker *self);

/* For a source that sees whole instants: completes the frame of @time with @n @observations, whose
 * own times are ignored. A time that repeats makes no frame, and an earlier one is a clock reset.
 *
 * Returns: %FALSE if an observation was refused. The others are taken all the same. */
gboolean act_tracker_step (ActTracker *self, gint64 time, const ActObservation *observations,
                           guint n, GError **error);

/* Names the source in the events of act_tracker_step(), and in its observations that name none. */
void act_tracker_set_source (ActTracker *self, const char *source);

/* Says that from now on, a time plus @offset nanoseconds counts from 1970. */
void act_tracker_set_utc (ActTracker *self, gint64 offset);

/* Returns: (transfer full) (nullable): the oldest complete frame */
ActFrame *act_tracker_pop (ActTracker *self);

typedef struct {
  guint64 tracks;   /* begun so far */
  guint64 repeated; /* observations ignored because their track had one at that time */
  guint64 wild;     /* observations dropped as wild fixes */
  guint open;
} ActTrackerStats;

ActTrackerStats act_tracker_get_stats (const ActTracker *self);

G_END_DECLS
