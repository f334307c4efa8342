#include "core/model/notes.h"

#define MAX_ITEMS 1000000

static ActNote *
note_at (const ActNotes *self, guint index)
{
  return self->notes->pdata[index];
}

static void
note_free (gpointer note)
{
  g_array_unref (((ActNote *) note)->ids);
  g_free (note);
}

/* Returns: a copy of @like that is about no id */
static ActNote *
add_note (ActNotes *self, const ActNote *like)
{
  ActNote *note = g_memdup2 (like, sizeof *like);
  note->ids = g_array_new (FALSE, FALSE, sizeof (guint));
  if (!self->notes)
    self->notes = g_ptr_array_new_with_free_func (note_free);
  g_ptr_array_add (self->notes, note);
  return note;
}

static void
add_movement (ActNotes *self, const ActMovementNote *movement)
{
  if (!self->movements)
    self->movements = g_array_new (FALSE, FALSE, sizeof (ActMovementNote));
  g_array_append_vals (self->movements, movement, 1);
}

void
act_notes_clear (ActNotes *self)
{
  g_clear_pointer (&self->notes, g_ptr_array_unref);
  g_clear_pointer (&self->movements, g_array_unref);
}

static int
find_id (const GArray *ids, guint id)
{
  for (guint i = 0; i < ids->len; i++)
    if (g_array_index (ids, guint, i) == id)
      return (int) i;
  return -1;
}

static void
add_id (GArray *ids, guint id)
{
  if (find_id (ids, id) < 0)
    g_array_append_val (ids, id);
}

ActNote *
act_notes_find (const ActNotes *self, ActPart part, guint id)
{
  for (guint i = 0; i < act_notes_count (self); i++)
    if (note_at (self, i)->landmark.part == part && find_id (note_at (self, i)->ids, id) >= 0)
      return note_at (self, i);
  return NULL;
}

/* Returns: (nullable): the note that was about @id */
static ActNote *
release (const ActNotes *self, ActPart part, guint id)
{
  ActNote *note = act_notes_find (self, part, id);
  if (note)
    g_array_remove_index (note->ids, find_id (note->ids, id));
  return note;
}

void
act_notes_drop (ActNotes *self, ActPart part, guint id)
{
  ActNote *note = release (self, part, id);
  if (note && note->ids->len == 0)
    g_ptr_array_remove (self->notes, note);
}

ActNote *
act_notes_take (ActNotes *self, ActPart part, guint id)
{
  const ActNote *old = act_notes_find (self, part, id);
  ActNote like = { { part }, NULL, old ? old->name : NULL, old ? old->into : ACT_NO_ID };
  act_notes_drop (self, part, id);
  ActNote *note = add_note (self, &like);
  add_id (note->ids, id);
  return note;
}

/* Merged parts */

static gboolean
is_merged_into (const ActNote *note, ActPart part, guint into)
{
  return note->landmark.part == part && into != ACT_NO_ID && note->into == into;
}

static gboolean
has_members (const ActNotes *self, ActPart part, guint into)
{
  for (guint i = 0; i < act_notes_count (self); i++)
    if (is_merged_into (note_at (self, i), part, into) && note_at (self, i)->ids->len > 0)
      return TRUE;
  return FALSE;
}

GArray *
act_notes_list_members (const ActNotes *self, ActPart part, guint shown)
{
  GArray *members = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint i = 0; i < act_notes_count (self); i++)
    if (is_merged_into (note_at (self, i), part, shown))
      g_array_append_vals (members, note_at (self, i)->ids->data, note_at (self, i)->ids->len);
  return members->len > 0 ? members : g_array_append_val (members, shown);
}

/* Movements */

guint
act_movement_find_zone (const ActMovementNote *movement, guint end, const ActMap *map)
{
  guint id = ACT_NO_ID;
  double best = 0;
  for (guint z = 0; z < map->n_zones; z++) {
    double match = act_landmark_match (&movement->ends[end], map, z);
    id = match > best ? map->zones[z].id : id;
    best = MAX (best, match);
  }
  return id;
}

void
act_notes_name_movement (ActNotes *self, const ActMap *map, const guint ends[2], const char *name)
{
  for (guint m = act_notes_count_movements (self); m-- > 0;) {
    const ActMovementNote *old = &g_array_index (self->movements, ActMovementNote, m);
    if (act_movement_find_zone (old, 0, map) == map->zones[ends[0]].id
        && act_movement_find_zone (old, 1, map) == map->zones[ends[1]].id)
      g_array_remove_index (self->movements, m);
  }
  if (name)
    add_movement (self, &(ActMovementNote){ { act_landmark_make (map, ACT_PART_ZONE, ends[0]),
                                              act_landmark_make (map, ACT_PART_ZONE, ends[1]) },
                                            name });
}

