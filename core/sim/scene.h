/* The built-in scenes, in metres and seconds. docs/simulation.md describes them. */
#pragma once
#include "core/sim/mover.h"
G_BEGIN_DECLS

/* The most queues in a scene. */
#define ACT_MAX_LANES 8

/* 70 blocks a side have 9,940 street segments. */
#define ACT_MAX_CITY_SIZE 70

typedef struct {
  const char *name; /* %NULL ends a list */
  double share;
  double pace; /* its speed over the scene's */
} ActSceneClass;

/* What a scene knows when it plans a trip. */
typedef struct {
  GRand *random;
  guint size;
  guint64 number; /* of trips before this one */
  guint tally;    /* the scene's own, kept from trip to trip */
} ActPlanning;

typedef struct {
  const char *name;
  void (*plan) (ActPlanning *planning, ActItinerary *itinerary);
  guint axes;
  guint num_tracks;
  gboolean sized; /* `num_tracks` and the rate of arrivals are for each street segment */

  double tick;
  guint every, slack; /* as in #ActTraffic */
  double noise;
  double cut_share; /* of tracks that start late, and of those that end early */

  double headway;   /* mean seconds between arrivals */
  gboolean in_turn; /* `headway` is instead the pause after one trip before the next */
  ActDriver driver;
  double pace;   /* deviation of the logarithm of a track's speed, which stays below the driver's */
  double spread; /* deviation of a track's offset to the side */
  const ActSceneClass *classes;
} ActScene;

extern const ActScene act_scene_t_crossing, act_scene_uav_grid, act_scene_junction,
    act_scene_roundabout, act_scene_stop_junction, act_scene_city, act_scene_airways;

extern const ActSceneClass act_road_users[];

static inline guint
act_city_segments (guint size)
{
  return 2 * size * (size + 1);
}

G_END_DECLS
