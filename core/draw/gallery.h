/* A small picture of each route by itself. On one map, routes that share a road hide each other. */
#pragma once
#include "core/draw/pen.h"
#include "core/model/map.h"
G_BEGIN_DECLS

/* Returns: the height of the gallery of @map on a page of @width; 0 if it has no routes */
double act_gallery_measure (const ActMap *map, double width);

/* Draws the busiest routes from the origin of @cr, in the colours that they have in @view, which
 * puts the scene in the rectangle @scene. */
void act_gallery_draw (cairo_t *cr, const ActMap *map, const cairo_matrix_t *view,
                       const cairo_rectangle_t *scene);

G_END_DECLS
