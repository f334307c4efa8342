#include "core/io/lines.h"
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* What may stand before an object, in a file of lines or in an array. */
#define OBJECT_PREFIX " \t[]," BYTE_ORDER_MARK

/* Looking no further ahead keeps the search for a kind of line end that a file lacks short. */
#define LOOK_AHEAD 256

#define BLOCK 16 /* bytes in a vector */

/* Moves the bytes before @stop to `text`, as far as there is room. */
static void
keep (ActLines *self, const char *stop)
{
  gsize n = MIN ((gsize) (stop - self->in.at), ACT_MAX_LINE + 1 - self->length);

  memcpy (self->text + self->length, self->in.at, n);
  self->length += n;
  if (stop > self->in.at)
    self->last = stop[-1];
  self->in.at = stop;
}

/* This and the two below move bytes to `text`, and return whether the piece is complete. */
static gboolean
gather_line (ActLines *self)
{
  const char *at = self->in.at, *limit = at + MIN (LOOK_AHEAD, self->in.end - at);
  const char *feed = memchr (at, '\n', limit - at), *stop = feed ? feed : limit;
  const char *carriage = memchr (at, '\r', stop - at);

  keep (self, carriage ? carriage : stop);
  if (!feed && !carriage)
    return FALSE;
  self->last = *self->in.at++;
  self->breaks++;
  return TRUE;
}

static gboolean
gather_tag (ActLines *self)
{
  const char *close = memchr (self->in.at, '>', self->in.end - self->in.at);
  const char *stop = close ? close + 1 : self->in.end;

  for (const char *c = self->in.at; c < stop; c++)
    self->breaks += *c == '\n';
  keep (self, stop);
  return close != NULL;
}

/* Returns: whether the object ends with @c */
static gboolean
follow_object (ActLines *self, char c, char before)
{
  self->breaks += c == '\r' || (c == '\n' && before != '\r');
  self->escaped = c == '\\' && !self->escaped;
  if (!self->quoted)
    self->depth += (c == '{') - (c == '}');
  return self->depth == 0;
}

static inline gboolean
is_special (char c)
{
  return (c == '{') | (c == '}') | (c == '\\') | (c == '\n') | (c == '\r');
}

/* Most of an object matters only for its quotes, which vector instructions can count.
 *
 * Returns: the first special byte from @c on, or @end */
static const char *
pass_plain (ActLines *self, const char *c, const char *end)
{
  guint8 quotes = 0;

  for (; end - c >= BLOCK; c += BLOCK) {
    guint8 special = 0, more = 0;
#pragma GCC unroll 1
    for (int i = 0; i < BLOCK; i++) {
      special |= is_special (c[i]);
      more += c[i] == '"';
    }
    if (special)
      break;
    quotes += more;
  }
  for (; c < end && !is_special (*c); c++)
    quotes += *c == '"';
  self->quoted ^= quotes % 2;
  return c;
}

/* A brace at the start of a line begins a new object, so one that is cut short spoils no other. */
static gboolean
gather_object (ActLines *self)
{
  const char *c = self->in.at, *end = self->in.end;
  gboolean complete = FALSE;

  while (!complete && (c = self->escaped ? c : pass_plain (self, c, end)) < end) {
    char before = *(c > self->in.at ? c - 1 : &self->last);
    complete = (*c == '{' && self->depth > 0 && (before == '\n' || before == '\r'))
               || follow_object (self, *c++, before);
  }
  keep (self, c);
  return complete;
}

/* Takes one more byte of a piece whose kind is not known yet, or else decides its kind. */
static gboolean
gather_prefix (ActLines *self)
{
  char c = *self->in.at;

  if (c == '{') {
    self->length = 0;
    return gather_object (self);
  }
  if (c && strchr (OBJECT_PREFIX, c))
    keep (self, self->in.at + 1);
  else if (c == '<' && self->may_be_xml)
    self->cut = ACT_CUT_TAGS;
  else
    self->plain = TRUE;
  return FALSE;
}

static gboolean
gather (ActLines *self)
{
  if (self->length == 0) {
    self->line = self->breaks + 1;
    if (self->last == '\r' && *self->in.at == '\n') {
      self->last = *self->in.at++;
      return FALSE;
    }
  }
  if (self->cut == ACT_CUT_LINES || self->plain)
    return gather_line (self);
  if (self->cut == ACT_CUT_TAGS)
    return gather_tag (self);
  return self->depth > 0 ? gather_object (self) : gather_prefix (self);
}

static void
begin_piece (ActLines *self)
{
  self->length = self->depth = 0;
  self->plain = self->quoted = self->escaped = FALSE;
}

static const char *
deliver (ActLines *self, gboolean complete, gsize *length)
{
  self->text[self->length] = '\0';
  gboolean marked = *self->text == *BYTE_ORDER_MARK && self->length <= ACT_MAX_LINE
                    && g_str_has_prefix (self->text, BYTE_ORDER_MARK);
  gsize skip = marked ? strlen (BYTE_ORDER_MARK) : 0;
  *length = self->length - skip;
  if (complete)
    begin_piece (self);
  return self->text + skip;
}

const char *
act_lines_next (ActLines *self, gsize *length)
{
  while (self->in.at != self->in.end) {
    gboolean dropping = self->length > ACT_MAX_LINE;
    gboolean complete = gather (self);
    if (!dropping && (complete || self->length > ACT_MAX_LINE))
      return deliver (self, complete, length);
    if (complete)
      begin_piece (self);
  }
  if (self->in.ended && self->length > 0 && self->length <= ACT_MAX_LINE)
    return deliver (self, TRUE, length);
  return NULL;
}

void
act_lines_discard (ActLines *self)
{
  self->in.at = self->in.end;
  begin_piece (self);
}
