/* A method's model under the ids and names that users see. */
#pragma once
#include "core/model/alias.h"
G_BEGIN_DECLS

/* Returns: (transfer full): @inner with shifted ids and lent names */
G_GNUC_INTERNAL ActModel *act_alias_model_new (const ActAliases *aliases, ActModel *inner);

/* Names and merges as @notes say, which have been reviewed on its map. Call it once, before the
 * model is shared. */
G_GNUC_INTERNAL void act_alias_model_apply_notes (ActModel *model, const ActNotes *notes);

G_END_DECLS
