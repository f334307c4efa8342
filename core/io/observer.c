#include "core/io/observer.h"
#include "core/base/error.h"
#include "core/io/cell.h"
#include "core/io/gaussian-writer.h"
#include <math.h>
#include <string.h>

#define MAX_TEXT_SHOWN 60
#define FIRST_DAY "1970-01-01" /* makes a time of day count seconds from midnight */
#define AIS_NO_LATITUDE 91
#define DEEPSTREAM_NO_ID "18446744073709551615"

struct _ActObserver {
  const ActColumnMap *map;
  GStrv wanted_fields;
  double fps;
  const char *source;
  GHashTable *names; /* text as written, to its interned normal form */

  const ActRow *row;
  ActColumns columns;
  gboolean bound; /* `columns` suit the row's names, and have all that is needed */
  ActNotation notation;

  gboolean settled; /* `space` and `dated` are final */
  ActSpace *space;
  gboolean dated; /* times are written as dates */
  gboolean utc;
  int field_columns[ACT_MAX_FIELDS];
  gboolean fields_bound; /* `field_columns` suit the row's names */

  ActObservation observation;
  char id[ACT_MAX_NAME + 1];
};

ActObserver *
act_observer_new (const ActColumnMap *map, const char *fields, double fps, const char *source)
{
  ActObserver *self = g_new0 (ActObserver, 1);
  self->map = map;
  self->wanted_fields = fields ? g_strsplit (fields, ",", -1) : NULL;
  self->fps = fps;
  self->source = g_intern_string (source);
  self->names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

void
act_observer_free (ActObserver *self)
{
  g_strfreev (self->wanted_fields);
  g_hash_table_unref (self->names);
  g_clear_pointer (&self->space, act_space_unref);
  g_free (self);
}

ActSpace *
act_observer_get_space (const ActObserver *self)
{
  return self->space;
}

gboolean
act_observer_is_utc (const ActObserver *self)
{
  return self->utc;
}

/* Empty if there is no such column. */
static inline const char *
get_cell (const ActObserver *self, ActRole role)
{
  return act_columns_has (&self->columns, role) ? self->row->cells[self->columns.of[role]] : "";
}

static inline gboolean
is_given (const ActObserver *self, ActRole role)
{
  return act_columns_has (&self->columns, role) && !act_cell_is_missing (get_cell (self, role));
}

/* Fails if the cell of @role has a @problem. */
static gboolean
check (const ActObserver *self, ActRole role, const char *problem, GError **error)
{
  if (G_LIKELY (!problem))
    return TRUE;
  int column = self->columns.of[role];
  if (column == ACT_NO_COLUMN)
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT,
                 "part of the time, position or covariance is left out");
  else if (self->row->separator)
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT, "column %d (%s): \"%.*s\" %s", column + 1,
                 self->row->names[column], MAX_TEXT_SHOWN, get_cell (self, role), problem);
  else
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT, "column \"%s\": \"%.*s\" %s",
                 self->row->names[column], MAX_TEXT_SHOWN, get_cell (self, role), problem);
  return FALSE;
}

static gboolean
read_number (ActObserver *self, ActRole role, double *value, GError **error)
{
  return check (self, role, act_cell_read_number (get_cell (self, role), &self->notation, value),
                error);
}

static gboolean
read_degrees (ActObserver *self, double *lat, double *lon, GError **error)
{
  return read_number (self, ACT_ROLE_LAT, lat, error)
         && read_number (self, ACT_ROLE_LON, lon, error)
         && check (self, ACT_ROLE_LAT, fabs (*lat) <= 90 ? NULL : "is not a latitude in degrees",
                   error)
         && check (self, ACT_ROLE_LON, fabs (*lon) <= 360 ? NULL : "is not a longitude in degrees",
                   error);
}

/* NaN unless @text is a number. */
static float
read_field (const ActObserver *self, const char *text)
{
  ActNotation notation = self->notation;
  double value;
  return act_cell_read_number (text, &notation, &value) || fabs (value) > G_MAXFLOAT
             ? NAN
             : (float) value;
}

static void
add_field (ActSpace *space, const char *name)
{
  g_autofree char *lower = g_ascii_strdown (name, -1);
  const char *interned = g_intern_string (lower);
  for (guint i = 0; i < space->n_fields; i++) {
    if (space->fields[i] == interned)
      return;
  }
  if (space->n_fields < ACT_MAX_FIELDS)
    space->fields[space->n_fields++] = interned;
}

/* A column whose first value is missing may prove numeric, so it gets any room that is left. */
static void
find_fields (const ActObserver *self, ActSpace *space)
{
  const ActRow *row = self->row;
  for (int pass = 0; pass < 2; pass++) {
    for (guint i = 0; i < row->n; i++) {
      const char *cell = row->cells[i];
      gboolean suits = pass == 0 ? !isnan (read_field (self, cell)) : act_cell_is_missing (cell);
      if (suits && !self->columns.known[i] && *row->names[i])
        add_field (space, row->names[i]);
    }
  }
}