/* Following the model */

void
act_notes_succeed (ActNotes *self, const ActNotes *earlier)
{
  for (guint i = 0; i < act_notes_count (earlier); i++)
    add_note (self, note_at (earlier, i));
  for (guint m = 0; m < act_notes_count_movements (earlier); m++)
    add_movement (self, &g_array_index (earlier->movements, ActMovementNote, m));
}

/* What swallows a merged lane is not merged along with it, or one stray could join two roads. */
static void
bequeath (const ActNotes *self, const ActEvent *event)
{
  const GArray *olds = event->model.old_ids, *news = event->model.new_ids;
  for (guint i = 0; event->model.change != ACT_CHANGE_UPDATED && i < olds->len; i++) {
    ActNote *note = act_notes_find (self, event->model.of, g_array_index (olds, guint, i));
    if (!note || (event->model.change == ACT_CHANGE_MERGED && note->into != ACT_NO_ID))
      continue;
    for (guint k = 0; k < news->len; k++)
      if (!act_notes_find (self, event->model.of, g_array_index (news, guint, k)))
        add_id (note->ids, g_array_index (news, guint, k));
  }
}

/* Returns: (transfer full): @ids as they are shown, each once */
static GArray *
show_ids (const ActNotes *self, ActPart part, const GArray *ids)
{
  GArray *shown = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint i = 0; i < ids->len; i++) {
    const ActNote *note = act_notes_find (self, part, g_array_index (ids, guint, i));
    add_id (shown, note && note->into != ACT_NO_ID ? note->into : g_array_index (ids, guint, i));
  }
  return shown;
}

/* An event about activities may cover a whole clan, so theirs are passed on by place instead. */
void
act_notes_translate (ActNotes *self, ActEvent *event)
{
  ActPart part = event->model.of;
  if (!self->notes || part == ACT_PART_ACTIVITY)
    return;
  bequeath (self, event);

  g_autoptr (GArray) olds = event->model.old_ids, news = event->model.new_ids;
  GArray *before = event->model.old_ids = show_ids (self, part, olds);
  GArray *after = event->model.new_ids = show_ids (self, part, news);
  for (guint i = 0; i < olds->len; i++)
    if (find_id (news, g_array_index (olds, guint, i)) < 0)
      release (self, part, g_array_index (olds, guint, i));

  gboolean same = TRUE;
  for (guint i = 0; i < before->len; i++) {
    if (has_members (self, part, g_array_index (before, guint, i)))
      add_id (after, g_array_index (before, guint, i));
    same &= find_id (after, g_array_index (before, guint, i)) >= 0;
  }
  if (same && before->len == after->len)
    event->model.change = ACT_CHANGE_UPDATED;
}

/* An id that has gone is never shown again, so a merger that had died out takes the new one. */
static void
attach (const ActNotes *self, ActNote *note, guint id)
{
  guint into = note->into;
  if (!has_members (self, note->landmark.part, into))
    for (guint i = 0; i < act_notes_count (self); i++)
      if (is_merged_into (note_at (self, i), note->landmark.part, into))
        note_at (self, i)->into = id;
  add_id (note->ids, id);
}

static void
find_bearer (const ActNotes *self, ActNote *note, const ActMap *map)
{
  ActPart part = note->landmark.part;
  guint found = ACT_NO_ID;
  double best = 0;
  for (guint i = 0; i < act_map_count (map, part); i++) {
    double match = act_landmark_match (&note->landmark, map, i);
    if (match > best && !act_notes_find (self, part, act_map_id_at (map, part, i))) {
      found = act_map_id_at (map, part, i);
      best = match;
    }
  }
  if (found != ACT_NO_ID)
    attach (self, note, found);
}

static void
claim_new_activities (const ActNotes *self, ActNote *note, const ActMap *map, guint last_activity)
{
  for (guint i = map->n_activities; i-- > 0 && map->activities[i].id > last_activity;)
    if (act_landmark_match (&note->landmark, map, i) > 0
        && !act_notes_find (self, ACT_PART_ACTIVITY, map->activities[i].id))
      add_id (note->ids, map->activities[i].id);
}

/* A note moves with its route or zone. An activity's stays where it was first sure, lest it creep
 * along the road as the cuts come and go. */
