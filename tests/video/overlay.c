#include "core/draw/pen.h"
#include "tests/video/rig.h"

#define SCENE "actsimsrc scene=t-crossing num-tracks=6 ! actlearn ! actclassify ! actpredict"
#define GREY " ! videoconvert ! video/x-raw,format=GRAY8" ACT_TEST_OUT
#define RGB " ! videoconvert ! video/x-raw,format=RGBx" ACT_TEST_OUT

/* The mean difference of the bytes of two videos. */
static double
difference (const GString *a, const GString *b)
{
  guint64 sum = 0;

  g_assert_cmpuint (a->len, ==, b->len);
  for (gsize i = 0; i < a->len; i++)
    sum += abs ((guint8) a->str[i] - (guint8) b->str[i]);
  return (double) sum / (double) a->len;
}

static GString *
draw_scene (const char *format, const char *settings)
{
  return act_test_run (SCENE " ! actoverlay speed=8 %s ! video/x-raw,format=%s,width=322,"
                             "height=243,framerate=1/1" RGB,
                       settings, format)
      ->text;
}

static void
test_every_format_shows_the_same (void)
{
  static const char *const formats[] = { "I420", "NV21", "Y42B", "Y444", "YUY2",
                                         "UYVY", "AYUV", "BGR",  "ARGB" };
  GString *plain = draw_scene ("RGBA", "");

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++)
    g_assert_cmpfloat (difference (draw_scene (formats[i], ""), plain), <, 2);
}

static void
test_each_layer_can_be_shown_alone (void)
{
  static const char *const layers[] = { "show=activities", "show=objects", "show=trails",
                                        "show=labels", "show=predictions" };
  GString *none = draw_scene ("RGBx", "show=0");

  for (guint i = 0; i < G_N_ELEMENTS (layers); i++)
    g_assert_cmpfloat (difference (draw_scene ("RGBx", layers[i]), none), >, 0);
}

static void
test_the_canvas_has_a_steady_rate (void)
{
  const char *file = act_test_write ("t.csv", "t,id,x,y\n5,a,0,0\n5.01,a,1,0\n7,a,9,2\n9,a,9,9\n"
                                              "90000,b,0,0\n90001,b,5,5\n");
  ActTestRun *run = act_test_run ("filesrc location=%s ! actparse ! actoverlay name=o"
                                  " ! video/x-raw,width=64,height=48 ! videorate name=r ! fakesink",
                                  file);
  guint64 dropped;

  g_assert_cmpuint (act_test_stat (run, "o", "pictures"), ==, 5 * 25 + 1);
  g_object_get (act_test_element (run, "r"), "drop", &dropped, NULL);
  g_assert_cmpuint (dropped, ==, 0);
}

static GString *
draw_ball (const char *stages, const char *show)
{
  return act_test_run ("videotestsrc num-buffers=40 " BALL ",format=I420 ! acttrack ! %s"
                       " ! actoverlay show=%s" GREY,
                       stages, show)
      ->text;
}

/* Boxes are in the image, but trails have been to the ground and back. */
static void
test_projected_tracks_are_drawn_in_place (void)
{
  const char *model = act_test_path ("elsewhere.actmodel");
  g_autofree char *geographic = g_strdup_printf (
      "actproject units=degrees points=\"0,0=60.0004,14.9998;320,0=60.0004,15.0006;"
      "320,240=60,15.0004;0,240=60,15\" ! actlearn model=%s frozen=true",
      model);
  act_test_run ("filesrc location=%s ! actparse ! actlearn model=%s ! fakesink",
                act_test_write ("far.csv", "t,id,lat,lon\n0,1,60.1,15.3\n1,1,60.1,15.4\n"), model);

  GString *direct = draw_ball ("identity", "objects+trails");
  double trails = difference (draw_ball ("identity", "objects"), direct);
  g_assert_cmpfloat (trails, >, 0);
  g_assert_cmpfloat (difference (draw_ball (geographic, "objects+trails"), direct), <, trails / 3);
}

static void
test_a_scaled_video_is_drawn_on_in_scale (void)
{
  const char *line = "videotestsrc num-buffers=40 " BALL " ! acttrack ! videoscale"
                     " ! video/x-raw,width=640,height=480 ! actoverlay show=%s" GREY;
  GString *drawn = act_test_run (line, "objects")->text, *bare = act_test_run (line, "0")->text;
  double ink[3] = { 0 }, ball[3] = { 0 };

  for (gsize y = 0, i = bare->len - (gsize) 640 * 480; y < 480; y++)
    for (gsize x = 0; x < 640; x++, i++)
      for (guint k = 0; k < 3; k++) {
        double weight = (double) (k == 0 ? x : k == 1 ? y : 1);
        ink[k] += drawn->str[i] != bare->str[i] ? weight : 0;
        ball[k] += (guint8) bare->str[i] > 128 ? weight : 0;
      }
  for (guint k = 0; k < 2; k++)
    g_assert_cmpfloat_with_epsilon (ink[k] / ink[2], ball[k] / ball[2], 10);
}

static gboolean
shows_warning (const char *stages)
{
  const guint8 red[] = { ACT_COLOUR_STOP >> 16, ACT_COLOUR_STOP >> 8 & 0xff,
                         ACT_COLOUR_STOP & 0xff };
  GString *video =
      act_test_run ("actsimsrc scene=%s ! actoverlay speed=4"
                    " ! video/x-raw,format=RGBx,width=160,height=120,framerate=1/1" RGB,
                    stages)
          ->text;

  for (gsize i = 0; i < video->len; i += 4)
    if (memcmp (video->str + i, red, sizeof red) == 0)
      return TRUE;
  return FALSE;
}

static void
test_only_warnings_are_red (void)
{
  g_assert_false (shows_warning ("t-crossing num-tracks=6 ! actlearn ! actclassify"));
  g_assert_true (shows_warning ("junction num-tracks=250 ! actlearn ! actclassify"
                                " false-alarm-rate=0.2"));
  g_assert_true (
      shows_warning ("t-crossing num-tracks=6 ! actreason rules=\"alert a = P(x < 999) >= 0.9\""));
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/overlay/formats", test_every_format_shows_the_same);
  g_test_add_func ("/overlay/layers", test_each_layer_can_be_shown_alone);
  g_test_add_func ("/overlay/rate", test_the_canvas_has_a_steady_rate);
  g_test_add_func ("/overlay/projected", test_projected_tracks_are_drawn_in_place);
  g_test_add_func ("/overlay/scaled", test_a_scaled_video_is_drawn_on_in_scale);
  g_test_add_func ("/overlay/warnings", test_only_warnings_are_red);
  return g_test_run ();
}
