#include "core/draw/canvas.h"
#include "core/draw/cast.h"
#include "core/draw/picture.h"
#include <math.h>

#define COLOUR_PAPER 0xf7f8fa
#define INDENT 22.0

/* The scene fills this share of the picture when the view moves, and may grow to the second. */
#define FIRST_FILL 0.88
#define MOST_FILL 0.98

/* After this many pictures, a view that is this many times too wide for the map closes in. */
#define PATIENCE 1500
#define TOO_WIDE 2.0

static const ActBounds NOTHING = { { INFINITY, INFINITY }, { -INFINITY, -INFINITY } };

static void
include (ActBounds *self, ActDot dot)
{
  self->low = (ActDot){ MIN (self->low.x, dot.x), MIN (self->low.y, dot.y) };
  self->high = (ActDot){ MAX (self->high.x, dot.x), MAX (self->high.y, dot.y) };
}

static ActBounds
measure (const ActMap *map, const GPtrArray *actors)
{
  ActBounds bounds = NOTHING;

  for (guint i = 0; map && i < map->n_activities; i++) {
    const ActMapLine *line = &map->activities[i].line;
    for (const ActMapPoint *point = line->points; point < line->points + line->n; point++)
      include (&bounds, (ActDot){ point->position[0], point->position[1] });
  }
  for (guint i = 0; i < actors->len; i++) {
    const double *position = act_actor_get_state (actors->pdata[i])->position;
    include (&bounds, (ActDot){ position[0], position[1] });
  }
  return bounds;
}

/* The scale at which @bounds just fit in a picture of @size that is centred on @centre. */
static double
fit (ActBounds bounds, ActDot centre, ActDot size)
{
  return 0.5
         * fmin (size.x / fmax (bounds.high.x - centre.x, centre.x - bounds.low.x),
                 size.y / fmax (bounds.high.y - centre.y, centre.y - bounds.low.y));
}

static ActDot
middle_of (ActBounds bounds)
{
  return (ActDot){ 0.5 * (bounds.low.x + bounds.high.x), 0.5 * (bounds.low.y + bounds.high.y) };
}

static void
show (ActCanvas *self, ActBounds bounds, ActDot size, double fill)
{
  double scale = fill * fit (bounds, middle_of (bounds), size);

  /* One point has no size, and the next that differs will move the view. */
  *self = (ActCanvas){ isfinite (scale), bounds, middle_of (bounds), isfinite (scale) ? scale : 1 };
}

static void
follow (ActCanvas *self, const ActMap *map, const GPtrArray *actors, ActDot size)
{
  ActBounds now = measure (map, actors);

  if (self->scale == 0)
    *self = (ActCanvas){ .seen = NOTHING, .scale = 1 };
  if (now.low.x > now.high.x)
    return;
  include (&self->seen, now.low);
  include (&self->seen, now.high);
  if (!self->placed || self->scale > MOST_FILL * fit (self->seen, self->centre, size))
    show (self, self->seen, size, FIRST_FILL);
  else if (++self->age > PATIENCE && map && map->n_activities > 0
           && TOO_WIDE * self->scale < fit (now, middle_of (now), size))
    show (self, now, size, FIRST_FILL);
}

ActLens
act_canvas_follow (ActCanvas *self, const ActSpace *space, const ActMap *map,
                   const GPtrArray *actors, ActDot size, gboolean flip_y)
{
  gboolean is_image = space->kind == ACT_SPACE_IMAGE;

  if (is_image)
    show (self, (ActBounds){ .high = { space->width, space->height } }, size, 1);
  else
    follow (self, map, actors, size);

  double x = self->scale, y = is_image || flip_y ? x : -x;
  ActDot origin = { 0.5 * size.x - x * self->centre.x, 0.5 * size.y - y * self->centre.y };
  return (ActLens){ { { { x, 0, origin.x }, { 0, y, origin.y }, { 0, 0, 1 } } },
                    is_image ? (ActDot){ x, y } : (ActDot){ 0 },
                    origin };
}

void
act_canvas_draw (cairo_t *cr, const ActLens *lens, const ActSpace *space, ActDot size)
{
  ActPicture picture = { .geographic = space->kind == ACT_SPACE_GEOGRAPHIC,
                         .flip_y = lens->to_picture.m[1][1] > 0 };

  act_pen_set_colour (cr, COLOUR_PAPER, 1);
  cairo_paint (cr);
  act_pen_set_font (cr, 13, FALSE);
  act_picture_draw_scale_bar (&picture, cr, (ActDot){ size.x - INDENT, size.y - INDENT },
                              lens->to_picture.m[0][0]);
}

void
act_canvas_draw_clock (cairo_t *cr, const ActFrame *frame, gint64 time, ActDot size)
{
  gint64 seconds = time / ACT_SECOND;
  g_autoptr (GDateTime) date =
      frame->utc ? g_date_time_new_from_unix_utc ((time + frame->utc_offset) / ACT_SECOND) : NULL;
  g_autofree char *text = date ? g_date_time_format (date, "%F %T UTC")
                               : g_strdup_printf ("t = %" G_GINT64_FORMAT " s", seconds);

  act_pen_set_font (cr, 13, FALSE);
  act_pen_write (cr, (ActDot){ INDENT, size.y - INDENT }, ACT_COLOUR_INK, text);
}
