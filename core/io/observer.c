#include "core/io/observer.h"
#include "core/base/error.h"
#include "core/io/binder.h"
#include "core/io/date.h"
#include "core/io/fields.h"
#include "core/io/names.h"
#include "core/io/timing.h"
#include <math.h>

#define AIS_NO_LATITUDE "91"
#define AIS_NO_LONGITUDE "181"

struct _ActObserver {
  ActBinder *binder;
  GStrv wanted_fields;
  const char *source;
  ActAnchor anchor;
  guint width, height; /* of the image, or 0 */
  GHashTable *names;

  ActEntry entry;
  const ActBinding *binding; /* or %NULL if the last row lacked a column */

  ActTiming timing;
  gboolean timed; /* `timing` is final */
  ActBasis basis;
  ActFields fields;
  gboolean anchored; /* positions come from boxes */
  gboolean settled;  /* `basis`, `fields` and `anchored` are final */
  gboolean fields_bound;

  ActRawSighting sighting;
  ActRawSighting earliest; /* of those skimmed; its time is the highest until there is one */
  const char *last_source; /* of an object, if `timed` */
  gboolean many_sources;
};

static gboolean
read_image_size (ActObserver *self, const char *size, GError **error)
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
  return TRUE;
}

ActObserver *
act_observer_new (const ActParserSettings *settings, GError **error)
{
  g_autoptr (ActObserver) self = g_new0 (ActObserver, 1);

  self->binder = act_binder_new (settings->columns, error);
  self->wanted_fields = settings->fields ? g_strsplit (settings->fields, ",", -1) : NULL;
  for (char **name = self->wanted_fields; name && *name; name++)
    g_strstrip (*name);
  self->source = g_intern_string (settings->source);
  self->anchor = settings->anchor;
  self->names = act_names_new ();
  self->timing.fps = settings->fps;
  self->entry.notation.order = settings->date_order;
  self->earliest.observation.time = G_MAXINT64;
  return self->binder && read_image_size (self, settings->image_size, error)
             ? g_steal_pointer (&self)
             : NULL;
}

void
act_observer_free (ActObserver *self)
{
  g_clear_pointer (&self->binder, act_binder_free);
  g_strfreev (self->wanted_fields);
  g_hash_table_unref (self->names);
  g_free (self);
}

const ActColumnMap *
act_observer_get_map (const ActObserver *self)
{
  return act_binder_get_map (self->binder);
}

const ActBasis *
act_observer_get_basis (const ActObserver *self)
{
  return &self->basis;
}

static gboolean
bind_columns (ActObserver *self, GError **error)
{
  ActEntry *entry = &self->entry;

  self->binding = act_binder_bind (self->binder, entry->row, error);
  if (!self->binding)
    return FALSE;
  entry->columns = self->binding->columns;
  entry->notation.separator = entry->row->separator;
  if (!entry->notation.order)
    entry->notation.order = self->binding->profile->order;
  self->fields_bound = FALSE;
  return TRUE;
}

static double
peek (const ActObserver *self, ActRole role)
{
  return act_entry_peek (&self->entry, self->entry.columns.of[role]);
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
         || (peek (self, ACT_ROLE_POSITION) == -1 && peek (self, ACT_ROLE_POSITION + 1) == -1);
}

static void
choose_space (ActObserver *self, ActSpace *space)
{
  double width = self->width > 0 ? self->width : peek (self, ACT_ROLE_RESOLUTION);
  double height = self->width > 0 ? self->height : peek (self, ACT_ROLE_RESOLUTION + 1);

  *space = (ActSpace){ .axes = 2 };
  space->axes += !self->anchored && act_entry_has (&self->entry, ACT_ROLE_POSITION + 2);
  if (act_columns_has (&self->entry.columns, ACT_ROLE_LAT))
    space->kind = ACT_SPACE_GEOGRAPHIC;
  else if (width >= 1 && height >= 1 && MAX (width, height) <= ACT_MAX_IMAGE_SIDE)
    *space = (ActSpace){ ACT_SPACE_IMAGE, space->axes, .width = (guint) width,
                         .height = (guint) height };
}

