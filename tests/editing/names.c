/* Names last, show everywhere, and change nothing else. */
#include "tests/editing/roads.h"

static const Road UP = { 0, 0, 0, 1000 }, DOWN = { 0, 1000, 0, 0 }, BESIDE = { 30, 0, 30, 1000 },
                  ACROSS = { -500, 300, 500, 300 }, FAR = { 900, 0, 900, 1000 };

static void
assert_member (JsonObject *event, const char *key, const char *value)
{
  g_assert_cmpstr (json_object_get_string_member_with_default (event, key, NULL), ==, value);
}

static void
test_two_ways_on_one_line_keep_their_names (gconstpointer method)
{
  drive (method, 20, ROADS (UP, DOWN));
  act_assert_contains (act_model (0, "show", "--summary", MODEL).out, " 2 routes");
  const ActMap *map = load_map ();
  guint up = route_on (map, UP)->id, down = route_on (map, DOWN)->id;
  g_assert_cmpuint (up, !=, down);
  act_model (0, "name", MODEL, "route", word (up), "Up", word (down), "Down");

  assert_member (last_ending (drive (NULL, 200, ROADS (UP, DOWN))), "name", "Down");
  assert_member (last_ending (drive (NULL, 5, ROADS (DOWN, UP))), "name", "Up");
  map = load_map ();
  g_assert_cmpuint (route_on (map, UP)->id, ==, up);
  g_assert_cmpstr (route_on (map, UP)->name, ==, "Up");
  g_assert_cmpstr (route_on (map, DOWN)->name, ==, "Down");
}

static void
test_arms_and_movements (gconstpointer method)
{
  drive (method, 20, ROADS (UP, DOWN, ACROSS));
  const ActMap *map = load_map ();
  act_model (0, "name", MODEL, "arm", word (route_on (map, UP)->entry), "South", "north", "North",
             "-480,310", "West");
  act_model (0, "name", MODEL, "movement", "South", "North", "Northbound");

  JsonObject *new_lane = last_ending (drive (NULL, 60, ROADS (UP, DOWN, ACROSS, BESIDE)));
  assert_member (new_lane, "name", "Northbound");
  assert_member (new_lane, "entry_name", "South");
  assert_member (new_lane, "exit_name", "North");
  map = load_map ();
  g_assert_cmpuint (route_on (map, UP)->id, !=, route_on (map, BESIDE)->id);
  g_assert_null (route_on (map, DOWN)->name);
  g_assert_cmpstr (act_map_find_zone (map, route_on (map, DOWN)->exit)->name, ==, "South");
  g_assert_cmpstr (act_map_find_zone (map, route_on (map, ACROSS)->entry)->name, ==, "West");
  g_assert_null (act_map_find_zone (map, route_on (map, ACROSS)->exit)->name);

  act_assert_contains (strstr (act_model (0, "show", MODEL).out, "Counts"), "Northbound");
  ActTestRun *counting = act_test_run (
      "filesrc location=%s ! actparse ! actlearn model=%s frozen=true ! actcount" ACT_TEST_OUT,
      act_test_path ("roads.csv"), MODEL);
  act_assert_contains (counting->text->str, "South,North,Northbound,");
}

/* The members of the file that the method writes. */
static char *
read_knowledge (void)
{
  const char *text = act_test_read (MODEL), *start = strstr (text, "\"dimensions\"");
  return g_strndup (start, strstr (text, "\"surprises\"") - start);
}

static void
test_naming_changes_nothing_that_is_learned (void)
{
  drive ("gp", 30, ROADS (UP, BESIDE));
  const char *young = act_test_read (MODEL);
  drive (NULL, 100, ROADS (UP, BESIDE, ACROSS));
  g_autofree char *plain = read_knowledge ();

  act_test_write ("roads.actmodel", young);
  const ActMap *map = load_map ();
  act_model (0, "name", MODEL, "route", word (route_on (map, UP)->id), "Main",
             word (route_on (map, BESIDE)->id), "Main");
  drive (NULL, 100, ROADS (UP, BESIDE, ACROSS));
  g_autofree char *named = read_knowledge ();
  g_assert_true (g_str_equal (plain, named));
  g_assert_cmpstr (route_on (load_map (), BESIDE)->name, ==, "Main");
}

static void
test_both_halves_of_an_activity_keep_its_name (gconstpointer method)
{
  const Road joining = { 0, 500, 0, 1000 }, south = { 0, 0, 0, 400 };
  drive (method, 30, ROADS (UP, FAR));
  act_model (0, "name", MODEL, "activity", word (activity_on (load_map (), UP)->id), "High Street");
  drive (NULL, 60, ROADS (UP, FAR, { -40, -100, 40, 1100 }));

  const ActMap *map = load_map ();
  g_assert_cmpstr (activity_on (map, south)->name, ==, "High Street");
  g_assert_cmpstr (activity_on (map, joining)->name, ==, "High Street");
  g_assert_null (activity_on (map, FAR)->name);
}

static void
test_a_road_that_reopens_has_its_names_back (void)
{
  drive ("gp", 20, ROADS (UP, FAR));
  const ActMap *map = load_map ();
  act_model (0, "name", MODEL, "route", word (route_on (map, UP)->id), "Bridge");
  act_model (0, "name", MODEL, "exit", word (route_on (map, UP)->exit), "Island");
  act_model (0, "name", MODEL, "activity", word (activity_on (map, UP)->id), "Span");
  drive (NULL, 2700, ROADS (FAR));
  g_assert_null (route_on (load_map (), UP));

  JsonObject *ending = last_ending (drive (NULL, 60, ROADS (FAR, UP)));
  assert_member (ending, "name", "Bridge");
  assert_member (ending, "exit_name", "Island");
  g_assert_cmpstr (activity_on (load_map (), UP)->name, ==, "Span");
}

