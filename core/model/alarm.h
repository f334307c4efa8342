/* Turns a model's surprise at a track into an abnormality, and a false-alarm rate into a threshold.
 * Both rest on how surprising recent tracks were just before they were learned. */
#pragma once
#include "core/track/conclusions.h"
G_BEGIN_DECLS

#define ACT_N_MEASURES 6
#define ACT_ALARM_WINDOW 512

/* Measures of how badly a track fits just now, each with the reason that it would give. Zero is a
 * perfect fit and one a trifling misfit; beyond that, the scale is the learner's own. */
typedef struct {
  double of[ACT_N_MEASURES];
  ActReason blame[ACT_N_MEASURES];
} ActSurprise;

/* The peak surprises of the later half of all tracks, oldest first. The earlier half met a young
 * model, to which everything was new. Start it zeroed. */
typedef struct {
  guint64 tracks;
  guint n;
  double peaks[ACT_ALARM_WINDOW][ACT_N_MEASURES];
} ActAlarmLog;

/* Whether the next track is to be tested. A full log needs only a sample. */
gboolean act_alarm_log_wants (const ActAlarmLog *self);

/* Counts a track, with its %ACT_N_MEASURES @peaks, or %NULL if it was not wanted. */
void act_alarm_log_add (ActAlarmLog *self, const double *peaks);

void act_alarm_log_write (const ActAlarmLog *self, ActJsonWriter *json, const char *key);
void act_alarm_log_read (ActAlarmLog *self, ActJsonReader *json, JsonObject *object);

typedef struct {
  gboolean warming_up;
  double scale[ACT_N_MEASURES]; /* makes the measures comparable */
  double one_in_a_hundred;      /* the score that 1% of tracks exceed */
  guint n;
  double scores[ACT_ALARM_WINDOW]; /* of the logged tracks, lowest first */
} ActAlarm;

void act_alarm_init (ActAlarm *self, const ActAlarmLog *log);

/* Returns: the length of the vector of scaled measures. @reason is that of the largest. */
double act_alarm_score (const ActAlarm *self, const ActSurprise *surprise, ActReason *reason);

/* Returns: the score that a share @rate of ordinary tracks exceed; infinite while warming up */
double act_alarm_threshold (const ActAlarm *self, double rate);

/* Returns: @score between 0 and 1, where one ordinary track in a hundred passes a half */
double act_alarm_abnormality (const ActAlarm *self, double score);

G_END_DECLS
