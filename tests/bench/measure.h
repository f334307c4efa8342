/* What the benchmarks share. All times are processor seconds of the whole process. */
#pragma once
#include "core/sim/simulator.h"

/* Each figure is the best of this many runs. */
#define RUNS 3

double processor_seconds (void);

/* Ends the program if @error is set. */
void require (const GError *error);

/* Prints how @value stands against a target of at least @least and at most @most.
 *
 * Returns: whether it holds */
gboolean report_target (const char *what, double value, double least, double most);

/* Returns: (transfer full): a simulator of @scene, with the benchmarks' seed */
ActSimulator *open_scene (const char *scene, guint size, guint num_tracks);
