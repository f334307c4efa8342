/* Follows one track through a hierarchy: filtering, and smoothing over a lag. */
#pragma once
#include "core/learners/ahmm/hierarchy.h"
#include "core/model/model.h"
G_BEGIN_DECLS

/* These are the methods of #ActModel. A place's `part` is an itinerary, and `at` counts the points
 * of its line. */
ActFollower *act_pursuit_new (const ActHierarchy *hierarchy);
void act_pursuit_observe (ActFollower *self, const ActHierarchy *hierarchy, const ActSample *sample,
                          ActRecognition *recognition, ActSurprise *surprise);
void act_pursuit_smooth (const ActFollower *self, const ActHierarchy *hierarchy,
                         const ActSighting *later, guint n, ActRecognition *recognition);

G_END_DECLS
