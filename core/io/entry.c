#include "core/io/entry.h"
#include "core/base/error.h"
#include "core/io/gaussian-writer.h"
#include <math.h>

#define MAX_TEXT_SHOWN 60

gboolean
act_entry_check (const ActEntry *self, ActRole role, const char *problem, GError **error)
{
  if (G_LIKELY (!problem))
    return TRUE;
  int column = self->columns.of[role];
  if (column == ACT_NO_COLUMN)
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT,
                 "part of the time, position, box or covariance is left out");
  else if (self->row->separator)
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT, "column %d (%s): \"%.*s\" %s", column + 1,
                 self->row->names[column], MAX_TEXT_SHOWN, act_entry_get (self, role), problem);
  else
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT, "column \"%s\": \"%.*s\" %s",
                 self->row->names[column], MAX_TEXT_SHOWN, act_entry_get (self, role), problem);
  return FALSE;
}

gboolean
act_entry_read_number (ActEntry *self, ActRole role, double *value, GError **error)
{
  return act_entry_check (
      self, role, act_cell_read_number (act_entry_get (self, role), &self->notation, value), error);
}

double
act_entry_peek (const ActEntry *self, int column)
{
  ActNotation notation = self->notation;
  double value;

  return column == ACT_NO_COLUMN
                 || act_cell_read_number (self->row->cells[column], &notation, &value)
             ? NAN
             : value;
}

gboolean
act_entry_read_degrees (ActEntry *self, double degrees[2], GError **error)
{
  return act_entry_read_number (self, ACT_ROLE_LAT, &degrees[0], error)
         && act_entry_read_number (self, ACT_ROLE_LON, &degrees[1], error)
         && act_entry_check (self, ACT_ROLE_LAT,
                             fabs (degrees[0]) <= 90 ? NULL : "is not a latitude in degrees", error)
         && act_entry_check (self, ACT_ROLE_LON,
                             fabs (degrees[1]) <= 360 ? NULL : "is not a longitude in degrees",
                             error);
}

/* Reads where a box begins and how long it is along @axis. */
static gboolean
read_side (ActEntry *self, guint axis, float *start, float *length, GError **error)
{
  gboolean centred = !act_columns_has (&self->columns, ACT_ROLE_NEAR_EDGE + axis);
  gboolean sized = centred || !act_columns_has (&self->columns, ACT_ROLE_FAR_EDGE + axis);
  ActRole first = (centred ? ACT_ROLE_POSITION : ACT_ROLE_NEAR_EDGE) + axis;
  ActRole second = (sized ? ACT_ROLE_SIZE : ACT_ROLE_FAR_EDGE) + axis;
  double a, b;

  if (!act_entry_read_number (self, first, &a, error)
      || !act_entry_read_number (self, second, &b, error))
    return FALSE;
  *length = (float) (sized ? b : b - a);
  *start = (float) (centred ? a - b / 2 : a);
  return act_entry_check (self, first, fabs (a) <= ACT_MAX_COORDINATE ? NULL : "is out of range",
                          error)
         && act_entry_check (self, second,
                             fabs (b) <= ACT_MAX_COORDINATE ? NULL : "is out of range", error)
         && act_entry_check (self, second, *length >= 0 ? NULL : "gives the box a negative size",
                             error);
}

gboolean
act_entry_read_box (ActEntry *self, ActBox *box, GError **error)
{
  return read_side (self, 0, &box->left, &box->width, error)
         && read_side (self, 1, &box->top, &box->height, error);
}

static gboolean
read_velocity (ActEntry *self, guint axes, ActObservation *observation, GError **error)
{
  observation->has_velocity = TRUE;
  for (guint axis = 0; axis < axes; axis++) {
    if (!act_entry_has (self, ACT_ROLE_VELOCITY + axis))
      observation->has_velocity = FALSE;
    else if (!act_entry_read_number (self, ACT_ROLE_VELOCITY + axis, &observation->velocity[axis],
                                     error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
read_spread (ActEntry *self, ActRole role, double *value, GError **error)
{
  return act_entry_read_number (self, role, value, error)
         && act_entry_check (self, role, *value >= 0 ? NULL : "is negative", error);
}

/* Reads the entry in row @i and column @j, or its mirror image, or else leaves @value alone. */
static gboolean
read_element (ActEntry *self, guint i, guint j, gboolean required, double *value, GError **error)
{
  ActRole role =
      act_entry_has (self, act_cov_role (i, j)) ? act_cov_role (i, j) : act_cov_role (j, i);

  if (!required && !act_entry_has (self, role))
    return TRUE;
  return (i == j ? read_spread : act_entry_read_number) (self, role, value, error);
}

/* The roles for xy, xz and yz are in that order. */
static gboolean
read_correlation (ActEntry *self, guint i, guint j, ActObservation *observation, GError **error)
{
  ActRole role = ACT_ROLE_CORRELATION + i + j - 1;
  double rho, scale = sqrt (observation->cov[i][i] * observation->cov[j][j]);

  if (!act_entry_has (self, role))
    return TRUE;
  if (!act_entry_read_number (self, role, &rho, error))
    return FALSE;
  observation->cov[i][j] = observation->cov[j][i] = rho * scale;
  return act_entry_check (self, role,
                          fabs (rho) > 1           ? "is not a correlation from -1 to 1"
                          : scale == 0 && rho != 0 ? "needs the deviations of both axes"
                                                   : NULL,
                          error);
}

static gboolean
read_deviations (ActEntry *self, guint axes, ActObservation *observation, GError **error)
{
  for (guint i = 0; i < axes; i++) {
    double deviation;
    if (act_entry_has (self, ACT_ROLE_DEVIATION + i)) {
      if (!read_spread (self, ACT_ROLE_DEVIATION + i, &deviation, error))
        return FALSE;
      observation->cov[i][i] = deviation * deviation;
    }
    for (guint j = 0; j < i; j++)
      if (!read_correlation (self, i, j, observation, error))
        return FALSE;
  }
  return TRUE;
}

gboolean
act_entry_read_gaussian (ActEntry *self, guint axes, ActObservation *observation, GError **error)
{
  if (!read_velocity (self, axes, observation, error))
    return FALSE;
  if (!self->columns.has_spread && !self->had_spread)
    return TRUE;
  self->had_spread = self->columns.has_spread;
  memset (observation->cov, 0, sizeof observation->cov);
  observation->filtered =
      observation->has_velocity && act_entry_has (self, act_cov_role (2 * axes - 1, 2 * axes - 1));

  guint n = observation->filtered ? 2 * axes : axes;
  for (guint i = 0; i < n; i++)
    for (guint j = 0; j < n; j++)
      if (!read_element (self, i, j, observation->filtered,
                         &observation->cov[act_cov_index (axes, i)][act_cov_index (axes, j)],
                         error))
        return FALSE;
  return observation->filtered || read_deviations (self, axes, observation, error);
}
