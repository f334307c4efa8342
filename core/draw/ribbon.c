#include "core/draw/ribbon.h"
#include <math.h>

ActDot
act_view_place (const cairo_matrix_t *view, const double *position)
{
  ActDot dot = { position[0], position[1] };
  cairo_matrix_transform_point (view, &dot.x, &dot.y);
  return dot;
}

double
act_view_scale (const cairo_matrix_t *view)
{
  return sqrt (fabs (view->xx * view->yy - view->xy * view->yx));
}

/* The point at a fractional @index, held at either end. */
static ActRib
interpolate (const ActMapLine *line, const cairo_matrix_t *view, double index)
{
  index = CLAMP (index, 0.0, line->n - 1.0);
  const ActMapPoint *a = &line->points[MIN ((guint) index, line->n - 2)], *b = a + 1;
  double share = index - (double) (a - line->points);
  double position[2] = { a->position[0] + share * (b->position[0] - a->position[0]),
                         a->position[1] + share * (b->position[1] - a->position[1]) };
  double width = a->width + share * (b->width - a->width);

  return (ActRib){ .at = act_view_place (view, position),
                   .half_width = ACT_RIBBON_DEVIATIONS * width * act_view_scale (view) };
}

ActRib
act_ribbon_rib (const ActMapLine *line, const cairo_matrix_t *view, double index)
{
  ActRib rib = interpolate (line, view, index);
  ActDot from = interpolate (line, view, index - 1.0).at,
         to = interpolate (line, view, index + 1.0).at;
  double length = hypot (to.x - from.x, to.y - from.y);

  if (length > 0.0)
    rib.heading = (ActDot){ (to.x - from.x) / length, (to.y - from.y) / length };
  return rib;
}

void
act_ribbon_trace_middle (cairo_t *cr, const ActMapLine *line, const cairo_matrix_t *view)
{
  cairo_new_sub_path (cr);
  for (guint i = 0; i < line->n; i++) {
    ActDot dot = act_view_place (view, line->points[i].position);
    cairo_line_to (cr, dot.x, dot.y);
  }
}

static ActDot
edge_of (ActRib rib, double side)
{
  return (ActDot){ rib.at.x - side * rib.half_width * rib.heading.y,
                   rib.at.y + side * rib.half_width * rib.heading.x };
}

/* Always clockwise, so that overlapping triangles fill as their union. */
static void
trace_triangle (cairo_t *cr, ActDot a, ActDot b, ActDot c)
{
  gboolean clockwise = (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);
  ActDot second = clockwise ? b : c, third = clockwise ? c : b;

  cairo_move_to (cr, a.x, a.y);
  cairo_line_to (cr, second.x, second.y);
  cairo_line_to (cr, third.x, third.y);
  cairo_close_path (cr);
}

/* One outline would cross itself, and leave holes, where a bend is tighter than the width. */
void
act_ribbon_trace_area (cairo_t *cr, const ActMapLine *line, const cairo_matrix_t *view)
{
  ActRib from = act_ribbon_rib (line, view, 0.0);
  for (guint i = 1; i < line->n; i++) {
    ActRib to = act_ribbon_rib (line, view, i);
    trace_triangle (cr, edge_of (from, -1.0), edge_of (from, 1.0), edge_of (to, 1.0));
    trace_triangle (cr, edge_of (from, -1.0), edge_of (to, -1.0), edge_of (to, 1.0));
    from = to;
  }
}
