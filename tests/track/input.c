/* Boxes, covariances and clocks in track files. */
#include "core/io/parser.h"
#include "tests/support/support.h"

static ActTestRun *
parse (const char *text, const char *settings)
{
  return act_test_try ("filesrc location=%s ! actparse name=parse %s ! actenc "
                       "types=state+track-end+source" ACT_TEST_OUT,
                       act_test_write ("tracks", text), settings);
}

#define assert_gives(input, settings, part)                                                        \
  G_STMT_START                                                                                     \
  {                                                                                                \
    const char *text = act_test_succeeded (parse (input, settings))->text->str;                    \
    act_assert_contains (text, part);                                                              \
  }                                                                                                \
  G_STMT_END

#define assert_refused(input, settings, part)                                                      \
  G_STMT_START                                                                                     \
  {                                                                                                \
    const char *error = parse (input, settings)->error;                                            \
    act_assert_contains (error, part);                                                             \
  }                                                                                                \
  G_STMT_END

static void
test_boxes (void)
{
  static const char *const forms[] = {
    "t,id,left,top,w,h\n0,1,10,20,30,40",
    "t,id,x_min,y_min,x_max,y_max\n0,1,10,20,40,60",
    "t,id,cx,cy,width,height\n0,1,25,40,30,40",
    "t,id,bb_left,bb_top,bb_width,bb_height,conf,x,y,z\n0,1,10,20,30,40,1,-1,-1,-1",
    "{\"t\":0,\"id\":1,\"box\":[10,20,30,40]}",
  };
  for (guint i = 0; i < G_N_ELEMENTS (forms); i++) {
    assert_gives (forms[i], "", "\"position\":[25,60]");
    assert_gives (forms[i], "", "\"box\":[10,20,30,40]");
    assert_gives (forms[i], "anchor=top", "\"position\":[25,20]");
  }
  assert_gives ("t,id,x,y,left,top,w,h\n0,1,3,4,10,20,30,40", "", "\"position\":[3,4]");
  assert_gives ("t,id,x,y,width,height\n0,1,3,4,2,5", "", "\"width\":2");
  assert_refused ("t,id,x1,y1,x2,y2\n0,1,10,20,5,60", "", "line 2, column 5 (x2)");
  assert_refused ("t,x,y,w,h\n0,1,1,5,5", "", "left=x,top=y");
}

static void
test_detections (void)
{
  for (guint with_column = 0; with_column < 2; with_column++) {
    g_autoptr (GString) text =
        g_string_new (with_column ? "frame,left,top,w,h,id\n" : "frame,left,top,w,h,score\n");
    for (guint frame = 0; frame < 60; frame++)
      for (guint i = 0; i < 2; i++)
        if (frame % 9 != 4 + i)
          g_string_append_printf (text, "%u,%u,%u,40,80,-1\n", frame,
                                  i ? 600 - 10 * frame : 10 * frame, 100 + 10 * i);
    ActTestRun *run = act_test_succeeded (parse (text->str, "fps=25"));
    g_assert_cmpuint (act_test_stat (run, "parse", "tracks"), ==, 2);
    g_assert_cmpuint (act_test_stat (run, "parse", "placeholders"), ==, 2);
    act_assert_contains (run->text->str,
                         "\"t\":2.36,\"id\":\"1\",\"track\":1,\"position\":[610,180]");
  }
  ActTestRun *run =
      parse ("t,id,left,top,w,h\n0,-1,0,0,9,9\n1,-1,0,0,9,9\n2,5,0,0,9,9\n3,,0,0,9,9", "");
  g_assert_cmpuint (act_test_stat (run, "parse", "observations"), ==, 1);
  g_assert_cmpuint (act_test_stat (run, "parse", "placeholders"), ==, 3);
  assert_refused ("t,left,top,w,h\n5,0,0,9,9\n4,0,0,9,9", "order=time", "line 3: time goes back");
}

