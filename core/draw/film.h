/* A drawing made ready to lay over video: only the tiles that hold ink, in the video's own byte
 * layout and colours. Laying it costs one multiplication a byte, whatever the format. */
#pragma once
#include <cairo.h>
#include <glib.h>
G_BEGIN_DECLS

#define ACT_MAX_CHANNELS 4

/* One 8-bit component of a video format, such as Y or red. */
typedef struct {
  guint plane, offset, step; /* in bytes: of the first sample in a row, and between samples */
  guint x_shift, y_shift;    /* 1 where it has half the resolution, or else 0 */
  float weights[4];          /* its value from red, green, blue and 255, each from 0 to 255 */
} ActChannel;

typedef struct {
  guint width, height;
  guint n_channels;
  ActChannel channels[ACT_MAX_CHANNELS];
} ActLayout;

typedef struct {
  guint8 *data;
  int stride;
} ActPlane;

typedef struct _ActFilm ActFilm;

ActFilm *act_film_new (const ActLayout *layout);
void act_film_free (ActFilm *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActFilm, act_film_free)

/* Returns: (transfer full): a clear surface to draw on, at least as large as @layout */
cairo_surface_t *act_film_create_surface (const ActLayout *layout);

/* Replaces what @self holds by the drawing on @surface, which is left clear. */
void act_film_develop (ActFilm *self, cairo_surface_t *surface);

void act_film_lay (const ActFilm *self, const ActPlane planes[ACT_MAX_CHANNELS]);

G_END_DECLS
