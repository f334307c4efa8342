#include "core/io/lines.h"
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Moves bytes to `text` up to the end of a line. Returns whether it was reached. */
static gboolean
gather (ActLines *self)
{
  if (self->after_cr && *self->at == '\n')
    self->at++;
  const char *stop = self->at;
  while (stop < self->end && *stop != '\n' && *stop != '\r')
    stop++;

  gsize n = MIN ((gsize) (stop - self->at), ACT_MAX_LINE + 1 - self->length);
  memcpy (self->text + self->length, self->at, n);
  self->length += n;
  gboolean reached = stop < self->end;
  self->after_cr = reached && *stop == '\r';
  self->at = stop + reached;
  return reached;
}

static const char *
deliver (ActLines *self, gboolean complete, gsize *length)
{
  self->text[self->length] = '\0';
  gboolean marked = self->length <= ACT_MAX_LINE && g_str_has_prefix (self->text, BYTE_ORDER_MARK);
  gsize skip = marked ? strlen (BYTE_ORDER_MARK) : 0;
  *length = self->length - skip;
  if (complete)
    self->length = 0;
  self->number++;
  return self->text + skip;
}

const char *
act_lines_next (ActLines *self, gsize *length)
{
  while (self->at != self->end) {
    gboolean dropping = self->length > ACT_MAX_LINE;
    gboolean complete = gather (self);
    if (!dropping && (complete || self->length > ACT_MAX_LINE))
      return deliver (self, complete, length);
    if (complete)
      self->length = 0;
  }
  if (self->ended && self->length > 0 && self->length <= ACT_MAX_LINE)
    return deliver (self, TRUE, length);
  return NULL;
}
