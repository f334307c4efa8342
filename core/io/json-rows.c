/* Values are cut out as they are written and no tree is built. Going through doubles would cost an
 * epoch-sized time its nanoseconds and a 64-bit id its last digits. */
#include "core/io/json-rows.h"
#include "core/base/error.h"
#include "core/io/event-types.h"
#include <json-glib/json-glib.h>
#include <string.h>

#define MAX_PATH 256
#define FIELDS_PREFIX "fields." /* a state event's named fields go by their own names */

/* The longest array of any use is a flat covariance; of an embedding, the rest is passed over. */
#define MAX_ITEMS 36

/* Members that list the objects of a frame. */
static const char *const LISTS[] = { "objects", "detections", "tracks", NULL };

/* Members of Frigate and DL Streamer that are large and not needed. */
static const char *const BULK[] = { "before", "after.path_data", "tensors", NULL };

/* Most of a state event. */
static const char *const DETAILS[] = { "cov", "velocity", NULL };

/* DeepStream's minimal message packs these in a string for each object, separated by bars. */
static const char *const PACKED[] = { "track_id", "left", "top", "right", "bottom", "class" };

struct _ActJsonRows {
  ActRow row;
  guint n_before; /* columns in the row before, or 0 if a name has changed */
  const char *start, *at;
  const char *problem;
  gboolean foreign; /* it is an event of ours that says nothing to a parser */
  gboolean hasty;

  const char *list; /* its next item, or %NULL */
  guint n_shared;   /* the cells that all items have */
  char *item_text;

  char path[MAX_PATH];
  char *free_text; /* where the next cell goes */
  char text[ACT_MAX_LINE + MAX_PATH];
  char names[ACT_MAX_COLUMNS][MAX_PATH];
};

ActJsonRows *
act_json_rows_new (gboolean hasty)
{
  ActJsonRows *self = g_new0 (ActJsonRows, 1);
  self->hasty = hasty;
  return self;
}

static gboolean
fail (ActJsonRows *self, const char *problem)
{
  self->problem = problem;
  return FALSE;
}

static inline char
peek (ActJsonRows *self)
{
  while (*self->at && (guchar) *self->at <= ' ')
    self->at++;
  return *self->at;
}

static inline gboolean
accept (ActJsonRows *self, char c)
{
  gboolean found = peek (self) == c;
  self->at += found;
  return found;
}

/* On short text that has just been written byte by byte, strcmp() stalls. */
static inline gboolean
is_word (const char *text, const char *word)
{
  while (*text && *text == *word)
    text++, word++;
  return *text == *word;
}

