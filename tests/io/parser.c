#include "core/io/parser.h"
#include "core/io/encoder.h"
#include "core/io/names.h"
#include "core/track/tracker.h"
#include "tests/support/support.h"
#include <math.h>

#define CLEAN "t,id,x,y,class\n0.5,7,1021.5,-2.25,car\n1,7,1030,-3,car\n1,8,5,6,\n"

typedef struct {
  char *text, *error;
  ActParserStats stats;
} Result;

static void
take_frames (ActParser *parser, GString *text, GError **error)
{
  for (ActFrame *frame; !*error && (frame = act_parser_next (parser, error));
       act_frame_unref (frame))
    act_encode_frame (frame, ACT_EVENT_STATE | ACT_EVENT_TRACK_END, text);
}

static Result
parse_in_chunks (const char *input, ActParserSettings settings, gboolean lenient, gsize chunk)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (ActParser) parser = act_parser_new (&settings, &error);
  GString *text = g_string_new (NULL);
  Result result = { 0 };
  if (parser) {
    act_parser_set_lenient (parser, lenient);
    for (gsize at = 0, n = strlen (input); at < n; at += chunk) {
      act_parser_feed (parser, input + at, MIN (chunk, n - at));
      take_frames (parser, text, &error);
    }
    act_parser_finish (parser);
    take_frames (parser, text, &error);
    result.stats = act_parser_get_stats (parser);
  }
  g_test_queue_free (result.text = g_string_free (text, FALSE));
  g_test_queue_free (result.error = g_strdup (error ? error->message : NULL));
  return result;
}

/* Also asserts that it does not matter where the bytes are cut. */
static Result
parse_as (const char *input, ActParserSettings settings, gboolean lenient)
{
  Result whole = parse_in_chunks (input, settings, lenient, G_MAXINT);
  Result bytes = parse_in_chunks (input, settings, lenient, 1);
  g_assert_cmpstr (whole.text, ==, bytes.text);
  g_assert_cmpstr (whole.error, ==, bytes.error);
  return whole;
}

#define parse(input, ...) parse_as ((input), (ActParserSettings){ __VA_ARGS__ }, FALSE)

static void
assert_clean (Result result)
{
  g_assert_cmpstr (result.error, ==, NULL);
  g_assert_cmpstr (result.text, ==, parse (CLEAN).text);
}

static void
test_values (void)
{
  Result result = parse (CLEAN);
  g_assert_cmpuint (result.stats.observations, ==, 3);
  g_assert_cmpuint (result.stats.tracks, ==, 2);
  act_assert_contains (result.text, "{\"type\":\"state\",\"t\":0.5,\"id\":\"7\",\"track\":1,"
                                    "\"class\":\"car\",\"position\":[1021.5,-2.25],");
}

