#include "core/logic/mass.h"
#include <math.h>

/* Points of the quadrature: enough for a bell curve over its whole width. */
#define ORDER 20

/* A singular Gaussian is given this much width, as a share of the lengths that it is compared to.
 */
#define THINNEST 1e-9

/* A disc whose radius is at most this many deviations has its mass in this many terms of a series.
 */
#define SMALL_DISC 2
#define TERMS 14

typedef struct {
  double at[ORDER], weight[ORDER];
} Quadrature;

/* Gauss-Legendre on [0, 1]: the roots of the Legendre polynomial, by Newton's method. */
static const Quadrature *
quadrature (void)
{
  static Quadrature rule;
  static gsize ready;

  if (!g_once_init_enter (&ready))
    return &rule;
  for (int i = 0; i < ORDER; i++) {
    double x = cos (G_PI * (i + 0.75) / (ORDER + 0.5)), slope = 1;
    for (int step = 0; step < ORDER; step++) {
      double p = 1, before = 0;
      for (int k = 1; k <= ORDER; k++) {
        double after = ((2 * k - 1) * x * p - (k - 1) * before) / k;
        before = p;
        p = after;
      }
      slope = ORDER * (x * p - before) / (x * x - 1);
      x -= p / slope;
    }
    rule.at[i] = (1 + x) / 2;
    rule.weight[i] = 1 / ((1 - x * x) * slope * slope);
  }
  g_once_init_leave (&ready, TRUE);
  return &rule;
}

static double
normal_cdf (double z)
{
  return erfc (-z / G_SQRT2) / 2;
}

double
act_mass_in_range (double mean, double variance, const ActRange *range)
{
  if (isnan (mean) || isnan (variance))
    return NAN;
  if (variance <= 0)
    return (range->with_low ? mean >= range->low : mean > range->low)
           && (range->with_high ? mean <= range->high : mean < range->high);
  double deviation = sqrt (variance);
  return normal_cdf ((range->high - mean) / deviation)
         - normal_cdf ((range->low - mean) / deviation);
}

/* The greater eigenvalue of the covariance. */
static double
widest_variance (const ActEllipse *ellipse)
{
  double half = (ellipse->xx - ellipse->yy) / 2;

  return MAX ((ellipse->xx + ellipse->yy) / 2 + sqrt (half * half + ellipse->xy * ellipse->xy), 0);
}

double
act_ellipse_extent (const ActEllipse *ellipse)
{
  return ACT_TAIL * sqrt (widest_variance (ellipse));
}

/* One principal axis of an ellipse. */
typedef struct {
  ActPoint direction;
  double mean, deviation;
} Axis;

static double
along (const Axis *axis, ActPoint point)
{
  return axis->direction.x * point.x + axis->direction.y * point.y;
}

/* Neither deviation is negligible beside the other or beside @scale. */
static void
find_axes (const ActEllipse *ellipse, double scale, Axis *narrow, Axis *wide)
{
  double most = widest_variance (ellipse), least = sqrt (MAX (ellipse->xx + ellipse->yy - most, 0));
  ActPoint way = ellipse->xx >= ellipse->yy ? (ActPoint){ most - ellipse->yy, ellipse->xy }
                                            : (ActPoint){ ellipse->xy, most - ellipse->xx };
  double length = sqrt (way.x * way.x + way.y * way.y);

  wide->direction = length > 0 ? (ActPoint){ way.x / length, way.y / length } : (ActPoint){ 1, 0 };
  wide->deviation = MAX (sqrt (most), THINNEST * scale);
  wide->mean = along (wide, ellipse->mean);
  narrow->direction = (ActPoint){ -wide->direction.y, wide->direction.x };
  narrow->deviation = MAX (least, THINNEST * MAX (scale, wide->deviation));
  narrow->mean = along (narrow, ellipse->mean);
}

static double
mass_within (const Axis *axis, double half)
{
  return normal_cdf ((half - axis->mean) / axis->deviation)
         - normal_cdf ((-half - axis->mean) / axis->deviation);
}

/* The mass of the disc's chords at @from < u < @to: the integral of the density of u times the mass
 * of v within sqrt (r^2 - u^2). Putting u = r sin (angle) takes away the root's singularity. */
static double
mass_of_chords (const Axis *u, const Axis *v, double radius, double from, double to)
{
  const Quadrature *rule = quadrature ();
  double sum = 0;

  from = MAX (from, u->mean - ACT_TAIL * u->deviation);
  to = MIN (to, u->mean + ACT_TAIL * u->deviation);
  if (from >= to)
    return 0;
  double first = asin (from / radius), span = asin (to / radius) - first;
  for (int i = 0; i < ORDER; i++) {
    double angle = first + span * rule->at[i], half = radius * cos (angle);
    double z = (radius * sin (angle) - u->mean) / u->deviation;
    sum += rule->weight[i] * exp (-z * z / 2) * half * mass_within (v, half);
  }
  return sum * span / (u->deviation * sqrt (2 * G_PI));
}

/* Fills @terms with (r / 2 s)^2i He_2i (z) / i!, where He are Hermite's polynomials: the even
 * derivatives of the density at the origin over that density. Returns: the density */
static double
expand_density (const Axis *axis, double radius, double terms[TERMS])
{
  double z = axis->mean / axis->deviation, half = radius / (2 * axis->deviation);
  double even = 1, odd = z, factor = 1;

  for (int i = 0; i < TERMS; i++) {
    terms[i] = factor * even;
    factor *= half * half / (i + 1);
    even = z * odd - (2 * i + 1) * even;
    odd = z * even - (2 * i + 2) * odd;
  }
  return exp (-z * z / 2) / (axis->deviation * sqrt (2 * G_PI));
}

