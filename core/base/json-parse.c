#include "core/base/json-parse.h"
#include "core/base/error.h"

/* json-glib recurses without a limit, so depth is checked before it sees the text. */
static gboolean
is_too_deep (const char *text, gsize length)
{
  guint depth = 0;
  char quote = 0;
  for (gsize i = 0; i < length && depth <= ACT_JSON_MAX_DEPTH; i++) {
    char c = text[i];
    if (quote && c == '\\')
      i++;
    else if (quote)
      quote = c == quote ? 0 : quote;
    else if (c == '"' || c == '\'')
      quote = c;
    else if (c == '[' || c == '{')
      depth++;
    else if ((c == ']' || c == '}') && depth > 0)
      depth--;
  }
  return depth > ACT_JSON_MAX_DEPTH;
}

JsonObject *
act_json_parse_object (const char *text, gsize length, GError **error)
{
  if (is_too_deep (text, length)) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT, "JSON is nested more than %d deep",
                 ACT_JSON_MAX_DEPTH);
    return NULL;
  }

  g_autoptr (JsonParser) parser = json_parser_new ();
  if (!json_parser_load_from_data (parser, text, (gssize) length, error))
    return NULL;
  JsonNode *root = json_parser_get_root (parser);
  if (!root || !JSON_NODE_HOLDS_OBJECT (root)) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT, "a JSON object was expected");
    return NULL;
  }
  return json_node_dup_object (root);
}