static void
keep_place (ActNote *note, const ActMap *map)
{
  ActPart part = note->landmark.part;
  for (guint i = note->ids->len; i-- > 0;) {
    int index = act_map_find (map, part, g_array_index (note->ids, guint, i));
    if (index < 0)
      g_array_remove_index (note->ids, i);
    else if (part != ACT_PART_ACTIVITY || note->landmark.n == 0
             || (note->landmark.is_vague && !act_landmark_make (map, part, index).is_vague))
      note->landmark = act_landmark_make (map, part, index);
  }
}

/* The latest word counts, so newer notes choose first. */
void
act_notes_review (ActNotes *self, const ActMap *map, guint last_activity)
{
  for (guint i = act_notes_count (self); i-- > 0;) {
    ActNote *note = note_at (self, i);
    keep_place (note, map);
    if (note->landmark.part == ACT_PART_ACTIVITY && !note->landmark.is_vague)
      claim_new_activities (self, note, map, last_activity);
    if (note->ids->len > 0)
      continue;
    find_bearer (self, note, map);
    keep_place (note, map);
  }
}

/* In the file */

static void
write_note (const ActNote *note, ActJsonWriter *json)
{
  act_json_begin_object (json, NULL, ACT_JSON_INLINE);
  act_json_put_integer (json, "part", note->landmark.part);
  act_json_put_string (json, "name", note->name);
  act_json_put_integer (json, "into", note->into);
  act_json_begin_array (json, "ids", ACT_JSON_INLINE);
  for (guint i = 0; i < note->ids->len; i++)
    act_json_put_integer (json, NULL, g_array_index (note->ids, guint, i));
  act_json_end_array (json);
  act_landmark_write (&note->landmark, json, "place");
  act_json_end_object (json);
}

static void
write_movement (const ActMovementNote *movement, ActJsonWriter *json)
{
  act_json_begin_object (json, NULL, ACT_JSON_INLINE);
  act_json_put_string (json, "name", movement->name);
  act_landmark_write (&movement->ends[0], json, "from");
  act_landmark_write (&movement->ends[1], json, "to");
  act_json_end_object (json);
}

void
act_notes_write (const ActNotes *self, ActJsonWriter *json)
{
  if (act_notes_count (self) + act_notes_count_movements (self) == 0)
    return;
  act_json_begin_array (json, "notes", ACT_JSON_SPREAD);
  for (guint i = 0; i < act_notes_count (self); i++)
    write_note (note_at (self, i), json);
  act_json_end_array (json);
  act_json_begin_array (json, "movements", ACT_JSON_SPREAD);
  for (guint m = 0; m < act_notes_count_movements (self); m++)
    write_movement (&g_array_index (self->movements, ActMovementNote, m), json);
  act_json_end_array (json);
}

static void
read_note (ActNotes *self, ActJsonReader *json, JsonObject *object)
{
  ActPart part = act_json_get_integer (json, object, "part", 0, ACT_PART_ZONE);
  ActNote like = { act_landmark_read (json, act_json_get_object (json, object, "place"), part) };
  like.name = act_json_get_name (json, object, "name");
  like.into =
      act_json_get_integer (json, object, "into", 0, part == ACT_PART_ACTIVITY ? 0 : G_MAXINT);

  ActNote *note = add_note (self, &like);
  guint n = act_json_get_length (json, object, "ids", MAX_ITEMS);
  g_autofree double *ids = g_new0 (double, n + 1);
  act_json_get_numbers (json, object, "ids", 1, G_MAXINT, ids, n);
  for (guint i = 0; i < n; i++)
    g_array_append_vals (note->ids, &(guint){ (guint) ids[i] }, 1);
}

static void
read_movement (ActNotes *self, ActJsonReader *json, JsonObject *object)
{
  ActMovementNote movement = { .name = act_json_get_name (json, object, "name") };
  movement.ends[0] =
      act_landmark_read (json, act_json_get_object (json, object, "from"), ACT_PART_ZONE);
  movement.ends[1] =
      act_landmark_read (json, act_json_get_object (json, object, "to"), ACT_PART_ZONE);
  add_movement (self, &movement);
}

void
act_notes_read (ActNotes *self, ActJsonReader *json, JsonObject *object)
{
  if (!object || !json_object_has_member (object, "notes"))
    return;
  guint n = act_json_get_length (json, object, "notes", MAX_ITEMS);
  for (guint i = 0; i < n && !json->error; i++)
    read_note (self, json, act_json_get_element (json, object, "notes", i));
  n = act_json_get_length (json, object, "movements", MAX_ITEMS);
  for (guint i = 0; i < n && !json->error; i++)
    read_movement (self, json, act_json_get_element (json, object, "movements", i));
}
