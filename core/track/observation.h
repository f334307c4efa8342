/* What a source says about one object at one instant. */
#pragma once
#include "core/track/box.h"
#include "core/track/space.h"
G_BEGIN_DECLS

/* The largest magnitude of a coordinate, velocity or deviation. */
#define ACT_MAX_COORDINATE 1e15

typedef struct {
  gint64 time; /* data time in nanoseconds */
  const char *id;
  const char *source, *class_name, *route; /* interned, or %NULL */
  double position[ACT_MAX_AXES];
  double deviation[ACT_MAX_AXES]; /* of the position; 0 to have it estimated */
  double velocity[ACT_MAX_AXES];
  gboolean has_velocity;
  gboolean filtered; /* velocity and `cov` are given, and the state passes unchanged */
  /* Velocity starts at %ACT_MAX_AXES. Unless `filtered`, only the block of the position is read:
   * it is that of the measurement, and a positive variance in it overrides `deviation`. */
  double cov[2 * ACT_MAX_AXES][2 * ACT_MAX_AXES];
  float fields[ACT_MAX_FIELDS];
  ActBox box; /* a width of 0 for none */
} ActObservation;

/* Fails if a number is out of range, or the covariance is impossible. */
gboolean act_observation_check (const ActObservation *self, guint axes, GError **error);

/* Fails if @time is earlier than the time @before it. */
gboolean act_check_time_order (gint64 before, gint64 time, GError **error);

/* Sets the box, and the position to its @anchor. */
static inline void
act_observation_set_box (ActObservation *self, ActBox box, ActAnchor anchor)
{
  double down = anchor == ACT_ANCHOR_BOTTOM ? 1 : anchor == ACT_ANCHOR_CENTRE ? 0.5 : 0;

  self->box = box;
  self->position[0] = box.left + 0.5 * box.width;
  self->position[1] = box.top + down * box.height;
}

G_END_DECLS
