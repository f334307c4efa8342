/* What a model has learned, in the terms that every learner shares: the State Space Graph, the
 * Activity Transition Graph, routes and zones. Drawing, queries and simulation read only this. */
#pragma once
#include "core/track/conclusions.h"
G_BEGIN_DECLS

typedef struct {
  double position[ACT_MAX_AXES];
  double width; /* deviation of tracks across the path */
  double time;  /* mean seconds from the first point, standing left out */
  double dwell; /* mean seconds that a track stands between this point and the next */
  double stops; /* the share of tracks that stand there */
} ActMapPoint;

/* Two or more points, about evenly spaced. */
typedef struct {
  guint n;
  const ActMapPoint *points;
  double length;
  double pace_deviation; /* of the logarithm of a track's speed over the usual speed */
} ActMapLine;

/* Evidence is a number of tracks, faded by age. */
typedef struct {
  guint id;
  const char *name; /* interned, or %NULL */
  double evidence;
  double starts, ends; /* evidence of the tracks that begin and that end on it */
  ActMapLine line;
} ActMapActivity;

typedef struct {
  guint from, to; /* indices of activities */
  double evidence;
} ActMapTransition;

typedef struct {
  guint id;         /* %ACT_NO_ID for a way taken too seldom to be called a route */
  const char *name; /* interned, or %NULL */
  double evidence;
  guint entry, exit; /* ids of zones, or %ACT_NO_ID */
  guint n_chain;
  const guint *chain; /* indices of activities */
  ActMapLine line;    /* empty if it has no id */
  guint64 count;      /* all the tracks that it has been taught by, not faded; 0 if not kept */
} ActMapRoute;

typedef struct {
  guint id;
  gboolean is_exit;
  double evidence;
  double centre[ACT_MAX_AXES];
  double radius;
  const char *name; /* interned, or %NULL */
} ActMapZone;

/* Owned by its model. */
typedef struct {
  guint axes;
  guint64 tracks; /* how many tracks and pieces were learned */
  double period;  /* usual seconds between observations */
  double noise;   /* usual deviation of an observation */
  guint n_activities, n_transitions, n_routes, n_zones;
  const ActMapActivity *activities;    /* by rising id */
  const ActMapTransition *transitions; /* by `from`, then `to` */
  const ActMapRoute *routes;
  const ActMapZone *zones;
} ActMap;

/* Returns: the index of the activity @id, or -1 */
int act_map_find_activity (const ActMap *self, guint id);

/* Returns: (nullable): the zone @id */
const ActMapZone *act_map_find_zone (const ActMap *self, guint id);

/* Returns: the @n transitions out of the activity at @index */
const ActMapTransition *act_map_transitions_from (const ActMap *self, guint index, guint *n);

G_END_DECLS
