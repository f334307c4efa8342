/* Removing, merging and adding, and what learning then makes of them. */
#include "tests/editing/roads.h"

static const Road UP = { 0, 0, 0, 1000 }, BESIDE = { 30, 0, 30, 1000 }, NEXT = { 60, 0, 60, 1000 },
                  ACROSS = { -500, 300, 500, 300 }, FAR = { 900, 0, 900, 1000 };

static guint
member (JsonObject *event, const char *key)
{
  return (guint) json_object_get_int_member (event, key);
}

static guint
id_on (const ActMap *map, const char *kind, Road road)
{
  if (g_str_equal (kind, "activity"))
    return activity_on (map, road)->id;
  return g_str_equal (kind, "route") ? route_on (map, road)->id : route_on (map, road)->exit;
}

static void
test_what_is_removed_stays_gone_until_it_is_driven (gconstpointer method)
{
  static const char *const kinds[] = { "route", "activity", "zone" };
  drive (method, 30, ROADS (UP, FAR, ACROSS));
  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++) {
    const ActMap *map = load_map ();
    guint kept = route_on (map, UP)->id, gone = route_on (map, FAR)->id;
    ActTestOutput output =
        act_model (0, "remove", MODEL, kinds[i], word (id_on (map, kinds[i], FAR)));
    act_assert_contains (output.out, "removed route");
    g_assert_null (activity_on (load_map (), FAR));

    drive (NULL, 40, ROADS (UP, ACROSS));
    map = load_map ();
    g_assert_null (activity_on (map, FAR));
    g_assert_cmpuint (map->n_zones, ==, 4);
    g_assert_cmpuint (route_on (map, UP)->id, ==, kept);
    drive (NULL, 40, ROADS (UP, FAR));
    g_assert_cmpuint (route_on (load_map (), FAR)->id, >, gone);
  }
}

static void
test_merged_routes_stay_one (gconstpointer method)
{
  drive (method, 30, ROADS (UP, BESIDE, FAR));
  const ActMap *map = load_map ();
  guint kept = route_on (map, BESIDE)->id, gone = route_on (map, UP)->id;
  act_model (0, "name", MODEL, "route", word (gone), "Main");
  act_model (0, "merge", MODEL, "route", word (kept), word (gone));

  const GPtrArray *endings = act_test_events (drive (NULL, 300, ROADS (UP, BESIDE)), "track-end");
  for (guint i = 0; i < endings->len; i++) {
    g_assert_cmpuint (member (endings->pdata[i], "route"), ==, kept);
    g_assert_cmpstr (json_object_get_string_member (endings->pdata[i], "name"), ==, "Main");
  }
  act_assert_contains (act_model (0, "show", "--summary", MODEL).out, " 2 routes");
  act_model (0, "remove", MODEL, "route", "Main");
  g_assert_null (route_on (load_map (), UP));
  g_assert_null (route_on (load_map (), BESIDE));
}

static void
test_a_merged_route_outlives_one_of_its_lanes (void)
{
  drive ("gp", 20, ROADS (UP, FAR));
  guint kept = route_on (load_map (), UP)->id;
  act_model (0, "merge", MODEL, "route", word (kept), word (route_on (load_map (), FAR)->id));

  const char *events = drive (NULL, 2700, ROADS (FAR));
  g_assert_null (route_on (load_map (), UP));
  g_assert_cmpuint (member (last_ending (events), "route"), ==, kept);
  g_assert_null (strstr (events, "\"forgotten\",\"of\":\"route\""));
  act_assert_contains (events, "\"forgotten\",\"of\":\"zone\"");
}

static void
test_merged_zones_stay_one (gconstpointer method)
{
  drive (method, 30, ROADS (UP, FAR));
  const ActMapRoute up = *route_on (load_map (), UP), far = *route_on (load_map (), FAR);
  act_assert_contains (act_model (1, "merge", MODEL, "zone", word (up.entry), word (up.exit)).err,
                       "an entry and an exit");
  act_model (0, "merge", MODEL, "zone", word (up.exit), word (far.exit));

  JsonObject *ending = last_ending (drive (NULL, 200, ROADS (UP, FAR)));
  g_assert_cmpuint (member (ending, "entry"), ==, far.entry);
  g_assert_cmpuint (member (ending, "exit"), ==, up.exit);
  g_assert_cmpuint (load_map ()->n_zones, ==, 3);
}

