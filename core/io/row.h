/* One record of a track file, in any format: cells of text under their columns' names. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

/* The most bytes in a line, a row that spans lines, a JSON object or an XML tag. */
#define ACT_MAX_LINE 262144
#define ACT_MAX_COLUMNS 256

/* Rows of one instant are taken in this order. */
typedef enum {
  ACT_ROW_RESET, /* says that the source's clock was set back */
  ACT_ROW_OBJECT,
  ACT_ROW_TICK, /* says only that time has passed */
  ACT_ROW_LOST, /* says that the source dropped out */
} ActRowKind;

/* Its reader owns the strings, until it reads the next row. */
typedef struct {
  ActRowKind kind;
  guint n;
  const char *names[ACT_MAX_COLUMNS];
  const char *cells[ACT_MAX_COLUMNS];
  GStrv units;      /* the cells of a row of units below the header, or %NULL */
  gboolean renamed; /* `names` are not those of the row before */
  gboolean guessed; /* they come from the shape of a file that has no header */
  gboolean own;     /* it is one of our own events */
  char separator;   /* of the cells, if the format has one */
} ActRow;

G_END_DECLS
