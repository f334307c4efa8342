/* What the ahmm learner makes of tracks, through the interface that every model shares. */
#include "core/sim/simulator.h"
#include "tests/ahmm/scenes.h"

static ActModel *
learn_room (const Room *room, guint n, const char *options, gboolean labelled)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GPtrArray) paths = room_walk_all (room, n, random);
  return model_learn ("ahmm", options, paths, labelled);
}

/* Returns: (transfer full): the route @route of @room, with a fix at the given @period */
static ActPath *
walk (const Room *room, const char *route, double period)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (7);
  g_autoptr (ActPath) coarse = room_walk (room, route, random);
  ActPath *path = act_path_new ((guint) (coarse->samples[coarse->n - 1].t / period) + 1, 2, 0);
  for (guint t = 0; t < path->n; t++) {
    path->samples[t].t = t * period;
    act_path_position_at (coarse, t * period, path->samples[t].position);
  }
  return path;
}

static guint
route_of (ActModel *model, const Room *room, const char *route)
{
  g_autoptr (ActPath) path = walk (room, route, 0.1);
  return act_model_conclude (model, path).route;
}

static guint
count_routes (ActModel *model)
{
  const ActMap *map = act_model_get_map (model);
  guint n = 0;
  for (guint r = 0; r < map->n_routes; r++)
    n += map->routes[r].id != ACT_NO_ID;
  return n;
}

static void
test_routes_are_told_apart (gconstpointer options)
{
  g_autoptr (ActModel) model = learn_room (&entryway, 6, options, FALSE);
  g_autoptr (GHashTable) ids = g_hash_table_new (NULL, NULL);
  for (const char *const *route = entryway.routes; *route; route++) {
    g_autoptr (ActPath) path = walk (&entryway, *route, 0.1);
    ActJourney journey = act_model_conclude (model, path);
    g_assert_true (journey.route && journey.entry && journey.exit);
    g_assert_true (g_hash_table_add (ids, GUINT_TO_POINTER (journey.route)));

    ActRecognition late = model_recognise (model, path, path->n * 9 / 10, 0);
    g_assert_cmpuint (late.routes.items[0].id, ==, journey.route);
    g_assert_cmpfloat (late.unknown, <, 0.1);
  }
  g_assert_cmpuint (count_routes (model), ==, 8);
}

static void
test_sizes_are_kept (void)
{
  for (guint behaviours = 2; behaviours < 12; behaviours += 4) {
    g_autofree char *options =
        g_strdup_printf ("behaviours=%u,activities=25,states=60", behaviours);
    g_autoptr (ActModel) model = learn_room (&lab, 3, options, FALSE);
    const ActMap *map = act_model_get_map (model);
    guint states = 0;
    for (guint a = 0; a < map->n_activities; a++)
      states += map->activities[a].line.n / 2;
    g_assert_cmpuint (count_routes (model), ==, behaviours);
    g_assert_cmpuint (map->n_activities, ==, 25);
    g_assert_cmpuint (states, ==, 60);
  }
}

static void
test_a_few_labels_name_the_routes (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GPtrArray) paths = room_walk_all (&lab, 5, random);
  g_autoptr (ActLearner) learner = learner_open (NULL, "ahmm", NULL);
  for (guint i = 0; i < paths->len; i++)
    learner_teach (learner, paths->pdata[i], i == 6 || i == 7, NULL);
  act_learner_finish (learner, NULL);

  g_autoptr (ActModel) model = act_learner_get_model (learner);
  for (guint r = 0; lab.routes[r]; r++) {
    g_autoptr (ActPath) path = walk (&lab, lab.routes[r], 0.1);
    ActJourney journey = act_model_conclude (model, path);
    g_assert_cmpuint (journey.route, !=, ACT_NO_ID);
    g_assert_cmpstr (journey.name, ==, r < 2 ? lab.routes[r] : NULL);
  }
}

static void
test_one_track_is_a_model (void)
{
  g_autoptr (ActLearner) learner = learner_open (NULL, "ahmm", NULL);
  g_autoptr (ActPath) path = walk (&lab, "abfg", 0.2);
  g_autoptr (ActModel) empty = act_learner_get_model (learner);
  g_assert_cmpfloat (model_recognise (empty, path, 5, 5).unknown, ==, 1);
  g_assert_cmpuint (act_model_conclude (empty, path).route, ==, ACT_NO_ID);

  act_learner_set_live (learner, TRUE);
  learner_teach (learner, path, FALSE, NULL);
  g_assert_true (act_learner_save (learner, NULL)); /* which waits until it is learned */
  g_autoptr (ActModel) model = act_learner_get_model (learner);
  g_assert_cmpuint (route_of (model, &lab, "abh"), !=, ACT_NO_ID);
  g_assert_cmpuint (route_of (model, &lab, "gfba"), ==, ACT_NO_ID);
}

