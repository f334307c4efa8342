/* Changing a model by hand. docs/act-model.md says how each edit lasts.
 *
 * Ids are those that the learner's model shows. An edit that fails changes nothing. One that
 * succeeds is in the next model and the next save, and appends what changed to @events. */
#pragma once
#include "core/model/learner.h"
G_BEGIN_DECLS

/* The longest name, in bytes. */
#define ACT_MAX_NAME 200

/* An empty @name takes the name away. */
gboolean act_learner_name (ActLearner *self, ActPart part, guint id, const char *name,
                           GError **error);

/* Names all that goes from the zone @entry to the zone @exit, now or later. */
gboolean act_learner_name_movement (ActLearner *self, guint entry, guint exit, const char *name,
                                    GError **error);

/* Forgets the tracks that take the @n @ids. */
gboolean act_learner_remove (ActLearner *self, ActPart part, const guint *ids, guint n,
                             GArray *events, GError **error);

/* Makes one of the @n @ids. Routes and zones keep the first id, and the first name among them. */
gboolean act_learner_merge (ActLearner *self, ActPart part, const guint *ids, guint n,
                            GArray *events, GError **error);

/* Adds @path as prior knowledge. It is in the model's space, which @space becomes if there is none.
 */
gboolean act_learner_add (ActLearner *self, ActSpace *space, const ActPath *path, GArray *events,
                          GError **error);

/* Returns: "activity", "route" or "zone" */
const char *act_part_get_noun (ActPart part);

G_END_DECLS
