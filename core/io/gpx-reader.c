#include "core/io/gpx-reader.h"
#include "core/base/error.h"
#include <string.h>

#define MAX_DEPTH 32
#define MAX_VALUE 64 /* bytes */

enum {
  ID,
  LAT,
  LON,
  TIME,
  ELE,
  N_COLUMNS
};

static const char *const NAMES[N_COLUMNS] = { "id", "lat", "lon", "time", "ele" };

struct _ActGpxReader {
  GMarkupParseContext *context;
  guint depth;
  guint point_depth; /* 0 outside a point */
  gsize pending;     /* bytes since the last tag, which a comment can draw out */
  guint segments;
  gboolean in_segment; /* it has had a point */
  gboolean complete;   /* so is the row */
  guint64 points;
  ActRow row;
  char values[N_COLUMNS][MAX_VALUE];
};

static void
set_value (ActGpxReader *self, guint first, guint last, const char *name, const char *value)
{
  for (guint i = first; i <= last; i++)
    if (g_str_equal (name, NAMES[i])) {
      g_strlcpy (self->values[i], value + strspn (value, " \t\r\n"), MAX_VALUE);
      g_strchomp (self->values[i]);
    }
}

static const char *
drop_prefix (const char *name)
{
  const char *colon = strchr (name, ':');
  return colon ? colon + 1 : name;
}

static void
on_start (GMarkupParseContext *context, const char *tag, const char **names, const char **values,
          gpointer data, GError **error)
{
  ActGpxReader *self = data;

  self->pending = 0;
  if (++self->depth > MAX_DEPTH) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT, "nested more than %d deep", MAX_DEPTH);
  } else if (self->depth == 1 && !g_str_equal (drop_prefix (tag), "gpx")) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT,
                 "the input is XML but not GPX; convert it to CSV or JSON");
  } else if (g_str_equal (drop_prefix (tag), "trkseg")) {
    self->in_segment = FALSE;
  } else if (g_str_equal (drop_prefix (tag), "trkpt")) {
    self->segments += !self->in_segment;
    self->in_segment = TRUE;
    self->point_depth = self->depth;
    memset (self->values, 0, sizeof self->values);
    g_snprintf (self->values[ID], MAX_VALUE, "%u", self->segments);
    for (; *names; names++, values++)
      set_value (self, LAT, LON, *names, *values);
  }
}

static void
on_text (GMarkupParseContext *context, const char *text, gsize length, gpointer data,
         GError **error)
{
  ActGpxReader *self = data;

  if (self->point_depth > 0 && self->depth == self->point_depth + 1) {
    g_autofree char *value = g_strndup (text, length);
    set_value (self, TIME, ELE, drop_prefix (g_markup_parse_context_get_element (context)), value);
  }
}

static void
on_end (GMarkupParseContext *context, const char *tag, gpointer data, GError **error)
{
  ActGpxReader *self = data;

  self->pending = 0;
  if (self->depth-- == self->point_depth) {
    self->point_depth = 0;
    self->complete = TRUE;
  }
}

ActGpxReader *
act_gpx_reader_new (void)
{
  static const GMarkupParser CALLBACKS = { on_start, on_end, on_text };
  ActGpxReader *self = g_new0 (ActGpxReader, 1);

  self->context = g_markup_parse_context_new (&CALLBACKS, 0, self, NULL);
  self->row = (ActRow){ .kind = ACT_ROW_OBJECT, .n = N_COLUMNS };
  for (guint i = 0; i < N_COLUMNS; i++) {
    self->row.names[i] = NAMES[i];
    self->row.cells[i] = self->values[i];
  }
  return self;
}

void
act_gpx_reader_free (ActGpxReader *self)
{
  g_markup_parse_context_free (self->context);
  g_free (self);
}

static gboolean
fail (const char *problem, GError **error)
{
  g_set_error_literal (error, ACT_ERROR, ACT_ERROR_INPUT, problem);
  return FALSE;
}

const ActRow *
act_gpx_reader_read (ActGpxReader *self, const char *text, gsize length, GError **error)
{
  g_autoptr (GError) cause = NULL;

  self->complete = FALSE;
  self->pending += length;
  if (self->pending > ACT_MAX_LINE)
    fail ("longer than " G_STRINGIFY (ACT_MAX_LINE) " bytes", error);
  else if (!g_markup_parse_context_parse (self->context, text, (gssize) length, &cause))
    fail (cause->message, error);
  else if (self->complete && !*self->values[TIME])
    fail ("a track point has no time; export the recorded track, not a planned route", error);
  if (*error || !self->complete)
    return NULL;
  self->row.renamed = self->points++ == 0;
  return &self->row;
}

gboolean
act_gpx_reader_finish (ActGpxReader *self, GError **error)
{
  if (!g_markup_parse_context_end_parse (self->context, NULL))
    return fail ("the XML is cut short", error);
  return self->points > 0 || fail ("the GPX file has no recorded track (trkpt)", error);
}
