/* A working pipeline round each element, in which it is named "it". */
#pragma once
#include "tests/support/support.h"

/* Each part is a piece of a launch line. */
typedef struct {
  const char *name;   /* the element's, and after a slash what it is fed with */
  const char *before; /* from an endless element named "source"; %NULL if it is a source itself */
  const char *settings;
  const char *after;  /* to what shows its work; %NULL if it is a sink */
  gboolean live;      /* so that it gives something else each time */
  const char *feeder; /* a pipeline that plays beside it, or %NULL */
} Rig;

/* Adds the test @path/NAME for each rig, with the #Rig as its data. */
void rig_add_tests (const char *path, GTestDataFunc test);

/* Whether there is a rig for @element. */
gboolean rig_exists (const char *element);

/* Returns: the pipeline, not yet started. If @forked, a tee also feeds a twin of all that follows
 * the source, on another thread. A capsfilter named "shape" sets the size of any video. */
ActTestRun *rig_prepare (const Rig *self, gboolean forked);

/* Returns: (transfer none): the first element of @run */
GstElement *rig_source (const Rig *self, ActTestRun *run);

/* Returns: a CSV file, in which @n_tracks cross on three routes with a row every @step seconds */
const char *rig_write_rows (guint n_tracks, double step);
