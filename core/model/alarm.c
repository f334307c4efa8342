#include "core/model/alarm.h"
#include "core/math/statistics.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Fewer logged tracks than this say nothing of a distribution's tail. */
#define MIN_LOGGED 20

/* A measure is scaled by the value that this share of tracks exceed: far enough out to be in its
 * tail, but not so far that the abnormal tracks themselves set it. */
#define SCALING_SHARE 0.05

/* The rarest scores are too few to be read off, and may be of tracks that really are abnormal. So
 * their square roots are taken from an exponential tail, through the score at this rate or this
 * rank, whichever is commoner, and the score at four times that rate. */
#define TAIL_RATE 0.025
#define TAIL_RANK 3.0

/* A tail judged from about this many tracks or fewer errs mostly towards more alarms, so it is
 * asked for a lower rate. */
#define FEW_LOGGED 100.0

/* Once the log is full, it is renewed from a falling share of the tracks, down to this. */
#define LEAST_TESTED 0.125

#define MAX_SURPRISE 1e9

/* The fractions of multiples of the golden ratio spread evenly, and keep time with no traffic. */
gboolean
act_alarm_log_wants (const ActAlarmLog *self)
{
  double draw = (double) (guint32) (self->tracks * 0x9e3779b9U) * 0x1p-32;
  return draw < LEAST_TESTED || draw * (double) self->tracks < 2 * ACT_ALARM_WINDOW;
}

void
act_alarm_log_add (ActAlarmLog *self, const double *peaks)
{
  self->tracks++;
  if (!peaks)
    return;
  if (self->n == MIN ((self->tracks + 1) / 2, ACT_ALARM_WINDOW))
    memmove (self->peaks[0], self->peaks[1], --self->n * sizeof self->peaks[0]);
  for (guint m = 0; m < ACT_N_MEASURES; m++)
    self->peaks[self->n][m] = round (100 * fmin (peaks[m], MAX_SURPRISE)) / 100;
  self->n++;
}

void
act_alarm_log_write (const ActAlarmLog *self, ActJsonWriter *json, const char *key)
{
  act_json_begin_object (json, key, ACT_JSON_INLINE);
  act_json_put_integer (json, "tracks", (gint64) self->tracks);
  act_json_put_numbers (json, "peaks", (const double *) self->peaks, self->n * ACT_N_MEASURES);
  act_json_end_object (json);
}

void
act_alarm_log_read (ActAlarmLog *self, ActJsonReader *json, JsonObject *object)
{
  self->tracks = act_json_get_integer (json, object, "tracks", 0, G_MAXINT64);
  self->n = MIN ((self->tracks + 1) / 2, ACT_ALARM_WINDOW);
  act_json_get_numbers (json, object, "peaks", 0, MAX_SURPRISE, (double *) self->peaks,
                        self->n * ACT_N_MEASURES);
}

/* The value that a share @rate of the @n @sorted ones exceed. */
static double
upper_quantile (const double *sorted, guint n, double rate)
{
  double rank = CLAMP (n - rate * (n + 1), 0, n - 1);
  guint below = (guint) rank, above = MIN (below + 1, n - 1);
  return sorted[below] + (rank - below) * (sorted[above] - sorted[below]);
}

/* The value that a share @rate of tracks to come will exceed, judging by the @n @sorted ones. */
static double
extrapolate (const double *sorted, guint n, double rate)
{
  double tail = MAX (TAIL_RATE, TAIL_RANK / (n + 1));
  double value = upper_quantile (sorted, n, MAX (rate, tail));
  if (rate >= tail)
    return value;
  double step = sqrt (value) - sqrt (upper_quantile (sorted, n, 4 * tail));
  return pow (sqrt (value) + step * log (tail / rate) / log (4), 2);
}

static double
combine (const ActAlarm *self, const double *measures)
{
  double sum = 0;
  for (guint m = 0; m < ACT_N_MEASURES; m++)
    sum += pow (measures[m] * self->scale[m], 2);
  return sqrt (sum);
}

void
act_alarm_init (ActAlarm *self, const ActAlarmLog *log)
{
  *self = (ActAlarm){ .warming_up = log->n < MIN_LOGGED, .n = log->n };
  for (guint m = 0; m < ACT_N_MEASURES; m++) {
    double peaks[ACT_ALARM_WINDOW];
    for (guint i = 0; i < log->n; i++)
      peaks[i] = log->peaks[i][m];
    qsort (peaks, log->n, sizeof *peaks, act_compare_doubles);
    self->scale[m] = 1 / (1 + (log->n ? extrapolate (peaks, log->n, SCALING_SHARE) : 0));
  }
  for (guint i = 0; i < log->n; i++)
    self->scores[i] = combine (self, log->peaks[i]);
  qsort (self->scores, self->n, sizeof *self->scores, act_compare_doubles);
  self->one_in_a_hundred = self->warming_up ? 10 : act_alarm_threshold (self, 0.01);
}

double
act_alarm_score (const ActAlarm *self, const ActSurprise *surprise, ActReason *reason)
{
  guint worst = 0;
  for (guint m = 1; m < ACT_N_MEASURES; m++)
    if (surprise->of[m] * self->scale[m] > surprise->of[worst] * self->scale[worst])
      worst = m;
  *reason = surprise->blame[worst];
  return combine (self, surprise->of);
}

double
act_alarm_threshold (const ActAlarm *self, double rate)
{
  if (self->warming_up || rate <= 0)
    return INFINITY;

  /* Where tracks fit perfectly, the trifles that tell them apart are no cause for alarm. */
  const double least = 0.25;
  double caution = rate < TAIL_RATE ? 1 + pow (FEW_LOGGED / self->n, 2) : 1;
  return MAX (extrapolate (self->scores, self->n, rate / caution), least);
}

double
act_alarm_abnormality (const ActAlarm *self, double score)
{
  return score / (score + self->one_in_a_hundred);
}
