#include "core/model/learner.h"
#include "tests/count/rig.h"
#include <math.h>

#define BIN 900

static int
find_arm (const ActMap *map, const char *id)
{
  for (guint i = 0; i < map->n_zones; i++) {
    const double *at = map->zones[i].centre;
    if (map->zones[i].id == g_ascii_strtoull (id, NULL, 10))
      return fabs (at[0]) > fabs (at[1]) ? (at[0] > 0 ? EAST : WEST) : (at[1] > 0 ? NORTH : SOUTH);
  }
  return ARMS;
}

static guint
count_truth (const GArray *traffic, int bin, int from, int to, const char *class_name)
{
  guint n = 0;
  for (guint i = 0; i < traffic->len; i++) {
    const Vehicle *vehicle = &g_array_index (traffic, Vehicle, i);
    n += vehicle->start / BIN == bin && vehicle->from == from && vehicle->to == to
         && g_str_equal (vehicle->class_name, class_name);
  }
  return n;
}

/* Counts @traffic from an empty model, and compares each row with the truth. Returns: the table */
static GPtrArray *
count_exactly (const GArray *traffic, const char *settings)
{
  const char *path = act_test_path ("learned.actmodel");
  GPtrArray *table = table_parse (
      act_test_run ("filesrc location=%s ! actparse ! actlearn model=%s %s ! actcount" ACT_TEST_OUT,
                    traffic_write (traffic, NULL), path, settings)
          ->text->str);
  g_autoptr (ActModel) model = act_model_load (path, NULL);
  const ActMap *map = act_model_get_map (model);

  for (guint i = 0; i < table->len; i++) {
    char **row = table->pdata[i], *minutes;
    guint64 hours = g_ascii_strtoull (row[FROM], &minutes, 10);
    int bin = (int) ((hours * 60 + g_ascii_strtoull (minutes + 1, NULL, 10)) * 60 / BIN);
    g_assert_cmpuint (g_ascii_strtoull (row[COUNT], NULL, 10), ==,
                      count_truth (traffic, bin, find_arm (map, row[ENTRY]),
                                   find_arm (map, row[EXIT]), row[CLASS]));
  }
  g_assert_cmpuint (table_sum (table, 0, NULL), ==, traffic->len);
  return table;
}

/* Half an hour of 12 movements, from 3 to 14 vehicles each in a bin, and of queues. */
static GArray *
make_half_hour (void)
{
  GArray *traffic = traffic_new ();
  for (int m = 0; m < 12; m++)
    for (int i = 0, n = 2 * (3 + m); i < n; i++)
      traffic_add (traffic, (Vehicle){ m + i * 1740 / n, m % ARMS, (m + 1 + m / ARMS) % ARMS,
                                       i % 3 * 10, m > 5 && i % 5 == 0 ? "truck" : "car" });
  return traffic;
}

static void
test_twelve_movements_and_three_u_turns (gconstpointer one_arm)
{
  GArray *traffic = make_half_hour ();
  for (int i = 0; i < 3; i++)
    traffic_add (traffic,
                 (Vehicle){ 30 + 800 * i, one_arm ? EAST : i, one_arm ? EAST : i, 0, "car" });

  /* Two bins of two classes, each with the movements and the unassigned. */
  g_assert_cmpuint (count_exactly (traffic, "")->len, ==, 2 * 2 * (12 + (one_arm ? 1 : 3) + 1));
}

static void
test_the_ahmm_counts_with_its_last_training (void)
{
  count_exactly (traffic_flow (traffic_new (), 0, 1200, 10), "method=ahmm");
}

static void
test_tracks_that_all_end_with_the_file (void)
{
  GArray *traffic = traffic_new ();
  for (int i = 0; i < 6; i++)
    traffic_add (traffic, (Vehicle){ i, i % 2, i % 2 + 2, 0, "car" });
  traffic_add (traffic, (Vehicle){ 20, SOUTH, NORTH, 0, "car" });
  count_exactly (traffic, "");
}

