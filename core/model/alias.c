#include "core/model/alias.h"
#include "core/model/alias-model.h"
#include "core/model/edit.h"

#define MAX_NAMES 1000000

const char *
act_aliases_get_name (const ActAliases *self, ActPart part, guint id)
{
  return self->names[part] ? g_hash_table_lookup (self->names[part], GUINT_TO_POINTER (id)) : NULL;
}

void
act_aliases_clear (ActAliases *self)
{
  for (ActPart part = 0; part < ACT_N_PARTS; part++)
    g_clear_pointer (&self->names[part], g_hash_table_unref);
  act_notes_clear (&self->notes);
}

void
act_aliases_succeed (ActAliases *self, const ActAliases *earlier)
{
  for (ActPart part = 0; part < ACT_N_PARTS; part++) {
    self->offset[part] += earlier->highest[part];
    self->highest[part] += earlier->highest[part];
  }
  act_notes_succeed (&self->notes, &earlier->notes);
}

void
act_aliases_name (ActAliases *self, ActPart part, guint id, const char *name)
{
  if (!name || act_aliases_get_name (self, part, id))
    return;
  if (!self->names[part])
    self->names[part] = g_hash_table_new (NULL, NULL);
  g_hash_table_insert (self->names[part], GUINT_TO_POINTER (id), (gpointer) name);
}

void
act_aliases_translate (ActAliases *self, ActEvent *event)
{
  ActPart part = event->model.of;
  const char *name = NULL;
  for (guint i = 0; i < event->model.old_ids->len; i++) {
    guint id = g_array_index (event->model.old_ids, guint, i) += self->offset[part];
    name = name ? name : act_aliases_get_name (self, part, id);
  }
  for (guint i = 0; i < event->model.new_ids->len; i++) {
    guint id = g_array_index (event->model.new_ids, guint, i) += self->offset[part];
    self->highest[part] = MAX (self->highest[part], id);
    if (event->model.change != ACT_CHANGE_UPDATED)
      act_aliases_name (self, part, id, name);
  }
  act_notes_translate (&self->notes, event);
}

/* Notes the highest id in @map, and forgets the names of those that have gone. */
static void
take_stock (ActAliases *self, const ActMap *map, ActPart part)
{
  ActAliases before = { .names[0] = g_steal_pointer (&self->names[part]) };
  g_autoptr (GArray) labels = act_kinship_list (map, part);
  for (guint i = 0; i < labels->len; i++) {
    guint id = g_array_index (labels, ActLabel, i).id;
    self->highest[part] = MAX (self->highest[part], id);
    act_aliases_name (self, part, id, act_aliases_get_name (&before, 0, id));
  }
  act_aliases_clear (&before);
}

ActModel *
act_aliases_show (ActAliases *self, ActModel *model)
{
  gboolean differs = act_notes_count (&self->notes) + act_notes_count_movements (&self->notes) > 0;
  for (ActPart part = 0; part < ACT_N_PARTS; part++)
    differs |= self->offset[part] > 0 || self->names[part];

  ActModel *shown = differs ? act_alias_model_new (self, model) : g_object_ref (model);
  const ActMap *map = act_model_get_map (shown);
  for (ActPart part = 0; part < ACT_N_PARTS; part++)
    take_stock (self, map, part);
  if (differs) {
    act_notes_review (&self->notes, map, self->last_activity);
    act_alias_model_apply_notes (shown, &self->notes);
  }
  self->last_activity = self->highest[ACT_PART_ACTIVITY];
  return shown;
}

/* In the file */

static int
compare_ids (gconstpointer a, gconstpointer b)
{
  return (GPOINTER_TO_UINT (a) > GPOINTER_TO_UINT (b))
         - (GPOINTER_TO_UINT (a) < GPOINTER_TO_UINT (b));
}

static void
write_names (const ActAliases *self, ActPart part, ActJsonWriter *json)
{
  g_autoptr (GList) ids = self->names[part]
                              ? g_list_sort (g_hash_table_get_keys (self->names[part]), compare_ids)
                              : NULL;
  act_json_begin_array (json, "names", ACT_JSON_INLINE);
  for (const GList *id = ids; id; id = id->next) {
    act_json_begin_object (json, NULL, ACT_JSON_INLINE);
    act_json_put_integer (json, "id", GPOINTER_TO_UINT (id->data));
    act_json_put_string (json, "name",
                         act_aliases_get_name (self, part, GPOINTER_TO_UINT (id->data)));
    act_json_end_object (json);
  }
  act_json_end_array (json);
}

void
act_aliases_write (const ActAliases *self, ActJsonWriter *json)
{
  act_json_begin_object (json, "ids", ACT_JSON_SPREAD);
  for (ActPart part = 0; part < ACT_N_PARTS; part++) {
    act_json_begin_object (json, act_part_get_noun (part), ACT_JSON_INLINE);
    act_json_put_integer (json, "offset", self->offset[part]);
    act_json_put_integer (json, "highest", self->highest[part]);
    write_names (self, part, json);
    act_json_end_object (json);
  }
  act_notes_write (&self->notes, json);
  act_json_end_object (json);
}

void
act_aliases_read (ActAliases *self, ActJsonReader *json, JsonObject *file)
{
  if (!json_object_has_member (file, "ids"))
    return;
  JsonObject *ids = act_json_get_object (json, file, "ids");
  for (ActPart part = 0; part < ACT_N_PARTS; part++) {
    JsonObject *object = act_json_get_object (json, ids, act_part_get_noun (part));
    self->highest[part] = act_json_get_integer (json, object, "highest", 0, G_MAXINT);
    self->offset[part] = act_json_get_integer (json, object, "offset", 0, self->highest[part]);
    for (guint i = 0, n = act_json_get_length (json, object, "names", MAX_NAMES); i < n; i++) {
      JsonObject *label = act_json_get_element (json, object, "names", i);
      guint id = act_json_get_integer (json, label, "id", 1, G_MAXINT);
      act_aliases_name (self, part, id, act_json_get_name (json, label, "name"));
    }
  }
  self->last_activity = self->highest[ACT_PART_ACTIVITY];
  act_notes_read (&self->notes, json, ids);
}
