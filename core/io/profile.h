/* What particular programs write, known by the shape of a row or by the names in it. */
#pragma once
#include "core/io/cell.h"
#include "core/io/row.h"
G_BEGIN_DECLS

typedef struct {
  const char *signature[5]; /* the columns that it is known by */
  const char *columns;      /* as the user would have to map them */
  gboolean no_fields;       /* its other numbers say nothing of the object's state */
  const char *ignore[2];    /* a column, and the value that marks a row as none of an object */
  ActDateOrder order;
  gboolean ais;
  float course_wrap; /* what a negative course lacks */
} ActProfile;

/* Returns: the profile of @row, which may be one that changes nothing */
const ActProfile *act_profile_find (const ActRow *row);

/* Returns: @value, or NaN if in the column @name it means "not available" */
float act_profile_decode (const ActProfile *self, const char *name, float value);

/* For a file that has no header and begins with the cells of @row.
 *
 * Returns: (transfer full) (nullable): the names of its columns; or %NULL, with @error set if the
 * file is known to be of no use */
GStrv act_profile_name_columns (const ActRow *row, GError **error);

G_END_DECLS
