/* Objects that never go anywhere. A tracker may renumber one all day, and it is still one thing. */
#pragma once
#include "core/track/path.h"
G_BEGIN_DECLS

/* In deviations of the noise: how far apart two fixes of a standing object can be. */
#define ACT_JITTER 8.0

/* Whether @path gets further than its noise could take it. */
gboolean act_path_travels (const ActPath *path);

#define ACT_MAX_STANDS 32

/* The latest places where something has raised an alarm by standing. Start it zeroed. */
typedef struct {
  guint64 n;
  double places[ACT_MAX_STANDS][ACT_MAX_AXES];
  double noises[ACT_MAX_STANDS];
} ActStands;

/* Notes where @path stands.
 *
 * Returns: whether it has only ever stood there, and the place was already known */
gboolean act_stands_add (ActStands *self, const ActPath *path);

G_END_DECLS
