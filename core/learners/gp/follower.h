/* Follows one track along activities and along routes, and measures how odd it is. */
#pragma once
#include "core/learners/gp/beam.h"
#include "core/model/model.h"
G_BEGIN_DECLS

/* In a recognition's places, `part` is an activity's lane, or a route's with this bit set. */
#define ACT_ROUTE_PART (1U << 30)

/* About the longest queue. Stops closer together than this are parts of one wait. */
#define ACT_QUEUE_STATIONS 12

ActFollower *act_follower_new (void);

/* See act_model_carry_over(). */
gboolean act_follower_carry_over (ActFollower *self, const ActAtlas *from, const ActAtlas *to);

/* See act_model_observe(). */
void act_follower_observe (ActFollower *self, const ActAtlas *atlas, const ActSighting *sighting,
                           ActRecognition *recognition, ActSurprise *surprise);

/* See act_model_smooth(). */
void act_follower_smooth (const ActFollower *self, const ActAtlas *atlas, const ActSighting *later,
                          guint n, ActRecognition *recognition);

G_END_DECLS
