/* Which further columns of a row are kept as named fields, and their values. */
#pragma once
#include "core/io/entry.h"
#include "core/io/profile.h"
G_BEGIN_DECLS

#define ACT_MAX_FIELD_NAME 256

/* Start it zeroed. */
typedef struct {
  guint n;
  char names[ACT_MAX_FIELDS][ACT_MAX_FIELD_NAME]; /* in lower case */
  int columns[ACT_MAX_FIELDS];
} ActFields;

/* Chooses the columns called @wanted, or if that is %NULL the first numeric ones with no role. */
gboolean act_fields_choose (ActFields *self, const ActEntry *entry, const char *const *wanted,
                            GError **error);

/* Finds their columns in @row, and in the rows that follow with the same names. */
void act_fields_bind (ActFields *self, const ActRow *row);

/* A value that is not a number is NaN, as is one that to @profile means "not available". */
void act_fields_read (const ActFields *self, const ActEntry *entry, const ActProfile *profile,
                      float *values);

G_END_DECLS
