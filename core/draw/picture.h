/* A whole page: a map over its tracks, with a title, a key and a scale bar. */
#pragma once
#include "core/draw/scene.h"
G_BEGIN_DECLS

typedef struct {
  const ActMap *map;
  const GPtrArray *paths; /* of ActPath, in the map's space */
  ActDrawSubject subject;
  gboolean geographic;  /* units are metres, and y is north */
  gboolean flip_y;      /* y grows downwards, as in an image */
  const double *centre; /* of a square of side `span` to show, or %NULL for the whole scene */
  double span;
  gboolean whole;         /* even if most traffic is in a small part of the scene */
  cairo_surface_t *frame; /* a camera's image to draw over, from the origin; or %NULL */
  ActDot frame_size;      /* in the map's units, or zero if those are its pixels */
  const char *title;      /* UTF-8 */
  const char *subtitle;
} ActPicture;

/* The page, in pixels, and where the scene lies on it. */
typedef struct {
  int width, height;
  cairo_matrix_t view;
  int gallery;         /* the height of what follows the map and its key */
  gboolean is_cropped; /* to where most traffic is */
} ActPage;

/* Shapes the page to the scene, which by default is all of the map, and all but the outermost bits
 * of the tracks; or, if that would make most traffic too small to read, the part that has it. */
ActPage act_picture_lay_out (const ActPicture *self);

/* Draws a bar that ends at @end, for a view of @scale. It reads only `geographic` and `flip_y`. */
void act_picture_draw_scale_bar (const ActPicture *self, cairo_t *cr, ActDot end, double scale);

/* Replaces @path, which must end in .png or .svg, atomically. */
gboolean act_picture_save (const ActPicture *self, const char *path, GError **error);

G_END_DECLS
