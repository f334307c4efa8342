/* Cuts arbitrary chunks of text into pieces: lines, which end in LF, CR or both; JSON objects, on
 * one line or many, alone or in an array; or XML up to the end of each tag. */
#pragma once
#include "core/io/decoder.h"
#include "core/io/row.h"
G_BEGIN_DECLS

typedef enum {
  ACT_CUT_OBJECTS, /* a line that begins no object is still a piece */
  ACT_CUT_LINES,
  ACT_CUT_TAGS,
} ActCut;

/* Start it zeroed. */
typedef struct {
  ActChunk in;
  ActCut cut;
  gboolean may_be_xml; /* a piece that begins with < changes `cut` to tags */
  guint64 line;        /* where the last piece began, from 1 */
  guint64 breaks;      /* line ends so far */

  char last;      /* the byte before `in` */
  gboolean plain; /* this piece is known to be a line */
  guint depth;    /* of braces */
  gboolean quoted, escaped;
  gsize length; /* of the piece being gathered; at most one past the limit */
  char text[ACT_MAX_LINE + 2];
} ActLines;

/* Returns: (nullable): the next piece without its line end or byte-order mark, or %NULL if more
 * bytes are needed. A piece past the limit is returned at once with a @length over %ACT_MAX_LINE,
 * and the rest of it is dropped. */
const char *act_lines_next (ActLines *self, gsize *length);

/* Drops the rest of the chunk and the unfinished piece. */
void act_lines_discard (ActLines *self);

G_END_DECLS
