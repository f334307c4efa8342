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
  ACT_N_TRAITS,
} ActTrait;

typedef struct {
  ActVector traits[ACT_N_TRAITS];
  guint32 source; /* moments that share one other than 0 are no analogues of each other */
} ActMoment;

typedef struct {
  gboolean any;
  float vacancies[ACT_ANALOGUES]; /* infinity where a slot holds no moment, and otherwise 0 */
  float traits[ACT_N_TRAITS][ACT_MAX_AXES][ACT_ANALOGUES];
} ActAnalogues;

/* Fills @squares with the squared distance of each from @moment. */
void act_analogues_measure (const ActAnalogues *self, const ActMoment *moment,
                            float squares[ACT_ANALOGUES]);

typedef struct _ActArchive ActArchive;

ActArchive *act_archive_new (guint axes);
void act_archive_free (ActArchive *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActArchive, act_archive_free)

void act_archive_empty (ActArchive *self);

/* A full archive first drops half of its moments. */
void act_archive_add (ActArchive *self, const ActMoment *moment);

guint act_archive_get_size (const ActArchive *self);

/* Finds moments near @moment at a bounded cost. They are
 * approximately the nearest, in no order. */
void act_archive_search (const ActArchive *self, const ActMoment *moment, ActAnalogues *found);

G_END_DECLS
