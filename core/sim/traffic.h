/* Where the simulator gets its trips: a built-in scene, or a model. */
#pragma once
#include "core/model/model.h"
G_BEGIN_DECLS

/* The head of a larger structure. */
typedef struct _ActTraffic ActTraffic;
struct _ActTraffic {
  ActSpace *space;    /* owned */
  double tick;        /* seconds between frames */
  guint every, slack; /* ticks between a track's observations, and how many more or fewer */
  double noise;       /* deviation of an observation */
  guint64 num_tracks; /* unless told otherwise */
  double clock;       /* no later trip begins before this many seconds */

  /* Returns: (transfer full): where the next object truly is while in view, timed by `clock` */
  ActPath *(*next) (ActTraffic *self, GRand *random);
  void (*free) (ActTraffic *self);
};

/* Returns: (transfer full) (nullable) */
ActTraffic *act_traffic_new_for_scene (const char *name, guint size, GError **error);
ActTraffic *act_traffic_new_for_model (ActModel *model, GError **error);

G_END_DECLS
