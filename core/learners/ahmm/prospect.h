/* Prediction: the filtered belief, carried on along the itineraries that it is on. */
#pragma once
#include "core/learners/ahmm/hierarchy.h"
#include "core/model/model.h"
G_BEGIN_DECLS

/* These are the methods of #ActModel. */
guint act_prospect_foresee (const ActHierarchy *hierarchy, const ActRecognition *recognition,
                            const double *position, double horizon,
                            ActGuess guesses[ACT_MAX_GUESSES]);
void act_prospect_look_ahead (const ActHierarchy *hierarchy, const ActRecognition *recognition,
                              ActRanking *next, ActRanking *exits);

G_END_DECLS
