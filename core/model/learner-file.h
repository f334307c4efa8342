/* How a learner keeps its file, which one learner holds at a time, and its place in a source. */
#pragma once
#include "core/model/bookmark.h"
#include "core/model/learner.h"
G_BEGIN_DECLS

typedef enum {
  ACT_OPEN_EXISTING = 1 << 0,  /* a file that is missing is an error */
  ACT_OPEN_HELD = 1 << 1,      /* the file is held from before it is read */
  ACT_OPEN_UNDER_WAY = 1 << 2, /* a file brings its own method; unknown options are passed over */
} ActOpenFlags;

/* As act_learner_open(). A hold lasts until act_learner_stop_saving(), or the learner's end. */
ActLearner *act_learner_open_full (const char *path, const char *method, const char *options,
                                   ActOpenFlags flags, GError **error);

/* Undoes one act_learner_start_saving(). The last lets go of the file, without saving it. */
void act_learner_stop_saving (ActLearner *self);

/* Says that the stream is about to be read anew from @source, which can begin at any position.
 *
 * Returns: where it must begin for every unlearned track to come whole, or 0 for its start */
guint64 act_learner_resume (ActLearner *self, const char *source);

void act_learner_reach (ActLearner *self, const ActReach *reach);

/* Returns: (transfer full) (nullable): the oldest mishap that did not stop the learner, such as a
 * periodic save that failed. Each has also been logged. */
GError *act_learner_take_warning (ActLearner *self);

G_END_DECLS
