#include "core/draw/gallery.h"
#include "core/draw/painter.h"
#include "core/draw/ribbon.h"
#include "core/draw/scene.h"
#include "core/export/digest.h"
#include <math.h>

#define MAX_TILES 36
#define TILE_WIDTH 215.0 /* at least */
#define TILE_HEIGHT 200.0
#define CAPTION 42.0
#define GAP 8.0

/* A tile closes in on a route that would otherwise span less than this share of it, until it spans
 * the second. */
#define LEAST_SPAN 0.15
#define CLOSE_SPAN 0.7

#define COLOUR_OTHERS 0xd5d9de

typedef struct {
  cairo_t *cr;
  const ActMap *map;
  const GArray *figures;
  const cairo_matrix_t *view;
  const cairo_rectangle_t *scene;
  ActDot size; /* of a tile, without its gap */
} Gallery;

static int
busiest_first (gconstpointer a, gconstpointer b)
{
  double x = ((const ActMapRoute *) a)->evidence, y = ((const ActMapRoute *) b)->evidence;
  return (x < y) - (x > y);
}

static int
by_zones (gconstpointer a, gconstpointer b)
{
  const ActMapRoute *x = a, *y = b;
  return x->entry != y->entry ? (int) x->entry - (int) y->entry : (int) x->exit - (int) y->exit;
}

static GArray *
list_routes (const ActMap *map)
{
  GArray *routes = act_digest_routes (map);
  g_array_sort (routes, busiest_first);
  g_array_set_size (routes, MIN (routes->len, MAX_TILES));
  g_array_sort (routes, by_zones);
  return routes;
}

static guint
count_columns (double width)
{
  return (guint) MAX ((width - GAP) / TILE_WIDTH, 1);
}

double
act_gallery_measure (const ActMap *map, double width)
{
  g_autoptr (GArray) routes = list_routes (map);
  guint rows = (routes->len + count_columns (width) - 1) / count_columns (width);
  return rows > 0 ? rows * TILE_HEIGHT + GAP : 0;
}

/* The box about @line in @view. */
static cairo_rectangle_t
enclose (const ActMapLine *line, const cairo_matrix_t *view)
{
  ActDot low = { INFINITY, INFINITY }, high = { -INFINITY, -INFINITY };
  for (guint i = 0; i < line->n; i++) {
    ActDot dot = act_view_place (view, line->points[i].position);
    low = (ActDot){ MIN (low.x, dot.x), MIN (low.y, dot.y) };
    high = (ActDot){ MAX (high.x, dot.x), MAX (high.y, dot.y) };
  }
  return (cairo_rectangle_t){ low.x, low.y, high.x - low.x, high.y - low.y };
}

static double
fit (ActDot room, const cairo_rectangle_t *box)
{
  return fmin (room.x / box->width, room.y / box->height);
}

/* The view of a tile: the whole scene, unless @line is small in that or leaves it. */
static cairo_matrix_t
frame_route (const Gallery *self, const ActMapLine *line)
{
  ActDot room = { self->size.x, self->size.y - CAPTION };
  cairo_rectangle_t own = enclose (line, self->view), box = *self->scene;
  double scale = fit (room, &box);
  if (own.x < box.x || own.y < box.y || own.x + own.width > box.x + box.width
      || own.y + own.height > box.y + box.height || scale < LEAST_SPAN * fit (room, &own)) {
    scale = fmin (CLOSE_SPAN * fit (room, &own), 1 / FLT_EPSILON);
    box = own;
  }

  cairo_matrix_t view;
  cairo_matrix_init_translate (&view, room.x / 2, CAPTION + room.y / 2);
  cairo_matrix_scale (&view, scale, scale);
  cairo_matrix_translate (&view, -box.x - box.width / 2, -box.y - box.height / 2);
  cairo_matrix_multiply (&view, self->view, &view);
  return view;
}

