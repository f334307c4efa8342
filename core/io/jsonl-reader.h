/* Rows from JSON Lines. Members of nested objects and arrays become columns named by their path,
 * such as `position.0`. Of our own events, only the states are rows. */
#pragma once
#include "core/io/row.h"
G_BEGIN_DECLS

#define ACT_MAX_NESTING 8

typedef struct _ActJsonlReader ActJsonlReader;

/* Returns: (transfer full): a reader, to be released with g_free() */
ActJsonlReader *act_jsonl_reader_new (void);

/* Returns: (transfer none) (nullable): the row in @line; or %NULL if there is none, with @error set
 * if it is malformed */
const ActRow *act_jsonl_reader_read (ActJsonlReader *self, const char *line, GError **error);

G_END_DECLS
