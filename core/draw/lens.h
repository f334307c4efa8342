/* Where the space of a frame lies in a picture, which may show it in perspective. */
#pragma once
#include "core/draw/pen.h"
#include "core/ground/calibration.h"
#include "core/model/map.h"
G_BEGIN_DECLS

typedef struct {
  ActHomography to_picture;
  ActDot box_scale, box_origin; /* place the pixels of boxes; zero if they are not to be drawn */
} ActLens;

/* The lens of a video of @size, whose states are in @space, and have been moved to the ground if
 * there is a @calibration. One of @size's units is @zoom pixels of the video. */
ActLens act_lens_of_video (const ActSpace *space, const ActCalibration *calibration, ActDot size,
                           double zoom);

gboolean act_lens_equal (const ActLens *a, const ActLens *b);

/* Sets @dot, and @jacobian unless that is %NULL. Returns: %FALSE if @position cannot be seen */
gboolean act_lens_place (const ActLens *self, const double *position, ActDot *dot,
                         double jacobian[2][2]);

/* Draws the activities of @map, as act_draw_backdrop() does. */
void act_lens_draw_map (const ActLens *self, cairo_t *cr, const ActMap *map, ActColour *colours,
                        GArray *names);

G_END_DECLS
