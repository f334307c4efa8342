/* The speed of EM and of filtering. The argument, if any, is hmmlearn's rate on this machine. */
#include "core/learners/ahmm/em.h"
#include "tests/ahmm/networks.h"
#include "tests/ahmm/scenes.h"
#include "tests/bench/measure.h"

/* Observations a second of an iteration of GaussianHMM, with full covariances and scaling. */
#define HMMLEARN_RATE 216000

#define SEQUENCES 500
#define STEPS 100
#define FILTERED 5000

/* The side of the square of states, in deviations. Each of 50 then overlaps its neighbours. */
#define SIZE 25

static double
rate_of_em (GRand *random)
{
  static const gint never;
  g_autoptr (ActDbn) dbn =
      network_new_random (&(ActDbnShape){ 2, 1, 50, 1, 1, FALSE, TRUE }, 1, SIZE, random);
  g_autofree ActPoint *points = network_draw_points (dbn, SEQUENCES * STEPS, random);
  ActSequence sequences[SEQUENCES];
  for (gsize i = 0; i < SEQUENCES; i++)
    sequences[i] = (ActSequence){ STEPS, points + i * STEPS, ACT_UNOBSERVED, TRUE, 1 };

  double best = 0;
  for (guint run = 0; run < RUNS; run++) {
    double start = processor_seconds ();
    act_em_iterate (dbn, sequences, SEQUENCES, &never);
    best = MAX (best, SEQUENCES * STEPS / (processor_seconds () - start));
  }
  return best;
}

/* The worst case, which the learner never builds: every behaviour may call every other, in every
 * state, and each state is a step.
 */
static double
rate_of_full_filter (GRand *random)
{
  g_autoptr (ActDbn) dbn =
      network_new_random (&(ActDbnShape){ 2, 8, 60, 1, 25, TRUE, TRUE }, 1, SIZE, random);
  g_autoptr (ActTrellis) trellis = act_trellis_new (dbn);
  g_autofree ActPoint *points = network_draw_points (dbn, FILTERED, random);
  g_autofree double *belief = g_new (double, dbn->n_cells);

  double best = 0;
  for (guint run = 0; run < RUNS; run++) {
    double start = processor_seconds ();
    for (guint t = 0; t < FILTERED; t++)
      act_trellis_filter (trellis, belief, t % STEPS == 0, points[t]);
    best = MAX (best, FILTERED / (processor_seconds () - start));
  }
  return best;
}

static double
rate_of_learned_filter (GRand *random)
{
  g_autoptr (GPtrArray) paths = room_walk_all (&entryway, entryway.n_train, random);
  g_autoptr (ActModel) model =
      model_learn ("ahmm", "behaviours=8,activities=25,states=60", paths, FALSE);

  double best = 0;
  for (guint run = 0; run < RUNS; run++) {
    double start = processor_seconds (), states = 0;
    for (guint i = 0; i < paths->len; i++) {
      const ActPath *path = paths->pdata[i];
      model_recognise (model, path, path->n, 0);
      states += path->n;
    }
    best = MAX (best, states / (processor_seconds () - start));
  }
  return best;
}

int
main (int argc, char **argv)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  double peer = argc > 1 ? g_ascii_strtod (argv[1], NULL) : HMMLEARN_RATE;

  report ((Figure){ rate_of_em (random), "a second", peer, "hmmlearn, timed apart", .least = 5 },
          "ahmm: observations through EM, with 50 states");
  report ((Figure){ rate_of_learned_filter (random), "a second", .least = 20000 },
          "ahmm: states filtered at sizes 8, 25, 60");
  report ((Figure){ rate_of_full_filter (random), "a second" },
          "ahmm: the same if no transition is zero");
  return report_status ();
}
