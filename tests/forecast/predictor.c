#include "core/forecast/predictor.h"
#include "core/base/error.h"
#include "core/model/learner.h"
#include "core/track/tracker.h"
#include "tests/forecast/density.h"

/* Tracks have STEPS observations 0.2 s apart, and predictions look AHEAD of them on. */
#define STEPS 60
#define PERIOD (ACT_SECOND / 5)
#define AHEAD 10
#define HORIZON 2.0

/* Where track @number is after @t seconds. */
typedef void (*Way) (guint number, double t, double *position);

/* Tracks that pass one after another, and where they go. Zero means the plain choice. */
typedef struct {
  Way way;
  guint tracks;
  gboolean solid; /* three axes */
  double noise;
  double scale, shift; /* of space */
  gint64 slowing;      /* of time */
  double dropped;      /* the share of observations that are not made */
  ActModel *model;
  ActLearner *learner;
  ActPredictor *predictor;
} Traffic;

/* Means over the predictions whose outcome is known, in the units of the way. */
typedef struct {
  double error, steady_error, coverage;
  guint n;
  guint foreseen; /* predictions that name an exit */
} Score;

static void
straight (guint number, double t, double *position)
{
  position[0] = 5 * t * cos (number);
  position[1] = 5 * t * sin (number);
}

static void
corner (guint number, double t, double *position)
{
  double along = t * (5 + 0.2 * sin (number));

  position[0] = MIN (along, 30) + 0.3 * cos (number);
  position[1] = MAX (along - 30, 0) + 0.3 * sin (2 * number);
}

static void
other_corner (guint number, double t, double *position)
{
  corner (number, t, position);
  position[1] *= -1;
}

static void
far_away (guint number, double t, double *position)
{
  straight (number, t, position);
  position[0] += 1000;
}

static void
climb (guint number, double t, double *position)
{
  corner (number, t, position);
  position[2] = position[1];
  position[1] = 0.3 * sin (number);
}

/* Laps of a square, 3 s each. */
static void
patrol (guint number, double t, double *position)
{
  position[0] = CLAMP (4 * cos (t * G_PI / 1.5), -3, 3);
  position[1] = CLAMP (4 * sin (t * G_PI / 1.5), -3, 3);
}

static void
standing (guint number, double t, double *position)
{
  position[0] = number;
}

static void
leaping (guint number, double t, double *position)
{
  position[0] = sin (t * t * 50) * pow (10, (double) (number % 8) * 6 - 28);
}

static guint
axes_of (const Traffic *traffic)
{
  return traffic->solid ? 3 : 2;
}

static void
assert_well_formed (const ActPrediction *prediction, guint axes)
{
  double sum = 0, root[ACT_MAX_AXES][ACT_MAX_AXES];

  for (guint k = 0; k < prediction->n_modes; k++) {
    sum += prediction->modes[k].p;
    factor_mode (&prediction->modes[k], axes, root);
    for (guint a = 0; a < axes; a++)
      g_assert_true (isfinite (prediction->modes[k].mean[a] + prediction->position[a]));
  }
  g_assert_cmpfloat_with_epsilon (sum, 1, 1e-5);
}

/* Sends the tracker's frames through, and keeps the last prediction in @prediction. */
static void
drain (const Traffic *traffic, ActTracker *tracker, ActPrediction *prediction)
{
  for (ActFrame *frame; (frame = act_tracker_pop (tracker)); act_frame_unref (frame)) {
    if (traffic->learner)
      g_assert_true (act_learner_process (traffic->learner, frame, FALSE, NULL));
    if (traffic->model)
      g_set_object (&frame->model, G_OBJECT (traffic->model));
    act_predictor_process (traffic->predictor, frame);
    for (guint i = 0; i < frame->n_states; i++) {
      *prediction = frame->predictions[i * frame->n_horizons];
      assert_well_formed (prediction, axes_of (traffic));
    }
  }
}

static gboolean
is_covered (const ActPrediction *prediction, guint axes, const double *point, GRand *random)
{
  double density = density_at (prediction, axes, point), drawn[ACT_MAX_AXES];
  guint fainter = 0;

  for (guint i = 0; i < 29 && fainter < 3; i++) {
    draw_from (prediction, axes, random, drawn);
    fainter += density_at (prediction, axes, drawn) < density;
  }
  return fainter == 3;
}

