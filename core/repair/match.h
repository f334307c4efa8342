/* Weighs whether a newcomer is an object that is already known. */
#pragma once
#include "core/repair/object.h"
G_BEGIN_DECLS

/* How one side of a match moves. */
typedef struct {
  ActTrend line; /* on the clock of `track` */
  const ActTrack *track;
  const char *source;
  double edge; /* the time of an object's last sample, or a newcomer's first */
  double noise, step;
} ActSide;

ActSide act_side_of_object (ActObject *object);
ActSide act_side_of_newcomer (const ActFragment *fragment);

/* How far from its last position @object could be matched, @seconds later. */
double act_match_get_radius (const ActStage *stage, const ActObject *object, double seconds);

typedef struct {
  double
      odds; /* their logarithm, against the newcomer being a new object that happens to be there */
  double miss; /* squared distance between the two, once motion is allowed for */
} ActMatch;

/* @size: of the object's box, or 0 */
ActMatch act_match (const ActStage *stage, const ActSide *object, const ActSide *newcomer,
                    double size);

G_END_DECLS
