/* Setting `method` and `model` while playing. */
#include "tests/swapping/rig.h"

#define N_TRACKS 180
#define LEARN "%s ! actlearn name=it %s ! actclassify ! actenc" ACT_TEST_OUT

static void
assert_method (ActTestRun *run, const char *method)
{
  g_autoptr (ActLearner) learner = rig_learner (run);
  g_autofree char *property = NULL;
  g_object_get (act_test_element (run, "it"), "method", &property, NULL);
  g_assert_cmpstr (act_learner_get_method (learner), ==, method);
  g_assert_cmpstr (property, ==, method);
}

static const char *
model_setting (const char *name)
{
  char *setting = g_strconcat ("model=", act_test_path (name), NULL);
  g_test_queue_free (setting);
  return setting;
}

static ActTestRun *
play_swap (const char *source, const char *settings, guint at, const char *method)
{
  ActTestRun *run = act_test_prepare (LEARN, source, settings);
  rig_set_at (run, at, "method", method);
  return act_test_succeeded (act_test_play (run));
}

static gint64
id_at (JsonObject *event, const char *key, guint index)
{
  return json_array_get_int_element (json_object_get_array_member (event, key), index);
}

static guint
n_ids (JsonObject *event, const char *key)
{
  return json_array_get_length (json_object_get_array_member (event, key));
}

static void
test_swap_then_truncated_model (void)
{
  const char *source = rig_traffic (N_TRACKS, FALSE);
  ActTestRun *plain = play_swap (source, model_setting ("plain"), 100, "ahmm");
  const char *saved = act_test_read (act_test_path ("plain"));
  g_autofree char *half = g_strndup (saved, strlen (saved) / 2);
  const char *truncated = act_test_write ("truncated", half);

  ActTestRun *run = act_test_prepare (LEARN, source, model_setting ("model"));
  rig_set_at (run, 100, "method", "ahmm");
  rig_set_at (run, 250, "model", truncated);
  act_test_succeeded (act_test_play (run));
  rig_assert_whole (run->text->str, N_TRACKS);
  act_assert_contains (run->warnings->str, "damaged");
  assert_method (run, "ahmm");
  g_assert_cmpuint (act_test_stat (run, "it", "learned"), ==, N_TRACKS);
  g_assert_true (g_string_equal (run->text, plain->text));
  g_assert_true (g_str_equal (act_test_read (act_test_path ("model")), saved));
  g_assert_true (g_str_equal (act_test_read (truncated), half));
}

static void
test_a_model_of_another_space_is_refused (void)
{
  const char *flat = act_test_path ("flat"), *airways = act_test_path ("airways");
  const char *source = rig_traffic (N_TRACKS, FALSE), *elements[] = { "actlearn", "actclassify" };
  act_test_run ("actsimsrc scene=airways num-tracks=3 ! actlearn model=%s ! fakesink", airways);
  for (guint i = 0; i < G_N_ELEMENTS (elements); i++) {
    ActTestRun *run =
        act_test_prepare ("%s ! %s name=it model=%s ! fakesink", source, elements[i], flat);
    rig_set_at (run, 100, "model", airways);
    act_test_succeeded (act_test_play (run));
    act_assert_contains (run->warnings->str, "3-D");
  }
}

/* Every track of one way has the route @old before the swap at @time, and @heir after it. */
static void
assert_route_passes (const char *text, double time, gint64 old, gint64 heir)
{
  GPtrArray *ends = act_test_events (text, "track-end");
  int way = -1;
  for (guint i = 30; i < ends->len; i++) {
    gint64 route = json_object_get_int_member (ends->pdata[i], "route");
    if (way < 0 && route == old)
      way = (int) i % 3;
    if ((int) i % 3 == way && json_object_get_double_member (ends->pdata[i], "t") >= time)
      g_assert_cmpint (route, ==, heir);
  }
  g_assert_cmpint (way, >=, 0);
}