/* Constant velocity is taken over the last four steps. */
static void
judge (const Traffic *traffic, const ActObservation *seen, const ActPrediction *prediction,
       GRand *random, Score *score)
{
  const double *outcome = seen[AHEAD].position;
  double steady[ACT_MAX_AXES];

  for (guint a = 0; a < ACT_MAX_AXES; a++)
    steady[a] = seen->position[a] + (seen->position[a] - seen[-4].position[a]) * AHEAD / 4;
  score->n++;
  score->error += act_distance (prediction->position, outcome) / traffic->scale;
  score->steady_error += act_distance (steady, outcome) / traffic->scale;
  score->coverage += is_covered (prediction, axes_of (traffic), outcome, random);
  score->foreseen += prediction->exits.n > 0;
}

static void
pass_track (const Traffic *traffic, guint number, ActTracker *tracker, Score *score)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (number);
  ActObservation seen[STEPS];

  for (guint i = 0; i < STEPS; i++) {
    double *position = seen[i].position;

    seen[i] = (ActObservation){ (number * STEPS + i) * PERIOD * traffic->slowing, "a" };
    traffic->way (number, i * HORIZON / AHEAD, position);
    for (guint a = 0; a < axes_of (traffic); a++)
      position[a] = (position[a] + traffic->noise * act_random_normal (random)) * traffic->scale
                    + traffic->shift;
  }
  for (guint i = 0; i < STEPS; i++) {
    ActPrediction prediction = { 0 };

    if (g_rand_double (random) < traffic->dropped)
      continue;
    g_assert_true (act_tracker_observe (tracker, &seen[i], NULL));
    act_tracker_advance (tracker, seen[i].time);
    drain (traffic, tracker, &prediction);
    if (prediction.n_modes == 0 && traffic->way == leaping)
      continue; /* the tracker took it for a wild fix */
    g_assert_cmpfloat (prediction.horizon, ==, HORIZON * (double) traffic->slowing);
    if (i >= 4 && i + AHEAD < STEPS)
      judge (traffic, &seen[i], &prediction, random, score);
  }
  act_tracker_finish (tracker, ACT_END_LOST);
  drain (traffic, tracker, NULL);
}

static Score
run (Traffic traffic)
{
  g_autoptr (ActSpace) space = act_space_new (&(ActSpace){ .axes = axes_of (&traffic) });
  g_autoptr (ActTracker) tracker = act_tracker_new (space, FALSE, 0);
  Score score = { 0 };

  traffic.scale = traffic.scale > 0 ? traffic.scale : 1;
  traffic.slowing = MAX (traffic.slowing, 1);
  g_autofree char *horizon = g_strdup_printf ("%d", (int) (HORIZON * (double) traffic.slowing));
  g_autoptr (ActPredictor) fresh = act_predictor_new (horizon, NULL);
  traffic.predictor = traffic.predictor ? traffic.predictor : fresh;
  for (guint number = 0; number < traffic.tracks; number++)
    pass_track (&traffic, number, tracker, &score);
  score.error /= score.n;
  score.steady_error /= score.n;
  score.coverage /= score.n;
  g_test_message ("error %.4g, at constant velocity %.4g, coverage %.3f", score.error,
                  score.steady_error, score.coverage);
  return score;
}

static ActModel *
learn (Traffic traffic)
{
  g_autoptr (ActLearner) learner = act_learner_open (NULL, NULL, NULL, NULL);

  traffic.learner = learner;
  run (traffic);
  return act_learner_get_model (learner);
}

static void
assert_calibrated_within (Score score, double share_of_steady_error)
{
  g_assert_cmpfloat (score.error, <=, share_of_steady_error * score.steady_error);
  g_assert_cmpfloat_with_epsilon (score.coverage, 0.9, 0.05);
}

static void
test_malformed_horizons_are_refused (void)
{
  const char *bad[] = { NULL,
                        "",
                        "0",
                        "-1",
                        "1,",
                        "1s",
                        "nan",
                        "inf",
                        "1e10",
                        "1;2",
                        "1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1" };

  for (guint i = 0; i < G_N_ELEMENTS (bad); i++) {
    g_autoptr (GError) error = NULL;

    g_assert_null (act_predictor_new (bad[i], &error));
    g_assert_error (error, ACT_ERROR, ACT_ERROR_SETTING);
  }
}