static inline gboolean
is_among (const char *text, const char *const *words)
{
  while (*words && !is_word (text, *words))
    words++;
  return *words != NULL;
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
scan_string (ActJsonRows *self)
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
scan_word (ActJsonRows *self)
{
  const char *c = self->at;
  char *start = self->free_text, *out = start;
  while (*c > ',' ? *c != ']' && *c != '}' && *c != ':' : *c == '+')
    *out++ = *c++;
  self->at = c;
  if (out == start) {
    fail (self, "a value is missing");
    return NULL;
  }
  *out = '\0';
  return is_word (start, "null") ? start : out;
}

static void
set_name (ActJsonRows *self, guint column, const char *name)
{
  if (!is_word (self->names[column], name)) {
    g_strlcpy (self->names[column], name, MAX_PATH);
    self->n_before = 0;
  }
  self->row.names[column] = self->names[column];
}

static gboolean
add_cell (ActJsonRows *self, const char *name, const char *text)
{
  if (self->row.n == ACT_MAX_COLUMNS)
    return fail (self, "more than " G_STRINGIFY (ACT_MAX_COLUMNS) " values");
  set_name (self, self->row.n, name);
  self->row.cells[self->row.n++] = text;
  return TRUE;
}

/* Of our own events, a `source` event is of interest only for some values of `change`. */
static void
note_type (ActJsonRows *self, const char *value)
{
  if (is_word (self->path, "type")) {
    ActEventType type = act_event_type_from_name (value);
    self->row.own = type != 0;
    self->row.kind = type > ACT_EVENT_STATE ? ACT_ROW_TICK : ACT_ROW_OBJECT;
    self->foreign = type > ACT_EVENT_STATE && type != ACT_EVENT_TICK && type != ACT_EVENT_SOURCE;
  } else if (self->row.kind == ACT_ROW_TICK && is_word (self->path, "change")) {
    self->row.kind =
        is_word (value, "lost") || is_word (value, "gap") ? ACT_ROW_LOST : ACT_ROW_RESET;
    self->foreign = self->row.kind == ACT_ROW_RESET && !is_word (value, "clock-reset");
  }
}

static gboolean
scan_cell (ActJsonRows *self)
{
  char *text = self->free_text, *end = peek (self) == '"' ? scan_string (self) : scan_word (self);
  if (!end)
    return FALSE;
  self->free_text = end + 1;
  while (end > text && end[-1] == ' ')
    end--;
  *end = '\0';
  while (*text == ' ')
    text++;
  if (!self->item_text)
    note_type (self, text);

  gboolean field = *self->path == *FIELDS_PREFIX
                   && memcmp (self->path, FIELDS_PREFIX, strlen (FIELDS_PREFIX)) == 0;
  return !self->foreign && add_cell (self, self->path + (field ? strlen (FIELDS_PREFIX) : 0), text);
}

/* Puts the name of an object's next member, or the @index of an array's, in `free_text`. */
static char *
scan_key (ActJsonRows *self, gboolean in_object, guint index)
{
  if (!in_object) {
    char *out = self->free_text;
    if (index >= 10)
      *out++ = (char) ('0' + index / 10 % 10);
    *out++ = (char) ('0' + index % 10);
    return out;
  }
  if (peek (self) != '"') {
    fail (self, "a name in double quotes is missing");
    return NULL;
  }
  char *end = scan_string (self);
  return end && (accept (self, ':') || fail (self, "a colon is missing")) ? end : NULL;
}

static gboolean scan_container (ActJsonRows *self, gsize length, guint depth);

static gboolean
fail_deep (ActJsonRows *self)
{
  return fail (self, "nested more than " G_STRINGIFY (ACT_MAX_NESTING) " deep");
}

/* Moves past the object or array at the cursor, minding only its brackets and strings. */
static gboolean
pass_container (ActJsonRows *self, guint depth)
{
  for (guint open = 0; *(self->at += strcspn (self->at, "[]{}\""));) {
    char c = *self->at;
    if (c == '"' && !scan_string (self))
      return FALSE;
    self->at += c != '"';
    open += (c == '[' || c == '{') - (c == ']' || c == '}');
    if (open == 0)
      return TRUE;
    if (depth + open > ACT_MAX_NESTING)
      return fail_deep (self);
  }
  return fail (self, "a closing bracket is missing");
}

/* Scans the value at the cursor, whose name is the @length bytes of `path`. */
static gboolean
scan_value (ActJsonRows *self, gsize length, guint depth, gboolean wanted)
{
  char first = peek (self);

  if (first != '{' && first != '[')
    return wanted ? scan_cell (self)
                  : (first == '"' ? scan_string (self) : scan_word (self)) != NULL;
  if (depth == 1 && first == '[' && is_among (self->path, LISTS))
    self->list = self->at + 1;
  else if (wanted && !is_among (self->path, BULK)
           && !(self->hasty && is_among (self->path, DETAILS)))
    return scan_container (self, length, depth + 1);
  return pass_container (self, depth);
}

/* Scans the object or array at the cursor. A comma after its last item does no harm. */
static gboolean
scan_container (ActJsonRows *self, gsize length, guint depth)
{
  if (depth > ACT_MAX_NESTING)
    return fail_deep (self);
  gboolean is_object = *self->at++ == '{';
  char close = is_object ? '}' : ']';
  if (length > 0)
    self->path[length++] = '.';

  for (guint index = 0; !accept (self, close); index++) {
    const char *key_end = scan_key (self, is_object, index);
    if (!key_end)
      return FALSE;
    gsize key_length = key_end - self->free_text;
    if (length + key_length >= MAX_PATH)
      return fail (self, "a name is " G_STRINGIFY (MAX_PATH) " bytes or longer");
    for (gsize i = 0; i < key_length; i++)
      self->path[length + i] = self->free_text[i];
    self->path[length + key_length] = '\0';
    if (!scan_value (self, length + key_length, depth, is_object || index < MAX_ITEMS))
      return FALSE;
    if (!accept (self, ',') && *self->at != close)
      return fail (self, "a comma or a closing bracket is missing");
  }
  return TRUE;
}

static gboolean
scan_packed (ActJsonRows *self)
{
  char *cell = self->free_text, *end = scan_string (self);

  if (!end)
    return FALSE;
  *end = '\0';
  for (guint i = 0; i < G_N_ELEMENTS (PACKED) && cell < end; i++) {
    gsize length = strcspn (cell, "|");
    cell[length] = '\0';
    if (!add_cell (self, PACKED[i], cell))
      return FALSE;
    cell += length + 1;
  }
  return TRUE;
}

static gboolean
scan_item (ActJsonRows *self)
{
  self->at = self->list;
  self->list = NULL;
  self->row.n = self->n_shared;
  self->free_text = self->item_text;
  if (peek (self) == ']') {
    self->row.kind = ACT_ROW_TICK;
    return TRUE;
  }
  if (*self->at != '"' && *self->at != '{')
    return fail (self, "an object is missing");
  if (!(*self->at == '"' ? scan_packed (self) : scan_container (self, 0, 2)))
    return FALSE;
  if (accept (self, ',') && peek (self) != ']')
    self->list = self->at;
  return TRUE;
}

/* The `id` beside a list is the frame's. */
static gboolean
begin_list (ActJsonRows *self)
{
  self->n_shared = self->row.n;
  self->item_text = self->free_text;
  for (guint i = 0; i < self->n_shared; i++)
    if (is_word (self->row.names[i], "id"))
      self->row.names[i] = "frame";
  return scan_item (self);
}

static const ActRow *
conclude (ActJsonRows *self, gboolean scanned, GError **error)
{
  if (scanned) {
    self->row.renamed = self->row.n != self->n_before || self->row.n == 0;
    self->n_before = self->row.n;
    return &self->row;
  }
  self->list = NULL;
  if (!self->foreign)
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT, "column %td: %s", self->at - self->start + 1,
                 self->problem);
  return NULL;
}

const ActRow *
act_json_rows_read (ActJsonRows *self, const char *text, GError **error)
{
  self->start = self->at = text;
  self->free_text = self->text;
  self->list = self->item_text = NULL;
  self->foreign = self->row.own = FALSE;
  self->row.kind = ACT_ROW_OBJECT;
  self->row.n = 0;
  if (*text != '{')
    return text[strspn (text, " \t[],")]
               ? conclude (self, fail (self, "an object is missing"), error)
               : NULL;
  return conclude (self, scan_container (self, 0, 1) && (!self->list || begin_list (self)), error);
}

gboolean
act_json_rows_has_more (const ActJsonRows *self)
{
  return self->list != NULL;
}

const ActRow *
act_json_rows_read_more (ActJsonRows *self, GError **error)
{
  return conclude (self, scan_item (self), error);
}
