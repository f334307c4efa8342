/* What the names of a row mean. JSON rows may change their names all the time, among a few sets, so
 * the last of those are remembered. */
#pragma once
#include "core/io/columns.h"
#include "core/io/profile.h"
G_BEGIN_DECLS

typedef struct _ActBinder ActBinder;

typedef struct {
  ActColumns columns;
  const ActProfile *profile;
  int ignore_column;  /* see #ActProfile */
  gboolean of_object; /* or else the row only tells the time, or news of its source */
} ActBinding;

/* Returns: (transfer full) (nullable): %NULL if the user's @columns are malformed */
ActBinder *act_binder_new (const char *columns, GError **error);
void act_binder_free (ActBinder *self);

/* Returns: (transfer none): the user's choice of columns */
const ActColumnMap *act_binder_get_map (const ActBinder *self);

/* Returns: (transfer none) (nullable): valid until the next call; %NULL if a column is lacking */
const ActBinding *act_binder_bind (ActBinder *self, const ActRow *row, GError **error);

G_END_DECLS