static void
test_horizons_do_not_affect_each_other (void)
{
  g_autoptr (ActPredictor) several = act_predictor_new ("2, 0.000001,0.05 ,1e9", NULL);
  Score alone = run ((Traffic){ corner, 10, .noise = 0.05 });
  Score together = run ((Traffic){ corner, 10, .noise = 0.05, .predictor = several });

  g_assert_cmpfloat (alone.error, ==, together.error);
  g_assert_cmpuint (act_predictor_get_stats (several).predictions, ==, 4 * 10 * STEPS);
  g_assert_cmpuint (act_predictor_get_stats (several).outcomes, >=, 10 * (STEPS - AHEAD));
}

static void
test_nothing_learned_is_no_worse_than_constant_velocity (void)
{
  g_autoptr (ActLearner) learner = act_learner_open (NULL, NULL, NULL, NULL);
  g_autoptr (ActModel) empty = act_learner_get_model (learner);
  g_autoptr (ActModel) elsewhere = learn ((Traffic){ corner, 40, .noise = 0.05 });
  ActModel *models[] = { NULL, empty, elsewhere };

  for (guint i = 0; i < G_N_ELEMENTS (models); i++) {
    assert_calibrated_within (run ((Traffic){ far_away, 60, .noise = 0.05, .model = models[i] }),
                              1);
    /* Without noise, it is right to a hundredth of the 10 that the object travels. */
    g_assert_cmpfloat (run ((Traffic){ far_away, 1, .model = models[i] }).error, <, 0.1);
  }
}

static void
test_one_track_teaches_its_corner (void)
{
  g_autoptr (ActModel) model = learn ((Traffic){ corner, 1, .noise = 0.05, .shift = 0.3 });
  Score score = run ((Traffic){ corner, 1, .noise = 0.02, .model = model });

  g_assert_cmpfloat (score.error, <, 0.35 * score.steady_error);
}

static void
test_a_model_is_of_use_from_the_first_track (void)
{
  g_autoptr (ActModel) model = learn ((Traffic){ corner, 60, .noise = 0.05, .shift = 0.1 });
  Score score = run ((Traffic){ corner, 10, .noise = 0.05, .model = model });

  assert_calibrated_within (score, 0.2);
  g_assert_cmpuint (score.foreseen, >, 0.9 * score.n);
}

static void
test_a_learner_upstream (void)
{
  g_autoptr (ActLearner) learner = act_learner_open (NULL, NULL, NULL, NULL);

  assert_calibrated_within (run ((Traffic){ corner, 60, .noise = 0.05, .learner = learner }), 0.25);
}

static void
test_the_second_track_of_a_stream_turns (void)
{
  g_autoptr (ActLearner) learner = act_learner_open (NULL, NULL, NULL, NULL);
  g_autoptr (ActPredictor) predictor = act_predictor_new ("2", NULL);
  Traffic traffic = { corner, 1, .noise = 0.05, .learner = learner, .predictor = predictor };

  run (traffic);
  traffic.shift = 0.3;
  traffic.noise = 0.02;
  Score second = run (traffic);
  g_assert_cmpfloat (second.error, <, 0.5 * second.steady_error);
}

static void
test_a_swapped_model_takes_over_at_once (void)
{
  g_autoptr (ActModel) left = learn ((Traffic){ corner, 30, .noise = 0.05 });
  g_autoptr (ActModel) right = learn ((Traffic){ other_corner, 30, .noise = 0.05, .shift = 0.1 });
  g_autoptr (ActPredictor) predictor = act_predictor_new ("2", NULL);

  run ((Traffic){ corner, 30, .noise = 0.05, .model = left, .predictor = predictor });
  Score score =
      run ((Traffic){ other_corner, 2, .noise = 0.05, .model = right, .predictor = predictor });
  g_assert_cmpfloat (score.error, <, 0.3 * score.steady_error);
}

static void
test_three_axes_after_two (void)
{
  g_autoptr (ActPredictor) predictor = act_predictor_new ("2", NULL);

  run ((Traffic){ corner, 3, .predictor = predictor });
  assert_calibrated_within (
      run ((Traffic){ climb, 60, TRUE, .noise = 0.05, .predictor = predictor }), 0.3);
}

