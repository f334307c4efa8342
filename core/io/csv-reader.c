#include "core/io/csv-reader.h"
#include "core/base/error.h"
#include <csv.h>
#include <string.h>

#define SEPARATORS ",;\t| "

struct _ActCsvReader {
  const ActColumnMap *map;
  struct csv_parser csv;
  GStrv header;
  guint n_columns; /* with any at the end that have no name */
  guint64 rows;

  ActRow row;
  gsize bytes;     /* of the lines of this row so far; 0 between rows */
  guint n_cells;   /* may be more than the row holds */
  guint n_filled;  /* cells up to the last that is not empty */
  char *free_text; /* where the next cell goes */
  char text[ACT_MAX_LINE + ACT_MAX_COLUMNS];
};

ActCsvReader *
act_csv_reader_new (const ActColumnMap *map)
{
  ActCsvReader *self = g_new0 (ActCsvReader, 1);
  self->map = map;
  csv_init (&self->csv, CSV_REPALL_NL);
  return self;
}

void
act_csv_reader_free (ActCsvReader *self)
{
  csv_free (&self->csv);
  g_strfreev (self->header);
  g_free (self);
}

gboolean
act_csv_reader_has_header (const ActCsvReader *self)
{
  return self->header != NULL;
}

gboolean
act_csv_reader_is_open (const ActCsvReader *self)
{
  return self->bytes > 0;
}

static void
on_cell (void *bytes, size_t length, void *data)
{
  ActCsvReader *self = data;
  const char *text = bytes;
  for (; length > 0 && g_ascii_isspace (*text); length--)
    text++;
  while (length > 0 && g_ascii_isspace (text[length - 1]))
    length--;
  if (length == 0 && self->row.separator == ' ')
    return;

  if (self->n_cells < ACT_MAX_COLUMNS) {
    self->row.cells[self->n_cells] = self->free_text;
    for (gsize i = 0; i < length; i++)
      *self->free_text++ = text[i];
    *self->free_text++ = '\0';
  }
  self->n_cells++;
  if (length > 0)
    self->n_filled = self->n_cells;
}

static void
on_row_end (int terminator, void *data)
{
  ActCsvReader *self = data;
  self->bytes = 0;
}

/* Adds the cells of @line to the open row, or begins a new one. Returns whether the row ended. */
static gboolean
split (ActCsvReader *self, const char *line, gsize length)
{
  if (self->bytes == 0) {
    self->n_cells = self->n_filled = 0;
    self->free_text = self->text;
  }
  self->bytes += length + 1;
  if (self->bytes > ACT_MAX_LINE + 1)
    return FALSE;
  csv_parse (&self->csv, line, length, on_cell, on_row_end, self);
  csv_parse (&self->csv, "\n", 1, on_cell, on_row_end, self);
  return self->bytes == 0;
}

static void
drop_open_row (ActCsvReader *self)
{
  csv_fini (&self->csv, NULL, NULL, NULL);
  self->bytes = 0;
}

void
act_csv_reader_fail_open_row (ActCsvReader *self, GError **error)
{
  g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT, "column %u: a quote is never closed",
               self->n_cells + 1);
  drop_open_row (self);
}

/* Makes the cells of @line the row's names. Returns how many roles they fill. */
static guint
split_names (ActCsvReader *self, const char *line, gsize length, char separator,
             ActColumns *columns)
{
  self->row.separator = separator;
  csv_set_delim (&self->csv, separator);
  if (!split (self, line, length))
    drop_open_row (self);
  self->row.n = MIN (self->n_filled, ACT_MAX_COLUMNS);
  memcpy (self->row.names, self->row.cells, self->row.n * sizeof (char *));
  return act_columns_assign (columns, self->map, &self->row);
}

static void
keep_header (ActCsvReader *self)
{
  self->header = g_new0 (char *, self->row.n + 1);
  for (guint i = 0; i < self->row.n; i++)
    self->row.names[i] = self->header[i] = g_strdup (self->row.names[i]);
  self->n_columns = self->n_cells;
}

guint
act_csv_reader_try_header (ActCsvReader *self, const char *line, gsize length, GError **error)
{
  ActColumns columns;
  guint best = 0;
  char best_separator = *SEPARATORS;
  for (const char *separator = SEPARATORS; *separator; separator++) {
    guint filled = split_names (self, line, length, *separator, &columns);
    if (filled > best) {
      best = filled;
      best_separator = *separator;
    }
  }

  split_names (self, line, length, best_separator, &columns);
  if (self->n_filled > ACT_MAX_COLUMNS)
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT, "more than %d columns", ACT_MAX_COLUMNS);
  else if (act_columns_check (&columns, self->map, &self->row, error))
    keep_header (self);
  return best;
}

/* Files that were joined end to end repeat it. */
static gboolean
repeats_header (const ActRow *row)
{
  for (guint i = 0; i < row->n; i++) {
    if (strcmp (row->cells[i], row->names[i]) != 0)
      return FALSE;
  }
  return TRUE;
}

const ActRow *
act_csv_reader_read (ActCsvReader *self, const char *line, gsize length, GError **error)
{
  if (!split (self, line, length)) {
    if (self->bytes > ACT_MAX_LINE)
      act_csv_reader_fail_open_row (self, error);
    return NULL;
  }
  if (self->n_filled == 0)
    return NULL;

  /* With a cell too few or too many, the others may be under the wrong names. */
  if (self->n_cells < self->row.n || self->n_filled > self->n_columns) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT,
                 "column %u: the row has %u cells, but the header has %u",
                 MIN (self->n_cells, self->row.n) + 1, self->n_cells, self->row.n);
    return NULL;
  }
  if (repeats_header (&self->row))
    return NULL;
  self->row.renamed = self->rows++ == 0;
  return &self->row;
}