static void
test_a_wild_fix_spoils_nothing (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GPtrArray) paths = room_walk_all (&entryway, 6, random);
  for (guint i = 0; i < 3; i++)
    ((ActPath *) paths->pdata[8 * (gsize) i])->samples[0].position[0] = 1e9;
  g_autoptr (ActModel) model = model_learn ("ahmm", NULL, paths, FALSE);
  for (const char *const *route = entryway.routes; *route; route++)
    g_assert_cmpuint (route_of (model, &entryway, *route), !=, ACT_NO_ID);
}

/* The corridor is shared until 7 m, where one route turns off. */
static void
test_smoothing_and_prediction (void)
{
  g_autoptr (ActModel) model = learn_room (&lab, 8, NULL, TRUE);
  g_autoptr (ActPath) path = walk (&lab, "abde", 0.1);
  ActJourney journey = act_model_conclude (model, path);
  ActRecognition filtered = model_recognise (model, path, 40, 0);
  ActRecognition smoothed = model_recognise (model, path, 40, path->n - 40);
  g_assert_cmpuint (filtered.routes.n, >, 1);
  g_assert_cmpuint (smoothed.routes.items[0].id, ==, journey.route);
  g_assert_cmpfloat (smoothed.routes.items[0].p, >, 0.95);

  ActGuess guesses[ACT_MAX_GUESSES];
  g_assert_cmpuint (act_model_foresee (model, &filtered, path->samples[39].position, 2, guesses), >,
                    1);
  g_assert_cmpfloat (act_squared_distance (guesses[0].position, path->samples[59].position), <,
                     0.25);

  ActRanking next, exits;
  ActRecognition turned = model_recognise (model, path, path->n - 5, 0);
  act_model_look_ahead (model, &filtered, &next, &exits);
  g_assert_true (next.n > 0 && exits.n > 1);
  act_model_look_ahead (model, &turned, &next, &exits);
  g_assert_cmpuint (exits.items[0].id, ==, journey.exit);
  double to_go = lab.corners['e' - 'a'][1] - path->samples[path->n - 6].position[1];
  g_assert_cmpfloat_with_epsilon (exits.items[0].value, to_go, 0.4);
}

/* Returns: the reason for the highest score of @path, or -1 if that raises no alarm */
static int
alarm_of (ActModel *model, const ActPath *path)
{
  g_autofree ActFollower *follower = act_model_follow (model);
  const ActAlarm *alarm = act_model_get_alarm (model);
  double peak = act_alarm_threshold (alarm, 0.001);
  int worst = -1;
  for (guint t = 0; t < path->n; t++) {
    ActSighting sighting = act_sighting_of_path (path, t);
    ActSurprise surprise;
    ActReason reason;
    act_model_observe (model, follower, &sighting, NULL, &surprise);
    double score = act_alarm_score (alarm, &surprise, &reason);
    worst = score > peak ? (int) reason : worst;
    peak = MAX (score, peak);
  }
  return worst;
}

static const Room crossing = {
  "crossing",
  0,
  0,
  40,
  60,
  .corners = { { 0, 0 }, { 8, 0 }, { 16, 0 }, { 8, -8 }, { 8, 8 }, { 14, 6 } },
  .routes = { "abc", "dbe" }
};

static void
test_surprises_have_reasons (void)
{
  g_autoptr (ActModel) model = learn_room (&crossing, 40, NULL, FALSE);
  static const struct {
    const char *route;
    double slowness, stop;
    int reason;
  } cases[] = {
    { "abc", 1, 0, -1 },
    { "abf", 1, 0, ACT_REASON_OFF_PATH },
    { "cba", 1, 0, ACT_REASON_WRONG_WAY },
    { "abe", 1, 0, ACT_REASON_RARE_TRANSITION },
    { "abc", 0.4, 0, ACT_REASON_SPEED },
    { "abc", 6, 0, ACT_REASON_SPEED },
    { "be", 1, 0, -1 },
    { "abc", 1, 60, ACT_REASON_STOP },
  };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (ActPath) path = walk (&crossing, cases[i].route, 0.1);
    for (guint t = 0; t < path->n; t++)
      path->samples[t].t = path->samples[t].t * cases[i].slowness + (t > 50) * cases[i].stop;
    g_assert_cmpint (alarm_of (model, path), ==, cases[i].reason);
  }
}

