/* The mass of a Gaussian in a range, a disc or a polygon. Each is good to about 1e-6. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

/* The mass further out than this many deviations is negligible: e^(-r^2/2) = 3e-7 in the plane. */
#define ACT_TAIL 5.5

typedef struct {
  double x, y;
} ActPoint;

/* A Gaussian in the plane. Its covariance may be singular. */
typedef struct {
  ActPoint mean;
  double xx, xy, yy;
} ActEllipse;

/* Either end may be infinite. Whether one is included matters only to an exact value. */
typedef struct {
  double low, high;
  gboolean with_low, with_high;
} ActRange;

double act_mass_in_range (double mean, double variance, const ActRange *range);

/* Returns: the distance from its mean beyond which the mass of @ellipse is negligible */
double act_ellipse_extent (const ActEllipse *ellipse);

/* The disc is centred on the origin. */
double act_mass_in_disc (const ActEllipse *ellipse, double radius);

/* The polygon may be concave and run either way round, but must not cross itself. */
double act_mass_in_polygon (const ActEllipse *ellipse, const ActPoint *corners, guint n);

G_END_DECLS
