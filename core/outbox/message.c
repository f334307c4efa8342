#include "core/outbox/message.h"
#include <string.h>

#define BLANKS " \t"

ActMessage *
act_message_new (ActMessageKind kind, const char *text, gsize length)
{
  ActMessage *self = g_malloc (sizeof *self + length + 1);
  *self = (ActMessage){ .kind = kind, .length = length };
  memcpy (self->text, text, length);
  self->text[length] = '\0';
  return self;
}

/* Returns: what follows the string that opens at @c */
static const char *
skip_string (const char *c)
{
  for (c++; *c && *c != '"'; c++)
    c += *c == '\\' && c[1];
  return c + (*c == '"');
}

static ActTextSpan *
find_span (ActHeading *heading, const char *key)
{
  return g_str_has_prefix (key, "\"type\"")     ? &heading->type
         : g_str_has_prefix (key, "\"t\"")      ? &heading->t
         : g_str_has_prefix (key, "\"source\"") ? &heading->source
                                                : NULL;
}

/* Notes the value after the string at @key, if that is a key of the heading.
 *
 * Returns: what follows the string */
static const char *
read_member (ActHeading *heading, const char *key)
{
  const char *end = skip_string (key);
  ActTextSpan *span = find_span (heading, key);
  const char *colon = span ? end + strspn (end, BLANKS) : "";
  if (*colon != ':')
    return end;
  span->at = colon + 1 + strspn (colon + 1, BLANKS);
  span->length = *span->at == '"' ? skip_string (span->at) - span->at
                                  : (gssize) strspn (span->at, "+-.0123456789eE");
  return end;
}

ActHeading
act_message_get_heading (const ActMessage *self)
{
  ActHeading heading = { 0 };
  int depth = 0;
  for (const char *c = self->text; *c && !(heading.type.at && heading.t.at && heading.source.at);) {
    if (*c == '"') {
      c = depth == 1 ? read_member (&heading, c) : skip_string (c);
    } else {
      depth += (*c == '{') - (*c == '}');
      c += 1 + strcspn (c + 1, "\"{}");
    }
  }
  return heading;
}
