/* Writes a Gaussian as briefly as its own spread allows, so that no unit or origin loses precision
 * and none wastes digits. */
#pragma once
#include "core/track/space.h"
G_BEGIN_DECLS

/* A covariance over position, and perhaps velocity after it, with no gap for unused axes. */
typedef struct {
  guint n;
  double of[2 * ACT_MAX_AXES][2 * ACT_MAX_AXES];
} ActCov;

/* Where row @i of an #ActCov over position and velocity is in a state's covariance. */
static inline guint
act_cov_index (guint axes, guint i)
{
  return i < axes ? i : i - axes + ACT_MAX_AXES;
}

/* In a geographic space, `lat` and `lon` follow it. */
void act_put_position (ActJsonWriter *json, const char *key, const ActSpace *space,
                       const double *position, const ActCov *cov);

void act_put_velocity (ActJsonWriter *json, const char *key, const double *velocity,
                       const ActCov *cov);

/* As nested rows. If it is positive definite, so is what is written. */
void act_put_cov (ActJsonWriter *json, const char *key, const ActCov *cov);

G_END_DECLS
