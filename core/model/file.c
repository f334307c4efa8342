#include "core/model/file.h"
#include "core/base/error.h"
#include "core/base/json-parse.h"
#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

#define FORMAT "gst-activity model"
#define MAX_MEGABYTES 512

void
act_file_begin (ActJsonWriter *json)
{
  act_json_begin_object (json, NULL, ACT_JSON_SPREAD);
  act_json_put_string (json, "format", FORMAT);
  act_json_put_integer (json, "version", ACT_FILE_VERSION);
}

static gboolean
check_header (JsonObject *object, GError **error)
{
  ActJsonReader json = { 0 };
  const char *format = act_json_get_name (&json, object, "format");
  gint64 version = act_json_get_integer (&json, object, "version", 1, G_MAXINT);
  gboolean ours = !json.error && g_strcmp0 (format, FORMAT) == 0;
  g_clear_error (&json.error);

  if (!ours)
    g_set_error (error, ACT_ERROR, ACT_ERROR_MODEL, "it is not a " FORMAT);
  else if (version > ACT_FILE_VERSION)
    g_set_error (error, ACT_ERROR, ACT_ERROR_MODEL,
                 "it has format version %d, which is newer than this build's %d", (int) version,
                 ACT_FILE_VERSION);
  return ours && version <= ACT_FILE_VERSION;
}

JsonObject *
act_file_read (const char *path, GError **error)
{
  GStatBuf status;
  if (g_stat (path, &status) == 0
      && (!S_ISREG (status.st_mode) || status.st_size > (goffset) MAX_MEGABYTES << 20)) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_MODEL, "it is not a regular file of at most %d MB",
                 MAX_MEGABYTES);
    return NULL;
  }

  g_autofree char *text = NULL;
  gsize length;
  if (!g_file_get_contents (path, &text, &length, error))
    return NULL;

  g_autoptr (JsonObject) object = act_json_parse_object (text, length, error);
  if (!object)
    g_prefix_error (error, "it is damaged: ");
  return object && check_header (object, error) ? g_steal_pointer (&object) : NULL;
}

static char *
follow_links (const char *path)
{
  char *target = realpath (path, NULL);
  return target ? target : g_canonicalize_filename (path, NULL);
}

gboolean
act_file_is_same (const char *a, const char *b)
{
  g_autofree char *first = follow_links (a), *second = follow_links (b);
  return g_str_equal (first, second);
}

gboolean
act_file_check_writable (const char *path, GError **error)
{
  g_autofree char *target = follow_links (path);
  g_autofree char *trial = g_strconcat (target, ".XXXXXX", NULL);
  int fd = g_access (target, W_OK) == 0 || errno == ENOENT ? g_mkstemp (trial) : -1;
  if (fd < 0) {
    int cause = errno;
    g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (cause),
                 "cannot write the model file %s: %s", path, g_strerror (cause));
    return FALSE;
  }
  close (fd);
  g_unlink (trial);
  return TRUE;
}

gboolean
act_file_replace (const char *path, const GString *text, GError **error)
{
  g_autofree char *target = follow_links (path);
  GStatBuf status;
  int mode = g_stat (target, &status) == 0 ? (int) (status.st_mode & 0777) : 0666;
  if (g_file_set_contents_full (target, text->str, (gssize) text->len,
                                G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, mode,
                                error))
    return TRUE;
  g_prefix_error (error, "cannot save the model: ");
  return FALSE;
}
