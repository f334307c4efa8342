/* The cost of learning the UAV grid, as in Figures 6.3 to 6.5 of Tiger's thesis. The learner is
 * given every frame; simulating them is not counted. */
#include "core/model/learner.h"
#include "tests/bench/measure.h"

#define FLIGHTS 72
#define TARGET 10000

/* Rows of the table, by the flights learned so far. Past the thesis's 72 they show the trend. */
static const guint marks[] = { 1, 16, FLIGHTS, 1152 };
#define N_MARKS G_N_ELEMENTS (marks)

/* Totals from the start up to one mark. */
typedef struct {
  double seconds, flown, samples;
  GVariant *stages;
} Totals;

/* Returns: (transfer full) (element-type ActFrame): the frames up to the end of @flights more */
static GPtrArray *
fly (ActSimulator *simulator, guint flights, Totals *totals)
{
  GPtrArray *frames = g_ptr_array_new_with_free_func ((GDestroyNotify) act_frame_unref);

  for (ActFrame *frame; flights > 0 && (frame = act_simulator_next (simulator));) {
    g_ptr_array_add (frames, frame);
    for (guint i = 0; frame->events && i < frame->events->len; i++) {
      const ActEvent *event = &g_array_index (frame->events, ActEvent, i);
      if (event->type != ACT_EVENT_TRACK_END)
        continue;
      totals->flown += (double) (event->time - event->track->start) / ACT_SECOND;
      totals->samples += (double) event->end.states;
      flights--;
    }
  }
  return frames;
}

static void
learn (ActLearner *learner, const GPtrArray *frames, Totals *totals)
{
  g_autoptr (GError) error = NULL;
  double start = processor_seconds ();

  for (guint i = 0; i < frames->len && !error; i++)
    act_learner_process (learner, frames->pdata[i], FALSE, &error);
  totals->seconds += processor_seconds () - start;
  require (error);
}

/* Keeps in @best whichever totals are quicker, at each mark. */
static void
run (Totals best[N_MARKS])
{
  g_autoptr (ActSimulator) simulator = open_scene ("uav-grid", 0, marks[N_MARKS - 1]);
  g_autoptr (GError) error = NULL;
  g_autoptr (ActLearner) learner = act_learner_open (NULL, "gp", NULL, &error);
  Totals totals = { 0 };

  require (error);
  for (guint i = 0; i < N_MARKS; i++) {
    g_autoptr (GPtrArray) frames = fly (simulator, marks[i] - (i ? marks[i - 1] : 0), &totals);
    learn (learner, frames, &totals);
    if (best[i].stages && best[i].seconds <= totals.seconds)
      continue;
    g_clear_pointer (&best[i].stages, g_variant_unref);
    best[i] = totals;
    g_object_get (learner, "stage-seconds", &best[i].stages, NULL);
  }
}

/* The costs of the @flights between two marks. */
static void
report_mark (const Totals *now, const Totals *before, guint mark, guint flights)
{
  GVariantIter iter;
  const char *name;
  double seconds;

  report ((Figure){ 1e6 * (now->seconds - before->seconds) / (now->samples - before->samples),
                    "us a state" },
          "Learning the UAV grid, flights %u to %u", mark - flights + 1, mark);
  if (mark != FLIGHTS)
    return;
  report ((Figure){ now->flown / now->seconds, .least = TARGET },
          "Flying time over learning time, %d flights", FLIGHTS);
  g_variant_iter_init (&iter, now->stages);
  while (g_variant_iter_next (&iter, "{&sd}", &name, &seconds))
    report ((Figure){ 1e6 * seconds / FLIGHTS, "us a flight" }, "Of those, the stage `%s`", name);
}

int
main (void)
{
  Totals best[N_MARKS] = { 0 }, none = { 0 };

  for (guint i = 0; i < RUNS; i++)
    run (best);
  for (guint i = 0; i < N_MARKS; i++) {
    report_mark (&best[i], i ? &best[i - 1] : &none, marks[i], marks[i] - (i ? marks[i - 1] : 0));
    g_variant_unref (best[i].stages);
  }
  return report_status ();
}