static void
test_ways_of_saving (void)
{
  static const char *const FORMS[] = {
    "\xef\xbb\xbft,id,x,y,class\r\n0.5,7,1021.5,-2.25,car\r\n1,7,1030,-3,car\r\n1,8,5,6,",
    "t,id,x,y,class\r0.5,7,1021.5,-2.25,car\r\r1,7,1030,-3,car\r , ,,,\r1,8,5,6,\r",
    "sep=;\nt;id;x;y;class;\n0,5;7;1021,5;-2,25;car;\n1;7;1030;-3;car;\n1;8;5;6;;\n",
    "Export "
    "\"4\n\nt\tid\tx\ty\tclass\n.5\t7\t1021.5\t-2.25\tcar\n1\t7\t1030\t-3\tcar\n1\t8\t5\t6\t\n",
    "t,id,x,y,class\ns,,m,m,\n0.5,7,\"1,021.5\",\u22122.25,car\n1,7,\"1,030\",-3,car\n1,8,5,6,"
    "\nTotal,,9,9,\n",
    "t;id;x;y;class\n0,5;7;1.021,5;-2,25;car\n1;7;1.030;-3;car\n1;8;5;6;\n",
    "t;id;x;y;class\n0,5;7;1\u00a0021,5;-2,25;car\n1;7;1'030;-3;car\n1;8.00e+00;5;6;\n",
    "[\n  {\n    \"t\": 0.5, \"id\": 7, \"x\": 1021.5, \"y\": -2.25,\r\n \"class\": \"car\", "
    "\"a\": \"}\\\"\\\\\"\n  },"
    "{\"t\":1,\"objects\":[{\"id\":7,\"x\":1030,\"y\":-3,\"class\":\"car\"},{\"id\":8,\"x\":5,"
    "\"y\":6,}]}\n]\n",
    "# t id x y class\n0.5 7 1021.5 -2.25 car\n1 7 1030 -3 car\n1 8 5 6 NA\n\n(3 rows)\n",
    "id,time,vehicle_id,easting,northing,Type\n1,0.5,7,1021.5,-2.25,car\n2,1,7,1030,-3,car\n3,1,8,"
    "5,6,\n",
    "t|id|x|y|class\n5e-1|7.0|1.0215E3|-2.25|car\n1|7.0|1030|-3|car\n1|8.0|+5|6|\n",
    "\"t\", \"id\", x , y,label,note\n\"0.5\", 7,1021.5 ,-2.25,\" car\",\"a,\"\"b\"\"\nc\"\n"
    "1,7,1030,-3,car,\n1,8,5,6,,\n",
    "Class,Y (m),X [m],Track_ID,id,timestampMs\ncar,-2.25,1021.5,7,1,500\ncar,-3,1030,7,2,1000\n"
    ",6,5,8,3,1000\n",
    "# t,id,x,y,class\n0.5,7,1021.5,-2.25,car\n#a remark\n# "
    "t,id,x,y,class\n1,7,1030,-3,car\n1,8,5,6,\n",
    ",time,id,x,y,class\n0,00:00:00.5,7,1021.5,-2.25,car\n1,00:00:01,7,1030,-3,car\n2,00:00:01,8,5,"
    "6,\n",
    "// tracks\n{\"t\":0.5,\"id\":7,\"x\":1021.5,\"y\":-2.25,\"class\":\"c\\u0061r\"}\n\n"
    " {\"class\": \"car\", \"y\": \"-3\", \"x\": 1030, \"id\": \"7\", \"t\": 1, \"o\": {\"a\": "
    "[[]]}}\r\n"
    "{\"t\":1,\"id\":8,\"x\":5,\"y\":6}",
  };
  for (guint i = 0; i < G_N_ELEMENTS (FORMS); i++) {
    g_test_message ("form %u", i);
    assert_clean (parse (FORMS[i]));
  }
  assert_clean (parse ("Title\n7,0.5,1021.5,-2.25,car\n7,1,1030,-3,car\n8,1,5,6,\n",
                       .columns = "id=1,t=2,x=3,y=4,class=5"));
  g_assert_cmpstr (parse ("t  id x   y\n 0  1 2.5 3\n").text, ==,
                   parse ("t,id,x,y\n0,1,2.5,3").text);
}

static void
test_mapped_columns (void)
{
  assert_clean (parse (
      "n,who,a,b,x,route,kind\n1,7,1021.5,-2.25,no,r,car\n2,7,1030,-3,no,r,car\n2,8,5,6,no,r,\n",
      .columns = "frame=n, id=WHO,x=a,y=b,class=kind,route=", .fps = 2));
  act_assert_contains (parse ("s,x,y\n1500,2,3", .columns = "t_ms=s,id=", .source = "gate").text,
                       "\"t\":1.5,\"id\":\"0\",\"track\":1,\"source\":\"gate\"");
  act_assert_contains (parse (CLEAN, .columns = "x=east").error, "no column for east");
  act_assert_contains (parse (CLEAN, .columns = "colour=x").error, "\"colour=x\" is not ROLE=NAME");
}

static gint64
first_time (const char *input)
{
  g_autoptr (ActParser) parser = act_parser_new (&(ActParserSettings){ 0 }, NULL);
  act_parser_feed (parser, input, strlen (input));
  act_parser_finish (parser);
  g_autoptr (ActFrame) frame = act_parser_next (parser, NULL);
  return frame->time;
}

