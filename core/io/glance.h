/* The quickest way to see that the lines of a CSV file are in time order: by comparing the text of
 * one column. It takes a quarter of the time of scouting, but understands only plain numbers. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

#define ACT_GLANCE_DIGITS 32

/* Set the first three and zero the rest. */
typedef struct {
  int column;
  char separator, mark;
  gsize whole;                      /* digits before the mark of the last time */
  char last[ACT_GLANCE_DIGITS + 1]; /* its digits */
} ActGlance;

/* Returns: whether @line is empty, or surely no earlier than the last */
gboolean act_glance_at (ActGlance *self, const char *line);

G_END_DECLS
