/* The policy "changes only": remembers what was last written of each track. */
#pragma once
#include "core/track/event.h"
G_BEGIN_DECLS

typedef struct _ActChanges ActChanges;

/* A probability has changed once it is more than @tolerance from where it was last written. */
ActChanges *act_changes_new (double tolerance);
void act_changes_free (ActChanges *self);

/**
 * act_changes_note:
 * @value: an #ActState, #ActRecognition, #ActPrediction or #ActCertainty, as @type says
 *
 * Returns: whether @value is news, as any other type of event is. If so, it is taken as written.
 */
gboolean act_changes_note (ActChanges *self, ActEventType type, const ActTrack *track,
                           gconstpointer value);

/* Lets go of the track @number, which has ended. */
void act_changes_drop (ActChanges *self, guint64 number);

G_END_DECLS
