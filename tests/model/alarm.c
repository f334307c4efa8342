#include "core/model/alarm.h"
#include <math.h>

/* One measure is exponential with mean @scale; another is the same, a hundred times larger. */
static ActSurprise
draw (GRand *random, double scale)
{
  return (ActSurprise){ { -scale * log (g_rand_double (random)),
                          -100 * scale * log (g_rand_double (random)) },
                        { ACT_REASON_SPEED, ACT_REASON_STOP } };
}

static void
log_tracks (ActAlarmLog *log, GRand *random, double scale, guint n)
{
  while (n-- > 0) {
    ActSurprise surprise = draw (random, scale);
    act_alarm_log_add (log, surprise.of);
  }
}

static void
test_thresholds_hold_their_rates (void)
{
  const double rates[] = { 0.2, 0.01, 0.002 };
  const guint runs = 40, trials = 5000;
  for (guint r = 0; r < G_N_ELEMENTS (rates); r++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (r);
    guint alarms[ACT_N_REASONS] = { 0 };
    for (guint run = 0; run < runs; run++) {
      ActAlarmLog log = { 0 };
      ActAlarm alarm;
      log_tracks (&log, random, 500, 300); /* youth, which must be left out */
      log_tracks (&log, random, 10, 700);
      act_alarm_init (&alarm, &log);
      for (guint i = 0; i < trials; i++) {
        ActSurprise surprise = draw (random, 10);
        ActReason reason;
        if (act_alarm_score (&alarm, &surprise, &reason) > act_alarm_threshold (&alarm, rates[r]))
          alarms[reason]++;
      }
    }
    double expected = rates[r] * runs * trials;
    g_assert_cmpfloat_with_epsilon ((alarms[ACT_REASON_SPEED] + alarms[ACT_REASON_STOP]) / expected,
                                    1.1, 0.5);
    g_assert_cmpfloat (alarms[ACT_REASON_SPEED], >, expected / 4);
  }
}

static void
test_a_young_log_raises_nothing_but_still_ranks (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  ActAlarmLog log = { 0 };
  ActAlarm alarm;
  log_tracks (&log, random, 10, 38);
  act_alarm_init (&alarm, &log);
  g_assert_true (alarm.warming_up);
  g_assert_true (isinf (act_alarm_threshold (&alarm, 0.5)));
  g_assert_cmpfloat (act_alarm_abnormality (&alarm, 1000), <, act_alarm_abnormality (&alarm, 1001));

  log_tracks (&log, random, 10, 1);
  act_alarm_init (&alarm, &log);
  g_assert_false (alarm.warming_up);
  g_assert_cmpfloat (act_alarm_abnormality (&alarm, act_alarm_threshold (&alarm, 0.01)), ==, 0.5);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/alarm/thresholds-hold-their-rates", test_thresholds_hold_their_rates);
  g_test_add_func ("/alarm/a-young-log", test_a_young_log_raises_nothing_but_still_ranks);
  return g_test_run ();
}
