#include "core/io/binder.h"

#define REMEMBERED 16

typedef struct {
  guint64 hash; /* of the names; 0 if the slot is free */
  guint n;
  ActBinding binding;
} Slot;

struct _ActBinder {
  char *columns;
  ActColumnMap map;
  guint next; /* the slot to give up */
  Slot slots[REMEMBERED];
};

ActBinder *
act_binder_new (const char *columns, GError **error)
{
  ActBinder *self = g_new0 (ActBinder, 1);

  self->columns = g_strdup (columns);
  if (!act_column_map_parse (&self->map, columns, error))
    g_clear_pointer (&self, act_binder_free);
  return self;
}

void
act_binder_free (ActBinder *self)
{
  g_free (self->columns);
  act_column_map_clear (&self->map);
  g_free (self);
}

const ActColumnMap *
act_binder_get_map (const ActBinder *self)
{
  return &self->map;
}

static guint64
hash_names (const ActRow *row)
{
  const guint64 spread = G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  guint64 hash = 2 * row->kind + row->own;

  for (guint i = 0; i < row->n; i++)
    hash = (hash + g_str_hash (row->names[i])) * spread;
  return hash | 1;
}

/* Asked to, DL Streamer writes its empty frames, with no list of objects. */
static gboolean
is_empty_frame (const ActColumns *columns)
{
  return act_columns_has (columns, ACT_ROLE_RESOLUTION) && !act_columns_has (columns, ACT_ROLE_ID)
         && !act_columns_has_place (columns);
}

/* The user's columns go over those of the profile. */
static gboolean
work_out (const ActBinder *self, const ActRow *row, ActBinding *binding, GError **error)
{
  const ActProfile *profile = act_profile_find (row);
  ActColumnMap map = { 0 };

  act_column_map_parse (&map, profile->columns, NULL);
  act_column_map_parse (&map, self->columns, NULL);
  act_columns_assign (&binding->columns, &map, row);
  binding->columns.in_utc |= profile->ais;
  binding->profile = profile;
  binding->ignore_column = act_columns_find (row, profile->ignore[0] ? profile->ignore[0] : "");
  binding->of_object = row->kind == ACT_ROW_OBJECT && !is_empty_frame (&binding->columns);

  gboolean usable = !binding->of_object || act_columns_check (&binding->columns, &map, row, error);
  act_column_map_clear (&map);
  return usable;
}

const ActBinding *
act_binder_bind (ActBinder *self, const ActRow *row, GError **error)
{
  guint64 hash = hash_names (row);

  for (const Slot *slot = self->slots; slot < self->slots + REMEMBERED; slot++)
    if (slot->hash == hash && slot->n == row->n)
      return &slot->binding;

  Slot *slot = &self->slots[self->next];
  slot->hash = 0;
  if (!work_out (self, row, &slot->binding, error))
    return NULL;
  slot->hash = hash;
  slot->n = row->n;
  self->next = (self->next + 1) % REMEMBERED;
  return &slot->binding;
}
