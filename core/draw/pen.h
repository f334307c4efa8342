/* Colours, text and shapes in the units of a cairo context, usually pixels. */
#pragma once
#include <cairo.h>
#include <glib.h>
G_BEGIN_DECLS

/* 0xRRGGBB */
typedef guint32 ActColour;

#define ACT_COLOUR_INK 0x22282f
#define ACT_COLOUR_GREY 0x66707c
#define ACT_COLOUR_WHITE 0xffffff
#define ACT_COLOUR_ENTRY 0x13854b
#define ACT_COLOUR_EXIT 0x22282f
#define ACT_COLOUR_STOP 0xd3202a

typedef struct {
  double x, y;
} ActDot;

void act_pen_set_colour (cairo_t *cr, ActColour colour, double opacity);
void act_pen_set_font (cairo_t *cr, double size, gboolean bold);

/* Returns: how wide @text is in the current font */
double act_pen_measure (cairo_t *cr, const char *text);

/* Writes @text from @at.x, centred on the height @at.y. Returns: where it ends */
double act_pen_write (cairo_t *cr, ActDot at, ActColour colour, const char *text);

/* Strokes the current path over a white edge, which sets it off from what it crosses. */
void act_pen_stroke_edged (cairo_t *cr, ActColour colour, double width);

/* An arrowhead centred on @at, pointing along the unit vector @heading. */
void act_pen_arrow (cairo_t *cr, ActDot at, ActDot heading, double size, ActColour colour);

/* A tinted disc: an entry with a solid rim, or an exit with a dashed one. */
void act_pen_zone (cairo_t *cr, ActDot centre, double radius, gboolean is_exit);

/* A stop line across @heading. */
void act_pen_stop (cairo_t *cr, ActDot at, ActDot heading, double half_length, double opacity);

G_END_DECLS
