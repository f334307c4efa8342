#include "core/track/conclusions.h"

void
act_ranking_add (ActRanking *self, guint id, double p, double value)
{
  guint i = 0;

  while (i < self->n && self->items[i].id != id)
    i++;
  if (i < self->n) {
    const ActOdds *known = &self->items[i];
    double sum = known->p + p;
    value = sum > 0 ? (known->p * known->value + p * value) / sum : value;
    p = sum;
  } else if (self->n < ACT_MAX_RANKED) {
    self->n++;
  } else if (p <= self->items[--i].p) {
    return;
  }

  ActOdds odds = { id, (float) p, (float) value };
  for (; i > 0 && self->items[i - 1].p < odds.p; i--)
    self->items[i] = self->items[i - 1];
  self->items[i] = odds;
}
