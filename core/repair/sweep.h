/* Finds which of a few places lie near each of many others. */
#pragma once
#include "core/track/space.h"
G_BEGIN_DECLS

typedef struct {
  const double *position;
  guint index; /* the caller's; it breaks ties, so that results repeat */
} ActPin;

/* Readies an array of #ActPin for searches. */
void act_sweep_sort (GArray *pins);

typedef struct {
  const ActPin *next, *end;
  const double *centre;
  double radius;
} ActSweep;

ActSweep act_sweep_around (const GArray *pins, const double *centre, double radius);

/* Returns: whether there was another pin within the radius, whose @index it has set */
gboolean act_sweep_next (ActSweep *self, guint *index);

G_END_DECLS