/* Takes the basis from this row, until confirm_basis(). */
static gboolean
propose_basis (ActObserver *self, GError **error)
{
  static const char *const NONE[] = { NULL };
  const char *const *wanted = (const char *const *) self->wanted_fields;

  self->anchored = is_anchored (self);
  choose_space (self, &self->basis.space);
  self->fields_bound = FALSE;
  return act_fields_choose (&self->fields, &self->entry,
                            wanted || !self->binding->profile->no_fields ? wanted : NONE, error);
}

static void
confirm_basis (ActObserver *self)
{
  self->settled = TRUE;
  self->basis.utc = self->timing.utc;
  self->basis.utc_offset = self->timing.utc_offset;
  self->basis.space.n_fields = self->fields.n;
  for (guint i = 0; i < self->fields.n; i++)
    self->basis.space.fields[i] = g_intern_string (self->fields.names[i]);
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
  ActObservation *observation = &self->sighting.observation;
  ActBox *box = &observation->box;
  guint axis = 0;

  *box = (ActBox){ 0 };
  if ((self->anchored || has_box (self)) && !act_entry_read_box (&self->entry, box, error))
    return FALSE;
  if (self->anchored) {
    act_observation_set_box (observation, *box, self->anchor);
    return TRUE;
  }
  if (self->basis.space.kind == ACT_SPACE_GEOGRAPHIC) {
    if (!act_entry_read_degrees (&self->entry, observation->position, error))
      return FALSE;
    axis = 2;
  }
  for (; axis < self->basis.space.axes; axis++)
    if (!act_entry_read_number (&self->entry, ACT_ROLE_POSITION + axis,
                                &observation->position[axis], error))
      return FALSE;
  return TRUE;
}

/* Looks at the text first, as few numbers begin like a code. */
static gboolean
has_code (const ActObserver *self, ActRole role, const char *code)
{
  const char *text = act_entry_get (&self->entry, role);
  return text[0] == code[0] && text[1] == code[1]
         && peek (self, role) == g_ascii_strtod (code, NULL);
}

static gboolean
is_placeholder (const ActObserver *self)
{
  const ActBinding *binding = self->binding;
  const ActEntry *entry = &self->entry;

  if (binding->ignore_column != ACT_NO_COLUMN
      && g_str_equal (entry->row->cells[binding->ignore_column], binding->profile->ignore[1]))
    return TRUE;
  if (!self->sighting.observation.id && !has_box (self))
    return TRUE;
  if (!act_columns_has (&entry->columns, ACT_ROLE_LAT))
    return FALSE;
  return has_code (self, ACT_ROLE_LAT, AIS_NO_LATITUDE)
         || (binding->profile->ais
             && (has_code (self, ACT_ROLE_LON, AIS_NO_LONGITUDE)
                 || !act_entry_has (entry, ACT_ROLE_LAT)));
}

/* Each camera's own events count from its own start, but their dates agree. */
static gboolean
read_time (ActObserver *self, GError **error)
{
  gint64 *time = &self->sighting.observation.time, date, shifted;

  if (!self->timed)
    act_timing_settle (&self->timing, &self->entry);
  if (!act_timing_read (&self->timing, &self->entry, time, error)) {
    if (!self->timed && self->entry.notation.lacks_order && error)
      (*error)->code = ACT_ERROR_SETTING;
    return FALSE;
  }
  if (self->entry.row->own && self->timing.utc && self->many_sources
      && !act_date_read (NULL, act_entry_get (&self->entry, ACT_ROLE_DATE), &self->entry.notation,
                         &date)
      && !__builtin_sub_overflow (date, self->timing.utc_offset, &shifted)
      && ABS (shifted / 2) < ACT_MAX_TIME / 2)
    *time = shifted;
  return TRUE;
}

/* A tick, or news of the source. The tracker has one clock, so among several sources news of one
 * is passed over. */
static ActRawSighting *
read_signal (ActObserver *self, GError **error)
{
  ActRawSighting *sighting = &self->sighting;

  sighting->kind = self->entry.row->kind == ACT_ROW_OBJECT ? ACT_ROW_TICK : self->entry.row->kind;
  sighting->id[0] = '\0';
  sighting->id_length = 0;
  sighting->observation.id = sighting->observation.class_name = NULL;
  sighting->observation.source = self->last_source;
  if (!self->timed || (self->many_sources && sighting->kind != ACT_ROW_TICK))
    return NULL;
  gboolean timeless =
      !act_entry_has (&self->entry, ACT_ROLE_TIME) && !act_entry_has (&self->entry, ACT_ROLE_FRAME);
  return timeless || read_time (self, error) ? sighting : NULL;
}

