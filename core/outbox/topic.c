#include "core/outbox/topic.h"
#include "core/base/error.h"
#include <json-glib/json-glib.h>
#include <string.h>

#define NO_NAME "_"
#define EMPTY_NAME "%"

/* A longer level keeps its start, and ends in 128 bits of a hash of the whole. */
#define MAX_LEVEL 128
#define HASH_DIGITS 32

/* A flood of new names must not grow the table of topics without end. */
#define MAX_KNOWN 4096
#define MAX_KEY 1024

struct _ActTopic {
  char *pattern;
  gboolean fixed;
  GString *key;
  GHashTable *known; /* the JSON of a type and a source, to their topic */
};

/* Returns: (nullable): what is wrong with @topic, once its fields have been filled in */
static const char *
find_fault (const char *topic, const ActTopicSyntax *syntax)
{
  if (strlen (topic) > ACT_MAX_TOPIC)
    return "it is longer than " G_STRINGIFY (ACT_MAX_TOPIC) " bytes";
  if (!g_utf8_validate (topic, -1, NULL))
    return "it is not UTF-8";
  if (strpbrk (topic, "{}"))
    return "only topic may have braces, in one {type} and one {source}";
  if (*topic == '$')
    return "those that begin with $ are the broker's own";

  gunichar before = syntax->separator;
  for (const char *c = topic;; c = g_utf8_next_char (c)) {
    gunichar letter = *c ? g_utf8_get_char (c) : syntax->separator;
    if (letter == before && letter == syntax->separator)
      return "it has an empty level";
    if (!*c)
      return NULL;
    if (!g_unichar_isprint (letter) || strchr (syntax->forbidden, *c))
      return "it has a wildcard, or another character that the broker reserves";
    before = letter;
  }
}

static char *
fill (const char *pattern, const char *type, const char *source)
{
  GString *topic = g_string_new (pattern);
  g_string_replace (topic, "{type}", type, 1);
  g_string_replace (topic, "{source}", source, 1);
  return g_string_free (topic, FALSE);
}

/* With both fields in one level, "a-b" and "c" could not be told from "a" and "b-c". */
static gboolean
shares_a_level (const char *pattern, guchar separator)
{
  const char *first = strchr (pattern, '{'), *last = strrchr (pattern, '{');
  return first != last && !memchr (first, separator, last - first);
}

gboolean
act_topic_check (const char *property, const char *topic, gboolean pattern,
                 const ActTopicSyntax *syntax, GError **error)
{
  g_autofree char *filled = pattern ? fill (topic, NO_NAME, NO_NAME) : g_strdup (topic);
  const char *fault = find_fault (filled, syntax);
  if (!fault && shares_a_level (topic, syntax->separator))
    fault = "{type} and {source} must be in different levels";
  if (fault)
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING, "%s cannot be published under: %s", property,
                 fault);
  return !fault;
}

ActTopic *
act_topic_new (const char *pattern)
{
  ActTopic *self = g_new (ActTopic, 1);
  *self = (ActTopic){ g_strdup (pattern), !strchr (pattern, '{'), g_string_new (NULL),
                      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free) };
  return self;
}

void
act_topic_free (ActTopic *self)
{
  g_free (self->pattern);
  g_string_free (self->key, TRUE);
  g_hash_table_unref (self->known);
  g_free (self);
}

/* Appends the first character of @name. Returns: the rest */
static const char *
append_character (GString *level, const char *name)
{
  gunichar letter = g_utf8_get_char_validated (name, -1);
  if (!g_unichar_validate (letter) || !(g_unichar_isalnum (letter) || strchr ("-_", *name))) {
    g_string_append_printf (level, "%%%02X", (guchar) *name);
    return name + 1;
  }
  g_string_append_unichar (level, letter);
  return g_utf8_next_char (name);
}

char *
act_topic_escape (const char *name)
{
  if (!name || !*name)
    return g_strdup (name ? EMPTY_NAME : NO_NAME);
  if (g_str_equal (name, NO_NAME))
    return g_strdup_printf ("%%%02X", *name);

  GString *level = g_string_new (NULL);
  gsize start = 0;
  for (const char *rest = name; *rest && level->len <= MAX_LEVEL;) {
    start = level->len < MAX_LEVEL - HASH_DIGITS ? level->len : start;
    rest = append_character (level, rest);
  }
  if (level->len > MAX_LEVEL) {
    g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, name, -1);
    g_string_append_printf (g_string_truncate (level, start), "~%.*s", HASH_DIGITS, hash);
  }
  return g_string_free (level, FALSE);
}

static char *
escape_value (ActTextSpan value)
{
  g_autofree char *json = value.length > 0 ? g_strndup (value.at, value.length) : NULL;
  g_autoptr (JsonNode) node = json && *json == '"' ? json_from_string (json, NULL) : NULL;
  return act_topic_escape (node ? json_node_get_string (node) : json);
}

static ActHeading
get_heading (const ActMessage *message, ActTextKind kind)
{
  const char *type = kind == ACT_TEXT_CSV ? "csv" : "text";
  return kind == ACT_TEXT_JSON ? act_message_get_heading (message)
                               : (ActHeading){ .type = { type, strlen (type) } };
}

const char *
act_topic_get (ActTopic *self, const ActMessage *message, ActTextKind kind)
{
  if (self->fixed)
    return self->pattern;
  ActHeading heading = get_heading (message, kind);
  gboolean had_long_key = self->key->len > MAX_KEY;
  g_string_append_len (g_string_truncate (self->key, 0), heading.type.at, heading.type.length);
  g_string_append_c (self->key, '\n');
  g_string_append_len (self->key, heading.source.at, heading.source.length);
  char *topic = g_hash_table_lookup (self->known, self->key->str);
  if (topic)
    return topic;

  if (had_long_key || g_hash_table_size (self->known) == MAX_KNOWN)
    g_hash_table_remove_all (self->known);
  g_autofree char *type = escape_value (heading.type), *source = escape_value (heading.source);
  topic = fill (self->pattern, type, source);
  g_hash_table_insert (self->known, g_strdup (self->key->str), topic);
  return topic;
}