static void
test_ids_and_names_carry_over (gconstpointer pair)
{
  g_auto (GStrv) methods = g_strsplit (pair, "-to-", 2);
  g_autofree char *settings = g_strconcat ("method=", methods[0], NULL);
  ActTestRun *run = play_swap (rig_traffic (N_TRACKS, TRUE), settings, 230, methods[1]);
  rig_assert_whole (run->text->str, N_TRACKS);
  assert_method (run, methods[1]);

  GPtrArray *routes = rig_swaps (run->text->str, "route");
  g_assert_cmpuint (routes->len, ==, 3);
  for (guint i = 0; i < routes->len; i++) {
    g_assert_cmpuint (n_ids (routes->pdata[i], "new"), ==, 1);
    g_assert_cmpint (id_at (routes->pdata[i], "new", 0), >, 3);
    assert_route_passes (run->text->str, json_object_get_double_member (routes->pdata[i], "t"),
                         id_at (routes->pdata[i], "old", 0), id_at (routes->pdata[i], "new", 0));
  }
  GPtrArray *activities = rig_swaps (run->text->str, "activity");
  g_assert_cmpuint (activities->len, >=, 3);
  for (guint i = 0; i < activities->len; i++)
    g_assert_cmpuint (n_ids (activities->pdata[i], "new"), >=, 1);

  static const char *const names[] = { "east", "north", "west" };
  GPtrArray *ends = act_test_events (run->text->str, "track-end");
  for (guint i = N_TRACKS / 2; i < N_TRACKS; i++)
    g_assert_cmpstr (json_object_get_string_member (ends->pdata[i], "name"), ==, names[i % 3]);
}

static void
test_zones_are_mapped (void)
{
  GPtrArray *zones =
      rig_swaps (play_swap (rig_traffic (N_TRACKS, FALSE), "", 200, "ahmm")->text->str, "zone");
  g_assert_cmpuint (zones->len, ==, 6);
  for (guint i = 0; i < zones->len; i++) {
    g_assert_cmpuint (n_ids (zones->pdata[i], "new"), ==, 1);
    g_assert_cmpint (id_at (zones->pdata[i], "new", 0), >, 6);
  }
}

/* Each run swaps too late for anything but the end of the stream to complete it. */
static void
test_file_keeps_ids_and_lent_names (void)
{
  static const char *const methods[] = { "nearest", "gp", "nearest" };
  const char *source = rig_traffic (12, FALSE), *path = act_test_path ("model");
  act_test_run (LEARN, source, model_setting ("model"));
  g_autoptr (GString) text = g_string_new (act_test_read (path));
  g_assert_true (
      g_string_replace (text, "\"names\":[]", "\"names\":[{\"id\":1,\"name\":\"kerb\"}]", 1));
  act_test_write ("model", text->str);

  guint highest = 3;
  for (guint i = 0; i < G_N_ELEMENTS (methods); i++) {
    ActTestRun *run = play_swap (source, model_setting ("model"), 50, methods[i]);
    g_assert_cmpuint (rig_swaps (run->text->str, "route")->len, ==, 3);
    g_autoptr (ActLearner) saved = act_learner_open (path, methods[i], NULL, NULL);
    g_autoptr (ActModel) model = act_learner_get_model (saved);
    const ActMap *map = act_model_get_map (model);
    g_assert_cmpuint (map->n_activities, ==, 3);
    g_assert_cmpuint (map->activities[0].id, >, highest);
    highest = map->activities[2].id;
    for (guint a = 0; a < map->n_activities; a++)
      g_assert_cmpstr (map->activities[a].name, ==,
                       map->activities[a].line.points[0].position[1] < 50 ? "kerb" : NULL);
  }
}

static void
test_tracks_in_between_reach_the_new_learner (void)
{
  g_autoptr (ActLearner) learner =
      rig_learner (play_swap (rig_traffic (N_TRACKS, FALSE), "", 80, "nearest"));
  g_autoptr (ActModel) model = act_learner_get_model (learner);
  g_assert_cmpuint (act_model_get_map (model)->tracks, ==, N_TRACKS);
}

static void
test_bad_method_changes_nothing (void)
{
  const char *source = rig_traffic (30, FALSE);
  ActTestRun *run = play_swap (source, "method=gp", 50, "../no-such");
  act_assert_contains (run->warnings->str, "no learner module for method '../no-such'");
  assert_method (run, "gp");
  g_assert_true (g_string_equal (run->text, act_test_run (LEARN, source, "")->text));
}

static void
test_swap_is_called_off (void)
{
  const char *source = rig_traffic (90, FALSE);
  ActTestRun *run = act_test_prepare (LEARN, source, "");
  rig_set_at (run, 70, "method", "ahmm");
  rig_set_at (run, 72, "method", "nearest");
  rig_set_at (run, 74, "method", "gp");
  assert_method (act_test_succeeded (act_test_play (run)), "gp");
  g_assert_true (g_string_equal (run->text, act_test_run (LEARN, source, "")->text));
}

