/* What a worker and its server spend on each state, from a backlog and at a camera's own pace, and
 * the memory that a camera takes. docs/fleets.md sizes a fleet from these. */
#include "tests/bench/measure.h"
#include "tests/fleet/rig.h"
#include <nats/nats.h>
#include <time.h>
#include <unistd.h>

#define SCENE "junction"
#define N_TRACKS 1000

/* Each camera sees this many objects, this often. */
#define N_CAMERAS 20
#define N_OBJECTS 10
#define FRAME_RATE 10
#define N_FRAMES 100

/* These come first, and are not timed: the predictor rehearses on its model. */
#define FIRST_FRAMES 20

/* Of a processor, below which the worker has finished with them. */
#define IDLE_SHARE 0.03

#define REST "! actclassify ! actpredict horizons=3 ! fakesink async=false"

static double
server_seconds (const ActTestServer *server)
{
  clockid_t clock;
  struct timespec spent = { 0 };
  if (clock_getcpuclockid (server->pid, &clock) == 0)
    clock_gettime (clock, &spent);
  return (double) spent.tv_sec + 1e-9 * (double) spent.tv_nsec;
}

static double
resident_megabytes (void)
{
  const char *pages = strchr (act_test_read ("/proc/self/statm"), ' ');
  return g_ascii_strtod (pages, NULL) * getpagesize () / 1e6;
}

static double
time_run (ActTestRun *run)
{
  double before = processor_seconds ();
  act_test_succeeded (act_test_play (run));
  return processor_seconds () - before;
}

static void
measure_backlog (const ActTestServer *server, Camera *camera)
{
  double each = 1e6 / camera->n_lines;
  rig_publish (camera, server->uri, 1);
  double from_file = time_run (act_test_prepare (
      "filesrc location=%s.jsonl ! actparse ! actlearn " REST, act_test_path (camera->name)));
  double worker =
      time_run (act_test_prepare ("%s " REST, rig_worker (camera, server->uri, "follow=false")));
  report ((Figure){ worker * each, "µs/state", from_file * each, "the same lines from a file" },
          "A worker on a backlog");
}

/* Returns: a worker that is playing, with a copy of the model of @trained for each camera */
static ActTestRun *
start_worker (const ActTestServer *server, const Camera *trained)
{
  g_autoptr (GString) line = g_string_new (NULL);
  for (guint i = 0; i < N_CAMERAS; i++) {
    g_autofree char *name = g_strdup_printf ("%u", i),
                    *source = g_strdup_printf ("name=source%u", i);
    g_autofree char *model = NULL;
    g_file_get_contents (act_test_path (trained->name), &model, NULL, NULL);
    act_test_write (name, model);
    g_string_append_printf (line, "%s " REST " ",
                            rig_worker (&(Camera){ name }, server->uri, source));
  }
  ActTestRun *run = act_test_prepare ("%s", line->str);
  gst_element_set_state (run->pipeline, GST_STATE_PLAYING);
  return run;
}

/* The cameras take turns, as real ones are not in step. Writing at once keeps all that this costs
 * on the calling thread. */
static void
play_cameras (const ActTestServer *server, const Camera *camera, guint from, guint to)
{
  natsOptions *options = NULL;
  natsConnection *connection = NULL;
  natsOptions_Create (&options);
  natsOptions_SetURL (options, server->uri);
  natsOptions_SetSendAsap (options, true);
  g_assert_cmpint (natsConnection_Connect (&connection, options), ==, NATS_OK);
  for (guint turn = from * N_CAMERAS; turn < to * N_CAMERAS; turn++) {
    g_autofree char *subject = g_strdup_printf ("fleet.%u", turn % N_CAMERAS);
    for (guint i = 0; i < N_OBJECTS; i++)
      natsConnection_PublishString (connection, subject,
                                    camera->lines[turn / N_CAMERAS * N_OBJECTS + i]);
    g_usleep (G_USEC_PER_SEC / FRAME_RATE / N_CAMERAS);
  }
  natsConnection_Destroy (connection);
  natsOptions_Destroy (options);
}

static void
wait_for_frames (ActTestRun *run, guint64 frames)
{
  for (guint i = 0; i < N_CAMERAS; i++) {
    g_autofree char *source = g_strdup_printf ("source%u", i);
    act_test_wait_until (act_test_stat (run, source, "messages") == frames * N_OBJECTS);
  }
}

static void
measure_live (const ActTestServer *server, const Camera *trained)
{
  Camera camera = rig_camera ("live", SCENE, 2, N_TRACKS / 10);
  double empty = resident_megabytes ();
  ActTestRun *run = start_worker (server, trained);
  play_cameras (server, &camera, 0, FIRST_FRAMES);
  wait_for_frames (run, FIRST_FRAMES);
  double worker;
  do {
    worker = processor_seconds ();
    g_usleep (G_USEC_PER_SEC);
  } while (processor_seconds () - worker > IDLE_SHARE);

  worker = processor_seconds () - thread_seconds ();
  double served = server_seconds (server);
  play_cameras (server, &camera, FIRST_FRAMES, FIRST_FRAMES + N_FRAMES);
  wait_for_frames (run, FIRST_FRAMES + N_FRAMES);

  double each = 1e6 / (N_FRAMES * N_OBJECTS * N_CAMERAS);
  report ((Figure){ (processor_seconds () - thread_seconds () - worker) * each, "µs/state" },
          "A worker of %d live cameras", N_CAMERAS);
  report ((Figure){ (server_seconds (server) - served) * each, "µs/state" },
          "Its server, storing and delivering one copy");
  report ((Figure){ (resident_megabytes () - empty) / N_CAMERAS, "MB" },
          "A worker's memory for each camera");
  gst_element_set_state (run->pipeline, GST_STATE_NULL);
}

static void
measure (void)
{
  ActTestServer *server = act_test_server_new (ACT_TEST_NATS, "");
  if (!server)
    return;
  act_test_server_start (server);
  Camera camera = rig_camera ("trained", SCENE, 1, N_TRACKS);
  measure_backlog (server, &camera);
  measure_live (server, &camera);
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/fleet/worker", measure);
  return g_test_run ();
}
