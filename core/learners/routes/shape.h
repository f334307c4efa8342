/* The way a path goes, with time left out. */
#pragma once
#include "core/model/standing.h"
#include <math.h>
G_BEGIN_DECLS

#define ACT_SHAPE_POINTS 64
#define ACT_SHAPE_LAST (ACT_SHAPE_POINTS - 1)

/* Points evenly spaced by arc length. */
typedef struct {
  double extent, step; /* the diagonal of the bounding box, and the spacing */
  double low[ACT_MAX_AXES], high[ACT_MAX_AXES];
  double points[ACT_SHAPE_POINTS][ACT_MAX_AXES];
} ActShape;

/* Where a point lies from a shape, which is taken to go straight on past both its ends. */
typedef struct {
  double at;        /* along the shape, in steps */
  double distance;  /* from it */
  double offset[2]; /* to the left of it, and above it */
} ActFoot;

/* Leaves out jitter, and wandering at either end. */
void act_shape_from_path (ActShape *self, const ActPath *path);

void act_shape_from_points (ActShape *self, const double (*points)[ACT_MAX_AXES], guint n);

/* The position @at steps along. */
void act_shape_position (const ActShape *self, double at, double position[ACT_MAX_AXES]);

/* The nearest place to @point on the segments from @from to @to steps along. */
ActFoot act_shape_project (const ActShape *self, const double point[ACT_MAX_AXES], double from,
                           double to);

/* Projects every @stride-th point of @other in order, from about @at, so that direction and loops
 * count.
 * Returns: whether all were within @limit; it gives up at the first that is not */
gboolean act_shape_follow (const ActShape *self, const ActShape *other, double at, double limit,
                           guint stride, ActFoot feet[ACT_SHAPE_POINTS]);

/* Whether the bounding box, widened by @margin, holds that of @other. */
gboolean act_shape_surrounds (const ActShape *self, const ActShape *other, double margin);

G_END_DECLS
