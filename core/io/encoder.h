/* Writes what a frame holds as events. docs/events.md describes them.
 *
 * Each event is described once, as a JSON object. Any other format can be derived from that. */
#pragma once
#include "core/io/event-types.h"
#include "core/track/frame.h"
G_BEGIN_DECLS

/* Appends a line to @text for each event of @types in @frame: first those that happen once, and
 * then each object's state, recognition and predictions.
 *
 * Returns: the number of lines */
guint act_encode_frame (const ActFrame *frame, ActEventType types, GString *text);

/* Returns: (transfer full): the `type` of a @line that act_encode_frame() wrote */
char *act_encoded_event_get_type (const char *line);

G_END_DECLS
