/* Cuts arbitrary chunks of bytes into numbered lines, which end in LF, CR or both. */
#pragma once
#include "core/io/row.h"
G_BEGIN_DECLS

/* Start it zeroed. */
typedef struct {
  const char *at, *end; /* what is left of the chunk */
  gboolean ended;       /* no chunk follows, so the last line needs no line end */
  gboolean after_cr;
  guint64 number; /* of the last line returned, from 1 */
  gsize length;   /* of the line being gathered; at most one past the limit */
  char text[ACT_MAX_LINE + 2];
} ActLines;

/* Returns: (nullable): the next line without its end or byte-order mark, or %NULL if more bytes are
 * needed. A line past the limit is returned at once with a @length over %ACT_MAX_LINE, and the rest
 * of it is dropped. */
const char *act_lines_next (ActLines *self, gsize *length);

G_END_DECLS
