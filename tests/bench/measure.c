#include "tests/bench/measure.h"
#include <math.h>
#include <time.h>

double
processor_seconds (void)
{
  struct timespec now;

  clock_gettime (CLOCK_PROCESS_CPUTIME_ID, &now);
  return (double) now.tv_sec + 1e-9 * (double) now.tv_nsec;
}

void
require (const GError *error)
{
  if (!error)
    return;
  g_printerr ("%s\n", error->message);
  exit (EXIT_FAILURE);
}

gboolean
report_target (const char *what, double value, double least, double most)
{
  gboolean holds = value >= least && value <= most;

  g_print ("\n%s: %.1f, against a target of at %s %.0f: %s\n", what, value,
           isinf (most) ? "least" : "most", isinf (most) ? least : most, holds ? "held" : "MISSED");
  return holds;
}

ActSimulator *
open_scene (const char *scene, guint size, guint num_tracks)
{
  ActSimulatorSettings settings = { scene, .seed = 1, .num_tracks = num_tracks, .size = size };
  g_autoptr (GError) error = NULL;
  ActSimulator *simulator = act_simulator_new (&settings, &error);

  require (error);
  return simulator;
}
