/* A line of a map as it lies in a picture. A view is the transform from a scene's first two axes
 * to the units of a cairo context. */
#pragma once
#include "core/draw/pen.h"
#include "core/model/map.h"
G_BEGIN_DECLS

/* A ribbon reaches this many deviations to either side, and so holds 95% of the tracks. */
#define ACT_RIBBON_DEVIATIONS 2.0

typedef struct {
  ActDot at;
  ActDot heading; /* a unit vector, or zero where the line does not move in the picture */
  double half_width;
} ActRib;

ActDot act_view_place (const cairo_matrix_t *view, const double *position);

/* How long one unit of the scene is in the picture. */
double act_view_scale (const cairo_matrix_t *view);

/* The cross-section of @line at point @index, which may be fractional. */
ActRib act_ribbon_rib (const ActMapLine *line, const cairo_matrix_t *view, double index);

/* Add to the current path: the middle of @line, to stroke, or its true width, to fill. */
void act_ribbon_trace_middle (cairo_t *cr, const ActMapLine *line, const cairo_matrix_t *view);
void act_ribbon_trace_area (cairo_t *cr, const ActMapLine *line, const cairo_matrix_t *view);

G_END_DECLS