static void
test_times (void)
{
  g_assert_cmpint (first_time ("t,id,x,y\n1700000000.123456789,1,0,0"), ==, 1700000000123456789);
  g_assert_cmpint (first_time ("{\"t\":1.700000000123456789e9,\"id\":1,\"x\":0,\"y\":0}"), ==,
                   1700000000123456789);
  g_assert_cmpint (first_time ("t,id,x,y\n-0.29999999999999998889776975,1,0,0"), ==, -300000000);
  g_assert_cmpint (first_time ("time_us,id,x,y\n12,1,0,0"), ==, 12000);

  static const char *const DATES[] = {
    "t,id,x,y\n2024-03-15T10:00:00Z,1,0,0",
    "t,id,x,y\n2024-03-15 15:30:00+05:30,1,0,0",
    "date,id,x,y\n2024/03/15 10:00,1,0,0",
    "date,time,id,x,y\n2024-03-15,10:00:00,1,0,0",
  };
  for (guint i = 0; i < G_N_ELEMENTS (DATES); i++)
    act_assert_contains (parse (DATES[i]).text,
                         "\"t\":1710496800,\"utc\":\"2024-03-15T10:00:00Z\"");
}

static void
test_ways_of_writing_dates (void)
{
  static const char *const DATES[] = {
    "15/03/2024 13:05",
    "3/15/2024 1:05:00 PM",
    "15.03.24 13:05:00,0",
    "15-Mar-2024 13:05:00",
    "March 15, 2024 13:05 UTC",
    "20240315T130500Z",
    "2024-03-15T08:05:00-0500",
    "2024-03-16 00:05:00 +11:00",
    "20240315_130500",
    "20240315130500",
    "2024-03-15_13-05-00",
    "15.3.2024 13.05.00",
    "Fri, 15 Mar 2024 13:05:00 GMT",
    "2024-03-15 14:05:00 +0100 CET",
    "2024-03-15T14:05:00+01:00[Europe/Oslo]",
  };
  const gint64 expected = (1710496800 + 3 * 3600 + 300) * ACT_SECOND;

  for (guint i = 0; i < G_N_ELEMENTS (DATES); i++) {
    g_autofree char *input = g_strdup_printf ("t;id;x;y\n%s;1;0;0", DATES[i]);
    g_assert_cmpint (first_time (input), ==, expected);
  }
  g_assert_cmpint (first_time ("Date/Time,id,x,y\n45366.5451388889,1,0,0"), ==, expected);
  g_assert_cmpint (first_time ("timestamp,id,x,y\n1710507900000,1,0,0"), ==, expected);
  g_assert_cmpint (first_time ("t,id,x,y\n01:05.5,1,0,0"), ==, 65500000000);
  g_assert_cmpint (first_time ("t,id,x,y\n[ms],,m,m\n250,1,0,0"), ==, 250000000);
}

static void
test_dates_agree_with_glib (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint i = 0; i < 200; i++) {
    gint64 seconds = g_rand_int (random) - (gint64) G_MAXINT32;
    g_autoptr (GDateTime) date = g_date_time_new_from_unix_utc (seconds);
    g_autofree char *input = g_date_time_format (date, "t,id,x,y\n%F %I:%M:%S %p,1,0,0");
    g_assert_cmpint (first_time (input), ==, seconds * ACT_SECOND);
  }
}

static void
test_serial_dates_are_not_taken_for_seconds (void)
{
  const char *input = "time,id,x,y\n45366.5,1,0,0\n45366.500023148,1,5,0\n";

  act_assert_contains (parse (input).error, "columns=\"t_days=NAME\"");
  act_assert_contains (parse (input, .columns = "t_days=time").text, "2024-03-15T12:00:02Z");
  act_assert_contains (parse (input, .columns = "t_s=time").text, "\"t\":45366.500023,");
  g_assert_null (parse ("time,id,x,y\n45366.5,1,0,0\n45366.54,1,5,0\n").error);
}