static void
assert_two_lanes_are_one_activity (void)
{
  const ActMap *map = load_map ();
  const ActMapActivity *both = activity_on (map, (Road){ 15, 0, 15, 1000 });
  g_assert_cmpuint (map->n_activities, ==, 3);
  g_assert_cmpfloat (both->line.length, >, 900);
  g_assert_cmpfloat_with_epsilon (both->line.points[both->line.n / 2].width, 15, 3);
  g_assert_cmpstr (both->name, ==, "Main");
  g_assert_nonnull (activity_on (map, NEXT));
  g_assert_cmpuint (route_on (map, UP)->id, !=, route_on (map, BESIDE)->id);
}

static void
test_merged_activities_stay_one (void)
{
  drive ("gp", 40, ROADS (UP, BESIDE, NEXT, ACROSS));
  const ActMap *map = load_map ();
  const char *up = word (activity_on (map, UP)->id);
  act_assert_contains (
      act_model (1, "merge", MODEL, "activity", up, word (activity_on (map, ACROSS)->id)).err,
      "side by side");
  act_model (0, "name", MODEL, "activity", up, "Main");
  act_model (0, "merge", MODEL, "activity", up, word (activity_on (map, BESIDE)->id));
  assert_two_lanes_are_one_activity ();
  drive (NULL, 500, ROADS (UP, BESIDE, NEXT, ACROSS));
  assert_two_lanes_are_one_activity ();
}

/* Real lanes are about a station apart, and their cuts lie at different places. */
static void
test_the_lanes_of_an_arm_can_be_merged (void)
{
  act_test_run ("actsimsrc scene=stop-junction ! actlearn model=%s ! fakesink", MODEL);
  const ActMap *map = load_map ();
  const char *lanes[2] = { NULL };
  for (const ActMapActivity *a = map->activities; a < map->activities + map->n_activities; a++)
    if (a->line.points[a->line.n - 1].position[1] > 60)
      lanes[lanes[0] != NULL] = word (a->id);
  act_model (0, "merge", MODEL, "activity", lanes[0], lanes[1]);
  act_test_run ("actsimsrc scene=stop-junction seed=2 ! actlearn model=%s ! fakesink", MODEL);

  guint northbound = 0;
  map = load_map ();
  for (const ActMapActivity *a = map->activities; a < map->activities + map->n_activities; a++)
    northbound += a->line.points[a->line.n - 1].position[1] > 25;
  g_assert_cmpuint (northbound, ==, 1);
}

static void
test_ahmm_says_what_it_cannot_do (void)
{
  drive ("ahmm", 20, ROADS (UP, FAR));
  const ActMap *map = load_map ();
  const char *a = word (activity_on (map, UP)->id), *b = word (activity_on (map, FAR)->id);
  act_assert_contains (act_model (1, "merge", MODEL, "activity", a, b).err, "ahmm cannot");
  act_assert_contains (act_model (1, "remove", MODEL, "activity", a, b).err, "no track left");
}

/* The line is 40 to the side of the road, and short of both its ends. */
static void
draw_and_drive (const char *method)
{
  const Road drawn = { 940, 50, 940, 950 };
  act_model (0, "add", MODEL, "940,50", "940,500 940,950", "--name", "Bypass", "--method", method);
  const ActMap *map = load_map ();
  guint id = route_on (map, drawn)->id;
  g_assert_cmpstr (activity_on (map, drawn)->name, ==, "Bypass");

  drive (NULL, 100, ROADS (UP));
  g_assert_cmpuint (route_on (load_map (), drawn)->id, ==, id);
  JsonObject *ending = last_ending (drive (NULL, 100, ROADS (UP, FAR)));
  map = load_map ();
  g_assert_null (activity_on (map, drawn));
  g_assert_cmpstr (activity_on (map, FAR)->name, ==, "Bypass");
  g_assert_cmpstr (json_object_get_string_member (ending, "name"), ==, "Bypass");
  g_assert_cmpuint (route_on (map, FAR)->id, ==, id);
  g_assert_cmpuint (map->n_zones, ==, 4);
}

static void
test_an_added_way_moves_to_its_traffic (gconstpointer method)
{
  drive (method, 80, ROADS (UP));
  draw_and_drive (method);
}

static void
test_a_model_can_begin_with_a_line (gconstpointer method)
{
  draw_and_drive (method);
}