static void
test_an_empty_model_counts_as_a_trained_one_does (void)
{
  const char *day = traffic_write (traffic_flow (traffic_new (), 0, 24 * 3600, 60), NULL);
  const char *model = act_test_path ("day.actmodel");
  const char *line = "filesrc location=%s ! actparse ! %s model=%s ! actcount" ACT_TEST_OUT;
  const char *cold = act_test_run (line, day, "actlearn", model)->text->str;

  g_assert_cmpuint (table_sum (table_parse (cold), MOVEMENT, ""), ==, 24 * 60);
  g_assert_cmpstr (act_test_run (line, day, "actclassify", model)->text->str, ==, cold);
  g_assert_cmpstr (act_test_run (line, day, "actlearn frozen=true", model)->text->str, ==, cold);
}

/* The model forgets the east and the west long before the file ends. */
static void
test_a_road_that_closes_keeps_its_counts (void)
{
  GArray *traffic = traffic_new ();
  for (int i = 0; i < 600; i++)
    traffic_add (traffic,
                 (Vehicle){ 5 * i, i < 40 ? EAST : SOUTH, i < 40 ? WEST : NORTH, 0, "car" });
  ActTestRun *run = act_test_run ("filesrc location=%s ! actparse ! actlearn name=l "
                                  "options=half-life=30 ! actcount" ACT_TEST_OUT,
                                  traffic_write (traffic, NULL));
  GPtrArray *table = table_parse (run->text->str);

  g_assert_cmpuint (act_test_stat (run, "l", "routes"), ==, 1);
  g_assert_cmpuint (table_sum (table, MOVEMENT, "unassigned"), ==, 0);
  g_assert_cmpuint (table_sum (table, ENTRY, ((char **) table->pdata[0])[ENTRY]), ==, 40);
}

static void
test_what_never_moves_has_a_row_of_its_own (void)
{
  GArray *traffic = traffic_flow (traffic_new (), 0, 600, 5);
  for (int i = 0; i < 4; i++)
    traffic_add (traffic, (Vehicle){ 150 * i, SOUTH, SOUTH, 100, "car", TRUE });
  GPtrArray *table = table_count (traffic_write (traffic, NULL), "");

  g_assert_cmpuint (table_sum (table, MOVEMENT, "stationary"), ==, 4);
  g_assert_cmpuint (table_sum (table, MOVEMENT, ""), ==, 120);
}

/* Of the cars from the south, three in four go north. Twelve more are lost before they turn. */
static void
test_tracks_cut_short_are_shared_out (void)
{
  GArray *traffic = traffic_new ();
  for (int i = 0; i < 120; i++)
    traffic_add (traffic, (Vehicle){ 5 * i, SOUTH, i % 4 == 0 ? EAST : NORTH, 0, "car" });
  g_autoptr (GString) rows = g_string_new (traffic_print (traffic, NULL));
  double at[2];
  for (int i = 0; i < 12; i++)
    for (int step = 0; step < CROSSING * RATE / 3; step++) {
      vehicle_locate (&(Vehicle){ 0, SOUTH, NORTH }, step, at);
      g_string_append_printf (rows, "%d.%d,cut%d,%.2f,%.2f,van\n", 100 + 40 * i + step / RATE,
                              step % RATE * 10 / RATE, i, at[0], at[1]);
    }
  const char *model = act_test_path ("whole.actmodel");
  act_test_run ("filesrc location=%s ! actparse ! actlearn model=%s ! fakesink",
                traffic_write (traffic, NULL), model);
  GPtrArray *table = table_parse (
      act_test_run ("filesrc location=%s ! actparse ! actclassify model=%s ! actcount" ACT_TEST_OUT,
                    act_test_write ("cut.csv", rows->str), model)
          ->text->str);

  g_assert_cmpuint (table_sum (table, CLASS, "van"), ==, 12);
  for (guint i = 0; i < table->len; i++) {
    char **row = table->pdata[i];
    if (*row[EXIT] && g_str_equal (row[CLASS], "van"))
      g_assert_cmpstr (row[COUNT], ==, table_sum (table, EXIT, row[EXIT]) > 60 ? "9" : "3");
  }
}

static void
test_an_unknown_way_is_unassigned (void)
{
  const char *model = train ();
  g_autoptr (GString) rows = g_string_new ("t,id,x,y\n");
  for (int i = 0; i < 20; i++)
    g_string_append_printf (rows, "%d,walker,%d,40\n", i, 20 + 2 * i);
  GPtrArray *table = table_parse (
      act_test_run ("filesrc location=%s ! actparse ! actclassify model=%s ! actcount" ACT_TEST_OUT,
                    act_test_write ("walker.csv", rows->str), model)
          ->text->str);

  g_assert_cmpuint (table->len, ==, 12 + 1);
  g_assert_cmpuint (table_sum (table, MOVEMENT, "unassigned"), ==, 1);
}

