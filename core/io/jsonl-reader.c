/* Values are cut out as they are written and no tree is built. Going through doubles would cost an
 * epoch-sized time its nanoseconds and a 64-bit id its last digits. */
#include "core/io/jsonl-reader.h"
#include "core/base/error.h"
#include "core/io/event-types.h"
#include <json-glib/json-glib.h>
#include <string.h>

#define MAX_PATH 256
#define FIELDS_PREFIX "fields." /* a state event's named fields go by their own names */

struct _ActJsonlReader {
  ActRow row;
  guint n_before; /* columns in the row before */
  const char *at;
  const char *problem;
  gboolean other_event; /* the line is an event of ours that is no state */
  char path[MAX_PATH];
  char *free_text; /* where the next cell goes */
  char text[ACT_MAX_LINE + MAX_PATH];
  char names[ACT_MAX_COLUMNS][MAX_PATH];
};

ActJsonlReader *
act_jsonl_reader_new (void)
{
  return g_new0 (ActJsonlReader, 1);
}

static gboolean
fail (ActJsonlReader *self, const char *problem)
{
  self->problem = problem;
  return FALSE;
}

static char
peek (ActJsonlReader *self)
{
  while (g_ascii_isspace (*self->at))
    self->at++;
  return *self->at;
}

static gboolean
accept (ActJsonlReader *self, char c)
{
  gboolean found = peek (self) == c;
  self->at += found;
  return found;
}

/* Returns: (nullable): the end of the string in @out, which is never longer than its source */
static char *
unescape (const char *start, const char *end, char *out)
{
  g_autofree char *quoted = g_strndup (start, end - start);
  g_autoptr (JsonNode) node = json_from_string (quoted, NULL);
  const char *text = node ? json_node_get_string (node) : NULL;
  return text && strlen (text) < strlen (quoted) ? g_stpcpy (out, text) : NULL;
}

/* Copies the string at the cursor to `free_text`, and returns where it ends there. */
static char *
scan_string (ActJsonlReader *self)
{
  const char *start = self->at, *c = start + 1;
  char *out = self->free_text;
  gboolean escaped = FALSE;
  for (; *c && *c != '"'; c++) {
    *out++ = *c;
    if (*c == '\\' && c[1]) {
      escaped = TRUE;
      c++;
    }
  }
  if (*c && escaped)
    out = unescape (start, c + 1, self->free_text);
  if (!*c || !out) {
    fail (self, *c ? "a string has a bad escape" : "a string is never closed");
    return NULL;
  }
  self->at = c + 1;
  return out;
}

/* The same for a number or a literal. Null becomes an empty cell. */
static char *
scan_word (ActJsonlReader *self)
{
  char *out = self->free_text;
  while (g_ascii_isalnum (*self->at) || *self->at == '.' || *self->at == '-' || *self->at == '+')
    *out++ = *self->at++;
  if (out == self->free_text) {
    fail (self, "a value is missing");
    return NULL;
  }
  *out = '\0';
  return strcmp (self->free_text, "null") == 0 ? self->free_text : out;
}

static gboolean
scan_cell (ActJsonlReader *self)
{
  ActRow *row = &self->row;
  if (row->n == ACT_MAX_COLUMNS)
    return fail (self, "more than " G_STRINGIFY (ACT_MAX_COLUMNS) " values");
  char *end = peek (self) == '"' ? scan_string (self) : scan_word (self);
  if (!end)
    return FALSE;
  *end = '\0';

  const char *name =
      self->path + (g_str_has_prefix (self->path, FIELDS_PREFIX) ? strlen (FIELDS_PREFIX) : 0);
  if (strcmp (self->names[row->n], name) != 0) {
    g_strlcpy (self->names[row->n], name, MAX_PATH);
    self->n_before = 0;
  }
  if (strcmp (self->path, "type") == 0)
    self->other_event = act_event_type_from_name (self->free_text) > ACT_EVENT_STATE;
  row->names[row->n] = self->names[row->n];
  row->cells[row->n++] = self->free_text;
  self->free_text = end + 1;
  return !self->other_event;
}

/* Puts the name of an object's next member, or the @index of an array's, in `free_text`. */
static char *
scan_key (ActJsonlReader *self, gboolean in_object, guint index)
{
  if (!in_object && index < 10) {
    *self->free_text = (char) ('0' + index);
    return self->free_text + 1;
  }
  if (!in_object)
    return self->free_text + g_snprintf (self->free_text, MAX_PATH, "%u", index);
  if (peek (self) != '"') {
    fail (self, "a name in double quotes is missing");
    return NULL;
  }
  char *end = scan_string (self);
  return end && (accept (self, ':') || fail (self, "a colon is missing")) ? end : NULL;
}

/* Scans the object or array at the cursor, whose name is the first @length bytes of `path`. */
static gboolean
scan_container (ActJsonlReader *self, gsize length, guint depth)
{
  if (depth > ACT_MAX_NESTING)
    return fail (self, "nested more than " G_STRINGIFY (ACT_MAX_NESTING) " deep");
  gboolean is_object = *self->at++ == '{';
  if (length > 0)
    self->path[length++] = '.';

  for (guint index = 0; !accept (self, is_object ? '}' : ']'); index++) {
    if (index > 0 && !accept (self, ','))
      return fail (self, "a comma or a closing bracket is missing");
    const char *key_end = scan_key (self, is_object, index);
    if (!key_end)
      return FALSE;
    gsize key_length = key_end - self->free_text;
    if (length + key_length >= MAX_PATH)
      return fail (self, "a name is " G_STRINGIFY (MAX_PATH) " bytes or longer");
    memcpy (self->path + length, self->free_text, key_length);
    self->path[length + key_length] = '\0';

    gboolean nested = peek (self) == '{' || peek (self) == '[';
    if (!(nested ? scan_container (self, length + key_length, depth + 1) : scan_cell (self)))
      return FALSE;
  }
  return TRUE;
}

static gboolean
scan_line (ActJsonlReader *self)
{
  if (peek (self) != '{')
    return fail (self, "an object is missing");
  return scan_container (self, 0, 1) && (!peek (self) || fail (self, "text follows the object"));
}

const ActRow *
act_jsonl_reader_read (ActJsonlReader *self, const char *line, GError **error)
{
  self->at = line;
  self->free_text = self->text;
  self->other_event = FALSE;
  self->row.n = 0;
  if (!peek (self))
    return NULL;
  if (scan_line (self)) {
    self->row.renamed = self->row.n != self->n_before || self->row.n == 0;
    self->n_before = self->row.n;
    return &self->row;
  }
  if (!self->other_event)
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT,
                 "column %td: %s (JSON Lines has one whole object on each line)",
                 self->at - line + 1, self->problem);
  return NULL;
}
