/* The speed of rules: steps a second, cost against bounds, and pairs against objects. */
#include "tests/bench/measure.h"
#include "tests/logic/rig.h"
#include <math.h>

#define ROWS 65536
#define STEPS 4000000
#define FRAMES 200

/* Timing varies by about this factor where nothing has changed. */
#define SAME_COST 1.25

/* With ten times the objects, each costs the same if linear and 10 times if square. This is midway.
 */
#define NOT_SQUARE 3.2

static void
count_false (gpointer count, gint64 time, ActVerdict verdict)
{
  *(guint *) count += verdict == ACT_VERDICT_FALSE;
}

/* Returns: nanoseconds a step of @pattern, whose B is a bound of @bound steps. As in the Timescales
 * traces, each r ends a run of p that is just long enough, and between those p is random. */
static double
time_formula (const char *pattern, guint bound)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) text = g_string_new (pattern);
  g_autofree char *duration = g_strdup_printf ("%uns", bound);
  static guint8 atoms[ROWS][4];
  double best = INFINITY;
  guint failures = 0;

  g_string_replace (text, "B", duration, 0);
  g_autoptr (ActRules) rules = rules_over_atoms (text->str);
  for (guint i = 0; i < ROWS; i++) {
    guint phase = i % (2 * bound);
    guint8 values[] = { phase + 1 >= bound || g_rand_boolean (random) ? ACT_TRUE : ACT_FALSE,
                        ACT_FALSE, phase + 1 == 2 * bound ? ACT_TRUE : ACT_FALSE };
    spread_atoms (last_rule (rules), values, atoms[i]);
  }
  for (guint run = 0; run < RUNS; run++) {
    g_autoptr (ActMonitor) monitor =
        act_monitor_new (&last_rule (rules)->formula, (ActListener){ count_false, &failures });
    double start = processor_seconds ();
    for (guint i = 0; i < STEPS; i++)
      act_monitor_step (monitor, i, atoms[i % ROWS]);
    best = fmin (best, processor_seconds () - start);
  }
  return best / STEPS * 1e9;
}

/* Returns: nanoseconds a step with the smaller bound */
static double
compare_bounds (const char *pattern)
{
  double wide = time_formula (pattern, 1000), narrow = time_formula (pattern, 10);

  report ((Figure){ wide, "ns a step", narrow, "with B = 10", .most = SAME_COST }, "%s, B = 1000",
          pattern);
  return narrow;
}

/* Returns: microseconds an object and frame, for @n objects that cross at a fixed density */
static double
time_pairs (guint n)
{
  g_autoptr (ActSpace) space = act_space_new (&(ActSpace){ .axes = 2 });
  g_autoptr (GPtrArray) tracks = g_ptr_array_new_with_free_func ((GDestroyNotify) act_track_unref);
  g_autoptr (ActReasoner) reasoner = act_reasoner_new (
      rules_of ("constraint close(a, b) = P(distance(a,b) < 2); alert near(a, b) = close for 1s"),
      TRUE);
  double side = 10 * sqrt (n), spent = 0;

  for (guint i = 0; i < n; i++)
    g_ptr_array_add (tracks, act_track_new (i, 0, NULL, ""));
  for (guint f = 0; f < FRAMES; f++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (1);
    g_autoptr (ActFrame) frame = act_frame_new (space, f, f * ACT_SECOND / 10);
    frame->states = g_new (ActState, n);
    for (guint i = 0; i < n; i++) {
      double x = g_rand_double (random) * side, y = g_rand_double (random) * side;
      add_state (frame, tracks->pdata[i], x + 0.1 * f * cos (i), y + 0.1 * f * sin (i), 0.04);
    }
    spent -= processor_seconds ();
    act_reasoner_process (reasoner, frame, NULL);
    spent += processor_seconds ();
  }
  return spent / FRAMES / n * 1e6;
}

int
main (void)
{
  double past = compare_bounds ("historically (r implies historically[0,B] p)");

  report ((Figure){ 1e3 / past, "million", .least = 26 }, "Steps a second of that rule, AlwaysBR");
  compare_bounds ("p implies eventually[0,B] r");
  compare_bounds ("once[0,B] (p until[0,B] r)");

  double few = time_pairs (100);
  report ((Figure){ time_pairs (1000), "us a state", few, "with 100", .most = NOT_SQUARE },
          "A rule on pairs, with 1,000 objects");
  report ((Figure){ time_pairs (10000), "us a state", few, "with 100" },
          "A rule on pairs, with 10,000 objects");
  return report_status ();
}
