/* The experiments of Tiger's thesis, chapter 6. */
#include "core/sim/simulator.h"
#include "core/sim/uav-grid.h"
#include "tests/gp/rig.h"
#include <math.h>

static void
simulate (Rig *rig, ActSimulatorSettings settings, gboolean frozen)
{
  g_autoptr (ActSimulator) simulator = act_simulator_new (&settings, NULL);
  for (ActFrame *frame; (frame = act_simulator_next (simulator));)
    rig_process (rig, frame, frozen);
}

/* Returns: how far cars have driven, on average, when their turn is recognised */
static double
distance_to_recognise_the_turn (const char *options)
{
  g_autoptr (Rig) rig = rig_new (NULL, options, 0);
  simulate (rig, (ActSimulatorSettings){ .scene = "t-crossing", .seed = 1 }, FALSE);
  g_assert_cmpuint (rig_map (rig)->n_activities, ==, 3);
  guint turn = rig_id_near (rig, -30, 0), n = 0;

  double sum = 0;
  for (guint32 seed = 2; seed < 42; seed++) {
    simulate (rig, (ActSimulatorSettings){ .scene = "t-crossing", .seed = seed, .num_tracks = 1 },
              TRUE);
    const Said *end = &g_array_index (rig->said, Said, rig->said->len), *said = end;
    while (rig_odds (&said[-1].recognition.activities, turn) > 0.7)
      said--;
    g_assert_true ((said < end) == (end[-1].position[0] < -30));
    g_assert_cmpuint (rig->chain->len, ==, 2);
    if (said < end) {
      sum += 70 + said->position[1] - said->position[0];
      n++;
    }
  }
  return sum / n;
}

static void
test_t_crossing (void)
{
  double position = distance_to_recognise_the_turn ("dimensions=position");
  double heading = distance_to_recognise_the_turn ("dimensions=position+heading");
  double velocity = distance_to_recognise_the_turn ("dimensions=position+velocity");
  g_test_message ("turn recognised after %.1f m, %.1f m and %.1f m", position, heading, velocity);
  g_assert_cmpfloat (heading, <, position - 0.5);
  g_assert_cmpfloat (velocity, <, heading - 5);
}

static const ActMapActivity *
activity_on_edge (Rig *rig, const ActUavEdge *edge)
{
  double from[2], to[2];
  act_uav_node_position (edge->from, from);
  act_uav_node_position (edge->to, to);
  double x = (from[0] + to[0]) / 2, y = (from[1] + to[1]) / 2;

  guint index;
  const ActMapPoint *point = rig_point_near (rig, x, y, &index);
  g_assert_cmpfloat (hypot (point->position[0] - x, point->position[1] - y), <, 0.15);
  for (guint k = 0; k < 2; k++)
    g_assert_cmpfloat ((point[1].position[k] - point[0].position[k]) * (to[k] - from[k]), >=, 0);
  return &rig_map (rig)->activities[index];
}

/* Checks that the graph is the grid's, and sets the @odds of each edge from its node. */
static void
assert_is_the_grid (Rig *rig, double odds[ACT_UAV_N_EDGES])
{
  /* Three nodes only turn a corner, which leaves 8 activities. Node 4 has two ways in and two out,
   * which short ones may connect. */
  const ActMap *map = rig_map (rig);
  guint n_long = 0;
  for (const ActMapActivity *activity = map->activities;
       activity < map->activities + map->n_activities; activity++) {
    const double *middle = activity->line.points[activity->line.n / 2].position;
    n_long += activity->line.length > 1;
    g_assert_true (activity->line.length > 1 || hypot (middle[0] - 2, middle[1] - 2) < 0.5);
  }
  g_assert_cmpuint (n_long, ==, 8);
  g_assert_cmpuint (map->n_activities, <=, 12);

  double leaving[9] = { 0 };
  for (guint e = 0; e < ACT_UAV_N_EDGES; e++) {
    odds[e] = activity_on_edge (rig, &act_uav_edges[e])->evidence;
    leaving[act_uav_edges[e].from] += odds[e];
  }
  for (guint e = 0; e < ACT_UAV_N_EDGES; e++)
    odds[e] /= leaving[act_uav_edges[e].from];
}

static void
test_uav_grid (void)
{
  double mean[ACT_UAV_N_EDGES] = { 0 };
  const guint runs = 6;
  for (guint32 seed = 1; seed <= runs; seed++) {
    g_autoptr (Rig) rig = rig_new (NULL, NULL, 0);
    double odds[ACT_UAV_N_EDGES];
    simulate (rig, (ActSimulatorSettings){ .scene = "uav-grid", .seed = seed }, FALSE);
    act_learner_finish (rig->learner, NULL);
    g_assert_cmpuint (rig_map (rig)->tracks, ==, 72);
    assert_is_the_grid (rig, odds);

    /* 72 flights give a branch's odds to about 0.07. */
    for (guint e = 0; e < ACT_UAV_N_EDGES; e++) {
      g_assert_cmpfloat_with_epsilon (odds[e], act_uav_edges[e].odds, 0.21);
      mean[e] += odds[e] / runs;
    }
  }
  for (guint e = 0; e < ACT_UAV_N_EDGES; e++)
    g_assert_cmpfloat_with_epsilon (mean[e], act_uav_edges[e].odds, 0.08);
}

static void
test_a_simulated_model_teaches_the_same_graph (void)
{
  g_autoptr (Rig) teacher = rig_new (NULL, NULL, 0);
  g_autoptr (Rig) pupil = rig_new (NULL, NULL, 0);
  double taught[ACT_UAV_N_EDGES], learned[ACT_UAV_N_EDGES];
  simulate (teacher, (ActSimulatorSettings){ .scene = "uav-grid", .seed = 1 }, FALSE);
  assert_is_the_grid (teacher, taught);
  simulate (pupil, (ActSimulatorSettings){ .model = teacher->model, .seed = 2, .num_tracks = 300 },
            FALSE);
  assert_is_the_grid (pupil, learned);
  for (guint e = 0; e < ACT_UAV_N_EDGES; e++)
    g_assert_cmpfloat_with_epsilon (learned[e], taught[e], 0.1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/thesis/t-crossing", test_t_crossing);
  g_test_add_func ("/thesis/uav-grid", test_uav_grid);
  g_test_add_func ("/thesis/simulation", test_a_simulated_model_teaches_the_same_graph);
  return g_test_run ();
}
