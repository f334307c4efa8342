/* Alerts and violations, from rows of text to events. */
#include "tests/logic/rig.h"
#include "tests/support/support.h"

#define PREAMBLE "constraint p = P(p > 0.5); constraint q = P(q > 0.5); "
#define LINE                                                                                       \
  "filesrc location=%s ! actparse timeout=5 ! actreason name=r rules=\"" PREAMBLE                  \
  "%s\" ! actenc" ACT_TEST_OUT

/* One row a second, up to @seconds, of a bystander. The object `a` has a row for each character of
 * @script but a space: p or q if that field is 1, b for both, ? if they are missing, and else 0. */
static const char *
write_scene (const char *script, guint seconds)
{
  g_autoptr (GString) rows = g_string_new ("t,id,x,y,p,q,class\n");

  for (guint t = 0; t < seconds; t++) {
    char c = t < strlen (script) ? script[t] : ' ';
    g_string_append_printf (rows, "%u,z,%u,90,0,0,car\n", t, t);
    if (c == '?')
      g_string_append_printf (rows, "%u,a,%u,0,,,person\n", t, t);
    else if (c != ' ')
      g_string_append_printf (rows, "%u,a,%u,0,%d,%d,person\n", t, t, c == 'p' || c == 'b',
                              c == 'q' || c == 'b');
  }
  return act_test_write ("scene.csv", rows->str);
}

/* Each event of @type reads: + for active, - for not and ? for unknown; its time; @ and when it was
 * known, if later; and its reason. */
static void
assert_events (const ActTestRun *run, const char *type, const char *expected)
{
  GPtrArray *events = act_test_events (run->text->str, type);
  g_autoptr (GString) story = g_string_new ("");

  for (guint i = 0; i < events->len; i++) {
    JsonObject *event = events->pdata[i];
    const char *sign = json_object_get_null_member (event, "active")      ? "?"
                       : json_object_get_boolean_member (event, "active") ? "+"
                                                                          : "-";
    g_string_append_printf (story, " %s%g", sign, json_object_get_double_member (event, "t"));
    if (json_object_has_member (event, "available"))
      g_string_append_printf (story, "@%g", json_object_get_double_member (event, "available"));
    if (json_object_has_member (event, "reason"))
      g_string_append_printf (story, ":%s", json_object_get_string_member (event, "reason"));
  }
  g_assert_cmpstr (g_strchug (story->str), ==, expected);
}

