#include "core/io/parser.h"
#include "core/base/error.h"
#include "core/io/csv-reader.h"
#include "core/io/intake.h"
#include "core/io/jsonl-reader.h"
#include "core/io/lines.h"
#include "core/io/observer.h"
#include <string.h>

#define MAX_TITLE_LINES 100

struct _ActParser {
  ActInputFormat format; /* no longer automatic once a line has told */
  double timeout;
  gboolean lenient;
  ActColumnMap map;

  ActLines lines;
  guint64 row_line; /* where the current row began */
  ActCsvReader *csv;
  ActJsonlReader *jsonl;
  ActObserver *observer;
  ActTracker *tracker; /* both are made at the first observation */
  ActIntake *intake;

  GError *no_header; /* why the line most like a header is none */
  guint header_likeness;

  gboolean closed;
  GError *error; /* what closed it, or else the last that was skipped */
  gboolean failed;
  ActParserStats stats;
};

ActParser *
act_parser_new (const ActParserSettings *settings, GError **error)
{
  g_autoptr (ActParser) self = g_new0 (ActParser, 1);
  self->format = settings->format;
  self->timeout = settings->timeout;
  self->csv = act_csv_reader_new (&self->map);
  self->jsonl = act_jsonl_reader_new ();
  self->observer = act_observer_new (&self->map, settings->fields, settings->fps, settings->source);
  return act_column_map_parse (&self->map, settings->columns, error)
                 && act_observer_set_image (self->observer, settings->image_size, settings->anchor,
                                            error)
             ? g_steal_pointer (&self)
             : NULL;
}

void
act_parser_free (ActParser *self)
{
  g_clear_pointer (&self->intake, act_intake_free);
  g_clear_pointer (&self->tracker, act_tracker_free);
  act_observer_free (self->observer);
  act_csv_reader_free (self->csv);
  g_free (self->jsonl);
  act_column_map_clear (&self->map);
  g_clear_error (&self->no_header);
  g_clear_error (&self->error);
  g_free (self);
}

void
act_parser_set_lenient (ActParser *self, gboolean lenient)
{
  self->lenient = lenient;
}

void
act_parser_feed (ActParser *self, const char *bytes, gsize n)
{
  self->lines.at = bytes;
  self->lines.end = n > 0 ? bytes + n : bytes;
}

void
act_parser_wait (ActParser *self, gint64 nanoseconds)
{
  if (self->intake && !self->closed)
    act_intake_wait (self->intake, nanoseconds);
}

void
act_parser_finish (ActParser *self)
{
  self->lines.ended = TRUE;
}

ActParserStats
act_parser_get_stats (const ActParser *self)
{
  ActParserStats stats = self->stats;
  ActTrackerStats tracked =
      self->tracker ? act_tracker_get_stats (self->tracker) : (ActTrackerStats){ 0 };
  stats.lines = self->lines.number;
  stats.tracks = tracked.tracks;
  stats.repeated = tracked.repeated;
  ActIntakeStats taken = self->intake ? act_intake_get_stats (self->intake) : (ActIntakeStats){ 0 };
  stats.observations = taken.observations - tracked.repeated;
  stats.placeholders += taken.untracked;
  return stats;
}

const GError *
act_parser_get_skipped (const ActParser *self)
{
  return self->failed ? NULL : self->error;
}

static void
close_stream (ActParser *self, ActEndReason reason)
{
  self->closed = TRUE;
  if (self->tracker)
    act_tracker_finish (self->tracker, reason);
}

static void
stop_with (ActParser *self, GError *error)
{
  g_clear_error (&self->error);
  self->error = error;
  self->failed = TRUE;
  close_stream (self, ACT_END_INTERRUPTED);
}

/* Messages quote the input, which may be any bytes. */
static GError *
locate (guint64 line, const GError *error)
{
  g_autofree char *message = g_utf8_make_valid (error->message, -1);
  return g_error_new (error->domain, error->code, "line %" G_GUINT64_FORMAT "%s %s", line,
                      g_str_has_prefix (message, "column ") ? "," : ":", message);
}

static gboolean
reject_row (gpointer data, guint64 line, const GError *error)
{
  ActParser *self = data;
  self->stats.malformed++;
  if (!self->lenient || error->code != ACT_ERROR_INPUT) {
    stop_with (self, locate (line, error));
    return FALSE;
  }
  g_clear_error (&self->error);
  self->error = locate (line, error);
  return TRUE;
}

/* A whole @row may begin with a # too, as an id or a spreadsheet's #VALUE! does. */
static gboolean
is_comment (const char *line, const ActRow *row)
{
  return (*line == '#' && (!row || line[1] == ' ')) || g_str_has_prefix (line, "//")
         || g_str_has_prefix (line, "```");
}

