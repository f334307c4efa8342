/* Whether traces that go the same way keep to two lanes. */
#pragma once
#include "core/learners/routes/directions.h"
G_BEGIN_DECLS

typedef struct {
  ActCloud cloud;
  double extent;   /* of the corridor that the traces are seen from */
  gboolean *sides; /* the lane of each */
} ActLanes;

/* Returns: whether there are clearly two lanes; if so, `sides` has been set */
gboolean act_lanes_find (ActLanes *self);

/* Asks less than finding does, so that lanes do not flicker.
 * Returns: whether the `sides` given are still two lanes; if so, they have been corrected */
gboolean act_lanes_confirm (ActLanes *self);

G_END_DECLS
