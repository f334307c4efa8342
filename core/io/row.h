/* One record of a track file, in any format: cells of text under their columns' names. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

/* The most bytes in a line, or in a row that spans lines. */
#define ACT_MAX_LINE 65536
#define ACT_MAX_COLUMNS 256

/* Its reader owns the strings, until it reads the next line. */
typedef struct {
  guint n;
  const char *names[ACT_MAX_COLUMNS];
  const char *cells[ACT_MAX_COLUMNS];
  gboolean renamed; /* `names` are not those of the row before */
  char separator;   /* of the cells, if the format has one */
} ActRow;

G_END_DECLS
