#include "core/io/table.h"
#include "core/base/error.h"
#include <string.h>

/* A column is "member" or "heading=path". A mark before it leaves it out of a stream that is not:
 * ^ 3-D, @ geographic, # of images, or ~ of snapshots. */
#define OBJECT " id track source class"
#define PAIR OBJECT " other other_track other_source name"
#define POSITION " x=position.0 y=position.1 ^z=position.2 @lat @lon"

static const struct {
  ActEventType types;
  const char *columns;
} LAYOUTS[] = {
  { ACT_EVENT_STATE, OBJECT " ~observed" POSITION " vx=velocity.0 vy=velocity.1 ^vz=velocity.2"
                            " #left=box.0 #top=box.1 #width=box.2 #height=box.3" },
  { ACT_EVENT_TRACK_START, OBJECT },
  { ACT_EVENT_TRACK_END,
    OBJECT " states reason chain route name entry exit abnormal abnormality warming_up"
           " entry_name exit_name" },
  { ACT_EVENT_RECOGNITION,
    OBJECT " activity=activities.0.activity p=activities.0.p progress=activities.0.progress"
           " route=routes.0.route route_p=routes.0.p unknown transition abnormality warming_up"
           " activities routes" },
  { ACT_EVENT_ACTIVITY_START | ACT_EVENT_ACTIVITY_END, OBJECT " activity name p chain previous" },
  { ACT_EVENT_ABNORMAL_START | ACT_EVENT_ABNORMAL_END, OBJECT " abnormality reason" },
  { ACT_EVENT_PREDICTION, OBJECT " horizon" POSITION " modes next exits" },
  { ACT_EVENT_MODEL, " change of old new" },
  { ACT_EVENT_CONSTRAINT, PAIR " p" },
  { ACT_EVENT_ALERT | ACT_EVENT_VIOLATION, PAIR " active verdict reason" },
  { ACT_EVENT_SOURCE, " source change" },
  { ACT_EVENT_TICK, "" },
  { ACT_EVENT_REPAIR, OBJECT " other other_source change" },
  { ACT_EVENT_COUNT,
    " from to local entry entry_name exit exit_name name class count complete reason" },
};

struct _ActTable {
  guint layout;
  gboolean snapshots;
  GPtrArray *paths; /* of each column; empty until the header is written */
};

ActTable *
act_table_new (ActEventType types, gboolean snapshots, GError **error)
{
  for (guint i = 0; types && i < G_N_ELEMENTS (LAYOUTS); i++) {
    if (types & ~LAYOUTS[i].types)
      continue;
    ActTable *self = g_new (ActTable, 1);
    *self = (ActTable){ i, snapshots, g_ptr_array_new_with_free_func (g_free) };
    return self;
  }
  g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
               "format=csv holds one type of event: choose it, as in types=track-end");
  return NULL;
}

void
act_table_free (ActTable *self)
{
  g_ptr_array_unref (self->paths);
  g_free (self);
}

ActEventType
act_table_get_types (const ActTable *self)
{
  return LAYOUTS[self->layout].types;
}

static void
append_quoted (GString *text, const char *prefix, const char *cell, gsize length)
{
  g_string_append (g_string_append_c (text, '"'), prefix);
  for (const char *c = cell; c < cell + length; c++)
    g_string_append_c (*c == '"' ? g_string_append_c (text, '"') : text, *c);
  g_string_append_c (text, '"');
}

void
act_table_append_cell (GString *text, const char *cell, gboolean is_text)
{
  const char *visible = cell + strspn (cell, " \t\r\n");
  const char *prefix = is_text && *visible && strchr ("=+-@", *visible) ? "'" : "";
  if (strpbrk (cell, ",;\"\t\r\n"))
    append_quoted (text, prefix, cell, strlen (cell));
  else
    g_string_append (g_string_append_len (text, prefix, -1), cell);
}

/* Takes @path. */
static void
add_column (ActTable *self, const char *heading, char *path, GString *text)
{
  g_string_append (text, self->paths->len > 0 ? "," : "");
  act_table_append_cell (text, heading, TRUE);
  g_ptr_array_add (self->paths, path);
}

static void
add_listed_column (ActTable *self, char *column, const ActSpace *space, GString *text)
{
  if ((*column == '^' && space->axes < 3) || (*column == '@' && space->kind != ACT_SPACE_GEOGRAPHIC)
      || (*column == '#' && space->kind != ACT_SPACE_IMAGE) || (*column == '~' && !self->snapshots))
    return;
  g_auto (GStrv) parts = g_strsplit (column + !g_ascii_isalpha (*column), "=", 2);
  add_column (self, parts[0], g_strdup (parts[parts[1] != NULL]), text);
}

/* Under the names by which actparse reads them back. */
static void
add_state_columns (ActTable *self, const ActSpace *space, GString *text)
{
  for (guint i = 0; i < 2 * space->axes; i++) {
    for (guint j = i; j < 2 * space->axes; j++) {
      g_autofree char *heading = g_strdup_printf ("cov_%u_%u", i, j);
      add_column (self, heading, g_strdup_printf ("cov.%u.%u", i, j), text);
    }
  }
  for (guint i = 0; i < space->n_fields; i++)
    add_column (self, space->fields[i], g_strconcat ("fields.", space->fields[i], NULL), text);
}

void
act_table_begin (ActTable *self, const ActFrame *frame, GString *text)
{
  if (self->paths->len > 0)
    return;
  gboolean states = act_table_get_types (self) == ACT_EVENT_STATE;
  g_autofree char *all = g_strconcat ("type t utc ", states ? "~" : "", "available",
                                      LAYOUTS[self->layout].columns, NULL);
  g_auto (GStrv) columns = g_strsplit (all, " ", -1);
  for (char **column = columns; *column; column++)
    add_listed_column (self, *column, frame->space, text);
  if (states)
    add_state_columns (self, frame->space, text);
  g_string_append_c (text, '\n');
}

void
act_table_add (ActTable *self, const ActEventMember *event, GString *text)
{
  for (guint i = 0; i < self->paths->len; i++) {
    const ActEventMember *member = act_member_find (event, self->paths->pdata[i]);
    if (member && member->text)
      act_table_append_cell (text, member->text, TRUE);
    else if (member && member->size > 1 && strcspn (member->json, ",\"") < member->length)
      append_quoted (text, "", member->json, member->length);
    else if (member)
      g_string_append_len (text, member->json, member->length);
    g_string_append_c (text, i + 1 < self->paths->len ? ',' : '\n');
  }
}
