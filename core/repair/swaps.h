/* Finds two objects whose ids were exchanged, and gives each its own path back. */
#pragma once
#include "core/repair/object.h"
G_BEGIN_DECLS

/* Looks among the @n objects @seen, which all have a state in the frame being made. */
void act_swaps_undo (ActStage *stage, ActObject *const *seen, guint n);

G_END_DECLS
