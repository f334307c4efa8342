/* One constraint or rule, applied to one object or ordered pair. */
#pragma once
#include "core/logic/monitor.h"
#include "core/logic/subject.h"
#include "core/track/frame.h"
G_BEGIN_DECLS

/* The most frames that an instance holds back for an unseen object. */
#define ACT_MAX_HELD_BACK 65536

typedef struct {
  guint64 certainties, alerts, violations;
  guint64 unknown; /* certainties and verdicts that lacked an input or were cut short */
  guint64 late;    /* frames */
  guint64 instances;
} ActReasonerStats;

/* Where the events of all instances go. */
typedef struct {
  ActFrame *frame;
  int index; /* among its events, or -1 for last */
  ActReasonerStats stats;
} ActOutlet;

/* Why instances end. */
typedef struct {
  const char *reason; /* static */
  gboolean lost;      /* whether a rule's `on lost` applies */
} ActEnding;

typedef struct {
  const ActRule *rule;
  ActSubject *subjects[2]; /* the same one twice, unless it is about a pair */
  ActOutlet *outlet;
  ActMonitor *monitor; /* %NULL for a constraint */
  GByteArray *held;    /* positions at which an object was only predicted: a time and the atoms */
  guint first_held;    /* an offset into `held` */
  gint64 stepped;      /* the time of the last position that the monitor took */
  gint64 near;         /* the last time at which the pair was not far apart */
  ActVerdict last;     /* of an alert, at the latest position that has one */
  ActEnding ending;
} ActInstance;

ActInstance *act_instance_new (const ActRule *rule, ActSubject *a, ActSubject *b,
                               ActOutlet *outlet);
void act_instance_free (ActInstance *self);

/* Adds a position to a rule. It is held back until its objects have been seen at @time or later:
 * a track that is never seen again ended when it was last seen. */
void act_instance_step (ActInstance *self, gint64 time, const guint8 *atoms);

/* Reports pending verdicts, and closes an open alert. */
void act_instance_end (ActInstance *self, ActEnding ending);

G_END_DECLS
