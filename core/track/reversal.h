/* Notices an id that has passed to an object coming the other way. */
#pragma once
#include "core/track/course.h"
G_BEGIN_DECLS

/* Returns: how many of the last samples of @course are of such an object, or 0 */
guint act_reversal_find (const ActCourse *course);

G_END_DECLS
