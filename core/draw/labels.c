#include "core/draw/labels.h"
#include <math.h>

#define MAX_CHARACTERS 40
#define HEIGHT 1.5 /* in font sizes */
#define GAP 1.5

typedef struct {
  ActDot centre, half;
  gboolean is_label;
} Box;

struct _ActLabels {
  cairo_t *cr;
  double size;
  GArray *boxes;
};

ActLabels *
act_labels_new (cairo_t *cr, double size)
{
  ActLabels *self = g_new (ActLabels, 1);
  *self = (ActLabels){ cr, size, g_array_new (FALSE, FALSE, sizeof (Box)) };
  return self;
}

void
act_labels_free (ActLabels *self)
{
  g_array_unref (self->boxes);
  g_free (self);
}

void
act_labels_avoid (ActLabels *self, ActDot centre, double size)
{
  Box box = { centre, { 0.5 * size, 0.5 * size } };
  g_array_append_val (self->boxes, box);
}

static gboolean
has_room (const ActLabels *self, Box box)
{
  for (guint i = 0; i < self->boxes->len; i++) {
    const Box *other = &g_array_index (self->boxes, Box, i);
    if (fabs (box.centre.x - other->centre.x) < box.half.x + other->half.x + GAP
        && fabs (box.centre.y - other->centre.y) < box.half.y + other->half.y + GAP)
      return FALSE;
  }

  ActDot low, high;
  cairo_clip_extents (self->cr, &low.x, &low.y, &high.x, &high.y);
  return box.centre.x - box.half.x >= low.x && box.centre.x + box.half.x <= high.x
         && box.centre.y - box.half.y >= low.y && box.centre.y + box.half.y <= high.y;
}

static void
draw_pill (cairo_t *cr, Box box, ActColour fill, ActColour rim)
{
  double radius = box.half.y, straight = box.half.x - radius;

  cairo_arc (cr, box.centre.x + straight, box.centre.y, radius, -G_PI_2, G_PI_2);
  cairo_arc (cr, box.centre.x - straight, box.centre.y, radius, G_PI_2, -G_PI_2);
  cairo_close_path (cr);
  act_pen_set_colour (cr, fill, 1.0);
  cairo_fill_preserve (cr);
  act_pen_set_colour (cr, rim, 1.0);
  cairo_set_line_width (cr, 1.0);
  cairo_stroke (cr);
}

static void
draw_sign (cairo_t *cr, Box box, ActDot anchor, ActColour colour)
{
  act_pen_set_colour (cr, colour, 1.0);
  cairo_move_to (cr, anchor.x, anchor.y);
  cairo_line_to (cr, CLAMP (anchor.x, box.centre.x - box.half.x, box.centre.x + box.half.x),
                 CLAMP (anchor.y, box.centre.y - box.half.y, box.centre.y + box.half.y));
  cairo_set_line_width (cr, 1.2);
  cairo_stroke (cr);
  cairo_arc (cr, anchor.x, anchor.y, 2.5, 0.0, 2.0 * G_PI);
  cairo_rectangle (cr, box.centre.x - box.half.x, box.centre.y - box.half.y, 2.0 * box.half.x,
                   2.0 * box.half.y);
  cairo_fill (cr);
}

/* Three quarters as bright: thin text needs more contrast than a line. */
static ActColour
darken (ActColour colour)
{
  return colour - (colour >> 2 & 0x3f3f3f);
}

static char *
shorten (const char *text)
{
  if (g_utf8_strlen (text, -1) <= MAX_CHARACTERS)
    return g_strdup (text);
  g_autofree char *start = g_utf8_substring (text, 0, MAX_CHARACTERS - 1);
  return g_strconcat (start, "…", NULL);
}

gboolean
act_labels_try (ActLabels *self, const ActMapLabel *label, ActDot anchor, ActDot away,
                double clearance)
{
  g_autofree char *text = shorten (label->text);
  act_pen_set_font (self->cr, self->size, label->filled);
  double width = act_pen_measure (self->cr, text), height = HEIGHT * self->size;
  ActDot half = { 0.5 * MAX (width + 0.8 * self->size, height), 0.5 * height };
  Box box = {
    { anchor.x + away.x * (clearance + half.x), anchor.y + away.y * (clearance + half.y) }, half
  };
  if (!has_room (self, box))
    return FALSE;

  ActColour ground = label->filled ? label->colour : ACT_COLOUR_WHITE;
  ActColour ink = label->filled ? ACT_COLOUR_WHITE : label->colour;
  box.is_label = TRUE;
  g_array_append_val (self->boxes, box);
  if (label->is_sign)
    draw_sign (self->cr, box, anchor, ground);
  else
    draw_pill (self->cr, box, ground, ink);
  act_pen_write (self->cr, (ActDot){ box.centre.x - 0.5 * width, box.centre.y },
                 label->filled ? ink : darken (ink), text);
  return TRUE;
}

void
act_labels_list_texts (const ActLabels *self, GArray *texts)
{
  for (guint i = 0; i < self->boxes->len; i++) {
    const Box *box = &g_array_index (self->boxes, Box, i);
    ActDot half = { box->half.x - 0.25 * box->half.y, 0.8 * box->half.y };
    cairo_rectangle_t text = { box->centre.x - half.x, box->centre.y - half.y, 2 * half.x,
                               2 * half.y };
    if (box->is_label)
      g_array_append_val (texts, text);
  }
}
