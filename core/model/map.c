#include "core/model/map.h"
#include "core/base/compare.h"
#include <stdlib.h>

static int
compare_id (const void *id, const void *activity)
{
  guint wanted = *(const guint *) id, found = ((const ActMapActivity *) activity)->id;
  return ACT_COMPARE (wanted, found);
}

int
act_map_find_activity (const ActMap *self, guint id)
{
  if (self->n_activities == 0)
    return -1;
  const ActMapActivity *found =
      bsearch (&id, self->activities, self->n_activities, sizeof *found, compare_id);
  return found ? (int) (found - self->activities) : -1;
}

const ActMapZone *
act_map_find_zone (const ActMap *self, guint id)
{
  for (guint i = 0; i < self->n_zones; i++)
    if (self->zones[i].id == id)
      return &self->zones[i];
  return NULL;
}

const ActMapTransition *
act_map_transitions_from (const ActMap *self, guint index, guint *n)
{
  guint first = 0;
  for (guint end = self->n_transitions; first < end;) {
    guint middle = first + (end - first) / 2;
    if (self->transitions[middle].from < index)
      first = middle + 1;
    else
      end = middle;
  }
  for (*n = 0; first + *n < self->n_transitions && self->transitions[first + *n].from == index;)
    ++*n;
  return *n ? &self->transitions[first] : NULL;
}
