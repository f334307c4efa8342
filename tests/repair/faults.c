/* Dirty tracks, through the elements. */
#include "tests/repair/table.h"

#define SPEED 100.0
#define LENGTH 6.4 /* seconds across the picture */
#define LANE 240.0
#define CARS 60
#define HEADWAY 3.0
#define TRAINED (CARS * HEADWAY + 20)

#define JUDGE "actlearn name=learn ! actclassify"
#define SAY " ! actenc types=track-end+abnormal-start+repair+model" ACT_TEST_OUT

static double
pick_lane (Table *table)
{
  return LANE + 2 * act_random_normal (table->random);
}

/* Clean cars that go east until before %TRAINED. Some wait at a light if @light. */
static void
train (Table *table, gboolean light)
{
  for (guint car = 0; car < CARS; car++) {
    double start = HEADWAY * car, y = pick_lane (table), v = SPEED * (1 + 0.02 * (car % 5));
    double wait = light && car % 2 ? 2 + car % 7 : 0;
    table_drive (table, 1000 + car, start, 0, 300 / v, 0, y, v, 0);
    table_drive (table, 1000 + car, start + 300 / v, 0, wait, 300, y, 0, 0);
    table_drive (table, 1000 + car, start + wait, 300 / v, 640 / v, 0, y, v, 0);
  }
}

static ActTestRun *
run (Table *table, const char *elements)
{
  return act_test_run ("filesrc location=%s ! actparse name=parse ! %s" SAY, table_save (table),
                       elements);
}

/* Returns: (transfer none): the events of @type about ids below those of the training */
static GPtrArray *
find_own (const ActTestRun *run, const char *type)
{
  GPtrArray *events = act_test_events (run->text->str, type);

  for (guint i = events->len; i-- > 0;)
    if (get_id (events->pdata[i], "id") >= 1000)
      g_ptr_array_remove_index (events, i);
  return events;
}

static void
assert_one_lane (ActTestRun *run)
{
  g_assert_cmpuint (act_test_stat (run, "learn", "routes"), ==, 1);
  g_assert_cmpuint (act_test_stat (run, "learn", "activities"), ==, 1);
}

static void
assert_counted (Table *table, guint cars)
{
  ActTestRun *counts = act_test_run (
      "filesrc location=%s ! actparse ! actrepair ! actlearn ! actcount name=count" ACT_TEST_OUT,
      table_save (table));

  g_assert_cmpuint (act_test_stat (counts, "count", "counted"), ==, cars);
  g_assert_cmpuint (act_test_stat (counts, "count", "unassigned"), ==, 0);
  g_assert_cmpuint (act_test_stat (counts, "count", "stationary"), ==, 0);
}

static void
queue_and_be_renumbered (Table *table)
{
  train (table, FALSE);
  table_drive (table, 1, TRAINED, 0, 3, 0, LANE, SPEED, 0);
  double noise = table->how.noise;
  table->how.noise = 3;
  for (guint id = 1; id <= 4; id++)
    table_drive (table, id, TRAINED + 3, 15.0 * (id - 1), 15.0 * id, 300, LANE, 0, 0);
  table->how.noise = noise;
  table_drive (table, 4, TRAINED + 60, 3, LENGTH, 0, LANE, SPEED, 0);

  ActTestRun *judged = run (table, "actrepair ! " JUDGE);
  GPtrArray *ends = find_own (judged, "track-end"), *repairs = find_own (judged, "repair");
  g_assert_cmpuint (ends->len, ==, 1);
  g_assert_false (json_object_get_null_member (ends->pdata[0], "route"));
  g_assert_cmpuint (repairs->len, ==, 3);
  for (guint i = 0; i < 3; i++) {
    g_assert_cmpuint (get_id (repairs->pdata[i], "id"), ==, 1);
    g_assert_cmpuint (get_id (repairs->pdata[i], "other"), ==, i + 2);
  }
  assert_one_lane (judged);
  assert_counted (table, CARS + 1);
}

