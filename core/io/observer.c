#include "core/io/observer.h"
#include "core/base/error.h"
#include "core/io/entry.h"
#include <math.h>
#include <string.h>

#define FIRST_DAY "1970-01-01" /* makes a time of day count seconds from midnight */
#define AIS_NO_LATITUDE 91
#define DEEPSTREAM_NO_ID "18446744073709551615"

struct _ActObserver {
  const ActColumnMap *map;
  GStrv wanted_fields;
  double fps;
  const char *source;
  GHashTable *names; /* text as written, to its interned normal form */
  ActAnchor anchor;
  guint width, height; /* of the image, or 0 */

  ActEntry entry;
  gboolean bound; /* its columns suit the row's names, and have all that is needed */

  gboolean settled; /* `space` and `dated` are final */
  ActSpace *space;
  gboolean anchored; /* positions come from boxes */
  gboolean dated;    /* times are written as dates */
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

gboolean
act_observer_set_image (ActObserver *self, const char *size, ActAnchor anchor, GError **error)
{
  g_auto (GStrv) sides = g_strsplit (size ? size : "", "x", -1);
  guint64 width = 0, height = 0;

  if (size
      && (g_strv_length (sides) != 2
          || !g_ascii_string_to_unsigned (sides[0], 10, 1, ACT_MAX_IMAGE_SIDE, &width, NULL)
          || !g_ascii_string_to_unsigned (sides[1], 10, 1, ACT_MAX_IMAGE_SIDE, &height, NULL))) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                 "image-size: \"%s\" is not a size such as 1920x1080", size);
    return FALSE;
  }
  self->width = width;
  self->height = height;
  self->anchor = anchor;
  return TRUE;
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

static gboolean
read_degrees (ActObserver *self, double *lat, double *lon, GError **error)
{
  return act_entry_read_number (&self->entry, ACT_ROLE_LAT, lat, error)
         && act_entry_read_number (&self->entry, ACT_ROLE_LON, lon, error)
         && act_entry_check (&self->entry, ACT_ROLE_LAT,
                             fabs (*lat) <= 90 ? NULL : "is not a latitude in degrees", error)
         && act_entry_check (&self->entry, ACT_ROLE_LON,
                             fabs (*lon) <= 360 ? NULL : "is not a longitude in degrees", error);
}

/* NaN unless @text is a number. */
static float
read_field (const ActObserver *self, const char *text)
{
  ActNotation notation = self->entry.notation;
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
  const ActRow *row = self->entry.row;
  for (int pass = 0; pass < 2; pass++) {
    for (guint i = 0; i < row->n; i++) {
      const char *cell = row->cells[i];
      gboolean suits = pass == 0 ? !isnan (read_field (self, cell)) : act_cell_is_missing (cell);
      if (suits && !self->entry.columns.known[i] && *row->names[i])
        add_field (space, row->names[i]);
    }
  }
}

