#include "core/count/movement.h"
#include "core/count/forks.h"
#include "core/track/history.h"
#include <math.h>

/* A parked car's box wanders, but not by this share of the shortest route. */
#define LEAST_SHARE_OF_ROUTE 0.05

ActMovement
act_movement_unassigned (void)
{
  return (ActMovement){ .name = g_intern_static_string ("unassigned") };
}

ActMovement
act_movement_stationary (void)
{
  return (ActMovement){ .name = g_intern_static_string ("stationary") };
}

/* A route that lacks a zone, such as a patrol's round, is told from the others by its id. */
static ActMovement
movement_of_journey (ActJourney journey)
{
  gboolean has_zones = journey.entry != ACT_NO_ID && journey.exit != ACT_NO_ID;
  if (!has_zones && journey.route == ACT_NO_ID)
    return act_movement_unassigned ();
  if (has_zones || journey.name)
    return (ActMovement){ journey.entry, journey.exit, journey.name };
  g_autofree char *name = g_strdup_printf ("route %u", journey.route);
  return (ActMovement){ journey.entry, journey.exit, g_intern_string (name) };
}

ActMovement
act_movement_of_route (const ActMapRoute *route)
{
  return movement_of_journey ((ActJourney){ route->id, route->entry, route->exit, route->name });
}

ActUmpire
act_umpire_make (ActModel *model, const ActGazetteer *gazetteer)
{
  const ActMap *map = act_model_get_map (model);
  double shortest = INFINITY;
  for (guint i = 0; i < map->n_routes; i++)
    if (map->routes[i].id != ACT_NO_ID)
      shortest = MIN (shortest, map->routes[i].line.length);
  return (ActUmpire){ model, gazetteer, isinf (shortest) ? 0 : LEAST_SHARE_OF_ROUTE * shortest,
                      g_new0 (double, map->n_routes) };
}

void
act_umpire_clear (ActUmpire *self)
{
  g_free (self->owed);
}

static ActJourney
conclude (const ActUmpire *self, const ActPath *path)
{
  ActJourney journey = act_model_conclude (self->model, path);
  if (journey.entry == ACT_NO_ID && !path->cut_start)
    journey.entry = act_gazetteer_find_former (self->gazetteer, path->samples[0].position, FALSE);
  if (journey.exit == ACT_NO_ID && !path->cut_end)
    journey.exit =
        act_gazetteer_find_former (self->gazetteer, path->samples[path->n - 1].position, TRUE);
  return journey;
}

/* A track that went round and round entered as its first piece did, and left as its last did. */
static ActJourney
conclude_pieces (const ActUmpire *self, const ActPath *first, const ActPath *last)
{
  ActJourney start = conclude (self, first);
  guint exit = last ? conclude (self, last).exit : ACT_NO_ID;
  if (start.entry == ACT_NO_ID || exit == ACT_NO_ID)
    return start.entry == ACT_NO_ID && start.exit == ACT_NO_ID ? start : (ActJourney){ 0 };

  const ActMap *map = act_model_get_map (self->model);
  ActJourney journey = { ACT_NO_ID, start.entry, exit };
  for (guint i = 0; i < map->n_routes && !journey.name; i++)
    if (map->routes[i].entry == journey.entry && map->routes[i].exit == journey.exit)
      journey.name = map->routes[i].name;
  return journey;
}

ActMovement
act_umpire_decide (ActUmpire *self, const ActPath *first, const ActPath *last)
{
  if (first)
    return movement_of_journey (conclude_pieces (self, first, last));
  if (!last)
    return act_movement_unassigned ();

  double extent = act_path_extent (last);
  if (extent <= self->least_extent)
    return act_movement_stationary ();
  ActJourney journey = conclude (self, last);
  /* Jitter takes it to either side, and along either axis. */
  if (journey.route == ACT_NO_ID && extent <= 2 * G_SQRT2 * ACT_BEYOND_NOISE * last->noise)
    return act_movement_stationary ();
  return movement_of_journey (
      act_forks_share_out (act_model_get_map (self->model), last, journey, self->owed));
}

static guint
hash_tally (gconstpointer data)
{
  const ActMovementTally *tally = data;
  return (tally->movement.entry * 31 + tally->movement.exit) * 31
         + g_direct_hash (tally->movement.name) + g_direct_hash (tally->class_name);
}

static gboolean
is_same_tally (gconstpointer a, gconstpointer b)
{
  const ActMovementTally *x = a, *y = b;
  return x->movement.entry == y->movement.entry && x->movement.exit == y->movement.exit
         && x->movement.name == y->movement.name && x->class_name == y->class_name;
}

GHashTable *
act_tallies_new (void)
{
  return g_hash_table_new_full (hash_tally, is_same_tally, g_free, NULL);
}

gboolean
act_tallies_add (GHashTable *tallies, ActMovement movement, const char *class_name)
{
  ActMovementTally key = { movement, class_name }, *tally = g_hash_table_lookup (tallies, &key);
  if (!tally)
    g_hash_table_add (tallies, tally = g_memdup2 (&key, sizeof key));
  return ++tally->n == 1;
}
