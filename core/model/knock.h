/* Tells a camera that has been knocked from objects that are abnormal: after a knock, the tracks
 * that have left the map all fit it again under one shift, and none fits it only as it was. */
#pragma once
#include "core/model/model.h"
#include "core/track/frame.h"
G_BEGIN_DECLS

/* Watches one source, from an alarm until it has long had nothing to explain. */
typedef struct _ActKnock ActKnock;

typedef enum {
  ACT_KNOCK_NONE,   /* no knock explains the track */
  ACT_KNOCK_UNSURE, /* it is too soon to tell */
  ACT_KNOCK_KNOWN,  /* one that was already found explains it so far */
  ACT_KNOCK_FOUND,  /* a new one does */
} ActKnockFinding;

/* Returns: (transfer full) (nullable): one that takes @model for the scene as it was, or %NULL
 * if that cannot be a camera's view */
ActKnock *act_knock_new (ActModel *model);
void act_knock_free (ActKnock *self);

/* Judges @state of @frame, which is about to raise an alarm for @reason. */
ActKnockFinding act_knock_judge (ActKnock *self, const ActFrame *frame, const ActState *state,
                                 ActReason reason);

/* Judges the @path of a @track that ended at @time. A learner soon takes shifted tracks for
 * ordinary, so they count without an alarm. */
ActKnockFinding act_knock_add (ActKnock *self, const ActTrack *track, gint64 time,
                               const ActPath *path);

/* Whether there is nothing more to watch for. */
gboolean act_knock_is_over (const ActKnock *self);

G_END_DECLS