static void
draw_others (const Gallery *self, const cairo_matrix_t *view)
{
  for (guint i = 0; i < self->figures->len; i++) {
    const ActMapLine *line = g_array_index (self->figures, ActMapFigure, i).line;
    cairo_rectangle_t box = enclose (line, view);
    if (box.x < self->size.x && box.y < self->size.y && box.x + box.width > 0
        && box.y + box.height > 0)
      act_ribbon_trace_middle (self->cr, line, view);
  }
  cairo_set_line_width (self->cr, 1.2);
  act_pen_set_colour (self->cr, COLOUR_OTHERS, 1);
  cairo_stroke (self->cr);
}

/* Returns: its colour */
static ActColour
draw_lanes (const Gallery *self, const cairo_matrix_t *view, guint id)
{
  ActPainter painter = { self->cr, view, .size = 0.6 };
  ActColour colour = ACT_COLOUR_INK;
  for (guint i = 0; i < self->figures->len; i++) {
    const ActMapFigure *figure = &g_array_index (self->figures, ActMapFigure, i);
    if (figure->id != id)
      continue;
    ActRib end = act_ribbon_rib (figure->line, view, figure->line->n - 1);
    colour = figure->colour;
    act_paint_middle (&painter, figure);
    act_paint_start (&painter, figure);
    act_pen_arrow (self->cr, end.at, end.heading, 13, colour);
  }
  return colour;
}

static char *
describe_zone (const ActMap *map, guint id)
{
  const ActMapZone *zone = act_map_find_zone (map, id);
  if (zone && zone->name)
    return g_strdup (zone->name);
  return zone ? g_strdup_printf ("%s %u", zone->is_exit ? "out" : "in", id) : g_strdup ("?");
}

static void
draw_caption (const Gallery *self, const ActMapRoute *route, ActColour colour)
{
  g_autofree char *entry = describe_zone (self->map, route->entry);
  g_autofree char *exit = describe_zone (self->map, route->exit);
  g_autofree char *title = g_strdup_printf ("%u %s", route->id, route->name ? route->name : "");
  g_autofree char *way = g_strdup_printf ("%s → %s", entry, exit);
  g_autofree char *count = g_strdup_printf (", %" G_GUINT64_FORMAT " %s", route->count,
                                            route->count == 1 ? "track" : "tracks");

  cairo_rectangle (self->cr, 0, 0, self->size.x, CAPTION);
  act_pen_set_colour (self->cr, ACT_COLOUR_WHITE, 1);
  cairo_fill (self->cr);
  act_pen_set_font (self->cr, 14, TRUE);
  act_pen_write (self->cr, (ActDot){ GAP, 13 }, colour, title);
  act_pen_set_font (self->cr, 12, FALSE);
  double end = act_pen_write (self->cr, (ActDot){ GAP, 31 }, ACT_COLOUR_INK, way);
  act_pen_write (self->cr, (ActDot){ end, 31 }, ACT_COLOUR_GREY, route->count > 0 ? count : "");
}

static void
draw_tile (const Gallery *self, const ActMapRoute *route, ActDot corner)
{
  cairo_matrix_t view = frame_route (self, &route->line);

  cairo_save (self->cr);
  cairo_translate (self->cr, corner.x, corner.y);
  cairo_rectangle (self->cr, 0, 0, self->size.x, self->size.y);
  cairo_clip (self->cr);
  act_pen_set_colour (self->cr, ACT_COLOUR_WHITE, 1);
  cairo_paint (self->cr);
  draw_others (self, &view);
  draw_caption (self, route, draw_lanes (self, &view, route->id));
  cairo_restore (self->cr);
}

void
act_gallery_draw (cairo_t *cr, const ActMap *map, const cairo_matrix_t *view,
                  const cairo_rectangle_t *scene)
{
  g_autoptr (GArray) routes = list_routes (map);
  g_autoptr (GArray) figures = act_draw_list_figures (map, ACT_DRAW_ROUTES, view);
  guint columns = count_columns (scene->width);
  double pitch = floor ((scene->width - GAP) / columns);
  Gallery gallery = { cr, map, figures, view, scene, { pitch - GAP, TILE_HEIGHT - GAP } };

  for (guint i = 0; i < routes->len; i++) {
    guint row = i / columns, column = i % columns;
    draw_tile (&gallery, &g_array_index (routes, ActMapRoute, i),
               (ActDot){ GAP + column * pitch, GAP + row * TILE_HEIGHT });
  }
}