static gboolean
pick_fields (const ActObserver *self, ActSpace *space, GError **error)
{
  for (char **name = self->wanted_fields; *name; name++) {
    gboolean absent = act_columns_find (self->row, g_strstrip (*name)) == ACT_NO_COLUMN;
    if (space->n_fields == ACT_MAX_FIELDS || (absent && self->row->separator)) {
      g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING, "fields: \"%s\" is %s", *name,
                   absent ? "not a column" : "past the limit of " G_STRINGIFY (ACT_MAX_FIELDS));
      return FALSE;
    }
    add_field (space, *name);
  }
  return TRUE;
}

static gboolean
is_time_of_day (const char *text)
{
  return text[strspn (text, "0123456789")] == ':';
}

/* Takes the space and the kind of time from this row, until a row proves good. */
static gboolean
settle (ActObserver *self, GError **error)
{
  ActSpace space = { .axes = is_given (self, ACT_ROLE_POSITION + 2) ? 3 : 2 };
  if (act_columns_has (&self->columns, ACT_ROLE_LAT)) {
    space.kind = ACT_SPACE_GEOGRAPHIC;
    if (!read_degrees (self, &space.lat, &space.lon, error))
      return FALSE;
  }
  if (!self->wanted_fields)
    find_fields (self, &space);
  else if (!pick_fields (self, &space, error))
    return FALSE;
  g_clear_pointer (&self->space, act_space_unref);
  self->space = act_space_new (&space);

  gint64 time;
  const char *text = get_cell (self, ACT_ROLE_TIME);
  self->dated = g_ascii_isdigit (*text) && strpbrk (text, ":/T");
  self->utc = (self->dated && (!is_time_of_day (text) || is_given (self, ACT_ROLE_DATE)))
              || !act_cell_read_date (NULL, get_cell (self, ACT_ROLE_DATE), &time);
  return TRUE;
}

static gboolean
read_time (ActObserver *self, GError **error)
{
  gint64 *time = &self->observation.time;
  const char *text = get_cell (self, ACT_ROLE_TIME);
  if (self->dated) {
    const char *day = is_given (self, ACT_ROLE_DATE) ? get_cell (self, ACT_ROLE_DATE) : FIRST_DAY;
    return check (self, ACT_ROLE_TIME,
                  act_cell_read_date (is_time_of_day (text) ? day : NULL, text, time), error);
  }
  if (act_columns_has (&self->columns, ACT_ROLE_TIME))
    return check (self, ACT_ROLE_TIME,
                  act_cell_read_duration (text, &self->notation, self->columns.time_exponent, time),
                  error);
  if (self->fps == 0) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                 "the time is given in frames; set the property fps, as in \"actparse fps=25\"");
    return FALSE;
  }
  text = get_cell (self, ACT_ROLE_FRAME);
  return check (self, ACT_ROLE_FRAME, act_cell_read_frame (text, &self->notation, self->fps, time),
                error);
}

