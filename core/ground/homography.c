/* The direct linear transform on normalised points (Hartley and Zisserman, Multiple View Geometry,
 * algorithm 4.2). The middle of the points cannot lie on the horizon, so the last element can be
 * fixed at 1, and each pair (x, y) -> (u, v) gives two linear equations in the other eight:
 *
 *   h0 x + h1 y + h2 - u (h6 x + h7 y) = u,   h3 x + h4 y + h5 - v (h6 x + h7 y) = v */
#include "core/ground/homography.h"
#include "core/base/error.h"
#include "core/math/linear.h"
#include <math.h>

#define UNKNOWNS 8

/* On normalised points, a smaller pivot or determinant means that they lie on a line. */
#define LEAST_PIVOT 1e-4

/* w is the inverse of the depth. A hundred times as far away as the fitted points, one pixel spans
 * so much ground that a position says nothing. */
#define LEAST_W 0.01

/* The similarity that gives the points at @offset in @pairs a mean of 0 and a mean radius of 1. */
static ActHomography
normaliser (const ActPointPair *pairs, guint n, gsize offset)
{
  double x = 0, y = 0, radius = 0;

  for (guint i = 0; i < n; i++) {
    const double *point = G_STRUCT_MEMBER_P (&pairs[i], offset);
    x += point[0] / n;
    y += point[1] / n;
  }
  for (guint i = 0; i < n; i++) {
    const double *point = G_STRUCT_MEMBER_P (&pairs[i], offset);
    radius += hypot (point[0] - x, point[1] - y) / n;
  }
  return (ActHomography){
    { { 1 / radius, 0, -x / radius }, { 0, 1 / radius, -y / radius }, { 0, 0, 1 } }
  };
}

static void
add_equation (const double row[UNKNOWNS], double value, double *normal, double *right)
{
  for (gsize i = 0; i < UNKNOWNS; i++)
    act_add_scaled (UNKNOWNS, row[i], row, &normal[i * UNKNOWNS]);
  act_add_scaled (UNKNOWNS, value, row, right);
}

static double
cofactor (const ActHomography *self, guint row, guint column)
{
  const double *a = self->m[(row + 1) % 3], *b = self->m[(row + 2) % 3];
  return a[(column + 1) % 3] * b[(column + 2) % 3] - a[(column + 2) % 3] * b[(column + 1) % 3];
}

static double
determinant (const ActHomography *self)
{
  return self->m[0][0] * cofactor (self, 0, 0) + self->m[0][1] * cofactor (self, 0, 1)
         + self->m[0][2] * cofactor (self, 0, 2);
}

/* Fits @self between the points as @before and @after normalise them. */
static gboolean
solve (ActHomography *self, const ActPointPair *pairs, guint n, const ActHomography *before,
       const ActHomography *after)
{
  double normal[UNKNOWNS * UNKNOWNS] = { 0 }, h[UNKNOWNS + 1] = { [UNKNOWNS] = 1 };

  for (guint i = 0; i < n; i++) {
    double p[2] = { NAN, NAN }, q[2] = { NAN, NAN };
    act_homography_apply (before, pairs[i].from, p, NULL);
    act_homography_apply (after, pairs[i].to, q, NULL);
    add_equation ((double[]){ p[0], p[1], 1, 0, 0, 0, -q[0] * p[0], -q[0] * p[1] }, q[0], normal,
                  h);
    add_equation ((double[]){ 0, 0, 0, p[0], p[1], 1, -q[1] * p[0], -q[1] * p[1] }, q[1], normal,
                  h);
  }
  if (!act_cholesky_factor (UNKNOWNS, normal))
    return FALSE;
  for (gsize i = 0; i < UNKNOWNS; i++)
    if (normal[i * UNKNOWNS + i] < LEAST_PIVOT)
      return FALSE;
  act_cholesky_solve (UNKNOWNS, normal, 1, h);
  memcpy (self->m, h, sizeof h);
  return fabs (determinant (self)) > LEAST_PIVOT;
}

gboolean
act_homography_fit (ActHomography *self, const ActPointPair *pairs, guint n, GError **error)
{
  ActHomography before = normaliser (pairs, n, offsetof (ActPointPair, from));
  ActHomography after = normaliser (pairs, n, offsetof (ActPointPair, to));
  ActHomography back = act_homography_invert (&after);
  gboolean sound = solve (self, pairs, n, &before, &after);

  if (sound) {
    *self = act_homography_chain (&before, self);
    *self = act_homography_chain (self, &back);
  }
  for (guint i = 0; sound && i < n; i++)
    sound = act_homography_apply (self, pairs[i].from, (double[2]){ 0 }, NULL);
  if (!sound)
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                 "the points fit no view of flat ground: four of them must have no three on one "
                 "line, and each pixel must be paired with its own place");
  return sound;
}

ActHomography
act_homography_invert (const ActHomography *self)
{
  ActHomography inverse;
  double scale = 1 / determinant (self);

  for (guint i = 0; i < 3; i++)
    for (guint j = 0; j < 3; j++)
      inverse.m[i][j] = scale * cofactor (self, j, i);
  return inverse;
}

ActHomography
act_homography_chain (const ActHomography *first, const ActHomography *second)
{
  ActHomography product = { 0 };

  for (guint i = 0; i < 3; i++)
    for (guint k = 0; k < 3; k++)
      act_add_scaled (3, second->m[i][k], first->m[k], product.m[i]);
  return product;
}

gboolean
act_homography_apply (const ActHomography *self, const double from[2], double to[2],
                      double jacobian[2][2])
{
  const double point[3] = { from[0], from[1], 1 };
  double w = act_inner (3, self->m[2], point);

  if (!(w > LEAST_W))
    return FALSE;
  for (guint i = 0; i < 2; i++) {
    to[i] = act_inner (3, self->m[i], point) / w;
    for (guint j = 0; jacobian && j < 2; j++)
      jacobian[i][j] = (self->m[i][j] - to[i] * self->m[2][j]) / w;
  }
  return TRUE;
}
