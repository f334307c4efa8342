/* What the files of the sketch share. docs/routes.md describes the method. */
#pragma once
#include "core/learners/routes/bundle.h"
#include "core/learners/routes/fit.h"
G_BEGIN_DECLS

/* Paths kept of objects that never went anywhere. */
#define ACT_MAX_STANDING 8

/* So many tracks going one way are no coincidence. */
#define ACT_RECURRENCE 3

struct _ActSketch {
  ActScale scale;
  guint64 tracks;
  guint last_key, last_route, last_zone;
  guint last_drawn;    /* the latest route that a user drew */
  guint quota;         /* members that a bundle may have */
  double half_life;    /* in tracks, to suit the routes found */
  double extent;       /* of a usual route, or 0 */
  GPtrArray *bundles;  /* by rising key */
  GArray *zones;       /* ActMapZone, by rising id */
  GPtrArray *standing; /* ActPath, oldest first */
};

static inline ActBundle *
act_sketch_bundle (const ActSketch *self, guint index)
{
  return g_ptr_array_index (self->bundles, index);
}

/* Returns: (transfer none): a new, empty bundle */
ActBundle *act_sketch_open_bundle (ActSketch *self);

/* Frees @bundle. What ran along it passes to @heir, which may be %NULL. */
void act_sketch_close_bundle (ActSketch *self, ActBundle *bundle, ActBundle *heir);

/* Frees @bundle, and tells @events if that ends a route. */
void act_sketch_drop_bundle (ActSketch *self, ActBundle *bundle, GArray *events);

/* Finds the @shape of @path. Returns: whether it goes anywhere. The first that does sets the scale.
 */
gboolean act_sketch_shape_path (ActSketch *self, const ActPath *path, ActShape *shape);

/* Drawn bundles stand aside while tracks are regrouped, so they bend nothing and are never
 * forgotten. Then each gives way to a new route that bears it out, or goes back.
 *
 * Returns: (transfer full): those bundles, for act_sketch_return_drawn() to take */
GPtrArray *act_sketch_lift_drawn (ActSketch *self);
void act_sketch_return_drawn (ActSketch *self, GPtrArray *drawn, GArray *events);

double act_sketch_half_life (const ActSketch *self, const ActSketchLimits *limits);

/* Takes the route id from @bundle, and tells @events if that ends the route: as merged into @heir,
 * or as forgotten if that is %ACT_NO_ID. */
void act_sketch_retire_route (ActSketch *self, ActBundle *bundle, guint heir, GArray *events);

/* Drops members and strays to get under the cap, and routes too if there are @events to say so. */
void act_sketch_shed (ActSketch *self, const ActSketchLimits *limits, GArray *events);

/* The steps of regrouping, in order. */
void act_sketch_review_lanes (ActSketch *self, GArray *events);
void act_sketch_forget (ActSketch *self, const ActSketchLimits *limits, GArray *events);
void act_sketch_review_parts (ActSketch *self);
void act_sketch_review_routes (ActSketch *self, GArray *events);
void act_sketch_review_zones (ActSketch *self, GArray *events);

/* Whether the two could be one route, unless there is a valley between them. */
gboolean act_sketch_are_neighbours (const ActSketch *self, const ActBundle *a, const ActBundle *b);

/* Sets the host of @bundle, and takes it for a part if it has one. */
void act_sketch_find_host (const ActSketch *self, ActBundle *bundle);

/* Returns: (transfer full): the weight of each bundle, with that of its parts */
double *act_sketch_weigh (const ActSketch *self);

/* The index of the bundle @key, or the number of bundles if there is none. */
guint act_sketch_find_key (const ActSketch *self, guint key);

G_END_DECLS
