/* What one row says, in a form that can wait for its turn. */
#pragma once
#include "core/base/compare.h"
#include "core/io/row.h"
#include "core/track/frame.h"
#include "core/track/observation.h"
#include <string.h>
G_BEGIN_DECLS

/* The most bytes in an id or a name. */
#define ACT_MAX_TEXT 255

typedef struct {
  /* Its id is `id`, or %NULL for a box that has none. A geographic position is still a latitude and
   * a longitude, because the origin is the first fix in time. */
  ActObservation observation;
  ActRowKind kind;
  guint id_length;
  guint64 line;
  char id[ACT_MAX_TEXT + 1];
} ActRawSighting;

/* What all the sightings of an input share. */
typedef struct {
  ActSpace space; /* a description, without the origin */
  ActDating utc;  /* of a time plus `utc_offset` */
  gint64 utc_offset;
} ActBasis;

static inline void
act_sighting_copy (ActRawSighting *self, const ActRawSighting *from)
{
  memcpy (self, from, offsetof (ActRawSighting, id) + from->id_length + 1);
  self->observation.id = self->id_length > 0 ? self->id : NULL;
}

/* An order that owes nothing to that of the rows: by time, source and id, with 9 before 10. */
static inline int
act_sighting_compare (const ActRawSighting *a, const ActRawSighting *b)
{
  const ActObservation *x = &a->observation, *y = &b->observation;

  if (x->time != y->time)
    return ACT_COMPARE (x->time, y->time);
  if (a->kind != b->kind)
    return ACT_COMPARE (a->kind, b->kind);
  if (x->source != y->source)
    return g_strcmp0 (x->source, y->source);
  if (a->id_length != b->id_length)
    return ACT_COMPARE (a->id_length, b->id_length);
  if (x->id)
    return strcmp (a->id, b->id);
  return x->box.left != y->box.left ? ACT_COMPARE (x->box.left, y->box.left)
                                    : ACT_COMPARE (x->box.top, y->box.top);
}

G_END_DECLS
