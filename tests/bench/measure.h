/* What the benchmarks share: a clock, and the one table that they all print rows of. */
#pragma once
#include "core/sim/simulator.h"

/* Each figure is the best of this many runs. */
#define RUNS 3

/* Of the whole process, with all its threads. */
double processor_seconds (void);

/* Of the calling thread alone. */
double thread_seconds (void);

/* Ends the program if @error is set. */
void require (const GError *error);

/* A row of the table. A target is on `value` over `baseline`, or on `value` if there is none. */
typedef struct {
  double value;
  const char *unit;
  double baseline;    /* in the same unit, and from the same run */
  const char *beside; /* what the baseline is, or %NULL if there is none */
  double least, most; /* the target; 0 where there is no such bound */
} Figure;

/* Prints @figure as the row that @format describes. Returns: whether its target holds */
gboolean report (Figure figure, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Prints a row that says @why there is no figure for @what. */
void report_skipped (const char *what, const char *why);

/* Returns: the program's exit status, which is a failure if any target was missed */
int report_status (void);

/* Returns: (transfer full): a simulator of @scene, with the benchmarks' seed */
ActSimulator *open_scene (const char *scene, guint size, guint64 num_tracks);
