/* The right to write a model file, which one holder has at a time, in this process or any other.
 * It is flock() on the file itself: readers never notice it, and it dies with its holder. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

/* The code in %G_FILE_ERROR which says that the file is somebody else's. */
#define ACT_LOCK_TAKEN G_FILE_ERROR_TXTBSY

typedef struct _ActLock ActLock;

/* Takes the file that @path leads to, which need not exist, without waiting.
 *
 * Returns: (transfer full) (nullable): the lock, unless the file is taken or cannot be written */
ActLock *act_lock_new (const char *path, GError **error);
void act_lock_free (ActLock *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActLock, act_lock_free)

/* Replaces the file by @text atomically and durably, and keeps its owner and permissions. A file
 * whose contents do not have the @expected act_file_digest() counts as taken. */
gboolean act_lock_replace (ActLock *self, const GString *text, const char *expected,
                           GError **error);

G_END_DECLS