static void
test_a_free_behaviour_can_end (void)
{
  g_autoptr (ActPath) path = walk (&lab, "cbh", 0.1);
  g_autoptr (ActModel) model = learn_room (&lab, 8, "fixed=0", TRUE);
  g_assert_cmpuint (model_recognise (model, path, 10, path->n - 10).routes.items[0].id, ==,
                    route_of (model, &lab, "cbde"));
  g_assert_cmpuint (model_recognise (model, path, path->n - 5, 5).routes.items[0].id, ==,
                    route_of (model, &lab, "abh"));
}

static void
rescale (gpointer data, gpointer unused)
{
  ActPath *path = data;
  path->noise *= 1000;
  for (ActSample *sample = path->samples; sample < path->samples + path->n; sample++)
    *sample = (ActSample){ sample->t * 60,
                           { sample->position[0] * 1000 + 5e6, sample->position[1] * 1000 - 3e6 } };
}

static void
test_units_do_not_matter (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GPtrArray) paths = room_walk_all (&home, 3, random);
  g_autoptr (ActPath) path = walk (&home, "aefg", 0.1);
  g_autoptr (ActModel) plain = model_learn ("ahmm", NULL, paths, FALSE);
  ActRecognition before = model_recognise (plain, path, 45, 0);

  g_ptr_array_foreach (paths, rescale, NULL);
  rescale (path, NULL);
  g_autoptr (ActModel) scaled = model_learn ("ahmm", NULL, paths, FALSE);
  ActRecognition after = model_recognise (scaled, path, 45, 0);
  g_assert_cmpuint (after.routes.items[0].id, ==, before.routes.items[0].id);
  g_assert_cmpfloat_with_epsilon (after.routes.items[0].p, before.routes.items[0].p, 0.05);
  g_assert_cmpfloat_with_epsilon (after.pace, before.pace, 0.01);
}

static void
test_a_model_can_be_simulated (void)
{
  g_autoptr (ActModel) model = learn_room (&entryway, 6, NULL, TRUE);
  g_autoptr (ActSimulator) simulator = act_simulator_new (
      &(ActSimulatorSettings){ .model = model, .num_tracks = 30, .labelled = TRUE }, NULL);
  guint right = 0;
  for (ActFrame *frame; (frame = act_simulator_next (simulator)); act_frame_unref (frame))
    for (guint i = 0; frame->events && i < frame->events->len; i++) {
      const ActEvent *event = &g_array_index (frame->events, ActEvent, i);
      if (event->type != ACT_EVENT_TRACK_END)
        continue;
      g_autoptr (ActPath) path = act_event_to_path (event, frame->space);
      right += act_model_conclude (model, path).name == path->route;
    }
  g_assert_cmpuint (right, ==, 30);
  g_assert_cmpfloat_with_epsilon (act_model_similarity (model, 0, 0), 1, 1e-9);
}

int
main (int argc, char **argv)
{
  static const char *const variants[] = { "levels=2", "levels=1", "fixed=0", "levels=1,fixed=0",
                                          "mixtures=2" };
  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (variants); i++) {
    g_autofree char *path = g_strconcat ("/learning/routes-are-told-apart/", variants[i], NULL);
    g_test_add_data_func (path, variants[i], test_routes_are_told_apart);
  }
  g_test_add_func ("/learning/sizes-are-kept", test_sizes_are_kept);
  g_test_add_func ("/learning/a-few-labels-name-the-routes", test_a_few_labels_name_the_routes);
  g_test_add_func ("/learning/one-track-is-a-model", test_one_track_is_a_model);
  g_test_add_func ("/learning/a-wild-fix-spoils-nothing", test_a_wild_fix_spoils_nothing);
  g_test_add_func ("/learning/smoothing-and-prediction", test_smoothing_and_prediction);
  g_test_add_func ("/learning/surprises-have-reasons", test_surprises_have_reasons);
  g_test_add_func ("/learning/a-free-behaviour-can-end", test_a_free_behaviour_can_end);
  g_test_add_func ("/learning/units-do-not-matter", test_units_do_not_matter);
  g_test_add_func ("/learning/a-model-can-be-simulated", test_a_model_can_be_simulated);
  return g_test_run ();
}
