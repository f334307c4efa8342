/* Draws tracks and maps onto any cairo context, over what is there. @view takes the scene's first
 * two axes to the context's units; lines and text are sized for those being pixels. */
#pragma once
#include "core/draw/pen.h"
#include "core/model/map.h"
G_BEGIN_DECLS

typedef enum {
  ACT_DRAW_ACTIVITIES,
  ACT_DRAW_ROUTES,
} ActDrawSubject;

/* Draws @paths (element-type ActPath), the fainter the more there are. */
void act_draw_tracks (cairo_t *cr, const cairo_matrix_t *view, const GPtrArray *paths);

/* Returns: (transfer full) (element-type ActMapFigure): what there is to draw, the busiest first,
 * in the colours that it gets in @view */
GArray *act_draw_list_figures (const ActMap *map, ActDrawSubject subject,
                               const cairo_matrix_t *view);

/* Draws ribbons of their true width around lines weighted by evidence, with arrows, stops, entries
 * and exits. In a crowd, those with the least traffic go without labels. */
void act_draw_map (cairo_t *cr, const cairo_matrix_t *view, const ActMap *map,
                   ActDrawSubject subject);

/* Draws only the ribbons, arrows and names of activities, as a backdrop for moving objects. Sets
 * the @colours that they got, in the order of @map, and appends to @names (element-type
 * cairo_rectangle_t) where their names are. */
void act_draw_backdrop (cairo_t *cr, const cairo_matrix_t *view, const ActMap *map,
                        ActColour *colours, GArray *names);

G_END_DECLS
