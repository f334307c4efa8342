/* What lies ahead of a recognised object (thesis, section 5.3). Routes are asked first, as they
 * know where it came from; the transition graph answers for what they leave. */
#pragma once
#include "core/learners/gp/follower.h"
G_BEGIN_DECLS

/* See act_model_foresee(). */
guint act_outlook_foresee (const ActAtlas *atlas, const ActRecognition *recognition,
                           const double *position, double horizon, ActGuess *guesses);

/* See act_model_look_ahead(). */
void act_outlook_look_ahead (const ActAtlas *atlas, const ActRecognition *recognition,
                             ActRanking *next, ActRanking *exits);

G_END_DECLS
