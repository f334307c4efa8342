/* Writes what a frame holds as events. docs/events.md describes them.
 *
 * Each event is described once, as a JSON object. The other formats are derived from that. */
#pragma once
#include "core/io/changes.h"
#include "core/io/event-types.h"
#include "core/track/frame.h"
G_BEGIN_DECLS

typedef struct {
  ActEventType types;
  ActChanges *changes; /* to leave out what has not changed, or %NULL */
  gboolean snapshot;   /* its states say when they were observed, and a tick closes it */
  gboolean tick;       /* write a tick if there is nothing else */
  gint64 delay;        /* from the frame's time until it was known */
} ActEncoding;

/* Appends a line to @text for each wanted event of @frame: first those that happen once, then each
 * object's state, recognition and predictions, and then the certainties.
 *
 * Returns: the number of lines */
guint act_encode (const ActFrame *frame, const ActEncoding *how, GString *text);

/* The same for every update of @types. */
static inline guint
act_encode_frame (const ActFrame *frame, ActEventType types, GString *text)
{
  return act_encode (frame, &(ActEncoding){ .types = types }, text);
}

/* Returns: (transfer full): the `type` of a @line that act_encode() wrote */
char *act_encoded_event_get_type (const char *line);

G_END_DECLS