static void
test_an_endless_track_counts_once (void)
{
  g_autoptr (GString) rows = g_string_new ("t,id,x,y\n");
  for (int i = 0; i < 2000; i++)
    g_string_append_printf (rows, "%d,patrol,%.2f,%.2f\n", i, 50 * cos (i / 16.0),
                            30 * sin (i / 16.0));
  GPtrArray *table = table_count (act_test_write ("laps.csv", rows->str), "");

  g_assert_cmpstr (table_describe_bins (table), ==, "0:00:00 1\n0:15:00 0\n0:30:00 0 end\n");
  g_assert_cmpuint (table_sum (table, MOVEMENT, "stationary"), ==, 0);
}

static void
test_a_column_of_serial_numbers_is_no_class (void)
{
  g_autoptr (GString) rows = g_string_new ("t,id,x,y,class\n");
  for (int i = 0; i < 1000; i++)
    g_string_append_printf (rows, "%d,%d,0,0,plate-%d\n", i / 2, i, i);
  GPtrArray *table = table_count (act_test_write ("plates.csv", rows->str), "");

  g_assert_cmpuint (table_sum (table, CLASS, "other"), ==, 1000 - 256);
  g_assert_cmpuint (table_sum (table, 0, NULL), ==, 1000);
}

static void
test_more_tracks_than_are_held (void)
{
  const char *model = train ();
  g_autoptr (GString) rows = g_string_new ("t,id,x,y\n");
  for (int i = 0; i < 3 * 51000; i++)
    g_string_append_printf (rows, "%d,%d,3,%d\n", i, i / 3, 60 * (i % 3 - 1));
  ActTestRun *run =
      act_test_run ("filesrc location=%s ! actparse ! actclassify model=%s ! actcount" ACT_TEST_OUT,
                    act_test_write ("many.csv", rows->str), model);
  g_assert_cmpuint (table_sum (table_parse (run->text->str), MOVEMENT, ""), ==, 51000);
}

/* The true routes of these recordings tell lanes apart, and the counts do not. */
static void
test_recordings (void)
{
  static const struct {
    const char *name;
    guint tracks, movements;
  } CASES[] = { { "cross", 1900, 13 }, { "casia", 1500, 10 } };
  for (guint i = 0; i < G_N_ELEMENTS (CASES); i++) {
    const char *path = act_test_shared (CASES[i].name);
    if (!path)
      return;
    GPtrArray *table = table_count (path, "interval=86400");
    g_assert_cmpuint (table_sum (table, 0, NULL), ==, CASES[i].tracks);
    g_assert_cmpuint (table_sum (table, MOVEMENT, ""), >=, CASES[i].tracks * 99 / 100);
    g_assert_cmpuint (table->len, >, CASES[i].movements);
    g_assert_cmpuint (table->len, <=, CASES[i].movements + 3);
  }
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_data_func ("/movements/u-turns-apart", NULL, test_twelve_movements_and_three_u_turns);
  g_test_add_data_func ("/movements/u-turns-alike", "", test_twelve_movements_and_three_u_turns);
  g_test_add_func ("/movements/empty-model", test_an_empty_model_counts_as_a_trained_one_does);
  g_test_add_func ("/movements/closed-road", test_a_road_that_closes_keeps_its_counts);
  g_test_add_func ("/movements/stationary", test_what_never_moves_has_a_row_of_its_own);
  g_test_add_func ("/movements/unassigned", test_an_unknown_way_is_unassigned);
  g_test_add_func ("/movements/endless", test_an_endless_track_counts_once);
  g_test_add_func ("/movements/many-classes", test_a_column_of_serial_numbers_is_no_class);
  g_test_add_func ("/movements/many-tracks", test_more_tracks_than_are_held);
  g_test_add_func ("/movements/recordings", test_recordings);
  g_test_add_func ("/movements/short-file", test_tracks_that_all_end_with_the_file);
  g_test_add_func ("/movements/ahmm", test_the_ahmm_counts_with_its_last_training);
  g_test_add_func ("/movements/cut-short", test_tracks_cut_short_are_shared_out);
  return g_test_run ();
}