/* Pizzetti's series: the mean of f over a disc is the sum of (r / 2)^2k L^k f / k! (k + 1)!, where
 * L is the Laplacian at its centre. */
static double
mass_in_small_disc (const Axis *u, const Axis *v, double radius)
{
  double a[TERMS], b[TERMS], sum = 0, weight = 1;
  double density = expand_density (u, radius, a) * expand_density (v, radius, b);

  for (int k = 0; k < TERMS; k++) {
    double term = 0;
    for (int i = 0; i <= k; i++)
      term += a[i] * b[k - i];
    weight /= k + 1;
    sum += weight * term;
  }
  return CLAMP (G_PI * radius * radius * density * sum, 0, 1);
}

/* How far from the centre the chord lies that is 2 @half long. */
static double
chord_offset (double radius, double half)
{
  half = CLAMP (half, 0, radius);
  return MIN (sqrt ((radius - half) * (radius + half)), radius);
}

/* Long chords hold all of v and short ones none, so only those between are integrated. */
double
act_mass_in_disc (const ActEllipse *ellipse, double radius)
{
  double outside =
      sqrt (ellipse->mean.x * ellipse->mean.x + ellipse->mean.y * ellipse->mean.y) - radius;
  Axis u, v;

  if (radius <= 0 || fabs (outside) >= act_ellipse_extent (ellipse))
    return radius > 0 && outside < 0;
  find_axes (ellipse, radius, &u, &v);
  if (fabs (u.mean) > radius + ACT_TAIL * u.deviation)
    return 0;
  if (radius <= SMALL_DISC * u.deviation)
    return mass_in_small_disc (&u, &v, radius);
  double inner = chord_offset (radius, fabs (v.mean) + ACT_TAIL * v.deviation);
  double outer = chord_offset (radius, fabs (v.mean) - ACT_TAIL * v.deviation);
  double mass = mass_within (&u, inner) + mass_of_chords (&u, &v, radius, inner, outer)
                + mass_of_chords (&u, &v, radius, -outer, -inner);
  return CLAMP (mass, 0, 1);
}

/* Owen's T (h, a) for a from 0 to 1: the integral over [0, a] of
 * exp (-h^2 (1 + x^2) / 2) / (1 + x^2) / 2 pi. */
static double
owen_t (double h, double a)
{
  const Quadrature *rule = quadrature ();
  double sum = 0;

  for (int i = 0; i < ORDER && h < ACT_TAIL; i++) {
    double stretch = 1 + a * a * rule->at[i] * rule->at[i];
    sum += rule->weight[i] * exp (-h * h * stretch / 2) / stretch;
  }
  return sum * a / (2 * G_PI);
}

/* The standard mass of the right triangle (0, 0), (@h, 0), (@h, @k), with the sign of @k. It is the
 * wedge less T (h, k / h). A steep one is the rectangle less a flat one. */
static double
mass_of_triangle (double h, double k)
{
  double flat = MIN (h, fabs (k)), steep = MAX (h, fabs (k));
  double mass = atan2 (flat, steep) / (2 * G_PI) - owen_t (steep, flat / steep);

  if (fabs (k) > h)
    mass = (normal_cdf (flat) - 0.5) * (normal_cdf (steep) - 0.5) - mass;
  return k < 0 ? -mass : mass;
}

/* The standard mass of the triangle between the origin and an edge, signed by its way round. */
static double
mass_under_edge (ActPoint a, ActPoint b)
{
  ActPoint way = { b.x - a.x, b.y - a.y };
  double length = sqrt (way.x * way.x + way.y * way.y), area = a.x * way.y - a.y * way.x;

  if (area == 0)
    return 0;
  double h = fabs (area) / length, start = (a.x * way.x + a.y * way.y) / length;
  return copysign (mass_of_triangle (h, start + length) - mass_of_triangle (h, start), area);
}

/* Returns: whether the box around the polygon is clear of @ellipse
 * @size: (out): of that box */
static gboolean
is_clear (const ActEllipse *ellipse, const ActPoint *corners, guint n, double *size)
{
  ActPoint low = corners[0], high = corners[0], mean = ellipse->mean;

  for (guint i = 1; i < n; i++) {
    low = (ActPoint){ MIN (low.x, corners[i].x), MIN (low.y, corners[i].y) };
    high = (ActPoint){ MAX (high.x, corners[i].x), MAX (high.y, corners[i].y) };
  }
  *size = high.x - low.x + high.y - low.y;
  return MAX (MAX (low.x - mean.x, mean.x - high.x), MAX (low.y - mean.y, mean.y - high.y))
         > act_ellipse_extent (ellipse);
}

/* Whitens, and adds a signed triangle for each edge. */
double
act_mass_in_polygon (const ActEllipse *ellipse, const ActPoint *corners, guint n)
{
  double size, mass = 0;
  ActPoint last = { 0 };
  Axis u, v;

  if (is_clear (ellipse, corners, n, &size))
    return 0;
  find_axes (ellipse, size, &u, &v);
  for (guint i = 0; i <= n; i++) {
    ActPoint offset = { corners[i % n].x - ellipse->mean.x, corners[i % n].y - ellipse->mean.y };
    ActPoint white = { along (&u, offset) / u.deviation, along (&v, offset) / v.deviation };
    mass += mass_under_edge (last, white);
    last = white;
  }
  return MIN (fabs (mass), 1);
}
