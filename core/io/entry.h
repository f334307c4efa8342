/* A row whose cells are reached by their roles, and the geometry that can be read from them. */
#pragma once
#include "core/io/cell.h"
#include "core/io/columns.h"
#include "core/track/observation.h"
G_BEGIN_DECLS

typedef struct {
  const ActRow *row;
  ActColumns columns;
  ActNotation notation;
  gboolean had_spread; /* an earlier row may have left a covariance in the observation */
} ActEntry;

/* Empty if there is no such column. */
static inline const char *
act_entry_get (const ActEntry *self, ActRole role)
{
  return act_columns_has (&self->columns, role) ? self->row->cells[self->columns.of[role]] : "";
}

static inline gboolean
act_entry_has (const ActEntry *self, ActRole role)
{
  return act_columns_has (&self->columns, role)
         && !act_cell_is_missing (act_entry_get (self, role));
}

/* Fails, naming the column, if the cell of @role has a @problem. */
gboolean act_entry_check (const ActEntry *self, ActRole role, const char *problem, GError **error);

gboolean act_entry_read_number (ActEntry *self, ActRole role, double *value, GError **error);

/* Returns: the number in @column, or NaN if there is none. It settles nothing about the file. */
double act_entry_peek (const ActEntry *self, int column);

/* Reads the latitude and the longitude. */
gboolean act_entry_read_degrees (ActEntry *self, double degrees[2], GError **error);

gboolean act_entry_read_box (ActEntry *self, ActBox *box, GError **error);

/* Reads whatever there is of the velocity, the deviations and the covariance. */
gboolean act_entry_read_gaussian (ActEntry *self, guint axes, ActObservation *observation,
                                  GError **error);

G_END_DECLS
