#include "core/io/csv-reader.h"
#include "core/base/error.h"
#include "core/io/profile.h"
#include <csv.h>
#include <string.h>

#define SEPARATORS ";\t,| "

/* A row of data has at least a position. */
#define MIN_NUMBERS 2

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
  self->row.kind = ACT_ROW_OBJECT;
  csv_init (&self->csv, CSV_REPALL_NL);
  return self;
}

void
act_csv_reader_free (ActCsvReader *self)
{
  csv_free (&self->csv);
  g_strfreev (self->header);
  g_strfreev (self->row.units);
  g_free (self);
}

gboolean
act_csv_reader_is_open (const ActCsvReader *self)
{
  return self->bytes > 0;
}

static inline gboolean
is_blank (char c)
{
  return c == ' ' || (guchar) c <= '\r';
}

static void
on_cell (void *bytes, size_t length, void *data)
{
  ActCsvReader *self = data;
  const char *text = bytes;
  for (; length > 0 && is_blank (*text); length--)
    text++;
  while (length > 0 && is_blank (text[length - 1]))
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

/* Most lines have no quotes and no padding, and this is five times as fast as libcsv.
 *
 * Returns: %FALSE if @line is not so plain */
static gboolean
split_plain (ActCsvReader *self, const char *line, gsize length)
{
  char separator = self->row.separator, *text = self->text;
  guint n = 0, filled = 0;

  for (gsize i = 0; i <= length; i++) {
    gsize first = i;
    for (char c; (c = line[i]) != separator && c; i++) {
      if (c == '"')
        return FALSE;
      text[i] = c;
    }
    text[i] = '\0';
    if (n == ACT_MAX_COLUMNS || (i < length && !line[i])
        || (i > first ? is_blank (line[first]) || is_blank (line[i - 1]) : separator == ' '))
      return FALSE;
    self->row.cells[n++] = text + first;
    filled = i > first ? n : filled;
  }
  self->n_cells = n;
  self->n_filled = filled;
  return TRUE;
}

/* Adds the cells of @line to the open row, or begins a new one. Returns whether the row ended. */
static gboolean
split (ActCsvReader *self, const char *line, gsize length)
{
  if (self->bytes == 0) {
    self->n_cells = self->n_filled = 0;
    self->free_text = self->text;
    if (split_plain (self, line, length))
      return TRUE;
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

/* Makes the cells of @line the row's names. */
static void
split_names (ActCsvReader *self, const char *line, gsize length, char separator)
{
  self->row.separator = separator;
  csv_set_delim (&self->csv, separator);
  if (!split (self, line, length))
    drop_open_row (self);
  self->row.n = MIN (self->n_filled, ACT_MAX_COLUMNS);
  memcpy (self->row.names, self->row.cells, self->row.n * sizeof (char *));
}

static guint
count_roles (const ActCsvReader *self)
{
  ActColumns columns;
  return act_columns_assign (&columns, self->map, &self->row);
}

static guint
count_numbers (const ActCsvReader *self)
{
  guint n = 0;
  double value;

  for (guint i = 0; i < self->row.n; i++)
    n += !act_cell_read_number (self->row.cells[i], &(ActNotation){ 0 }, &value);
  return n;
}

/* Splits @line by the separator that gets the highest @score, which is returned. Of two that tie, a
 * comma is more likely a decimal mark. */
static guint
split_best (ActCsvReader *self, const char *line, gsize length,
            guint (*score) (const ActCsvReader *))
{
  guint best = 0;
  char best_separator = ',';

  for (const char *separator = SEPARATORS; *separator; separator++) {
    split_names (self, line, length, *separator);
    guint points = score (self);
    if (points > best) {
      best = points;
      best_separator = *separator;
    }
  }
  split_names (self, line, length, best_separator);
  return best;
}

static GStrv
copy_cells (const ActRow *row, const char *const *cells)
{
  GStrv copy = g_new0 (char *, row->n + 1);

  for (guint i = 0; i < row->n; i++)
    copy[i] = g_strdup (cells[i]);
  return copy;
}

/* Keeps the row's names if they are all that is needed. */
static gboolean
keep_header (ActCsvReader *self, GError **error)
{
  ActColumns columns;

  act_columns_assign (&columns, self->map, &self->row);
  if (self->n_filled > ACT_MAX_COLUMNS) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT, "more than %d columns", ACT_MAX_COLUMNS);
    return FALSE;
  }
  if (!act_columns_check (&columns, self->map, &self->row, error))
    return FALSE;
  self->header = copy_cells (&self->row, self->row.names);
  memcpy (self->row.names, self->header, self->row.n * sizeof (char *));
  self->n_columns = self->n_cells;
  return TRUE;
}

guint
act_csv_reader_try_header (ActCsvReader *self, const char *line, gsize length, GError **error)
{
  /* numpy.savetxt() writes it as a comment. */
  gsize mark = g_str_has_prefix (line, "# ") ? strlen ("# ") : 0;
  guint roles = split_best (self, line + mark, length - mark, count_roles);

  if (act_column_map_is_numbered (self->map) && count_numbers (self) >= MIN_NUMBERS) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT, "the columns do not fit the first row");
    return roles;
  }
  keep_header (self, error);
  return roles;
}

gboolean
act_csv_reader_try_data (ActCsvReader *self, const char *line, gsize length, gboolean first,
                         GError **error)
{
  gboolean numbered = act_column_map_is_numbered (self->map);

  if (!(first || numbered) || split_best (self, line, length, count_numbers) < MIN_NUMBERS)
    return FALSE;

  g_auto (GStrv) names = act_profile_name_columns (&self->row, numbered ? NULL : error);
  if (!names && !numbered)
    return FALSE;
  for (guint i = 0; i < self->row.n; i++)
    self->row.names[i] = names ? names[i] : "";
  self->row.guessed = names != NULL;
  return keep_header (self, error);
}

/* Files that were joined end to end repeat it. */
static gboolean
repeats_header (const ActRow *row)
{
  for (guint i = 0; i < row->n; i++) {
    if (*row->cells[i] != *row->names[i] || strcmp (row->cells[i], row->names[i]) != 0)
      return FALSE;
  }
  return TRUE;
}

/* No cell of a row of units is a number, as even a malformed row has some. */
static gboolean
keep_units (ActCsvReader *self)
{
  for (guint i = 0; i < self->row.n; i++)
    if (act_cell_is_numeric (self->row.cells[i]))
      return FALSE;
  self->row.units = copy_cells (&self->row, self->row.cells);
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
  if (repeats_header (&self->row) || (self->rows == 0 && !self->row.units && keep_units (self)))
    return NULL;
  self->row.renamed = self->rows++ == 0;
  return &self->row;
}
