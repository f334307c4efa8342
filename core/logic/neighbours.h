/* Finds which of many boxes overlap, without comparing all pairs. */
#pragma once
#include "core/logic/mass.h"
G_BEGIN_DECLS

typedef struct {
  ActPoint low, high;
} ActEnvelope;

static inline ActEnvelope
act_envelope_join (ActEnvelope a, ActEnvelope b)
{
  return (ActEnvelope){ { MIN (a.low.x, b.low.x), MIN (a.low.y, b.low.y) },
                        { MAX (a.high.x, b.high.x), MAX (a.high.y, b.high.y) } };
}

typedef struct {
  ActEnvelope bounds;
  gpointer data;
} ActNeighbour;

typedef void (*ActMeetFunc) (gpointer a, gpointer b, gpointer context);

/* Calls @meet once for each two of the @n @items that overlap. It reorders them. */
void act_neighbours_meet (ActNeighbour *items, guint n, ActMeetFunc meet, gpointer context);

G_END_DECLS
