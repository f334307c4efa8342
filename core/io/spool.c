#include "core/io/spool.h"
#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>

#define IN_MEMORY (8 << 20) /* bytes */

struct _ActSpool {
  GByteArray *head;
  FILE *tail; /* or %NULL */
  guint64 size;
};

ActSpool *
act_spool_new (void)
{
  ActSpool *self = g_new0 (ActSpool, 1);
  self->head = g_byte_array_new ();
  return self;
}

void
act_spool_free (ActSpool *self)
{
  g_byte_array_unref (self->head);
  g_clear_pointer (&self->tail, fclose);
  g_free (self);
}

guint64
act_spool_get_size (const ActSpool *self)
{
  return self->size;
}

static gboolean
fail (GError **error)
{
  int cause = errno;
  g_set_error (
      error, G_FILE_ERROR, g_file_error_from_errno (cause),
      "cannot keep a temporary copy of the input in %s: %s; set TMPDIR to a folder with room",
      g_get_tmp_dir (), g_strerror (cause));
  return FALSE;
}

static gboolean
open_tail (ActSpool *self)
{
  g_autofree char *path = g_build_filename (g_get_tmp_dir (), "actparse-XXXXXX", NULL);
  int descriptor = g_mkstemp (path);

  if (descriptor < 0)
    return FALSE;
  g_unlink (path);
  self->tail = fdopen (descriptor, "w+b");
  return self->tail != NULL;
}

gboolean
act_spool_append (ActSpool *self, gconstpointer bytes, gsize n, GError **error)
{
  gsize kept = MIN (n, IN_MEMORY - self->head->len);

  g_byte_array_append (self->head, bytes, kept);
  self->size += n;
  return kept == n
         || ((self->tail || open_tail (self))
             && fwrite ((const char *) bytes + kept, n - kept, 1, self->tail) == 1)
         || fail (error);
}

gboolean
act_spool_read (ActSpool *self, guint64 offset, gpointer out, gsize n, GError **error)
{
  gsize kept = offset < self->head->len ? MIN (n, self->head->len - offset) : 0;

  if (kept > 0)
    memcpy (out, self->head->data + offset, kept);
  return kept == n
         || (fseeko (self->tail, (off_t) (offset + kept - IN_MEMORY), SEEK_SET) == 0
             && fread ((char *) out + kept, n - kept, 1, self->tail) == 1)
         || fail (error);
}