static void
drift_back_and_drive_back (Table *table)
{
  train (table, TRUE);
  table_drive (table, 1, TRAINED, 0, 3, 0, LANE, SPEED, 0);
  FOR_INSTANTS (t, table, TRAINED + 3, TRAINED + 7)
  table_add (table, t, 1, 300 - 0.8 * CLAMP ((t - TRAINED - 5) / table->how.step, 0, 5), LANE);
  table_drive (table, 1, TRAINED + 4, 3, LENGTH, -4, LANE, SPEED, 0);
  table_drive (table, 2, TRAINED + 20, 0, LENGTH, 640, LANE, -SPEED, 0);

  GPtrArray *alarms = find_own (run (table, JUDGE), "abnormal-start");
  g_assert_cmpuint (alarms->len, ==, 1);
  g_assert_cmpuint (get_id (alarms->pdata[0], "id"), ==, 2);
  g_assert_cmpstr (json_object_get_string_member (alarms->pdata[0], "reason"), ==, "wrong-way");
  g_assert_cmpfloat (json_object_get_double_member (alarms->pdata[0], "t"), <, TRAINED + 25);
}

static void
assert_two_routes_each (Table *table, guint ids)
{
  for (guint repaired = 0; repaired < 2; repaired++) {
    ActTestRun *judged = run (table, repaired ? "actrepair ! " JUDGE : JUDGE);
    g_assert_cmpuint (count_events (judged, "track-end"), ==, 2 * (gsize) ids);
    g_assert_cmpuint (act_test_stat (judged, "learn", "routes"), ==, 2);
    g_assert_cmpuint (act_test_stat (judged, "learn", "activities"), ==, 2);
  }
}

static void
come_back_in_the_next_lane (Table *table)
{
  for (guint id = 0; id < 20; id++) {
    table_drive (table, id, 12.0 * id, 0, 4.8, 300, 0, 0, SPEED);
    table_drive (table, id, 12.0 * id + 4.8, 0, 4.8, 330, 480, 0, -SPEED);
  }
  assert_two_routes_each (table, 20);
}

static void
reappear_at_the_top (Table *table)
{
  for (guint id = 0; id < 20; id++) {
    table_drive (table, id, 30.0 * id, 0, 10, 0, LANE, 64, 0);
    table_drive (table, id, 30.0 * id + 12, 0, 3, 320, 0, 0, 64);
  }
  assert_two_routes_each (table, 20);
}

static void
assert_whole_journeys (Table *table)
{
  ActTestRun *judged = run (table, "actrepair ! " JUDGE);

  g_assert_cmpuint (count_events (judged, "track-end"), ==, CARS);
  g_assert_cmpuint (count_events (judged, "repair"), ==, CARS);
  for (guint i = 0; i < CARS; i++) {
    JsonObject *repair = get_event (judged, "repair", i);
    g_assert_cmpuint (get_id (repair, "id") % 100, ==, get_id (repair, "other") % 100);
  }
  assert_one_lane (judged);
  assert_counted (table, CARS);
}

/* They follow each other by as long as they are hidden. */
static void
pass_behind_a_pole (Table *table)
{
  for (guint car = 0; car < CARS; car++) {
    double y = pick_lane (table);
    table_drive (table, car, car, 0, 2.8, 0, y, SPEED, 0);
    table_drive (table, 100 + car, car, 3.8, LENGTH, 0, y, SPEED, 0);
  }
  assert_whole_journeys (table);
}

static void
be_taken_for_a_truck (Table *table)
{
  FOR_INSTANTS (t, table, 0, LENGTH)
  {
    table->class_name = table->rows->len % 10 < 3 ? "truck" : "car";
    table_add (table, t, 1, SPEED * t, LANE);
  }
  for (guint repaired = 0; repaired < 2; repaired++) {
    ActTestRun *judged = run (table, repaired ? "actrepair" : "identity");
    g_assert_cmpuint (count_events (judged, "track-end"), ==, 1);
    g_assert_cmpstr (json_object_get_string_member (get_event (judged, "track-end", 0), "class"),
                     ==, "car");
  }
}

/* B's calibration is 5 px out, and its clock is between A's frames. */
static void
pass_two_cameras (Table *table)
{
  for (guint car = 0; car < CARS; car++) {
    double y = pick_lane (table), start = 2.0 * car, late = table->how.step / 3;
    table->source = "A";
    table_drive (table, car, start, 0, 4, 0, y, SPEED, 0);
    table->source = "B";
    FOR_INSTANTS (t, table, start + 2.4, start + LENGTH)
    table_add (table, t + late, car, SPEED * (t + late - start) + 3, y + 4);
  }
  assert_whole_journeys (table);
}

