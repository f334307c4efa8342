#include "core/draw/painter.h"
#include "core/draw/ribbon.h"
#include <math.h>

#define ARROW_SPACING 260.0

/* A place where a smaller share of the tracks stand is not marked, and a wait that is a smaller
 * share of the moving time is not labelled. */
#define MIN_STOP_SHARE 0.03
#define MIN_WAIT_SHARE 0.1

double
act_painter_measure (const ActPainter *self, const ActMapFigure *figure)
{
  return figure->line->length * act_view_scale (self->view);
}

/* From 0 to 1. The root keeps quiet ways visible beside busy ones. */
static double
prominence (const ActPainter *self, const ActMapFigure *figure)
{
  return figure->evidence < self->busy ? sqrt (figure->evidence / self->busy) : 1.0;
}

static double
line_width (const ActPainter *self, const ActMapFigure *figure)
{
  return self->size * (0.7 + 5.3 * prominence (self, figure));
}

/* The cross-section at @share of the way along. */
static ActRib
rib_at (const ActPainter *self, const ActMapFigure *figure, double share)
{
  return act_ribbon_rib (figure->line, self->view, share * (figure->line->n - 1));
}

void
act_paint_area (const ActPainter *self, const ActMapFigure *figure)
{
  /* A ribbon that its own middle line would hide costs much, and shows nothing. */
  double widest = 0.0;
  for (guint i = 0; i < figure->line->n; i++)
    widest = MAX (widest, figure->line->points[i].width);
  if (2.0 * ACT_RIBBON_DEVIATIONS * widest * act_view_scale (self->view) < 2.0 * self->size)
    return;

  act_ribbon_trace_area (self->cr, figure->line, self->view);
  act_pen_set_colour (self->cr, figure->colour,
                      self->tint * (0.03 + 0.27 * prominence (self, figure)));
  cairo_fill (self->cr);
}

void
act_paint_middle (const ActPainter *self, const ActMapFigure *figure)
{
  act_ribbon_trace_middle (self->cr, figure->line, self->view);
  act_pen_stroke_edged (self->cr, figure->colour, line_width (self, figure));
}

void
act_paint_thread (const ActPainter *self, const ActMapFigure *figure)
{
  act_ribbon_trace_middle (self->cr, figure->line, self->view);
  cairo_set_line_width (self->cr, 1.2 * self->size);
  act_pen_set_colour (self->cr, figure->colour, 0.3 + 0.4 * prominence (self, figure));
  cairo_stroke (self->cr);
}

/* Each arrow is late in its stretch, which leaves the middle to the label. */
void
act_paint_arrows (const ActPainter *self, const ActMapFigure *figure)
{
  double length = act_painter_measure (self, figure);
  double size = MIN (7.0 * self->size + 2.0 * line_width (self, figure), 0.7 * length);
  guint count = (guint) CLAMP (length / ARROW_SPACING, 1.0, figure->line->n);

  for (guint i = 0; i < count; i++) {
    ActRib rib = rib_at (self, figure, (i + 0.8) / count);
    act_pen_arrow (self->cr, rib.at, rib.heading, size, figure->colour);
    act_labels_avoid (self->labels, rib.at, 0.6 * size);
  }
}

/* The cross-section where tracks stand after point @index, never too narrow to see. */
static ActRib
stop_rib (const ActPainter *self, const ActMapFigure *figure, guint index)
{
  ActRib rib = act_ribbon_rib (figure->line, self->view, index + 0.5);
  rib.half_width = CLAMP (rib.half_width, 6.0 * self->size, 14.0 * self->size);
  return rib;
}

void
act_paint_stops (const ActPainter *self, const ActMapFigure *figure)
{
  for (guint i = 0; i < figure->line->n; i++) {
    double share = figure->line->points[i].stops;
    if (share < MIN_STOP_SHARE)
      continue;
    ActRib rib = stop_rib (self, figure, i);
    act_pen_stop (self->cr, rib.at, rib.heading, rib.half_width, sqrt (share));
  }
}

/* Tries either side of the line. */
static gboolean
label_beside (const ActPainter *self, const ActMapLabel *label, ActRib rib, double clearance)
{
  ActDot left = { -rib.heading.y, rib.heading.x }, right = { -left.x, -left.y };
  return act_labels_try (self->labels, label, rib.at, left, clearance)
         || act_labels_try (self->labels, label, rib.at, right, clearance);
}

gboolean
act_paint_name (const ActPainter *self, const ActMapFigure *figure)
{
  static const double shares[] = { 0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.9, 0.1 };
  g_autofree char *text = figure->name ? g_strdup_printf ("%u %s", figure->id, figure->name)
                                       : g_strdup_printf ("%u", figure->id);
  ActMapLabel label = { text, figure->colour, TRUE };

  for (guint i = 0; i < G_N_ELEMENTS (shares); i++)
    if (act_labels_try (self->labels, &label, rib_at (self, figure, shares[i]).at, (ActDot){ 0 },
                        0.0))
      return TRUE;
  return label_beside (self, &label, rib_at (self, figure, 0.5), line_width (self, figure) + 2.0);
}

void
act_paint_start (const ActPainter *self, const ActMapFigure *figure)
{
  ActDot at = rib_at (self, figure, 0.0).at;
  cairo_arc (self->cr, at.x, at.y, 0.5 * line_width (self, figure) + 1.5 * self->size, 0.0,
             2.0 * G_PI);
  act_pen_set_colour (self->cr, ACT_COLOUR_WHITE, 1.0);
  cairo_fill_preserve (self->cr);
  cairo_set_line_width (self->cr, 1.5 * self->size);
  act_pen_set_colour (self->cr, figure->colour, 1.0);
  cairo_stroke (self->cr);
}

static char *
describe_wait (double seconds)
{
  static const struct {
    double size;
    const char *name;
  } units[] = { { 1.0, "s" }, { 60.0, "min" }, { 3600.0, "h" } };
  guint unit = (seconds >= 2.0 * units[1].size) + (seconds >= 2.0 * units[2].size);
  double amount = seconds / units[unit].size;
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd (number, sizeof number, amount < 10.0 ? "%.2g" : "%.0f", amount);
  return g_strdup_printf ("wait %s %s", number, units[unit].name);
}

gboolean
act_paint_wait (const ActPainter *self, const ActMapFigure *figure)
{
  const ActMapPoint *points = figure->line->points;
  double wait = 0.0;
  guint longest = 0;

  for (guint i = 0; i < figure->line->n; i++) {
    wait += points[i].dwell;
    longest = points[i].dwell > points[longest].dwell ? i : longest;
  }
  if (points[longest].stops < MIN_STOP_SHARE
      || wait < MIN_WAIT_SHARE * points[figure->line->n - 1].time)
    return FALSE;

  g_autofree char *text = describe_wait (wait);
  ActRib rib = stop_rib (self, figure, longest);
  return label_beside (self, &(ActMapLabel){ text, ACT_COLOUR_STOP, FALSE }, rib,
                       rib.half_width + 2.0);
}
