/* Turns bytes into rows, once it has found out how they are packed and in which format. */
#pragma once
#include "core/io/columns.h"
#include "core/io/glance.h"
#include "core/io/settings.h"
G_BEGIN_DECLS

typedef struct _ActReader ActReader;

/* @map must outlive the reader. */
ActReader *act_reader_new (ActInputFormat format, const ActColumnMap *map);
void act_reader_free (ActReader *self);

/* Before any bytes: says that covariances and velocities are not needed. */
void act_reader_hasten (ActReader *self);

/* Lends the next @n bytes, cut anywhere, until act_reader_next() has used them up. */
void act_reader_feed (ActReader *self, const char *bytes, gsize n);

/* Says that no more will be fed. */
void act_reader_finish (ActReader *self);

/* Drops the bytes that have not made a row yet. */
void act_reader_discard (ActReader *self);

/* A @lenient reader lets no row spoil the next.
 *
 * Returns: (transfer none) (nullable): the next row; or %NULL, with @error set unless the bytes
 * are used up */
const ActRow *act_reader_next (ActReader *self, gboolean lenient, GError **error);

/* Returns no more rows, but only checks with @glance that none is earlier than the one before. The
 * reader is done as soon as it is in doubt. */
void act_reader_glance (ActReader *self, const ActGlance *glance);
gboolean act_reader_is_in_doubt (const ActReader *self);

/* Whether the input has ended, or had an error after which nothing can be read. */
gboolean act_reader_is_done (const ActReader *self);

/* Whether the last row, if it cannot be used, is better taken for a comment or a row of totals. */
gboolean act_reader_is_remark (const ActReader *self);

/* Returns: the line where the last row or error began, from 1 */
guint64 act_reader_get_line (const ActReader *self);

/* Returns: how many lines have been begun */
guint64 act_reader_count_lines (const ActReader *self);

G_END_DECLS
