/* Which way a track went, as a count has it. */
#pragma once
#include "core/count/gazetteer.h"
#include "core/model/model.h"
G_BEGIN_DECLS

/* The name is interned, or %NULL. Without both zones there is always one. */
typedef struct {
  guint entry, exit;
  const char *name;
} ActMovement;

/* Of tracks whose way is not known, and of those that never went anywhere. */
ActMovement act_movement_unassigned (void);
ActMovement act_movement_stationary (void);

ActMovement act_movement_of_route (const ActMapRoute *route);

/* What it takes to tell the movement of a track. */
typedef struct {
  ActModel *model;
  const ActGazetteer *gazetteer;
  double least_extent; /* of a track that went somewhere */
  double *owed;        /* see act_forks_share_out() */
} ActUmpire;

ActUmpire act_umpire_make (ActModel *model, const ActGazetteer *gazetteer);
void act_umpire_clear (ActUmpire *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ActUmpire, act_umpire_clear)

/**
 * act_umpire_decide:
 * @first: (nullable): the first piece of a track that came in several
 * @last: (nullable): the whole track or its last piece, unless it is yet to end
 */
ActMovement act_umpire_decide (ActUmpire *self, const ActPath *first, const ActPath *last);

typedef struct {
  ActMovement movement;
  const char *class_name; /* interned, or %NULL */
  guint64 n;
} ActMovementTally;

/* Returns: (transfer full): an empty set of #ActMovementTally */
GHashTable *act_tallies_new (void);

/* Counts one track. Returns: whether it is the first of its kind */
gboolean act_tallies_add (GHashTable *tallies, ActMovement movement, const char *class_name);

G_END_DECLS
