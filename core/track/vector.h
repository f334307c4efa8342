/* Vectors of %ACT_MAX_AXES elements. */
#pragma once
#include "core/track/space.h"
#include <math.h>

static inline double
act_dot (const double *a, const double *b)
{
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline void
act_subtract (const double *a, const double *b, double *difference)
{
  for (guint k = 0; k < ACT_MAX_AXES; k++)
    difference[k] = a[k] - b[k];
}

/* Sets @direction to the unit vector from @from to @to. Returns: the distance between them */
static inline double
act_direction (const double *from, const double *to, double *direction)
{
  act_subtract (to, from, direction);
  double length = sqrt (act_dot (direction, direction));
  for (guint k = 0; k < ACT_MAX_AXES && length > 0; k++)
    direction[k] /= length;
  return length;
}

/* The point a @share of the way from @a to @b, which have @n elements. */
static inline void
act_blend (const double *a, const double *b, double share, guint n, double *blend)
{
  for (guint k = 0; k < n; k++)
    blend[k] = a[k] + share * (b[k] - a[k]);
}
