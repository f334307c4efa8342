/* Whether memory, the model's size and the time for each state level off, over a million short
 * tracks of which 1% are random, and one that never ends. An argument sets the millions of states.
 */
#include "tests/bench/launch.h"
#include "tests/bench/traffic.h"
#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

#define MILLIONS 100
#define PARTS 10
#define MODEL "long.actmodel"

/* Text is fed in pieces of this many bytes, as a file would be. */
#define PIECE 65536

/* The last part may be this much above the highest of the first half. */
#define LEVEL 1.1

enum {
  TIME,
  MEMORY,
  SIZE,
  N_MEASURES
};

static const char *const names[N_MEASURES] = { "time", "memory", "model" };
static const char *const units[N_MEASURES] = { "us a state", "MB", "kB" };

static double
resident_megabytes (void)
{
  g_autofree char *pages = NULL;
  g_autoptr (GError) error = NULL;

  g_file_get_contents ("/proc/self/statm", &pages, NULL, &error);
  require (error);
  return g_ascii_strtod (strchr (pages, ' '), NULL) * getpagesize () / (1 << 20);
}

static double
model_kilobytes (void)
{
  GStatBuf status;

  return g_stat (MODEL, &status) == 0 ? (double) status.st_size / 1024 : 0;
}

/* Returns: processor microseconds for each of about @wanted states, without making them up */
static double
feed (GstHarness *harness, Traffic *traffic, GString *text, double wanted)
{
  double start = processor_seconds (), making = 0, states = 0;

  while (states < wanted) {
    making -= thread_seconds ();
    while (text->len < PIECE)
      states += traffic_next (traffic, text);
    making += thread_seconds ();
    launch_feed (harness, text);
  }
  return 1e6 * (processor_seconds () - start - making) / states;
}

int
main (int argc, char **argv)
{
  double millions = argc > 1 ? g_ascii_strtod (argv[1], NULL) : MILLIONS, early[N_MEASURES] = { 0 };
  g_autoptr (Traffic) traffic =
      traffic_new (&(TrafficSettings){ "city", 6, 0.5, 50, .strays = 0.01, .endless = TRUE });
  g_autoptr (GString) text = g_string_new (TRAFFIC_HEADER);
  g_autofree char *job = g_strdup_printf (MAIN_JOB, "model=" MODEL " save-interval=2", "3");

  launch_init ();
  GstHarness *harness = launch_open (job, FALSE);
  for (guint part = 1; part <= PARTS; part++) {
    double now[N_MEASURES] = { feed (harness, traffic, text, 1e6 * millions / PARTS) };

    now[MEMORY] = resident_megabytes ();
    now[SIZE] = model_kilobytes ();
    for (guint m = 0; m < N_MEASURES; m++) {
      gboolean late = 2 * part > PARTS;

      early[m] = late ? early[m] : fmax (early[m], now[m]);
      report ((Figure){ now[m], units[m], early[m], late ? "at most in the first half" : NULL,
                        .most = part == PARTS ? LEVEL : 0 },
              "After %g million states: %s", millions * part / PARTS, names[m]);
    }
  }
  gst_harness_teardown (harness);
  return report_status ();
}