static void
test_numbers_agree_with_glib (void)
{
  static const char *const FORMATS[] = { "%.3f", "%.17g", "%e", "%.25f" };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint i = 0; i < 4000; i++) {
    char text[128];
    double value, size = pow (10, g_rand_int_range (random, -30, 30));
    g_ascii_formatd (text, sizeof text, FORMATS[i % 4], g_rand_double_range (random, -size, size));
    g_assert_null (act_cell_read_number (text, &(ActNotation){ 0 }, &value));
    g_assert_cmpfloat (fabs (value - g_ascii_strtod (text, NULL)), <=, DBL_EPSILON * fabs (value));
  }
}

static void
test_placeholders (void)
{
  Result result = parse ("t,id,x,y\n0,-1,,\n0,,1,1\n0,0,1,1\n0,0,1,1\n1,-1.0,1,1\n1,NaN,1,1\n");
  g_assert_cmpuint (result.stats.placeholders, ==, 4);
  g_assert_cmpuint (result.stats.repeated, ==, 1);
  g_assert_cmpuint (result.stats.observations, ==, 1);
  g_assert_cmpuint (parse ("t,id,lat,lon\n0,1,91,181\n1,1,50,3").stats.placeholders, ==, 1);
}

static void
test_a_wrong_column_is_pointed_out (void)
{
  static const struct {
    int rows_a_time, rows_an_id;
    const char *advice;
  } CASES[] = { { 1, 1, "id=NAME" }, { 10, 100, "frame=NAME" }, { 1, 100, NULL } };

  for (guint i = 0; i < G_N_ELEMENTS (CASES); i++) {
    g_autoptr (ActParser) parser = act_parser_new (&(ActParserSettings){ 0 }, NULL);
    g_autoptr (GString) text = g_string_new ("t,id,x,y\n");
    for (int row = 0; row < 2000; row++)
      g_string_append_printf (text, "%d,%d,%d,0\n", row / CASES[i].rows_a_time,
                              row / CASES[i].rows_an_id, row);
    act_parser_feed_all (parser, text->str, text->len);
    for (ActFrame *frame; (frame = act_parser_next (parser, NULL));)
      act_frame_unref (frame);
    g_autoptr (GError) advice = act_parser_take_advice (parser);
    g_assert_true (CASES[i].advice ? advice && strstr (advice->message, CASES[i].advice) : !advice);
  }
}

static void
test_fields (void)
{
  const char *input = "t,frame,id,x,y,z,Load,name,fuel\n0,0,1,0,0,9,2.5,a,\n1,1,1,0,0,9,n/a,b,7\n";
  act_assert_contains (parse (input).text, "\"position\":[0,0,9]");
  act_assert_contains (parse (input).text, "\"fields\":{\"load\":2.5,\"fuel\":null}");
  act_assert_contains (parse (input, .fields = "fuel").text, "\"fields\":{\"fuel\":7}");
  act_assert_contains (parse (input, .fields = "oil").error, "\"oil\" is not a column");
}

static void
test_deviations (void)
{
  act_assert_contains (parse ("t,id,x,y,vx,vy,x_sd,y_sd\n0,1,0,0,3,4,5,2").text,
                       "\"velocity\":[3,4],\"cov\":[[25,0,0,0],[0,4,");
}

static void
test_own_states_pass_unchanged (void)
{
  const char *events =
      parse (
          "t,id,x,y,load,source\n2024-03-15T10:00:00Z,a,1,2,3,s\n2024-03-15T10:00:01Z,a,4,2.5,,s\n")
          .text;
  g_assert_cmpstr (parse (events).text, ==, events);
}

