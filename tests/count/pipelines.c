#include "tests/count/rig.h"
#include "tests/support/spawn.h"

#define SCENE "actsimsrc scene=t-crossing num-tracks=30 ! actlearn"
#define BALL "videotestsrc pattern=ball num-buffers=40 ! acttrack ! actlearn ! actcount name=c"

static gint64
sum_events (const char *text)
{
  GPtrArray *counts = act_test_events (text, "count");
  gint64 sum = 0;
  for (guint i = 0; i < counts->len; i++)
    sum += json_object_get_int_member (counts->pdata[i], "count");
  return sum;
}

static void
test_a_file_gets_csv (void)
{
  const char *path = act_test_path ("counts.csv");
  act_test_run (SCENE " ! actclassify ! actcount ! queue ! filesink location=%s", path);
  g_assert_cmpuint (table_sum (table_parse (act_test_read (path)), MOVEMENT, ""), ==, 30);
  g_assert_cmpstr (act_test_run (SCENE " ! actcount" ACT_TEST_OUT)->text->str, ==,
                   act_test_read (path));
}

static void
test_an_encoder_gets_counts_and_all_else (void)
{
  const char *plain = act_test_run (SCENE " ! actclassify ! actenc" ACT_TEST_OUT)->text->str;
  const char *text =
      act_test_run (SCENE " ! actclassify ! actcount ! queue ! actenc" ACT_TEST_OUT)->text->str;
  g_assert_true (g_str_has_prefix (text, plain));
  g_assert_cmpint (sum_events (text + strlen (plain)), ==, 30);
}

static void
test_other_formats (void)
{
  const char *rows = act_test_write ("rows.csv", "t,id,x,y\n2024-06-01T06:20:00Z,a,0,0\n");
  const char *line = "filesrc location=%s ! actparse ! actlearn ! actcount timezone=Europe/Oslo"
                     " ! actenc types=count format=%s" ACT_TEST_OUT;
  act_assert_contains (act_test_run (line, rows, "csv")->text->str,
                       ",1717222500,1717223400,2024-06-01T08:15:00+02:00,,,,,stationary,,1,false,");
  act_assert_contains (act_test_run (line, rows, "prolog")->text->str,
                       "counted_in_part(unknown,unknown,unknown,1)");
}

static void
test_only_dates_of_a_known_clock_are_shifted (void)
{
  static const char *const CASES[][4] = {
    { "t,id", "2024-06-01 06:20:00", "", "06:15" },
    { "t,id", "2024-06-01 06:20:00 CEST", "", "06:15" },
    { "t,date,id", "06:20:00,2024-06-01", "", "06:15" },
    { "date,id", "45444.264", "", "06:15" },
    { "t,id", "2024-06-01 06:20:00Z", "", "08:15" },
    { "t,id", "2024-06-01 07:20:00+01", "", "08:15" },
    { "t,id", "1717222800", "", "08:15" },
    { "Time (UTC),id", "2024-06-01 06:20:00", "", "08:15" },
    { "BaseDateTime,MMSI", "2024-06-01T06:20:00", "", "08:15" },
    { "stamp,id", "2024-06-01 06:20:00", "columns=t_utc=stamp", "08:15" },
  };
  for (guint i = 0; i < G_N_ELEMENTS (CASES); i++) {
    g_autofree char *rows = g_strdup_printf ("%s,x,y\n%s,1,0,0\n", CASES[i][0], CASES[i][1]);
    g_autofree char *from = g_strdup_printf ("2024-06-01 %s:00", CASES[i][3]);
    ActTestRun *run = act_test_run ("filesrc location=%s ! actparse %s ! actrepair"
                                    " ! actlearn ! actcount timezone=Europe/Oslo" ACT_TEST_OUT,
                                    act_test_write ("rows.csv", rows), CASES[i][2]);
    char **row = table_parse (run->text->str)->pdata[0];
    g_assert_cmpstr (row[FROM], ==, from);
    g_assert_cmpstr (row[ZONE], ==, "UTC+02:00");
  }
}

/* Nothing tells the second of two like hours from the first. */
static void
test_local_dates_leave_the_repeated_hour_in_doubt (void)
{
  const char *rows = act_test_write ("rows.csv", "t,id,x,y\n2024-10-27 02:59:59,a,0,0\n"
                                                 "2024-10-27 03:00:01,b,0,0\n");
  act_assert_contains (table_describe_bins (table_count (rows, "timezone=Europe/Oslo")),
                       "2024-10-27 02:15:00 0 gap");
}

static void
test_both_from_a_tee (void)
{
  const char *path = act_test_path ("counts.csv");
  ActTestRun *run = act_test_run (SCENE " ! tee name=t ! queue ! actcount ! filesink location=%s"
                                        " t. ! queue ! actenc types=track-end" ACT_TEST_OUT,
                                  path);
  g_assert_cmpuint (table_sum (table_parse (act_test_read (path)), 0, NULL), ==,
                    act_test_events (run->text->str, "track-end")->len);
}

