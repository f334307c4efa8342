/* Notices when an id has passed to another object. */
#pragma once
#include "core/track/filter.h"
G_BEGIN_DECLS

/* How far and how fast the tracks of a scene go. Start it zeroed. */
typedef struct {
  ActAverage reach, top_speed;
} ActJumpPrior;

typedef struct {
  guint64 states;
  double start[ACT_MAX_AXES];
  double reach, top_speed; /* squared: the furthest from the start, and the fastest, so far */
  struct {
    gboolean open;  /* the track leapt, and has yet to show which way it goes on */
    guint64 states; /* before the leap */
    ActSample landing;
    double velocity[ACT_MAX_AXES]; /* before the leap */
    double noise;
  } leap;
} ActJumpWatch;

void act_jump_watch_start (ActJumpWatch *self, const ActFilter *filter);

/**
 * act_jump_watch_check:
 * @filter: the track's, which has not taken @sample yet
 * @step: the track's usual seconds between observations
 * @since: (out): the time of the other object's first sample, which may be before @sample
 *
 * Returns: whether @sample is of another object
 */
gboolean act_jump_watch_check (ActJumpWatch *self, const ActJumpPrior *prior,
                               const ActFilter *filter, const ActSample *sample, double step,
                               double *since);

/* Notes where @filter is after an update. */
void act_jump_watch_update (ActJumpWatch *self, ActJumpPrior *prior, const ActFilter *filter);

G_END_DECLS