static void
test_errors_name_the_cause (void)
{
  static const char *const CASES[][2] = {
    { CLEAN "2,7,abc,0,car", "line 5, column 3 (x): \"abc\" is not a number" },
    { CLEAN "2,7,0,inf,car", "line 5, column 4 (y): \"inf\" is not a number" },
    { CLEAN "2,7,1e999,0,car", "line 5, column 3 (x): \"1e999\" is too large" },
    { CLEAN "2,7,,0,car", "line 5, column 3 (x): \"\" is empty" },
    { CLEAN "#VALUE!,7,0,0,car", "line 5, column 1 (t)" },
    { CLEAN "2,7,0", "line 5, column 4: the row has 3 cells, but the header has 5" },
    { CLEAN "2,7,0,5,1,5,car", "line 5, column 6: the row has 7 cells" },
    { CLEAN "2,7,0,0,\"car\n3,7,0,0,car\n", "line 5, column 5: a quote is never closed" },
    { CLEAN "2,7,0,0,v\xe9lo", "is not UTF-8" },
    { CLEAN "2,7,\"1,02.5\",0,car", "is not a number" },
    { CLEAN "0,7,0,0,car", "line 5: time goes back" },
    { "t,id,x,y\n0,1,\"1,021\",0", "may have a decimal mark or a thousands separator" },
    { "t;id;x;y\n0,5;1;1.02;0", "another decimal mark" },
    { "t,id,x,y\n17000000000000,1,0,0", "if it counts milliseconds" },
    { "t,id,x,y\n05/03/2024 10:00:00,1,0,0", "set date-order=day-first" },
    { "t,id,x,y\n13/03/2024 10:00,1,0,0\n03/14/2024 10:00,1,0,0", "line 3, column 1 (t)" },
    { "t,id,x,y\n2023-02-29 10:00,1,0,0", "no day of the calendar" },
    { "t,id,x,y\n9999-01-01 10:00,1,0,0", "145 years" },
    { CLEAN "1e300,7,0,0,car", "145 years" },
    { CLEAN "2,7,NaN,0,car", "\"NaN\" is not a number" },
    { "t,id,lat,lon\n0,1,120,50", "is not a latitude" },
    { "frame,id,x,y\n0,1,0,0", "set the property fps" },
    { "Title\nt,x,y\n0,0,0", "line 2: no column for the track's id" },
    { "1,88,99\n2,89,99\n", "line 1: no header" },
    { "\x1f\x8b\x08", "the gzip data is cut short" },
    { "\xff\xfet", "UTF-16" },
    { "\x28\xb5\x2f\xfd", "zstd" },
    { "<kml></kml>", "not GPX" },
    { "{\"t\":0,\"id\":1,\"x\":0 \"y\":0}", "line 1, column 21: a comma" },
    { "{\"t\":0,\"id\":1,\"x\":true,\"y\":0}", "line 1, column \"x\": \"true\" is not a number" },
    { "{\"t\":0,\"id\":1,\"x\":0}", "line 1: no column for the position" },
    { "{\"a\":[[[[[[[[[[[[[[[[", "nested more than 16 deep" },
  };
  for (guint i = 0; i < G_N_ELEMENTS (CASES); i++) {
    const char *error = parse (CASES[i][0]).error;
    act_assert_contains (error, CASES[i][1]);
  }
}

static void
test_rows_before_an_error_are_kept (void)
{
  const char *text = parse (CLEAN "2,7,abc,0,car\n3,7,0,0,car\n").text;
  GPtrArray *ends = act_test_events (text, "track-end");
  g_assert_cmpuint (act_test_events (text, "state")->len, ==, 3);
  g_assert_cmpuint (ends->len, ==, 2);
  g_assert_cmpstr (json_object_get_string_member (ends->pdata[0], "reason"), ==, "interrupted");
}

static void
test_lenient_skips_and_counts (void)
{
  g_autofree char *endless = g_strnfill (3 * ACT_MAX_LINE, 'x');
  g_autofree char *input =
      g_strconcat ("t,id,x,y,class\n0,7,a,0,\n0.5,7,1021.5,-2.25,car\n0.6,\"7,0,0,\n", endless,
                   "\n1,7,1030,-3,car\n0,7,0,0,\n1,8,5,6,\n", NULL);
  Result result = parse_as (input, (ActParserSettings){ 0 }, TRUE);
  assert_clean (result);
  g_assert_cmpuint (result.stats.malformed, ==, 3);
  g_assert_cmpuint (result.stats.late, ==, 1);
}

static void
test_cut_object_spoils_no_other (void)
{
  Result result =
      parse_as ("{\"t\":0,\"id\":\"1\n{\"t\":0,\"id\":\n{\"t\":0,\"id\":1,\"x\":0,\"y\":0}",
                (ActParserSettings){ 0 }, TRUE);
  g_assert_cmpuint (result.stats.malformed, ==, 2);
  g_assert_cmpuint (result.stats.observations, ==, 1);
}

