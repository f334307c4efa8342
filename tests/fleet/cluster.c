/* Three servers, four cameras and two workers, of which a server and a worker are killed. A worker
 * is this program again, with a launch line. */
#include "tests/fleet/rig.h"
#include <gio/gio.h>
#include <nats/nats.h>
#include <signal.h>
#include <sys/prctl.h>

#define N_SERVERS 3
#define N_CAMERAS 4
#define N_WORKERS 2
#define N_TRACKS 80

typedef struct {
  ActTestServer *servers[N_SERVERS];
  const char *uri;
  Camera cameras[N_CAMERAS];
  GSubprocess *workers[N_WORKERS];
} Fleet;

static void
work (const char *line)
{
  prctl (PR_SET_PDEATHSIG, SIGKILL);
  GstElement *pipeline = gst_parse_launch (line, NULL);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  GstMessage *failure = gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (pipeline), GST_CLOCK_TIME_NONE,
                                                    GST_MESSAGE_ERROR);
  g_error ("%s", gst_structure_to_string (gst_message_get_structure (failure)));
}

static void
start_worker (Fleet *fleet, guint index)
{
  g_autoptr (GString) line = g_string_new (NULL);
  for (guint i = index; i < N_CAMERAS; i += N_WORKERS)
    g_string_append_printf (line, "%s save-interval=0.05 ! fakesink async=false ",
                            rig_worker (&fleet->cameras[i], fleet->uri, ""));
  fleet->workers[index] = g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_SILENCE, NULL,
                                            "/proc/self/exe", "--work", line->str, NULL);
}

static void
kill_worker (Fleet *fleet, guint index)
{
  g_autoptr (GSubprocess) worker = g_steal_pointer (&fleet->workers[index]);
  g_subprocess_force_exit (worker);
  g_assert_true (g_subprocess_wait (worker, NULL, NULL));
  g_assert_cmpint (g_subprocess_get_term_sig (worker), ==, SIGKILL);
}

/* Returns: the index of the server that leads the stream, or -1 if none says */
static int
find_leader (const Fleet *fleet)
{
  natsConnection *connection = NULL;
  natsMsg *reply = NULL;
  g_assert_cmpint (natsConnection_ConnectTo (&connection, fleet->servers[0]->uri), ==, NATS_OK);
  natsConnection_RequestString (&reply, connection, "$JS.API.STREAM.INFO.fleet", "", 1000);
  const char *name = reply ? strstr (natsMsg_GetData (reply), "\"leader\":\"n") : NULL;
  int leader = name ? g_ascii_digit_value (name[strlen ("\"leader\":\"n")]) : -1;
  natsMsg_Destroy (reply);
  natsConnection_Destroy (connection);
  return leader;
}

/* Starts the edges, which take the first camera to a @share of its lines, and each other less far
 * than the one before, unless that is the end. */
static void
start_edges (Fleet *fleet, double share, ActTestRun *edges[N_CAMERAS])
{
  for (guint i = 0; i < N_CAMERAS; i++) {
    edges[i] = rig_prepare_edge (&fleet->cameras[i], fleet->uri, share < 1 ? share - 0.04 * i : 1);
    gst_element_set_state (edges[i]->pipeline, GST_STATE_PLAYING);
  }
}

static void
finish_edges (ActTestRun *edges[N_CAMERAS])
{
  for (guint i = 0; i < N_CAMERAS; i++)
    act_test_succeeded (act_test_play (edges[i]));
}

static void
wait_for_tracks (const Camera *camera, guint n_tracks)
{
  const char *path = act_test_path (camera->name);
  act_test_wait_until (g_file_test (path, G_FILE_TEST_EXISTS)
                       && act_test_count_learned (path) >= n_tracks);
}

static void
disturb (Fleet *fleet)
{
  ActTestRun *edges[N_CAMERAS];
  start_edges (fleet, 0.25, edges);
  finish_edges (edges);
  wait_for_tracks (&fleet->cameras[0], N_TRACKS / 10);

  int leader;
  act_test_wait_until ((leader = find_leader (fleet)) >= 0);
  start_edges (fleet, 0.5, edges);
  act_test_wait_until (act_test_stat (edges[0], "sink", "sent") > 0);
  act_test_server_stop (fleet->servers[leader], SIGKILL);
  finish_edges (edges);
  wait_for_tracks (&fleet->cameras[0], N_TRACKS / 3);

  start_edges (fleet, 0.8, edges);
  wait_for_tracks (&fleet->cameras[0], N_TRACKS / 2);
  kill_worker (fleet, 0);
  finish_edges (edges);
  start_worker (fleet, 0);
  start_edges (fleet, 1, edges);
  finish_edges (edges);
}

static void
test_every_track_is_learned_once_though_the_leader_and_a_worker_die (void)
{
  static const char *const names[N_CAMERAS] = { "north", "east", "south", "west" };
  Fleet fleet;
  fleet.uri = act_test_cluster_start (fleet.servers, N_SERVERS);
  if (!fleet.uri)
    return;
  for (guint i = 0; i < N_CAMERAS; i++)
    fleet.cameras[i] = rig_camera (names[i], RIG_SCENE, i + 1, N_TRACKS);
  for (guint i = 0; i < N_WORKERS; i++)
    start_worker (&fleet, i);

  disturb (&fleet);
  for (guint i = 0; i < N_CAMERAS; i++)
    wait_for_tracks (&fleet.cameras[i], N_TRACKS);
  for (guint i = 0; i < N_WORKERS; i++)
    kill_worker (&fleet, i);
  for (guint i = 0; i < N_CAMERAS; i++) {
    rig_assert_uncut (&fleet.cameras[i]);
    rig_assert_learned_once (&fleet.cameras[i]);
  }
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  if (argc == 3 && g_str_equal (argv[1], "--work"))
    work (argv[2]);
  g_test_add_func ("/cluster/every-track-is-learned-once-though-the-leader-and-a-worker-die",
                   test_every_track_is_learned_once_though_the_leader_and_a_worker_die);
  return g_test_run ();
}
