#include "core/model/alias.h"

#define MAX_NAMES 1000000

static const char *const PART_KEYS[ACT_N_PARTS] = { "activity", "route", "zone" };

static guint
shift (guint id, int offset)
{
  return id == ACT_NO_ID ? id : id + offset;
}

static const char *
lent_name (const ActAliases *self, ActPart part, guint id)
{
  return self->names[part] ? g_hash_table_lookup (self->names[part], GUINT_TO_POINTER (id)) : NULL;
}

/* A model under other ids and names */

G_DECLARE_FINAL_TYPE (ActAliasModel, act_alias_model, ACT, ALIAS_MODEL, ActModel)

struct _ActAliasModel {
  ActModel parent;
  ActModel *inner;
  int offset[ACT_N_PARTS];
  ActMap map; /* shares its lines, chains and transitions with the inner one's */
};

G_DEFINE_FINAL_TYPE (ActAliasModel, act_alias_model, ACT_TYPE_MODEL)

static void
shift_ranking (ActRanking *ranking, int offset)
{
  for (guint i = 0; i < ranking->n; i++)
    ranking->items[i].id = shift (ranking->items[i].id, offset);
}

/* A @sign of 1 goes from the method's ids to those shown, and -1 back. */
static ActRecognition *
shift_recognition (const ActAliasModel *self, ActRecognition *recognition, int sign)
{
  shift_ranking (&recognition->activities, sign * self->offset[ACT_PART_ACTIVITY]);
  shift_ranking (&recognition->routes, sign * self->offset[ACT_PART_ROUTE]);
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

static void
observe (ActModel *model, ActFollower *follower, const ActSighting *sighting,
         ActRecognition *recognition, ActSurprise *surprise)
{
  ActAliasModel *self = ACT_ALIAS_MODEL (model);
  act_model_observe (self->inner, follower, sighting, recognition, surprise);
  if (recognition)
    shift_recognition (self, recognition, 1);
}

static void
smooth (ActModel *model, const ActFollower *follower, const ActSighting *later, guint n,
        ActRecognition *recognition)
{
  ActAliasModel *self = ACT_ALIAS_MODEL (model);
  act_model_smooth (self->inner, follower, later, n, shift_recognition (self, recognition, -1));
  shift_recognition (self, recognition, 1);
}

static ActJourney
conclude (ActModel *model, const ActPath *path)
{
  ActAliasModel *self = ACT_ALIAS_MODEL (model);
  ActJourney journey = act_model_conclude (self->inner, path);
  journey.route = shift (journey.route, self->offset[ACT_PART_ROUTE]);
  journey.entry = shift (journey.entry, self->offset[ACT_PART_ZONE]);
  journey.exit = shift (journey.exit, self->offset[ACT_PART_ZONE]);
  for (guint i = 0; journey.route != ACT_NO_ID && !journey.name && i < self->map.n_routes; i++)
    if (self->map.routes[i].id == journey.route)
      journey.name = self->map.routes[i].name;
  return journey;
}

static guint
foresee (ActModel *model, const ActRecognition *recognition, const double *position, double horizon,
         ActGuess guesses[ACT_MAX_GUESSES])
{
  ActAliasModel *self = ACT_ALIAS_MODEL (model);
  ActRecognition own = *recognition;
  return act_model_foresee (self->inner, shift_recognition (self, &own, -1), position, horizon,
                            guesses);
}

static void
look_ahead (ActModel *model, const ActRecognition *recognition, ActRanking *next, ActRanking *exits)
{
  ActAliasModel *self = ACT_ALIAS_MODEL (model);
  ActRecognition own = *recognition;
  act_model_look_ahead (self->inner, shift_recognition (self, &own, -1), next, exits);
  shift_ranking (next, self->offset[ACT_PART_ACTIVITY]);
  shift_ranking (exits, self->offset[ACT_PART_ZONE]);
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
}

static void
relabel (const ActAliases *self, ActPart part, guint *id, const char **name)
{
  *id = shift (*id, (int) self->offset[part]);
  if (name && !*name)
    *name = lent_name (self, part, *id);
}

static ActMap
relabel_map (const ActAliases *self, ActMap map)
{
  ActMapActivity *activities = g_memdup2 (map.activities, map.n_activities * sizeof *activities);
  ActMapRoute *routes = g_memdup2 (map.routes, map.n_routes * sizeof *routes);
  ActMapZone *zones = g_memdup2 (map.zones, map.n_zones * sizeof *zones);
  for (guint i = 0; i < map.n_activities; i++)
    relabel (self, ACT_PART_ACTIVITY, &activities[i].id, &activities[i].name);
  for (guint i = 0; i < map.n_routes; i++) {
    relabel (self, ACT_PART_ROUTE, &routes[i].id, &routes[i].name);
    relabel (self, ACT_PART_ZONE, &routes[i].entry, NULL);
    relabel (self, ACT_PART_ZONE, &routes[i].exit, NULL);
  }
  for (guint i = 0; i < map.n_zones; i++)
    relabel (self, ACT_PART_ZONE, &zones[i].id, &zones[i].name);
  map.activities = activities;
  map.routes = routes;
  map.zones = zones;
  return map;
}

static ActModel *
alias_model_new (const ActAliases *aliases, ActModel *inner)
{
  ActAliasModel *self = g_object_new (act_alias_model_get_type (), NULL);
  self->inner = g_object_ref (inner);
  self->map = relabel_map (aliases, *act_model_get_map (inner));
  for (ActPart part = 0; part < ACT_N_PARTS; part++)
    self->offset[part] = (int) aliases->offset[part];
  return ACT_MODEL (self);
}

/* Aliases */

void
act_aliases_clear (ActAliases *self)
{
  for (ActPart part = 0; part < ACT_N_PARTS; part++)
    g_clear_pointer (&self->names[part], g_hash_table_unref);
}

void
act_aliases_succeed (ActAliases *self, const ActAliases *earlier)
{
  for (ActPart part = 0; part < ACT_N_PARTS; part++) {
    self->offset[part] += earlier->highest[part];
    self->highest[part] += earlier->highest[part];
  }
}

void
act_aliases_name (ActAliases *self, ActPart part, guint id, const char *name)
{
  if (!name || lent_name (self, part, id))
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
  for (guint i = 0; i < event->model.old_ids->len; i++)
    relabel (self, part, &g_array_index (event->model.old_ids, guint, i), &name);
  for (guint i = 0; i < event->model.new_ids->len; i++) {
    guint *id = &g_array_index (event->model.new_ids, guint, i);
    relabel (self, part, id, NULL);
    self->highest[part] = MAX (self->highest[part], *id);
    if (event->model.change != ACT_CHANGE_UPDATED)
      act_aliases_name (self, part, *id, name);
  }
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
    act_aliases_name (self, part, id, lent_name (&before, 0, id));
  }
  act_aliases_clear (&before);
}