static void
test_video_is_passed_on (void)
{
  ActTestRun *video =
      act_test_run (BALL " ! video/x-raw,format=GRAY8,width=160,height=120" ACT_TEST_OUT);
  ActTestRun *csv = act_test_run (BALL ACT_TEST_OUT);
  g_assert_cmpuint (video->text->len, ==, (gsize) 40 * 160 * 120);
  g_assert_cmpuint (act_test_stat (video, "c", "bins"), ==, 1);
  g_assert_cmpuint (table_sum (table_parse (csv->text->str), 0, NULL), ==,
                    act_test_stat (csv, "c", "counted"));
}

static void
test_names_stay_text (void)
{
  g_autoptr (GString) rows = g_string_new ("t,id,x,y,class,route\n");
  for (int i = 0; i < 60; i++)
    g_string_append_printf (rows, "%d,%d,%d,0,=1+1,\"Åby, \"\"old\"\" road\"\n", i, i / 20, i % 20);
  const char *text =
      act_test_run ("filesrc location=%s ! actparse timeout=3 ! actlearn ! actcount" ACT_TEST_OUT,
                    act_test_write ("rows.csv", rows->str))
          ->text->str;
  g_assert_true (g_str_has_prefix (text, "\357\273\277from,to,"));
  act_assert_contains (text, ",\"Åby, \"\"old\"\" road\",'=1+1,3,");
}

static void
test_names_of_arms_and_movements (void)
{
  const char *model = train ();
  const char *traffic = traffic_write (traffic_flow (traffic_new (), 0, 120, 5), NULL);
  const char *line =
      "filesrc location=%s ! actparse ! actclassify model=%s ! actcount" ACT_TEST_OUT;
  GPtrArray *before = table_parse (act_test_run (line, traffic, model)->text->str);
  char **first = before->pdata[0], **other = before->pdata[ARMS - 1];
  g_autofree char *tool = g_test_build_filename (G_TEST_BUILT, "tools", "act-model", NULL);

  act_test_spawn (
      0, tool,
      (const char *[]){ "name", model, "zone", first[ENTRY], "Main", other[ENTRY], "Main", NULL });
  act_test_spawn (
      0, tool,
      (const char *[]){ "name", model, "movement", first[ENTRY], first[EXIT], "Turn", NULL });
  GPtrArray *after = table_parse (act_test_run (line, traffic, model)->text->str);
  g_assert_cmpuint (table_sum (after, ENTRY, "Main"), ==, 12);
  g_assert_cmpuint (table_sum (after, MOVEMENT, "Turn"), ==, 2);
  g_assert_cmpuint (table_sum (after, 0, NULL), ==, 24);
  g_assert_cmpuint (after->len, <, before->len);
}

static void
test_a_second_run_begins_afresh (void)
{
  ActTestRun *run = act_test_run (SCENE " ! actcount" ACT_TEST_OUT);
  g_autofree char *first = g_strdup (run->text->str);
  g_string_truncate (run->text, 0);
  g_assert_cmpstr (act_test_succeeded (act_test_play (run))->text->str, ==, first);
}

static void
test_mistakes_are_explained (void)
{
  act_assert_contains (act_test_try ("actsimsrc ! actcount ! fakesink")->error, "put actlearn");
  act_assert_contains (act_test_try (SCENE " ! actcount timezone=Mars/Olympus ! fakesink")->error,
                       "\"Mars/Olympus\" is unknown");
  act_assert_contains (act_test_try (SCENE " ! actcount interval=1.5 ! fakesink")->error,
                       "whole number of seconds");
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/pipelines/csv", test_a_file_gets_csv);
  g_test_add_func ("/pipelines/events", test_an_encoder_gets_counts_and_all_else);
  g_test_add_func ("/pipelines/formats", test_other_formats);
  g_test_add_func ("/pipelines/clocks", test_only_dates_of_a_known_clock_are_shifted);
  g_test_add_func ("/pipelines/repeated-hour", test_local_dates_leave_the_repeated_hour_in_doubt);
  g_test_add_func ("/pipelines/tee", test_both_from_a_tee);
  g_test_add_func ("/pipelines/video", test_video_is_passed_on);
  g_test_add_func ("/pipelines/names", test_names_stay_text);
  g_test_add_func ("/pipelines/arms", test_names_of_arms_and_movements);
  g_test_add_func ("/pipelines/restart", test_a_second_run_begins_afresh);
  g_test_add_func ("/pipelines/mistakes", test_mistakes_are_explained);
  return g_test_run ();
}
