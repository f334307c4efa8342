/* The Activity Transition Graph as a Markov chain: the odds of what comes after each activity, or
 * of what came before it. */
#pragma once
#include "core/model/map.h"
G_BEGIN_DECLS

typedef enum {
  ACT_FORWARDS,
  ACT_BACKWARDS,
} ActDirection;

/* In place of an activity: the track ends here or, going backwards, began here. */
#define ACT_BRANCH_END G_MAXUINT

typedef struct {
  guint to; /* the index of an activity, or %ACT_BRANCH_END */
  double p; /* above zero */
} ActBranch;

typedef struct _ActBranches ActBranches;

/* Returns: (transfer full): the odds in @direction, in proportion to the evidence */
ActBranches *act_branches_new (const ActMap *map, ActDirection direction);
void act_branches_free (ActBranches *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActBranches, act_branches_free)

/* Returns: (transfer none): the @n branches at the activity at @index, whose odds sum to one */
const ActBranch *act_branches_at (const ActBranches *self, guint index, guint *n);

G_END_DECLS
