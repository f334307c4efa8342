/* What is known of one object at one instant. */
#pragma once
#include "core/track/path.h"
G_BEGIN_DECLS

#define ACT_SECOND G_GINT64_CONSTANT (1000000000)

/* The most samples that a history holds. */
#define ACT_MAX_HISTORY 512

/* Who a track is. Immutable and reference-counted. */
typedef struct {
  guint64 number;     /* never reused */
  gint64 start;       /* data time of its first observation, in nanoseconds */
  const char *source; /* interned, or %NULL */
  char id[];          /* the input's id */
} ActTrack;

ActTrack *act_track_new (guint64 number, gint64 start, const char *source, const char *id);
ActTrack *act_track_ref (ActTrack *self);
void act_track_unref (ActTrack *self);

typedef struct _ActTrail ActTrail;

/* An immutable view of a track's observations since its current piece began, thinned to a bound.
 * Views share a trail that is only ever appended to, so taking one costs nothing. */
typedef struct {
  ActTrail *trail;
  guint n;
  double noise, period; /* as in #ActPath, and as known when the view was taken */
  const char *route;
} ActHistory;

/* Returns: a view that holds its own reference. @self may be empty. */
ActHistory act_history_copy (const ActHistory *self);
void act_history_clear (ActHistory *self);

/* Returns: (transfer full): the history in @space, which must accept the space it was seen in */
ActPath *act_history_to_path (const ActHistory *self, const ActSpace *space);

/* A Gaussian over position and velocity. It owns a reference to its track and its history. */
typedef struct {
  ActTrack *track;
  const char *class_name; /* interned, or %NULL */
  ActSample observed;
  double noise; /* deviation of `observed` on each axis, as given or estimated */
  double position[ACT_MAX_AXES];
  double velocity[ACT_MAX_AXES];                  /* per second */
  double cov[2 * ACT_MAX_AXES][2 * ACT_MAX_AXES]; /* velocity starts at %ACT_MAX_AXES */
  float fields[ACT_MAX_FIELDS];                   /* in the space's order; NaN where missing */
  float box[4];       /* left, top, width and height in its image; a width of 0 for none */
  ActHistory history; /* ends with `observed` */
} ActState;

G_END_DECLS
