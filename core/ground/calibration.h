/* How a camera's image lies on the ground. */
#pragma once
#include "core/ground/homography.h"
#include "core/track/space.h"
G_BEGIN_DECLS

#define ACT_MAX_POINT_PAIRS 1000

/* A plain value. */
typedef struct {
  ActSpace image, ground;
  ActHomography to_ground;
  double error; /* root mean square of how far the points miss, in pixels */
} ActCalibration;

/**
 * act_calibration_parse:
 * @points: (nullable): pairs such as "310,420=0,0", separated by semicolons
 * @degrees: whether places are latitude and longitude; the first is then the origin
 *
 * Fills all of @self but `image`.
 */
gboolean act_calibration_parse (ActCalibration *self, const char *points, gboolean degrees,
                                GError **error);

G_END_DECLS
