#include "core/base/error.h"
#include "tests/sim/tracks.h"

#define N_POINTS 21
#define WIDTH 0.5

/* A model that is nothing but a map: a stem going east that forks, to the north and straight on. */
G_DECLARE_FINAL_TYPE (Fork, fork_model, TEST, FORK, ActModel)
struct _Fork {
  ActModel parent;
  ActMap map;
  ActMapPoint points[3][N_POINTS];
  ActMapActivity activities[3];
};
G_DEFINE_FINAL_TYPE (Fork, fork_model, ACT_TYPE_MODEL)

static const ActMap *
fork_get_map (ActModel *model)
{
  return &TEST_FORK (model)->map;
}

static void
fork_model_class_init (ForkClass *klass)
{
  ACT_MODEL_CLASS (klass)->get_map = fork_get_map;
}

/* Each activity is 100 long and takes 10 s. Four in ten stand for 20 s halfway along the stem. */
static void
fork_model_init (Fork *self)
{
  static const ActMapTransition transitions[] = { { 0, 1, 30 }, { 0, 2, 70 } };
  g_autoptr (ActSpace) space = act_space_new (&(ActSpace){ .axes = 2 });
  g_autofree ActAlarmLog *log = g_new0 (ActAlarmLog, 1);

  for (guint k = 0; k < 3; k++) {
    for (guint i = 0; i < N_POINTS; i++)
      self->points[k][i] = (ActMapPoint){
        { (k > 0) * 100 + (k != 1) * 5.0 * i, (k == 1) * 5.0 * i }, WIDTH, i / 2.0
      };
    self->activities[k] = (ActMapActivity){
      k + 1, NULL, 100, k == 0, k > 0, { N_POINTS, self->points[k], 100, 0.1 }
    };
  }
  self->points[0][10].stops = 0.4;
  self->points[0][10].dwell = 0.4 * 20;
  self->map = (ActMap){ .axes = 2,
                        .period = 0.1,
                        .noise = 0.2,
                        .n_activities = 3,
                        .n_transitions = 2,
                        .activities = self->activities,
                        .transitions = transitions };
  act_model_seal (ACT_MODEL (self), space, log);
}

static void
assert_like_the_fork (Fork *model)
{
  g_autoptr (GPtrArray) paths =
      simulate (&(ActSimulatorSettings){ .model = ACT_MODEL (model), .num_tracks = 800 }, NULL);
  double north = 0, stops = 0, stood = 0, offset = 0, pace = 0, noise = 0, n = paths->len;

  for (guint i = 0; i < paths->len; i++) {
    const ActPath *path = paths->pdata[i];
    double extra = time_of_reaching (path, 0, 60) - time_of_reaching (path, 0, 40) - 2;
    north += path->samples[path->n - 1].position[1] > 50;
    stops += extra > 5;
    stood += extra;
    offset += pow (path->samples[0].position[1], 2);
    pace += pow (log (time_of_reaching (path, 0, 40) / 4), 2);
    noise += path->noise;
    g_assert_cmpfloat_with_epsilon (path->period, 0.1, 1e-9);
  }
  g_assert_cmpfloat_with_epsilon (north / n, 0.3, 0.05);
  g_assert_cmpfloat_with_epsilon (stops / n, 0.4, 0.05);
  g_assert_cmpfloat_with_epsilon (stood / stops, 20, 1.5);
  g_assert_cmpfloat_with_epsilon (sqrt (offset / n), WIDTH, 0.05);
  g_assert_cmpfloat_with_epsilon (sqrt (pace / n), 0.1, 0.015);
  g_assert_cmpfloat_with_epsilon (noise / n, 0.2, 0.02);
}

static void
test_follows_routes_by_evidence (void)
{
  static const guint left[] = { 0, 1 }, ahead[] = { 0, 2 };
  static const ActMapRoute routes[] = {
    { .id = ACT_NO_ID, .evidence = 3, .n_chain = 2, .chain = left, .line.pace_deviation = 0.1 },
    { .id = 4, .evidence = 7, .n_chain = 2, .chain = ahead, .line.pace_deviation = 0.1 },
  };
  g_autoptr (Fork) model = g_object_new (fork_model_get_type (), NULL);

  model->map.n_transitions = 0;
  model->map.n_routes = G_N_ELEMENTS (routes);
  model->map.routes = routes;
  assert_like_the_fork (model);
}

static void
test_walks_the_graph_without_routes (void)
{
  g_autoptr (Fork) model = g_object_new (fork_model_get_type (), NULL);

  assert_like_the_fork (model);
}

static void
test_a_route_keeps_to_its_own_line (void)
{
  g_autoptr (Fork) model = g_object_new (fork_model_get_type (), NULL);
  ActMapRoute route = { .id = 4, .evidence = 1, .line = model->activities[1].line };

  model->map.n_routes = 1;
  model->map.routes = &route;
  g_autoptr (GPtrArray) paths = simulate (
      &(ActSimulatorSettings){ .model = ACT_MODEL (model), .num_tracks = 1, .labelled = TRUE },
      NULL);
  const ActPath *path = paths->pdata[0];
  g_assert_cmpstr (path->route, ==, "route-4");
  for (guint i = 0; i < path->n; i++)
    g_assert_cmpfloat_with_epsilon (path->samples[i].position[0], 100, 4 * WIDTH);
}

static void
test_an_empty_model_is_refused (void)
{
  g_autoptr (Fork) model = g_object_new (fork_model_get_type (), NULL);
  g_autoptr (GError) error = NULL;

  model->map = (ActMap){ 0 };
  g_assert_null (act_simulator_new (&(ActSimulatorSettings){ .model = ACT_MODEL (model) }, &error));
  g_assert_error (error, ACT_ERROR, ACT_ERROR_SETTING);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/imitation/follows-routes-by-evidence", test_follows_routes_by_evidence);
  g_test_add_func ("/imitation/walks-the-graph-without-routes",
                   test_walks_the_graph_without_routes);
  g_test_add_func ("/imitation/an-empty-model-is-refused", test_an_empty_model_is_refused);
  g_test_add_func ("/imitation/a-route-keeps-to-its-own-line", test_a_route_keeps_to_its_own_line);
  return g_test_run ();
}
