/* How long a live frame of 100 objects takes to pass through the main job, which learns and saves
 * as it goes: from nothing, and then restarted from its model. An argument sets the frames. */
#include "core/base/compare.h"
#include "tests/bench/launch.h"
#include "tests/bench/traffic.h"
#include <math.h>

#define FRAMES 5000
#define TARGET_MILLISECONDS 2

/* Microseconds between frames. It is far less than a camera leaves, but lets workers keep up. */
#define PAUSE 1500

/* A save every second falls on more than one frame in a thousand, so that saving counts. */
#define LEARNING "model=live.actmodel save-interval=1"

static double
quantile (const double *sorted, guint n, double share)
{
  return sorted[(guint) ceil (share * n) - 1];
}

/* On a busy machine only the streaming thread's own time means anything, so both are shown. */
static void
report_times (const char *what, double *waited, double *worked, guint n)
{
  qsort (waited, n, sizeof *waited, act_compare_doubles);
  qsort (worked, n, sizeof *worked, act_compare_doubles);
  report ((Figure){ quantile (waited, n, 0.5), "ms" }, "%s: median", what);
  report ((Figure){ quantile (waited, n, 0.999), "ms", .most = TARGET_MILLISECONDS }, "%s: 99.9%%",
          what);
  report ((Figure){ quantile (worked, n, 0.999), "ms" }, "%s: 99.9%%, processor time", what);
  report ((Figure){ waited[n - 1], "ms" }, "%s: worst", what);
  report ((Figure){ worked[n - 1], "ms" }, "%s: worst, processor time", what);
}

static void
measure (const char *what, Traffic *traffic, guint frames)
{
  g_autofree char *job = g_strdup_printf (MAIN_JOB, LEARNING, "3");
  g_autoptr (GString) text = g_string_new (TRAFFIC_HEADER);
  g_autofree double *waited = g_new (double, frames), *worked = g_new (double, frames);
  GstHarness *harness = launch_open (job, TRUE);

  for (guint i = 0; i < frames; i++) {
    traffic_next (traffic, text);
    g_usleep (PAUSE);

    gint64 start = g_get_monotonic_time ();
    double used = thread_seconds ();
    launch_feed (harness, text);
    worked[i] = 1e3 * (thread_seconds () - used);
    waited[i] = 1e-3 * (double) (g_get_monotonic_time () - start);
  }
  gst_harness_teardown (harness);
  report_times (what, waited, worked, frames);
}

int
main (int argc, char **argv)
{
  guint frames = argc > 1 ? (guint) MAX (g_ascii_strtoull (argv[1], NULL, 10), 1) : FRAMES;
  g_autoptr (Traffic) traffic =
      traffic_new (&(TrafficSettings){ "junction", .tick = 0.1, .at_once = 100 });

  launch_init ();
  measure ("A live frame of 100 objects", traffic, frames);
  measure ("The same after a restart", traffic, frames);
  return report_status ();
}
