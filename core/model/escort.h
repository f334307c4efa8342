/* Follows one open track through the models that come and go while it lasts.
 *
 * A belief is carried over to a newer model where that is cheap, so that no one frame pays for
 * every object. The track is replayed only when something is about to be said that the newer model
 * might see differently. */
#pragma once
#include "core/model/lag.h"
G_BEGIN_DECLS

/* What a track is followed by. */
typedef struct {
  ActModel *model;
  const ActAlarm *alarm;
  ActSpace *space;
  double threshold; /* of the score that raises an alarm */
  gboolean lagging;
} ActBench;

typedef struct {
  ActModel *model;
  ActFollower *follower;
  ActLag *lag; /* %NULL unless recognitions lag */
  GArray *chain;
  ActOdds current;    /* the activity under way, or no id */
  guint laps;         /* how often `current` has led back to its own start */
  double score, peak; /* of abnormality: now, and the highest */
  ActReason reason;
  gboolean armed;   /* it may raise an alarm */
  gboolean carried; /* an earlier model followed a part of it */
  gboolean patchy;  /* that left gaps or retired ids in the chain */
  guint last_piece; /* its number of samples, until the shorter history of the next one is seen */
} ActEscort;

void act_escort_init (ActEscort *self);
void act_escort_clear (ActEscort *self);

/* Takes the next @state, and fills all of @recognition. */
void act_escort_observe (ActEscort *self, const ActBench *bench, const ActState *state,
                         ActRecognition *recognition);

/* Makes `chain` and `peak` those of the present model, for the track that has @ended. */
void act_escort_conclude (ActEscort *self, const ActBench *bench, const ActEvent *ended);

G_END_DECLS
