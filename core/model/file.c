#include "core/model/file.h"
#include "core/base/error.h"
#include "core/base/json-parse.h"
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FORMAT "gst-activity model"
#define MAX_MEGABYTES 512

/* It guards against accidents, not forgery, so the quickest will do. */
#define DIGEST G_CHECKSUM_MD5

/* As many as Linux follows. */
#define MAX_LINKS 40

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

/* Puts quotes for the brackets of the arrays that make up most of a model. Others are left alone,
 * as a learner may read its own with json-glib. */
static void
pack_numbers (char *text)
{
  static const char *const keys[] = { "\"steps\"",        "\"traces\"", "\"rows\"",
                                      "\"sites\"",        "\"gates\"",  "\"components\"",
                                      "\"probabilities\"" };
  for (guint k = 0; k < G_N_ELEMENTS (keys); k++)
    for (char *at = text; (at = strstr (at, keys[k]));) {
      at += strlen (keys[k]);
      at += strspn (at, ": ");
      gsize n = *at == '[' ? strspn (at + 1, ACT_JSON_PACKED) : 0;
      if (n > 0 && at[n + 1] == ']')
        at[0] = at[n + 1] = '"';
    }
}

JsonObject *
act_file_read (const char *path, char **digest, GError **error)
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

  *digest = act_file_digest (text, length);
  pack_numbers (text);
  g_autoptr (JsonObject) object = act_json_parse_object (text, length, error);
  if (!object)
    g_prefix_error (error, "it is damaged: ");
  return object && check_header (object, error) ? g_steal_pointer (&object) : NULL;
}

char *
act_file_digest (const char *text, gsize length)
{
  return g_compute_checksum_for_data (DIGEST, (const guchar *) text, length);
}

char *
act_file_digest_descriptor (int fd)
{
  g_autoptr (GChecksum) sum = g_checksum_new (DIGEST);
  guchar block[1 << 15];
  gssize n;
  for (off_t done = 0; (n = pread (fd, block, sizeof block, done)) > 0; done += n)
    g_checksum_update (sum, block, n);
  return g_strdup (g_checksum_get_string (sum));
}

/* realpath() alone gives up on a link to a file that is yet to be made. */
char *
act_file_follow_links (const char *path)
{
  char *name = g_strdup (path);
  for (guint i = 0; i < MAX_LINKS; i++) {
    g_autofree char *folder = g_path_get_dirname (name), *base = g_path_get_basename (name);
    g_autofree char *real = realpath (folder, NULL), *link = g_file_read_link (name, NULL);
    if (!real)
      break;
    g_free (name);
    name = link && g_path_is_absolute (link) ? g_strdup (link)
                                             : g_build_filename (real, link ? link : base, NULL);
    if (!link)
      break;
  }
  return name;
}

gboolean
act_file_is_same (const char *a, const char *b)
{
  g_autofree char *first = act_file_follow_links (a), *second = act_file_follow_links (b);
  return g_str_equal (first, second);
}
