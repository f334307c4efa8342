/* Measures what the tracks of a sample do in each state of a trained network. */
#pragma once
#include "core/learners/ahmm/hierarchy.h"
#include "core/learners/ahmm/seeds.h"
G_BEGIN_DECLS

/* Sets the sites and gates of @self, given the top behaviour of each walk of @syllabus in
 * @sequences. A state that no track takes is described by its seed. */
void act_survey (ActHierarchy *self, const ActSyllabus *syllabus, const ActSequence *sequences,
                 const ActSeed *seeds);

G_END_DECLS
