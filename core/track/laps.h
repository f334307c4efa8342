/* Notices when a path closes a loop, so that a track that never ends can be learned lap by lap. */
#pragma once
#include "core/track/filter.h"
G_BEGIN_DECLS

#define ACT_MAX_WAYPOINTS 64

typedef struct {
  ActSample at;
  double length; /* of the path up to here, from an arbitrary zero */
} ActWaypoint;

/* The current piece of a path as evenly spaced waypoints. */
typedef struct {
  guint n;
  double spacing;
  gboolean lapping; /* the first waypoint is where the last lap was cut */
  struct {
    gboolean open;      /* the path is following an earlier part of itself */
    ActWaypoint anchor; /* the earliest point of that part */
    double from;        /* the length at which it began to */
  } overlap;
  ActWaypoint waypoints[ACT_MAX_WAYPOINTS];
} ActLaps;

void act_laps_start (ActLaps *self, const ActFilter *filter);

/**
 * act_laps_add:
 * @reach: how far the scene's tracks go; loops much smaller than that are not laps
 * @start: (out): when the next lap began, within @history
 *
 * Returns: whether the newest observation of @filter completes a lap. If so, @self goes on with the
 * next.
 */
gboolean act_laps_add (ActLaps *self, const ActFilter *filter, const ActHistory *history,
                       double reach, double *start);

G_END_DECLS
