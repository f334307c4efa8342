#include "core/ground/calibration.h"
#include "core/base/error.h"
#include "core/track/observation.h"
#include <math.h>

#define EXAMPLE "such as 310,420=0,0; 980,415=12.5,0; 850,160=12.5,30; 420,165=0,30"

static gboolean
parse_pair (const char *text, ActPointPair *pair)
{
  static const char followers[] = ",=,";
  double *numbers[] = { &pair->from[0], &pair->from[1], &pair->to[0], &pair->to[1] };

  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++) {
    char *end;
    *numbers[i] = g_ascii_strtod (text, &end);
    if (end == text || !(fabs (*numbers[i]) <= ACT_MAX_COORDINATE))
      return FALSE;
    text = end + strspn (end, " \t\n");
    if (*text++ != followers[i])
      return FALSE;
  }
  return TRUE;
}

static gboolean
parse_pairs (const char *points, gboolean degrees, GArray *pairs, GError **error)
{
  g_auto (GStrv) texts = g_strsplit (points ? points : "", ";", -1);

  for (char **text = texts; *text; text++) {
    ActPointPair pair;
    if (!*g_strstrip (*text))
      continue;
    if (!parse_pair (*text, &pair)
        || (degrees && (fabs (pair.to[0]) > 90 || fabs (pair.to[1]) > 360))) {
      g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING, "points: pair %u, \"%s\", is not %s",
                   pairs->len + 1, *text, degrees ? "COLUMN,ROW=LAT,LON" : "COLUMN,ROW=X,Y");
      return FALSE;
    }
    g_array_append_val (pairs, pair);
  }
  if (pairs->len >= 4 && pairs->len <= ACT_MAX_POINT_PAIRS)
    return TRUE;
  g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
               "points has %u pairs of a pixel and its place, but needs 4 to %d, " EXAMPLE,
               pairs->len, ACT_MAX_POINT_PAIRS);
  return FALSE;
}

static double
measure_error (const ActHomography *to_ground, const ActPointPair *pairs, guint n)
{
  ActHomography to_image = act_homography_invert (to_ground);
  double sum = 0;

  for (guint i = 0; i < n; i++) {
    double pixel[2] = { INFINITY, INFINITY };
    act_homography_apply (&to_image, pairs[i].to, pixel, NULL);
    sum += pow (pixel[0] - pairs[i].from[0], 2) + pow (pixel[1] - pairs[i].from[1], 2);
  }
  return sqrt (sum / n);
}

gboolean
act_calibration_parse (ActCalibration *self, const char *points, gboolean degrees, GError **error)
{
  g_autoptr (GArray) list = g_array_new (FALSE, FALSE, sizeof (ActPointPair));
  if (!parse_pairs (points, degrees, list, error))
    return FALSE;

  ActPointPair *pairs = &g_array_index (list, ActPointPair, 0);
  *self = (ActCalibration){ .ground.axes = 2 };
  if (degrees) {
    self->ground.kind = ACT_SPACE_GEOGRAPHIC;
    self->ground.lat = pairs->to[0];
    self->ground.lon = pairs->to[1];
    for (guint i = 0; i < list->len; i++)
      act_space_project (&self->ground, pairs[i].to[0], pairs[i].to[1], pairs[i].to);
  }
  if (!act_homography_fit (&self->to_ground, pairs, list->len, error))
    return FALSE;
  self->error = measure_error (&self->to_ground, pairs, list->len);
  return TRUE;
}
