#include "core/count/calendar.h"
#include "tests/support/support.h"

#define MINUTE G_GINT64_CONSTANT (60)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

static gint64
parse (const char *date)
{
  g_autoptr (GDateTime) parsed = g_date_time_new_from_iso8601 (date, NULL);
  return g_date_time_to_unix (parsed);
}

/* What a wall clock shows at @time, in seconds since its midnight. */
static gint64
read_clock (GTimeZone *zone, gint64 time)
{
  g_autoptr (GDateTime) utc = g_date_time_new_from_unix_utc (time);
  g_autoptr (GDateTime) local = g_date_time_to_timezone (utc, zone);
  return g_date_time_get_hour (local) * HOUR + g_date_time_get_minute (local) * MINUTE;
}

/* Walks through a year by quarters of an hour, and watches the clock. */
static void
check_against_clock (const char *name, gint64 interval)
{
  g_autoptr (GTimeZone) zone = act_calendar_find_zone (name, NULL);
  ActCalendar calendar = { interval, zone };
  gint64 first = parse ("2024-01-01T00:00:00Z"), start = act_calendar_get_start (&calendar, first);

  for (gint64 time = first + 15 * MINUTE; time < first + 366 * DAY; time += 15 * MINUTE) {
    gint64 shown = read_clock (zone, time), before = read_clock (zone, time - MINUTE);
    gboolean repeats = before + MINUTE - shown >= interval && before - shown < 2 * HOUR;
    if (shown / interval != before / interval || repeats || before - shown > 2 * HOUR) {
      g_assert_cmpint (act_calendar_get_end (&calendar, start), ==, time);
      start = time;
    }
    g_assert_cmpint (act_calendar_get_start (&calendar, time), ==, start);
  }
}

static void
test_bins_follow_the_clock (void)
{
  const char *zones[] = { "Europe/Stockholm", "America/St_Johns", "Australia/Lord_Howe",
                          "America/Havana", "Asia/Kathmandu" };
  const gint64 intervals[] = { 15 * MINUTE, HOUR, 2 * HOUR, DAY };
  for (guint z = 0; z < G_N_ELEMENTS (zones); z++)
    for (guint i = 0; i < G_N_ELEMENTS (intervals); i++)
      check_against_clock (zones[z], intervals[i]);
}

static void
test_days_and_weeks (void)
{
  g_autoptr (GTimeZone) zone = act_calendar_find_zone ("Europe/Stockholm", NULL);
  ActCalendar days = { DAY, zone }, weeks = { 7 * DAY, zone };
  gint64 spring = parse ("2024-03-31T00:00:00+01:00"), autumn = parse ("2024-10-27T00:00:00+02:00");

  g_assert_cmpint (act_calendar_get_end (&days, spring) - spring, ==, 23 * HOUR);
  g_assert_cmpint (act_calendar_get_end (&days, autumn) - autumn, ==, 25 * HOUR);
  g_assert_cmpint (act_calendar_get_start (&weeks, autumn), ==,
                   parse ("2024-10-21T00:00:00+02:00"));
}

static void
test_no_dates_count_from_zero (void)
{
  ActCalendar calendar = { 7 * MINUTE };
  g_assert_cmpint (act_calendar_get_start (&calendar, 419), ==, 0);
  g_assert_cmpint (act_calendar_get_end (&calendar, 420), ==, 840);
  g_assert_cmpint (act_calendar_get_start (&calendar, -1), ==, -420);
}

static void
test_names_of_zones (void)
{
  const char *known[] = { "UTC", "+05:30", "-03", "America/Port-au-Prince", "Etc/GMT+5" };
  const char *unknown[] = { "", "Mars/Olympus", "Stockholm", "UTC+2", "GMT-05:00" };
  for (guint i = 0; i < G_N_ELEMENTS (known); i++) {
    g_autoptr (GError) error = NULL;
    g_autoptr (GTimeZone) zone = act_calendar_find_zone (known[i], NULL);
    g_assert_nonnull (zone);
    g_assert_null (act_calendar_find_zone (unknown[i], &error));
    act_assert_contains (error->message, "Europe/Stockholm");
  }
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/calendar/clock", test_bins_follow_the_clock);
  g_test_add_func ("/calendar/days-and-weeks", test_days_and_weeks);
  g_test_add_func ("/calendar/no-dates", test_no_dates_count_from_zero);
  g_test_add_func ("/calendar/zones", test_names_of_zones);
  return g_test_run ();
}
