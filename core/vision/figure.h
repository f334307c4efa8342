/* One thing that moves before a fixed camera: where it is, what it looks like, and how it has
 * fared. */
#pragma once
#include "core/vision/look.h"
G_BEGIN_DECLS

/* From one frame to the next, an object's sides change by less than this factor. */
#define ACT_GROWTH 1.25F

typedef struct {
  ActBoxFilter filter;
  ActLook look;
  guint64 id;       /* 0 until it has travelled */
  ActBox rest;      /* where it was when it last got somewhere */
  float heading[2]; /* its velocity when it last did so clear of the border */

  /* Seconds since it took shape, was at `rest`, was in sight, and had a blob of its own size. */
  float age, still, unseen, misfit;
  float rift; /* where across the grid it first showed in two pieces, or 0 while it is whole */

  ActLookFit fit;  /* this and the rest are about the newest frame */
  int blob;        /* the one that it is mostly in, or %ACT_UNASSIGNED */
  ActBox measured; /* round the blobs that it has to itself; a width of 0 for none */
} ActFigure;

void act_figure_start (ActFigure *self, const ActGrid *grid, ActBox box);

/* Moves on by @dt seconds. */
void act_figure_predict (ActFigure *self, float dt);

/* Corrects it by `measured`. */
void act_figure_measure (ActFigure *self, const ActGrid *grid, float dt);

/* Corrects it by `fit`, within a @blob whose figures' fits together fill @company. */
void act_figure_measure_in_company (ActFigure *self, const ActGrid *grid, float dt, ActBox blob,
                                    ActBox company);

/* Returns: whether it has left `rest`, which then moves up to it. If it has come back from the
 * border, it loses its id: more likely another object came in as the first went out. */
gboolean act_figure_travel (ActFigure *self, const ActGrid *grid);

/* Whether its pieces @a and @b are two objects that it has stood for. */
gboolean act_figure_comes_apart (ActFigure *self, ActBox a, ActBox b);

static inline ActBox
act_figure_get_box (const ActFigure *self)
{
  return act_box_filter_get_box (&self->filter);
}

G_END_DECLS
