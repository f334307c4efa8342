#include "core/model/alias-model.h"
#include "core/track/vector.h"

G_DECLARE_FINAL_TYPE (ActAliasModel, act_alias_model, ACT, ALIAS_MODEL, ActModel)

struct _ActAliasModel {
  ActModel parent;
  ActModel *inner;
  guint offset[ACT_N_PARTS];
  GHashTable *into[ACT_N_PARTS]; /* from a shifted id to the one that it is merged into; or %NULL */
  GArray *movements;             /* ActJourney, of no route */
  ActMap map; /* its activities and routes are in the inner one's order, and share its lines */
};

G_DEFINE_FINAL_TYPE (ActAliasModel, act_alias_model, ACT_TYPE_MODEL)

static guint
merge_id (const ActAliasModel *self, ActPart part, guint id)
{
  gpointer into =
      self->into[part] ? g_hash_table_lookup (self->into[part], GUINT_TO_POINTER (id)) : NULL;
  return into ? GPOINTER_TO_UINT (into) : id;
}

static guint
show_id (const ActAliasModel *self, ActPart part, guint id)
{
  return id == ACT_NO_ID ? id : merge_id (self, part, id + self->offset[part]);
}

static void
show_ranking (const ActAliasModel *self, ActPart part, ActRanking *ranking)
{
  for (guint i = 0; i < ranking->n; i++)
    ranking->items[i].id = show_id (self, part, ranking->items[i].id);
  if (!self->into[part])
    return;

  ActRanking apart = *ranking;
  ranking->n = 0;
  for (guint i = 0; i < apart.n; i++)
    act_ranking_add (ranking, apart.items[i].id, apart.items[i].p, apart.items[i].value);
}

static void
show_recognition (const ActAliasModel *self, ActRecognition *recognition)
{
  show_ranking (self, ACT_PART_ACTIVITY, &recognition->activities);
  show_ranking (self, ACT_PART_ROUTE, &recognition->routes);
}

/* Back to the method's ids. Merged routes come back as one of them. */
static ActRecognition *
unshift (const ActAliasModel *self, ActRecognition *recognition)
{
  for (guint i = 0; i < recognition->activities.n; i++)
    recognition->activities.items[i].id -= self->offset[ACT_PART_ACTIVITY];
  for (guint i = 0; i < recognition->routes.n; i++)
    recognition->routes.items[i].id -= self->offset[ACT_PART_ROUTE];
  return recognition;
}

static const ActMap *
get_map (ActModel *model)
{
  return &ACT_ALIAS_MODEL (model)->map;
}

static GPtrArray *
get_paths (ActModel *model)
{
  return act_model_get_paths (ACT_ALIAS_MODEL (model)->inner);
}

static ActFollower *
follow (ActModel *model)
{
  return act_model_follow (ACT_ALIAS_MODEL (model)->inner);
}

static gboolean
carry_over (ActModel *model, ActModel *earlier, ActFollower *follower)
{
  return act_model_carry_over (ACT_ALIAS_MODEL (model)->inner, ACT_ALIAS_MODEL (earlier)->inner,
                               follower);
}

static void
observe (ActModel *model, ActFollower *follower, const ActSighting *sighting,
         ActRecognition *recognition, ActSurprise *surprise)
{
  ActAliasModel *self = ACT_ALIAS_MODEL (model);
  act_model_observe (self->inner, follower, sighting, recognition, surprise);
  if (recognition)
    show_recognition (self, recognition);
}

static void
smooth (ActModel *model, const ActFollower *follower, const ActSighting *later, guint n,
        ActRecognition *recognition)
{
  ActAliasModel *self = ACT_ALIAS_MODEL (model);
  act_model_smooth (self->inner, follower, later, n, unshift (self, recognition));
  show_recognition (self, recognition);
}

static const char *
name_movement (const ActAliasModel *self, guint entry, guint exit)
{
  for (guint m = self->movements->len; m-- > 0;) {
    const ActJourney *movement = &g_array_index (self->movements, ActJourney, m);
    if (movement->entry == entry && movement->exit == exit)
      return movement->name;
  }
  return NULL;
}

/* The name that all routes between the zones of @journey share. */
static const char *
name_stray (const ActMap *map, const ActJourney *journey)
{
  const ActMapRoute *found = NULL;
  for (const ActMapRoute *route = map->routes; route < map->routes + map->n_routes; route++) {
    if (route->id == ACT_NO_ID || route->entry != journey->entry || route->exit != journey->exit)
      continue;
    if (found && found->name != route->name)
      return NULL;
    found = route;
  }
  return found && found->entry != ACT_NO_ID && found->exit != ACT_NO_ID ? found->name : NULL;
}

