/* Recognises what each object is doing, and says when that changes or is abnormal. */
#pragma once
#include "core/model/model.h"
#include "core/track/frame.h"
G_BEGIN_DECLS

typedef struct _ActClassifier ActClassifier;

typedef struct {
  ActModel *model;         /* %NULL to use the one that each frame carries */
  guint top_k;             /* 1 to %ACT_MAX_RANKED */
  double false_alarm_rate; /* the share of ordinary tracks that may raise an alarm */
  double lag;      /* seconds that a recognition waits for later observations to improve it */
  gboolean silent; /* add recognitions only, and leave the events alone */
} ActClassifierSettings;

typedef struct {
  guint64 states, unknown; /* classified, and how many of them fitted no activity */
  guint64 alarms;
  gboolean warming_up;
} ActClassifierStats;

ActClassifier *act_classifier_new (void);
void act_classifier_free (ActClassifier *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActClassifier, act_classifier_free)

/* Adds the model, recognitions and events to the writable @frame, and completes its track-ends.
 * When the model changes, open tracks go on under the new one. Fails if there is no model, or
 * the frame is in a space that the model cannot take. */
gboolean act_classifier_process (ActClassifier *self, const ActClassifierSettings *settings,
                                 ActFrame *frame, GError **error);

ActClassifierStats act_classifier_get_stats (const ActClassifier *self);

G_END_DECLS