static void
test_a_name_can_be_changed_and_taken_away (void)
{
  act_test_run ("actsimsrc scene=t-crossing labelled=true ! actlearn model=%s ! fakesink", MODEL);
  act_model (0, "name", MODEL, "route", "left", "straight", "straight", "");
  act_test_run ("actsimsrc scene=t-crossing labelled=true seed=2 ! actlearn model=%s ! fakesink",
                MODEL);

  const ActMap *map = load_map ();
  for (guint i = 0; i < map->n_routes; i++) {
    const ActMapLine *line = &map->routes[i].line;
    gboolean turns = ABS (line->points[line->n - 1].position[0] - line->points[0].position[0]) > 10;
    g_assert_cmpstr (map->routes[i].name, ==, turns ? "straight" : NULL);
  }
}

static void
test_edits_outlast_a_swap (void)
{
  drive ("gp", 30, ROADS (UP, BESIDE, DOWN, ACROSS));
  const ActMap *map = load_map ();
  guint old = route_on (map, UP)->id;
  act_model (0, "merge", MODEL, "route", word (old), word (route_on (map, BESIDE)->id));
  act_model (0, "name", MODEL, "arm", word (route_on (map, UP)->entry), "South");
  {
    g_autoptr (ActLearner) learner = act_learner_open (MODEL, NULL, NULL, NULL);
    g_assert_true (act_learner_swap (learner, "ahmm", NULL, NULL));
    g_autoptr (ActLearner) heir = act_learner_hand_over (learner, TRUE);
    g_assert_true (act_learner_save (heir, NULL));
  }

  map = load_map ();
  g_assert_cmpuint (route_on (map, UP)->id, >, old);
  g_assert_cmpuint (route_on (map, UP)->id, ==, route_on (map, BESIDE)->id);
  g_assert_cmpstr (act_map_find_zone (map, route_on (map, DOWN)->exit)->name, ==, "South");
  act_model (0, "name", MODEL, "route", word (route_on (map, DOWN)->id), "Down");
  act_model (0, "remove", MODEL, "route", word (route_on (map, ACROSS)->id));
  map = load_map ();
  g_assert_cmpstr (route_on (map, DOWN)->name, ==, "Down");
  g_assert_null (route_on (map, ACROSS));
}

static void
test_no_edit_while_a_pipeline_learns (void)
{
  drive ("gp", 20, ROADS (UP));
  const char *id = word (route_on (load_map (), UP)->id);
  ActTestRun *run = act_test_prepare ("actsimsrc ! actlearn model=%s ! fakesink", MODEL);
  gst_element_set_state (run->pipeline, GST_STATE_PAUSED);
  g_assert_cmpint (gst_element_get_state (run->pipeline, NULL, NULL, GST_CLOCK_TIME_NONE), ==,
                   GST_STATE_CHANGE_SUCCESS);

  act_assert_contains (act_model (1, "name", MODEL, "route", id, "Up").err, "in use");
  act_assert_contains (act_model (1, "add", MODEL, "500,0", "500,1000").err, "in use");
  act_model (0, "show", MODEL);
  gst_element_set_state (run->pipeline, GST_STATE_NULL);
  act_model (0, "name", MODEL, "route", id, "Up");
}

static void
test_a_command_with_a_mistake_changes_nothing (void)
{
  drive ("gp", 20, ROADS (UP));
  const char *before = act_test_read (MODEL), *id = word (route_on (load_map (), UP)->id);

  ActTestOutput output = act_model (1, "name", MODEL, "route", id, "Up", "99", "Down");
  act_assert_contains (output.err, "no route \"99\"");
  g_assert_cmpstr (output.out, ==, "");
  act_assert_contains (act_model (1, "name", MODEL, "route", id, "a\nb").err, "one line");
  act_assert_contains (act_model (2, "name", MODEL, "route", id, "Up", "north").err, "quotes");
  act_assert_contains (act_model (2, "name", MODEL, "road", id, "Up").err, "arm, movement");
  act_assert_contains (act_model (1, "name", act_test_path ("absent"), "arm", "1", "A").err,
                       "absent");
  g_assert_true (g_str_equal (act_test_read (MODEL), before));
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  add_for_each_method ("/names/two-ways", test_two_ways_on_one_line_keep_their_names);
  add_for_each_method ("/names/arms", test_arms_and_movements);
  add_for_each_method ("/names/halves", test_both_halves_of_an_activity_keep_its_name);
  g_test_add_func ("/names/harmless", test_naming_changes_nothing_that_is_learned);
  g_test_add_func ("/names/reopened", test_a_road_that_reopens_has_its_names_back);
  g_test_add_func ("/names/renamed", test_a_name_can_be_changed_and_taken_away);
  g_test_add_func ("/names/swap", test_edits_outlast_a_swap);
  g_test_add_func ("/names/held", test_no_edit_while_a_pipeline_learns);
  g_test_add_func ("/names/mistakes", test_a_command_with_a_mistake_changes_nothing);
  return g_test_run ();
}
