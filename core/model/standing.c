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

/* A young track's own estimate of the noise may be far too small. */
gboolean
act_stands_add (ActStands *self, const ActPath *path)
{
  const double *position = path->samples[path->n - 1].position;
  for (guint i = 0; i < MIN (self->n, ACT_MAX_STANDS); i++) {
    ActPath blurred = *path;
    blurred.noise = MAX (path->noise, self->noises[i]);
    if (act_distance (self->places[i], position) <= ACT_JITTER * blurred.noise)
      return !act_path_travels (&blurred);
  }
  guint slot = self->n++ % ACT_MAX_STANDS;
  memcpy (self->places[slot], position, sizeof self->places[slot]);
  self->noises[slot] = path->noise;
  return FALSE;
}
