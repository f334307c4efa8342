/* Rows from JSON objects. Members of nested objects and arrays become columns named by their path,
 * such as `position.0`. An object with a list such as `objects` gives a row for each item, beside
 * its own members. */
#pragma once
#include "core/io/row.h"
G_BEGIN_DECLS

#define ACT_MAX_NESTING 16

typedef struct _ActJsonRows ActJsonRows;

/* A @hasty reader leaves out covariances and velocities.
 *
 * Returns: (transfer full): a reader, to be released with g_free() */
ActJsonRows *act_json_rows_new (gboolean hasty);

/* Borrows @text for as long as act_json_rows_has_more().
 *
 * Returns: (transfer none) (nullable): its first row; or %NULL if there is none, with @error set if
 * it is malformed */
const ActRow *act_json_rows_read (ActJsonRows *self, const char *text, GError **error);

gboolean act_json_rows_has_more (const ActJsonRows *self);

/* The same for its next row. */
const ActRow *act_json_rows_read_more (ActJsonRows *self, GError **error);

G_END_DECLS
