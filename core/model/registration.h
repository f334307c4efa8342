/* Finds the shift that lays tracks back on a map, after the camera that saw them has moved. Only
 * the first two axes count. */
#pragma once
#include "core/model/map.h"
#include "core/track/path.h"
G_BEGIN_DECLS

#define ACT_GLIMPSE_POINTS 8
#define ACT_MAX_GLIMPSES 16

/* A few points along a track, each with the way that it went there. */
typedef struct {
  double points[ACT_GLIMPSE_POINTS][2], headings[ACT_GLIMPSE_POINTS][2];
} ActGlimpse;

/* Whether @map is of lanes, and small enough to search. In an open hall, any shift fits. */
gboolean act_map_has_lanes (const ActMap *map);

/* Returns: %FALSE if @path has not gone far enough to have a heading */
gboolean act_glimpse_take (ActGlimpse *self, const ActPath *path);

/* Whether most of @self lies along the activities of @map, once @shift is taken from it. */
gboolean act_glimpse_fits (const ActGlimpse *self, const ActMap *map, const double shift[2]);

/* Whether @self fits clearly worse under @shift than under the @former one. */
gboolean act_glimpse_denies (const ActGlimpse *self, const ActMap *map, const double shift[2],
                             const double former[2]);

/* Looks for the @shift under which the first of @n @glimpses fits @map, and most of the others.
 *
 * Returns: whether there is one */
gboolean act_glimpses_register (const ActGlimpse *const *glimpses, guint n, const ActMap *map,
                                double shift[2]);

/* Whether most of @n @paths leapt alike at the moment when the first lately did. Their clocks began
 * @starts seconds after any one time.
 *
 * Returns: if so, sets @shift to the leap */
gboolean act_paths_leap_together (ActPath *const *paths, const double *starts, guint n,
                                  double shift[2]);

G_END_DECLS
