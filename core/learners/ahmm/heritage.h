/* Works out which routes and activities of a new hierarchy carry on from which of the one before.
 */
#pragma once
#include "core/learners/ahmm/hierarchy.h"
#include "core/learners/ahmm/seeds.h"
G_BEGIN_DECLS

/* Labels the routes and activities of @self, which was trained on @syllabus, and appends to @events
 * how they and its zones differ from those of @earlier. */
void act_heritage_trace (ActHierarchy *self, const ActHierarchy *earlier,
                         const ActSyllabus *syllabus, GArray *events);

G_END_DECLS
