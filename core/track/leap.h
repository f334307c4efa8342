/* Judges whether an object could have got to where it is reported. */
#pragma once
#include "core/track/course.h"
G_BEGIN_DECLS

/**
 * act_leap_is_doubtful:
 * @sample: later than the last of @course
 * @speed: one that the object is known to be capable of, besides those shown so far; or 0
 *
 * Returns: whether @sample is further than the object of @course could have gone
 */
gboolean act_leap_is_doubtful (const ActCourse *course, const ActScenePrior *scene,
                               const ActSample *sample, double speed);

/* Whether @sample is too far off to be a tracker's slip on the same object. */
gboolean act_leap_is_far (const ActCourse *course, const ActScenePrior *scene,
                          const ActSample *sample);

/* Whether @next may be of the same object as @landing, where @course leapt to. */
gboolean act_leap_is_followed (const ActCourse *course, const ActScenePrior *scene,
                               const ActSample *landing, const ActSample *next);

/* Whether @next goes on as the leap to @landing went, so that the object really is that fast. */
gboolean act_leap_is_kept_up (const ActCourse *course, const ActScenePrior *scene,
                              const ActSample *landing, const ActSample *next);

/**
 * act_leap_review:
 * @course: one of fewer than %ACT_YOUTH samples
 * @sound: (out): the indices of those that fit, in order
 *
 * Before a scene has shown how things move, anything is believed. This looks back from @newest.
 *
 * Returns: how many samples fit
 */
guint act_leap_review (const ActCourse *course, const ActScenePrior *scene, const ActSample *newest,
                       guint sound[ACT_YOUTH]);

G_END_DECLS
