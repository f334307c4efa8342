/* The state space in which activities are told apart (thesis, equations 6.1 to 6.3). */
#pragma once
#include "core/track/space.h"
G_BEGIN_DECLS

/* Heading and speed are always learned, for prediction and alarms. Here they say whether two
 * activities can differ by them alone. */
typedef struct {
  guint axes;
  gboolean heading, speed;
  guint n_fields;
  guint fields[ACT_MAX_FIELDS]; /* indices among the space's fields */
} ActDimensions;

/* @names are joined by "+": position, heading, velocity, or the name of a field of @space. */
gboolean act_dimensions_parse (ActDimensions *self, const char *names, const ActSpace *space,
                               GError **error);

G_END_DECLS
