/* Turns observations into frames of states. Every source goes through it, for the Kalman filter,
 * the life cycle of tracks and their histories. Nothing it says depends on a later observation. */
#pragma once
#include "core/track/frame.h"
G_BEGIN_DECLS

typedef struct {
  gint64 time; /* data time in nanoseconds */
  const char *id;
  const char *source, *class_name, *route; /* interned, or %NULL */
  double position[ACT_MAX_AXES];
  double deviation[ACT_MAX_AXES]; /* of the position; 0 to have it estimated */
  gboolean has_velocity;
  double velocity[ACT_MAX_AXES];
  gboolean filtered; /* velocity and `cov` are given, and the state passes unchanged */
  double cov[2 * ACT_MAX_AXES][2 * ACT_MAX_AXES];
  float fields[ACT_MAX_FIELDS];
} ActObservation;

typedef struct _ActTracker ActTracker;

/**
 * act_tracker_new:
 * @utc: whether times count from 1970
 * @timeout: seconds unseen after which a track is lost, or 0 to follow each track's sampling
 */
ActTracker *act_tracker_new (ActSpace *space, gboolean utc, double timeout);
void act_tracker_free (ActTracker *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActTracker, act_tracker_free)

/* Adds an observation to the frame of its time. A later time completes the frame before. */
gboolean act_tracker_observe (ActTracker *self, const ActObservation *observation, GError **error);

/* Says that nothing more will be observed up to and including @time. That completes a frame at
 * @time, even an empty one. */
void act_tracker_advance (ActTracker *self, gint64 time);

/* Completes the open frame and ends every track. */
void act_tracker_finish (ActTracker *self, ActEndReason reason);

/* Returns: (transfer full) (nullable): the oldest complete frame */
ActFrame *act_tracker_pop (ActTracker *self);

G_END_DECLS
