#include "tests/bench/measure.h"
#include <math.h>
#include <stdio.h>
#include <time.h>

/* A row of Markdown. tests/bench/run prints the heading, to the same widths. */
#define ROW "| %-64s | %19s | %-32s | %6s | %-22s |\n"

static gboolean missed;

static double
read_clock (clockid_t clock)
{
  struct timespec now;

  clock_gettime (clock, &now);
  return (double) now.tv_sec + 1e-9 * (double) now.tv_nsec;
}

double
processor_seconds (void)
{
  return read_clock (CLOCK_PROCESS_CPUTIME_ID);
}

double
thread_seconds (void)
{
  return read_clock (CLOCK_THREAD_CPUTIME_ID);
}

void
require (const GError *error)
{
  if (!error)
    return;
  g_printerr ("%s\n", error->message);
  exit (EXIT_FAILURE);
}

static char *
format_number (double value, const char *unit)
{
  int decimals = fabs (value) >= 100 ? 0 : fabs (value) >= 10 ? 1 : fabs (value) >= 0.1 ? 2 : 3;

  return g_strchomp (g_strdup_printf ("%.*f %s", decimals, value, unit ? unit : ""));
}

static char *
format_target (const Figure *figure, gboolean holds)
{
  if (figure->least == 0 && figure->most == 0)
    return g_strdup ("");
  return g_strdup_printf ("at %s %g: %s", figure->most ? "most" : "least",
                          figure->most ? figure->most : figure->least, holds ? "held" : "MISSED");
}

static void
print_row (const char *what, const char *value, const char *beside, const char *ratio,
           const char *target)
{
  printf (ROW, what, value, beside, ratio, target);
  fflush (stdout);
}

gboolean
report (Figure figure, const char *format, ...)
{
  double judged = figure.beside ? figure.value / figure.baseline : figure.value;
  gboolean holds =
      (figure.least == 0 || judged >= figure.least) && (figure.most == 0 || judged <= figure.most);
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *what = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *value = format_number (figure.value, figure.unit);
  g_autofree char *baseline = format_number (figure.baseline, figure.beside);
  g_autofree char *ratio = format_number (judged, NULL);
  g_autofree char *target = format_target (&figure, holds);
  print_row (what, value, figure.beside ? baseline : "", figure.beside ? ratio : "", target);
  missed |= !holds;
  return holds;
}

void
report_skipped (const char *what, const char *why)
{
  print_row (what, "skipped", why, "", "");
}

int
report_status (void)
{
  return missed ? EXIT_FAILURE : EXIT_SUCCESS;
}

ActSimulator *
open_scene (const char *scene, guint size, guint64 num_tracks)
{
  ActSimulatorSettings settings = { scene, .seed = 1, .num_tracks = num_tracks, .size = size };
  g_autoptr (GError) error = NULL;
  ActSimulator *simulator = act_simulator_new (&settings, &error);

  require (error);
  return simulator;
}
