#include "core/learners/gp/dimensions.h"
#include "core/base/error.h"

static gboolean
choose (ActDimensions *self, const char *name, const ActSpace *space)
{
  gboolean velocity = g_ascii_strcasecmp (name, "velocity") == 0;
  if (velocity || g_ascii_strcasecmp (name, "heading") == 0) {
    self->heading = TRUE;
    self->speed |= velocity;
    return TRUE;
  }
  for (guint i = 0; i < space->n_fields && self->n_fields < ACT_MAX_FIELDS; i++) {
    if (g_ascii_strcasecmp (name, space->fields[i]) == 0) {
      self->fields[self->n_fields++] = i;
      return TRUE;
    }
  }
  return g_ascii_strcasecmp (name, "position") == 0;
}

gboolean
act_dimensions_parse (ActDimensions *self, const char *names, const ActSpace *space, GError **error)
{
  *self = (ActDimensions){ .axes = space->axes };
  g_auto (GStrv) list = g_strsplit (names, "+", -1);
  for (char **name = list; *name; name++) {
    if (choose (self, g_strstrip (*name), space))
      continue;

    g_autoptr (GString) known = g_string_new ("position, heading, velocity");
    for (guint i = 0; i < space->n_fields; i++)
      g_string_append_printf (known, ", %s", space->fields[i]);
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                 "the states have no dimension '%s'; join any of these with +: %s", *name,
                 known->str);
    return FALSE;
  }
  return TRUE;
}
