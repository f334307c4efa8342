/* Notices an id that has passed to an object coming the other way. */
#pragma once
#include "core/track/course.h"
G_BEGIN_DECLS

/* @judged: (inout): how many of its states have been ruled out as the first of that object
 *
 * Returns: how many of the last samples of @course are of such an object, or 0 */
guint act_reversal_find (const ActCourse *course, guint64 *judged);

G_END_DECLS
