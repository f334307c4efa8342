#include "core/model/edit.h"
#include "core/base/error.h"
#include "core/model/learner-private.h"

const char *
act_part_get_noun (ActPart part)
{
  static const char *const nouns[ACT_N_PARTS] = { "activity", "route", "zone" };
  return nouns[part];
}

static gboolean
check_name (const char *name, GError **error)
{
  if (strlen (name) > ACT_MAX_NAME || !g_utf8_validate (name, -1, NULL))
    return act_refuse (error, "a name must be UTF-8 text of at most %d bytes", ACT_MAX_NAME);
  for (const char *c = name; *c; c = g_utf8_next_char (c))
    if (g_unichar_iscntrl (g_utf8_get_char (c)))
      return act_refuse (error, "a name must be one line, without control characters");
  return TRUE;
}

static const ActMap *
shown_map (const ActLearnerPrivate *priv)
{
  return act_model_get_map (priv->model);
}

static gboolean
check_ids (const ActLearnerPrivate *priv, ActPart part, const guint *ids, guint n, GError **error)
{
  for (guint i = 0; i < n; i++) {
    if (act_map_find (shown_map (priv), part, ids[i]) < 0)
      return act_refuse (error, "there is no %s %u", act_part_get_noun (part), ids[i]);
    for (guint k = 0; k < i; k++)
      if (ids[k] == ids[i])
        return act_refuse (error, "%s %u is given twice", act_part_get_noun (part), ids[i]);
  }
  return TRUE;
}

static gboolean
commit (ActLearner *self)
{
  act_learner_publish (self);
  act_learner_private (self)->unsaved = TRUE;
  return TRUE;
}

/* Commits what the method has done, and told of in @events from @first on. */
static gboolean
commit_changes (ActLearner *self, GArray *events, guint first)
{
  for (guint i = first; i < events->len; i++)
    act_aliases_translate (&act_learner_private (self)->aliases,
                           &g_array_index (events, ActEvent, i));
  return commit (self);
}

/* Returns: (transfer full) (element-type guint): the ids, as notes have them, behind the @n @ids */
static GArray *
list_members (const ActLearnerPrivate *priv, ActPart part, const guint *ids, guint n)
{
  GArray *all = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint i = 0; i < n; i++) {
    g_autoptr (GArray) members = act_notes_list_members (&priv->aliases.notes, part, ids[i]);
    g_array_append_vals (all, members->data, members->len);
  }
  return all;
}

/* Turns @members into the method's own ids. */
static const guint *
unshift (const ActLearnerPrivate *priv, ActPart part, GArray *members)
{
  for (guint i = 0; i < members->len; i++)
    g_array_index (members, guint, i) -= priv->aliases.offset[part];
  return (const guint *) members->data;
}

/* Naming */

static void
note_name (ActLearnerPrivate *priv, ActPart part, guint id, const char *name)
{
  g_autoptr (GArray) members = list_members (priv, part, &id, 1);
  for (guint i = 0; i < members->len; i++)
    act_notes_take (&priv->aliases.notes, part, g_array_index (members, guint, i))->name =
        g_intern_string (name);
}

gboolean
act_learner_name (ActLearner *self, ActPart part, guint id, const char *name, GError **error)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->lock);
  if (!check_ids (priv, part, &id, 1, error) || !check_name (name, error))
    return FALSE;
  note_name (priv, part, id, name);
  return commit (self);
}

gboolean
act_learner_name_movement (ActLearner *self, guint entry, guint exit, const char *name,
                           GError **error)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->lock);
  const ActMap *map = shown_map (priv);
  if (!check_ids (priv, ACT_PART_ZONE, (guint[]){ entry, exit }, 2, error)
      || !check_name (name, error))
    return FALSE;
  guint ends[] = { act_map_find (map, ACT_PART_ZONE, entry),
                   act_map_find (map, ACT_PART_ZONE, exit) };
  if (map->zones[ends[0]].is_exit || !map->zones[ends[1]].is_exit)
    return act_refuse (error, "a movement goes from an entry to an exit");

  for (const ActMapRoute *route = map->routes; route < map->routes + map->n_routes; route++)
    if (route->id != ACT_NO_ID && route->name && route->entry == entry && route->exit == exit)
      note_name (priv, ACT_PART_ROUTE, route->id, "");
  act_notes_name_movement (&priv->aliases.notes, map, ends, *name ? g_intern_string (name) : NULL);
  return commit (self);
}

/* Removing */

static void
drop_notes (ActLearnerPrivate *priv, ActPart part, const GArray *members)
{
  for (guint i = 0; i < members->len; i++)
    act_notes_drop (&priv->aliases.notes, part, g_array_index (members, guint, i));
}

