#include "core/repair/sweep.h"

static int
compare_spots (gconstpointer a, gconstpointer b)
{
  const ActSpot *p = a, *q = b;

  if (p->position[0] != q->position[0])
    return p->position[0] < q->position[0] ? -1 : 1;
  return (p->index > q->index) - (p->index < q->index);
}

void
act_sweep_sort (GArray *spots)
{
  g_array_sort (spots, compare_spots);
}

ActSweep
act_sweep_around (const GArray *spots, const double *centre, double radius)
{
  const ActSpot *first = (const ActSpot *) spots->data;
  guint low = 0;

  for (guint high = spots->len; low < high;) {
    guint middle = (low + high) / 2;
    if (first[middle].position[0] < centre[0] - radius)
      low = middle + 1;
    else
      high = middle;
  }
  return (ActSweep){ first + low, first + spots->len, centre, radius };
}

gboolean
act_sweep_next (ActSweep *self, guint *index)
{
  while (self->next < self->end && self->next->position[0] <= self->centre[0] + self->radius) {
    const ActSpot *spot = self->next++;
    *index = spot->index;
    if (act_squared_distance (spot->position, self->centre) <= self->radius * self->radius)
      return TRUE;
  }
  return FALSE;
}
