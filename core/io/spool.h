/* Bytes kept for later: the first few megabytes in memory, and the rest in a temporary file that
 * has no name, and so is gone however the process ends. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

typedef struct _ActSpool ActSpool;

ActSpool *act_spool_new (void);
void act_spool_free (ActSpool *self);

gboolean act_spool_append (ActSpool *self, gconstpointer bytes, gsize n, GError **error);
guint64 act_spool_get_size (const ActSpool *self);

/* Copies @n bytes, all of which must have been appended, from @offset to @out. */
gboolean act_spool_read (ActSpool *self, guint64 offset, gpointer out, gsize n, GError **error);

G_END_DECLS