static void
test_a_patrol_learns_from_its_own_laps (void)
{
  Score score = run ((Traffic){ patrol, 1, .noise = 0.01 });

  g_assert_cmpfloat (score.error, <, 0.5 * score.steady_error);
}

static void
test_irregular_sampling (void)
{
  assert_calibrated_within (run ((Traffic){ corner, 80, .noise = 0.05, .dropped = 0.4 }), 0.3);
}

/* At a horizon of 64 steps, the experts are consulted on one observation in four. */
static void
test_predictions_between_consultations (void)
{
  g_autoptr (ActPredictor) predictor = act_predictor_new ("2", NULL);
  g_autoptr (ActSpace) space = act_space_new (&(ActSpace){ .axes = 2 });
  g_autoptr (ActTracker) tracker = act_tracker_new (space, FALSE, 0);
  const Traffic traffic = { .predictor = predictor };

  for (guint i = 0; i < 4000; i++) {
    double t = i / 32.0;
    ActObservation seen = { i * ACT_SECOND / 32, "a", .position = { 10 * cos (t), 10 * sin (t) } };
    ActPrediction prediction = { 0 };

    g_assert_true (act_tracker_observe (tracker, &seen, NULL));
    act_tracker_advance (tracker, seen.time);
    drain (&traffic, tracker, &prediction);
    /* Holding the last displacement for three steps would miss by 1.6. */
    if (i > 3500)
      g_assert_cmpfloat (hypot (prediction.position[0] - 10 * cos (t + HORIZON),
                                prediction.position[1] - 10 * sin (t + HORIZON)),
                         <, 0.3);
  }
  g_assert_cmpuint (act_predictor_get_stats (predictor).outcomes, <, 1000);
}

static void
test_units_do_not_matter (void)
{
  Score plain = run ((Traffic){ corner, 20, .noise = 0.05 });
  Score large =
      run ((Traffic){ corner, 20, .noise = 0.05, .scale = 1e3, .shift = 5e9, .slowing = 60 });
  Score small = run ((Traffic){ corner, 20, .noise = 0.05, .scale = 1e-6, .shift = -3 });

  g_assert_cmpfloat_with_epsilon (large.error / plain.error, 1, 0.01);
  g_assert_cmpfloat_with_epsilon (small.error / plain.error, 1, 0.01);
}

static void
test_standing_objects (void)
{
  g_assert_cmpfloat (run ((Traffic){ standing, 20 }).error, <, 1e-4);
  assert_calibrated_within (run ((Traffic){ standing, 40, .noise = 0.05 }), 0.4);
}

static void
test_wild_tracks_do_no_lasting_harm (void)
{
  g_autoptr (ActPredictor) predictor = act_predictor_new ("2,0.000001,1e9", NULL);

  run ((Traffic){ leaping, 24, .predictor = predictor });
  Score score = run ((Traffic){ corner, 100, .noise = 0.05, .predictor = predictor });
  g_assert_cmpfloat (score.error, <, score.steady_error);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/predictor/malformed-horizons", test_malformed_horizons_are_refused);
  g_test_add_func ("/predictor/several-horizons", test_horizons_do_not_affect_each_other);
  g_test_add_func ("/predictor/three-axes", test_three_axes_after_two);
  g_test_add_func ("/predictor/patrol", test_a_patrol_learns_from_its_own_laps);
  g_test_add_func ("/predictor/irregular", test_irregular_sampling);
  g_test_add_func ("/predictor/between", test_predictions_between_consultations);
  g_test_add_func ("/predictor/units", test_units_do_not_matter);
  g_test_add_func ("/predictor/standing", test_standing_objects);
  g_test_add_func ("/predictor/wild", test_wild_tracks_do_no_lasting_harm);
  g_test_add_func ("/predictor/model/nothing-learned",
                   test_nothing_learned_is_no_worse_than_constant_velocity);
  g_test_add_func ("/predictor/model/one-track", test_one_track_teaches_its_corner);
  g_test_add_func ("/predictor/model/rehearsed", test_a_model_is_of_use_from_the_first_track);
  g_test_add_func ("/predictor/model/growing", test_a_learner_upstream);
  g_test_add_func ("/predictor/model/second", test_the_second_track_of_a_stream_turns);
  g_test_add_func ("/predictor/model/swapped", test_a_swapped_model_takes_over_at_once);
  return g_test_run ();
}
