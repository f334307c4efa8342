/* Decides which new fragments are new objects, and which continue or duplicate known ones. */
#pragma once
#include "core/repair/object.h"
G_BEGIN_DECLS

/* The most samples for which a newcomer is held back. */
#define ACT_LONGEST_WAIT 12

/* Notes the state of a @fragment that has no object. */
void act_newcomer_update (ActFragment *fragment);

/* Whether @fragment has shown how it moves, or has shown all that it will. */
gboolean act_newcomer_is_ripe (const ActFragment *fragment, const ActStage *stage);

/* Gives an object to each of @newcomers that is ripe or could be no known one, and removes it. */
void act_newcomers_settle (ActStage *stage, GPtrArray *newcomers);

void act_newcomer_clear (ActFragment *fragment);

G_END_DECLS
