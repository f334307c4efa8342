/* A bounded store of past moments and what came of them, searched for those most like the present.
 */
#pragma once
#include "core/forecast/lanes.h"
G_BEGIN_DECLS

#define ACT_MAX_MOMENTS 131072

/* How many moments a search finds. */
#define ACT_ANALOGUES 16

/* What is kept of a moment. Velocities are per horizon, so that all are lengths. */
typedef enum {
  ACT_TRAIT_POSITION,
  ACT_TRAIT_LATEST, /* velocity, over three lengths of time */
  ACT_TRAIT_RECENT,
  ACT_TRAIT_DRIFT,
  ACT_TRAIT_ORIGIN,  /* where the track began */
  ACT_TRAIT_OUTCOME, /* the displacement over the next horizon; never compared */
  ACT_TRAIT_TREND,   /* how much the velocity had changed by then; never compared */
  ACT_N_TRAITS,
} ActTrait;

typedef struct {
  ActVector traits[ACT_N_TRAITS];
  guint32 source; /* moments that share one other than 0 are no analogues of each other */
} ActMoment;

/* Notes that in the horizon after @self, the object @moved and came to have @velocity. */
static inline void
act_moment_conclude (ActMoment *self, ActVector moved, ActVector velocity)
{
  self->traits[ACT_TRAIT_OUTCOME] = moved;
  self->traits[ACT_TRAIT_TREND] = act_vector_add (velocity, -1, self->traits[ACT_TRAIT_LATEST]);
}

typedef struct {
  float traits[ACT_N_TRAITS][ACT_MAX_AXES][ACT_ANALOGUES]; /* set on the first `axes` only */
  float squares[ACT_ANALOGUES]; /* of the distance of each; infinity where there is none */
  guint axes;
  gboolean any;
} __attribute__ ((aligned (ACT_CACHE_LINE))) ActAnalogues;

typedef struct _ActArchive ActArchive;

ActArchive *act_archive_new (guint axes);
void act_archive_free (ActArchive *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActArchive, act_archive_free)

void act_archive_empty (ActArchive *self);

/* A full archive makes room by dropping a few moments at random. */
void act_archive_add (ActArchive *self, const ActMoment *moment);

guint act_archive_get_size (const ActArchive *self);

/* Finds moments near @moment at a bounded cost. They are
 * approximately the nearest, in no order. */
void act_archive_search (const ActArchive *self, const ActMoment *moment, ActAnalogues *found);

G_END_DECLS
