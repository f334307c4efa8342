#include "core/count/gazetteer.h"

/* A young model makes zones of single tracks. One that this many have used was real. */
#define WELL_USED 10.0

/* The most zones that are remembered after the model has given them up. */
#define MAX_FORMER 1024

typedef struct {
  ActMapZone zone; /* as last seen */
  gboolean kept;
  guint64 seen; /* the last update that had it */
} Place;

struct _ActGazetteer {
  GHashTable *places; /* Place, by id */
  GPtrArray *present; /* the Place of each zone of the map */
  GPtrArray *former;  /* the others, the longest gone first */
  guint64 updates;
};

ActGazetteer *
act_gazetteer_new (void)
{
  ActGazetteer *self = g_new (ActGazetteer, 1);
  *self = (ActGazetteer){ g_hash_table_new_full (NULL, NULL, NULL, g_free), g_ptr_array_new (),
                          g_ptr_array_new () };
  return self;
}

void
act_gazetteer_free (ActGazetteer *self)
{
  g_hash_table_unref (self->places);
  g_ptr_array_unref (self->present);
  g_ptr_array_unref (self->former);
  g_free (self);
}

static Place *
get_place (const ActGazetteer *self, guint id)
{
  return g_hash_table_lookup (self->places, GUINT_TO_POINTER (id));
}

static void
add_present (ActGazetteer *self, const ActMapZone *zone)
{
  Place *place = get_place (self, zone->id);
  if (!place)
    g_hash_table_insert (self->places, GUINT_TO_POINTER (zone->id), place = g_new0 (Place, 1));
  else if (place->seen + 1 < self->updates)
    g_ptr_array_remove (self->former, place);
  *place = (Place){ *zone, place->kept || zone->evidence >= WELL_USED, self->updates };
  g_ptr_array_add (self->present, place);
}

static void
drop (ActGazetteer *self, const Place *place)
{
  g_hash_table_remove (self->places, GUINT_TO_POINTER (place->zone.id));
}

void
act_gazetteer_update (ActGazetteer *self, const ActMap *map)
{
  g_autoptr (GPtrArray) earlier = self->present;
  self->present = g_ptr_array_sized_new (map->n_zones);
  self->updates++;
  for (guint i = 0; i < map->n_zones; i++)
    add_present (self, &map->zones[i]);

  for (guint i = 0; i < earlier->len; i++) {
    Place *place = earlier->pdata[i];
    if (place->seen < self->updates && place->kept)
      g_ptr_array_add (self->former, place);
    else if (place->seen < self->updates)
      drop (self, place);
  }
  while (self->former->len > MAX_FORMER)
    drop (self, g_ptr_array_steal_index (self->former, 0));
}

void
act_gazetteer_keep (ActGazetteer *self, guint id)
{
  Place *place = get_place (self, id);
  if (place)
    place->kept = TRUE;
}

/* Returns: (nullable): the last of @places that the circle @around touches */
static const ActMapZone *
find_last (const GPtrArray *places, const ActMapZone *around)
{
  for (guint i = places->len; i-- > 0;) {
    const ActMapZone *zone = &((Place *) places->pdata[i])->zone;
    double reach = ACT_ZONE_RADII * MAX (zone->radius, around->radius);
    if (zone->is_exit == around->is_exit
        && act_squared_distance (zone->centre, around->centre) <= reach * reach)
      return zone;
  }
  return NULL;
}

guint
act_gazetteer_find_former (const ActGazetteer *self, const double *position, gboolean is_exit)
{
  ActMapZone point = { .is_exit = is_exit };
  memcpy (point.centre, position, sizeof point.centre);
  const ActMapZone *zone = find_last (self->former, &point);
  return zone ? zone->id : ACT_NO_ID;
}

const ActMapZone *
act_gazetteer_resolve (const ActGazetteer *self, guint id)
{
  const Place *place = get_place (self, id);
  if (!place || place->seen == self->updates)
    return place ? &place->zone : NULL;
  const ActMapZone *heir = find_last (self->present, &place->zone);
  return heir ? heir : find_last (self->former, &place->zone);
}