static void
test_limits (void)
{
  g_autofree char *endless = g_strnfill (ACT_MAX_LINE + 1, 'x');
  act_assert_contains (parse (endless).error, "line 1: longer than 262144 bytes");

  g_autoptr (GString) wide = g_string_new ("t,id,x,y");
  for (guint i = 0; i < ACT_MAX_COLUMNS; i++)
    g_string_append (wide, ",a");
  act_assert_contains (parse (wide->str).error, "more than 256 columns");

  g_autoptr (GString) flood = g_string_new ("t,id,x,y\n");
  for (guint i = 0; i <= ACT_MAX_OPEN_TRACKS; i++)
    g_string_append_printf (flood, "0,%u,0,0\n", i);
  g_autoptr (GError) refusal = NULL;
  g_autoptr (ActParser) parser = act_parser_new (&(ActParserSettings){ 0 }, NULL);
  act_parser_feed_all (parser, flood->str, flood->len);
  for (ActFrame *frame; (frame = act_parser_next (parser, &refusal));)
    act_frame_unref (frame);
  act_assert_contains (refusal->message, "line 100002: more than 100000 tracks are open");

  g_autoptr (GString) names = g_string_new ("t,id,x,y,class\n");
  for (guint i = 0; i <= ACT_MAX_NAMES; i++)
    g_string_append_printf (names, "%u,1,0,0,c%u\n", i, i);
  const char *error = parse (names->str).error;
  act_assert_contains (error, "line 10002, column 5 (class): \"c10000\" is past the limit");
}

/* Whatever a damaged file holds, there is no crash, and all that comes out is JSON. */
static void
test_damage (void)
{
  const char *samples[] = { CLEAN, parse (CLEAN).text };
  const char *bytes = "\"\\,;\n\r{}[]:-.e09 \xff";
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  for (guint i = 0; i < 1000; i++) {
    g_autofree char *input = g_strdup (samples[i % 2]);
    for (guint j = 0; j < 3; j++) {
      char byte = bytes[g_rand_int (random) % strlen (bytes)];
      input[g_rand_int (random) % strlen (input)] = byte;
    }
    Result result = parse_as (input, (ActParserSettings){ 0 }, i % 4 < 2);
    act_test_events (result.text, NULL);
    g_assert_true (!result.error || g_utf8_validate (result.error, -1, NULL));
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/parser/values", test_values);
  g_test_add_func ("/parser/ways-of-saving", test_ways_of_saving);
  g_test_add_func ("/parser/mapped-columns", test_mapped_columns);
  g_test_add_func ("/parser/times", test_times);
  g_test_add_func ("/parser/ways-of-writing-dates", test_ways_of_writing_dates);
  g_test_add_func ("/parser/dates-agree-with-glib", test_dates_agree_with_glib);
  g_test_add_func ("/parser/serial-dates-are-not-taken-for-seconds",
                   test_serial_dates_are_not_taken_for_seconds);
  g_test_add_func ("/parser/numbers-agree-with-glib", test_numbers_agree_with_glib);
  g_test_add_func ("/parser/cut-object-spoils-no-other", test_cut_object_spoils_no_other);
  g_test_add_func ("/parser/placeholders", test_placeholders);
  g_test_add_func ("/parser/fields", test_fields);
  g_test_add_func ("/parser/deviations", test_deviations);
  g_test_add_func ("/parser/own-states-pass-unchanged", test_own_states_pass_unchanged);
  g_test_add_func ("/parser/errors-name-the-cause", test_errors_name_the_cause);
  g_test_add_func ("/parser/rows-before-an-error-are-kept", test_rows_before_an_error_are_kept);
  g_test_add_func ("/parser/lenient-skips-and-counts", test_lenient_skips_and_counts);
  g_test_add_func ("/parser/limits", test_limits);
  g_test_add_func ("/parser/damage", test_damage);
  g_test_add_func ("/parser/advice", test_a_wrong_column_is_pointed_out);
  return g_test_run ();
}
