#include "core/base/error.h"
#include "core/sim/uav-grid.h"
#include "tests/sim/tracks.h"

static guint
count_routes (const GPtrArray *paths, guint *strays)
{
  g_autoptr (GHashTable) names = g_hash_table_new (NULL, NULL);

  *strays = 0;
  for (guint i = 0; i < paths->len; i++) {
    const ActPath *path = paths->pdata[i];
    if (path->route)
      g_hash_table_add (names, (gpointer) path->route);
    else
      ++*strays;
  }
  return g_hash_table_size (names);
}

static void
test_every_scene_gives_its_tracks_and_routes (void)
{
  static const struct {
    const char *name;
    guint tracks, routes, most_strays, least_crowd;
  } scenes[] = {
    { "t-crossing", 100, 2, 0, 3 },      { "uav-grid", 72, 5, 0, 1 },
    { "junction", 600, 12, 30, 10 },     { "roundabout", 600, 14, 0, 20 },
    { "stop-junction", 600, 14, 0, 20 }, { "city", 400, 20, 0, 10 },
    { "airways", 400, 12, 0, 5 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (scenes); i++) {
    guint crowd, strays;
    g_test_message ("%s", scenes[i].name);
    g_autoptr (GPtrArray) paths =
        simulate (&(ActSimulatorSettings){ scenes[i].name, .seed = 1, .labelled = TRUE }, &crowd);
    g_assert_cmpuint (paths->len, ==, scenes[i].tracks);
    g_assert_cmpuint (count_routes (paths, &strays), ==, scenes[i].routes);
    g_assert_true (strays <= scenes[i].most_strays && strays >= scenes[i].most_strays / 4);
    g_assert_cmpuint (crowd, >=, scenes[i].least_crowd);
  }
}

static gboolean
same_first_track (guint32 seed, guint32 other_seed)
{
  g_autoptr (GPtrArray) a = simulate (&(ActSimulatorSettings){ "junction", NULL, seed, 5 }, NULL);
  g_autoptr (GPtrArray) b =
      simulate (&(ActSimulatorSettings){ "junction", NULL, other_seed, 5 }, NULL);
  const ActPath *x = a->pdata[0], *y = b->pdata[0];

  g_assert_null (x->route);
  return x->n == y->n
         && act_squared_distance (x->samples[x->n - 1].position, y->samples[x->n - 1].position)
                == 0;
}

static void
test_the_seed_decides (void)
{
  g_assert_true (same_first_track (3, 3));
  g_assert_false (same_first_track (3, 4));
}

static void
test_half_slow_down_before_turning (void)
{
  g_autoptr (GPtrArray) paths =
      simulate (&(ActSimulatorSettings){ "t-crossing", .labelled = TRUE }, NULL);
  guint turning = 0;

  for (guint i = 0; i < paths->len; i++) {
    const ActPath *path = paths->pdata[i];
    double speed = 10 / (time_of_reaching (path, 1, -12) - time_of_reaching (path, 1, -22));
    gboolean turns = path->samples[path->n - 1].position[0] < -40;
    g_assert_cmpstr (path->route, ==, turns ? "left" : "straight");
    g_assert_cmpint (speed < 8, ==, turns);
    turning += turns;
  }
  g_assert_cmpuint (turning, ==, 50);
}

/* Counts the flight's steps from node to node, as its positions show them. */
static void
count_edges (const ActPath *path, double counts[9][9])
{
  guint at = ACT_UAV_ENTRY;

  for (guint i = 0; i < path->n; i++)
    for (guint node = 0; node < 9; node++) {
      double position[ACT_MAX_AXES] = { 0 };
      act_uav_node_position (node, position);
      if (node != at && act_squared_distance (position, path->samples[i].position) < 0.25) {
        counts[at][node]++;
        at = node;
      }
    }
  g_assert_cmpuint (at, ==, ACT_UAV_EXIT);
}

static void
test_flights_follow_the_true_odds (void)
{
  guint crowd;
  g_autoptr (GPtrArray) paths =
      simulate (&(ActSimulatorSettings){ "uav-grid", .num_tracks = 800 }, &crowd);
  double counts[9][9] = { 0 };

  g_assert_cmpuint (crowd, ==, 1);
  for (guint i = 0; i < paths->len; i++)
    count_edges (paths->pdata[i], counts);
  for (guint i = 0; i < ACT_UAV_N_EDGES; i++) {
    const ActUavEdge *edge = &act_uav_edges[i];
    double leaving = 0;
    for (guint to = 0; to < 9; to++)
      leaving += counts[edge->from][to];
    g_assert_cmpfloat_with_epsilon (counts[edge->from][edge->to] / leaving, edge->odds, 0.06);
  }
}

/* The east arm has one lane in, north of its centre line. */
static gboolean
is_queueing (const ActState *state)
{
  return state->observed.position[0] > 14 && state->observed.position[1] > 0.5;
}

static void
test_queues_are_long_and_keep_their_distance (void)
{
  g_autoptr (ActSimulator) simulator =
      act_simulator_new (&(ActSimulatorSettings){ "stop-junction" }, NULL);
  guint longest = 0;

  for (ActFrame *frame; (frame = act_simulator_next (simulator)); act_frame_unref (frame)) {
    guint length = 0;
    double ahead = -INFINITY;
    for (const ActState *state = frame->states; state && state < frame->states + frame->n_states;
         state++)
      if (is_queueing (state)) {
        g_assert_cmpfloat (state->observed.position[0] - ahead, >, 6);
        ahead = state->observed.position[0];
        length++;
      }
    longest = MAX (longest, length);
  }
  g_assert_cmpuint (longest, >=, 6);
}

static void
test_settings_past_limits_are_refused (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) smallest = simulate (&(ActSimulatorSettings){ "city", .size = 1 }, NULL);
  g_autoptr (GPtrArray) largest =
      simulate (&(ActSimulatorSettings){ "city", .size = 70, .num_tracks = 50 }, NULL);

  g_assert_true (smallest->len == 40 && largest->len == 50);
  g_assert_null (act_simulator_new (&(ActSimulatorSettings){ "city", .size = 71 }, NULL));
  g_assert_null (act_simulator_new (&(ActSimulatorSettings){ "moon" }, &error));
  g_assert_error (error, ACT_ERROR, ACT_ERROR_SETTING);
  g_assert_nonnull (strstr (error->message, "roundabout"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/scenes/every-scene-gives-its-tracks-and-routes",
                   test_every_scene_gives_its_tracks_and_routes);
  g_test_add_func ("/scenes/the-seed-decides", test_the_seed_decides);
  g_test_add_func ("/scenes/half-slow-down-before-turning", test_half_slow_down_before_turning);
  g_test_add_func ("/scenes/flights-follow-the-true-odds", test_flights_follow_the_true_odds);
  g_test_add_func ("/scenes/queues-are-long-and-keep-their-distance",
                   test_queues_are_long_and_keep_their_distance);
  g_test_add_func ("/scenes/settings-past-limits-are-refused",
                   test_settings_past_limits_are_refused);
  return g_test_run ();
}