/* Reads what act_observer_skim() promises. */
static ActRawSighting *
read_identity (ActObserver *self, const ActRow *row, GError **error)
{
  ActObservation *observation = &self->sighting.observation;
  ActEntry *entry = &self->entry;

  entry->row = row;
  if ((row->renamed || !self->binding || !self->binding->of_object || row->kind != ACT_ROW_OBJECT)
      && !bind_columns (self, error))
    return NULL;
  if (!self->binding->of_object)
    return read_signal (self, error);
  self->sighting.kind = ACT_ROW_OBJECT;
  if (!act_names_read_id (entry, has_box (self) ? "" : "0", &self->sighting, error)
      || is_placeholder (self)
      || !act_names_read (self->names, entry, ACT_ROLE_CLASS, &observation->class_name, error)
      || !act_names_read (self->names, entry, ACT_ROLE_SOURCE, &observation->source, error))
    return NULL;
  if (!observation->source)
    observation->source = self->source;
  self->many_sources |= self->timed && observation->source != self->last_source;
  self->last_source = observation->source;
  if (!read_time (self, error)
      || !act_timing_check (&self->timing, self->sighting.id, observation->time, error))
    return NULL;
  self->timed = TRUE;
  return &self->sighting;
}

ActRawSighting *
act_observer_read (ActObserver *self, const ActRow *row, GError **error)
{
  ActRawSighting *sighting = read_identity (self, row, error);
  if (!sighting || sighting->kind != ACT_ROW_OBJECT)
    return sighting;

  ActObservation *observation = &sighting->observation;
  if ((!self->settled && !propose_basis (self, error)) || !read_position (self, error)
      || !act_entry_read_gaussian (&self->entry, self->basis.space.axes, observation, error)
      || !act_names_read (self->names, &self->entry, ACT_ROLE_ROUTE, &observation->route, error))
    return NULL;
  if (!self->fields_bound)
    act_fields_bind (&self->fields, row);
  self->fields_bound = TRUE;
  act_fields_read (&self->fields, &self->entry, self->binding->profile, observation->fields);
  if (!self->settled)
    confirm_basis (self);
  return sighting;
}

ActRawSighting *
act_observer_skim (ActObserver *self, const ActRow *row, GError **error)
{
  self->entry.notation.tentative = TRUE;
  ActRawSighting *sighting = read_identity (self, row, error);
  if (!sighting || sighting->kind != ACT_ROW_OBJECT)
    return sighting;

  if (act_sighting_compare (sighting, &self->earliest) < 0) {
    if (!propose_basis (self, error))
      return NULL;
    act_sighting_copy (&self->earliest, sighting);
  }
  if (!self->entry.notation.mark)
    read_position (self, NULL);
  return sighting;
}

gboolean
act_observer_prepare_glance (const ActObserver *self, ActGlance *glance)
{
  const ActNotation *notation = &self->entry.notation;
  const ActColumns *columns = &self->entry.columns;
  ActRole role = act_columns_has (columns, ACT_ROLE_TIME) ? ACT_ROLE_TIME : ACT_ROLE_FRAME;

  if (!notation->separator || !notation->mark || self->timing.dated
      || self->sighting.observation.time <= self->earliest.observation.time)
    return FALSE;
  *glance = (ActGlance){ columns->of[role], notation->separator, notation->mark };
  return TRUE;
}

gboolean
act_observer_erred (const ActObserver *self)
{
  return act_notation_erred (&self->entry.notation);
}

void
act_observer_rewind (ActObserver *self, gboolean again)
{
  ActNotation *notation = &self->entry.notation;

  if (!again && self->earliest.observation.time < G_MAXINT64)
    confirm_basis (self);
  self->earliest.observation.time = G_MAXINT64;
  self->timed = self->many_sources = FALSE;
  *notation = (ActNotation){ .mark = notation->mark, .order = notation->order };
}
