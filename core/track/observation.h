/* What a source says about one object at one instant. */
#pragma once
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
  gboolean has_velocity;
  double velocity[ACT_MAX_AXES];
  gboolean filtered; /* velocity and `cov` are given, and the state passes unchanged */
  double cov[2 * ACT_MAX_AXES][2 * ACT_MAX_AXES];
  float fields[ACT_MAX_FIELDS];
} ActObservation;

G_END_DECLS
