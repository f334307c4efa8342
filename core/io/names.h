/* The id, class, route and source of a row. */
#pragma once
#include "core/io/entry.h"
#include "core/io/sighting.h"
G_BEGIN_DECLS

/* The most classes, routes and sources in a stream. They are interned, and so never freed. */
#define ACT_MAX_NAMES 10000

/* Returns: (transfer full): an empty table for act_names_read() */
GHashTable *act_names_new (void);

/* Sets @name to the interned normal form of the cell of @role, or to %NULL if that is empty. It
 * comes with the name of the row before, or %NULL. */
gboolean act_names_read (GHashTable *names, const ActEntry *entry, ActRole role, const char **name,
                         GError **error);

/* Sets the id of @sighting, which is @otherwise if there is no such column. A placeholder is none.
 */
gboolean act_names_read_id (const ActEntry *entry, const char *otherwise, ActRawSighting *sighting,
                            GError **error);

G_END_DECLS
