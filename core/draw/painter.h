/* The layers in which one activity or route is drawn. */
#pragma once
#include "core/draw/labels.h"
#include "core/model/map.h"
G_BEGIN_DECLS

/* An activity or a route. */
typedef struct {
  guint id;
  const char *name;
  double evidence;
  const ActMapLine *line;
  ActColour colour;
} ActMapFigure;

typedef struct {
  cairo_t *cr;
  const cairo_matrix_t *view;
  ActLabels *labels;
  double size; /* 1 for a roomy map, and less for a crowded one */
  double tint; /* 1, or less if ribbons lie many deep */
  double busy; /* the evidence that gets the thickest line */
} ActPainter;

/* How long @figure is in the picture. */
double act_painter_measure (const ActPainter *self, const ActMapFigure *figure);

void act_paint_area (const ActPainter *self, const ActMapFigure *figure);
void act_paint_stops (const ActPainter *self, const ActMapFigure *figure);
void act_paint_middle (const ActPainter *self, const ActMapFigure *figure);
void act_paint_thread (const ActPainter *self, const ActMapFigure *figure); /* a fainter middle */
void act_paint_arrows (const ActPainter *self, const ActMapFigure *figure);

/* A dot where it begins, to tell it from the one before. */
void act_paint_start (const ActPainter *self, const ActMapFigure *figure);

/* Its id and name. Returns: whether there was room */
gboolean act_paint_name (const ActPainter *self, const ActMapFigure *figure);

/* How long the mean track stands on it, written where it stands longest.
 *
 * Returns: whether there was a wait to speak of, and room */
gboolean act_paint_wait (const ActPainter *self, const ActMapFigure *figure);

G_END_DECLS
