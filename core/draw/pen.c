#include "core/draw/pen.h"

#define EDGE 0.9

/* Half the height of a digit, as a share of the font size. */
#define HALF_HEIGHT 0.36

void
act_pen_set_colour (cairo_t *cr, ActColour colour, double opacity)
{
  cairo_set_source_rgba (cr, (colour >> 16 & 0xff) / 255.0, (colour >> 8 & 0xff) / 255.0,
                         (colour & 0xff) / 255.0, opacity);
}

void
act_pen_set_font (cairo_t *cr, double size, gboolean bold)
{
  cairo_select_font_face (cr, "sans-serif", CAIRO_FONT_SLANT_NORMAL,
                          bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size (cr, size);
}

double
act_pen_measure (cairo_t *cr, const char *text)
{
  cairo_text_extents_t extents;
  cairo_text_extents (cr, text, &extents);
  return extents.x_advance;
}

double
act_pen_write (cairo_t *cr, ActDot at, ActColour colour, const char *text)
{
  cairo_matrix_t font;
  cairo_get_font_matrix (cr, &font);

  act_pen_set_colour (cr, colour, 1.0);
  cairo_move_to (cr, at.x, at.y + HALF_HEIGHT * font.yy);
  cairo_show_text (cr, text);
  cairo_new_path (cr);
  return at.x + act_pen_measure (cr, text);
}

static void
stroke_edge (cairo_t *cr, double width)
{
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  cairo_set_line_width (cr, width + 2.0 * EDGE);
  act_pen_set_colour (cr, ACT_COLOUR_WHITE, 0.85);
  cairo_stroke_preserve (cr);
}

void
act_pen_stroke_edged (cairo_t *cr, ActColour colour, double width)
{
  stroke_edge (cr, width);
  cairo_set_line_width (cr, width);
  act_pen_set_colour (cr, colour, 1.0);
  cairo_stroke (cr);
}

void
act_pen_arrow (cairo_t *cr, ActDot at, ActDot heading, double size, ActColour colour)
{
  static const ActDot outline[] = { { 0.6, 0.0 }, { -0.5, 0.45 }, { -0.25, 0.0 }, { -0.5, -0.45 } };

  for (const ActDot *p = outline; p < outline + G_N_ELEMENTS (outline); p++)
    cairo_line_to (cr, at.x + size * (p->x * heading.x - p->y * heading.y),
                   at.y + size * (p->x * heading.y + p->y * heading.x));
  cairo_close_path (cr);
  stroke_edge (cr, 0.0);
  act_pen_set_colour (cr, colour, 1.0);
  cairo_fill (cr);
}

void
act_pen_zone (cairo_t *cr, ActDot centre, double radius, gboolean is_exit)
{
  ActColour colour = is_exit ? ACT_COLOUR_EXIT : ACT_COLOUR_ENTRY;

  cairo_save (cr);
  cairo_arc (cr, centre.x, centre.y, radius, 0.0, 2.0 * G_PI);
  act_pen_set_colour (cr, colour, 0.04);
  cairo_fill_preserve (cr);
  cairo_set_dash (cr, (const double[]){ 4.0, 3.0 }, is_exit ? 2 : 0, 0.0);
  cairo_set_line_width (cr, 1.2);
  act_pen_set_colour (cr, colour, 0.6);
  cairo_stroke (cr);
  cairo_restore (cr);
}

void
act_pen_stop (cairo_t *cr, ActDot at, ActDot heading, double half_length, double opacity)
{
  cairo_move_to (cr, at.x - half_length * heading.y, at.y + half_length * heading.x);
  cairo_line_to (cr, at.x + half_length * heading.y, at.y - half_length * heading.x);
  cairo_set_line_width (cr, 3.0);
  act_pen_set_colour (cr, ACT_COLOUR_STOP, opacity);
  cairo_stroke (cr);
}