static void
test_options_of_no_method_are_refused (void)
{
  static const char *const cases[][2] = { { "max-paths=77,behaviours=3", "" },
                                          { "max-paths=77,max-pats=7",
                                            "'max-pats=7' is not an option" },
                                          { "max-paths=many", "cannot be 'many'" } };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    ActTestRun *run = act_test_prepare (LEARN, rig_traffic (3, FALSE), "");
    rig_set_at (run, 10, "options", cases[i][0]);
    act_test_succeeded (act_test_play (run));
    g_autofree char *options = NULL;
    g_object_get (act_test_element (run, "it"), "options", &options, NULL);
    g_assert_cmpstr (options, ==, *cases[i][1] ? NULL : cases[i][0]);
    act_assert_contains (run->warnings->str, cases[i][1]);
  }
}

static void
test_options_go_to_the_method_that_has_them (void)
{
  ActTestRun *run = act_test_prepare (LEARN, rig_traffic (90, FALSE), "options=max-paths=77");
  rig_set_at (run, 80, "method", "nearest");
  rig_set_at (run, 170, "method", "gp");
  g_assert_cmpstr (act_test_succeeded (act_test_play (run))->warnings->str, ==, "");
  g_assert_cmpuint (rig_swaps (run->text->str, "route")->len, ==, 6);

  g_autoptr (ActLearner) learner = rig_learner (run);
  guint max_paths;
  g_object_get (learner, "max-paths", &max_paths, NULL);
  g_assert_cmpuint (max_paths, ==, 77);
}

static void
test_frozen_file_is_not_written (void)
{
  const char *source = rig_traffic (30, FALSE);
  act_test_run (LEARN, source, model_setting ("model"));
  const char *before = act_test_read (act_test_path ("model"));
  g_autofree char *settings = g_strconcat ("frozen=true ", model_setting ("model"), NULL);
  assert_method (play_swap (source, settings, 5, "nearest"), "nearest");
  g_assert_true (g_str_equal (act_test_read (act_test_path ("model")), before));
}

static void
swap_midway (GstElement *enc, const char *type, const char *json, GstElement *it)
{
  if (g_str_equal (type, "track-end") && strstr (json, "\"track\":200,"))
    g_object_set (it, "method", "ahmm", NULL);
}

/* Of the hundred tracks after the swap five should alarm, give or take three deviations. */
static void
test_alarms_stay_calibrated (void)
{
  ActTestRun *run = act_test_prepare (
      "actsimsrc scene=t-crossing num-tracks=300 ! actlearn name=it ! actclassify "
      "false-alarm-rate=0.05 ! actenc name=enc types=track-end" ACT_TEST_OUT);
  g_signal_connect (act_test_element (run, "enc"), "event", G_CALLBACK (swap_midway),
                    act_test_element (run, "it"));
  GPtrArray *ends = act_test_events (act_test_succeeded (act_test_play (run))->text->str, NULL);
  assert_method (run, "ahmm");
  guint alarms = 0;
  for (guint i = 200; i < ends->len; i++) {
    g_assert_false (json_object_get_boolean_member_with_default (ends->pdata[i], "warming_up", 0));
    alarms += json_object_get_boolean_member (ends->pdata[i], "abnormal");
  }
  g_assert_cmpuint (alarms, <=, 12);
}

/* Keeps the worker from starting until the stream has gone well past the point of hand-over. */
static void
hold_worker (GAsyncQueue *gate, double share)
{
  if (share == 0)
    g_async_queue_pop (gate);
}

static void
send_frames (ActLearner *learner, guint n)
{
  g_autoptr (ActSpace) space = act_space_new (&(ActSpace){ .axes = 2 });
  for (guint i = 0; i < n; i++) {
    g_autoptr (ActFrame) frame = act_frame_new (space, i, i);
    g_assert_null (act_learner_hand_over (learner, FALSE));
    g_assert_true (act_learner_process (learner, frame, FALSE, NULL));
  }
}

static void
test_live_stream_never_waits (void)
{
  g_autoptr (GAsyncQueue) gate = g_async_queue_new ();
  g_autoptr (ActLearner) learner = act_learner_open (NULL, NULL, NULL, NULL), successor = NULL;
  g_signal_connect_swapped (learner, "progress", G_CALLBACK (hold_worker), gate);
  act_learner_set_live (learner, TRUE);
  send_frames (learner, 1);
  g_assert_true (act_learner_swap (learner, "nearest", NULL, NULL));
  send_frames (learner, 1000);

  g_async_queue_push (gate, gate);
  while (!(successor = act_learner_hand_over (learner, FALSE)))
    g_thread_yield ();
  g_assert_cmpstr (act_learner_get_method (successor), ==, "nearest");
}

