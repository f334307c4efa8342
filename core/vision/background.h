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

/* Whether the outline of the changed cells in @box is in the background rather than in the frame,
 * as it is where something has left. */
gboolean act_background_is_ghost (const ActBackground *self, ActBox box);

/* If the changed cells in @box that lie outside @core are a shadow, drops them from the mask.
 *
 * Returns: whether they were */
gboolean act_background_drop_shadow (ActBackground *self, ActBox box, ActBox core);

G_END_DECLS
