/* Knows which tracks a seek has brought back. Video that is tracked again gives slightly different
 * tracks, so they are known by their time. */
#pragma once
#include "core/track/frame.h"
G_BEGIN_DECLS

typedef struct {
  gint64 from, to;    /* data times, inclusive */
  guint64 last_track; /* the highest number that had begun by its end */
} ActStretch;

/* All zero to begin with. */
typedef struct {
  GArray *played; /* ActStretch: what came before each seek, or %NULL */
  ActStretch current;
  gboolean playing; /* whether `current` has a frame */
} ActReplay;

void act_replay_clear (ActReplay *self);

/* Says that the frames which follow are from another place in the same recording. */
void act_replay_seek (ActReplay *self);

/* Sets `replayed` on the ends and pieces in the writable @frame whose tracks reach into time that
 * was played before they began. A frame that is not @whole is one of events alone. */
void act_replay_mark (ActReplay *self, ActFrame *frame, gboolean whole);

G_END_DECLS
