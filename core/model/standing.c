#include "core/model/standing.h"
#include "core/track/vector.h"
#include <string.h>

/* The extent that a standing object can cover in a long wait, in deviations of the noise. */
#define STANDING_EXTENT 12.0

gboolean
act_path_travels (const ActPath *path)
{
  double moved = act_distance (path->samples[0].position, path->samples[path->n - 1].position);
  return moved > ACT_JITTER * path->noise || act_path_extent (path) > STANDING_EXTENT * path->noise;
}

gboolean
act_stands_add (ActStands *self, const ActPath *path)
{
  const double *position = path->samples[path->n - 1].position;
  for (guint i = 0; i < MIN (self->n, ACT_MAX_STANDS); i++)
    if (act_squared_distance (self->places[i], position) <= pow (ACT_JITTER * path->noise, 2))
      return !act_path_travels (path);
  memcpy (self->places[self->n++ % ACT_MAX_STANDS], position, sizeof self->places[0]);
  return FALSE;
}
