/* A projective map between two planes, such as an image and the ground that it shows. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

/* (x', y', w) = m (x, y, 1), and the result is (x', y') / w. It is scaled so that w is 1 amid the
 * points that it was fitted to, and so positive on their side of the horizon. */
typedef struct {
  double m[3][3];
} ActHomography;

typedef struct {
  double from[2], to[2];
} ActPointPair;

/* Fits @self to @n @pairs, at least four, by least squares. Fails if they fix no view of a plane.
 */
gboolean act_homography_fit (ActHomography *self, const ActPointPair *pairs, guint n,
                             GError **error);

ActHomography act_homography_invert (const ActHomography *self);

/* Returns: the map that applies @first and then @second */
ActHomography act_homography_chain (const ActHomography *first, const ActHomography *second);

/**
 * act_homography_apply:
 * @to: may be @from
 * @jacobian: (nullable): set to the derivatives of @to by @from, in rows
 *
 * Returns: %FALSE, having set nothing, if @from is at or beyond the horizon
 */
gboolean act_homography_apply (const ActHomography *self, const double from[2], double to[2],
                               double jacobian[2][2]);

G_END_DECLS