static void
test_covariances (void)
{
  static const char *const forms[] = {
    "t,id,x,y,x_sd,y_sd,xy_corr\n0,a,0,0,2,1,0.9",
    "t,id,x,y,cov_xx,cov_xy,cov_yy\n0,a,0,0,4,1.8,1",
    "t,id,x,y,x_sd,y_var,xy_cov\n0,a,0,0,2,1,1.8",
    "t,id,x,y,cov_0_0,cov_1_0,cov_1_1\n0,a,0,0,4,1.8,1",
    "{\"t\":0,\"id\":\"a\",\"position\":[0,0],\"cov\":[[4,1.8],[1.8,1]]}",
    "{\"t\":0,\"id\":\"a\",\"x\":0,\"y\":0,\"cov\":[4,1.8,1.8,1]}",
  };
  for (guint i = 0; i < G_N_ELEMENTS (forms); i++)
    assert_gives (forms[i], "", "\"cov\":[[4,1.8,0,0],[1.8,1,0,0]");
  assert_gives ("t,id,x,y,z,z_sd\n0,a,0,0,101,5", "", "[0,0,25,0,0,0]");
  assert_gives ("t,id,x,y,z,z_sd\n0,a,0,0,9,1\n1,a,3,4,8,1\n2,b,0,0,101,5", "", "[0,0,25,0,0,0]");
  assert_refused ("t,id,x,y,cov_xx,cov_xy,cov_yy\n0,a,0,0,1,2,1", "",
                  "line 2: the covariance is not");
  assert_refused ("t,id,x,y,x_sd,y_sd,rho\n0,a,0,0,1,1,9", "", "column 7 (rho)");
  assert_refused ("t,id,x,y,rho\n0,a,0,0,0.5", "", "needs the deviations");
  assert_refused ("{\"t\":0,\"id\":1,\"x\":0,\"y\":0,\"cov\":[4,1,1]}", "", "square matrix");
}

/* Adds @seconds of cars that pass every 10 s, each for 20 s, with ids from @first. */
static void
add_traffic (GString *text, guint from, guint seconds, guint first)
{
  for (guint t = 0; t < seconds; t++)
    for (guint car = MAX (t / 10, 1) - 1; car <= t / 10; car++)
      g_string_append_printf (text, "%u,%u,%u,%u\n", from + t, first + car, 10 * (t - 10 * car),
                              car * 3 % 5);
}

static void
test_clock_reset (void)
{
  g_autoptr (GString) text = g_string_new ("t,id,x,y\n");

  add_traffic (text, 0, 605, 1);
  add_traffic (text, 0, 100, 1);
  ActTestRun *run =
      act_test_run ("filesrc location=%s ! actparse name=parse ! actlearn ! actclassify ! actenc "
                    "types=track-end+source+abnormal-start" ACT_TEST_OUT,
                    act_test_write ("tracks", text->str));
  GPtrArray *ends = act_test_events (run->text->str, "track-end");
  g_assert_cmpuint (act_test_stat (run, "parse", "observations"), ==, 1390);
  g_assert_cmpuint (ends->len, ==, 71);
  g_assert_cmpstr (json_object_get_string_member (ends->pdata[60], "reason"), ==, "interrupted");
  g_assert_false (json_object_get_null_member (ends->pdata[61], "route"));
  g_assert_cmpuint (act_test_events (run->text->str, "source")->len, ==, 1);
  g_assert_cmpuint (act_test_events (run->text->str, "abnormal-start")->len, ==, 0);
}

