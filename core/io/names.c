#include "core/io/names.h"

#define DEEPSTREAM_NO_ID "18446744073709551615"

GHashTable *
act_names_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

static const char *
check_text (const char *text)
{
  if (strlen (text) > ACT_MAX_TEXT)
    return "is longer than " G_STRINGIFY (ACT_MAX_TEXT) " bytes";
  return g_utf8_validate (text, -1, NULL) ? NULL : "is not UTF-8; save the file as UTF-8";
}

gboolean
act_names_read (GHashTable *names, const ActEntry *entry, ActRole role, const char **name,
                GError **error)
{
  const char *text = act_entry_get (entry, role);
  if (*name && strcmp (*name, text) == 0)
    return TRUE;
  *name = *text ? g_hash_table_lookup (names, text) : NULL;
  if (*name || act_cell_is_missing (text))
    return TRUE;
  gboolean full = g_hash_table_size (names) == ACT_MAX_NAMES;
  if (!act_entry_check (
          entry, role,
          full ? "is past the limit of " G_STRINGIFY (ACT_MAX_NAMES) " classes, routes and sources"
               : check_text (text),
          error))
    return FALSE;
  g_autofree char *normal = g_utf8_normalize (text, -1, G_NORMALIZE_NFC);
  *name = g_intern_string (normal);
  g_hash_table_insert (names, g_strdup (text), (gpointer) *name);
  return TRUE;
}

/* Tables that hold ids as floating point write 12 as 12.0, and NumPy as 1.200000e+01.
 *
 * Returns: whether @text is such a number, which is then written plainly to @id */
static gboolean
respell_whole (const char *text, char *id)
{
  const char *digits = text + (*text == '-'), *mark = digits + strspn (digits, "0123456789");
  double value;

  if (mark == digits || (*mark != '.' && *mark != ','))
    return FALSE;
  gsize zeros = strspn (mark + 1, "0");
  if (zeros > 0 && !mark[1 + zeros] && (zeros != 3 || *mark == '.')) {
    g_strlcpy (id, text, mark - text + 1);
    return TRUE;
  }
  if ((!strstr (mark, "e+") && !strstr (mark, "E+"))
      || act_cell_read_number (text, &(ActNotation){ 0 }, &value) || ABS (value) > G_MAXINT
      || value != (int) value)
    return FALSE;
  g_snprintf (id, ACT_MAX_TEXT, "%d", (int) value);
  return TRUE;
}

gboolean
act_names_read_id (const ActEntry *entry, const char *otherwise, ActRawSighting *sighting,
                   GError **error)
{
  const char *text = act_columns_has (&entry->columns, ACT_ROLE_ID)
                         ? act_entry_get (entry, ACT_ROLE_ID)
                         : otherwise;
  char *id = sighting->id;
  guint length = 0;

  for (; length < ACT_MAX_TEXT && g_ascii_isdigit (text[length]); length++)
    id[length] = text[length];
  if (text[length]) {
    if (!act_entry_check (entry, ACT_ROLE_ID, check_text (text), error))
      return FALSE;
    if (!respell_whole (text, id))
      g_stpcpy (id, text);
    length = act_cell_is_missing (id) || g_str_equal (id, "-1") ? 0 : strlen (id);
  }
  if (length == strlen (DEEPSTREAM_NO_ID) && memcmp (id, DEEPSTREAM_NO_ID, length) == 0)
    length = 0;
  id[length] = '\0';
  sighting->id_length = length;
  sighting->observation.id = length > 0 ? id : NULL;
  return TRUE;
}