static ActJourney
conclude (ActModel *model, const ActPath *path)
{
  ActAliasModel *self = ACT_ALIAS_MODEL (model);
  ActJourney own = act_model_conclude (self->inner, path);
  ActJourney journey = { show_id (self, ACT_PART_ROUTE, own.route),
                         show_id (self, ACT_PART_ZONE, own.entry),
                         show_id (self, ACT_PART_ZONE, own.exit) };
  int index = act_map_find (act_model_get_map (self->inner), ACT_PART_ROUTE, own.route);
  if (own.route != ACT_NO_ID)
    journey.name = index >= 0 ? self->map.routes[index].name : own.name;
  if (!journey.name)
    journey.name = name_movement (self, journey.entry, journey.exit);
  if (!journey.name && own.route == ACT_NO_ID)
    journey.name = name_stray (&self->map, &journey);
  return journey;
}

static guint
foresee (ActModel *model, const ActRecognition *recognition, const double *position, double horizon,
         ActGuess guesses[ACT_MAX_GUESSES])
{
  ActAliasModel *self = ACT_ALIAS_MODEL (model);
  ActRecognition own = *recognition;
  return act_model_foresee (self->inner, unshift (self, &own), position, horizon, guesses);
}

static void
look_ahead (ActModel *model, const ActRecognition *recognition, ActRanking *next, ActRanking *exits)
{
  ActAliasModel *self = ACT_ALIAS_MODEL (model);
  ActRecognition own = *recognition;
  act_model_look_ahead (self->inner, unshift (self, &own), next, exits);
  show_ranking (self, ACT_PART_ACTIVITY, next);
  show_ranking (self, ACT_PART_ZONE, exits);
}

static double
similarity (ActModel *model, guint a, guint b)
{
  return act_model_similarity (ACT_ALIAS_MODEL (model)->inner, a, b);
}

static void
act_alias_model_finalize (GObject *object)
{
  ActAliasModel *self = ACT_ALIAS_MODEL (object);
  g_free ((gpointer) self->map.activities);
  g_free ((gpointer) self->map.routes);
  g_free ((gpointer) self->map.zones);
  for (ActPart part = 0; part < ACT_N_PARTS; part++)
    g_clear_pointer (&self->into[part], g_hash_table_unref);
  g_array_unref (self->movements);
  g_object_unref (self->inner);
  G_OBJECT_CLASS (act_alias_model_parent_class)->finalize (object);
}

static void
act_alias_model_class_init (ActAliasModelClass *klass)
{
  ActModelClass *model = ACT_MODEL_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = act_alias_model_finalize;
  model->get_map = get_map;
  model->get_paths = get_paths;
  model->follow = follow;
  model->carry_over = carry_over;
  model->observe = observe;
  model->smooth = smooth;
  model->conclude = conclude;
  model->foresee = foresee;
  model->look_ahead = look_ahead;
  model->similarity = similarity;
}

static void
act_alias_model_init (ActAliasModel *self)
{
  self->movements = g_array_new (FALSE, FALSE, sizeof (ActJourney));
}

/* Shifted ids and lent names */

static void
relabel (const ActAliases *aliases, ActPart part, guint *id, const char **name)
{
  *id += *id == ACT_NO_ID ? 0 : aliases->offset[part];
  if (name && !*name)
    *name = act_aliases_get_name (aliases, part, *id);
}

static ActMap
relabel_map (const ActAliases *aliases, ActMap map)
{
  ActMapActivity *activities = g_memdup2 (map.activities, map.n_activities * sizeof *activities);
  ActMapRoute *routes = g_memdup2 (map.routes, map.n_routes * sizeof *routes);
  ActMapZone *zones = g_memdup2 (map.zones, map.n_zones * sizeof *zones);
  for (guint i = 0; i < map.n_activities; i++)
    relabel (aliases, ACT_PART_ACTIVITY, &activities[i].id, &activities[i].name);
  for (guint i = 0; i < map.n_routes; i++) {
    relabel (aliases, ACT_PART_ROUTE, &routes[i].id, &routes[i].name);
    relabel (aliases, ACT_PART_ZONE, &routes[i].entry, NULL);
    relabel (aliases, ACT_PART_ZONE, &routes[i].exit, NULL);
  }
  for (guint i = 0; i < map.n_zones; i++)
    relabel (aliases, ACT_PART_ZONE, &zones[i].id, &zones[i].name);
  map.activities = activities;
  map.routes = routes;
  map.zones = zones;
  return map;
}