static void
be_near_oneself (Table *table)
{
  table_drive (table, 1, 0, 0, 4, 0, LANE, SPEED, 0);
  table->source = "B";
  table_drive (table, 1, 0, 2.4, LENGTH, 3, LANE + 4, SPEED, 0);

  for (guint repaired = 0; repaired < 2; repaired++) {
    ActTestRun *judged = act_test_run ("filesrc location=%s ! actparse ! %s ! actreason "
                                       "rules=\"alert near(a, b) = P(distance(a, b) < "
                                       "%f) > 0.5\" ! actenc types=alert+state" ACT_TEST_OUT,
                                       table_save (table), repaired ? "actrepair" : "identity",
                                       30 * table->how.unit);
    g_assert_cmpint (count_events (judged, "alert") == 0, ==, repaired);
    if (repaired)
      g_assert_cmpuint (count_events (judged, "state"), ==, lround (LENGTH / table->how.step));
  }
}

/* It stands on the lane for 8 h, seen once a second, and gets a new id every 5 minutes. */
static void
test_a_box_that_stands_teaches_nothing (gconstpointer repaired)
{
  g_auto (Table) table = table_new (&(Sampling){ 0.1, 1, 1 });

  train (&table, FALSE);
  table.how.step = 1;
  for (guint id = 0; id < 96; id++)
    table_drive (&table, id, TRAINED + 300.0 * id, 0, 300, 400, LANE, 0, 0);

  ActTestRun *judged = run (&table, repaired ? "actrepair name=repair ! " JUDGE : JUDGE);
  g_assert_cmpuint (find_own (judged, "track-end")->len, ==, repaired ? 1 : 96);
  g_assert_cmpuint (find_own (judged, "abnormal-start")->len, <=, 1);
  assert_one_lane (judged);
}

static void
add_voyage (GString *text, GRand *random, guint id, double t, double lon, gboolean dirty)
{
  const double degrees_a_second = 1e-4;
  double lat = 50 + 0.002 * act_random_normal (random);

  for (guint i = 0; i < 120; i++) {
    guint gap = g_rand_int_range (random, 2, 181);
    t += gap;
    lon += degrees_a_second * gap;
    double north = lat + 5e-5 * act_random_normal (random) + (dirty && i == 40 ? 6.3 : 0);
    for (guint copy = 0; copy <= (dirty && i == 20); copy++)
      g_string_append_printf (text, "%.0f,%u,%.6f,%.6f\n", t, id, dirty && i == 70 ? 91 : north,
                              dirty && i == 70 ? 181 : remainder (lon, 360));
  }
}

/* Sails east from @lon, for about a degree. The last voyage has the id 1, and bad fixes. */
static ActTestRun *
sail (double lon, const char *elements)
{
  g_autoptr (GString) text = g_string_new ("t,mmsi,lat,lon\n");
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint ship = 0; ship <= CARS; ship++)
    add_voyage (text, random, ship < CARS ? 1000 + ship : 1, 30000.0 * ship, lon, ship == CARS);
  return act_test_run ("filesrc location=%s ! actparse name=parse ! %s" SAY,
                       act_test_write ("ships.csv", text->str), elements);
}

static void
test_bad_fixes_are_data_faults (void)
{
  ActTestRun *judged = sail (3, JUDGE);
  GPtrArray *ends = find_own (judged, "track-end");

  g_assert_cmpuint (ends->len, ==, 1);
  g_assert_cmpint (json_object_get_int_member (ends->pdata[0], "states"), ==, 118);
  g_assert_cmpuint (find_own (judged, "abnormal-start")->len, ==, 0);
  g_assert_cmpuint (act_test_stat (judged, "parse", "wild"), ==, 1);
  g_assert_cmpuint (act_test_stat (judged, "parse", "repeated"), ==, 1);
  assert_one_lane (judged);
}

