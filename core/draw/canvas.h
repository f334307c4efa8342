/* The blank ground on which states without video are drawn, and the part of it that is in view. */
#pragma once
#include "core/draw/lens.h"
#include "core/track/frame.h"
G_BEGIN_DECLS

typedef struct {
  ActDot low, high;
} ActBounds;

/* Start it zeroed. */
typedef struct {
  gboolean placed;
  ActBounds seen; /* all that has been since the view last closed in */
  ActDot centre;
  double scale;
  guint age; /* pictures since the view moved */
} ActCanvas;

/* Moves the view, though seldom, so that a picture of @size shows @map, which may be %NULL, and
 * @actors (element-type ActActor). An image space is shown whole. Returns: the lens */
ActLens act_canvas_follow (ActCanvas *self, const ActSpace *space, const ActMap *map,
                           const GPtrArray *actors, ActDot size, gboolean flip_y);

/* Draws the paper, and a scale bar for @lens. */
void act_canvas_draw (cairo_t *cr, const ActLens *lens, const ActSpace *space, ActDot size);

/* Writes the data @time of @frame's stream in a corner. */
void act_canvas_draw_clock (cairo_t *cr, const ActFrame *frame, gint64 time, ActDot size);

G_END_DECLS