ActModel *
act_alias_model_new (const ActAliases *aliases, ActModel *inner)
{
  ActAliasModel *self = g_object_new (act_alias_model_get_type (), NULL);
  self->inner = g_object_ref (inner);
  self->map = relabel_map (aliases, *act_model_get_map (inner));
  for (ActPart part = 0; part < ACT_N_PARTS; part++)
    self->offset[part] = aliases->offset[part];
  return ACT_MODEL (self);
}

/* Notes */

static void
give_name (const char **name, const ActNote *note)
{
  if (note && note->name)
    *name = *note->name ? note->name : NULL;
}

static void
apply_note (ActAliasModel *self, const ActNote *note, guint id)
{
  ActPart part = note->landmark.part;
  int index = act_map_find (&self->map, part, id);
  if (part == ACT_PART_ACTIVITY)
    give_name (&((ActMapActivity *) self->map.activities)[index].name, note);
  if (part == ACT_PART_ZONE)
    give_name (&((ActMapZone *) self->map.zones)[index].name, note);
  if (note->into == ACT_NO_ID)
    return;
  if (!self->into[part])
    self->into[part] = g_hash_table_new (NULL, NULL);
  g_hash_table_insert (self->into[part], GUINT_TO_POINTER (id), GUINT_TO_POINTER (note->into));
}

/* Makes @zone the least circle about both. */
static void
absorb (ActMapZone *zone, const ActMapZone *other)
{
  double distance = act_distance (zone->centre, other->centre);
  double radius =
      MAX ((distance + zone->radius + other->radius) / 2, MAX (zone->radius, other->radius));
  if (distance > 0)
    act_blend (zone->centre, other->centre, MIN ((radius - zone->radius) / distance, 1),
               ACT_MAX_AXES, zone->centre);
  zone->radius = radius;
  zone->evidence += other->evidence;
  zone->name = zone->name ? zone->name : other->name;
}

static void
merge_zones (ActAliasModel *self)
{
  ActMapZone *zones = (ActMapZone *) self->map.zones;
  guint n = self->map.n_zones;
  self->map.n_zones = 0;
  for (guint z = 0; z < n; z++) {
    zones[z].id = merge_id (self, ACT_PART_ZONE, zones[z].id);
    int first = act_map_find (&self->map, ACT_PART_ZONE, zones[z].id);
    if (first >= 0)
      absorb (&zones[first], &zones[z]);
    else
      zones[self->map.n_zones++] = zones[z];
  }
}

static void
place_movement (ActAliasModel *self, const ActMovementNote *movement)
{
  ActJourney placed = { ACT_NO_ID, act_movement_find_zone (movement, 0, &self->map),
                        act_movement_find_zone (movement, 1, &self->map), movement->name };
  if (placed.entry != ACT_NO_ID && placed.exit != ACT_NO_ID)
    g_array_append_val (self->movements, placed);
}

/* A name that was given to the route itself comes first, then its movement's, then the method's. */
static void
apply_to_route (const ActAliasModel *self, ActMapRoute *route, const ActNote *note)
{
  route->id = merge_id (self, ACT_PART_ROUTE, route->id);
  route->entry = merge_id (self, ACT_PART_ZONE, route->entry);
  route->exit = merge_id (self, ACT_PART_ZONE, route->exit);
  give_name (&route->name, note);

  const char *movement = name_movement (self, route->entry, route->exit);
  if (movement && !(note && note->name && *note->name))
    route->name = movement;
}

void
act_alias_model_apply_notes (ActModel *model, const ActNotes *notes)
{
  ActAliasModel *self = ACT_ALIAS_MODEL (model);
  for (guint i = 0; i < act_notes_count (notes); i++) {
    const ActNote *note = notes->notes->pdata[i];
    for (guint k = 0; k < note->ids->len; k++)
      apply_note (self, note, g_array_index (note->ids, guint, k));
  }
  if (self->into[ACT_PART_ZONE])
    merge_zones (self);
  for (guint m = 0; m < act_notes_count_movements (notes); m++)
    place_movement (self, &g_array_index (notes->movements, ActMovementNote, m));

  ActMapRoute *routes = (ActMapRoute *) self->map.routes;
  for (guint i = 0; i < self->map.n_routes; i++)
    apply_to_route (self, &routes[i], act_notes_find (notes, ACT_PART_ROUTE, routes[i].id));
}
