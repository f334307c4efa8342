/* An activity model (thesis, definition 4.1): Gaussian processes from progress, 0 to 1, to each
 * quantity of the state, and the inverse process from position to progress. */
#pragma once
#include "core/learners/gp/line.h"
#include "core/math/gp.h"
G_BEGIN_DECLS

/* Immutable and reference-counted. */
typedef struct {
  ActLine *measured; /* the combined moments of its tracks, from which the rest follows */
  ActGp *forward;    /* of position; %NULL if it could not be fitted */
  ActLine *table;    /* every process, compiled for following tracks */
} ActActivity;

/* Fits sparse processes to @measured by SGPUS. */
ActActivity *act_activity_new (ActLine *measured, const ActDimensions *dimensions);
ActActivity *act_activity_ref (ActActivity *self);
void act_activity_unref (ActActivity *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActActivity, act_activity_unref)

/* Whether the moments @measured are so like its own that fitting again would change nothing that
 * matters. */
gboolean act_activity_still_fits (const ActActivity *self, const ActLine *measured);

/* Finds the place on @self of each station of @other. The inverse process is biased away from the
 * curve, so it gives only the first guess of an exact projection. */
void act_activity_locate (const ActActivity *self, const ActLine *other, ActProjection *places);

/* The local likelihood of each activity's mean under the other (equation 4.5), relative to its
 * peak and averaged along both: 1 for twins, and 0 for activities that never meet. */
double act_activity_similarity (const ActActivity *a, const ActActivity *b,
                                const ActDimensions *dimensions);

G_END_DECLS
