#include "tools/model/table.h"
#include <stdio.h>

#define GUTTER "  "

struct Table {
  char **headings;
  guint columns;
  GPtrArray *cells; /* by rows, the headings first */
};

static gboolean
is_right_aligned (const Table *self, guint column)
{
  return self->headings[column][0] == '>';
}

Table *
table_new (const char *headings)
{
  Table *self = g_new (Table, 1);

  self->headings = g_strsplit (headings, "\t", -1);
  self->columns = g_strv_length (self->headings);
  self->cells = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < self->columns; i++)
    table_add (self, "%s", self->headings[i] + is_right_aligned (self, i));
  return self;
}

void
table_free (Table *self)
{
  g_strfreev (self->headings);
  g_ptr_array_unref (self->cells);
  g_free (self);
}

void
table_take (Table *self, char *text)
{
  /* A name comes from the data, and must neither break the row nor command the terminal. */
  for (char *c = text; *c; c++)
    if (g_ascii_iscntrl (*c))
      *c = ' ';
  g_ptr_array_add (self->cells, text);
}

void
table_add (Table *self, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  table_take (self, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

static void
print_row (const Table *self, guint first, const int *widths)
{
  g_autoptr (GString) row = g_string_new (NULL);

  for (guint i = 0; i < self->columns; i++) {
    const char *cell = self->cells->pdata[first + i];
    int bytes = widths[i] + (int) strlen (cell) - (int) g_utf8_strlen (cell, -1);
    g_string_append_printf (row, "%*s" GUTTER, is_right_aligned (self, i) ? bytes : -bytes, cell);
  }
  puts (g_strchomp (row->str));
}

void
table_print (const Table *self)
{
  g_autofree int *widths = g_new0 (int, self->columns);

  for (guint first = 0; first < self->cells->len; first += self->columns)
    for (guint i = 0; i < self->columns; i++)
      widths[i] = MAX (widths[i], (int) g_utf8_strlen (self->cells->pdata[first + i], -1));
  for (guint first = 0; first < self->cells->len; first += self->columns)
    print_row (self, first, widths);
}