/* Returns: (nullable): what the first @line shows the input to be, if that is not read here */
static const char *
name_foreign_format (const char *line, gsize length)
{
  if (g_str_has_prefix (line, "\x1f\x8b"))
    return "the input is compressed with gzip; unpack it first";
  if (g_str_has_prefix (line, "\xff\xfe") || g_str_has_prefix (line, "\xfe\xff"))
    return "the input is UTF-16; save it as UTF-8";
  if (g_str_has_prefix (line, "PK\x03\x04"))
    return "the input is a spreadsheet or a zip archive; save it as CSV";
  if (g_str_has_prefix (line, "<?xml") || g_str_has_prefix (line, "<gpx"))
    return "the input is XML; convert it to CSV or JSON Lines";
  if (*line == '[' && strchr ("{", line[1 + strspn (line + 1, " \t")]))
    return "the input is one JSON array; write one object on each line, as jq -c '.[]' does";
  return memchr (line, '\0', length)
             ? "the input is not text; it must be CSV or JSON Lines in UTF-8"
             : NULL;
}

static void
seek_header (ActParser *self, const char *line, gsize length)
{
  g_autoptr (GError) error = NULL;
  guint likeness = act_csv_reader_try_header (self->csv, line, length, &error);
  if (!error) {
    self->format = ACT_INPUT_CSV;
    return;
  }
  if (!self->no_header || likeness > self->header_likeness) {
    if (likeness == 0)
      g_prefix_error (&error, "no header such as t,id,x,y was found: ");
    g_clear_error (&self->no_header);
    self->no_header = locate (self->row_line, error);
    self->header_likeness = likeness;
  }
  if (self->lines.number > MAX_TITLE_LINES)
    stop_with (self, g_steal_pointer (&self->no_header));
}

static gboolean
has_begun (const ActParser *self)
{
  return self->format == ACT_INPUT_JSONL || act_csv_reader_has_header (self->csv);
}

/* Looks at a line that comes before any row. */
static void
read_preamble (ActParser *self, const char *line, gsize length)
{
  const char *first = line + strspn (line, " \t");
  if (self->format == ACT_INPUT_AUTO && *first == '{')
    self->format = ACT_INPUT_JSONL;
  else if (*first)
    seek_header (self, line, length);
}

static const ActRow *
read_row (ActParser *self, const char *line, gsize length, GError **error)
{
  if (length > ACT_MAX_LINE) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT, "longer than %d bytes", ACT_MAX_LINE);
    return NULL;
  }
  if (!has_begun (self)) {
    read_preamble (self, line, length);
    if (self->format != ACT_INPUT_JSONL)
      return NULL;
  }
  if (self->format == ACT_INPUT_JSONL)
    return act_jsonl_reader_read (self->jsonl, line, error);

  const ActRow *row = act_csv_reader_read (self->csv, line, length, error);
  /* On a live stream, one stray quote must not swallow the rows after it. */
  if (self->lenient && act_csv_reader_is_open (self->csv))
    act_csv_reader_fail_open_row (self->csv, error);
  return row;
}

static void
observe_row (ActParser *self, const ActRow *row, GError **error)
{
  const ActObservation *observation = act_observer_read (self->observer, row, error);
  if (!observation) {
    self->stats.placeholders += !*error;
    return;
  }
  if (!self->tracker) {
    self->tracker = act_tracker_new (act_observer_get_space (self->observer),
                                     act_observer_is_utc (self->observer), self->timeout);
    self->intake = act_intake_new (self->tracker, reject_row, self);
  }
  act_intake_add (self->intake, observation, self->row_line, self->lenient);
}

static void
read_line (ActParser *self, const char *line, gsize length)
{
  const char *foreign =
      self->lines.number == 1 && !self->lenient ? name_foreign_format (line, length) : NULL;
  if (foreign) {
    stop_with (self, g_error_new_literal (ACT_ERROR, ACT_ERROR_INPUT, foreign));
    return;
  }
  if (!act_csv_reader_is_open (self->csv))
    self->row_line = self->lines.number;

  g_autoptr (GError) error = NULL;
  const ActRow *row = read_row (self, line, length, &error);
  if (row)
    observe_row (self, row, &error);
  if (error && !is_comment (line, row))
    reject_row (self, self->row_line, error);
}

static void
read_end (ActParser *self)
{
  if (self->intake)
    act_intake_drain (self->intake);
  if (self->closed)
    return;
  if (act_csv_reader_is_open (self->csv)) {
    g_autoptr (GError) error = NULL;
    act_csv_reader_fail_open_row (self->csv, &error);
    reject_row (self, self->row_line, error);
  } else if (!has_begun (self) && self->no_header) {
    stop_with (self, g_steal_pointer (&self->no_header));
  } else {
    close_stream (self, ACT_END_OF_STREAM);
  }
}

ActFrame *
act_parser_next (ActParser *self, GError **error)
{
  for (;;) {
    ActFrame *frame = self->tracker ? act_tracker_pop (self->tracker) : NULL;
    if (frame)
      return frame;
    if (self->failed)
      g_propagate_error (error, g_error_copy (self->error));
    if (self->closed)
      return NULL;

    gsize length;
    const char *line = act_lines_next (&self->lines, &length);
    if (line)
      read_line (self, line, length);
    else if (self->lines.ended)
      read_end (self);
    else
      return NULL;
  }
}