static void
test_disorder_is_no_reset (void)
{
  /* A stray row from the start; a block from the middle; other objects, from the start. */
  static const guint late[][3] = { { 0, 1, 1 }, { 300, 50, 1 }, { 0, 50, 1000 } };

  for (guint i = 0; i < G_N_ELEMENTS (late); i++) {
    g_autoptr (GString) text = g_string_new ("t,id,x,y\n");
    add_traffic (text, 0, 600, 1);
    add_traffic (text, late[i][0], late[i][1], late[i][2]);
    add_traffic (text, 600, 20, 100);
    assert_refused (text->str, "order=time", "line 1192: time goes back");
    g_assert_null (strstr (act_test_succeeded (parse (text->str, ""))->text->str, "clock-reset"));

    ActTestRun *live = act_test_succeeded (parse (text->str, "order=time malformed=skip"));
    g_assert_cmpuint (act_test_stat (live, "parse", "late"), ==, i == 0);
    g_assert_cmpuint (act_test_events (live->text->str, "source")->len, ==, i > 0);
  }
}

static void
test_image_size (void)
{
  const char *model = act_test_path ("model"),
             *path = act_test_write ("box", "t,id,left,top,w,h,x_sd,y_sd\n0,1,10,20,30,40,1,2");

#define LINE                                                                                       \
  "filesrc location=%s ! actparse %s ! actlearn model=%s ! actenc types=state" ACT_TEST_OUT
  g_autoptr (GString) traffic = g_string_new ("t,id,x,y\n");
  add_traffic (traffic, 0, 50, 1);
  act_test_run (LINE, act_test_write ("cars", traffic->str), "image-size=1920x1080", model);
  const char *text = act_test_run (LINE, path, "image-size=640x540", model)->text->str;
  act_assert_contains (text, "\"position\":[75,120]");
  act_assert_contains (text, "\"cov\":[[9,0,0,0],[0,16,0,0]");
  act_assert_contains (text, "\"box\":[30,40,90,80]");
  const char *refusal = act_test_try (LINE, path, "", model)->error;
  act_assert_contains (refusal, "set image-size");
  assert_refused ("", "image-size=wide", "such as 1920x1080");
}

/* Feeds @rows, waits @seconds, and asserts the times of the frames that come, with their events. */
static void
assert_frames (ActParser *parser, const char *rows, gint64 seconds, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  act_parser_feed (parser, rows, strlen (rows));
  act_parser_wait (parser, seconds * ACT_SECOND);
  for (ActFrame *frame; (frame = act_parser_next (parser, NULL)); act_frame_unref (frame)) {
    g_string_append_printf (text, "%d", (int) (frame->time / ACT_SECOND));
    for (guint i = 0; frame->events && i < frame->events->len; i++) {
      ActEventType type = g_array_index (frame->events, ActEvent, i).type;
      g_string_append (text, type == ACT_EVENT_TRACK_END ? " end"
                             : type == ACT_EVENT_SOURCE  ? " reset"
                                                         : "");
    }
    g_string_append (text, "; ");
  }
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_silence (void)
{
  g_autoptr (ActParser) parser = act_parser_new (&(ActParserSettings){ .timeout = 10 }, NULL);

  assert_frames (parser, "t,id,x,y\n0,a,0,0\n1,a,1,0\n", 0, "0; ");
  assert_frames (parser, "", 12, "");
  assert_frames (parser, "2,a,2,0\n", 0, "1; ");
  assert_frames (parser, "", 13, "2; 13 end; ");
  assert_frames (parser, "", 1, "14; ");
  assert_frames (parser, "16,b,0,0\n", 0, "");
  assert_frames (parser, "", 20, "16; 34 end; ");
  assert_frames (parser, "17,b,1,0\n18,b,2,0\n", 0, "17 reset; ");
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/input/boxes", test_boxes);
  g_test_add_func ("/input/detections", test_detections);
  g_test_add_func ("/input/covariances", test_covariances);
  g_test_add_func ("/input/clock-reset", test_clock_reset);
  g_test_add_func ("/input/disorder-is-no-reset", test_disorder_is_no_reset);
  g_test_add_func ("/input/image-size", test_image_size);
  g_test_add_func ("/input/silence", test_silence);
  return g_test_run ();
}