static void
test_a_lane_crosses_the_date_line (void)
{
  g_autoptr (GString) text = g_string_new ("t,id,lat,lon\n");

  for (guint ship = 0; ship < 20; ship++)
    for (guint i = 0; i <= 100; i++)
      g_string_append_printf (text, "%u,%u,%.4f,%.2f\n", 20000 * ship + 120 * i, ship,
                              0.001 * (ship % 3), remainder (179.5 + 0.01 * i, 360));

  const char *path = act_test_write ("ships.csv", text->str);
  ActTestRun *judged = act_test_run ("filesrc location=%s ! actparse ! actrepair ! " JUDGE
                                     " ! actenc types=state+track-end" ACT_TEST_OUT,
                                     path);
  JsonArray *west = json_object_get_array_member (get_event (judged, "state", 0), "position");
  JsonArray *east = json_object_get_array_member (get_event (judged, "state", 100), "position");
  g_assert_cmpfloat_with_epsilon (json_array_get_double_element (east, 0)
                                      - json_array_get_double_element (west, 0),
                                  111200, 300);
  g_assert_cmpuint (count_events (judged, "track-end"), ==, 20);
  assert_one_lane (judged);
}

/* Rows of the cameras A and B, both with the id 1. @row has the column that moves first. */
static ActTestRun *
interleave (const char *header, const char *row, const char *elements)
{
  g_autoptr (GString) text = g_string_new (header);

  for (guint i = 0; i < 40; i++)
    g_string_append_printf (text, "\n%u,1,%c,%g,%s", i / 2, "AB"[i % 2],
                            i % 2 ? 50 - 0.01 * i : 0.01 * i, row);
  return act_test_try ("filesrc location=%s ! actparse ! %s ! actenc types=track-end" ACT_TEST_OUT,
                       act_test_write ("cameras.csv", text->str), elements);
}

static void
test_cameras_share_a_model_only_on_the_ground (void)
{
  const char *boxes = "t,id,camera,left,top,w,h";
  ActTestRun *apart = interleave (boxes, "10,30,60", "actrepair");
  ActTestRun *pixels = interleave (boxes, "10,30,60", "actlearn");
  ActTestRun *projected = interleave (
      boxes, "10,30,60", "actproject points=\"0,0=0,0; 99,0=9,0; 99,99=9,9; 0,99=0,9\"");
  ActTestRun *plain = interleave ("t,id,camera,x,y", "10", "actlearn");
  ActTestRun *degrees = interleave ("t,id,camera,lon,lat", "10", "actlearn");

  g_assert_cmpuint (count_events (act_test_succeeded (apart), "track-end"), ==, 2);
  act_assert_contains (pixels->error, "its own actproject");
  act_assert_contains (projected->error, "its own actproject");
  g_assert_cmpuint (count_events (act_test_succeeded (plain), "track-end"), ==, 2);
  act_assert_contains (plain->warnings->str, "A and B are taken to share ground coordinates");
  g_assert_cmpuint (count_events (act_test_succeeded (degrees), "track-end"), ==, 2);
  g_assert_cmpstr (degrees->warnings->str, ==, "");
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_data_func ("/faults/a-renumbered-queuer-is-one-traversal", queue_and_be_renumbered,
                        test_every_way);
  g_test_add_data_func ("/faults/drifting-back-is-not-the-wrong-way", drift_back_and_drive_back,
                        test_every_way);
  g_test_add_data_func ("/faults/an-id-in-the-next-lane-teaches-no-u-turn",
                        come_back_in_the_next_lane, test_every_way);
  g_test_add_data_func ("/faults/nothing-is-learned-across-a-jump", reappear_at_the_top,
                        test_every_way);
  g_test_add_data_func ("/faults/a-pole-is-no-exit", pass_behind_a_pole, test_every_way);
  g_test_add_data_func ("/faults/a-flickering-class-is-one-car", be_taken_for_a_truck,
                        test_every_way);
  g_test_add_data_func ("/faults/the-edge-of-a-view-is-no-exit", pass_two_cameras, test_every_way);
  g_test_add_data_func ("/faults/a-car-has-no-near-miss-with-itself", be_near_oneself,
                        test_every_way);
  g_test_add_data_func ("/faults/a-box-that-stands-teaches-nothing", NULL,
                        test_a_box_that_stands_teaches_nothing);
  g_test_add_data_func ("/faults/a-box-that-stands-is-one-object", "repaired",
                        test_a_box_that_stands_teaches_nothing);
  g_test_add_func ("/faults/bad-fixes-are-data-faults", test_bad_fixes_are_data_faults);
  g_test_add_func ("/faults/a-lane-crosses-the-date-line", test_a_lane_crosses_the_date_line);
  g_test_add_func ("/faults/cameras-share-a-model-only-on-the-ground",
                   test_cameras_share_a_model_only_on_the_ground);
  return g_test_run ();
}