static void
test_periods_violations_and_endings (void)
{
  static const char *const cases[][3] = {
    { "alert a = p for 2s", ".pp.pppp.", "+6 -8" },
    { "alert a = p", ".pp", "+1 -2@8:track-lost" },
    { "alert a = p", "pp??p.", "+0 -2:unknown-input +4 -5" },
    { "alert a = p", "..........pp", "+10 -11:end-of-stream" },
    { "alert a(o: car) = not p", "..", "+0 -11:end-of-stream" },
    { "alert a = p for 3s", "pp   p.", "+3@5 -6" },
    { "alert a = p and eventually[0,3s] q", "pp.q.pp", "+0@3 -2@3 ?5@11:track-lost" },
    { "alert a = p and always[0,9s] p on lost pass", "pp", "+0@7:track-lost -1@7:track-lost" },
    { "require r = p implies eventually[0,2s] q", "p.qp...", "+3@5" },
    { "require r = p implies always[0,9s] not q", "p.q", "+0@2" },
    { "require r = rise(p) implies eventually[0,3s] q", ".pp", "?1@8:track-lost" },
    { "require r = rise(p) implies eventually[0,3s] q on lost fail", ".pp", "+1@8:track-lost" },
    { "require r = rise(p) implies eventually[0,3s] q on lost pass", ".pp", "" },
    { "require r = p implies eventually[0,3s] q on lost fail", "..........p.",
      "?10@11:end-of-stream" },
    { "require r(o: person) = p", "p?p", "" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_test_message ("%s", cases[i][0]);
    assert_events (act_test_run (LINE, write_scene (cases[i][1], 12), cases[i][0]),
                   cases[i][0][0] == 'a' ? "alert" : "violation", cases[i][2]);
  }
}

/* Someone is in view for 3 s, and both the time-out and the limit are 5 s. */
static void
test_a_lost_track_does_not_loiter (void)
{
  ActTestRun *run = act_test_run (
      LINE, write_scene ("....", 20),
      "alert loiter = P(position in polygon((-50,-50), (50,-50), (50,50), (-50,50))) for 5s");
  JsonObject *end = act_test_events (run->text->str, "track-end")->pdata[0];

  assert_events (run, "alert", "");
  g_assert_cmpstr (json_object_get_string_member (end, "id"), ==, "a");
  g_assert_cmpfloat (json_object_get_double_member (end, "t"), ==, 3);
}

static void
test_a_reused_id_starts_afresh (void)
{
  assert_events (act_test_run (LINE, write_scene ("pp       ppp.", 13), "alert a = p for 2s"),
                 "alert", "+11 -12");
}

static void
test_a_pair_has_an_order_and_classes (void)
{
  ActTestRun *run = act_test_run (LINE, write_scene ("....", 4),
                                  "constraint near(u: person, v: car) = P(distance(u,v) < 99);"
                                  "alert a(u, v) = near(v, u) for 1s");
  JsonObject *start = act_test_events (run->text->str, "alert")->pdata[0];

  assert_events (run, "alert", "+1 -3:end-of-stream");
  g_assert_cmpstr (json_object_get_string_member (start, "id"), ==, "z");
  g_assert_cmpstr (json_object_get_string_member (start, "other"), ==, "a");
}

static void
test_release_holds_an_alert (void)
{
  const char *rows = act_test_write ("rows.csv", "t,id,x,y,w,w_sd\n0,a,0,0,1,1\n1,a,1,0,2,1\n"
                                                 "2,a,2,0,1,1\n3,a,3,0,0,1\n4,a,4,0,1,1\n");

  assert_events (
      act_test_run (
          "filesrc location=%s ! actparse ! actreason rules-file=%s ! actenc" ACT_TEST_OUT, rows,
          act_test_write ("rules", "alert a = P(w > 0) >= 0.9 release 0.7\n")),
      "alert", "+1 -3");
}

static void
test_altitude_may_be_a_named_field (void)
{
  const char *rows = act_test_write (
      "rows.csv", "t,id,x,y,altitude,altitude_sd\n0,a,0,0,101,5\n1,a,1,0,110,5\n2,a,2,0,101,5\n");

  assert_events (act_test_run ("filesrc location=%s ! actparse ! actreason rules=\"%s\""
                               " ! actenc" ACT_TEST_OUT,
                               rows, "alert a = P(altitude > 100m)"),
                 "alert", "+1 -2");
}

static void
test_upstream_constraints_are_known_by_name (void)
{
  ActTestRun *run =
      act_test_run ("filesrc location=%s ! actparse ! actlearn"
                    " ! actclassify constraints=\"one = P(p > 0.5)\""
                    " ! actpredict constraints=\"two = P(q > 0.5)\" ! queue"
                    " ! actreason rules=\"alert a = one and two\" ! actenc" ACT_TEST_OUT,
                    write_scene ("pbq", 3));

  assert_events (run, "alert", "+1 -2");
  g_assert_cmpuint (act_test_events (run->text->str, "constraint")->len, ==, 2 * 2 * 3);
}

static GstPadProbeReturn
change_rules (GstPad *pad, GstPadProbeInfo *info, gpointer reason)
{
  static const char *const sets[] = {
    [2] = "alert a = p fro 1s", [3] = "alert a = P(height > 1)", [5] = "alert b = P(p > 0.5) for 1s"
  };
  guint64 second = GST_BUFFER_PTS (info->data) / GST_SECOND;

  if (second < G_N_ELEMENTS (sets) && sets[second])
    g_object_set (reason, "rules", sets[second], NULL);
  return GST_PAD_PROBE_OK;
}

static void
test_rules_are_replaced_unless_bad (void)
{
  ActTestRun *run =
      act_test_prepare (LINE, write_scene ("pppppppp.", 9),
                        "alert a = p; require r = rise(p) implies eventually[0,9s] q");
  GstElement *reason = act_test_element (run, "r");

  gst_pad_add_probe (reason->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, change_rules, reason, NULL);
  act_test_succeeded (act_test_play (run));
  assert_events (run, "alert", "+0 -4@5:reload +6 -8");
  assert_events (run, "violation", "?0@5:reload");
  act_assert_contains (run->warnings->str, "line 1, column 11");
  act_assert_contains (run->warnings->str, "no field 'height'");
}

static void
test_silence_is_explained (void)
{
  const char *scene = write_scene ("....", 12);
  ActTestRun *run = act_test_run (LINE, scene,
                                  "alert a(o: persno) = p; alert b = once[2s,2.1s] p;"
                                  "alert c = P(activity is land)");

  act_assert_contains (run->warnings->str, "'a' never applied");
  act_assert_contains (run->warnings->str, "'b' has an interval narrower");
  act_assert_contains (run->warnings->str, "without a learned model");
  g_assert_cmpuint (act_test_stat (run, "r", "unknown"), >, 0);
  act_assert_contains (act_test_try (LINE, scene, "alert a = P(z > 1)")->error, "no field 'z'");
  act_assert_contains (act_test_try (LINE, scene, "alert a = pq")->error, "no constraint 'pq'");
}

static void
test_silence_is_explained_without_a_bus (void)
{
  if (g_test_subprocess ()) {
    g_log_set_default_handler (g_log_default_handler, NULL);
    act_test_run (LINE, write_scene ("..", 2), "alert a(o: persno) = p");
    return;
  }
  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
  g_test_trap_assert_passed ();
  g_test_trap_assert_stderr ("*'a' never applied*");
}

/* The mean is a fifth of a deviation above the threshold, however often it is reported. */
static void
test_the_future_is_no_surer_than_the_present (void)
{
  g_autoptr (GString) rows = g_string_new ("t,id,x,y,z,x_sd,y_sd,z_sd\n");

  for (guint t = 0; t < 50; t++)
    g_string_append_printf (rows, "%u,a,0.02,0,101,0.1,0.1,5\n", t);
  assert_events (
      act_test_run ("filesrc location=%s ! actparse ! actpredict ! actreason rules=\"%s\""
                    " ! actenc" ACT_TEST_OUT,
                    act_test_write ("rows.csv", rows->str),
                    "require r = P(x@+1s > 0) < 0.6 and P(z@+1s > 100) < 0.6"),
      "violation", "");
}

/* Returns: (transfer full): a frame at @time that sees @track, after @reasoner has had it */
static ActFrame *
show (ActReasoner *reasoner, ActTrack *track, gint64 time)
{
  g_autoptr (ActSpace) space = act_space_new (&(ActSpace){ .axes = 2 });
  ActFrame *frame = act_frame_new (space, 0, time);

  frame->states = g_new (ActState, 1);
  add_state (frame, track, 0, 0, 1);
  g_assert_true (act_reasoner_process (reasoner, frame, NULL));
  return frame;
}

static void
test_late_frames_and_flushes (void)
{
  g_autoptr (ActReasoner) reasoner = act_reasoner_new (rules_of ("alert a = true"), TRUE);
  ActTrack *track = act_track_new (1, 0, NULL, "a");

  act_frame_unref (show (reasoner, track, 10));
  act_frame_unref (show (reasoner, track, 10));
  act_frame_unref (show (reasoner, track, 5));
  g_assert_cmpuint (act_reasoner_get_stats (reasoner).late, ==, 2);

  act_reasoner_flush (reasoner);
  g_autoptr (ActFrame) again = show (reasoner, track, 5);
  g_autoptr (ActFrame) last = act_reasoner_finish (reasoner);
  g_assert_cmpuint (again->events->len, ==, 2);
  g_assert_cmpstr (g_array_index (again->events, ActEvent, 0).verdict.reason, ==, "flush");
  g_assert_cmpstr (g_array_index (last->events, ActEvent, 0).verdict.reason, ==, "end-of-stream");
  act_track_unref (track);
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/reason/verdicts", test_periods_violations_and_endings);
  g_test_add_func ("/reason/lost-track", test_a_lost_track_does_not_loiter);
  g_test_add_func ("/reason/reused-id", test_a_reused_id_starts_afresh);
  g_test_add_func ("/reason/pairs", test_a_pair_has_an_order_and_classes);
  g_test_add_func ("/reason/release", test_release_holds_an_alert);
  g_test_add_func ("/reason/altitude", test_altitude_may_be_a_named_field);
  g_test_add_func ("/reason/upstream", test_upstream_constraints_are_known_by_name);
  g_test_add_func ("/reason/reload", test_rules_are_replaced_unless_bad);
  g_test_add_func ("/reason/silence", test_silence_is_explained);
  g_test_add_func ("/reason/silence-logged", test_silence_is_explained_without_a_bus);
  g_test_add_func ("/reason/standing", test_the_future_is_no_surer_than_the_present);
  g_test_add_func ("/reason/late-and-flush", test_late_frames_and_flushes);
  return g_test_run ();
}
