#include "core/io/gaussian-writer.h"
#include <math.h>

#define DEVIATION_DIGITS 4 /* a mean is written to a thousandth of its deviation, or better */
#define DEGREE_DECIMALS 8  /* about a millimetre */
#define COV_DIGITS 4
#define ALL_DIGITS 17

static void
put_mean (ActJsonWriter *json, double mean, double variance)
{
  if (variance > 0)
    act_json_put_fixed (json, NULL, mean,
                        act_json_decimals_for (sqrt (variance), DEVIATION_DIGITS));
  else
    act_json_put_number (json, NULL, mean);
}

/* Its @n variances are on the diagonal of @cov from @first. */
static void
put_vector (ActJsonWriter *json, const char *key, const double *vector, guint n, const ActCov *cov,
            guint first)
{
  act_json_begin_array (json, key, ACT_JSON_INLINE);
  for (guint i = 0; i < n; i++)
    put_mean (json, vector[i], cov->of[first + i][first + i]);
  act_json_end_array (json);
}

void
act_put_position (ActJsonWriter *json, const char *key, const ActSpace *space,
                  const double *position, const ActCov *cov)
{
  put_vector (json, key, position, space->axes, cov, 0);
  if (space->kind != ACT_SPACE_GEOGRAPHIC)
    return;
  double lat, lon;
  act_space_unproject (space, position, &lat, &lon);
  act_json_put_fixed (json, "lat", lat, DEGREE_DECIMALS);
  act_json_put_fixed (json, "lon", lon, DEGREE_DECIMALS);
}

void
act_put_velocity (ActJsonWriter *json, const char *key, const double *velocity, const ActCov *cov)
{
  put_vector (json, key, velocity, cov->n / 2, cov, cov->n / 2);
}

/* The determinant of the correlation matrix, by Gaussian elimination: the product of each pivot
 * over its variance. */
static double
correlation_determinant (const ActCov *cov)
{
  double a[2 * ACT_MAX_AXES][2 * ACT_MAX_AXES], determinant = 1;
  for (guint i = 0; i < cov->n; i++) {
    for (guint j = 0; j <= i; j++) {
      a[i][j] = cov->of[i][j];
      for (guint k = 0; k < j; k++)
        a[i][j] -= a[i][k] * a[j][k] / a[k][k];
    }
    determinant *= a[i][i] / cov->of[i][i];
  }
  return determinant;
}

/* Writing entry (i, j) to d digits of sqrt (var i x var j) moves a correlation by under 5 x 10^-d,
 * and so an eigenvalue of their matrix by under n times that (Weyl). The least eigenvalue is at
 * least the determinant over e. So each zero that leads the determinant takes one more digit. */
static guint
digits_to_stay_definite (const ActCov *cov)
{
  double determinant = correlation_determinant (cov);
  if (!(determinant > 0))
    return ALL_DIGITS;
  return MIN (COV_DIGITS + MAX (act_json_decimals_for (determinant, 0), 0), ALL_DIGITS);
}

void
act_put_cov (ActJsonWriter *json, const char *key, const ActCov *cov)
{
  guint digits = digits_to_stay_definite (cov);
  act_json_begin_array (json, key, ACT_JSON_INLINE);
  for (guint i = 0; i < cov->n; i++) {
    act_json_begin_array (json, NULL, ACT_JSON_INLINE);
    for (guint j = 0; j < cov->n; j++) {
      double scale = sqrt (cov->of[i][i] * cov->of[j][j]);
      act_json_put_fixed (json, NULL, cov->of[MAX (i, j)][MIN (i, j)],
                          act_json_decimals_for (scale, digits));
    }
    act_json_end_array (json);
  }
  act_json_end_array (json);
}