static void
test_learner_is_told_if_live (void)
{
  for (int live = 0; live < 2; live++) {
    g_autoptr (ActLearner) learner = rig_learner (
        act_test_run ("actsimsrc is-live=%d num-buffers=2 ! actlearn name=it ! fakesink", live));
    g_assert_cmpint (act_learner_is_live (learner), ==, live);
  }
}

static void
note_progress (GstBus *bus, GstMessage *message, GString *log)
{
  GstProgressType type;
  gst_message_parse_progress (message, &type, NULL, NULL);
  g_string_append_c (log, "s.c"[type]);
}

static void
test_training_is_finished_and_reported (void)
{
  ActTestRun *run = act_test_prepare (LEARN, rig_traffic (9, FALSE), "method=ahmm");
  g_autoptr (GString) log = g_string_new (NULL);
  g_autoptr (GstBus) bus = gst_element_get_bus (run->pipeline);
  gst_bus_enable_sync_message_emission (bus);
  g_signal_connect (bus, "sync-message::progress", G_CALLBACK (note_progress), log);
  act_test_succeeded (act_test_play (run));
  g_assert_true (g_regex_match_simple ("^(s\\.*c)+$", log->str, 0, 0));
  g_assert_cmpuint (act_test_stat (run, "it", "routes"), ==, 3);
  act_assert_contains (run->text->str, "\"created\"");
}

static void
test_new_file_is_announced (gconstpointer element)
{
  const char *source = rig_traffic (30, FALSE);
  g_autofree char *other = g_strconcat ("method=nearest ", model_setting ("second"), NULL);
  act_test_run (LEARN, source, model_setting ("first"));
  act_test_run (LEARN, source, other);

  ActTestRun *run = act_test_prepare ("%s ! %s name=it %s ! %s actenc" ACT_TEST_OUT, source,
                                      (const char *) element, model_setting ("first"),
                                      g_str_equal (element, "actlearn") ? "actclassify !" : "");
  rig_set_at (run, 50, "model", act_test_path ("second"));
  rig_assert_whole (act_test_succeeded (act_test_play (run))->text->str, 30);
  GPtrArray *routes = rig_swaps (run->text->str, "route");
  g_assert_cmpuint (routes->len, ==, 3);
  for (guint i = 0; i < routes->len; i++)
    g_assert_cmpuint (n_ids (routes->pdata[i], "new"), ==, 1);
}

int
main (int argc, char **argv)
{
  static const char *const pairs[] = { "gp-to-ahmm", "ahmm-to-gp", "gp-to-nearest" };
  rig_init (&argc, &argv);
  g_test_add_func ("/methods/swap-then-truncated-model", test_swap_then_truncated_model);
  g_test_add_func ("/methods/another-space", test_a_model_of_another_space_is_refused);
  for (guint i = 0; i < G_N_ELEMENTS (pairs); i++) {
    g_autofree char *name = g_strconcat ("/methods/ids-and-names-carry-over/", pairs[i], NULL);
    g_test_add_data_func (name, pairs[i], test_ids_and_names_carry_over);
  }
  g_test_add_func ("/methods/zones-are-mapped", test_zones_are_mapped);
  g_test_add_func ("/methods/file-keeps-ids-and-lent-names", test_file_keeps_ids_and_lent_names);
  g_test_add_func ("/methods/tracks-in-between-reach-the-new-learner",
                   test_tracks_in_between_reach_the_new_learner);
  g_test_add_func ("/methods/bad-method-changes-nothing", test_bad_method_changes_nothing);
  g_test_add_func ("/methods/swap-is-called-off", test_swap_is_called_off);
  g_test_add_func ("/methods/options-go-to-the-method-that-has-them",
                   test_options_go_to_the_method_that_has_them);
  g_test_add_func ("/methods/frozen-file-is-not-written", test_frozen_file_is_not_written);
  g_test_add_func ("/methods/alarms-stay-calibrated", test_alarms_stay_calibrated);
  g_test_add_func ("/methods/live-stream-never-waits", test_live_stream_never_waits);
  g_test_add_func ("/methods/learner-is-told-if-live", test_learner_is_told_if_live);
  g_test_add_func ("/methods/training-is-finished-and-reported",
                   test_training_is_finished_and_reported);
  g_test_add_data_func ("/methods/new-file-is-announced/learn", "actlearn",
                        test_new_file_is_announced);
  g_test_add_data_func ("/methods/new-file-is-announced/classify", "actclassify",
                        test_new_file_is_announced);
  g_test_add_func ("/methods/options-of-no-method-are-refused",
                   test_options_of_no_method_are_refused);
  return g_test_run ();
}
