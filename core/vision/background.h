/* What a fixed camera sees when nothing is there: a running Gaussian for each cell's luma. */
#pragma once
#include "core/vision/image.h"
G_BEGIN_DECLS

typedef struct _ActBackground ActBackground;

/* It borrows @grid, and starts from the luma that is in it. */
ActBackground *act_background_new (ActGrid *grid);
void act_background_free (ActBackground *self);

/* Follows the lighting, and sets the grid's mask to the cells that have changed. */
void act_background_subtract (ActBackground *self);

/* Learns from the grid, @dt seconds after the last time, except where it is claimed. */
void act_background_learn (ActBackground *self, float dt);

/* Takes the unclaimed cells in @box for background at once. */
void act_background_absorb (ActBackground *self, ActBox box);

G_END_DECLS
