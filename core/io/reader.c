#include "core/io/reader.h"
#include "core/base/error.h"
#include "core/io/csv-reader.h"
#include "core/io/gpx-reader.h"
#include "core/io/json-rows.h"
#include "core/io/lines.h"
#include <string.h>

#define MAX_TITLE_LINES 100

/* The starts of inputs that are not read here. */
static const char *const FOREIGN[][2] = {
  { "PK\x03\x04", "a spreadsheet or a zip archive; save it as CSV, or unpack it" },
  { "\xd0\xcf\x11\xe0", "a spreadsheet; save it as CSV" },
  { "\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or use gzip" },
  { "BZh9", "compressed with bzip2; unpack it, or use gzip" },
  { "\3757zXZ", "compressed with xz; unpack it, or use gzip" },
  { "PAR1", "a Parquet file; save it as CSV" },
};

struct _ActReader {
  ActInputFormat format;
  const ActColumnMap *map;
  gboolean hasty;
  ActChunk raw, unzipped;
  ActDecoder *gzip, *utf16;
  ActLines lines;

  ActCsvReader *csv; /* each is made when it is first needed */
  ActJsonRows *json;
  ActGpxReader *gpx;
  gboolean begun; /* one of them has been chosen */
  gboolean done;
  gboolean glancing, in_doubt;
  ActGlance glance;

  const char *text; /* the last piece */
  guint64 line;
  gboolean whole; /* it made a row */

  GError *no_header; /* why the line most like a header is none */
  guint64 no_header_line;
  guint header_likeness;
};

ActReader *
act_reader_new (ActInputFormat format, const ActColumnMap *map)
{
  ActReader *self = g_new0 (ActReader, 1);
  self->format = format;
  self->map = map;
  self->gzip = act_decoder_new (ACT_PACKING_GZIP);
  self->utf16 = act_decoder_new (ACT_PACKING_UTF16);
  self->lines.cut = format == ACT_INPUT_CSV ? ACT_CUT_LINES : ACT_CUT_OBJECTS;
  self->lines.may_be_xml = format == ACT_INPUT_AUTO;
  self->text = "";
  return self;
}

void
act_reader_free (ActReader *self)
{
  act_decoder_free (self->gzip);
  act_decoder_free (self->utf16);
  g_clear_pointer (&self->csv, act_csv_reader_free);
  g_clear_pointer (&self->gpx, act_gpx_reader_free);
  g_free (self->json);
  g_clear_error (&self->no_header);
  g_free (self);
}

void
act_reader_hasten (ActReader *self)
{
  self->hasty = TRUE;
}

void
act_reader_feed (ActReader *self, const char *bytes, gsize n)
{
  self->raw.at = bytes;
  self->raw.end = n > 0 ? bytes + n : bytes;
}

void
act_reader_finish (ActReader *self)
{
  self->raw.ended = TRUE;
}

void
act_reader_discard (ActReader *self)
{
  self->raw.at = self->raw.end;
  self->unzipped.at = self->unzipped.end;
  act_lines_discard (&self->lines);
  if (self->json)
    act_json_rows_read (self->json, "", NULL);
  if (self->csv && act_csv_reader_is_open (self->csv))
    act_csv_reader_fail_open_row (self->csv, NULL);
}

static void
glance_at (ActReader *self, const char *text)
{
  self->done = self->in_doubt = !act_glance_at (&self->glance, text);
}

void
act_reader_glance (ActReader *self, const ActGlance *glance)
{
  self->glance = *glance;
  self->glancing = TRUE;
  glance_at (self, self->text);
}

gboolean
act_reader_is_in_doubt (const ActReader *self)
{
  return self->in_doubt;
}

gboolean
act_reader_is_done (const ActReader *self)
{
  return self->done;
}

guint64
act_reader_get_line (const ActReader *self)
{
  return MAX (self->line, 1);
}

guint64
act_reader_count_lines (const ActReader *self)
{
  return MAX (self->lines.breaks, self->lines.line);
}

/* A whole row may begin with a # too, as an id or a spreadsheet's #VALUE! does. Database
 * clients end with "(12 rows)". */
gboolean
act_reader_is_remark (const ActReader *self)
{
  const char *text = self->text, *word = text + strspn (text, "\",;\t| ");

  return (*text == '#' && (!self->whole || text[1] == ' ')) || g_str_has_prefix (text, "//")
         || g_str_has_prefix (text, "```")
         || g_ascii_strncasecmp (word, "total", strlen ("total")) == 0
         || (*text == '(' && g_ascii_isdigit (text[1]) && strstr (text, " row"));
}

static gboolean
refuse_foreign (const char *text, gsize length, GError **error)
{
  const char *what = memchr (text, '\0', length) ? "not text; it must be CSV, JSON or GPX" : NULL;

  for (guint i = 0; i < G_N_ELEMENTS (FOREIGN); i++)
    if (g_str_has_prefix (text, FOREIGN[i][0]))
      what = FOREIGN[i][1];
  if (what)
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT, "the input is %s", what);
  return what != NULL;
}

static void
give_up_header (ActReader *self, GError **error)
{
  self->done = TRUE;
  self->line = self->no_header_line;
  g_propagate_error (error, g_steal_pointer (&self->no_header));
}

