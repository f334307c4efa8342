/* Changes that are no object: ghosts and shadows. */
#pragma once
#include "core/vision/image.h"
G_BEGIN_DECLS

/* Whether the outline of the changed cells in @box is in the background rather than in the frame,
 * as it is where something has left. */
gboolean act_grid_shows_ghost (const ActGrid *self, ActBox box);

/* Drops from the mask the shadows of the blob in @box, or all of it if it is one. */
void act_grid_drop_shadows (ActGrid *self, ActBox box);

G_END_DECLS