/* Returns: (transfer full) (element-type guint): the routes that begin or end in the @n @zones */
static GArray *
list_routes_at (const ActMap *map, const guint *zones, guint n)
{
  GArray *routes = g_array_new (FALSE, FALSE, sizeof (guint));
  for (const ActMapRoute *route = map->routes; route < map->routes + map->n_routes; route++)
    for (guint i = 0; i < n && route->id != ACT_NO_ID; i++)
      if (route->entry == zones[i] || route->exit == zones[i])
        g_array_append_val (routes, route->id);
  return routes;
}

/* A zone is no more than the ends of its routes, so those are what goes. */
gboolean
act_learner_remove (ActLearner *self, ActPart part, const guint *ids, guint n, GArray *events,
                    GError **error)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->lock);
  if (!ACT_LEARNER_GET_CLASS (self)->remove)
    return act_refuse (error, "method %s cannot remove what it has learned", priv->method);
  if (!check_ids (priv, part, ids, n, error))
    return FALSE;

  g_autoptr (GArray) asked = list_members (priv, part, ids, n);
  g_autoptr (GArray) routes =
      part == ACT_PART_ZONE ? list_routes_at (shown_map (priv), ids, n) : NULL;
  ActPart kind = routes ? ACT_PART_ROUTE : part;
  g_autoptr (GArray) own = routes ? list_members (priv, kind, (guint *) routes->data, routes->len)
                                  : g_array_copy (asked);
  guint first = events->len;
  if (!ACT_LEARNER_GET_CLASS (self)->remove (self, kind, unshift (priv, kind, own), own->len,
                                             events, error))
    return FALSE;
  drop_notes (priv, part, asked);
  return commit_changes (self, events, first);
}

/* Merging */

static gboolean
merge_activities (ActLearner *self, const guint *ids, guint n, GArray *events, GError **error)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  g_autoptr (GArray) own = list_members (priv, ACT_PART_ACTIVITY, ids, n);
  guint first = events->len;
  if (!ACT_LEARNER_GET_CLASS (self)->merge)
    return act_refuse (
        error, "method %s cannot merge activities; merge their routes, or give them one name",
        priv->method);
  return ACT_LEARNER_GET_CLASS (self)->merge (self, unshift (priv, ACT_PART_ACTIVITY, own), n,
                                              events, error)
         && commit_changes (self, events, first);
}

static const char *
find_first_name (const ActMap *map, ActPart part, const guint *ids, guint n)
{
  const char *name = NULL;
  for (guint i = 0; i < n && !name; i++) {
    int index = act_map_find (map, part, ids[i]);
    name = part == ACT_PART_ROUTE ? map->routes[index].name : map->zones[index].name;
  }
  return name;
}

static gboolean
are_of_a_kind (const ActMap *map, const guint *zones, guint n)
{
  guint exits = 0;
  for (guint i = 0; i < n; i++)
    exits += act_map_find_zone (map, zones[i])->is_exit != FALSE;
  return exits == 0 || exits == n;
}

gboolean
act_learner_merge (ActLearner *self, ActPart part, const guint *ids, guint n, GArray *events,
                   GError **error)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->lock);
  if (n < 2)
    return act_refuse (error, "it takes two or more to merge");
  if (!check_ids (priv, part, ids, n, error))
    return FALSE;
  if (part == ACT_PART_ACTIVITY)
    return merge_activities (self, ids, n, events, error);
  if (part == ACT_PART_ZONE && !are_of_a_kind (shown_map (priv), ids, n))
    return act_refuse (error, "an entry and an exit cannot be merged; give them one name instead");

  const char *name = find_first_name (shown_map (priv), part, ids, n);
  g_autoptr (GArray) members = list_members (priv, part, ids, n);
  for (guint i = 0; i < members->len; i++) {
    ActNote *note = act_notes_take (&priv->aliases.notes, part, g_array_index (members, guint, i));
    note->into = ids[0];
    note->name = name;
  }
  act_events_add_change (events, ACT_CHANGE_MERGED, part, ids, n, ids, 1);
  return commit (self);
}

/* Adding */

gboolean
act_learner_add (ActLearner *self, ActSpace *space, const ActPath *path, GArray *events,
                 GError **error)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->lock);
  guint first = events->len;
  if (!ACT_LEARNER_GET_CLASS (self)->add)
    return act_refuse (error, "method %s cannot be given a drawn line", priv->method);
  if ((!priv->space && !act_learner_begin (self, space, error))
      || !ACT_LEARNER_GET_CLASS (self)->add (self, path, events, error))
    return FALSE;

  /* A model with nothing in its log is saved as empty. A drawn line surprises nobody. */
  if (priv->log.tracks == 0)
    act_alarm_log_add (&priv->log, (const double[ACT_N_MEASURES]){ 0 });
  return commit_changes (self, events, first);
}