static gboolean
read_position (ActObserver *self, GError **error)
{
  double *position = self->observation.position, lat, lon;
  guint axis = 0;
  if (self->space->kind == ACT_SPACE_GEOGRAPHIC) {
    if (!read_degrees (self, &lat, &lon, error))
      return FALSE;
    act_space_project (self->space, lat, lon, position);
    axis = 2;
  }
  for (; axis < self->space->axes; axis++) {
    if (!read_number (self, ACT_ROLE_POSITION + axis, &position[axis], error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
read_velocity (ActObserver *self, GError **error)
{
  ActObservation *observation = &self->observation;
  observation->has_velocity = TRUE;
  for (guint axis = 0; axis < self->space->axes; axis++) {
    if (!is_given (self, ACT_ROLE_VELOCITY + axis))
      observation->has_velocity = FALSE;
    else if (!read_number (self, ACT_ROLE_VELOCITY + axis, &observation->velocity[axis], error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
read_spread (ActObserver *self, ActRole role, double *value, GError **error)
{
  return read_number (self, role, value, error)
         && check (self, role, *value >= 0 ? NULL : "is negative", error);
}

static inline ActRole
cov_role (guint i, guint j)
{
  return ACT_ROLE_COV + i * ACT_COV_SIDE + j;
}

/* From `x_sd` and the like, or else from a covariance. */
static gboolean
read_deviations (ActObserver *self, GError **error)
{
  for (guint axis = 0; axis < self->space->axes; axis++) {
    double *deviation = &self->observation.deviation[axis];
    gboolean squared = !is_given (self, ACT_ROLE_DEVIATION + axis);
    ActRole role = squared ? cov_role (axis, axis) : ACT_ROLE_DEVIATION + axis;
    *deviation = 0;
    if (is_given (self, role) && !read_spread (self, role, deviation, error))
      return FALSE;
    if (squared)
      *deviation = sqrt (*deviation);
  }
  return TRUE;
}

/* The upper triangle of a covariance over position and velocity, if there is one. */
static gboolean
read_cov (ActObserver *self, GError **error)
{
  ActObservation *observation = &self->observation;
  guint axes = self->space->axes, n = 2 * axes;
  observation->filtered = observation->has_velocity && is_given (self, cov_role (n - 1, n - 1));
  for (guint i = 0; observation->filtered && i < n; i++) {
    for (guint j = i; j < n; j++) {
      guint a = act_cov_index (axes, i), b = act_cov_index (axes, j);
      if (!(i == j ? read_spread : read_number) (self, cov_role (i, j), &observation->cov[a][b],
                                                 error))
        return FALSE;
      observation->cov[b][a] = observation->cov[a][b];
    }
  }
  return TRUE;
}

static const char *
check_text (const char *text)
{
  if (strlen (text) > ACT_MAX_NAME)
    return "is longer than " G_STRINGIFY (ACT_MAX_NAME) " bytes";
  return g_utf8_validate (text, -1, NULL) ? NULL : "is not UTF-8; save the file as UTF-8";
}

static gboolean
read_name (ActObserver *self, ActRole role, const char **name, GError **error)
{
  const char *text = get_cell (self, role);
  *name = *text ? g_hash_table_lookup (self->names, text) : NULL;
  if (*name || !*text)
    return TRUE;
  gboolean full = g_hash_table_size (self->names) == ACT_MAX_NAMES;
  if (!check (
          self, role,
          full ? "is past the limit of " G_STRINGIFY (ACT_MAX_NAMES) " classes, routes and sources"
               : check_text (text),
          error))
    return FALSE;
  g_autofree char *normal = g_utf8_normalize (text, -1, G_NORMALIZE_NFC);
  *name = g_intern_string (normal);
  g_hash_table_insert (self->names, g_strdup (text), (gpointer) *name);
  return TRUE;
}

/* Tables that hold ids as floating point write 12 as 12.0. */
static gboolean
read_id (ActObserver *self, GError **error)
{
  const char *text =
      act_columns_has (&self->columns, ACT_ROLE_ID) ? get_cell (self, ACT_ROLE_ID) : "0";
  if (!check (self, ACT_ROLE_ID, check_text (text), error))
    return FALSE;
  char *end = g_stpcpy (self->id, text);
  char *mark = self->id + (*text == '-');
  while (g_ascii_isdigit (*mark))
    mark++;
  if (mark > self->id && mark + 2 == end && (*mark == '.' || *mark == ',') && mark[1] == '0')
    *mark = '\0';
  self->observation.id = self->id;
  return TRUE;
}

static gboolean
is_placeholder (const ActObserver *self)
{
  return act_cell_is_missing (self->id) || strcmp (self->id, "-1") == 0
         || strcmp (self->id, DEEPSTREAM_NO_ID) == 0
         || (is_given (self, ACT_ROLE_LAT)
             && read_field (self, get_cell (self, ACT_ROLE_LAT)) == AIS_NO_LATITUDE);
}

static void
read_fields (ActObserver *self)
{
  for (guint i = 0; i < self->space->n_fields; i++) {
    int *column = &self->field_columns[i];
    if (!self->fields_bound)
      *column = act_columns_find (self->row, self->space->fields[i]);
    self->observation.fields[i] =
        *column == ACT_NO_COLUMN ? NAN : read_field (self, self->row->cells[*column]);
  }
  self->fields_bound = TRUE;
}

static gboolean
bind_columns (ActObserver *self, GError **error)
{
  act_columns_assign (&self->columns, self->map, self->row);
  self->notation.separator = self->row->separator;
  self->fields_bound = FALSE;
  self->bound = act_columns_check (&self->columns, self->map, self->row, error);
  return self->bound;
}

const ActObservation *
act_observer_read (ActObserver *self, const ActRow *row, GError **error)
{
  ActObservation *observation = &self->observation;
  self->row = row;
  if ((row->renamed || !self->bound) && !bind_columns (self, error))
    return NULL;
  if (!read_id (self, error) || is_placeholder (self) || (!self->settled && !settle (self, error)))
    return NULL;
  if (!read_time (self, error) || !read_position (self, error) || !read_velocity (self, error)
      || !read_deviations (self, error) || !read_cov (self, error)
      || !read_name (self, ACT_ROLE_CLASS, &observation->class_name, error)
      || !read_name (self, ACT_ROLE_ROUTE, &observation->route, error)
      || !read_name (self, ACT_ROLE_SOURCE, &observation->source, error))
    return NULL;
  if (!observation->source)
    observation->source = self->source;
  read_fields (self);
  self->settled = TRUE;
  return observation;
}
