/* The open tracks of one input of a merger, under numbers that no other input uses. */
#pragma once
#include "core/track/frame.h"
G_BEGIN_DECLS

typedef struct _ActRoster ActRoster;

/**
 * act_roster_new:
 * @name: interned: the source of tracks that name none
 * @counter: the last track number given by any roster; it must outlive this one
 */
ActRoster *act_roster_new (const char *name, guint64 *counter);
void act_roster_free (ActRoster *self);

/* Moves the events of the writable @frame to @out, renumbered and @shift nanoseconds later. */
void act_roster_move_events (ActRoster *self, ActFrame *frame, gint64 shift, ActFrame *out);

/* Likewise for its states. Unless @may_begin, those of tracks that are not open are left out. */
void act_roster_move_states (ActRoster *self, ActFrame *frame, gboolean may_begin, ActFrame *out);

/* Adds a source event to @out, unless it would repeat that the source is lost or is not. A loss
 * ends every open track as interrupted. */
void act_roster_report (ActRoster *self, ActSourceChange change, ActFrame *out);

G_END_DECLS
