#include "core/io/fields.h"
#include "core/base/error.h"
#include <math.h>

static void
add (ActFields *self, const char *name)
{
  if (self->n == ACT_MAX_FIELDS || !g_utf8_validate (name, -1, NULL)
      || g_strlcpy (self->names[self->n], name, ACT_MAX_FIELD_NAME) >= ACT_MAX_FIELD_NAME)
    return;
  for (char *c = self->names[self->n]; *c; c++)
    *c = g_ascii_tolower (*c);
  for (guint i = 0; i < self->n; i++)
    if (g_str_equal (self->names[i], self->names[self->n]))
      return;
  self->n++;
}

/* A column whose first value is missing may prove numeric, so it gets any room that is left. */
static void
find (ActFields *self, const ActEntry *entry)
{
  const ActRow *row = entry->row;

  for (int pass = 0; pass < 2; pass++)
    for (guint i = 0; i < row->n; i++)
      if (!entry->columns.known[i] && *row->names[i]
          && (pass == 0 ? !isnan (act_entry_peek (entry, (int) i))
                        : act_cell_is_missing (row->cells[i])))
        add (self, row->names[i]);
}

gboolean
act_fields_choose (ActFields *self, const ActEntry *entry, const char *const *wanted,
                   GError **error)
{
  self->n = 0;
  if (!wanted)
    find (self, entry);
  for (; wanted && *wanted; wanted++) {
    gboolean absent = act_columns_find (entry->row, *wanted) == ACT_NO_COLUMN;
    if (self->n == ACT_MAX_FIELDS || (absent && entry->row->separator)) {
      g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING, "fields: \"%s\" is %s", *wanted,
                   absent ? "not a column" : "past the limit of " G_STRINGIFY (ACT_MAX_FIELDS));
      return FALSE;
    }
    add (self, *wanted);
  }
  return TRUE;
}

void
act_fields_bind (ActFields *self, const ActRow *row)
{
  for (guint i = 0; i < self->n; i++)
    self->columns[i] = act_columns_find (row, self->names[i]);
}

void
act_fields_read (const ActFields *self, const ActEntry *entry, const ActProfile *profile,
                 float *values)
{
  for (guint i = 0; i < self->n; i++) {
    double value = act_entry_peek (entry, self->columns[i]);
    values[i] = fabs (value) <= G_MAXFLOAT ? (float) value : NAN;
    values[i] = act_profile_decode (profile, self->names[i], values[i]);
  }
}
