#include "core/repair/sweep.h"
#include "core/base/compare.h"

static int
compare_pins (gconstpointer a, gconstpointer b)
{
  const ActPin *p = a, *q = b;

  if (p->position[0] != q->position[0])
    return p->position[0] < q->position[0] ? -1 : 1;
  return ACT_COMPARE (p->index, q->index);
}

void
act_sweep_sort (GArray *pins)
{
  g_array_sort (pins, compare_pins);
}

ActSweep
act_sweep_around (const GArray *pins, const double *centre, double radius)
{
  const ActPin *first = (const ActPin *) pins->data;
  guint low = 0;

  for (guint high = pins->len; low < high;) {
    guint middle = (low + high) / 2;
    if (first[middle].position[0] < centre[0] - radius)
      low = middle + 1;
    else
      high = middle;
  }
  return (ActSweep){ first + low, first + pins->len, centre, radius };
}

gboolean
act_sweep_next (ActSweep *self, guint *index)
{
  while (self->next < self->end && self->next->position[0] <= self->centre[0] + self->radius) {
    const ActPin *pin = self->next++;
    *index = pin->index;
    if (act_squared_distance (pin->position, self->centre) <= self->radius * self->radius)
      return TRUE;
  }
  return FALSE;
}