static void
test_a_line_is_recognised_before_any_track (void)
{
  act_model (0, "add", MODEL, "-500,305", "500,295", "--name", "Across");
  JsonObject *first = last_ending (drive (NULL, 1, ROADS (ACROSS)));
  g_assert_cmpstr (json_object_get_string_member (first, "name"), ==, "Across");
}

static void
test_a_drawn_stretch_names_no_route (void)
{
  act_model (0, "add", MODEL, "15,0", "15,400", "--name", "Approach");
  drive (NULL, 60, ROADS (UP));
  const ActMap *map = load_map ();
  g_assert_cmpuint (map->n_routes, ==, 1);
  g_assert_null (route_on (map, UP)->name);
  g_assert_cmpstr (activity_on (map, UP)->name, ==, "Approach");
}

static void
test_lanes_drawn_side_by_side_find_their_own (void)
{
  act_model (0, "add", MODEL, "-8,0", "-8,1000", "--name", "Left");
  act_model (0, "add", MODEL, "36,0", "36,1000", "--name", "Right");
  drive (NULL, 80, ROADS (BESIDE, BESIDE, UP));
  const ActMap *map = load_map ();
  g_assert_cmpuint (map->n_routes, ==, 2);
  g_assert_cmpstr (route_on (map, UP)->name, ==, "Left");
  g_assert_cmpstr (route_on (map, BESIDE)->name, ==, "Right");
}

static void
test_a_line_that_nobody_takes_is_kept (void)
{
  drive ("gp", 60, ROADS (UP));
  act_model (0, "add", MODEL, "30,0", "30,1000");
  drive (NULL, 2700, ROADS (UP));
  guint id = route_on (load_map (), BESIDE)->id;
  act_model (0, "remove", MODEL, "route", word (id));
  g_assert_null (activity_on (load_map (), BESIDE));
}

static void
test_bad_lines_are_explained (void)
{
  const char *dot = act_test_write ("dot.geojson", "{\"type\":\"Point\",\"coordinates\":[1,2]}");
  const char *bad =
      act_test_write ("bad.geojson", "{\"type\":\"LineString\",\"coordinates\":[[1,2],[\"3\",4]]}");
  act_assert_contains (act_model (1, "add", MODEL, "1,2", "1,2").err, "two different points");
  act_assert_contains (act_model (2, "add", MODEL, "1,2", "east,3").err, "\"east,3\" is no point");
  act_assert_contains (act_model (2, "add", MODEL, "1,2", "nan,3").err, "no point");
  act_assert_contains (act_model (1, "add", MODEL, "--lat-lon", "95,2", "1,2").err, "not on Earth");
  act_assert_contains (act_model (1, "add", MODEL, dot).err, "no LineString");
  act_assert_contains (act_model (1, "add", MODEL, bad).err, "bad.geojson: feature 1");
  g_assert_false (g_file_test (MODEL, G_FILE_TEST_EXISTS));

  drive ("gp", 60, ROADS (UP));
  act_assert_contains (act_model (1, "add", MODEL, "1,0", "1,1000").err, "already goes");
  act_assert_contains (act_model (1, "add", MODEL, "--lat-lon", "5,2", "1,2").err, "latitude");
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  add_for_each_method ("/remove/gone", test_what_is_removed_stays_gone_until_it_is_driven);
  add_for_each_method ("/merge/routes", test_merged_routes_stay_one);
  add_for_each_method ("/merge/zones", test_merged_zones_stay_one);
  g_test_add_func ("/merge/lane-closed", test_a_merged_route_outlives_one_of_its_lanes);
  g_test_add_func ("/merge/activities", test_merged_activities_stay_one);
  g_test_add_func ("/merge/arm", test_the_lanes_of_an_arm_can_be_merged);
  g_test_add_func ("/merge/refused", test_ahmm_says_what_it_cannot_do);
  add_for_each_method ("/add/refined", test_an_added_way_moves_to_its_traffic);
  add_for_each_method ("/add/new-model", test_a_model_can_begin_with_a_line);
  g_test_add_func ("/add/recognised", test_a_line_is_recognised_before_any_track);
  g_test_add_func ("/add/stretch", test_a_drawn_stretch_names_no_route);
  g_test_add_func ("/add/lanes", test_lanes_drawn_side_by_side_find_their_own);
  g_test_add_func ("/add/unused", test_a_line_that_nobody_takes_is_kept);
  g_test_add_func ("/add/mistakes", test_bad_lines_are_explained);
  return g_test_run ();
}
