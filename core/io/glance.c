#include "core/io/glance.h"

/* Returns: (nullable): the cell, unless a quote comes before it */
static const char *
find_cell (const ActGlance *self, const char *c)
{
  for (int column = 0; column < self->column; c++) {
    if (!*c || *c == '"' || self->separator == ' ')
      return NULL;
    column += *c == self->separator;
  }
  return c;
}

gboolean
act_glance_at (ActGlance *self, const char *line)
{
  const char *c = find_cell (self, line);
  gsize n = 0, whole = 0;
  int order = 0;

  if (!*line || !c || (c[0] == '0' && g_ascii_isdigit (c[1])))
    return !*line;
  for (; n < ACT_GLANCE_DIGITS && *c && *c != self->separator; c++) {
    if (*c == self->mark && n > 0 && whole == 0) {
      whole = n;
      continue;
    }
    if (!g_ascii_isdigit (*c))
      return FALSE;
    order = order != 0 ? order : *c - MAX (self->last[n], '0');
    self->last[n++] = *c;
  }
  for (gsize i = n; self->last[i]; self->last[i++] = '\0')
    order = order != 0 ? order : '0' - self->last[i];

  gsize before = self->whole;
  self->whole = whole > 0 ? whole : n;
  return n > 0 && n < ACT_GLANCE_DIGITS
         && (self->whole == before ? order >= 0 : self->whole > before);
}
