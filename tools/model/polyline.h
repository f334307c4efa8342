/* Lines that users draw, as the command line or a GeoJSON file gives them. */
#pragma once
#include "core/track/path.h"

typedef struct {
  GArray *points;   /* double[ACT_MAX_AXES]: x or longitude, y or latitude, and height */
  guint axes;       /* the fewest numbers that a point had */
  const char *name; /* interned, or %NULL */
} Polyline;

/* Each returns (transfer full) (nullable) (element-type Polyline) at least one line. */

/* Each of the @words has points separated by spaces: "x,y", or "lat,lon" if @geographic. */
GArray *polylines_from_words (char **words, gboolean geographic, GError **error);
GArray *polylines_from_geojson (const char *path, GError **error);

/* Returns: whether @word is one point, whose @position in @space is then set */
gboolean read_position_in (const ActSpace *space, const char *word, double position[ACT_MAX_AXES]);

/* Returns: (transfer full) (nullable): a track in @space along @self, at @speed if that is not 0 */
ActPath *polyline_travel (const Polyline *self, const ActSpace *space, double speed,
                          GError **error);