static void
note_no_header (ActReader *self, GError *cause, guint likeness)
{
  if (self->no_header && likeness <= self->header_likeness) {
    g_error_free (cause);
    return;
  }
  g_clear_error (&self->no_header);
  self->no_header = cause;
  self->no_header_line = self->line;
  self->header_likeness = likeness;
}

/* Returns: whether @text is already a row of data */
static gboolean
seek_header (ActReader *self, const char *text, gsize length, GError **error)
{
  GError *cause = NULL;

  if (!self->csv)
    self->csv = act_csv_reader_new (self->map);
  guint likeness = act_csv_reader_try_header (self->csv, text, length, &cause);
  if (!cause) {
    self->begun = TRUE;
    return FALSE;
  }
  if (likeness == 0)
    g_prefix_error (&cause, "no header such as t,id,x,y was found (without one, give the columns "
                            "by number, as in columns=\"t=1,id=2,x=3,y=4\"): ");
  if (act_reader_is_remark (self) && likeness == 0 && self->line <= MAX_TITLE_LINES) {
    g_error_free (cause);
    return FALSE;
  }
  self->begun = act_csv_reader_try_data (self->csv, text, length, !self->no_header, error);
  self->done = *error != NULL;
  note_no_header (self, cause, likeness);
  if (!self->begun && !self->done && self->line > MAX_TITLE_LINES)
    give_up_header (self, error);
  return self->begun;
}

/* Looks at a piece that comes before any row. Returns: whether it is to be read as one */
static gboolean
choose_format (ActReader *self, const char *text, gsize length, GError **error)
{
  if (self->lines.cut == ACT_CUT_TAGS) {
    self->gpx = act_gpx_reader_new ();
  } else if (self->format == ACT_INPUT_JSONL || (self->format == ACT_INPUT_AUTO && *text == '{')) {
    self->json = act_json_rows_new (self->hasty);
  } else if (text[strspn (text, " \t[],")]) {
    gboolean is_data = seek_header (self, text, length, error);
    self->lines.may_be_xml = FALSE;
    self->lines.cut = self->begun ? ACT_CUT_LINES : self->lines.cut;
    return is_data;
  } else {
    return FALSE;
  }
  self->begun = TRUE;
  self->lines.may_be_xml = FALSE;
  return TRUE;
}

static const ActRow *
read_piece (ActReader *self, const char *text, gsize length, gboolean lenient, GError **error)
{
  if (!self->begun && self->line == 1 && !lenient && refuse_foreign (text, length, error))
    return NULL;
  if (length > ACT_MAX_LINE) {
    self->text = "";
    self->done = self->lines.cut == ACT_CUT_TAGS;
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT, "longer than %d bytes%s", ACT_MAX_LINE,
                 *text == '{' ? "; each row or frame must be an object of its own" : "");
    return NULL;
  }
  if (!self->begun && !choose_format (self, text, length, error))
    return NULL;
  if (self->json)
    return act_json_rows_read (self->json, text, error);
  if (self->gpx) {
    const ActRow *point = act_gpx_reader_read (self->gpx, text, length, error);
    self->done = *error != NULL;
    return point;
  }

  const ActRow *row = act_csv_reader_read (self->csv, text, length, error);
  /* On a live stream, one stray quote must not swallow the rows after it. */
  if (!row && lenient && act_csv_reader_is_open (self->csv))
    act_csv_reader_fail_open_row (self->csv, error);
  return row;
}

static void
read_end (ActReader *self, GError **error)
{
  self->done = TRUE;
  if (self->gpx)
    act_gpx_reader_finish (self->gpx, error);
  else if (self->csv && act_csv_reader_is_open (self->csv))
    act_csv_reader_fail_open_row (self->csv, error);
  else if (!self->begun && self->no_header)
    give_up_header (self, error);
}

/* Returns: whether there is more text, or news of its end */
static gboolean
refill (ActReader *self, GError **error)
{
  while (!act_decoder_refill (self->utf16, &self->unzipped, &self->lines.in, error))
    if (*error || !act_decoder_refill (self->gzip, &self->raw, &self->unzipped, error)) {
      self->done = *error != NULL;
      return FALSE;
    }
  return TRUE;
}

static const ActRow *
read_next_piece (ActReader *self, const char *text, gsize length, gboolean lenient, GError **error)
{
  if (!self->csv || !act_csv_reader_is_open (self->csv))
    self->line = self->gpx ? self->lines.breaks + 1 : self->lines.line;
  self->text = text;
  self->whole = FALSE;

  const ActRow *row = read_piece (self, text, length, lenient, error);
  self->whole = row != NULL;
  if (*error && !self->done && act_reader_is_remark (self))
    g_clear_error (error);
  return row;
}

const ActRow *
act_reader_next (ActReader *self, gboolean lenient, GError **error)
{
  const ActRow *row = NULL;

  if (self->json && act_json_rows_has_more (self->json))
    return act_json_rows_read_more (self->json, error);
  while (!row && !*error && !self->done) {
    gsize length;
    const char *text = act_lines_next (&self->lines, &length);
    if (text && self->glancing)
      glance_at (self, text);
    else if (text)
      row = read_next_piece (self, text, length, lenient, error);
    else if (self->lines.in.ended)
      read_end (self, error);
    else if (!refill (self, error))
      break;
  }
  return row;
}
