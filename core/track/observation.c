#include "core/track/observation.h"
#include "core/base/error.h"
#include "core/track/course.h"
#include <math.h>

/* The relative error allowed in a covariance that was written with few digits. */
#define ROUNDING 1e-3

static gboolean
is_in_range (const ActObservation *observation, guint axes)
{
  gboolean moving = observation->has_velocity || observation->filtered;
  double sum = 0;

  for (guint a = 0; a < axes; a++) {
    sum += fabs (observation->position[a]) + fabs (observation->deviation[a]);
    sum += moving ? fabs (observation->velocity[a]) : 0;
    sum += sqrt (observation->cov[a][a]);
  }
  return sum <= ACT_MAX_COORDINATE;
}

/* Whether no correlation exceeds 1, and those of three axes agree, to within rounding. */
static gboolean
is_covariance (const ActObservation *observation, guint axes)
{
  const double (*c)[2 * ACT_MAX_AXES] = observation->cov;
  guint n = observation->filtered ? ACT_MAX_AXES + axes : axes;

  for (guint i = 0; i < n; i++)
    for (guint j = 0; j <= i; j++)
      if (!(c[i][i] >= 0 && c[i][j] * c[i][j] <= (1 + ROUNDING) * c[i][i] * c[j][j]
            && fabs (c[i][j] - c[j][i]) <= ROUNDING * fabs (c[i][j])))
        return FALSE;
  return axes < 3
         || (1 + ROUNDING) * c[0][0] * c[1][1] * c[2][2] + 2 * c[0][1] * c[0][2] * c[1][2]
                >= c[0][0] * c[1][2] * c[1][2] + c[1][1] * c[0][2] * c[0][2]
                       + c[2][2] * c[0][1] * c[0][1];
}

gboolean
act_observation_check (const ActObservation *self, guint axes, GError **error)
{
  if (!is_in_range (self, axes))
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT,
                 "a position, velocity or deviation is not a number within %g", ACT_MAX_COORDINATE);
  else if (!is_covariance (self, axes))
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT,
                 "the covariance is not symmetric and positive semi-definite");
  else
    return TRUE;
  return FALSE;
}

gboolean
act_check_time_order (gint64 before, gint64 time, GError **error)
{
  if (time < before)
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT,
                 "time goes back by %g s; rows must be in time order, so sort them by time",
                 act_seconds_between (time, before));
  return time >= before;
}