static gboolean
pick_fields (const ActObserver *self, ActSpace *space, GError **error)
{
  for (char **name = self->wanted_fields; *name; name++) {
    gboolean absent = act_columns_find (self->entry.row, g_strstrip (*name)) == ACT_NO_COLUMN;
    if (space->n_fields == ACT_MAX_FIELDS || (absent && self->entry.row->separator)) {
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

/* MOTChallenge has columns for a position on the ground, and fills them with -1. */
static gboolean
is_anchored (const ActObserver *self)
{
  const ActEntry *entry = &self->entry;

  if (!entry->columns.has_box || act_columns_has (&entry->columns, ACT_ROLE_LAT))
    return FALSE;
  return !act_columns_has (&entry->columns, ACT_ROLE_NEAR_EDGE)
         || !act_entry_has (entry, ACT_ROLE_POSITION)
         || (read_field (self, act_entry_get (entry, ACT_ROLE_POSITION)) == -1
             && read_field (self, act_entry_get (entry, ACT_ROLE_POSITION + 1)) == -1);
}

/* Takes the space and the kind of time from this row, until a row proves good. */
static gboolean
settle (ActObserver *self, GError **error)
{
  self->anchored = is_anchored (self);
  ActSpace space = { .axes = !self->anchored && act_entry_has (&self->entry, ACT_ROLE_POSITION + 2)
                                 ? 3
                                 : 2 };
  if (act_columns_has (&self->entry.columns, ACT_ROLE_LAT)) {
    space.kind = ACT_SPACE_GEOGRAPHIC;
    if (!read_degrees (self, &space.lat, &space.lon, error))
      return FALSE;
  } else if (self->width > 0) {
    space = (ActSpace){ ACT_SPACE_IMAGE, space.axes, .width = self->width, .height = self->height };
  }
  if (!self->wanted_fields)
    find_fields (self, &space);
  else if (!pick_fields (self, &space, error))
    return FALSE;
  g_clear_pointer (&self->space, act_space_unref);
  self->space = act_space_new (&space);

  gint64 time;
  const char *text = act_entry_get (&self->entry, ACT_ROLE_TIME);
  self->dated = g_ascii_isdigit (*text) && strpbrk (text, ":/T");
  self->utc =
      (self->dated && (!is_time_of_day (text) || act_entry_has (&self->entry, ACT_ROLE_DATE)))
      || !act_cell_read_date (NULL, act_entry_get (&self->entry, ACT_ROLE_DATE), &time);
  return TRUE;
}

static gboolean
read_time (ActObserver *self, GError **error)
{
  gint64 *time = &self->observation.time;
  const char *text = act_entry_get (&self->entry, ACT_ROLE_TIME);
  if (self->dated) {
    const char *day = act_entry_has (&self->entry, ACT_ROLE_DATE)
                          ? act_entry_get (&self->entry, ACT_ROLE_DATE)
                          : FIRST_DAY;
    return act_entry_check (&self->entry, ACT_ROLE_TIME,
                            act_cell_read_date (is_time_of_day (text) ? day : NULL, text, time),
                            error);
  }
  if (act_columns_has (&self->entry.columns, ACT_ROLE_TIME))
    return act_entry_check (&self->entry, ACT_ROLE_TIME,
                            act_cell_read_duration (text, &self->entry.notation,
                                                    self->entry.columns.time_exponent, time),
                            error);
  if (self->fps == 0) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                 "the time is given in frames; set the property fps, as in \"actparse fps=25\"");
    return FALSE;
  }
  text = act_entry_get (&self->entry, ACT_ROLE_FRAME);
  return act_entry_check (&self->entry, ACT_ROLE_FRAME,
                          act_cell_read_frame (text, &self->entry.notation, self->fps, time),
                          error);
}

static gboolean
has_box (const ActObserver *self)
{
  const ActEntry *entry = &self->entry;
  return entry->columns.has_box
         && (act_entry_has (entry, ACT_ROLE_SIZE) || act_entry_has (entry, ACT_ROLE_FAR_EDGE));
}

static gboolean
read_position (ActObserver *self, GError **error)
{
  double *position = self->observation.position, lat, lon;
  guint axis = 0;
  ActBox *box = &self->observation.box;
  *box = (ActBox){ 0 };
  if ((self->anchored || has_box (self)) && !act_entry_read_box (&self->entry, box, error))
    return FALSE;
  if (self->anchored) {
    act_observation_set_box (&self->observation, *box, self->anchor);
    return TRUE;
  }
  if (self->space->kind == ACT_SPACE_GEOGRAPHIC) {
    if (!read_degrees (self, &lat, &lon, error))
      return FALSE;
    act_space_project (self->space, lat, lon, position);
    axis = 2;
  }
  for (; axis < self->space->axes; axis++) {
    if (!act_entry_read_number (&self->entry, ACT_ROLE_POSITION + axis, &position[axis], error))
      return FALSE;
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
  const char *text = act_entry_get (&self->entry, role);
  *name = *text ? g_hash_table_lookup (self->names, text) : NULL;
  if (*name || !*text)
    return TRUE;
  gboolean full = g_hash_table_size (self->names) == ACT_MAX_NAMES;
  if (!act_entry_check (
          &self->entry, role,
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
  const char *text = act_columns_has (&self->entry.columns, ACT_ROLE_ID)
                         ? act_entry_get (&self->entry, ACT_ROLE_ID)
                     : has_box (self) ? ""
                                      : "0";
  if (!act_entry_check (&self->entry, ACT_ROLE_ID, check_text (text), error))
    return FALSE;
  char *end = g_stpcpy (self->id, text);
  char *mark = self->id + (*text == '-');
  while (g_ascii_isdigit (*mark))
    mark++;
  if (mark > self->id && mark + 2 == end && (*mark == '.' || *mark == ',') && mark[1] == '0')
    *mark = '\0';
  gboolean none = act_cell_is_missing (self->id) || strcmp (self->id, "-1") == 0
                  || strcmp (self->id, DEEPSTREAM_NO_ID) == 0;
  self->observation.id = none ? NULL : self->id;
  return TRUE;
}

static gboolean
is_placeholder (const ActObserver *self)
{
  return (!self->observation.id && !has_box (self))
         || (act_entry_has (&self->entry, ACT_ROLE_LAT)
             && read_field (self, act_entry_get (&self->entry, ACT_ROLE_LAT)) == AIS_NO_LATITUDE);
}

static void
read_fields (ActObserver *self)
{
  for (guint i = 0; i < self->space->n_fields; i++) {
    int *column = &self->field_columns[i];
    if (!self->fields_bound)
      *column = act_columns_find (self->entry.row, self->space->fields[i]);
    self->observation.fields[i] =
        *column == ACT_NO_COLUMN ? NAN : read_field (self, self->entry.row->cells[*column]);
  }
  self->fields_bound = TRUE;
}

static gboolean
bind_columns (ActObserver *self, GError **error)
{
  act_columns_assign (&self->entry.columns, self->map, self->entry.row);
  self->entry.notation.separator = self->entry.row->separator;
  self->fields_bound = FALSE;
  self->bound = act_columns_check (&self->entry.columns, self->map, self->entry.row, error);
  return self->bound;
}

const ActObservation *
act_observer_read (ActObserver *self, const ActRow *row, GError **error)
{
  ActObservation *observation = &self->observation;
  self->entry.row = row;
  if ((row->renamed || !self->bound) && !bind_columns (self, error))
    return NULL;
  if (!read_id (self, error) || is_placeholder (self) || (!self->settled && !settle (self, error)))
    return NULL;
  if (!read_time (self, error) || !read_position (self, error)
      || !act_entry_read_gaussian (&self->entry, self->space->axes, observation, error)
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
