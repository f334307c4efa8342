/* Cameras that drop, on real RTSP servers that the test runs on 127.0.0.1. */
#include "tests/video/rig.h"
#include <gst/rtsp-server/rtsp-server.h>
#include <sys/prctl.h>

#define PASSWORD "open-sesame"

/* Polls of the pipeline's events, 50 ms apart, after which a test has hung. */
#define MAX_POLLS 2400

typedef struct {
  GstRTSPServer *server;
  GstRTSPMediaFactory *factory;
  guint source;
  char *address;
} Camera;

static void
demand_password (Camera *self)
{
  g_autoptr (GstRTSPAuth) auth = gst_rtsp_auth_new ();
  g_autofree char *basic = gst_rtsp_auth_make_basic ("user", PASSWORD);
  GstRTSPToken *token =
      gst_rtsp_token_new (GST_RTSP_TOKEN_MEDIA_FACTORY_ROLE, G_TYPE_STRING, "user", NULL);

  gst_rtsp_auth_add_basic (auth, basic, token);
  gst_rtsp_token_unref (token);
  gst_rtsp_server_set_auth (self->server, auth);
  gst_rtsp_media_factory_add_role (self->factory, "user", GST_RTSP_PERM_MEDIA_FACTORY_ACCESS,
                                   G_TYPE_BOOLEAN, TRUE, GST_RTSP_PERM_MEDIA_FACTORY_CONSTRUCT,
                                   G_TYPE_BOOLEAN, TRUE, NULL);
}

static GstRTSPFilterResult
hang_up (GstRTSPServer *server, GstRTSPClient *client, gpointer unused)
{
  return GST_RTSP_FILTER_REMOVE;
}

/* The server keeps its port while it is off, so that no client can reach anything else there. */
static void
switch_camera (Camera *self, gboolean on)
{
  g_autoptr (GstRTSPMountPoints) mounts = gst_rtsp_server_get_mount_points (self->server);

  if (on) {
    gst_rtsp_mount_points_add_factory (mounts, "/ball", g_object_ref (self->factory));
    return;
  }
  gst_rtsp_mount_points_remove_factory (mounts, "/ball");
  gst_rtsp_server_client_filter (self->server, hang_up, NULL);
}

static void
camera_start (Camera *self)
{
  *self = (Camera){ gst_rtsp_server_new (), gst_rtsp_media_factory_new () };
  gst_rtsp_media_factory_set_launch (self->factory,
                                     "( videotestsrc is-live=true " BALL ",format=I420 ! x264enc "
                                     "tune=zerolatency key-int-max=5 ! rtph264pay name=pay0 )");
  gst_rtsp_media_factory_set_protocols (self->factory, GST_RTSP_LOWER_TRANS_TCP);
  gst_rtsp_server_set_address (self->server, "127.0.0.1");
  gst_rtsp_server_set_service (self->server, "0");
  demand_password (self);
  switch_camera (self, TRUE);
  self->source = gst_rtsp_server_attach (self->server, NULL);
  g_assert_cmpuint (self->source, >, 0);
  self->address = g_strdup_printf ("rtspt://user:" PASSWORD "@127.0.0.1:%d/ball",
                                   gst_rtsp_server_get_bound_port (self->server));
}

static void
camera_stop (Camera *self)
{
  switch_camera (self, FALSE);
  g_source_remove (self->source);
  g_object_unref (self->factory);
  g_object_unref (self->server);
  g_free (self->address);
}

/* Serves the cameras until the events from @offset on hold @text. Returns: where it ends */
static gsize
await (gsize offset, const char *text)
{
  for (guint polls = 0; polls < MAX_POLLS; polls++) {
    g_autofree char *events = NULL;
    while (g_main_context_iteration (NULL, FALSE))
      continue;
    if (g_file_get_contents (act_test_path ("events.jsonl"), &events, NULL, NULL)
        && strstr (events + offset, text))
      return strstr (events + offset, text) - events + strlen (text);
    g_usleep (50000);
  }
  g_error ("no event came with %s", text);
}

/* A test that fails must leave no pipeline calling a port that is no longer its own. */
static void
die_with_parent (gpointer unused)
{
  prctl (PR_SET_PDEATHSIG, SIGTERM);
}

static GSubprocess *
launch (const char *name, const char **arguments)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDERR_MERGE);

  arguments[0] = g_test_get_filename (G_TEST_DIST, "pipelines", name, NULL);
  g_subprocess_launcher_set_child_setup (launcher, die_with_parent, NULL, NULL);
  g_subprocess_launcher_set_cwd (launcher, act_test_path (""));
  g_subprocess_launcher_set_stdout_file_path (launcher, act_test_path ("log"));
  return g_subprocess_launcher_spawnv (launcher, arguments, NULL);
}

/* Ends @pipeline as Ctrl-C does. Checks what it wrote. */
static void
interrupt (GSubprocess *pipeline)
{
  g_subprocess_send_signal (pipeline, SIGINT);
  g_assert_true (g_subprocess_wait_check (pipeline, NULL, NULL));

  const char *events = act_test_read (act_test_path ("events.jsonl"));
  const char *log = act_test_read (act_test_path ("log"));
  act_assert_contains (log, "The camera is down");
  g_assert_null (strstr (log, PASSWORD));
  g_assert_null (strstr (events, PASSWORD));
  g_assert_cmpuint (count_events (events, "source", "change", "lost"), >=, 1);
  g_assert_cmpuint (count_events (events, "source", "change", "restored"), >=, 1);
  g_assert_cmpuint (count_whole_tracks (events), >=, 2);
  g_assert_cmpuint (count_pictures (act_test_path ("annotated.mp4")), >, 10);
}

static void
test_a_lone_camera_is_reconnected (void)
{
  Camera camera;
  camera_start (&camera);
  g_autoptr (GSubprocess) pipeline = launch ("rtsp", (const char *[]){ "", camera.address, NULL });

  gsize at = await (0, "\"prediction\"");
  switch_camera (&camera, FALSE);
  at = await (at, "\"change\":\"lost\"");
  switch_camera (&camera, TRUE);
  await (await (at, "\"restored\""), "\"prediction\"");
  interrupt (pipeline);
  camera_stop (&camera);
}

static void
test_a_camera_that_drops_stops_no_other (void)
{
  Camera north, south;
  camera_start (&north);
  camera_start (&south);
  g_autoptr (GSubprocess) pipeline =
      launch ("cameras", (const char *[]){ "", "north", north.address, BALL_POINTS, "south",
                                           south.address, BALL_POINTS, NULL });

  gsize at = await (await (0, "\"north\",\"horizon\""), "\"south\",\"horizon\"");
  switch_camera (&south, FALSE);
  at = await (at, "\"source\":\"south\",\"change\":\"lost\"");
  for (guint i = 0; i < 30; i++)
    at = await (at, "\"north\",\"horizon\"");
  switch_camera (&south, TRUE);
  at = await (at, "\"source\":\"south\",\"change\":\"restored\"");
  await (at, "\"south\",\"horizon\"");
  interrupt (pipeline);
  camera_stop (&north);
  camera_stop (&south);
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  act_test_use_this_build ();
  /* The servers are reached directly, and libproxy aborts under a preloaded ASan. */
  g_setenv ("GIO_USE_PROXY_RESOLVER", "dummy", TRUE);
  g_test_add_func ("/rtsp/lone", test_a_lone_camera_is_reconnected);
  g_test_add_func ("/rtsp/several", test_a_camera_that_drops_stops_no_other);
  return g_test_run ();
}
