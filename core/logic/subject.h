/* What is believed of one open track, whether or not the present frame has seen it. */
#pragma once
#include "core/logic/rules.h"
#include "core/track/state.h"
G_BEGIN_DECLS

/* A weighted Gaussian over position and velocity. */
typedef struct {
  double p;
  double mean[ACT_N_KINEMATIC];
  double cov[ACT_N_KINEMATIC][ACT_N_KINEMATIC];
} ActKinematics;

typedef struct {
  guint n;
  ActKinematics modes[ACT_MAX_MODES];
} ActBelief;

/* What a model makes of an object. */
typedef struct {
  ActRecognition recognition;
  ActRanking next, previous, exits;
} ActReading;

typedef struct {
  ActTrack *track;
  const char *class_name;
  gint64 first_seen, last_seen;
  double unseen; /* seconds from `last_seen` to the present frame */
  ActKinematics state;
  float fields[ACT_MAX_FIELDS];
  ActPrediction *predictions; /* for each outlook but the present, or %NULL */
  ActReading *reading;        /* or %NULL */
  GPtrArray *leads, *joins;   /* the instances in which it is first, and second */
  GList link;
} ActSubject;

ActSubject *act_subject_new (ActTrack *track, gint64 time);
void act_subject_free (ActSubject *self);

void act_subject_observe (ActSubject *self, const ActState *state, gint64 time);

/* Fills @belief with its motion at the present frame, or the @outlook of @rules after it. */
void act_subject_believe (const ActSubject *self, const ActRules *rules, guint outlook,
                          ActBelief *belief);

/* The first two axes of the position of @mode, or of its velocity if @first is %ACT_MAX_AXES. */
static inline ActEllipse
act_kinematics_ellipse (const ActKinematics *mode, guint first)
{
  return (ActEllipse){ { mode->mean[first], mode->mean[first + 1] },
                       mode->cov[first][first],
                       mode->cov[first][first + 1],
                       mode->cov[first + 1][first + 1] };
}

G_END_DECLS
