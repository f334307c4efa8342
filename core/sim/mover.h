/* Drives one object along an itinerary: round its corners, up to its stops, behind its leader. */
#pragma once
#include "core/track/path.h"
G_BEGIN_DECLS

#define ACT_MAX_CORNERS 24

typedef struct {
  double position[ACT_MAX_AXES];
  double rounding; /* how far before and after the corner the path curves */
  double speed;    /* a limit here, or 0 for only that which the curve sets */
  double wait;     /* seconds to stand here */
  struct {
    double cycle, offset, length; /* green for `length` from `offset` in each `cycle`, unless 0 */
  } signal;
} ActCorner;

typedef struct {
  const char *route; /* interned; %NULL for a stray */
  guint lane;        /* the queue that it joins as far as its second corner, from 1; or 0 */
  guint n;
  ActCorner corners[ACT_MAX_CORNERS];
} ActItinerary;

typedef struct {
  double speed;        /* at which it cruises */
  double acceleration; /* the most that it uses, along the path or across */
  double room;         /* that it leaves behind its leader when standing */
} ActDriver;

/* How far along its path an object is at each tick. */
typedef struct {
  gint64 first;      /* the tick at which it sets out */
  GArray *distances; /* double */
} ActProgress;

/* Returns: (transfer none): a new last corner */
ActCorner *act_itinerary_add (ActItinerary *self, double x, double y, double rounding);

/**
 * act_move:
 * @earliest: the tick from which it may set out
 * @progress: (inout): of its leader, with no distances if there is none; replaced by its own
 *
 * Returns: (transfer full): its position at every @tick seconds
 */
ActPath *act_move (const ActItinerary *itinerary, const ActDriver *driver, double tick,
                   gint64 earliest, ActProgress *progress);

G_END_DECLS