ActModel *
act_aliases_show (ActAliases *self, ActModel *model)
{
  gboolean differs = FALSE;
  for (ActPart part = 0; part < ACT_N_PARTS; part++)
    differs |= self->offset[part] > 0 || self->names[part];

  ActModel *shown = differs ? alias_model_new (self, model) : g_object_ref (model);
  for (ActPart part = 0; part < ACT_N_PARTS; part++)
    take_stock (self, act_model_get_map (shown), part);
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
    act_json_put_string (json, "name", lent_name (self, part, GPOINTER_TO_UINT (id->data)));
    act_json_end_object (json);
  }
  act_json_end_array (json);
}

void
act_aliases_write (const ActAliases *self, ActJsonWriter *json)
{
  act_json_begin_object (json, "ids", ACT_JSON_SPREAD);
  for (ActPart part = 0; part < ACT_N_PARTS; part++) {
    act_json_begin_object (json, PART_KEYS[part], ACT_JSON_INLINE);
    act_json_put_integer (json, "offset", self->offset[part]);
    act_json_put_integer (json, "highest", self->highest[part]);
    write_names (self, part, json);
    act_json_end_object (json);
  }
  act_json_end_object (json);
}

void
act_aliases_read (ActAliases *self, ActJsonReader *json, JsonObject *file)
{
  if (!json_object_has_member (file, "ids"))
    return;
  JsonObject *ids = act_json_get_object (json, file, "ids");
  for (ActPart part = 0; part < ACT_N_PARTS; part++) {
    JsonObject *object = act_json_get_object (json, ids, PART_KEYS[part]);
    self->highest[part] = act_json_get_integer (json, object, "highest", 0, G_MAXINT);
    self->offset[part] = act_json_get_integer (json, object, "offset", 0, self->highest[part]);
    for (guint i = 0, n = act_json_get_length (json, object, "names", MAX_NAMES); i < n; i++) {
      JsonObject *label = act_json_get_element (json, object, "names", i);
      guint id = act_json_get_integer (json, label, "id", 1, G_MAXINT);
      act_aliases_name (self, part, id, act_json_get_name (json, label, "name"));
    }
  }
}
