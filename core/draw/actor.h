/* The layers in which one moving object is drawn. */
#pragma once
#include "core/draw/cast.h"
#include "core/draw/labels.h"
#include "core/draw/lens.h"
G_BEGIN_DECLS

/* An actor as it appears in one picture. */
typedef struct {
  const ActActor *actor;
  const ActLens *lens;
  ActColour colour;
  const ActMapActivity *activity; /* the most likely, or %NULL */
  double p;                       /* of that activity */
  ActDot at;
  ActDot velocity;        /* in the picture, per second */
  ActDot box_centre, box; /* the size is zero if it has none */
} ActAppearance;

/* Sets where @self is @age seconds after it was observed. Returns: whether it can be seen */
gboolean act_appearance_place (ActAppearance *self, double age);

void act_appearance_draw_predictions (const ActAppearance *self, cairo_t *cr);
void act_appearance_draw_trail (const ActAppearance *self, cairo_t *cr);

/* Its box, or else a marker that points the way it moves. */
void act_appearance_draw_body (const ActAppearance *self, cairo_t *cr);

/* Its id, and its warning or its activity, if there is room. @middle is that of the picture. */
void act_appearance_draw_label (const ActAppearance *self, ActLabels *labels, ActDot middle);

/* The radius of a marker. */
#define ACT_MARKER_RADIUS 6.0

G_END_DECLS
