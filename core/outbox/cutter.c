#include "core/outbox/cutter.h"
#include <string.h>

static const char *
find_row_end (ActCutter *self, const char *text, const char *end)
{
  for (const char *c = text; c < end; c++) {
    self->quoted ^= *c == '"';
    if (*c == '\n' && !self->quoted)
      return c;
  }
  return NULL;
}

static ActMessage *
make_line (const char *text, gsize length)
{
  length -= length > 0 && text[length - 1] == '\r';
  return length > 0 ? act_message_new (ACT_MESSAGE_LINE, text, MIN (length, ACT_MAX_MESSAGE + 1))
                    : NULL;
}

static void
keep (ActCutter *self, const char *text, gsize length)
{
  gsize room = ACT_MAX_MESSAGE + strlen ("\r\n") - self->rest->len;
  g_string_append_len (self->rest, text, MIN (length, room));
}

ActMessage *
act_cutter_finish (ActCutter *self)
{
  ActMessage *line = make_line (self->rest->str, self->rest->len);
  g_string_truncate (self->rest, 0);
  self->quoted = FALSE;
  return line;
}

static ActMessage *
complete_line (ActCutter *self, const char *text, gsize length)
{
  if (self->rest->len == 0)
    return make_line (text, length);
  keep (self, text, length);
  return act_cutter_finish (self);
}

ActMessage *
act_cutter_cut (ActCutter *self, ActTextKind kind, const char *text, gsize length)
{
  ActMessage *first = NULL, **next = &first;
  for (const char *end = text + length, *stop; text < end; text = stop + 1) {
    stop = kind == ACT_TEXT_CSV ? find_row_end (self, text, end) : memchr (text, '\n', end - text);
    if (!stop) {
      keep (self, text, end - text);
      break;
    }
    if ((*next = complete_line (self, text, stop - text)))
      next = &(*next)->next;
  }
  return first;
}
