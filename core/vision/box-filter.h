/* A constant-velocity Kalman filter on the centre of a box, with its size smoothed. Every length is
 * relative to that size, so near and far objects and all resolutions are treated alike. */
#pragma once
#include "core/track/box.h"
G_BEGIN_DECLS

typedef struct {
  float centre[2], velocity[2];
  float width, height;
  float pp, pv, vv; /* covariance of position and velocity, the same on both axes */
  guint hits;       /* boxes taken */
} ActBoxFilter;

void act_box_filter_start (ActBoxFilter *self, ActBox box);

/* Moves on by @dt seconds. */
void act_box_filter_predict (ActBoxFilter *self, float dt);

/* Takes the centre of @box, and moves the size a share @trust of the way to that of @box. */
void act_box_filter_update (ActBoxFilter *self, ActBox box, float trust);

ActBox act_box_filter_get_box (const ActBoxFilter *self);

/* The geometric mean of width and height. */
float act_box_filter_get_size (const ActBoxFilter *self);

/* Of the next box's centre, on each axis. */
float act_box_filter_get_variance (const ActBoxFilter *self);

/* Returns: twice the negative log-likelihood of @box, in place and size, where 0 is that of a box
 * just where it was surely expected */
float act_box_filter_get_surprise (const ActBoxFilter *self, ActBox box);

G_END_DECLS
