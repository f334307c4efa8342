/* Changing a sketch by hand. Regroup it afterwards. */
#pragma once
#include "core/learners/routes/sketch.h"
G_BEGIN_DECLS

/* Forgets the group @key, with the tracks that showed a part of it. */
void act_sketch_remove (ActSketch *self, guint key, GArray *events);

/* Makes a route of @path, which a user has drawn. It stands until tracks make a route that goes
 * roughly that way, and that one then takes over its id. Fails if there is such a route already. */
gboolean act_sketch_draw (ActSketch *self, const ActPath *path, GArray *events, GError **error);

G_END_DECLS
