/* Rows from the lines of a CSV file. Title rows may stand above the header, which is known by the
 * names in it and tells the separator. */
#pragma once
#include "core/io/columns.h"
G_BEGIN_DECLS

typedef struct _ActCsvReader ActCsvReader;

/* @map must outlive the reader. */
ActCsvReader *act_csv_reader_new (const ActColumnMap *map);
void act_csv_reader_free (ActCsvReader *self);

/* Takes @line as the header if it is one, or else says what it lacks.
 *
 * Returns: how many roles its names fill, which tells how much it looks like a header */
guint act_csv_reader_try_header (ActCsvReader *self, const char *line, gsize length,
                                 GError **error);

/* Takes @line, which is still to be read, as the start of a file that has no header, if the columns
 * are mapped by number, or if it is the @first line and of a known shape. Sets @error if that shape
 * is of no use. */
gboolean act_csv_reader_try_data (ActCsvReader *self, const char *line, gsize length,
                                  gboolean first, GError **error);

/* Returns: (transfer none) (nullable): the row that ends with @line; or %NULL if there is none,
 * with @error set if it is malformed */
const ActRow *act_csv_reader_read (ActCsvReader *self, const char *line, gsize length,
                                   GError **error);

/* Whether the last line ended inside quotes. */
gboolean act_csv_reader_is_open (const ActCsvReader *self);

/* Gives that row up, and says so in @error. */
void act_csv_reader_fail_open_row (ActCsvReader *self, GError **error);

G_END_DECLS
