#include "tests/count/rig.h"

static const char *
describe (const GArray *traffic, const char *date, const char *settings)
{
  return table_describe_bins (table_count (traffic_write (traffic, date), settings));
}

static void
test_a_track_counts_where_it_entered (void)
{
  GArray *traffic = traffic_flow (traffic_new (), 0, 180, 6);
  traffic_add (traffic, (Vehicle){ 59, SOUTH, NORTH, 90, "car" });
  g_assert_cmpstr (describe (traffic, NULL, "interval=60"), ==,
                   "0:00:00 11\n0:01:00 10\n0:02:00 10\n0:03:00 0 end\n");
}

static void
test_the_first_and_last_bins_are_partial (void)
{
  g_assert_cmpstr (describe (traffic_flow (traffic_new (), 600, 2000, 20), NULL, ""), ==,
                   "0:00:00 15 start\n0:15:00 45\n0:30:00 10 end\n");
}

static void
test_a_recording_of_whole_bins_is_complete (void)
{
  g_assert_cmpstr (describe (traffic_flow (traffic_new (), 3, 1800, 20), NULL, ""), ==,
                   "0:00:00 45\n0:15:00 45\n");
}

static void
test_an_odd_offset (void)
{
  const char *path =
      traffic_write (traffic_flow (traffic_new (), 0, 3600, 60), "2024-06-01T00:00:00Z");
  GPtrArray *table = table_count (path, "interval=3600 timezone=Asia/Kathmandu");
  g_assert_cmpstr (table_describe_bins (table), ==,
                   "2024-06-01 05:00:00 15 start\n2024-06-01 06:00:00 45 end\n");
  g_assert_cmpuint (table_sum (table, ZONE, "UTC+05:45"), ==, 60);
}

static void
test_the_clocks_change (void)
{
  GArray *traffic = traffic_flow (traffic_new (), 0, 3 * 3600, 200);
  const char *settings = "interval=3600 timezone=Europe/Stockholm";
  GPtrArray *autumn = table_count (traffic_write (traffic, "2024-10-27T00:00:00Z"), settings);

  g_assert_cmpstr (table_describe_bins (autumn), ==,
                   "2024-10-27 02:00:00 18\n2024-10-27 02:00:00 18\n2024-10-27 03:00:00 18 end\n");
  g_assert_cmpuint (table_sum (autumn, ZONE, "UTC+02:00"), ==, 18);
  g_assert_cmpstr (describe (traffic, "2024-03-31T00:00:00Z", settings), ==,
                   "2024-03-31 01:00:00 18\n2024-03-31 03:00:00 18\n2024-03-31 04:00:00 18 end\n");
}

static void
test_unix_times_are_dates (void)
{
  const char *path = act_test_write ("unix.csv", "t,id,x,y\n1717228860,a,0,0\n1717228861,a,1,0\n");
  g_assert_cmpstr (table_describe_bins (table_count (path, "timezone=+02:00")), ==,
                   "2024-06-01 10:00:00 1 end\n");
}

static void
test_a_lull_is_zero_and_a_gap_is_not (void)
{
  GArray *quiet = traffic_flow (traffic_flow (traffic_new (), 0, 1800, 200), 2700, 3000, 200);
  GArray *busy = traffic_flow (traffic_flow (traffic_new (), 0, 1700, 10), 2700, 3000, 10);
  g_assert_cmpstr (describe (quiet, NULL, ""), ==,
                   "0:00:00 5\n0:15:00 4\n0:30:00 0\n0:45:00 2 end\n");
  g_assert_cmpstr (describe (busy, NULL, ""), ==,
                   "0:00:00 90\n0:15:00 80 gap\n0:30:00 0 gap\n0:45:00 30 end\n");
}

static void
test_a_month_s_gap_is_one_bin (void)
{
  const int month = 30 * 24 * 3600;
  GArray *traffic = traffic_flow (traffic_flow (traffic_new (), 0, 60, 5), month, month + 60, 5);
  g_assert_cmpstr (describe (traffic, "2024-06-01T00:00:00Z", ""), ==,
                   "2024-06-01 00:00:00 12 gap\n2024-06-01 00:15:00 0 gap\n"
                   "2024-07-01 00:00:00 12 end\n");
}

static void
test_absurd_times (void)
{
  const char *path = act_test_write ("absurd.csv", "t,id,x,y\n-4000000000,a,0,0\n0,b,0,0\n"
                                                   "4000000000,c,0,0\n");
  for (const char *const *settings = (const char *[]){ "interval=1", "interval=31622400", NULL };
       *settings; settings++) {
    GPtrArray *table = table_count (path, *settings);
    g_assert_cmpuint (table_sum (table, 0, NULL), ==, 3);
    g_assert_cmpuint (table->len, <, 20);
  }
}

static void
test_a_clock_reset_begins_a_new_bin (void)
{
  const char *before = traffic_print (traffic_flow (traffic_new (), 0, 1200, 10), NULL);
  const char *after = traffic_print (traffic_flow (traffic_new (), 0, 1000, 10), NULL);
  g_autofree char *both = g_strconcat (before, strchr (after, '\n') + 1, NULL);
  g_assert_cmpstr (table_describe_bins (table_count (act_test_write ("reset.csv", both), "")), ==,
                   "0:00:00 90\n0:15:00 30 clock-reset\n0:00:00 90 clock-reset\n0:15:00 10 end\n");
}

/* More bins than are held, and a parked car that is in view for all of them. */
static void
test_a_long_file_is_written_as_it_goes (void)
{
  GArray *traffic = traffic_flow (traffic_new (), 0, 12000, 100);
  traffic_add (traffic, (Vehicle){ 0, WEST, WEST, 12000, "car", TRUE });
  ActTestRun *run = act_test_run ("filesrc location=%s ! actparse ! actlearn ! actcount name=c "
                                  "interval=1" ACT_TEST_OUT,
                                  traffic_write (traffic, NULL));
  g_assert_cmpuint (act_test_stat (run, "c", "bins"), ==, 12001);
  g_assert_cmpuint (act_test_stat (run, "c", "unassigned"), ==, 1);
  g_assert_cmpuint (table_sum (table_parse (run->text->str), 0, NULL), ==, traffic->len);
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/bins/entry", test_a_track_counts_where_it_entered);
  g_test_add_func ("/bins/first-and-last", test_the_first_and_last_bins_are_partial);
  g_test_add_func ("/bins/whole", test_a_recording_of_whole_bins_is_complete);
  g_test_add_func ("/bins/odd-offset", test_an_odd_offset);
  g_test_add_func ("/bins/daylight-saving", test_the_clocks_change);
  g_test_add_func ("/bins/unix-times", test_unix_times_are_dates);
  g_test_add_func ("/bins/lull-and-gap", test_a_lull_is_zero_and_a_gap_is_not);
  g_test_add_func ("/bins/long-gap", test_a_month_s_gap_is_one_bin);
  g_test_add_func ("/bins/absurd-times", test_absurd_times);
  g_test_add_func ("/bins/clock-reset", test_a_clock_reset_begins_a_new_bin);
  g_test_add_func ("/bins/long-file", test_a_long_file_is_written_as_it_goes);
  return g_test_run ();
}
